"""What happens between instructions: register accesses, timers, exceptions, sleep and stops."""

from __future__ import annotations

from simulator.cortexm.exceptions import (
    enter_handler,
    leave_handler,
    most_urgent,
    pop_frame,
    preempts,
    push_frame,
)
from simulator.cortexm.memory import widen
from simulator.cortexm.pipeline import REFILL_CYCLES, divert
from simulator.cortexm.state import (
    NEVER,
    PERIPHERALS,
    PERIPHERALS_END,
    SYSTEM,
    SYSTICK,
    Core,
    Stop,
    Transfer,
    fail,
)
from simulator.cortexm.system import access_system
from simulator.cortexm.systick import INTERRUPT, next_zero, update_systick
from simulator.jit import inline, inner
from simulator.thumb.bounds import ENTRY_CYCLES, RETURN_CYCLES, TAIL_CHAIN_CYCLES
from simulator.thumb.instruction import LR


@inline
def count_thread_time(core: Core, in_thread: bool) -> None:
    """Book everything since the last call."""
    if in_thread:
        core.thread_cycles += core.cycle - core.counted_cycle
        core.thread_instructions += core.instructions - core.counted_instructions
    core.counted_cycle, core.counted_instructions = core.cycle, core.instructions


@inline
def _complete(core: Core, transfer: Transfer, value: int) -> None:
    if transfer.register >= 0:
        value &= (1 << 8 * transfer.size) - 1
        core.r[transfer.register] = widen(value, transfer.size, transfer.signed)
    core.served += 1


@inline
def _serve_transfers(core: Core) -> Stop:
    """Carry out the latest instruction's accesses to registers, as far as the core can alone."""
    if core.bus_busy:
        core.bus_busy = False
        _complete(core, core.transfers[core.served], core.bus.value)
    while core.served < core.posted and not core.error:
        transfer = core.transfers[core.served]
        address, reads = transfer.address, transfer.register >= 0
        if address < PERIPHERALS or PERIPHERALS_END <= address < SYSTEM:
            fail(core, Stop.BAD_READ if reads else Stop.BAD_WRITE, address)
        elif address & transfer.size - 1:
            fail(core, Stop.UNALIGNED, address)
        elif address >= SYSTEM:
            if not access_system(core, transfer) and core.on_board:
                fail(core, Stop.NOT_MODELLED, address)
        elif core.on_board:
            core.bus.address, core.bus.size, core.bus.value = address, transfer.size, transfer.value
            core.bus_busy = True
            return Stop.READ if reads else Stop.WRITE
        if not core.error:
            _complete(core, transfer, transfer.value)
    core.posted = core.served = 0
    return Stop.NONE


@inline
def _switch_context(core: Core) -> bool:
    """Enter, leave or chain a handler if it is time to. True if the program counter has moved."""
    way_back, core.exception_return = core.exception_return, 0
    if way_back:
        leave_handler(core)
    number = most_urgent(core)
    if number and core.sleeping and preempts(core, number, 0):
        core.sleeping = False
    if number and preempts(core, number, core.primask):
        if way_back:
            core.r[LR] = way_back
        else:
            push_frame(core, number)
        if not core.error:
            enter_handler(core, number)
        cycles = (TAIL_CHAIN_CYCLES if way_back else ENTRY_CYCLES) + core.wait_states
    elif way_back:
        pop_frame(core, way_back)
        cycles = RETURN_CYCLES
    elif core.pipeline.stale:
        cycles = REFILL_CYCLES
    else:
        return False
    core.pipeline.stale = False
    divert(core, cycles)
    return True


@inner
def attend(core: Core, until_cycle: int) -> int:
    """Do all that is due before the next instruction, and set `next_event`. Returns a `Stop`."""
    count_thread_time(core, core.exception == 0)
    while not core.error:
        update_systick(core)
        stop = _serve_transfers(core)
        if stop != Stop.NONE:
            return stop.value
        if core.error:
            break
        if core.instructions >= core.until_instruction and not core.exception_return:
            return Stop.STEPPED.value
        if core.cycle >= until_cycle:
            return Stop.CYCLE.value
        tick = next_zero(core.systick) if core.systick.control & INTERRUPT else NEVER
        deadline = min(until_cycle, tick)
        if not _switch_context(core):
            if not core.sleeping:
                core.next_event = deadline if core.until_instruction == NEVER else 0
                return Stop.NONE.value
            if deadline == NEVER or (core.pending[SYSTICK] and until_cycle == NEVER):
                fail(core, Stop.ENDLESS_SLEEP, core.current)
            else:
                core.cycle = deadline
        count_thread_time(core, False)
    core.pc = core.current
    return core.error
