"""Lines and arcs of two and three axes."""

import math
from itertools import pairwise

import pytest

from tests.motion.rig import NO_SOFT_LIMITS, Gantry
from tests.motion.test_moves import steepest_jerk

ABOUT = {"CircMode": "mcCenter", "PathChoice": "mcCounterClockwise"}
AT_REST = ("Standstill",) * 3


def watch(rig, block, **inputs):
    """The set points of a move that ends Done, within each axis's limits."""
    rig.skip(0)
    rig.start(block, **inputs)
    rig.until(lambda: not rig[f"{block}.Busy"])
    assert rig.outcome(block) == "Done"
    for trace in rig.traces.values():
        assert max(abs(sample.acceleration) for sample in trace) <= 2002
        assert max(abs(sample.lag) for sample in trace) <= 0.05
        assert steepest_jerk(trace) <= 40040
    return path(rig)


def path(rig):
    return [tuple(s.position for s in each) for each in zip(*rig.traces.values(), strict=True)]


def top_speed(points):
    return max(math.dist(a, b) for a, b in pairwise(points)) * 1000


def on_the_way(**options):
    rig = Gantry(**options).grouped()
    rig.start("line", Position=(250, 150, 0))
    rig.run(0.3)
    return rig


def assert_on_the_line(points):
    assert max(abs(y - 50 - (x - 50) / 2) for x, y, _ in points) < 1e-6


def test_line_is_straight_between_unlike_encoders_and_ends_on_target():
    rig = Gantry(y="motor.counts_per_turn = 10000").grouped(3)
    points = watch(rig, "line", Position=(150, 100, 30))
    assert_on_the_line(points)
    assert top_speed(points) == pytest.approx(200, rel=0.001)
    assert points[-1] == pytest.approx((150, 100, 30), abs=1e-7)
    assert rig.states == AT_REST
    assert watch(rig, "line_by", Distance=(-5, 0, 1))[-1] == pytest.approx((145, 100, 31))


@pytest.mark.parametrize(("sense", "way"), [("mcCounterClockwise", 1), ("mcClockwise", -1)])
def test_circle_of_radius_10_is_round_and_slow_enough(sense, way):
    rig = Gantry().grouped()
    whole = {"AuxPoint": (40, 50, 0), "EndPoint": (50, 50, 0), "PathChoice": sense}
    points = watch(rig, "arc", **ABOUT | whole)
    assert max(abs(math.dist(point, (40, 50, 50)) - 10) for point in points) < 1e-6
    assert sum(map(math.dist, points, points[1:])) == pytest.approx(20 * math.pi, abs=0.01)
    assert top_speed(points) == pytest.approx(112, abs=0.5)  # turning alone would allow 141
    assert (points[100][1] - 50) * way > 0


def test_helix_goes_through_its_border_point():
    rig = Gantry().grouped(3)
    points = watch(rig, "arc_by", AuxPoint=(30, 30, 0), EndPoint=(30, -30, 9))
    for x, y, z in points[1:]:
        angle = (math.pi - math.atan2(y - 50, x - 80)) % math.tau
        assert math.hypot(x - 80, y - 50) == pytest.approx(30, abs=1e-6)
        assert z == pytest.approx(50 + 9 * angle / (1.5 * math.pi), abs=1e-5)


def test_arc_that_bulges_past_a_soft_limit_is_refused_before_any_motion():
    rig = Gantry(at=(280, 120, 50)).grouped()
    half = ABOUT | {"AuxPoint": (280, 150, 0), "EndPoint": (280, 180, 0)}
    rig.start("arc", **half)
    rig.run(0.1)
    assert (rig.outcome("arc"), rig.states) == ("SOFT_LIMIT_POSITIVE", AT_REST)
    assert len(set(path(rig))) == 1
    points = watch(rig, "arc", **half | {"PathChoice": "mcClockwise"})
    assert min(x for x, _, _ in points) == pytest.approx(250, abs=0.001)


def test_buffered_move_starts_at_the_corner():
    rig = on_the_way()
    rig.start("line_by", Distance=(0, 20, 0), BufferMode="mcBuffered")
    assert rig.finish("arc", BufferMode="mcBuffered") == "BUFFER_FULL"
    rig.until(lambda: rig["line.Done"])
    assert rig.positions == pytest.approx((250, 150, 50))
    rig.until(lambda: rig["line_by.Done"])
    assert rig.positions == pytest.approx((250, 170, 50))


@pytest.mark.parametrize("period_ms", [1, 10])
def test_aborting_move_brakes_on_the_old_path_first(period_ms):
    rig = on_the_way(period_ms=period_ms)
    rig.start("line_by", Distance=(0, 20, 0))
    rig.until(lambda: rig["line_by.Done"])
    corner = rig.positions[0]
    assert_on_the_line([point for point in path(rig) if point[0] < corner - 1e-6])
    assert rig.positions[1] == pytest.approx(70 + (corner - 50) / 2)
    assert rig.outcome("line") == "CommandAborted"


@pytest.mark.parametrize("deceleration", [0, 2000, 10])
def test_group_stop_stays_on_the_path_and_short_of_its_end(deceleration):
    rig = on_the_way()
    rig.start("group_stop", Deceleration=deceleration)
    rig.until(lambda: rig["group_stop.Done"])
    assert_on_the_line(path(rig))
    assert rig.positions[0] < 120
    assert rig.finish("line") == rig.finish("move_y") == "AXIS_STOPPING"
    rig.release("group_stop")
    assert rig.states == AT_REST


def test_group_stop_also_stops_a_member_that_moves_alone():
    rig = Gantry().grouped()
    rig.start("move_y", Position=250)
    rig.run(0.2)
    assert rig.finish("line", Position=(60, 60, 0)) == "AXIS_MOVING"
    assert rig.finish("group_stop") == "Done"
    assert (rig.outcome("move_y"), rig.sample("Y").velocity) == ("CommandAborted", 0)


def test_fault_on_one_member_stops_all_within_a_tick_and_group_reset_recovers():
    rig = Gantry(y=NO_SOFT_LIMITS, at=(50, 250, 50)).grouped()
    rig.start("line", Position=(150, 400, 0))
    rig.start("line_by", Distance=(1, 1, 0), BufferMode="mcBuffered")
    rig.until(lambda: rig["Y.Fault"])
    assert rig.set_point.acceleration == pytest.approx(-4000, rel=0.001)
    assert (rig.fault, rig.states[:2]) == ("GROUP_MEMBER_FAULT", ("ErrorStop",) * 2)
    assert rig.finish("group_reset") == "Done"
    assert rig.outcome("line") == rig.outcome("line_by") == "LIMIT1_POSITIVE"
    assert rig.finish("line") == "LIMIT1_POSITIVE"
    assert rig.finish("line", Position=(50, 250, 0)) == "Done"


@pytest.mark.parametrize("how", ["stop", "disable", "power"])
def test_move_is_aborted_and_all_come_to_rest_if_a_member_leaves(how):
    rig = on_the_way()
    assert rig.finish("move_y", Position=10) == "AXIS_IN_GROUP_MOTION"
    if how == "power":
        rig["power.Enable"] = False
    else:
        rig.start(how)
    rig.run(0.3)
    assert (rig.outcome("line"), rig["Y.State"]) == ("CommandAborted", "Standstill")
    assert rig.set_point.velocity == rig.sample("Y").velocity == 0
    assert rig.finish("move_y", Position=10) == "Done"


def test_bad_group_move_leaves_the_running_one_alone():
    rig = on_the_way()
    for block, inputs, expected in [
        ("line_by", {"Distance": (math.nan, 0, 0)}, "BAD_DISTANCE"),
        ("line_by", {"Distance": (0, 400, 0)}, "SOFT_LIMIT_POSITIVE"),
        ("line_by", {"Velocity": 201}, "BAD_VELOCITY"),
        ("line_by", {"CoordSystem": "mcPCS"}, "UNSUPPORTED_COORD_SYSTEM"),
        ("arc", {"EndPoint": (0, math.inf, 0)}, "BAD_POSITION"),
        ("arc_by", {"AuxPoint": (1, 1, 0), "EndPoint": (2, 2, 0)}, "BAD_CIRCLE"),
        ("arc_by", {"AuxPoint": (math.nan, 1, 0)}, "BAD_CIRCLE"),
        ("arc_by", ABOUT | {"AuxPoint": (5, 0, 0), "EndPoint": (10.1, 0, 0)}, "BAD_CIRCLE"),
        ("arc_by", {"AuxPoint": (0, 0, 0), "EndPoint": (0, 0, 0)}, "BAD_CIRCLE"),
        ("arc_by", {"CircMode": "mcRadius"}, "UNSUPPORTED_CIRC_MODE"),
    ]:
        assert rig.finish(block, **inputs) == expected, inputs
    rig.until(lambda: rig["line.Done"])
    assert_on_the_line(path(rig))


def test_group_needs_two_homed_members_and_enabling():
    rig = Gantry(period_ms=10)
    assert rig.finish("line") == rig.finish("group_stop") == "GROUP_DISABLED"
    assert rig.finish("add", IdentInGroup=4) == "BAD_IDENT_IN_GROUP"
    assert rig.finish("add", IdentInGroup=1) == "Done"
    assert rig.finish("add", IdentInGroup=2) == "AXIS_CANNOT_JOIN"
    assert rig.finish("enable") == "GROUP_INCOMPLETE"
    rig.grouped()
    assert rig.finish("add_z", IdentInGroup=3) == "AXIS_CANNOT_JOIN"
    rig.start("home")
    rig.finish("stop")
    assert rig.finish("line") == "AXIS_NOT_HOMED"
