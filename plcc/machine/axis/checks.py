"""Settings that contradict each other, ask too much of the motor, or leave no room to stop."""

from collections.abc import Iterator
from itertools import chain, pairwise

from plcc.diagnostics import Code, Diagnostic, Place, PlccError
from plcc.machine.axis.homing import HOMING_METHODS
from plcc.machine.axis.model import TICK, Model
from plcc.machine.axis.pulses import most_steps
from plcc.machine.axis.settings import AxisSettings, Gains

Problems = Iterator[tuple[str, str]]  # cause, remedy

LIMIT1_REACTION = 5 * TICK
LIMIT2_REACTION = TICK
MAX_COUNTS_PER_TICK = 16_000  # half of what a 16-bit counter can tell apart, in case of a runaway
MIN_COUNTS_PER_TICK2 = 0.001
MAX_COUNTS = 2**35


def check_settings(name: str, axis: AxisSettings, clock_hz: int, place: Place) -> None:
    model = Model(axis)
    # Physics is judged only on settings that make sense together.
    problems = list(chain(_order(axis), _contradictions(axis), _encoder(axis, model)))
    problems += _steps(axis, clock_hz)
    problems = problems or list(chain(_motor(axis, model), _room_to_stop(axis, model)))
    if problems:
        named = ((f"axis {name}: {cause}", remedy) for cause, remedy in problems)
        raise PlccError(*(Diagnostic(Code.AXIS, place, *problem) for problem in named))


def _order(axis: AxisSettings) -> Problems:
    limits = axis.limits
    layers = {"stops": limits.stops, "limit2": limits.limit2, "limit1": limits.limit1}
    if limits.soft_enabled:
        layers["soft"] = limits.soft
    ranges = {f"limits.{name}": ends for name, ends in layers.items() if not axis.endless}
    for name, (low, high) in (ranges | {"simulation.home_cam": axis.simulation.home_cam}).items():
        if low >= high:
            yield f"{name} runs from {low:g} to {high:g}", "give the negative end first"
    for (outer, outside), (inner, inside) in pairwise(ranges.items()):
        if not (outside[0] < inside[0] and inside[1] < outside[1]):
            remedy = "from the middle outwards, the order is soft, limit1, limit2, stops"
            if inner == "limits.soft":
                remedy += "; to go without soft limits, write soft_enabled = false"
            yield f"{inner} does not lie inside {outer}", remedy
    if not limits.stops[0] <= axis.start <= limits.stops[1]:
        cause = f"simulation.start ({axis.start:g}) is beyond a mechanical stop"
        yield cause, "set it to a position between limits.stops"


def _contradictions(axis: AxisSettings) -> Problems:
    def setting(name: str) -> float:
        table, _, key = name.rpartition(".")
        return float(getattr(getattr(axis, table) if table else axis, key))

    for lesser, greater in (
        ("max_acceleration", "quick_stop"),
        ("position_window", "following_error"),
        ("homing.search_velocity", "max_velocity"),
        ("homing.approach_velocity", "homing.search_velocity"),
        ("homing.back_off", "homing.max_cam_length"),
        ("mechanics.friction", "mechanics.breakaway"),
    ):
        if setting(lesser) > setting(greater):
            cause = f"{lesser} ({setting(lesser):g}) is more than {greater} ({setting(greater):g})"
            yield cause, f"lower {lesser} or raise {greater}"
    if axis.max_jerk * TICK > axis.max_acceleration:
        cause = f"max_jerk ({axis.max_jerk:g}) reaches max_acceleration in less than a tick"
        yield cause, "lower it; a block's Jerk of 0 gives a trapezoid"
    if axis.modulo and not axis.endless:
        yield "modulo is set, but the axis has ends", "write endless = true, or remove modulo"
    if axis.settle_timeout < 10 * TICK:
        yield "no move can settle within settle_timeout", "allow at least 0.01 s"
    if axis.homing.method not in HOMING_METHODS:
        cause = f"homing.method {axis.homing.method} is not supported"
        yield cause, f"use method {', '.join(map(str, HOMING_METHODS))}"


def _encoder(axis: AxisSettings, model: Model) -> Problems:
    counts = model.counts_per_mm
    per_tick = max(axis.max_velocity * TICK, axis.quick_stop * TICK**2) * counts
    if per_tick > MAX_COUNTS_PER_TICK:
        cause = f"the encoder would count {per_tick:.0f} in a tick, too near its counter's wrap"
        yield cause, "lower max_velocity, quick_stop or motor.counts_per_turn"
    ends = axis.limits.stops + axis.limits.soft
    if axis.endless:
        ends = (axis.homing.search_velocity * axis.homing.timeout,) * 4
    if max(*map(abs, ends), axis.homing.max_cam_length) * counts > MAX_COUNTS:
        yield "the travel has too many counts", "check mechanics.lead and motor.counts_per_turn"
    if axis.position_window * counts < 2:
        cause = f"position_window ({axis.position_window:g}) is less than two counts"
        yield cause, f"set it to {2 / counts:g} or more"
    if axis.max_acceleration * TICK**2 * counts < MIN_COUNTS_PER_TICK2:
        cause = f"max_acceleration ({axis.max_acceleration:g}) is too fine for this encoder"
        yield cause, f"set it to {MIN_COUNTS_PER_TICK2 / TICK**2 / counts:g} or more"


def _steps(axis: AxisSettings, clock_hz: int) -> Problems:
    if not axis.step:
        return
    per_mm = axis.step.steps_per_turn / axis.mechanics.lead
    wanted, most = axis.max_velocity * per_mm, most_steps(axis.step.pulse_width, clock_hz) / TICK
    if wanted > most:
        cause = f"max_velocity needs {wanted:,.0f} steps a second, and the timer makes {most:,.0f}"
        yield cause, f"lower max_velocity to {most / per_mm:g}, or lower step.steps_per_turn"
    if axis.has_encoder and axis.position_window * per_mm < 2:
        cause = f"position_window ({axis.position_window:g}) is less than two steps"
        yield cause, f"set it to {2 / per_mm:g} or more"
    if axis.gains != Gains():
        yield "gains are given, but a step drive closes its own loop", "remove them"


def _motor(axis: AxisSettings, model: Model) -> Problems:
    load, drive = abs(axis.mechanics.load), axis.drive
    accelerating = model.mass * axis.max_acceleration + model.breakaway + load
    stopping = model.mass * axis.quick_stop + load
    for name, force in (("max_acceleration", accelerating), ("quick_stop", stopping)):
        if force > model.max_force:
            amperes = force / model.max_force * drive.current_limit
            cause = (
                f"{name} needs {amperes:.3g} A, and drive.current_limit is {drive.current_limit:g}"
            )
            yield cause, f"lower {name}, or check the motor and mechanics tables"
    force = accelerating + model.damping * axis.max_velocity
    volts = force * model.volts_per_newton + model.dead_volts
    if volts > drive.supply:
        cause = f"reaching max_velocity needs {volts:.3g} V, and drive.supply is {drive.supply:g}"
        yield cause, "lower max_velocity or max_acceleration, or check the motor table"
    if load > model.friction + model.brake:
        cause = "the brake cannot hold mechanics.load, so the axis would fall without power"
        yield cause, "fit a stronger brake, and give its mechanics.brake_torque"


def _room_to_stop(axis: AxisSettings, model: Model) -> Problems:
    if axis.endless:
        return
    limits, speed = axis.limits, axis.max_velocity
    # A step drive is behind its set point: by a tick of waiting, one of pulses, and its own lag.
    reaction = max(LIMIT1_REACTION, 3 * TICK + axis.lag)
    quick = speed * reaction + speed**2 / (2 * axis.quick_stop) + axis.following_error
    cut = speed * LIMIT2_REACTION + _run_out(axis, model)
    unpowered = "a shorted winding" if limits.limit2_stop == "short" else "coasting"
    gaps = [
        ("limit1", "limit2", quick, "a quick stop from max_velocity", "max_velocity"),
        ("limit2", "stops", cut, f"{unpowered} from max_velocity", "max_velocity"),
    ]
    homing = axis.homing
    if HOMING_METHODS[homing.method].switch.startswith("limit1"):
        past = max(homing.back_off, homing.search_velocity * axis.debounce) + axis.following_error
        past += homing.search_velocity**2 / (2 * axis.max_acceleration)
        gaps.append(("limit1", "limit2", past, "homing on limit 1", "homing.back_off"))
    if limits.soft_enabled:
        play = axis.following_error + axis.mechanics.backlash
        gaps.append(("soft", "limit1", play, "following error with backlash", "following_error"))
    for inner, outer, needed, what, setting in gaps:
        gap = min(
            abs(a - b) for a, b in zip(getattr(limits, inner), getattr(limits, outer), strict=True)
        )
        if gap < needed:
            cause = f"{inner} is {gap:g} mm from {outer}, but {what} takes {needed:.3g} mm"
            yield cause, f"move them further apart, or lower {setting}"


def _run_out(axis: AxisSettings, model: Model) -> float:
    """After limit 2 has cut the drive. Only an axis with a load may count on its brake."""
    speed, load = axis.max_velocity, abs(axis.mechanics.load)
    damping = model.damping if axis.limits.limit2_stop == "short" else model.viscous
    if not load:
        return model.stopping_distance(speed, model.friction, damping)
    delay = axis.mechanics.brake_delay
    speed += max(load - model.friction, 0) / model.mass * delay
    return speed * delay + model.stopping_distance(
        speed, model.friction + model.brake - load, damping
    )
