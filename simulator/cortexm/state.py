"""Everything that a core remembers, as one record."""

from __future__ import annotations

from enum import IntEnum, auto
from typing import Annotated

from simulator.cortexm.records import layout
from simulator.fields import Index, Index16, Int8, Int16, Int32
from simulator.jit import inline
from simulator.thumb.instruction import DISCARD, Instruction

FLASH = 0x0800_0000
ROM = 0x1FFF_F000  # a chip's system memory and option bytes, which can be read but not run
SRAM = 0x2000_0000
PERIPHERALS = 0x4000_0000
PERIPHERALS_END = 0x6000_0000
SYSTEM = 0xE000_0000
MAX_FLASH = 512 * 1024
MAX_SRAM = 128 * 1024
ROM_SIZE = 0x810
ROM_OFFSET = MAX_FLASH + MAX_SRAM  # in `Core.memory`
STATES = 1 << 15  # of the pipeline, remembered at once

NMI, HARD_FAULT, MEM_MANAGE, BUS_FAULT, USAGE_FAULT = range(2, 7)
SVCALL, PENDSV, SYSTICK, IRQ0 = 11, 14, 15, 16
EXCEPTIONS = IRQ0 + 64

NEVER = 1 << 62  # a cycle that is not reached
NOWHERE = -1  # an address that is not reached


class Stop(IntEnum):
    """Why the core stopped. From UNDEFINED up these are errors, and it stays stopped."""

    NONE = 0
    CYCLE = auto()  # the first instruction boundary from the cycle asked for; exact when asleep
    ADDRESS = auto()  # the instruction at the address asked for is next, even if nothing has run
    STEPPED = auto()
    READ = auto()  # of a peripheral: put the answer in `bus.value`
    WRITE = auto()  # of `bus.value` to a peripheral, or to the flash while `programming`
    FLASH_BUSY = auto()  # never returned: the instruction waits, and then runs again
    UNDEFINED = auto()
    BREAKPOINT = auto()
    BAD_FETCH = auto()
    BAD_READ = auto()
    BAD_WRITE = auto()
    UNALIGNED = auto()
    ARM_STATE = auto()
    DIVISION_BY_ZERO = auto()
    BAD_PUSH = auto()
    BAD_POP = auto()
    BAD_VECTOR = auto()
    BAD_RETURN = auto()
    MASKED_SVC = auto()
    NOT_MODELLED = auto()
    RESET_REQUEST = auto()
    ENDLESS_SLEEP = auto()


class Transfer:
    """A read or write of a peripheral or system register."""

    address: int
    size: int  # in bytes
    value: int
    register: int  # that a read goes to; -1 for a write
    signed: bool


class Fetch:
    """The prefetch queue, as the cycles at which its words are requested, plus any wait states."""

    words: Annotated[list[int], 3]  # the first holds the start of the next instruction
    address: int  # of the third
    bus_free: int  # no later request can be made before this cycle
    sram_free: int  # the end of a fetch that waited behind a write
    wait_states: int  # of the memory that it reads


class Pipeline:
    """What the next instruction needs to know about the one before, which ends at cycle 0."""

    fetch: Fetch
    pc: int  # of the next instruction
    wait_states: int  # of the flash
    started: int  # the cycle at which it entered the execute stage
    decode_free: int  # the cycle from which the next can be decoded
    prefetch_free: int  # the end of the latest slow instruction, which holds back early requests
    data_free: int  # the end of the latest data transfer
    bus: int  # that it used
    shares: int  # what may start during its last cycle
    window: int  # the cycle in which that has to enter the execute stage
    op: int  # NOP if it was skipped
    writes: int  # a bit for each register
    late: int  # the registers that it writes too late for the next address
    single_access: bool  # it is a single load or store, even if skipped
    sets_flags: bool  # or would outside an IT block, or carries a folded IT
    takes_it: bool  # an IT may fold onto it


class Move:
    """What an instruction with this outcome did to the pipeline in state `source`."""

    outcome: int  # 0 for none
    source: Index16
    state: Index16
    cycles: Int16


class Memo:
    """The states that the pipeline has been in, and the moves between them."""

    state: Index16  # the present one
    count: int
    stale: bool  # the flash has been written
    scratch: Pipeline
    latest: Annotated[list[Move], 2 * STATES]  # from each state, on a condition false and true
    moves: Annotated[list[Move], STATES]  # by hash
    numbers: Annotated[list[Index16], 2 * STATES]  # of the states, by hash
    states: Annotated[list[Pipeline], STATES]


class SysTick:
    control: int
    reload: int
    value: int
    updated: int  # the cycle at which it held `value`


class Core:
    r: Annotated[list[int], DISCARD + 1]
    pc: int  # of the next instruction
    current: int  # address of the latest instruction
    flags: int  # NZCV
    saturated: int  # Q
    it_state: int
    current_it: int  # `it_state` before the latest instruction
    continuation: int  # the register at which a suspended LDM or STM goes on, or 0

    cycle: int  # since power-up
    instructions: int
    thread_cycles: int  # without handlers, their entry and return, and sleep
    thread_instructions: int
    counted_cycle: int  # how far the two counts above have got
    counted_instructions: int
    moved: bool  # the program counter was set from outside

    flash_size: int
    sram_size: int
    wait_states: int  # of the flash
    on_board: bool
    entry: int  # the address of the compiled run loop
    next_event: int  # the cycle from which the loop must do more than execute; 0 is at once
    preemption: int  # the cycle at which an interrupt will be taken, as far as is known
    until_instruction: int
    error: int
    error_address: int

    # A reset clears everything from here to `memory`.
    bus: Transfer
    bus_busy: bool  # the chip has been handed `bus`
    transfers: Annotated[list[Transfer], 16]  # of the latest instruction
    posted: int
    served: int
    exclusive: bool

    programming: bool  # the chip takes half-word writes to the flash
    flash_ready: int  # the cycle at which a write or erase ends
    open_flash: int  # how much of the flash answers a load: none until then
    stalled: bool  # a load, store or vector is waiting for it

    exception: int  # IPSR
    exception_return: int  # the EXC_RETURN value just branched to, or 0
    way_back: int  # the EXC_RETURN value of a stacked frame that has no handler yet, or 0
    heard: int  # the cycle from which the core acts on what is pending
    arm_state: bool  # EPSR.T is clear
    other_sp: int  # the stack pointer that is not in use
    control: int
    primask: int
    faultmask: int
    basepri: int
    sleeping: bool
    event: bool
    sleep_control: int  # SCR
    enabled: Annotated[list[Int8], EXCEPTIONS]
    pending: Annotated[list[Int8], EXCEPTIONS]
    asserted: Annotated[list[Int8], EXCEPTIONS]  # its peripheral holds the line
    active: Annotated[list[Int8], EXCEPTIONS]
    priority: Annotated[list[Int16], EXCEPTIONS]
    priority_group: int
    vector_table: int
    configuration: int  # CCR
    fault_enables: int  # SHCSR
    fault_status: int  # CFSR
    hard_fault_status: int  # HFSR
    fault_address: int  # BFAR
    debug_control: int  # DEMCR
    trace_control: int  # DWT_CTRL
    cycle_count: int  # DWT_CYCCNT, less `cycle` while it runs
    systick: SysTick

    memory: Annotated[list[Index], ROM_OFFSET + ROM_SIZE]
    decoded: Annotated[list[Instruction], MAX_FLASH // 2]  # by the low bits of the address
    decoded_at: Annotated[list[Int32], MAX_FLASH // 2]  # that address plus 1, if it is in flash
    memo: Memo


CORE = layout(Core)


@inline
def fail(core: Core, error: Stop, address: int) -> None:
    """Stop for good after this instruction. The first error is the one reported."""
    if not core.error:
        core.error, core.error_address, core.next_event = error.value, address, 0


@inline
def pend(core: Core, number: int) -> None:
    """Under SEVONPEND, pending an inactive exception ends a sleep even if it is masked."""
    if core.sleep_control and not (core.pending[number] or core.active[number]):
        core.sleeping, core.event = False, not core.sleeping
    core.pending[number] = True


@inline
def rewind(core: Core) -> None:
    """Make the latest instruction the next one again."""
    core.pc, core.it_state = core.current, core.current_it
