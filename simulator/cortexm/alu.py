"""What data-processing instructions compute."""

from __future__ import annotations

from simulator.cortexm.state import Core, Stop, fail
from simulator.jit import inline
from simulator.thumb.bits import WORD, bit_length, number, rotate_right, sign_extend
from simulator.thumb.instruction import ASR, LSL, ROR, Instruction, Op

TRAP_DIVISION = 1 << 4  # CCR.DIV_0_TRP


@inline
def _shift(value: int, kind: int, amount: int, carry: int) -> tuple[int, int]:
    """The shifted value and the carry out, for an amount from 1 up."""
    if kind == LSL:
        value <<= min(amount, 33)
        return value & WORD, value >> 32 & 1
    if kind <= ASR:
        value = number(value, kind == ASR) >> min(amount - 1, 32)
        return value >> 1 & WORD, value & 1
    if kind == ROR:
        value = rotate_right(value, amount & 31)
        return value, value >> 31
    return value >> 1 | carry << 31, value & 1


@inline
def _sign_and_zero(result: int) -> int:
    return result >> 31 << 3 | (4 if result == 0 else 0)


@inline
def arithmetic_or_logic(core: Core, inst: Instruction, sets_flags: bool) -> None:
    r, op = core.r, inst.op
    carry_in, overflow = core.flags >> 1 & 1, core.flags & 1
    x, y, carry = r[inst.n], (r[inst.m] | inst.imm) & WORD, carry_in
    amount = inst.amount + (r[inst.a] & 0xFF)
    if amount:
        y, carry = _shift(y, inst.shift, amount, carry_in)
    if op <= Op.RSB:
        if op == Op.ADD:
            carry_in = 0
        elif op == Op.SUB:
            y, carry_in = y ^ WORD, 1
        elif op == Op.SBC:
            y ^= WORD
        elif op == Op.RSB:
            x, carry_in = x ^ WORD, 1
        total = x + y + carry_in
        result, carry = total & WORD, total >> 32
        overflow = ((x ^ result) & (y ^ result)) >> 31
    elif op == Op.ORR:
        result = x | y
    elif op == Op.AND:
        result = x & y
    elif op == Op.EOR:
        result = x ^ y
    elif op == Op.BIC:
        result = x & ~y
    else:
        result = x | y ^ WORD
    r[inst.d] = result
    if sets_flags:
        core.flags = _sign_and_zero(result) | carry << 1 | overflow


@inline
def rearrange_bits(core: Core, inst: Instruction) -> None:
    op, x = inst.op, core.r[inst.n]
    field = (1 << inst.size) - 1
    swapped = x >> 8 & 0x00FF_00FF | x << 8 & 0xFF00_FF00
    if op == Op.EXTRACT:
        result = rotate_right(x, inst.amount) & field
        if inst.signed:
            result = sign_extend(result, inst.size)
    elif op == Op.INSERT:
        result = core.r[inst.d] & ~(field << inst.amount) | ((x | inst.imm) & field) << inst.amount
    elif op == Op.SATURATE:
        x = sign_extend(x, 32) >> inst.amount if inst.shift == ASR else x << inst.amount
        x = sign_extend(x, 32)
        result = min(max(x, ~(field >> 1)), field >> 1) if inst.signed else min(max(x, 0), field)
        if result != x:
            core.saturated = 1
    elif op == Op.CLZ:
        result = 32 - bit_length(x)
    elif op == Op.RBIT:
        result = 0
        for bit in range(32):
            result = result << 1 | x >> bit & 1
    elif op == Op.REV:
        result = rotate_right(swapped, 16)
    else:
        result = swapped if op == Op.REV16 else sign_extend(swapped, 16)
    core.r[inst.d] = result & WORD


@inline
def multiply_or_divide(core: Core, inst: Instruction, sets_flags: bool) -> None:
    r, op = core.r, inst.op
    x, y = number(r[inst.n], inst.signed), number(r[inst.m], inst.signed)
    if op == Op.DIV:
        result = abs(x) // abs(y) if y else 0
        if x ^ y < 0:
            result = -result
        if y == 0 and core.configuration & TRAP_DIVISION:
            fail(core, Stop.DIVISION_BY_ZERO, core.current)
            return
    elif op == Op.MULL or op == Op.MLAL:
        result = x * y + (r[inst.a] << 32 | r[inst.d] if op == Op.MLAL else 0)
        r[inst.a] = result >> 32 & WORD
    else:
        result = r[inst.a] - x * y if op == Op.MLS else r[inst.a] + x * y
    r[inst.d] = result & WORD
    if sets_flags:
        core.flags = _sign_and_zero(result & WORD) | core.flags & 3
