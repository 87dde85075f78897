"""What machine.toml may say about an axis."""

import tomllib
from pathlib import Path

import pytest

from plcc.diagnostics import Place, PlccError
from plcc.machine import parse_machine
from plcc.machine.axis import check_settings, config_values, read_settings
from plcc.machine.axis.model import Model
from tests.chip.machines import AXIS_PINS, axis_table, reference
from tests.drives.benches import NO_ENCODER, NO_ENCODER_PINS, STEP, STEP_PINS

EXAMPLE = Path(__file__).parents[2] / "examples/homing/machine.toml"


def values(text):
    settings = reference(text)
    check_settings("X", settings, 72_000_000, Place())
    return config_values("X", settings, 72_000_000, Place())


def test_example_spells_out_the_reference_axis():
    table = tomllib.loads(EXAMPLE.read_text())["axis"]["X"]
    assert "preset" not in table
    assert read_settings("X", table, Place()) == reference()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("limits.limit2_stop = 'coast'", "limit2 is 12 mm from stops, but coasting .* takes 24"),
        ("limits.stops = [-15, 324]", "limit2 is 3 mm from stops, but a shorted winding"),
        ("limits.limit2 = [-12, 310]", "limit1 is 6 mm from limit2, but a quick stop .* 6.5 mm"),
        ("limits.soft = [0, 303.9]", "soft is 0.1 mm from limit1"),
        ("limits.soft = [0, 305]", "limits.soft does not lie inside limits.limit1"),
        ("limits.soft = [-999, 999]", "to go without soft limits, write soft_enabled = false"),
        ("limits.soft = [300, 0]", "give the negative end first"),
        ("max_velocity = nan", "axis.X.max_velocity: expected a number >="),
        ("max_velocity = inf", "axis.X.max_velocity: expected a number <="),
        ("mechanics.lead = 0", "axis.X.mechanics.lead: expected a number >="),
        ("max_velocity = 40", r"homing.search_velocity \(50\) is more than max_velocity \(40\)"),
        ("quick_stop = 1000", r"max_acceleration \(2000\) is more than quick_stop \(1000\)"),
        ("quick_stop = 20000", "quick_stop needs 13.3 A"),
        ("drive.supply = 8", "reaching max_velocity needs 8.83 V"),
        ("motor.counts_per_turn = 1_000_000", "would count 50000 in a tick"),
        ("motor.counts_per_turn = 400", "less than two counts"),
        ("homing = {method = 1, back_off = 7}", "8 mm from limit2, but homing on limit 1"),
        ("homing.method = 15", "homing.method 15 is not supported"),
        ("mechanics = {load = 49, brake_torque = 0}", "the axis would fall"),
        ("gains.derivative = 1e9", "do not fit its fixed-point numbers"),
        ("modulo = 360", "axis X: modulo is set, but the axis has ends"),
        ("endless = true\nlimits.soft_enabled = false", "lacks soft, limit1"),
        ("motor.counts_per_turn = 0", r"only an axis with \[axis.X.step\] may have 0"),
        (STEP.replace("2e-6", "5e-6"), "needs 200,000 steps a second, and the timer makes 98,000"),
        (STEP.replace("4000", "200"), "axis X: position_window .* is less than two steps"),
        (STEP + "gains.bandwidth = 50", "a step drive closes its own loop"),
        ("step.steps_per_turn = 200", r"\[axis.X.step\] lacks pulse_width, direction_setup"),
        ("step.puls_width = 1", "did you mean pulse_width"),
        ("simulation.start = 400", "beyond a mechanical stop"),
    ],
)
def test_unsafe_or_senseless_setting_is_refused_in_plain_words(text, message):
    with pytest.raises(PlccError, match=message):
        values(text)


@pytest.mark.parametrize("key", ["lead", "counts_per_turn", "limit2_stop", "load", "max_velocity"])
def test_setting_that_describes_the_machine_has_no_default(key):
    lines = [line for line in EXAMPLE.read_text().splitlines() if not line.startswith(f"{key} ")]
    with pytest.raises(PlccError, match=rf"\[axis.X\S*\] lacks {key}\n(?s:.*)preset = "):
        parse_machine("\n".join(lines), "machine.toml")


def test_soft_limits_that_are_off_need_no_positions():
    table = tomllib.loads(EXAMPLE.read_text())["axis"]["X"]
    del table["limits"]["soft"]
    with pytest.raises(PlccError, match=r"\[axis.X.limits\] lacks soft"):
        read_settings("X", table, Place())
    table["limits"]["soft_enabled"] = False
    settings = read_settings("X", table, Place())
    check_settings("X", settings, 72_000_000, Place())
    assert not config_values("X", settings, 72_000_000, Place())["Config.SoftLimits"]


def test_axis_must_have_limits_or_say_that_it_is_endless():
    table = tomllib.loads(EXAMPLE.read_text())["axis"]["X"]
    with pytest.raises(PlccError, match="axis X is endless, but has"):
        read_settings("X", table | {"endless": True}, Place())
    del table["limits"]
    with pytest.raises(PlccError, match=r"\[axis.X.limits\] lacks soft, limit1"):
        read_settings("X", table, Place())


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (axis_table().replace("reference", "referance"), "did you mean reference"),
        (axis_table(step="PA11"), r"has step, but there is no \[axis.X.step\]"),
        (axis_table(settings=STEP), r"has pwm, but \[axis.X.step\] is there too"),
        (axis_table(settings="endless = true"), "has limit1_negative, but the axis is endless"),
        (axis_table(index=None), "add index for homing.method 7"),
        (axis_table(settings="mechanics.load = 49", brake=None), "add brake to hold"),
        (axis_table(probe="PA2"), "axis X has .* probe on PA2, which are not channels"),
        (
            axis_table(settings=STEP + "motor.counts_per_turn = 0", **STEP_PINS, **NO_ENCODER_PINS),
            "needs the terminal index for homing.method 7, but .* no encoder",
        ),
    ],
)
def test_terminal_that_does_not_suit_the_axis_is_refused(text, message):
    with pytest.raises(PlccError, match=message):
        parse_machine(text, "machine.toml")


def test_step_outputs_cannot_share_a_timer():
    pins = dict.fromkeys(AXIS_PINS)
    text = "".join(
        axis_table(
            name,
            f"{STEP}{NO_ENCODER}endless = true",
            **pins | dict(zip(("step", "direction", "enable", "home"), wired, strict=True)),
        )
        for name, *wired in (("X", "PA0", "PB0", "PB1", "PB5"), ("Y", "PA1", "PB6", "PB7", "PB8"))
    )
    message = "axis Y has step on PA1, but its timer TIM2 makes the step output of axis X"
    with pytest.raises(PlccError, match=message):
        parse_machine(text, "machine.toml")


def test_layout_check_reckons_with_the_simulated_stopping_distances():
    model = Model(reference())
    assert model.stopping_distance(200, model.friction, model.damping) == pytest.approx(4, abs=0.3)
    assert model.stopping_distance(200, model.friction, model.viscous) == pytest.approx(24, abs=0.5)


def test_given_gain_replaces_only_its_own_default():
    default, given = values(""), values("gains.proportional = 10")
    changed = {name for name in default if default[name] != given[name]}
    assert changed == {"Config.Gains.Proportional", "Config.Gains.RestProportional"}
    assert given["Config.Gains.Proportional"] == round(10 / 1000 * 72_000 / 24 * 2**16)
