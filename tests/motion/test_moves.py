"""MC_MoveAbsolute, MC_Stop and MC_Jog on a sound axis."""

import math
from itertools import pairwise

import pytest

from tests.motion.rig import Rig


def steepest_jerk(samples):
    return max(abs(b.acceleration - a.acceleration) for a, b in pairwise(samples)) * 1000


def moving_ticks(samples):
    return sum(a.position != b.position for a, b in pairwise(samples))


def at_full_speed(**options):
    rig = Rig(**options).homed(at=0)
    rig.start("move", Position=290)
    rig.until(lambda: rig.set_point.position >= 100)
    return rig


def test_100_mm_take_650_ms_and_done_shows_once_after_a_one_scan_execute():
    rig = Rig().homed(at=10)
    rig.start("move", Position=110)
    rig.release("move")
    assert rig.state == "DiscreteMotion"
    rig.until(lambda: rig["move.Done"])
    assert rig["X.Position"] == pytest.approx(110, abs=0.01)
    assert rig.x.position == pytest.approx(110, abs=0.03)
    rig.scan()
    assert (rig.outcome("move"), rig.state) == (None, "Standstill")
    assert moving_ticks(rig.samples) == pytest.approx(650, abs=2)
    assert max(abs(sample.lag) for sample in rig.samples) <= 0.05
    assert steepest_jerk(rig.samples) == pytest.approx(40000, rel=0.001)
    assert rig.set_point.position == pytest.approx(110, abs=1e-7)


@pytest.mark.parametrize(
    ("distance", "dynamics", "seconds"),
    [
        (100, {"Jerk": 0}, 100 / 200 + 200 / 2000),
        (-100, {"Jerk": 0, "Deceleration": 500}, 100 / 200 + 200 / 4000 + 200 / 1000),
        (5, {"Jerk": 0}, 2 * math.sqrt(5 / 2000)),
        (-2, {}, 4 * (2 / 80000) ** (1 / 3)),
        (0.001, {"Jerk": 1}, 4 * (0.001 / 2) ** (1 / 3)),
        (20, {}, 0.05 + math.sqrt(0.05**2 + 4 * 20 / 2000)),
        (0.1, {"Velocity": 0.1}, 1 + 2 * math.sqrt(0.1 / 40000)),
    ],
)
def test_move_from_rest_takes_the_textbook_time(distance, dynamics, seconds):
    rig = Rig().homed(at=150)
    rig.start("move", Position=150 + distance, **dynamics)
    rig.until(lambda: rig["move.Done"])
    ticks = sum(sample.velocity != 0 for sample in rig.samples)
    assert ticks == pytest.approx(seconds * 1000, abs=1.5)
    assert rig.x.position == pytest.approx(150 + distance, abs=0.03)


def test_acceleration_gains_speed_and_deceleration_loses_it_through_a_reversal():
    rig = at_full_speed()
    rig.samples.clear()
    rig.start("other", Position=50, Acceleration=400, Deceleration=1500)
    rig.until(lambda: rig["other.Done"])
    along = [s.acceleration * math.copysign(1, s.velocity) for s in rig.samples if s.velocity]
    assert (min(along), max(along)) == pytest.approx((-1500, 400))


@pytest.mark.parametrize("other_first", [False, True])
def test_second_move_aborts_the_first_smoothly_in_either_call_order(other_first):
    rig = at_full_speed()
    rig["other_first"] = other_first
    rig.start("other", Position=50)
    rig.until(lambda: rig["other.Done"])
    assert rig.outcome("move") == "CommandAborted"
    assert steepest_jerk(rig.samples) <= 40040
    assert rig["X.Position"] == pytest.approx(50, abs=0.01)


@pytest.mark.parametrize("period_ms", [10, 100])
def test_plans_join_up_at_longer_scan_periods(period_ms):
    rig = at_full_speed(period_ms=period_ms)
    for block, position in (("other", 50), ("move", 200), ("other", 120)):
        rig.start(block, Position=position)
    rig.until(lambda: rig["other.Done"])
    assert max(abs(sample.lag) for sample in rig.samples) <= 0.05
    assert rig["X.Position"] == pytest.approx(120, abs=0.01)


def test_finished_move_is_done_even_if_an_earlier_block_starts_in_that_scan():
    rig = Rig().homed()
    rig["other_first"] = True
    rig.start("move", Position=40)
    rig.until(lambda: rig.state == "Standstill")
    rig.start("other", Position=50)
    assert (rig.outcome("move"), rig.outcome("other")) == ("Done", "Busy")


def test_new_edge_replaces_the_command_and_inputs_are_latched():
    rig = at_full_speed()
    rig.start("move", Position=150)
    rig["move.Position"] = 10
    rig.until(lambda: rig.outcome("move") != "Busy")
    assert rig.outcome("move") == "Done"
    assert rig["X.Position"] == pytest.approx(150, abs=0.01)


def test_gentle_jerk_that_takes_over_an_acceleration_keeps_to_the_top_speed():
    rig = Rig().homed(at=0)
    rig.start("move", Position=290)
    rig.run(0.06)
    rig.start("other", Position=290, Jerk=1000)
    rig.until(lambda: rig["other.Done"])
    assert max(sample.velocity for sample in rig.samples) == pytest.approx(200)


def test_stop_ramps_for_15_mm_and_refuses_moves_until_released():
    rig = at_full_speed()
    before = rig.set_point.position
    rig.start("stop")
    rig.until(lambda: rig["stop.Done"])
    assert rig.set_point.position - before == pytest.approx(15, abs=0.3)
    assert (rig.outcome("move"), rig.state) == ("CommandAborted", "Stopping")
    assert rig.finish("other", Position=10) == "AXIS_STOPPING"
    rig.release("stop")
    assert rig.state == "Standstill"


def test_stop_without_a_deceleration_is_a_quick_stop_and_outlasts_its_execute():
    rig = at_full_speed()
    before = rig.set_point.position
    rig.start("stop", Deceleration=0, Jerk=0)
    rig.release("stop")
    assert rig.state == "Stopping"
    rig.until(lambda: rig["stop.Done"])
    assert rig.set_point.position - before == pytest.approx(5, abs=0.3)
    assert rig.state == "Standstill"


def test_axis_stays_stopping_while_any_stop_is_held():
    rig = at_full_speed()
    rig.start("stop")
    assert rig.finish("other_stop") == "Done"
    assert (rig.outcome("stop"), rig.state) == ("CommandAborted", "Stopping")


def test_stop_with_a_gentle_jerk_never_turns_the_axis_round():
    rig = at_full_speed()
    rig.start("other", Position=0)
    rig.until(lambda: rig.set_point.velocity < 30)
    rig.start("stop", Jerk=100)
    rig.until(lambda: rig["stop.Done"])
    assert min(sample.velocity for sample in rig.samples) == pytest.approx(0, abs=1e-9)


@pytest.mark.parametrize("both", [False, True])
def test_jog_ramps_to_rest_on_neither_or_both_buttons(both):
    rig = Rig().homed()
    rig.start("jog", "JogForward", Velocity=80)
    rig.run(0.3)
    assert (rig.state, rig.x.velocity) == ("ContinuousMotion", pytest.approx(80, abs=1))
    rig["jog.JogForward"] = rig["jog.JogBackward"] = both
    rig.until(lambda: rig["jog.Done"], timeout=0.3)
    assert rig.state == "Standstill"


def test_jog_stops_when_its_other_direction_is_refused():
    rig = Rig().homed()
    rig["power.EnableNegative"] = False
    rig.start("jog", "JogForward")
    rig.run(0.2)
    rig["jog.JogForward"] = False
    rig.start("jog", "JogBackward")
    rig.run(0.3)
    assert (rig.outcome("jog"), rig.state) == ("NEGATIVE_DISABLED", "Standstill")


def test_no_count_is_lost_beyond_32_bits_and_a_creep_still_advances():
    rig = Rig("""
        motor.counts_per_turn = 200_000
        limits = {soft = [0, 9e4], limit1 = [-4, 9.1e4], limit2 = [-12, 9.2e4], stops = [-24, 1e5]}
    """).homed(at=50_000)
    assert rig["X.Servo.Encoder.Position"] // 2**16 > 2**31
    assert rig["X.Position"] == pytest.approx(rig.x.screw_position, abs=0.00002)
    rig.start("jog", "JogForward", Velocity=0.01)
    rig.plc.run(10)
    assert rig.set_point.position == pytest.approx(50_000.1, abs=0.0001)


@pytest.mark.parametrize(
    "settings",
    [
        """max_velocity = 120
        quick_stop = 2000
        mechanics = {mass = 50, friction = 40, breakaway = 50}""",
        """mechanics = {lead = 12, mass = 2, friction = 5, breakaway = 7}
        limits.stops = [-40, 340]""",
        """motor = {counts_per_turn = 80000, inductance = 3e-3}
        drive.supply = 48""",
    ],
    ids=["heavy", "long lead", "fine encoder and slow winding"],
)
def test_default_gains_move_other_axes_untuned(settings):
    rig = Rig(settings).homed()
    rig.start("move", Position=138, Velocity=120, Acceleration=1000, Deceleration=1000)
    rig.until(lambda: rig["move.Done"], timeout=1.3)
    assert max(abs(sample.lag) for sample in rig.samples) <= 0.1
