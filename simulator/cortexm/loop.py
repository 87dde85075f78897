"""The run loop: decode, execute and time one instruction after another."""

from __future__ import annotations

from typing import Any

import numpy as np

from simulator.cortexm.events import attend, count_thread_time
from simulator.cortexm.execute import advance_it, condition_passes, execute
from simulator.cortexm.memo import cycles_of, refresh
from simulator.cortexm.memory import UNMAPPED, peek, readable_offset
from simulator.cortexm.outcome import (
    BRANCHES,
    DONE,
    IN_IT_BLOCK,
    NEXT_SHIFT,
    PASSES,
    access_outcome,
    arithmetic_outcome,
)
from simulator.cortexm.preemption import cut_short, is_overtaken
from simulator.cortexm.records import layout
from simulator.cortexm.state import EXCEPTIONS, IRQ0, MAX_FLASH, Core, Stop, fail, pend
from simulator.jit import call, inline, inline_all, inner
from simulator.thumb import bits, decode
from simulator.thumb.bounds import SIGNAL_CYCLES
from simulator.thumb.instruction import PC, SP, Instruction, Op

_EXCEPTION_RETURNS = 0xF000_0000
_ENCODINGS: Any = np.array(decode.ENCODINGS, layout(decode.Encoding))

inline_all(bits)
inline_all(decode)


@inline
def _slot(core: Core) -> int:
    return core.pc >> 1 & MAX_FLASH // 2 - 1


@inner
def _decode_next(core: Core, slot: int) -> bool:
    """Code in SRAM may change, so it is decoded each time."""
    inst, core.decoded_at[slot] = core.decoded[slot], 0
    first, second = readable_offset(core, core.pc, 2), readable_offset(core, core.pc + 2, 2)
    if first != UNMAPPED:
        following = 0 if second == UNMAPPED else peek(core, second, 2)
        decode.decode(inst, _ENCODINGS, core.pc, peek(core, first, 2), following)
        if inst.length == 2 or second != UNMAPPED:
            core.decoded_at[slot] = core.pc + 1 if first < MAX_FLASH else 0
            return True
    fail(core, Stop.BAD_FETCH, core.pc)
    return False


@inline
def _take_branch(core: Core, inst: Instruction) -> bool:
    target = core.r[PC]
    if target >= _EXCEPTION_RETURNS and core.exception and inst.op > Op.EOR:
        core.exception_return, core.next_event = target, 0
    elif target & 1:
        core.pc = target - 1
        return True
    else:
        fail(core, Stop.ARM_STATE, target)
    return False


@inline
def _carry_out(core: Core, inst: Instruction, in_it_block: bool) -> int:
    """Execute an instruction whose condition holds, and return its outcome."""
    outcome = 0
    if inst.addressing or Op.MLA <= inst.op <= Op.DIV:
        outcome = access_outcome(core, inst) if inst.addressing else arithmetic_outcome(core, inst)
        if is_overtaken(core, inst, outcome):
            return cut_short(core, inst, outcome)
    execute(core, inst, in_it_block)
    if inst.writes >> SP:
        core.r[SP] &= ~3
        if inst.writes >> PC and not core.error and _take_branch(core, inst):
            return outcome | BRANCHES
    return outcome


@inline
def _run_instruction(core: Core, inst: Instruction) -> None:
    core.current, core.current_it = core.pc, core.it_state
    core.r[PC] = core.pc + 4
    passes, in_it_block = condition_passes(core, inst), core.it_state != 0
    core.pc += inst.length
    core.instructions += 1
    outcome = DONE
    if in_it_block:
        advance_it(core)
        outcome |= IN_IT_BLOCK
    if passes:
        outcome |= PASSES | _carry_out(core, inst, in_it_block)
    core.cycle += cycles_of(core.memo, inst, core.pc << NEXT_SHIFT | outcome)


@inner
def _run_decoded(core: Core, until_address: int) -> None:
    """The hot loop, apart from the rare cases so that it has the host's registers to itself."""
    while True:
        _run_instruction(core, core.decoded[_slot(core)])
        if core.cycle >= core.next_event or core.pc == until_address:
            return
        if core.decoded_at[_slot(core)] != core.pc + 1:
            return


def run(core: Core, until_cycle: int, until_address: int) -> int:
    """Compiled once as a C function, whose address is in `core.entry`."""
    refresh(core)
    core.next_event = 0
    while True:
        if core.cycle >= core.next_event:
            stop = attend(core, until_cycle)
            if stop:
                return stop
        if core.pc == until_address:
            count_thread_time(core, core.exception == 0)
            return Stop.ADDRESS.value
        if core.decoded_at[_slot(core)] == core.pc + 1 or _decode_next(core, _slot(core)):
            _run_decoded(core, until_address)


@inline
def resume(core: Core, until_cycle: int, until_address: int) -> int:
    """From jitted code: run until the cycle, the address, a peripheral access or an error."""
    return call(core.entry, core, np.int64(until_cycle), np.int64(until_address))


@inline
def pend_interrupt(core: Core, irq: int) -> None:
    """Pend external interrupt `irq`, as a pulse on its line does."""
    if 0 <= irq < EXCEPTIONS - IRQ0:
        pend(core, IRQ0 + irq)
        core.heard = core.cycle + SIGNAL_CYCLES
    else:
        fail(core, Stop.NOT_MODELLED, irq)


@inline
def set_interrupt_line(core: Core, irq: int, high: bool) -> None:
    """A line pends its interrupt as it rises, and again if it is high when the handler returns."""
    if high and not core.asserted[IRQ0 + irq]:
        pend_interrupt(core, irq)
    core.asserted[IRQ0 + irq] = high
