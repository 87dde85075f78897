"""The address map. Flash and SRAM answer at once; anything else is posted for the run loop."""

from __future__ import annotations

from simulator.cortexm.state import (
    FLASH,
    MAX_FLASH,
    PERIPHERALS,
    PERIPHERALS_END,
    ROM,
    ROM_OFFSET,
    ROM_SIZE,
    SRAM,
    SYSTEM,
    Core,
    Stop,
    fail,
)
from simulator.jit import inline, inner
from simulator.thumb.bits import WORD, sign_extend
from simulator.thumb.instruction import PC

UNMAPPED = -1
_POSITIVE = 0xFF_FFFF  # masking an offset with it spares numba's test for a negative index


@inline
def _flash_offset(address: int, size: int, flash_size: int) -> int:
    offset = address & ~FLASH  # the flash also appears at 0
    return offset if offset + size <= flash_size else UNMAPPED


@inline
def sram_offset(core: Core, address: int, size: int) -> int:
    return address - SRAM + MAX_FLASH if 0 <= address - SRAM <= core.sram_size - size else UNMAPPED


@inline
def readable_offset(core: Core, address: int, size: int) -> int:
    """Where `address` is in `core.memory`."""
    if address >= SRAM:
        return sram_offset(core, address, size)
    return _flash_offset(address, size, core.flash_size)


@inline
def peek(core: Core, offset: int, size: int) -> int:
    memory, at = core.memory, offset & _POSITIVE
    if size == 4:
        return memory[at] + memory[at + 1] * 2**8 + memory[at + 2] * 2**16 + memory[at + 3] * 2**24
    return memory[at] + (memory[at + 1] * 2**8 if size == 2 else 0)


@inline
def poke(core: Core, offset: int, size: int, value: int) -> None:
    memory, at = core.memory, offset & _POSITIVE
    if size == 4:
        for byte in range(4):
            memory[at + byte] = value >> 8 * byte
    elif size == 2:
        memory[at], memory[at + 1] = value, value >> 8
    else:
        memory[at] = value


@inline
def widen(value: int, size: int, signed: bool) -> int:
    return sign_extend(value, 8 * size) & WORD if signed else value


@inner
def _post(core: Core, address: int, size: int, value: int, register: int, signed: bool) -> None:
    reads, in_flash = register >= 0, _flash_offset(address, size, core.flash_size) != UNMAPPED
    programs = in_flash and core.programming and size == 2 and address >= FLASH
    if in_flash and not core.open_flash:
        fail(core, Stop.FLASH_BUSY, address)
    elif reads and core.on_board and 0 <= address - ROM <= ROM_SIZE - size:
        core.r[register] = widen(peek(core, address - ROM + ROM_OFFSET, size), size, signed)
    elif (address < PERIPHERALS and not programs) or PERIPHERALS_END <= address < SYSTEM:
        fail(core, Stop.BAD_READ if reads else Stop.BAD_WRITE, address)
    elif address & size - 1:
        fail(core, Stop.UNALIGNED, address)
    elif register == PC:
        fail(core, Stop.NOT_MODELLED, address)
    else:
        transfer = core.transfers[core.posted]
        transfer.address, transfer.size, transfer.value = address, size, value
        transfer.register, transfer.signed = register, signed
        core.posted += 1
        core.next_event = 0


@inline
def load(core: Core, register: int, address: int, size: int, signed: bool) -> None:
    if address >= SRAM:
        offset = sram_offset(core, address, size)
    else:
        offset = _flash_offset(address, size, core.open_flash)
    if offset == UNMAPPED:
        _post(core, address, size, 0, register, signed)
    else:
        core.r[register] = widen(peek(core, offset, size), size, signed)


@inline
def store(core: Core, value: int, address: int, size: int) -> None:
    offset = sram_offset(core, address, size)
    if offset == UNMAPPED:
        _post(core, address, size, value & (1 << 8 * size) - 1, -1, False)
    else:
        poke(core, offset, size, value)


@inner
def forget_code(core: Core, start: int, end: int) -> None:
    """The flash has changed between these offsets. The instruction before may reach into them."""
    for slot in range(max(start // 2 - 1, 0), (end + 1) // 2):
        if core.decoded[slot].length:
            core.decoded_at[slot], core.memo.stale = 0, True
