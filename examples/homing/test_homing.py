"""Commissioning tests for the stage. Touching a mechanical stop fails any of them.

`pytest --plc-engine fast,arm` runs them on this computer's code and on the Blue Pill's.
"""

from pathlib import Path

import pytest

HOME, FORWARD, BACK, RESET = "%IX0.0", "%IX0.1", "%IX0.2", "%IX0.3"


@pytest.fixture
def plc_without_soft_limits(load_plc, tmp_path):
    settings = Path(__file__).with_name("machine.toml").read_text()
    machine = tmp_path / "machine.toml"
    machine.write_text(settings.replace("soft_enabled = true", "soft_enabled = false"))
    return load_plc(machine=machine)


def press(plc, button):
    plc[button] = True
    plc.scan(1)
    plc[button] = False
    plc.scan(1)


def home(plc):
    press(plc, HOME)
    assert not plc["Homed"]
    plc.run_until(lambda: plc["Homed"], timeout=20)


def homed_axis(plc):
    x = plc.axis("X")
    x.place(35.0)
    home(plc)
    return x


@pytest.mark.parametrize(
    "start",
    [20.0, 50.0, 280.0, -6.0, 306.0],
    ids=[
        "left of the cam",
        "on the cam",
        "right of the cam",
        "on limit 1 left",
        "on limit 1 right",
    ],
)
def test_homes_twice_from_anywhere(plc, start):
    x = plc.axis("X")
    x.place(start)
    for _ in range(2):
        home(plc)
        assert abs(plc["Position"] - x.position) < 0.03
        assert not plc["Fault"]


def test_a_cut_home_switch_ends_in_a_fault(plc):
    x = plc.axis("X")
    x.inject("home_cut")
    plc[HOME] = True
    plc.run_until(lambda: plc["Fault"], timeout=20)
    assert plc["X.ErrorID"] == 0x0501  # MC_HOME_SWITCH_NOT_FOUND
    assert not plc["Homed"]


def test_jog_stops_before_the_soft_limit(plc):
    x = homed_axis(plc)
    plc[BACK] = True
    plc.run(1.5)
    assert 0 < x.position < 0.1
    assert not plc["Fault"]


def test_limit_1_stops_the_axis_and_it_can_be_jogged_off(plc_without_soft_limits):
    plc = plc_without_soft_limits
    x = homed_axis(plc)
    plc[BACK] = True
    plc.run(1.5)
    assert plc["Fault"] and plc["Homed"] and x.enabled
    assert -5 < x.position < -4

    plc[BACK] = False
    press(plc, RESET)
    plc[FORWARD] = True
    plc.run(0.3)
    assert x.position > 0 and not plc["Fault"]


def test_limit_2_cuts_the_drive_when_limit_1_has_failed(plc_without_soft_limits):
    plc = plc_without_soft_limits
    x = homed_axis(plc)
    x.inject("limit1_negative_bridged")
    plc[BACK] = True
    plc.run(1.5)
    assert plc["Fault"] and not plc["Homed"] and not x.enabled
    assert -14 < x.position < -12


def test_dead_encoder_is_a_fault_and_a_reset_does_not_restart_the_jog(plc):
    x = homed_axis(plc)
    plc[FORWARD] = True
    plc.run(0.2)
    x.inject("encoder_frozen")
    plc.run(0.2)
    assert plc["Fault"] and not plc["Homed"]

    x.repair("encoder_frozen")
    stopped_at = x.position
    press(plc, RESET)
    plc.run(0.5)
    assert not plc["Fault"]
    assert abs(x.position - stopped_at) < 0.03
