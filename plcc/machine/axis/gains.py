"""The position loop of a PWM axis, worked out from the motor and what it moves."""

import math
from typing import NamedTuple

from plcc.diagnostics import Code, Place, error
from plcc.machine.axis.model import DRIVE_DELAY, TICK, Model
from plcc.machine.axis.scale import EFFORT, GAIN, Scale, Values, ticks
from plcc.machine.axis.settings import AxisSettings


class Pid(NamedTuple):
    proportional: float  # V/mm
    integral: float  # V/(mm·s)
    derivative: float  # V·s/mm


def moving_pid(axis: AxisSettings, model: Model) -> Pid:
    """The loop's three poles lie at the bandwidth."""
    given = axis.gains
    # It is as high as the loop's delays allow, unless a light rotor could not bear that alone.
    bearable = (4 * model.rotor / model.lag + model.damping) / (3 * model.mass)
    bandwidth = given.bandwidth or min(1 / (6 * model.lag), bearable)
    wanted = max(3 * bandwidth * model.mass * model.volts_per_newton, model.volts_per_speed)
    return Pid(
        wanted * bandwidth if given.proportional is None else given.proportional,
        wanted * bandwidth**2 / 3 if given.integral is None else given.integral,
        wanted - model.volts_per_speed if given.derivative is None else given.derivative,
    )


def resting_pid(axis: AxisSettings, model: Model, moving: Pid) -> Pid:
    """At rest the rotor lies loose in the backlash, where gains for a heavy carriage rattle it."""
    if abs(axis.mechanics.load) > model.breakaway or not axis.mechanics.backlash:
        return moving
    derivative = min(moving.derivative, 0.6 * model.rotor * model.volts_per_newton / model.lag)
    share = (derivative + model.volts_per_speed) / (moving.derivative + model.volts_per_speed)
    return Pid(share * moving.proportional, moving.integral, derivative)


def gain_values(name: str, axis: AxisSettings, full_duty: int, place: Place) -> Values:
    model = Model(axis)
    duty_per_volt = full_duty / axis.drive.supply
    gains = {
        member: round(volts_per_mm / model.counts_per_mm * duty_per_volt * GAIN)
        for member, volts_per_mm in _gains(axis, model).items()
    }
    efforts = {
        member: round(volts * duty_per_volt * EFFORT)
        for member, volts in _efforts(axis, model).items()
    }
    worst_error = Scale(model.counts_per_mm).position(2 * axis.following_error)
    terms = [gains[term] * worst_error for term in ("Proportional", "Integral", "Derivative")]
    if max(*terms, *efforts.values()) >= 2**60 or gains["Proportional"] < 100:
        cause = f"axis {name}: the position loop's gains do not fit its fixed-point numbers"
        remedy = "check the units of following_error and of the gains, motor and mechanics tables"
        raise error(Code.AXIS, place, cause, remedy)
    count_share = 1 / (model.counts_per_mm * axis.following_error)
    return {
        **gains,
        **efforts,
        "Full": full_duty * EFFORT,
        "AnswerTicks": ticks(min(5 * model.lag + 4 * model.time_constant * count_share, 10)),
        "KnockTicks": ticks(min(2 * model.lag, 10)),
    }


def _gains(axis: AxisSettings, model: Model) -> dict[str, float]:
    """In V per mm, with ticks for time."""
    moving = moving_pid(axis, model)
    resting = resting_pid(axis, model, moving)
    per_speed, per_acceleration = model.volts_per_speed, model.mass * model.volts_per_newton
    return {
        "Proportional": moving.proportional,
        "Integral": moving.integral * TICK,
        "Derivative": moving.derivative / TICK,
        "RestProportional": resting.proportional,
        "RestDerivative": resting.derivative / TICK,
        "Velocity": per_speed / TICK,
        # The voltage acts late, and the current later still, so each is worked out for then.
        "Acceleration": (per_acceleration + DRIVE_DELAY * per_speed) / TICK**2,
        "JerkSixth": 6 * per_acceleration * (DRIVE_DELAY + model.winding_lag) / TICK**3,
    }


def _efforts(axis: AxisSettings, model: Model) -> dict[str, float]:
    """In V."""
    per_newton = model.volts_per_newton
    # For one tick, this just takes the current to what frees the carriage.
    knock = model.breakaway * per_newton / -math.expm1(-TICK / model.winding_lag)
    return {
        "Friction": model.friction * per_newton,
        "Breakaway": model.breakaway * per_newton,
        "DeadTime": model.dead_volts,
        "Holding": axis.mechanics.load * per_newton,
        "MaxIntegral": min(model.max_force * per_newton, axis.drive.supply),
        "FirstKnock": knock / 2,
        "HardestKnock": 4 * knock,
        "Moving": 1.5 * model.breakaway * per_newton + model.dead_volts,
        "MaxUnseen": model.volts_per_speed * axis.following_error / TICK,
    }
