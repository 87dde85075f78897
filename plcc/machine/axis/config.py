"""Settings as the fixed-point AXIS_CONFIG of the motion library."""

from plcc.diagnostics import Place
from plcc.machine.axis.gains import gain_values
from plcc.machine.axis.homing import homing_values
from plcc.machine.axis.model import Model
from plcc.machine.axis.pulses import step_values, tick_cycles
from plcc.machine.axis.scale import POSITION, Scale, Values, ticks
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
        tables["Config.Gains"] = gain_values(name, axis, tick_cycles(clock_hz), place)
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
