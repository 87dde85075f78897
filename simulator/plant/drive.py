"""The drive between the controller and the winding, with the limit 2 circuit and the brake."""

import math

from simulator.jit import inline, inner, jit
from simulator.plant.faults import Fault, has, share
from simulator.plant.motor import turn
from simulator.plant.record import TICK, Record

TIMING_SLACK = 1e-12  # so that rounding does not fail a pulse of exactly the least width


@jit(_nrt=False)
def take_pulses(axis: Record, pulses: int, high: float, low: float, set_up: float) -> None:
    """A train of step pulses, negative in reverse. Those that break the drive's timing are lost.

    `set_up` is how long the direction input had been steady at the first rising edge.
    """
    good = abs(pulses)
    if min(high, low) + TIMING_SLACK < axis.pulse_width:
        good = 0
    elif good and set_up + TIMING_SLACK < axis.direction_setup:
        good -= 1
    axis.bad_pulses += abs(pulses) - good
    axis.pulses += good if pulses > 0 else -good


@inner
def drive_motor(axis: Record) -> None:
    """One tick."""
    # Limit 2 acts through wiring alone, and the operator's release button bridges it.
    cut_off = not (axis.release or (axis.limit2_negative and axis.limit2_positive))
    live = not (cut_off or has(axis, Fault.SUPPLY_LOSS))
    _move_brake(axis, (live and axis.brake_open) or has(axis, Fault.BRAKE_FAILURE))
    supply = axis.supply * (1.0 - share(axis, Fault.SUPPLY_SAG))
    driving = live and axis.enable and not (axis.overloaded or has(axis, Fault.DRIVE_ALARM))
    steps = (axis.pulses - axis.pulses_obeyed) * (1.0 - share(axis, Fault.LOST_STEPS))
    axis.pulses_obeyed = axis.pulses

    if not driving:
        shorted = cut_off and axis.limit2_shorts and not has(axis, Fault.LIMIT2_COASTING)
        turn(axis, 0.0, math.inf if shorted else 0.0, False, 0.0)
        axis.target, axis.holding_force = axis.screw_position, 0.0
    elif axis.steps_per_turn:
        turn(axis, supply, axis.current_limit, True, steps * axis.lead / axis.steps_per_turn)
        axis.overloaded = abs(axis.target - axis.screw_position) > axis.alarm_distance
    else:
        turn(axis, axis.modulation * supply, axis.current_limit, False, 0.0)
    axis.overloaded &= axis.enable
    # Only now does a PWM drive take up the duty that was written before this tick.
    modulation = max(axis.duty - axis.dead_duty, 0.0)
    axis.modulation = -modulation if axis.reverse else modulation


@inline
def _move_brake(axis: Record, energised: bool) -> None:
    if energised == axis.brake_released:
        axis.brake_travel = 0.0
    elif axis.brake_travel > axis.brake_delay - TICK / 2:
        axis.brake_released, axis.brake_travel = energised, 0.0
    else:
        axis.brake_travel += TICK
