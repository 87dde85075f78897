"""Axes with no ends, and axes whose positions repeat."""

import pytest

from tests.motion.rig import ENDLESS, ENDLESS_PINS, HERE, REFERENCE, Rig, load


def turntable(modulo=360, at=38):
    return Rig(f"{ENDLESS}\nmodulo = {modulo}", 38, period_ms=10, pins=ENDLESS_PINS).homed(at)


@pytest.mark.parametrize("velocity", [200, -200])
def test_no_count_is_lost_past_31_bits_and_a_creep_still_advances(velocity):
    rig = Rig(ENDLESS, 38, period_ms=10, pins=ENDLESS_PINS, counts=2**31 - 1000).homed()
    rig.start("run", Velocity=velocity)
    rig.skip(60)
    rig.start("run", Velocity=0.01)
    rig.until(lambda: rig["run.InVelocity"])
    assert abs(rig.x.position) > 11_900
    assert rig["X.Position"] == pytest.approx(rig.x.screw_position, abs=0.001)
    before = rig.set_point.position
    rig.skip(10)
    assert rig.set_point.position - before == pytest.approx(0.1, abs=0.001)


def test_a_timer_ends_a_run_on_time_as_the_clock_passes_32_bits():
    source = (HERE / "rig.st").read_text().replace("FALSE;", "FALSE; timer : TON;")
    rung = "timer(IN := run.InVelocity OR timer.Q, PT := T#60s); halt.Execute := timer.Q;"
    source = source.replace("END_PROGRAM", f"{rung} END_PROGRAM")
    plc = load(source, f"{REFERENCE}{ENDLESS}\n{ENDLESS_PINS}")
    plc.preset(uptime=2**32 / 1000 - 30, counts={"X": 2**31 - 1000})
    plc["run.Velocity"] = 50
    plc["run.Acceleration"] = plc["run.Deceleration"] = plc["halt.Deceleration"] = 2000
    plc["power.Enable"] = True
    plc.run(0.1)
    plc["run.Execute"] = True
    plc.run(61)
    assert plc["halt.Done"]
    assert plc.axis("X").position - 150 == pytest.approx(60 * 50 + 1.25, abs=0.25)


@pytest.mark.parametrize(
    ("direction", "target", "travel"),
    [
        ("mcShortestWay", 350, -20),
        ("mcShortestWay", 180, 170),
        ("mcPositiveDirection", 350, 340),
        ("mcNegativeDirection", 20, -350),
        ("mcCurrentDirection", 20, -350),
        ("mcPositiveDirection", 10, 0),
        ("mcNegativeDirection", 10, 0),
    ],
)
def test_modulo_move_takes_its_direction(direction, target, travel):
    rig = turntable(at=10)
    before = rig.set_point.position
    assert rig.finish("move", Position=target, Direction=direction) == "Done"
    assert rig.set_point.position - before == pytest.approx(travel, abs=1e-6)
    assert rig["X.Position"] == pytest.approx(target, abs=0.01)


def test_modulo_axis_refuses_a_position_outside_its_turn():
    rig = turntable()
    assert {rig.finish("move", Position=position) for position in (-1, 361)} == {"BAD_POSITION"}


def test_turn_that_is_no_whole_number_of_counts_does_not_drift():
    turn = 10 / 3
    rig = Rig(f"{ENDLESS}\nmodulo = {turn}", 0, period_ms=10, pins=ENDLESS_PINS)
    rig.finish("home", Position=0)
    assert rig.finish("relative", Distance=-3000 * turn) == "Done"
    assert rig.finish("move", Position=1) == "Done"
    assert rig.set_point.position == pytest.approx(-9999, abs=1e-6)


def test_modulo_axis_finds_its_cam_within_a_turn():
    rig = Rig("endless = true\nmodulo = 360", 100, period_ms=10, pins=ENDLESS_PINS).homed()
    assert rig["X.Position"] == pytest.approx(rig.x.screw_position - 360, abs=0.001)
