"""Everything that a core remembers, as one record."""

from __future__ import annotations

from enum import IntEnum
from typing import Annotated

from simulator.cortexm.records import Index, layout

FLASH = 0x0800_0000
SRAM = 0x2000_0000
MAX_FLASH = 512 * 1024
MAX_SRAM = 128 * 1024
SP, LR, PC = 13, 14, 15
NEVER = 1 << 62  # a cycle that is not reached
NOWHERE = -1  # an address that is not reached


class Stop(IntEnum):
    """Why the core stopped. From UNDEFINED up these are errors, and it stays stopped."""

    NONE = 0
    CYCLE = 1  # the first instruction boundary at or after the cycle asked for; exact when asleep
    ADDRESS = 2  # the instruction at the address asked for is next, even if nothing has run
    STEPPED = 3
    READ = 4  # of a peripheral: put the answer in `bus.value`
    WRITE = 5  # of `bus.value` to a peripheral
    UNDEFINED = 6


class Transfer:
    """A read or write of a peripheral or system register."""

    address: int
    size: int  # in bytes
    value: int


class Core:
    r: Annotated[list[int], 16]
    pc: int  # of the next instruction
    cycle: int  # since power-up
    instructions: int
    thread_cycles: int  # without handlers, their entry and return, and sleep
    thread_instructions: int
    wait_states: int  # of the flash
    sleeping: bool
    bus: Transfer
    entry: int
    memory: Annotated[list[Index], MAX_FLASH + MAX_SRAM]


CORE = layout(Core)
