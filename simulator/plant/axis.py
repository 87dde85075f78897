"""The axis as a whole: the drive with its limit 2 circuit, the brake, and the passing of time."""

import math

from simulator.jit import inline, jit
from simulator.plant.motor import turn
from simulator.plant.record import TICK, Record
from simulator.plant.sensors import line_at, read_encoder, read_switches


@inline
def _move_brake(axis: Record, energised: bool) -> None:
    if energised == axis.brake_released:
        axis.brake_travel = 0.0
    elif axis.brake_travel > axis.brake_delay - TICK / 2:
        axis.brake_released, axis.brake_travel = energised, 0.0
    else:
        axis.brake_travel += TICK


@jit()
def advance(axis: Record, seconds: float) -> None:
    """Let a whole number of milliseconds pass."""
    for _ in range(round(seconds / TICK)):
        # Limit 2 acts through wiring alone, and the operator's release button bridges it.
        cut_off = not (axis.release or (axis.limit2_negative and axis.limit2_positive))
        live = not (cut_off or axis.supply_loss)
        _move_brake(axis, live and axis.brake_open)
        if live and axis.enable:
            turn(axis, axis.voltage, axis.current_limit)
        else:
            turn(axis, 0.0, math.inf if cut_off and axis.limit2_shorts else 0.0)
        # Only now does the drive take up the duty that was written before this tick.
        voltage = max(axis.duty - axis.dead_duty, 0.0) * axis.supply
        axis.voltage = -voltage if axis.reverse else voltage
        read_encoder(axis)
        read_switches(axis)


@jit()
def place(axis: Record, position: float) -> None:
    """Put the carriage there, at rest and in the middle of its backlash, with no counts."""
    axis.position = axis.screw_position = position
    axis.velocity = axis.screw_velocity = 0.0
    axis.encoder_line = line_at(axis, position)
    for switch in range(len(axis.pressed)):
        axis.pressed[switch] = axis.cam_from[switch] <= position <= axis.cam_to[switch]
        axis.edge_shift[switch] = axis.bounce_left[switch] = 0.0
    read_switches(axis)
