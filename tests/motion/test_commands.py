"""Relative and velocity moves, halts, buffering, updates, overrides and shifted positions."""

import math

import pytest

from tests.motion.rig import Rig, pins_of
from tests.motion.test_moves import at_full_speed, steepest_jerk

BUFFERED = {"BufferMode": "mcBuffered"}


@pytest.mark.parametrize("block", ["additive", "relative"])
def test_additive_counts_from_the_target_and_relative_from_the_take_over(block):
    rig = Rig().homed(at=0)
    rig.start("move", Position=100)
    rig.until(lambda: rig.set_point.position >= 40)
    rig.start(block, Distance=20)
    taken_over = rig.set_point.position
    rig.until(lambda: rig[f"{block}.Done"])
    expected = 120 if block == "additive" else taken_over + 20
    assert rig.set_point.position == pytest.approx(expected, abs=0.001)
    assert rig.outcome("move") == "CommandAborted"


def test_axis_with_ends_ignores_an_absolute_moves_direction():
    rig = Rig().homed(at=50)
    assert rig.finish("move", Position=20, Direction="mcPositiveDirection") == "Done"
    assert rig.x.position == pytest.approx(20, abs=0.03)


def test_lower_acceleration_factor_does_not_carry_a_move_past_its_target():
    rig = Rig().homed(at=0)
    rig.start("move", Position=100)
    rig.until(lambda: rig.x.position > 50)
    rig.start("factors", "Enable", AccFactor=0.1)
    rig.until(lambda: rig["move.Done"])
    assert max(sample.position for sample in rig.samples) <= 100.001
    assert rig.x.position == pytest.approx(100, abs=0.03)


def test_additive_counts_from_the_set_position_in_continuous_motion():
    rig = Rig().homed()
    rig.start("run", Velocity=50)
    rig.until(lambda: rig["run.InVelocity"])
    rig.start("additive", Distance=20)
    taken_over = rig.set_point.position
    rig.until(lambda: rig["additive.Done"])
    assert rig.set_point.position == pytest.approx(taken_over + 20, abs=0.001)


def test_halt_ramps_for_15_mm_and_gives_way_to_a_move():
    rig = at_full_speed()
    before = rig.set_point.position
    assert rig.finish("halt") == "Done"
    assert rig.set_point.position - before == pytest.approx(15, abs=0.3)
    rig.start("move", Position=0)
    rig.run(0.2)
    rig.start("halt")
    rig.run(0.05)
    assert rig.state == "DiscreteMotion"
    rig.start("other", Position=10)
    rig.until(lambda: rig["other.Done"])
    assert rig.outcome("halt") == "CommandAborted"


def test_unhomed_axis_takes_relative_and_velocity_moves_at_the_search_speed():
    rig = Rig()
    rig.start("relative", Distance=20)
    rig.until(lambda: rig["relative.Done"])
    assert rig.x.position == pytest.approx(55, abs=0.03)
    rig.start("run")
    rig.run(0.3)
    assert max(sample.velocity for sample in rig.samples) == pytest.approx(50)
    assert rig["run.Active"] and not rig["run.InVelocity"]


def test_in_velocity_is_live_after_execute_falls():
    rig = Rig().homed(at=150)
    rig.start("run", Velocity=40, Direction="mcNegativeDirection")
    rig.release("run")
    assert not rig["run.InVelocity"]
    rig.until(lambda: rig["run.InVelocity"])
    assert (rig.set_point.velocity, rig.outcome("run")) == (pytest.approx(-40), "Busy")
    rig["factors.VelFactor"], rig["factors.Enable"] = 0.5, True
    rig.until(lambda: not rig["run.InVelocity"], timeout=0.005)
    rig.until(lambda: rig["run.InVelocity"])
    assert rig.set_point.velocity == pytest.approx(-20)
    rig.start("run", Velocity=60, Direction="mcCurrentDirection")
    rig.until(lambda: rig["run.InVelocity"])
    assert rig.set_point.velocity == pytest.approx(-30)


def test_updated_velocity_passes_through_rest_without_ending():
    rig = Rig().homed(at=150)
    rig.start("run", ContinuousUpdate=True)
    for velocity in (30, 0, -30):
        rig["run.Velocity"] = velocity
        rig.run(1.2 if velocity == 0 else 0.2)
        assert (rig.set_point.velocity, rig.state) == (pytest.approx(velocity), "ContinuousMotion")
        assert rig["run.InVelocity"]
    rig["run.Velocity"] = math.nan
    rig.run(0.1)
    assert (rig.outcome("run"), rig.set_point.velocity) == ("BAD_VELOCITY", pytest.approx(-30))


@pytest.mark.parametrize(("at_edge", "later", "ends_at"), [(1, 1, 70), (1, 0, 150), (0, 1, 150)])
def test_inputs_are_read_again_only_while_update_has_been_true(at_edge, later, ends_at):
    rig = Rig().homed(at=50)
    rig.start("relative", Distance=100, ContinuousUpdate=at_edge)
    rig["relative.ContinuousUpdate"] = later
    rig.run(0.2)
    rig["relative.ContinuousUpdate"], rig["relative.Distance"] = True, 20
    rig.until(lambda: rig["relative.Done"])
    assert rig.set_point.position == pytest.approx(ends_at)
    assert steepest_jerk(rig.samples) <= 40040


@pytest.mark.parametrize("other_first", [False, True])
def test_buffered_move_waits_busy_and_starts_as_the_first_is_done(other_first):
    rig = Rig().homed()
    rig["other_first"] = other_first
    rig.start("move", Position=60)
    rig.start("other", Position=20, **BUFFERED)
    assert (rig["other.Busy"], rig["other.Active"]) == (True, False)
    assert rig.finish("relative", Distance=1, **BUFFERED) == "BUFFER_FULL"
    rig.until(lambda: rig["move.Done"] or rig.state != "DiscreteMotion")
    assert (rig["other.Active"], rig.set_point.position) == (True, pytest.approx(60))
    rig.until(lambda: rig.state == "Standstill")
    assert rig.set_point.position == pytest.approx(20)


def test_aborting_move_empties_the_buffer():
    rig = at_full_speed()
    rig.start("other", Position=20, **BUFFERED)
    assert rig.finish("relative", Distance=30) == "Done"
    assert rig.outcome("move") == rig.outcome("other") == "CommandAborted"
    assert rig.state == "Standstill"


def test_drive_alarm_fails_the_running_and_the_buffered_move_and_reset_resumes_neither():
    rig = Rig(pins=pins_of(alarm="PA4")).homed()
    rig.start("move", Position=200)
    rig.start("other", Position=20, **BUFFERED)
    rig.run(0.3)
    rig.x.inject("drive_alarm")
    assert rig.until(lambda: rig.state == "ErrorStop") <= 0.002
    rig.x.repair("drive_alarm")
    assert rig.finish("reset") == "Done"
    assert rig.outcome("move") == rig.outcome("other") == "DRIVE_ALARM"
    rig.run(1)
    assert (rig.state, len({sample.position for sample in rig.samples})) == ("Standstill", 1)


def test_move_buffered_behind_homing_needs_no_done():
    rig = Rig()
    rig.start("home")
    assert rig.finish("move", Position=100, **BUFFERED) == "Done"
    assert rig.x.position == pytest.approx(100, abs=0.03)


@pytest.mark.parametrize(("distance", "outcome"), [(30, "Done"), (400, "SOFT_LIMIT_POSITIVE")])
def test_move_buffered_behind_a_velocity_follows_in_velocity_or_halts(distance, outcome):
    rig = Rig().homed()
    rig.start("run", Velocity=100)
    rig.start("relative", Distance=distance, **BUFFERED)
    rig.until(lambda: rig["run.InVelocity"])
    rig.until(lambda: rig.state == "Standstill", timeout=1)
    rig.scan()
    assert (rig.outcome("run"), rig.outcome("relative")) == ("CommandAborted", outcome)


def test_override_0_holds_a_move_and_one_half_resumes_it():
    rig = at_full_speed()
    rig["factors.VelFactor"], rig["factors.Enable"] = 0, True
    rig.run(1.3)
    assert (rig.set_point.velocity, rig.state) == (0, "DiscreteMotion")
    assert rig.outcome("move") == "Busy"
    rig.samples.clear()
    rig["factors.VelFactor"] = 0.5
    rig.scan()
    rig["factors.VelFactor"], rig["factors.Enable"] = 1, False
    rig.until(lambda: rig["move.Done"])
    assert max(sample.velocity for sample in rig.samples) == pytest.approx(100)
    assert rig.set_point.position == pytest.approx(290)


def test_overrides_scale_a_move_but_neither_homing_nor_a_stop():
    rig = Rig()
    rig["factors.AccFactor"], rig["factors.JerkFactor"] = 0.5, 0.25
    rig["factors.VelFactor"], rig["factors.Enable"] = 0, True
    rig.homed()
    rig["factors.VelFactor"] = 1
    rig.start("move", Position=290)
    rig.run(0.4)
    assert max(sample.acceleration for sample in rig.samples) == pytest.approx(1000)
    assert steepest_jerk(rig.samples) == pytest.approx(10000)
    before = rig.set_point.position
    rig.finish("stop")
    assert rig.set_point.position - before == pytest.approx(15, abs=0.3)


@pytest.mark.parametrize(
    ("pin", "error", "values"),
    [
        ("VelFactor", "BAD_VELOCITY_FACTOR", (-0.1, 1.1, math.nan)),
        ("AccFactor", "BAD_ACCELERATION_FACTOR", (0, 1.1, math.nan)),
        ("JerkFactor", "BAD_JERK_FACTOR", (0, math.inf, math.nan)),
    ],
)
def test_bad_override_changes_nothing(pin, error, values):
    rig = at_full_speed()
    rig["factors.VelFactor"], rig["factors.Enable"] = 0.5, True
    for value in values:
        rig[f"factors.{pin}"] = value
        rig.run(0.05)
        assert (rig.error("factors"), rig["factors.Enabled"]) == (error, False)
        assert rig.set_point.velocity == pytest.approx(200)


def test_set_position_moves_nothing_and_leaves_the_soft_limit_where_it_is():
    rig = Rig().homed(at=100)
    rig.run(0.2)
    before = rig.x.position
    assert rig.finish("shift", Position=0) == "Done"
    rig.run(0.1)
    assert rig.x.position == pytest.approx(before, abs=0.001)
    assert rig["X.Position"] == pytest.approx(0, abs=0.01)
    assert rig.finish("move", Position=200.001) == "SOFT_LIMIT_POSITIVE"
    rig.start("jog", "JogForward")
    rig.until(lambda: not rig["jog.Busy"])
    assert 199.9 <= rig["X.Position"] <= 200
    rig.homed()
    assert rig["X.Position"] == pytest.approx(rig.x.position, abs=0.03)


@pytest.mark.parametrize("mode", ["mcImmediately", "mcQueued"])
def test_set_position_leaves_a_running_move_its_way(mode):
    rig = at_full_speed()
    rig.start("shift", Position=1000, Relative=True, ExecutionMode=mode)
    assert rig.outcome("shift") == ("Busy" if mode == "mcQueued" else "Done")
    rig.until(lambda: rig["move.Done"])
    assert (rig["X.Position"], rig.x.position) == pytest.approx((1290, 290), abs=0.03)
