"""Everything that a core remembers, as one record."""

from __future__ import annotations

from enum import IntEnum, auto
from typing import Annotated

from simulator.cortexm.records import layout
from simulator.fields import Index, Int8, Int16
from simulator.jit import inline
from simulator.thumb.instruction import DISCARD, Instruction

FLASH = 0x0800_0000
SRAM = 0x2000_0000
PERIPHERALS = 0x4000_0000
PERIPHERALS_END = 0x6000_0000
SYSTEM = 0xE000_0000
MAX_FLASH = 512 * 1024
MAX_SRAM = 128 * 1024

NMI, HARD_FAULT, SVCALL, PENDSV, SYSTICK, IRQ0 = 2, 3, 11, 14, 15, 16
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
    WRITE = auto()  # of `bus.value` to a peripheral
    UNDEFINED = auto()
    BREAKPOINT = auto()
    BAD_FETCH = auto()
    BAD_READ = auto()
    BAD_WRITE = auto()
    UNALIGNED = auto()
    ARM_STATE = auto()
    DIVISION_BY_ZERO = auto()
    BAD_STACK = auto()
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
    """The prefetch queue, as the cycles at which its words are requested."""

    first: int  # the word that holds the start of the next instruction
    second: int
    third: int
    address: int  # of the third
    bus_free: int  # no later request can be made before this cycle
    delay: int  # the extra cycles of a read, for slow memory
    line: int  # when slow memory delivers its latest line


class Pipeline:
    """What the next instruction needs to know about the one before."""

    fetch: Fetch
    started: int  # the cycle at which it began to execute
    room: int  # the cycle from which its place in the queue could be filled again
    target_known: int  # the cycle at which it knew where it branches to
    decode_free: int  # the cycle from which the next can be decoded
    prefetch_free: int  # the end of the latest slow instruction, which holds back early requests
    data_free: int  # the end of the latest data transfer
    bus: int  # that it used
    op: int  # NOP if it was skipped
    writes: int  # a bit for each register
    late: int  # the registers that it writes too late for the next address
    shares: int  # what may start during its last cycle
    sets_flags: bool  # or would outside an IT block, or carries a folded IT
    takes_it: bool  # an IT may fold onto it
    stale: bool  # the program counter was set from outside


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

    cycle: int  # since power-up
    instructions: int
    thread_cycles: int  # without handlers, their entry and return, and sleep
    thread_instructions: int
    counted_cycle: int  # how far the two counts above have got
    counted_instructions: int
    pipeline: Pipeline

    flash_size: int
    sram_size: int
    wait_states: int  # of the flash
    on_board: bool
    entry: int  # the address of the compiled run loop
    next_event: int  # the cycle from which the loop must do more than execute; 0 is at once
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

    exception: int  # IPSR
    exception_return: int  # the EXC_RETURN value just branched to, or 0
    other_sp: int  # the stack pointer that is not in use
    control: int
    primask: int
    faultmask: int
    basepri: int
    sleeping: bool
    event: bool
    enabled: Annotated[list[Int8], EXCEPTIONS]
    pending: Annotated[list[Int8], EXCEPTIONS]
    active: Annotated[list[Int8], EXCEPTIONS]
    priority: Annotated[list[Int16], EXCEPTIONS]
    priority_group: int
    vector_table: int
    configuration: int  # CCR
    fault_enables: int  # SHCSR
    debug_control: int  # DEMCR
    trace_control: int  # DWT_CTRL
    cycle_count: int  # DWT_CYCCNT, less `cycle` while it runs
    systick: SysTick

    memory: Annotated[list[Index], MAX_FLASH + MAX_SRAM]
    decoded: Annotated[list[Instruction], MAX_FLASH // 2 + 1]  # the last is for code in SRAM


CORE = layout(Core)


@inline
def fail(core: Core, error: Stop, address: int) -> None:
    """Stop for good after this instruction. The first error is the one reported."""
    if not core.error:
        core.error, core.error_address, core.next_event = error.value, address, 0
