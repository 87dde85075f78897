"""The read blocks and the touch probe."""

import math

import pytest

from tests.motion.rig import ENDLESS, NO_SOFT_LIMITS, Rig, pins_of

WITH_PROBE = {"home": "PA4", "probe": "PB9"}
MOTIONS = ("Accelerating", "ConstantVelocity", "Decelerating")


def flags(rig, block, names):
    return [name for name in names if rig[f"{block}.{name}"]]


def test_position_and_velocity_are_the_encoders_and_need_enable():
    rig = Rig().homed(at=200)
    rig.start("run", Velocity=-120)
    rig.run(0.3)
    assert not (rig["position.Valid"] or rig["position.Position"] or rig["velocity.Velocity"])
    rig["position.Enable"] = rig["velocity.Enable"] = True
    before = rig.x.screw_position
    rig.scan()
    assert rig["position.Position"] == pytest.approx(before, abs=0.001)
    assert rig["velocity.Velocity"] == pytest.approx(-120, abs=1)
    rig.finish("stop")
    rig.run(0.2)
    assert (rig["velocity.Valid"], rig["velocity.Velocity"]) == (True, 0)


@pytest.mark.parametrize("source", ["mcSetValue", "mcActualValue"])
def test_motion_state_follows_a_move_backwards(source):
    rig = Rig().homed(at=200)
    rig["motion.Source"], rig["motion.Enable"] = source, True
    rig.start("move", Position=100)
    for seconds, expected in zip((0.08, 0.25, 0.25), MOTIONS, strict=True):
        rig.run(seconds)
        assert flags(rig, "motion", MOTIONS) == [expected]
        assert rig["motion.DirectionNegative"] and not rig["motion.DirectionPositive"]
    rig.run(0.3)
    assert not flags(rig, "motion", (*MOTIONS, "DirectionNegative"))
    rig["motion.Source"] = "mcCommandedValue"
    rig.scan()
    assert (rig.error("motion"), rig["motion.Valid"]) == ("UNSUPPORTED_SOURCE", False)


def test_info_and_error_tell_of_switches_and_faults():
    names = ("HomeAbsSwitch", "LimitSwitchPos", "LimitSwitchNeg", "ReadyForPowerOn", "PowerOn")
    names += ("IsHomed", "AxisWarning")
    rig = Rig(NO_SOFT_LIMITS)
    rig["info.Enable"] = rig["fault.Enable"] = True
    rig.homed(at=50)
    assert flags(rig, "info", names) == ["HomeAbsSwitch", "ReadyForPowerOn", "PowerOn", "IsHomed"]
    rig.x.inject("limit1_negative_bridged")
    rig.finish("move", Position=-20)
    rig.run(0.2)
    assert flags(rig, "info", names) == ["LimitSwitchNeg", "AxisWarning"]
    assert (rig["fault.AxisErrorID"], rig["fault.Error"]) == (0x0321, False)


@pytest.mark.parametrize("period_ms", [1, 50])
def test_probe_records_only_the_first_trigger_in_its_window_across_a_counter_wrap(period_ms):
    rig = Rig(pins=pins_of(**WITH_PROBE), period_ms=period_ms).homed()
    wrap = 35 + 65.536
    for position in (wrap - 3, wrap - 0.05, wrap + 1):
        rig.x.trigger_probe(at=position)
    rig.start("probe", WindowOnly=True, FirstPosition=wrap - 2, LastPosition=wrap + 2)
    assert rig.finish("move", Position=200) == "Done"
    assert rig.outcome("probe") == "Done"
    # The probe sees the carriage, which trails the screw by half the backlash.
    assert rig["probe.RecordedPosition"] == pytest.approx(wrap - 0.05 + 0.01, abs=0.002)


def test_aborted_probe_records_nothing():
    rig = Rig(pins=pins_of(**WITH_PROBE))
    rig.start("probe")
    rig.run(0.01)
    assert rig.finish("unprobe") == "Done"
    rig.x.trigger_probe()
    rig.run(0.01)
    assert rig.outcome("probe") == "CommandAborted"
    rig.start("probe")
    rig.run(0.01)
    assert rig.outcome("probe") == "Busy"


def test_probe_refuses_a_missing_pin_and_a_bad_window():
    rig = Rig()
    assert rig.finish("probe") == "NO_PROBE"
    rig["trigger.Source"] = "mcIndexPulse"
    for first in (11, math.nan):
        window = {"WindowOnly": True, "FirstPosition": first, "LastPosition": 10}
        assert rig.finish("probe", **window) == "BAD_WINDOW"


def test_window_on_a_modulo_axis_reaches_across_the_wrap():
    rig = Rig(f"{ENDLESS}\nmodulo = 100", start=38, pins=pins_of("limit", "release")).homed(at=20)
    rig["trigger.Source"] = "mcIndexPulse"
    rig.start("probe", WindowOnly=True, FirstPosition=99, LastPosition=3)
    rig.start("run")
    rig.until(lambda: rig["probe.Done"])
    assert rig["probe.RecordedPosition"] == pytest.approx(2, abs=0.002)
