"""What instructions do. Nothing here knows about time.

r[PC] starts as the instruction's address plus 4. A branch leaves its target there, Thumb bit set.
"""

from __future__ import annotations

import numpy as np

from simulator.cortexm.alu import arithmetic_or_logic, multiply_or_divide, rearrange_bits
from simulator.cortexm.exceptions import call_supervisor, read_special, write_special
from simulator.cortexm.memory import load, store
from simulator.cortexm.state import Core, Stop, fail
from simulator.jit import inline, inner
from simulator.thumb.bits import WORD
from simulator.thumb.instruction import ALWAYS, DISCARD, PC, Instruction, Op


def _holds(condition: int, flags: int) -> bool:
    n, z, c, v = (bool(flags >> bit & 1) for bit in (3, 2, 1, 0))
    test = (z, c, n, v, c and not z, n == v, n == v and not z, True)[condition >> 1]
    return test != (condition & 1) or condition >= ALWAYS


_CONDITIONS = np.array(
    [[_holds(condition, flags) for flags in range(16)] for condition in range(16)]
)


@inline
def condition_passes(core: Core, inst: Instruction) -> bool:
    if inst.condition == ALWAYS and not core.it_state:
        return True
    if inst.op == Op.CBZ:
        return (core.r[inst.n] != 0) == inst.condition
    condition = core.it_state >> 4 if core.it_state else inst.condition
    passes: bool = _CONDITIONS[condition & 15, core.flags & 15]
    return passes


@inline
def advance_it(core: Core) -> None:
    state = core.it_state
    core.it_state = state & 0xE0 | state << 1 & 0x1F if state & 7 else 0


@inline
def _offset_address(core: Core, inst: Instruction) -> int:
    return core.r[inst.n] + (core.r[inst.m] << inst.amount) + inst.imm & WORD


@inline
def data_address(core: Core, inst: Instruction) -> int:
    """The lowest address that a load or store is about to touch."""
    return core.r[inst.n] if inst.post_index else _offset_address(core, inst)


@inner
def transfer_list(core: Core, inst: Instruction, limit: int) -> None:
    """An LDM or STM, from where it was suspended. It is suspended after `limit` transfers."""
    r, base, first = core.r, core.r[inst.n], core.continuation
    # A push claims its stack at once, so that an exception frame lands below it.
    claims = inst.writeback and not inst.post_index
    address = lowest = base if first and claims else data_address(core, inst)
    core.continuation = 0
    if address & 3:
        fail(core, Stop.UNALIGNED, address)
    for register in range(16):
        if not inst.registers >> register & 1 or core.error:
            continue
        if register >= first:
            if not limit:
                core.continuation = register
                break
            if inst.op == Op.LOAD_MULTIPLE:
                load(core, register, address, 4, False)
            else:
                store(core, r[register], address, 4)
            limit -= 1
        address = address + 4 & WORD
    if core.error:
        r[inst.n] = base
    elif claims or (inst.writeback and not core.continuation):
        r[inst.n] = lowest if claims else address


@inner
def _access_rarely(core: Core, inst: Instruction, address: int) -> None:
    r, op, size, base = core.r, inst.op, min(inst.size, 4), core.r[inst.n]
    if op != Op.TABLE_BRANCH and address & size - 1:
        fail(core, Stop.UNALIGNED, address)
    elif op == Op.STORE_EXCLUSIVE:
        if core.exclusive:
            store(core, r[inst.d], address, size)
        r[inst.a], core.exclusive = 0 if core.exclusive else 1, False
    elif op == Op.STORE_DUAL:
        for slot, register in enumerate((inst.d, inst.a)):
            store(core, r[register], address + 4 * slot & WORD, size)
    else:
        registers = (inst.d, inst.a)
        for slot in range(2 if op == Op.LOAD_DUAL else 1):
            load(core, registers[slot], address + 4 * slot & WORD, size, False)
        if op == Op.TABLE_BRANCH:
            if core.posted:  # the table is in a peripheral
                fail(core, Stop.NOT_MODELLED, address)
            r[PC] = core.current + 4 + 2 * r[DISCARD] | 1
        elif op == Op.LOAD_EXCLUSIVE:
            core.exclusive = True
    if core.error:
        r[inst.n] = base


@inline
def _access_memory(core: Core, inst: Instruction) -> None:
    address, new_base = data_address(core, inst), _offset_address(core, inst)
    if inst.op == Op.LOAD:
        load(core, inst.d, address, inst.size, inst.signed)
    elif inst.op == Op.STORE:
        store(core, core.r[inst.d], address, inst.size)
    else:
        _access_rarely(core, inst, address)
    if inst.writeback and not core.error:
        core.r[inst.n] = new_base


@inner
def _control(core: Core, inst: Instruction) -> None:
    op = inst.op
    if op != Op.MRS and op != Op.SEV:
        core.next_event = 0
    if op == Op.CLREX:
        core.exclusive = False
    elif op == Op.MRS:
        core.r[inst.d] = read_special(core, inst.imm)
    elif op == Op.MSR:
        write_special(core, inst.imm, core.r[inst.n])
    elif op == Op.CPS:
        if inst.imm & 2:
            core.primask = inst.amount
        if inst.imm & 1:
            core.faultmask = inst.amount
    elif op == Op.SEV:
        core.event = True
    elif op == Op.WFE:
        core.sleeping, core.event = not core.event, False
    elif op == Op.WFI:
        core.sleeping = True
    elif op == Op.SVC:
        call_supervisor(core)
    else:
        fail(core, Stop.BREAKPOINT if op == Op.BKPT else Stop.UNDEFINED, core.current)


@inline
def execute(core: Core, inst: Instruction, in_it_block: bool) -> None:
    r, op = core.r, inst.op
    sets_flags = inst.sets_flags > in_it_block
    if op <= Op.EOR:
        arithmetic_or_logic(core, inst, sets_flags)
    elif op <= Op.REVSH:
        rearrange_bits(core, inst)
    elif op <= Op.DIV:
        multiply_or_divide(core, inst, sets_flags)
    elif op <= Op.STORE_DUAL:
        _access_memory(core, inst)
    elif op <= Op.STORE_MULTIPLE:
        transfer_list(core, inst, inst.size >> 2)
    elif op <= Op.ISB:
        r[PC] = r[inst.m] if op == Op.BX else r[PC] + inst.imm & WORD | 1
        r[inst.d] = core.current + inst.length | 1
    elif op == Op.IT:
        core.it_state = inst.imm
    elif op > Op.BARRIER:
        _control(core, inst)
