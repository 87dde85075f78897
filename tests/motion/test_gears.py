"""MC_GearIn and MC_GearOut. X is the master of Z, and Z may be the master of Y."""

import math

import pytest

from tests.motion.rig import ENDLESS, Gantry
from tests.motion.test_moves import steepest_jerk

THIRD = {"RatioNumerator": 1, "RatioDenominator": 3}


def running(velocity, z=ENDLESS, **options):
    rig = Gantry(ENDLESS, z=z, **options)
    rig.start("run", Velocity=velocity)
    rig.until(lambda: rig["run.InVelocity"])
    return rig


def test_one_to_three_loses_nothing_in_three_million_counts_and_runs_on_after_gear_out():
    rig = running(200, period_ms=10)
    rig.start("gear", **THIRD)
    rig.until(lambda: rig["gear.InGear"])
    assert rig.states == ("ContinuousMotion", "Standstill", "SynchronizedMotion")
    x, _, z = rig.positions
    rig.skip(15)
    assert rig.positions == pytest.approx((x + 3000, 50, z + 1000), abs=1e-6)
    assert rig.finish("ungear") == "Done"
    rig.run(2)
    assert (rig.outcome("gear"), rig["Z.State"]) == ("CommandAborted", "ContinuousMotion")
    assert rig.axes["Z"].velocity == pytest.approx(200 / 3, abs=1)
    assert rig.finish("ungear") == "NOT_COUPLED"


@pytest.mark.parametrize(("jerk", "seconds"), [(0, 0.15), (10000, 0.25), (777, 0.879)])
@pytest.mark.parametrize("ratio", [1, -1])
def test_slave_ramps_in_at_its_rates_and_does_not_make_up_the_distance(jerk, seconds, ratio):
    rig = running(150)
    rig.start("gear", RatioNumerator=ratio, Acceleration=1000, Jerk=jerk)
    assert rig.until(lambda: rig["gear.InGear"]) == pytest.approx(seconds, abs=0.004)
    rig.run(0.01)
    trace = rig.traces["Z"]
    assert max(abs(sample.acceleration) for sample in trace) <= 1000.001
    assert max(abs(sample.velocity) for sample in trace) == pytest.approx(150, rel=0.001)
    assert not jerk or steepest_jerk(trace) <= jerk * 1.001


def test_chain_of_slaves_follows_in_the_same_tick_between_unlike_encoders():
    rig = Gantry(z="motor.counts_per_turn = 10000")
    rig.start("gear_y", RatioNumerator=-2)
    rig.start("gear", **THIRD)
    assert rig.finish("gear_x") == "SLAVE_IS_ITS_OWN_MASTER"
    rig.start("move", Position=110)
    while not rig["move.Done"]:
        x, y, z = rig.positions
        assert (y - 50, z - 50) == pytest.approx((-2 / 3 * (x - 50), (x - 50) / 3), abs=1e-6)
        rig.scan()
    assert (rig.axes["Y"].position, rig.axes["Z"].position) == pytest.approx((10, 70), abs=0.03)


def test_updated_ratio_ramps_and_leaves_gear_meanwhile():
    rig = running(100)
    rig.start("gear", ContinuousUpdate=True)
    rig.until(lambda: rig["gear.InGear"])
    rig["gear.RatioNumerator"] = -2
    rig.until(lambda: not rig["gear.InGear"], timeout=0.003)
    rig.until(lambda: rig["gear.InGear"])
    assert rig.sample("Z").velocity == pytest.approx(-200)


def test_slave_of_the_actual_value_follows_the_encoder():
    rig = running(90)
    rig.slack = 0.002
    rig.start("gear", MasterValueSource="mcActualValue")
    rig.until(lambda: rig["gear.InGear"], timeout=0.3)
    gap = rig["X.Position"] - rig.sample("Z").position
    rig.start("stop")
    rig.skip(0.5)
    assert rig["X.Position"] - rig.sample("Z").position == pytest.approx(gap, abs=1e-6)
    assert (rig["gear.InGear"], rig.sample("Z").velocity) == (True, 0)


@pytest.mark.parametrize(("block", "inputs"), [("stop_z", {}), ("move_z", {"Position": 60})])
@pytest.mark.parametrize("period_ms", [1, 10])
def test_stop_or_move_takes_a_slave_from_its_accelerating_master(block, inputs, period_ms):
    rig = Gantry(period_ms=period_ms)
    rig.start("gear")
    rig.start("move", Position=250)
    rig.run(0.06)
    rig.start(block, **inputs)
    rig.until(lambda: rig[f"{block}.Done"])
    assert (rig.outcome("gear"), rig.outcome("move")) == ("CommandAborted", "Busy")


def test_slave_stops_before_its_soft_limit_in_error_stop_and_the_master_runs_on():
    rig = running(200, z="", at=(50, 50, 250))
    rig.start("gear")
    rig.until(lambda: rig["gear.Error"])
    rig.run(0.2)
    assert rig.error("gear") == "SOFT_LIMIT_POSITIVE"
    assert rig.states == ("ContinuousMotion", "Standstill", "ErrorStop")
    assert 299.7 < rig.sample("Z").position <= 300.0001
    assert rig.finish("reset_z") == rig.finish("move_z", Position=290) == "Done"


def test_slave_on_limit_1_may_be_geared_only_away_from_it():
    rig = running(100, z="limits.soft_enabled = false", at=(50, 50, 290))
    assert rig.finish("gear") == "LIMIT1_POSITIVE"
    assert rig.finish("reset_z") == "Done"
    assert rig.finish("gear") == "LIMIT1_POSITIVE"
    rig.start("gear", RatioNumerator=-1)
    rig.run(0.3)
    assert rig["gear.InGear"] and rig.axes["Z"].position < 300


def test_slave_that_cannot_keep_up_makes_a_quick_stop():
    rig = Gantry(ENDLESS, z=ENDLESS)
    rig.start("gear", RatioNumerator=3, RatioDenominator=2)
    rig.start("run")
    rig.run(0.4)
    assert (rig.outcome("gear"), rig["Z.State"]) == ("SLAVE_TOO_FAST", "ErrorStop")
    assert rig["Z.Homed"] and rig.sample("Z").velocity == 0


def test_bad_gear_leaves_the_slaves_move_alone():
    rig = running(150)
    rig.start("move_z", Position=5000)
    rig.run(0.2)
    for inputs, expected in [
        ({"RatioDenominator": 0}, "BAD_RATIO"),
        ({"RatioNumerator": 32767}, "BAD_RATIO"),
        ({"RatioNumerator": 2}, "SLAVE_TOO_FAST"),
        ({"Acceleration": math.nan}, "BAD_ACCELERATION"),
        ({"Deceleration": 0}, "BAD_DECELERATION"),
        ({"Jerk": math.inf}, "BAD_JERK"),
        ({"MasterValueSource": "mcCommandedValue"}, "UNSUPPORTED_SOURCE"),
    ]:
        assert (
            rig.finish("gear", **{"RatioNumerator": 1, "RatioDenominator": 1} | inputs) == expected
        )
        assert (rig.outcome("move_z"), rig.sample("Z").velocity) == ("Busy", pytest.approx(200))
