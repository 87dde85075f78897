"""Settings as the fixed-point AXIS_CONFIG of the motion library."""

from plcc.diagnostics import Code, Place, error
from plcc.machine.axis.homing import homing_values
from plcc.machine.axis.model import DRIVE_DELAY, TICK, Model, pid_gains
from plcc.machine.axis.pulses import step_values, tick_cycles
from plcc.machine.axis.scale import EFFORT, GAIN, POSITION, Scale, Values, ticks
from plcc.machine.axis.settings import AxisSettings

INDEX_WIDTH = 8  # counts; a pulse is captured at either end, by direction


def config_values(name: str, axis: AxisSettings, clock_hz: int, place: Place) -> Values:
    """For the members of the AXIS_REF, from settings that have passed their checks."""
    model = Model(axis)
    scale = Scale(model.counts_per_mm)
    tables = {"Config": _general(axis, model, scale), "Config.Homing": homing_values(axis, scale)}
    if axis.step:
        tables["Config.Steps"] = step_values(axis, axis.step, clock_hz)
    else:
        tables["Config.Gains"] = gains = _gains(axis, model, tick_cycles(clock_hz))
        terms = [gains[term] * scale.position(2 * axis.following_error) for term in _FEEDBACK]
        if max(*terms, gains["MaxUnseen"]) >= 2**60 or gains["Proportional"] < 100:
            cause = f"axis {name}: the position loop's gains do not fit its fixed-point numbers"
            remedy = "check the units of following_error, and of gains, motor and mechanics"
            raise error(Code.AXIS, place, cause, remedy)
    return {
        f"{table}.{member}": value
        for table, members in tables.items()
        for member, value in members.items()
    }


def _general(axis: AxisSettings, model: Model, scale: Scale) -> Values:
    limits = axis.limits
    brake_ticks = ticks(1.25 * axis.mechanics.brake_delay + 5 * axis.lag) + 1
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
        "Endless": axis.endless,
        **({"Modulo": axis.modulo} if axis.modulo else {}),
        "HasEncoder": axis.has_encoder,
        "CountsPerTurn": axis.counts_per_turn,
        "MaxSlip": max(scale.position(axis.position_window) // POSITION, INDEX_WIDTH),
        "SoftLimits": limits.soft_enabled,
        "SoftMin": scale.position(limits.soft[0]),
        "SoftMax": scale.position(limits.soft[1]),
        # So that the carriage too, not only the set point, stays inside.
        "JogMargin": scale.position(3 * axis.position_window + axis.mechanics.backlash),
        "FollowingError": scale.position(axis.following_error),
        "PositionWindow": scale.position(axis.position_window),
        "SettleTicks": ticks(axis.settle_timeout),
        "DebounceTicks": ticks(axis.debounce),
        "EnergiseTicks": ticks(axis.debounce) + 2,  # the switches are known by then
        "BrakeTicks": brake_ticks,
        "ShortTicks": max(brake_ticks, ticks(min(4 * model.time_constant, 10))),
    }


_FEEDBACK = ("Proportional", "Integral", "Derivative")


def _gains(axis: AxisSettings, model: Model, full_duty: int) -> Values:
    duty_per_volt = full_duty / axis.drive.supply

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
        "Full": full_duty * EFFORT,
        "MaxIntegral": min(effort(model.max_force), full_duty * EFFORT),
        "Moving": effort(1.5 * model.breakaway, model.dead_volts),
        "MaxUnseen": effort(model.damping * axis.following_error / TICK),
        "AnswerTicks": ticks(min(5 * model.lag + 4 * model.time_constant * count_share, 10)),
    }
