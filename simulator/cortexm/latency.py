"""Cycles taken by the multiplier and the divider, which stop early on short operands."""

from __future__ import annotations

from simulator.jit import inner
from simulator.thumb.bits import bit_length, number

_LOW, _HIGH, _BOTH = 1, 2, 3


@inner
def _halves(word: int) -> int:
    """Which halfwords are not zero."""
    return (_LOW if word & 0xFFFF else 0) | (_HIGH if word >> 16 else 0)


@inner
def long_multiply_cycles(n: int, m: int, signed: bool, accumulates: bool) -> int:
    x, y = _halves(n), _halves(m)
    if x == 0 or y == 0 or x == y == _LOW:
        return 3
    if accumulates:
        cycles = 7 if x == y == _BOTH else 6 if x + y == _BOTH + _HIGH else 5
    else:
        cycles = 5 if x == y == _BOTH else 3 if x == y == _HIGH else 4
    negative = m >> 31 != 0 or (y == _HIGH and n >> 31 != 0)
    return cycles + (signed and negative and not (y == _BOTH and x != _LOW))


@inner
def divide_cycles(n: int, m: int, signed: bool) -> int:
    if n == 0 or m == 0:
        return 2
    dividend, divisor = abs(number(n, signed)), abs(number(m, signed))
    steps = bit_length(dividend) - bit_length(divisor)
    if signed and m >> 31:
        steps += (divisor & divisor - 1 == 0) - (dividend == 1 << 31)
    return 3 if steps < 0 else 5 + steps // 4
