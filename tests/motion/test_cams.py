"""Cams of Z on X, against the curve as numpy solves it from the table."""

import math
from itertools import pairwise

import numpy as np
import pytest
from numpy.polynomial import Polynomial

from tests.motion.rig import ENDLESS, Gantry

# master, slave, slope, curvature
LIFT = [(0, 0, 0, 0), (40, 8, 0, 0), (60, 8, 0, 0), (100, 0, 0, 0)]
FEED = [(0, 0, 0.5, 0), (7, 3.2, 0.4, 0.01), (100 / 3, 50 / 3, 0.5, 0)]


def curve(points):
    """The slave's position for the master's, repeating."""
    pieces = []
    for start, end in pairwise(points):
        width = end[0] - start[0]
        powers = [Polynomial.basis(power) for power in range(6)]
        rows = [[p.deriv(order)(at) for p in powers] for at in (0, width) for order in range(3)]
        pieces.append((start[0], Polynomial(np.linalg.solve(rows, [*start[1:], *end[1:]]))))

    def slave(master):
        cycle, along = divmod(master, points[-1][0])
        start, piece = max((each for each in pieces if each[0] <= along), key=lambda e: e[0])
        return piece(along - start) + cycle * points[-1][1]

    return slave


def select(rig, points, **inputs):
    rig["table.Count"] = len(points)
    for index, point in enumerate(points, 1):
        for name, value in zip(("Master", "Slave", "Slope", "Curvature"), point, strict=True):
            rig[f"table.Points[{index}].{name}"] = value
    outcome = rig.finish("select", **{"Periodic": True} | inputs)
    rig["cam.CamTableID"] = rig["select.CamTableID"]
    return outcome


def cammed(points, x=ENDLESS, z=ENDLESS, at=(50, 50, 50), period_ms=1, **inputs):
    rig = Gantry(x, z=z, at=at, period_ms=period_ms)
    assert select(rig, points, **inputs) == "Done"
    return rig


def assert_follows(rig, expected, seconds):
    for _ in range(round(seconds / rig.period)):
        rig.scan()
        x, _, z = rig.positions
        assert z == pytest.approx(expected(x), abs=1e-5)


def test_a_thousand_cycles_pulse_once_each_and_neither_drift_nor_step_at_the_seam():
    rig, slave, period = cammed(FEED, period_ms=10), curve(FEED), FEED[-1][0]
    rig.start("cam")
    rig.start("move", Position=50 + 1000.5 * period)
    pulses = 0
    while not rig["move.Done"]:
        rig.plc.scan()
        pulses += rig["cam.EndOfProfile"]
        if rig.plc.scans % 97 == 0:
            x, _, z = rig.positions
            assert z == pytest.approx(50 + slave(x - 50), abs=1e-5)
    assert (pulses, rig["cam.InSync"]) == (1000, True)
    assert rig.axes["Z"].position == pytest.approx(50 + slave(1000.5 * period), abs=0.03)


def test_velocity_is_the_curves_in_every_tick_both_ways_across_the_seam():
    rig, slave = cammed(FEED), curve(FEED)
    rig.start("cam")
    for target in (130, -30):
        rig.start("move", Position=target)
        assert_follows(rig, lambda x: 50 + slave(x - 50), 1)
    for before, now, after in zip(*(rig.traces["Z"][n:] for n in range(3)), strict=False):
        assert now.velocity == pytest.approx((after.position - before.position) * 500, abs=0.05)
        assert abs(now.lag) <= 0.05


def test_absolute_cam_takes_scalings_and_offsets_and_refuses_a_slave_that_is_off_it():
    rig, slave = cammed(LIFT, MasterAbsolute=True, SlaveAbsolute=True), curve(LIFT)
    placing = {"MasterScaling": 0.5, "MasterOffset": -5, "SlaveScaling": -2, "SlaveOffset": 70}
    assert rig.finish("cam", **placing) == "SLAVE_OFF_THE_CAM"
    assert rig.finish("move_z", Position=62) == "Done"
    rig.start("cam", **placing)
    rig.start("run")
    assert_follows(rig, lambda x: 70 - 2 * slave(x / 2 - 5), 1.2)
    assert rig.finish("select") == "CAM_IN_USE"


@pytest.mark.parametrize("way", [1, -1])
def test_ramp_in_waits_for_the_master_and_joins_the_curve_at_the_sync_position(way):
    rig, slave = cammed(FEED, MasterAbsolute=True, SlaveAbsolute=True), curve(FEED)
    sync = 50 + 90 * way
    offset = 50 + 10 * way - slave(sync)
    ramp = {"StartMode": "mcRampIn", "MasterSyncPosition": sync, "SlaveOffset": offset}
    rig.start("run", Velocity=150 * way)
    assert rig.finish("cam", MasterStartDistance=100 * way, **ramp) == "CAM_RAMP_TOO_LATE"
    rig.start("cam", MasterStartDistance=40 * way, **ramp)
    rig.until(lambda: rig.sample("Z").velocity != 0)
    assert rig.set_point.position == pytest.approx(sync - 40 * way, abs=0.3)
    rig.until(lambda: rig["cam.InSync"])
    assert rig.set_point.position == pytest.approx(sync, abs=0.4)
    rig.scan()
    steps = [abs(b.acceleration - a.acceleration) for a, b in pairwise(rig.traces["Z"])]
    assert max(steps) < 120  # the curve itself has up to 106
    assert_follows(rig, lambda x: offset + slave(x), 0.3)


def test_cam_that_is_not_periodic_ends_and_lets_a_buffered_move_follow():
    rig = cammed(LIFT[:3], Periodic=False)
    rig.start("cam")
    rig.start("run")
    rig.until(lambda: rig["cam.EndOfProfile"])
    assert rig.set_point.position == pytest.approx(110, abs=0.5)
    rig.run(0.1)
    assert (rig["cam.EndOfProfile"], rig.sample("Z").position) == (True, pytest.approx(58))
    assert rig.finish("move_z", Position=0, BufferMode="mcBuffered") == "Done"


def test_cam_out_keeps_the_slaves_velocity():
    rig = cammed(LIFT)
    rig.start("cam")
    rig.start("run")
    rig.until(lambda: rig.sample("Z").velocity > 50)
    assert rig.finish("ungear") == "NOT_COUPLED"
    assert rig.finish("uncam") == "Done"
    velocity = rig.sample("Z").velocity
    rig.run(0.3)
    assert (rig["Z.State"], rig.sample("Z").velocity) == ("ContinuousMotion", velocity)


def test_cam_stops_before_the_slaves_soft_limit():
    rig = cammed(LIFT, z="", at=(50, 50, 295))
    rig.start("cam")
    rig.start("run")
    rig.run(0.5)
    assert (rig.outcome("cam"), rig["Z.State"]) == ("SOFT_LIMIT_POSITIVE", "ErrorStop")
    assert max(sample.position for sample in rig.traces["Z"]) <= 300.0001


@pytest.mark.parametrize(
    ("points", "expected"),
    [
        (LIFT[:1], "BAD_CAM_TABLE"),
        (LIFT[::-1], "BAD_CAM_TABLE"),
        ([LIFT[0], *LIFT], "BAD_CAM_TABLE"),
        ([*LIFT, (math.inf, 0, 0, 0)], "BAD_CAM_TABLE"),
        ([*LIFT, (120, math.nan, 0, 0)], "BAD_CAM_TABLE"),
        ([*LIFT, (120, 0, 0, 1e9)], "BAD_CAM_TABLE"),
        ([*LIFT, (120, 0, 0.1, 0)], "CAM_SEAM_NOT_SMOOTH"),
    ],
)
def test_bad_table_is_refused(points, expected):
    rig = Gantry(period_ms=10)
    assert select(rig, points) == expected
    assert rig.finish("cam") == "BAD_CAM_ID"


def test_bad_cam_inputs_leave_the_slaves_move_alone():
    rig = cammed(LIFT)
    rig.start("move_z", Position=5000)
    rig.run(0.2)
    sound = {"MasterScaling": 1, "SlaveScaling": 1, "MasterOffset": 0, "SlaveOffset": 0}
    ramp = {"StartMode": "mcRampIn", "MasterSyncPosition": 100}
    for inputs, expected in [
        ({}, "SLAVE_OFF_THE_CAM"),
        *(({"MasterScaling": bad}, "BAD_CAM_SCALING") for bad in (0, -1, math.nan, 1e9, 1e-320)),
        *(({"SlaveScaling": bad}, "BAD_CAM_SCALING") for bad in (math.nan, 1e9)),
        ({"MasterOffset": math.inf}, "BAD_CAM_OFFSET"),
        ({"SlaveOffset": math.nan}, "BAD_CAM_OFFSET"),
        *((ramp | {"MasterStartDistance": bad}, "BAD_CAM_RAMP") for bad in (0, math.nan)),
        (ramp | {"MasterStartDistance": 20}, "AXIS_MOVING"),
        ({"CamTableID": 5}, "BAD_CAM_ID"),
    ]:
        assert rig.finish("cam", **sound | inputs) == expected, inputs
        assert (rig.outcome("move_z"), rig.sample("Z").velocity) == ("Busy", pytest.approx(200))
