"""All that timing takes from the data: an instruction's outcome, as one number.

The multiplier and the divider stop early on short operands, and an access depends on its address.
"""

from __future__ import annotations

from simulator.cortexm.execute import data_address
from simulator.cortexm.state import Core
from simulator.jit import inline, inner
from simulator.thumb.bits import bit_length, number
from simulator.thumb.instruction import Instruction, Op

# The fields of an outcome
WORK = 0x1F  # the transfers of an access, or the cycles of a multiply or divide
PASSES, IN_IT_BLOCK, BRANCHES, DONE = 1 << 5, 1 << 6, 1 << 7, 1 << 8  # DONE is always set
BUS = 7 << 29  # of an access: each 512 MB of addresses is on a bus of its own
NEXT_SHIFT = 31  # the address of the next instruction, which is even, is above the rest

_LOW, _HIGH, _BOTH = 1, 2, 3


@inner
def _halves(word: int) -> int:
    """Which halfwords are not zero."""
    return (_LOW if word & 0xFFFF else 0) | (_HIGH if word >> 16 else 0)


@inner
def _long_multiply_cycles(n: int, m: int, signed: bool, accumulates: bool) -> int:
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
def _divide_cycles(n: int, m: int, signed: bool) -> int:
    if n == 0 or m == 0:
        return 2
    dividend, divisor = abs(number(n, signed)), abs(number(m, signed))
    steps = bit_length(dividend) - bit_length(divisor)
    if signed and m >> 31:
        steps += (divisor & divisor - 1 == 0) - (dividend == 1 << 31)
    return 3 if steps < 0 else 5 + steps // 4


@inner
def _list_length(registers: int) -> int:
    length = 0
    while registers:
        registers &= registers - 1
        length += 1
    return length


@inline
def access_outcome(core: Core, inst: Instruction) -> int:
    address = data_address(core, inst)
    if inst.op >= Op.LOAD_DUAL:
        transfers = (inst.size >> 2) - _list_length(inst.registers & (1 << core.continuation) - 1)
    elif address & inst.size - 1:
        transfers = 3 if inst.size == 4 and address & 1 else 2
    else:
        transfers = 1
    return address & BUS | transfers


@inline
def arithmetic_outcome(core: Core, inst: Instruction) -> int:
    """For a multiply or divide other than MUL."""
    op, n, m = inst.op, core.r[inst.n], core.r[inst.m]
    if op == Op.DIV:
        return _divide_cycles(n, m, inst.signed)
    return 2 if op <= Op.MLS else _long_multiply_cycles(n, m, inst.signed, op == Op.MLAL)
