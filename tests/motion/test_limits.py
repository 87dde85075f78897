"""The layers at the ends of travel, and faults of the feedback."""

import pytest

from tests.motion.rig import NO_SOFT_LIMITS, Rig
from tests.motion.twins import on_both_engines

pytestmark = on_both_engines

BOTH_ENDS = pytest.mark.parametrize(
    ("button", "back", "end", "beyond"),
    [
        ("JogForward", "JogBackward", "POSITIVE", lambda position: position - 300),
        ("JogBackward", "JogForward", "NEGATIVE", lambda position: -position),
    ],
    ids=["positive", "negative"],
)


def jog_to_rest(rig, button):
    rig.start("jog", button)
    rig.until(lambda: not rig["jog.Busy"])
    rig.run(0.2)


@BOTH_ENDS
def test_jog_stops_before_the_soft_limit_and_comes_back_without_a_reset(button, back, end, beyond):
    rig = Rig().homed(at=150)
    jog_to_rest(rig, button)
    assert (rig.outcome("jog"), rig.state) == (f"SOFT_LIMIT_{end}", "Standstill")
    assert -0.1 < beyond(rig.set_point.position) < 0
    assert beyond(rig.x.position) < 0
    rig.start("jog", button)
    assert rig.outcome("jog") == f"SOFT_LIMIT_{end}"
    rig.release("jog", button)
    rig.start("jog", back)
    rig.run(0.2)
    assert beyond(rig.x.position) < -10


@pytest.mark.parametrize("jerk", [0, 40000])
def test_move_may_end_on_the_soft_limit_even_at_the_quick_stop_rate(jerk):
    rig = Rig("max_acceleration = 4000").homed()
    for position in (300, 0):
        assert rig.finish("move", Position=position, Deceleration=4000, Jerk=jerk) == "Done"


@BOTH_ENDS
@pytest.mark.parametrize("block", ["move", "stop"])
def test_overshoot_is_stopped_before_the_soft_limit(button, back, end, beyond, block):
    rig = Rig().homed(at=150)
    rig.start("jog", button)
    rig.until(lambda: beyond(rig.x.position) > -30)
    rig["move.Position"] = 150
    rig.start(block, Deceleration=100)
    rig.until(lambda: not rig[f"{block}.Busy"])
    assert rig.outcome(block) == f"SOFT_LIMIT_{end}"
    assert not rig["X.Fault"]
    assert -0.3 < max(beyond(sample.position) for sample in rig.samples) < 0.001


def test_outside_a_soft_limit_only_the_way_back_is_open():
    rig = Rig("limits.soft = [45, 300]").homed()
    rig.start("jog", "JogBackward")
    assert rig.outcome("jog") == "SOFT_LIMIT_NEGATIVE"
    assert rig.finish("move", Position=50) == "Done"


@BOTH_ENDS
def test_limit_1_stops_under_control_and_lets_the_axis_out_only(button, back, end, beyond):
    rig = Rig(NO_SOFT_LIMITS).homed(at=150)
    jog_to_rest(rig, button)
    assert rig.outcome("jog") == rig.fault == f"LIMIT1_{end}"
    assert (rig.state, rig["power.Status"], rig["X.Homed"]) == ("ErrorStop", True, True)
    assert 4 < beyond(rig.x.position) < 10.5
    rig.release("jog", button)

    assert rig.finish("reset") == "Done"
    rig.start("jog", button)
    rig.run(2)
    assert rig.outcome("jog") == f"LIMIT1_{end}"
    assert len({sample.position for sample in rig.samples}) == 1

    rig.release("jog", button)
    rig.start("jog", back)
    rig.run(0.3)
    assert beyond(rig.x.position) < 0 and not rig["X.Fault"]
    assert max(abs(sample.lag) for sample in rig.samples) <= 0.05


@BOTH_ENDS
def test_limit_2_cuts_the_drive_and_is_left_slowly_with_the_release_held(button, back, end, beyond):
    rig = Rig(NO_SOFT_LIMITS).homed(at=150)
    rig.x.inject(f"limit1_{end.lower()}_bridged")
    jog_to_rest(rig, button)
    assert rig.fault == rig.error("power") == f"LIMIT2_{end}"
    assert not (rig.x.enabled or rig["X.Homed"])
    assert 12 < beyond(rig.x.position) < 17
    rig.release("jog", button)
    assert rig.finish("reset") == f"LIMIT2_{end}"

    rig.x.hold_release()
    assert rig.finish("reset") == "Done"
    assert rig.finish("home") == f"LIMIT2_{end}"
    rig.start("jog", button)
    assert rig.outcome("jog") == f"LIMIT2_{end}"
    rig.release("jog", button)
    rig.start("jog", back)
    rig.until(lambda: beyond(rig.x.position) < 11.5)
    assert max(abs(sample.velocity) for sample in rig.samples) == pytest.approx(5)
    rig.x.hold_release(False)
    rig.run(0.05)
    assert not rig["X.Fault"]


def test_stuck_release_button_does_not_defeat_limit_2():
    rig = Rig(NO_SOFT_LIMITS).homed(at=250)
    rig.x.inject("limit1_positive_bridged")
    rig.x.hold_release()
    jog_to_rest(rig, "JogForward")
    assert rig.fault == "LIMIT2_POSITIVE"
    assert rig.x.position < 317


def test_limit_2_after_limit_1_reports_the_graver_fault():
    rig = Rig()
    rig.x.inject("limit1_positive_cut")
    rig.scan()
    rig.x.inject("limit2_positive_cut")
    rig.run(0.2)
    assert (rig.fault, rig.x.enabled) == ("LIMIT2_POSITIVE", False)


def test_power_up_on_limit_2_never_enables_the_drive():
    rig = Rig(start=315)
    assert (rig.fault, rig.x.enabled) == ("LIMIT2_POSITIVE", False)


def test_unhomed_axis_jogs_slowly_and_a_cut_wire_stops_it():
    rig = Rig()
    assert rig.finish("move", Position=100) == "AXIS_NOT_HOMED"
    rig.start("jog", "JogForward")
    rig.run(0.3)
    assert max(sample.velocity for sample in rig.samples) == pytest.approx(50)
    rig.x.inject("limit1_negative_cut")
    rig.run(0.01)
    braked_for = (50 - rig.set_point.velocity) / rig["X.Config.MaxStopDeceleration"]
    assert braked_for >= 0.005  # so it began within 5 ms
    assert rig.fault == "LIMIT1_NEGATIVE"


@pytest.mark.parametrize("layer", ["limit1", "limit2"])
def test_both_ends_at_once_is_a_wiring_fault_that_no_reset_clears(layer):
    rig = Rig()
    rig.x.inject(f"{layer}_negative_cut")
    rig.x.inject(f"{layer}_positive_cut")
    rig.run(0.01)
    assert rig.finish("reset") == "LIMITS_AT_BOTH_ENDS"


@pytest.mark.parametrize(
    ("fault", "speed", "expected", "travel"),
    [
        ("encoder_frozen", 0.01, "EFFORT_WITHOUT_COUNTS", 10),
        ("encoder_frozen", 5, "EFFORT_WITHOUT_COUNTS", 3),
        ("encoder_frozen", 200, "FOLLOWING_ERROR", 6),
        ("jam", 50, "FOLLOWING_ERROR", 0),
        ("supply_loss", 200, "FOLLOWING_ERROR", 7),
    ],
)
def test_lost_control_cuts_the_drive_within_a_short_travel(fault, speed, expected, travel):
    rig = Rig().homed()
    rig.start("jog", "JogForward", Velocity=speed)
    rig.run(0.3)
    before = rig.x.position
    rig.x.inject(fault)
    rig.until(lambda: not rig.x.enabled)
    rig.run(0.1)
    assert (rig.fault, rig["X.Homed"]) == (expected, False)
    assert abs(rig.x.position - before) <= travel


def test_reversed_encoder_is_caught_within_5_mm():
    rig = Rig().homed(at=100)
    rig.x.inject("encoder_reversed")
    assert rig.finish("move", Position=200) == "FOLLOWING_ERROR"
    rig.run(0.2)
    assert not (rig.x.enabled or rig["X.Homed"])
    assert abs(rig.x.position - 100) <= 5


def test_move_that_cannot_settle_times_out():
    rig = Rig("settle_timeout = 0.05").homed(at=100)
    rig.x.inject("jam")
    assert rig.finish("move", Position=100.04) == "NOT_IN_POSITION"
