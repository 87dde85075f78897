"""One direction of a serial line, as levels in time.

The receiver samples them at its own speed and framing, so a mismatch garbles as on a real wire.
Times are in seconds since the chip was made.
"""

from __future__ import annotations

import math
from typing import Annotated

from simulator.fields import Index
from simulator.jit import inline, inner

RING = 1 << 14
NO_PARITY, EVEN, ODD = range(3)
LONGEST_FRAME = 12  # bits
OVERSAMPLING = 16
# Above the nine bits of a word that `receive` gives, in the order of a USART's flags.
BAD_PARITY, BAD_STOP, NOISY = 1 << 9, 1 << 10, 1 << 11
NOTHING = -1


class Framing:
    bit_seconds: float  # 0 while it is switched off
    bits: int  # 8 or 9, counting a parity bit
    parity: int


class Frame:
    start: float
    bit_seconds: float
    levels: int  # from the start bit up


class Wire:
    receiver: Framing
    sent: int  # frames, ever
    free: float  # when the last of them ends
    oldest: int  # the first frame that the receiver has not left behind
    hunting: float  # from when it looks for a start bit
    edge: float  # where it has found one, or infinity
    received: int  # bytes put in `inbox`, ever
    awaited: int  # the count of them that ends a run, or 0
    frames: Annotated[list[Frame], RING]
    inbox: Annotated[list[Index], RING]


@inner
def levels_of(word: int, bits: int, parity: int) -> int:
    """A start bit, the word with any parity in place of its top bit, and then ones."""
    word &= (1 << bits - (parity != NO_PARITY)) - 1
    if parity != NO_PARITY:
        ones = int(parity == ODD)
        for bit in range(bits):
            ones += word >> bit & 1
        word |= (ones & 1) << bits - 1
    return (-1 << bits | word) << 1


@inline
def falls_at(levels: int, bit: int) -> bool:
    return (levels << 1 | 1) >> bit & 3 == 1


@inner
def find_edge(wire: Wire) -> None:
    """The first falling edge from `wire.hunting` on."""
    wire.oldest = max(wire.oldest, wire.sent - RING)
    while wire.oldest < wire.sent:
        frame = wire.frames[wire.oldest % RING]
        for bit in range(LONGEST_FRAME):
            wire.edge = frame.start + bit * frame.bit_seconds
            if falls_at(frame.levels, bit) and wire.edge >= wire.hunting:
                return
        wire.oldest += 1
    wire.edge = math.inf


@inline
def due(wire: Wire) -> float:
    """When the receiver has its next word: just past the middle of the stop bit."""
    if not wire.receiver.bit_seconds:
        return math.inf
    return wire.edge + (wire.receiver.bits + 1.5 + 1 / OVERSAMPLING) * wire.receiver.bit_seconds


@inner
def _level(wire: Wire, seconds: float) -> int:
    number = wire.oldest
    while number + 1 < wire.sent and wire.frames[(number + 1) % RING].start <= seconds:
        number += 1
    frame = wire.frames[number % RING]
    return frame.levels >> min(int((seconds - frame.start) / frame.bit_seconds), LONGEST_FRAME) & 1


@inner
def receive(wire: Wire) -> int:
    """The word that is due, with its faults; NOTHING if its start bit was too short."""
    bits, bit_seconds = wire.receiver.bits, wire.receiver.bit_seconds
    levels = faults = 0
    for bit in range(bits + 2):
        highs = 0
        for sample in range(-1, 2):
            highs += _level(wire, wire.edge + (bit + 0.5 + sample / OVERSAMPLING) * bit_seconds)
        levels |= highs >> 1 << bit
        faults |= NOISY if highs % 3 else 0
    wire.hunting = wire.edge + (0.5 if levels & 1 else bits + 1.5) * bit_seconds
    find_edge(wire)
    word = levels >> 1 & (1 << bits) - 1
    if (levels_of(word, bits, wire.receiver.parity) ^ levels) >> bits & 1:
        faults |= BAD_PARITY
    if not levels >> bits + 1:
        faults |= BAD_STOP
    return NOTHING if levels & 1 else word | faults


@inner
def collect(wire: Wire, now: float) -> None:
    """Put all that is due in the inbox. Like a computer's port, it keeps faulty bytes."""
    while due(wire) <= now:
        word = receive(wire)
        if word != NOTHING:
            wire.inbox[wire.received % RING] = word & 0xFF
            wire.received += 1


@inline
def has_awaited(wire: Wire) -> bool:
    return 0 < wire.awaited <= wire.received
