"""The encoder on the screw, and the probe and switches along the carriage's way."""

import math

import numpy as np

from simulator.jit import inner, jit
from simulator.plant.faults import Fault, has, passed, share
from simulator.plant.record import (
    HOME,
    LIMIT1_NEGATIVE,
    LIMIT1_POSITIVE,
    LIMIT2_NEGATIVE,
    LIMIT2_POSITIVE,
    TICK,
    Record,
)


@inner
def _uniform(axis: Record) -> float:
    """-1 to 1, from the axis's own generator (Knuth's MMIX), so that runs repeat."""
    axis.random = axis.random * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
    return float(axis.random >> np.uint64(11)) / 2.0**52 - 1.0


@inner
def line_at(axis: Record, screw_position: float) -> int:
    """Which of the encoder's quadrature states lies at this position."""
    line: int = math.floor(screw_position * axis.counts_per_turn / axis.lead + 0.5)
    return line


@inner
def read_encoder(axis: Record) -> None:
    line = line_at(axis, axis.screw_position)
    moved, axis.encoder_line = line - axis.encoder_line, line
    if moved == 0 or has(axis, Fault.ENCODER_FROZEN):
        return
    direction = 1 if moved > 0 else -1
    sense = -direction if has(axis, Fault.ENCODER_REVERSED) else direction
    axis.counts_dropped += abs(moved) * share(axis, Fault.ENCODER_DROPPING)
    dropped = int(axis.counts_dropped)
    axis.counts_dropped -= dropped
    axis.count += sense * (abs(moved) - dropped)

    spacing = axis.counts_per_turn // (2 if has(axis, Fault.INDEX_DOUBLED) else 1)
    past_index = direction * (line - line_at(axis, axis.index)) % spacing
    if past_index < abs(moved) and not has(axis, Fault.INDEX_MISSING):
        axis.index_pulses += 1 + (abs(moved) - past_index - 1) // spacing
        axis.index_count = axis.count - sense * past_index


@inner
def read_probe(axis: Record, start: float, start_count: int) -> None:
    """Each mark triggers the probe once, as the carriage comes over it from `start`."""
    for n in range(axis.probe_marks_left - 1, -1, -1):
        mark = axis.probe_marks[n]
        if passed(mark, start, axis.position):
            part = (mark - start) / (axis.position - start) if mark != start else 0.0
            axis.probe_count = start_count + round(part * (axis.count - start_count))
            axis.probe_pulses += 1
            axis.probe_marks_left -= 1
            axis.probe_marks[n] = axis.probe_marks[axis.probe_marks_left]


@inner
def on_cam(axis: Record, switch: int, reach: float) -> bool:
    position, start = axis.position, axis.cam_from[switch] - reach
    if switch == HOME and axis.cam_period:
        position = start + (position - start) % axis.cam_period
    return bool(start <= position <= axis.cam_to[switch] + reach)


@inner
def _level(axis: Record, switch: int) -> bool:
    """Move one switch on by a tick, and give the level on its wire."""
    reach = axis.edge_shift[switch] + (axis.hysteresis if axis.pressed[switch] else 0.0)
    pressed = on_cam(axis, switch, reach)
    if pressed != axis.pressed[switch]:
        axis.pressed[switch] = pressed
        axis.bounce_left[switch] = axis.bounce
        if not pressed:  # scatter moves both edges together, so it cannot undo the hysteresis
            axis.edge_shift[switch] = axis.scatter * _uniform(axis)
    elif axis.bounce_left[switch] > TICK / 2:
        axis.bounce_left[switch] -= TICK
        pressed = _uniform(axis) > 0.0
    closed = pressed == (switch == HOME)
    if has(axis, Fault.HOME_NOISY, switch):
        closed ^= abs(_uniform(axis)) < share(axis, Fault.HOME_NOISY, switch)
    cut = has(axis, Fault.HOME_CUT, switch)
    return bool(has(axis, Fault.HOME_BRIDGED, switch) or (closed and not cut))


@jit(_nrt=False)
def read_switches(axis: Record) -> None:
    axis.home = _level(axis, HOME)
    low, high = _level(axis, LIMIT1_NEGATIVE), _level(axis, LIMIT1_POSITIVE)
    swapped = has(axis, Fault.LIMIT1_SWAPPED)
    axis.limit1_negative, axis.limit1_positive = (high, low) if swapped else (low, high)
    low, high = _level(axis, LIMIT2_NEGATIVE), _level(axis, LIMIT2_POSITIVE)
    swapped = has(axis, Fault.LIMIT2_SWAPPED)
    axis.limit2_negative, axis.limit2_positive = (high, low) if swapped else (low, high)
    # A dead drive cannot hold its alarm line low.
    axis.alarm = axis.overloaded or has(axis, Fault.DRIVE_ALARM) or has(axis, Fault.SUPPLY_LOSS)
