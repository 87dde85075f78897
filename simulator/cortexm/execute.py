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
from simulator.thumb.instruction import ALWAYS, PC, Instruction, Op


def _holds(condition: int, flags: int) -> bool:
    n, z, c, v = (bool(flags >> bit & 1) for bit in (3, 2, 1, 0))
    test = (z, c, n, v, c and not z, n == v, n == v and not z, True)[condition >> 1]
    return test != (condition & 1) or condition >= ALWAYS


_CONDITIONS = np.array(
    [[_holds(condition, flags) for flags in range(16)] for condition in range(16)]
)


@inline
def condition_passes(core: Core, inst: Instruction) -> bool:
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
def _access_several(core: Core, inst: Instruction, address: int) -> None:
    loads = inst.op == Op.LOAD_DUAL or inst.op == Op.LOAD_MULTIPLE
    register = -1
    for offset in range(0, inst.size, 4):
        if inst.op <= Op.STORE_DUAL:
            register = inst.a if offset else inst.d
        else:
            register += 1
            while not inst.registers >> register & 1:
                register += 1
        if loads:
            load(core, register, address + offset & WORD, 4, False)
        else:
            store(core, core.r[register], address + offset & WORD, 4)


@inline
def _access_memory(core: Core, inst: Instruction) -> None:
    r, op, size = core.r, inst.op, inst.size
    address, new_base = data_address(core, inst), _offset_address(core, inst)
    if op >= Op.LOAD_EXCLUSIVE and op != Op.TABLE_BRANCH and address & min(size, 4) - 1:
        fail(core, Stop.UNALIGNED, address)
    elif op >= Op.LOAD_DUAL:
        _access_several(core, inst, address)
    elif op == Op.STORE or op == Op.STORE_EXCLUSIVE:
        if op == Op.STORE or core.exclusive:
            store(core, r[inst.d], address, size)
        if op == Op.STORE_EXCLUSIVE:
            r[inst.a], core.exclusive = 0 if core.exclusive else 1, False
    else:
        load(core, PC if op == Op.TABLE_BRANCH else inst.d, address, size, inst.signed)
        if op == Op.TABLE_BRANCH:
            r[PC] = core.current + 4 + 2 * r[PC] | 1
        elif op == Op.LOAD_EXCLUSIVE:
            core.exclusive = True
    if inst.writeback:
        r[inst.n] = new_base


@inner
def _control(core: Core, inst: Instruction) -> None:
    op = inst.op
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
    elif op <= Op.STORE_MULTIPLE:
        _access_memory(core, inst)
    elif op <= Op.ISB:
        r[PC] = r[inst.m] if op == Op.BX else r[PC] + inst.imm & WORD | 1
        r[inst.d] = core.current + inst.length | 1
    elif op == Op.IT:
        core.it_state = inst.imm
    elif op > Op.BARRIER:
        _control(core, inst)
