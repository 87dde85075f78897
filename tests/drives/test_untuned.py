"""Axes that the build accepts move well with the gains that come from its motor data."""

import math
import random

import pytest

from plcc.diagnostics import PlccError
from tests.drives.benches import STEP_PINS, bench


def random_axis(rng, stepping):
    def between(low, high):
        return math.exp(rng.uniform(math.log(low), math.log(high)))

    lead, counts = rng.choice([1, 2, 4, 5, 10, 20]), rng.choice([1000, 2000, 4000, 8192, 20000])
    resistance, friction, mass = between(0.3, 8), between(1, 80), between(0.3, 50)
    velocity, acceleration = between(20, 300), between(200, 4000)
    window = max(0.01, 3 * lead / counts)
    step = f"step = {{steps_per_turn = {counts}, pulse_width = 1e-6, direction_setup = 5e-6}}"
    return f"""
    max_velocity = {velocity}
    max_acceleration = {acceleration}
    max_jerk = {20 * acceleration}
    quick_stop = {2 * acceleration}
    position_window = {window}
    following_error = {max(0.5, 30 * window)}
    homing = {{method = 23, search_velocity = 20}}
    drive = {{supply = {rng.choice([12, 24, 48])}, current_limit = {between(3, 20)}}}
    {step if stepping else ""}
    [axis.X.motor]
    resistance = {resistance}
    inductance = {resistance * between(1e-4, 4e-3)}
    torque_constant = {between(0.01, 0.2)}
    rotor_inertia = {between(1e-6, 1e-4)}
    counts_per_turn = {counts}
    [axis.X.mechanics]
    lead = {lead}
    mass = {mass}
    friction = {friction}
    breakaway = {friction * rng.uniform(1, 2)}
    backlash = {between(0.002, 0.2)}
    load = {rng.choice([0, 0, 9.81 * mass])}
    brake_torque = {between(0.1, 2)}
    """


def accepted_axis(seed, stepping):
    rng = random.Random(seed)
    while True:
        try:
            return bench(random_axis(rng, stepping), **STEP_PINS if stepping else {})
        except PlccError:
            continue


def outcomes(rig):
    yield rig.finish("home")
    limits = {
        "Velocity": rig["X.Config.MaxVelocity"],
        "Acceleration": rig["X.Config.MaxAcceleration"],
        "Deceleration": rig["X.Config.MaxAcceleration"],
        "Jerk": rig["X.Config.MaxJerk"],
    }
    for position in (200, 199, 199.05, 120, 120.3):
        yield rig.finish("move", Position=position, **limits)


@pytest.mark.parametrize("stepping", [False, True], ids=["PWM", "step"])
def test_nearly_all_random_axes_home_and_move_at_their_limits_untuned(stepping):
    failures = {
        seed: found
        for seed in range(100)
        if (found := set(outcomes(accepted_axis(seed, stepping))) - {"Done"})
    }
    assert len(failures) <= (0 if stepping else 2), failures
