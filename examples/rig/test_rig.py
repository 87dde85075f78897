"""Tests of the rig's authority over its host, judged by where its carriages truly are."""

import math
import random
from itertools import pairwise

import pytest

SCAN = 0.018
AXES = ("X", "Y", "Z", "Pan", "Tilt")
LOW, CENTRE, HIGH = (10, 10, 10, -90, -45), (150, 150, 150, 0, 0), (290, 290, 290, 90, 45)


def send(plc, target, seconds=SCAN):
    """Be the host: send the same set of targets in every scan."""
    for _ in range(plc.scans_in(seconds)):
        for axis, value in zip(AXES, target, strict=True):
            plc[f"Target.{axis}"] = value
        plc["Beat"] += 1
        plc.scan()


def pose(plc):
    return pytest.approx(tuple(plc.axis(axis).position for axis in AXES), abs=0.1)


@pytest.fixture
def rig(plc):
    plc["Engage"] = True
    send(plc, CENTRE, 2.5)
    assert plc["Following"] and pose(plc) == CENTRE
    return plc


def assert_stays_stopped_until_engaged_again(rig):
    send(rig, LOW, 0.4)
    stopped = [rig.axis(axis).position for axis in AXES]
    send(rig, LOW, 1)
    assert not rig["Moving"] and pose(rig) == tuple(stopped) and pose(rig) != LOW
    rig["Engage"] = False
    send(rig, LOW)
    rig["Engage"] = True
    send(rig, LOW, 2)
    assert pose(rig) == LOW


def test_the_home_button_homes_with_no_host(plc):
    plc["HomeButton"] = True
    plc.run_until(lambda: plc["Homed"], timeout=5)
    plc.run(0.5)
    assert pose(plc) == tuple(plc[f"Actual.{axis}"] for axis in AXES)
    assert not (plc["Moving"] or plc["Following"])


def test_a_moving_target_is_followed_closely_and_smoothly(rig):
    x, speeds = rig.axis("X"), []
    for scan in range(200):
        wanted = 150 + 50 * (1 - math.cos(2 * scan * SCAN))  # up to 100 mm/s and 200 mm/s²
        send(rig, (wanted, *CENTRE[1:]))
        assert abs(x.position - wanted) < 12
        speeds.append(x.velocity)
    assert max(abs(b - a) for a, b in pairwise(speeds)) / SCAN < 400


def test_targets_beyond_the_limits_end_at_the_limits(rig):
    send(rig, (1e30, -1e30, 291, -91, 3e38), 1.5)
    assert pose(rig) == (290, 10, 290, -90, 45) and rig["Following"]


def test_wild_targets_never_carry_the_rig_past_a_limit_or_its_top_speed(rig):
    dice = random.Random(1)
    for _ in range(60):
        target = [dice.uniform(-600, 900) for _ in AXES]
        for _ in range(dice.choice([1, 1, 2, 5, 25])):
            send(rig, target)
            for axis, low, high in zip(AXES, LOW, HIGH, strict=True):
                assert low - 0.2 < rig.axis(axis).position < high + 0.2
                assert abs(rig.axis(axis).velocity) < 205
    assert rig["Following"]


@pytest.mark.parametrize("bad", [math.nan, math.inf, -math.inf])
def test_a_set_with_no_number_in_it_is_refused_whole_and_stops_the_rig(rig, bad):
    send(rig, (280, *CENTRE[1:]), 0.2)
    send(rig, (280, 200, 200, 50, bad))
    rig.run(0.3)
    assert rig["BadTarget"] and rig.axis("X").position < 220
    assert pose(rig) == (rig.axis("X").position, *CENTRE[1:])
    assert_stays_stopped_until_engaged_again(rig)


def test_targets_count_only_once_their_beat_has_come(rig):
    rig["Target.X"] = 170
    rig.run(0.2)
    assert pose(rig) == CENTRE
    send(rig, (170, 130, 150, 0, 0), 0.5)
    assert pose(rig) == (170, 130, 150, 0, 0)


def test_a_lost_heartbeat_brakes_the_rig_and_its_return_restarts_nothing(rig):
    send(rig, (20, *CENTRE[1:]), 1)
    send(rig, HIGH)
    rig.run_until(lambda: rig["HostLost"], timeout=0.6)
    x, speed = rig.axis("X"), 200
    for _ in range(15):
        rig.scan()
        assert speed - x.velocity < 1600 * SCAN
        speed = x.velocity
    assert x.position < 160 and x.enabled and rig["Homed"] and not rig["Fault"]
    assert_stays_stopped_until_engaged_again(rig)


def test_a_heartbeat_lost_while_homing_stops_the_homing(plc):
    plc.axis("X").place(200)
    plc["Engage"] = True
    send(plc, CENTRE, 0.2)
    plc.run(1)
    assert plc["HostLost"] and not (plc["Moving"] or plc["Homed"])


def test_the_stop_button_overrules_the_host(rig):
    send(rig, HIGH, 0.2)
    rig["StopButton"] = True
    send(rig, HIGH)
    rig["StopButton"] = False
    assert_stays_stopped_until_engaged_again(rig)


def test_a_jam_on_one_axis_stops_them_all_until_it_is_reset(rig):
    rig.axis("Y").inject("jam", at=170)
    send(rig, HIGH, 1)
    assert rig["Fault"] and rig.axis("X").position < 200
    rig.axis("Y").repair("jam")
    rig["ResetButton"] = True
    send(rig, CENTRE, 1)
    assert not (rig["Fault"] or rig["Moving"] or rig["Engaged"])
    rig["Engage"] = False
    send(rig, CENTRE)
    rig["Engage"] = True
    send(rig, CENTRE, 12)
    assert pose(rig) == CENTRE
