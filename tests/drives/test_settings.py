"""What machine.toml may say about an axis."""

import tomllib
from pathlib import Path

import pytest

from plcc.diagnostics import Place, PlccError
from plcc.machine.axis import check_settings, config_values, read_settings
from plcc.machine.axis.model import Model
from tests.chip.machines import reference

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
        ("homing.method = 15", "homing.method 15 is not supported"),
        ("mechanics = {load = 49, brake_torque = 0}", "the axis would fall"),
        ("gains.derivative = 1e9", "do not fit its fixed-point numbers"),
        ("simulation.start = 400", "beyond a mechanical stop"),
    ],
)
def test_unsafe_or_senseless_setting_is_refused_in_plain_words(text, message):
    with pytest.raises(PlccError, match=message):
        values(text)


def test_layout_check_reckons_with_the_simulated_stopping_distances():
    model = Model(reference())
    assert model.stopping_distance(200, model.friction, model.damping) == pytest.approx(4, abs=0.3)
    assert model.stopping_distance(200, model.friction, model.viscous) == pytest.approx(24, abs=0.5)


def test_given_gain_replaces_only_its_own_default():
    default, given = values(""), values("gains.proportional = 10")
    changed = {name for name in default if default[name] != given[name]}
    assert changed == {"Config.Gains.Proportional"}
    assert given["Config.Gains.Proportional"] == round(10 / 1000 * 72_000 / 24 * 2**16)
