"""The encoder on the screw and the switches along the carriage's way."""

import math

import numpy as np

from simulator.jit import inner, jit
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
    if moved == 0 or axis.encoder_frozen:
        return
    sense = -1 if axis.encoder_reversed else 1
    axis.count += sense * moved
    direction = 1 if moved > 0 else -1
    past_index = direction * (line - line_at(axis, axis.index)) % axis.counts_per_turn
    if past_index < abs(moved) and not axis.index_missing:
        axis.index_pulses += 1 + (abs(moved) - past_index - 1) // axis.counts_per_turn
        axis.index_count = axis.count - sense * direction * past_index


@inner
def _level(axis: Record, switch: int) -> bool:
    """Move one switch on by a tick, and give the level on its wire."""
    reach = axis.edge_shift[switch] + (axis.hysteresis if axis.pressed[switch] else 0.0)
    pressed = axis.cam_from[switch] - reach <= axis.position <= axis.cam_to[switch] + reach
    if pressed != axis.pressed[switch]:
        axis.pressed[switch] = pressed
        axis.bounce_left[switch] = axis.bounce
        if not pressed:  # scatter moves both edges together, so it cannot undo the hysteresis
            axis.edge_shift[switch] = axis.scatter * _uniform(axis)
    elif axis.bounce_left[switch] > TICK / 2:
        axis.bounce_left[switch] -= TICK
        pressed = _uniform(axis) > 0.0
    closed = pressed == (switch == HOME)
    return bool(axis.bridged[switch] or (closed and not axis.cut[switch]))


@jit()
def read_switches(axis: Record) -> None:
    axis.home = _level(axis, HOME)
    axis.limit1_negative = _level(axis, LIMIT1_NEGATIVE)
    axis.limit1_positive = _level(axis, LIMIT1_POSITIVE)
    axis.limit2_negative = _level(axis, LIMIT2_NEGATIVE)
    axis.limit2_positive = _level(axis, LIMIT2_POSITIVE)
