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
from simulator.cortexm.memo import divert
from simulator.cortexm.memory import widen
from simulator.cortexm.pipeline import REFILL_CYCLES
from simulator.cortexm.state import (
    NEVER,
    SRAM,
    SYSTEM,
    SYSTICK,
    Core,
    Stop,
    Transfer,
    fail,
    rewind,
)
from simulator.cortexm.system import access_system
from simulator.cortexm.systick import INTERRUPT, next_zero, update_systick
from simulator.jit import inline, inner
from simulator.thumb.bounds import ENTRY_CYCLES, RETURN_CYCLES, SIGNAL_CYCLES, TAIL_CHAIN_CYCLES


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
        if address >= SYSTEM:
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
    if core.exception_return:
        leave_handler(core)
    number = most_urgent(core) if core.cycle >= core.heard or core.way_back else 0
    if number and core.sleeping and preempts(core, number, 0):
        core.sleeping = False
    if number and preempts(core, number, core.primask):
        cycles = (TAIL_CHAIN_CYCLES if core.way_back else ENTRY_CYCLES) + core.wait_states
        if not core.way_back:
            push_frame(core, number)
        if not core.error:
            enter_handler(core, number)
    elif core.way_back:
        pop_frame(core)
        cycles = RETURN_CYCLES
    elif core.moved:
        cycles = REFILL_CYCLES
    else:
        return False
    core.moved = False
    divert(core, cycles)
    return True


@inline
def _preemption(core: Core, tick: int) -> int:
    """The cycle at which an interrupt is known to be taken, unless the code prevents it."""
    if core.heard > core.cycle and most_urgent(core):
        number, cycle = most_urgent(core), core.heard
    else:
        number, cycle = SYSTICK, tick + SIGNAL_CYCLES
    return cycle if cycle < NEVER and preempts(core, number, core.primask) else NEVER


@inline
def _waits_for_flash(core: Core) -> bool:
    """While the flash is written or erased, only code that needs nothing from it runs."""
    if core.cycle >= core.flash_ready:
        core.open_flash, core.stalled = core.flash_size, False
        return False
    core.open_flash = 0
    return core.stalled or core.pc < SRAM


@inner
def attend(core: Core, until_cycle: int) -> int:
    """Do all that is due before the next instruction, and set `next_event`. Returns a `Stop`."""
    if core.error == Stop.FLASH_BUSY:
        rewind(core)
        core.instructions -= 1
        core.error, core.stalled, core.moved = 0, True, True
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
        if _waits_for_flash(core):
            core.cycle = min(until_cycle, core.flash_ready)
            count_thread_time(core, core.exception == 0)
            continue
        tick = next_zero(core.systick) if core.systick.control & INTERRUPT else NEVER
        deadline = min(until_cycle, tick, core.heard if core.heard > core.cycle else NEVER)
        if not _switch_context(core):
            if not core.sleeping:
                core.preemption = _preemption(core, tick)
                freely = core.until_instruction == NEVER and core.open_flash
                core.next_event = deadline if freely else 0
                return Stop.NONE.value
            ignores_ticks = core.pending[SYSTICK] and deadline == tick
            if deadline == NEVER or (ignores_ticks and until_cycle == NEVER):
                fail(core, Stop.ENDLESS_SLEEP, core.current)
            else:
                core.cycle = deadline
        count_thread_time(core, False)
    rewind(core)
    return core.error
