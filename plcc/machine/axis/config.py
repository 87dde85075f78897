"""Settings as the fixed-point AXIS_CONFIG of the motion library."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, NamedTuple

from plcc.diagnostics import Code, Place, error
from plcc.machine.axis.model import DRIVE_DELAY, TICK, Model, pid_gains

if TYPE_CHECKING:
    from plcc.machine.axis.settings import AxisSettings

Values = dict[str, int | float | bool]

POSITION, RATE, GAIN, EFFORT = 2**16, 2**48, 2**16, 2**32  # what 1 is, in each fixed-point format


class HomingMethod(NamedTuple):
    """Directions, as 1 or -1."""

    search: int  # when off the cam, turning once at limit 1
    leave: int  # off the cam, over the edge that counts
    final: int
    uses_index: bool = True


# By their CiA 402 numbers. Sixteen higher, a method takes the edge itself and not the next index.
HOMING_METHODS = {
    7: HomingMethod(search=1, leave=-1, final=-1),
    8: HomingMethod(search=1, leave=-1, final=1),
    9: HomingMethod(search=1, leave=1, final=-1),
    10: HomingMethod(search=1, leave=1, final=1),
    11: HomingMethod(search=-1, leave=1, final=1),
    12: HomingMethod(search=-1, leave=1, final=-1),
    13: HomingMethod(search=-1, leave=-1, final=1),
    14: HomingMethod(search=-1, leave=-1, final=-1),
}
HOMING_METHODS |= {n + 16: row._replace(uses_index=False) for n, row in HOMING_METHODS.items()}


class _Scale:
    """From mm and s to counts and ticks, in fixed point."""

    def __init__(self, counts_per_mm: float) -> None:
        self.counts_per_mm = counts_per_mm

    def position(self, mm: float) -> int:
        return round(mm * (self.counts_per_mm * POSITION))

    def velocity(self, mm_per_s: float) -> int:
        return round(mm_per_s * self.counts_per_mm * TICK * RATE)

    def acceleration(self, mm_per_s2: float) -> int:
        """Rounded up to the 16 fraction bits with which the soft limit's guard reckons."""
        coarse = round(mm_per_s2 * self.counts_per_mm * TICK**2 * POSITION, 6)
        return math.ceil(coarse) * (RATE // POSITION)


def _ticks(seconds: float) -> int:
    return math.ceil(round(seconds / TICK, 6))


def config_values(axis: AxisSettings, pwm_period: int, place: Place) -> Values:
    model = Model(axis)
    scale = _Scale(model.counts_per_mm)
    gains = _gains(axis, model, pwm_period)
    terms = [gains[name] * scale.position(2 * axis.following_error) for name in _FEEDBACK]
    if max(*terms, gains["MaxUnseen"]) >= 2**60 or gains["Proportional"] < 100:
        cause = "the position loop's gains do not fit its fixed-point numbers"
        remedy = "check the units of following_error and of the gains, motor and mechanics tables"
        raise error(Code.AXIS, place, cause, remedy)
    tables = {
        "Config": _general(axis, model, scale),
        "Config.Gains": gains,
        "Config.Homing": _homing(axis, scale),
    }
    return {
        f"{table}.{member}": value
        for table, members in tables.items()
        for member, value in members.items()
    }


def _general(axis: AxisSettings, model: Model, scale: _Scale) -> Values:
    limits = axis.limits
    brake_ticks = _ticks(1.25 * axis.mechanics.brake_delay) + 1
    return {
        "PositionPerUnit": model.counts_per_mm * POSITION,
        "UnitsPerPosition": 1 / (model.counts_per_mm * POSITION),
        "MaxVelocity": axis.max_velocity,
        "UnhomedVelocity": axis.homing.search_velocity,
        "ReleaseVelocity": min(limits.release_velocity, axis.homing.search_velocity),
        "MaxAcceleration": axis.max_acceleration,
        "MaxStopDeceleration": axis.quick_stop,
        "MaxJerk": axis.max_jerk,
        "QuickStop": scale.acceleration(axis.quick_stop),
        "BrakingRoom": scale.position(axis.max_velocity**2 / axis.quick_stop) + 1,
        "SoftLimits": limits.soft_enabled,
        "SoftMin": scale.position(limits.soft[0]),
        "SoftMax": scale.position(limits.soft[1]),
        # So that the carriage too, not only the set point, stays inside.
        "JogMargin": scale.position(3 * axis.position_window + axis.mechanics.backlash),
        "FollowingError": scale.position(axis.following_error),
        "PositionWindow": scale.position(axis.position_window),
        "SettleTicks": _ticks(axis.settle_timeout),
        "DebounceTicks": _ticks(axis.debounce),
        "EnergiseTicks": _ticks(axis.debounce) + 2,  # the switches are known by then
        "BrakeTicks": brake_ticks,
        "ShortTicks": max(brake_ticks, _ticks(min(4 * model.time_constant, 10))),
    }


_FEEDBACK = ("Proportional", "Integral", "Derivative")


def _gains(axis: AxisSettings, model: Model, pwm_period: int) -> Values:
    duty_per_volt = pwm_period / axis.drive.supply

    def gain(volts_per_mm: float) -> int:
        return round(volts_per_mm / model.counts_per_mm * duty_per_volt * GAIN)

    def effort(newtons: float, volts: float = 0.0) -> int:
        return round((newtons * model.volts_per_newton + volts) * duty_per_volt * EFFORT)

    proportional, integral, derivative = pid_gains(axis, model)
    volts_per_speed = model.damping * model.volts_per_newton
    volts_per_acceleration = model.mass * model.volts_per_newton
    count_share = 1 / (model.counts_per_mm * axis.following_error)
    return {
        "Proportional": gain(proportional),
        "Integral": gain(integral * TICK),
        "Derivative": gain(derivative / TICK),
        "Velocity": gain(volts_per_speed / TICK),
        # The voltage acts late, and the current later still, so each is worked out for then.
        "Acceleration": gain((volts_per_acceleration + DRIVE_DELAY * volts_per_speed) / TICK**2),
        "JerkSixth": gain(6 * volts_per_acceleration * (DRIVE_DELAY + model.winding_lag) / TICK**3),
        "Friction": effort(model.friction),
        "DeadTime": effort(0.0, model.dead_volts),
        "Holding": effort(axis.mechanics.load),
        "Full": pwm_period * EFFORT,
        "MaxIntegral": min(effort(model.max_force), pwm_period * EFFORT),
        "Moving": effort(1.5 * model.breakaway, model.dead_volts),
        "MaxUnseen": effort(model.damping * axis.following_error / TICK),
        "AnswerTicks": _ticks(min(5 * model.lag + 4 * model.time_constant * count_share, 10)),
    }


def _homing(axis: AxisSettings, scale: _Scale) -> Values:
    homing, turn = axis.homing, axis.mechanics.lead
    method = HOMING_METHODS[homing.method]
    low, high = axis.limits.limit2
    overrun = homing.back_off + homing.search_velocity * axis.debounce
    return {
        "SearchDirection": method.search,
        "LeaveDirection": method.leave,
        "FinalDirection": method.final,
        "UsesIndex": method.uses_index,
        "SearchVelocity": scale.velocity(homing.search_velocity),
        "ApproachVelocity": scale.velocity(homing.approach_velocity),
        "Acceleration": scale.acceleration(axis.max_acceleration),
        "BackOff": scale.position(homing.back_off),
        "MaxSearch": scale.position(high - low),
        "MaxCam": scale.position(homing.max_cam_length + overrun),
        "MaxIndex": scale.position(1.2 * turn),
        "IndexNear": scale.position(0.1 * turn),
        "IndexFar": scale.position(0.9 * turn),
        "PhaseTicks": _ticks(homing.timeout),
    }
