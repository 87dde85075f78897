"""The planner alone: its paths end on target, keep their limits and waste no time."""

import csv
import math
import os
import random
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.motion.rig import load

PLANNER = """
PROGRAM Planner
  VAR start : PATH_POINT; path, empty : MOTION_PATH; dynamics : PATH_DYNAMICS; END_VAR
  VAR target : LREAL := 0.0; END_VAR
  path := empty;
  path.Tip := start;
  PATH_TO_TARGET(path, dynamics, target);
END_PROGRAM
"""


@pytest.fixture(scope="module")
def plan():
    plc = load(PLANNER, "")

    def plan(p0, v0, a0, target, vmax, amax, jmax):
        """From mm and s to phases of (jerk, duration). A count is 1 µm, and a tick 1 ms."""
        plc["start.Velocity"], plc["start.Acceleration"] = v0, a0 / 1e3
        plc["target"], plc["dynamics.Velocity"] = (target - p0) * 1e3, vmax
        plc["dynamics.Acceleration"] = plc["dynamics.Deceleration"] = amax / 1e3
        plc["dynamics.Jerk"], plc["dynamics.InverseJerk"] = jmax / 1e6, 1e6 / jmax
        plc.scan()
        phases = [f"path.Phases[{index}]" for index in range(plc["path.Count"])]
        phases = [(plc[f"{p}.Jerk"] * 1e6, plc[f"{p}.Duration"] / 1e3) for p in phases]
        assert states((p0, v0, a0), phases)[-1] == pytest.approx((target, 0, 0), abs=2e-5)
        return phases

    return plan


def states(start, phases):
    found = [start]
    for jerk, t in phases:
        p, v, a = found[-1]
        found.append(
            (p + v * t + a * t**2 / 2 + jerk * t**3 / 6, v + a * t + jerk * t**2 / 2, a + jerk * t)
        )
    return found


def seconds(phases):
    return sum(duration for _, duration in phases)


def rest_to_rest(distance, vmax, amax, jmax):
    """The textbook S-curve, by bisection on its top speed."""

    def ramp(v):
        return v / amax + amax / jmax if v * jmax >= amax**2 else 2 * math.sqrt(v / jmax)

    low, high = 0.0, vmax
    for _ in range(60):
        middle = (low + high) / 2
        low, high = (middle, high) if middle * ramp(middle) <= distance else (low, middle)
    return ramp(low) + distance / low


@settings(max_examples=300)
@given(
    st.floats(0.01, 500),
    st.floats(1, 500),
    st.floats(10, 5e3),
    st.floats(100, 2e5),
    st.floats(0, 1),
)
def test_move_takes_the_textbook_time_and_so_does_its_rest_from_any_point(
    plan, distance, vmax, amax, jmax, share
):
    phases = plan(0, 0, 0, distance, vmax, amax, jmax)
    whole = rest_to_rest(distance, vmax, amax, jmax)
    assert seconds(phases) == pytest.approx(whole, rel=1e-3)
    left, taken = 0.5 * share * seconds(phases), []
    for jerk, duration in phases:
        taken.append((jerk, min(duration, left)))
        left -= taken[-1][1]
    rest = plan(*states((0, 0, 0), taken)[-1], distance, vmax, amax, jmax)
    assert seconds(taken) + seconds(rest) == pytest.approx(whole, rel=1e-3)


@settings(max_examples=300)
@given(st.floats(-100, 100), st.floats(-1, 1), st.floats(-1, 1), st.floats(2e4, 2e5))
def test_path_from_any_state_keeps_its_limits(plan, target, speed, push, jmax):
    start = (0, 100 * speed, 2000 * push)
    phases = plan(*start, target, 200, 2000, jmax)
    assert all(abs(jerk) <= jmax * 1.000001 for jerk, _ in phases)
    assert all(abs(v) <= 200.001 and abs(a) <= 2000.001 for _, v, a in states(start, phases))


@pytest.mark.skipif("PLCC_OPTIMAL_DURATIONS" not in os.environ, reason="needs the table's path")
def test_paths_take_the_listed_optimal_times(plan):
    with Path(os.environ["PLCC_OPTIMAL_DURATIONS"]).open(newline="") as file:
        rows = [[float(cell) for cell in row] for row in list(csv.reader(file))[1:]]
    assert len(rows) == 400
    for number, (*case, listed) in enumerate(rows, 1):
        too_fast_at_first = 321 <= number <= 380
        taken = seconds(plan(*case))
        assert taken <= listed * (1.05 if too_fast_at_first else 1.005) + 0.002, number
        assert too_fast_at_first or taken >= listed - 0.001, number


def test_a_target_that_shifts_a_little_while_the_axis_brakes_for_it_is_still_reached(plan):
    dice, jmax = random.Random(1), 2e4
    for _ in range(2000):
        left = dice.uniform(0.002, 0.07)  # seconds of the last phase
        speed = jmax * left**2 / 2 + dice.choice([-1, 1]) * 10 ** dice.uniform(-14, 0)
        shift = dice.choice([-1, 1]) * 10 ** dice.uniform(-6, 0)
        plan(-jmax * left**3 / 6, speed, -jmax * left, shift, 200, 1500, jmax)
