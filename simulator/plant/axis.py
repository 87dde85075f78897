"""The axis as a whole, and the passing of time."""

from simulator.jit import jit
from simulator.plant.drive import drive_motor
from simulator.plant.faults import strike_when_due
from simulator.plant.record import TICK, Record
from simulator.plant.sensors import line_at, on_cam, read_encoder, read_probe, read_switches


@jit(_nrt=False)
def advance(axis: Record, seconds: float) -> None:
    """Let a whole number of milliseconds pass."""
    for _ in range(round(seconds / TICK)):
        start, count = axis.position, axis.count
        drive_motor(axis)
        axis.ticks += 1
        read_encoder(axis)
        read_probe(axis, start, count)
        strike_when_due(axis, start)
        read_switches(axis)


@jit(_nrt=False)
def place(axis: Record, position: float) -> None:
    """Put the carriage there, at rest and in the middle of its backlash, with no counts."""
    axis.position = axis.screw_position = axis.target = position
    axis.velocity = axis.screw_velocity = 0.0
    axis.encoder_line = line_at(axis, position)
    for switch in range(len(axis.pressed)):
        axis.pressed[switch] = on_cam(axis, switch, 0.0)
        axis.edge_shift[switch] = axis.bounce_left[switch] = 0.0
    read_switches(axis)
