"""The flash interface: wait states, half-word writes and page erases, at their longest times."""

from __future__ import annotations

from simulator.cortexm import FLASH, Core
from simulator.cortexm.memory import forget_code, peek, poke
from simulator.jit import inline, inner
from simulator.stm32.state import (
    Chip,
    Design,
    Field,
    Kind,
    Problem,
    Unit,
    bits,
    get,
    put,
    refuse_mode,
    report,
    unit_at,
)

ADDRESS = 0x4002_2000
UNIT = unit_at(ADDRESS)
HZ_PER_WAIT_STATE = 24_000_000
WRITE_SECONDS, ERASE_SECONDS = 70e-6, 40e-3
SECTOR_BYTES = 4096  # that a bit of WRPR protects. The last bit has all the rest.
KEY1, KEY2 = 0x4567_0123, 0xCDEF_89AB

ACR, KEYR, SR, CR, AR, OBR, WRPR = 0, 1, 3, 4, 5, 7, 8
LATENCY, PRFTBS = Field(ACR, 0, 3), Field(ACR, 5)
BSY, PGERR, WRPRTERR, EOP = Field(SR, 0), Field(SR, 2), Field(SR, 4), Field(SR, 5)
PG, PER, STRT, LOCK = Field(CR, 0), Field(CR, 1), Field(CR, 6), Field(CR, 7)
RDPRT = Field(OBR, 1)

DESIGN = Design(
    Kind.FLASH,
    names=["ACR", "KEYR", "OPTKEYR", "SR", "CR", "AR", "", "OBR", "WRPR"],
    modelled={
        ACR: bits(LATENCY, PRFTBS),
        KEYR: 0xFFFF_FFFF,
        SR: bits(BSY, PGERR, WRPRTERR, EOP),
        CR: bits(PG, PER, STRT, LOCK),
        AR: 0xFFFF_FFFF,
        OBR: 0,
        WRPR: 0,
    },
    reset={ACR: 0x30, CR: bits(LOCK), OBR: 0x03FF_FFFC, WRPR: 0xFFFF_FFFF},
)


@inner
def update(core: Core, flash: Unit) -> None:
    if get(flash, BSY) and core.cycle >= core.flash_ready:
        put(flash, BSY, 0)
        put(flash, STRT, 0)
        put(flash, EOP, 1)


@inner
def write(chip: Chip, core: Core, flash: Unit, register: int, value: int) -> None:
    update(core, flash)
    if register == ACR:
        flash.registers[ACR] = value | 1 << PRFTBS.shift
        core.wait_states = get(flash, LATENCY)
    elif get(flash, BSY):
        report(chip, Problem.FLASH_BUSY, ADDRESS + 4 * register, value)
    elif register == SR:
        flash.registers[SR] &= ~value
    elif register == AR:
        flash.registers[AR] = value
    elif register == KEYR and get(flash, LOCK):
        if value != (KEY2 if chip.flash.half_unlocked else KEY1):
            report(chip, Problem.WRONG_KEY, ADDRESS + 4 * KEYR, value)
        put(flash, LOCK, int(value != KEY2))
        chip.flash.half_unlocked = value == KEY1
    elif register == CR and not get(flash, LOCK):
        flash.registers[CR] = value
        core.programming = get(flash, PG) > get(flash, LOCK)
        if get(flash, PG) & get(flash, PER) or get(flash, STRT) > get(flash, PER):
            refuse_mode(chip, flash, CR)
        elif get(flash, STRT):
            _erase_page(chip, core, flash)


@inner
def program(chip: Chip, core: Core, address: int, value: int) -> None:
    """A half-word that is not erased takes only 0."""
    flash, offset = chip.units[UNIT], address - FLASH
    update(core, flash)
    if is_protected(flash, offset):
        put(flash, WRPRTERR, 1)
    elif value and peek(core, offset, 2) != 0xFFFF:
        put(flash, PGERR, 1)
    else:
        _begin(chip, core, offset, 2, False)
        poke(core, offset, 2, value)


@inline
def is_protected(flash: Unit, offset: int) -> bool:
    """Read protection also guards the first sector."""
    sector = min(offset // SECTOR_BYTES, 31)
    return not flash.registers[WRPR] >> sector & 1 or (sector == 0 and get(flash, RDPRT) == 1)


@inline
def _erase_page(chip: Chip, core: Core, flash: Unit) -> None:
    size = chip.flash.page_size
    page = (flash.registers[AR] - FLASH) // size
    if not 0 <= page * size < core.flash_size:
        refuse_mode(chip, flash, AR)
    elif is_protected(flash, page * size):
        put(flash, WRPRTERR, 1)
        put(flash, STRT, 0)
    else:
        _begin(chip, core, page * size, size, True)
        chip.flash.erase_counts[page] += 1
        for offset in range(page * size, (page + 1) * size):
            core.memory[offset] = 0xFF


@inner
def _begin(chip: Chip, core: Core, offset: int, size: int, erasing: bool) -> None:
    for n in range(size):
        chip.flash.before[n] = core.memory[offset + n]
    forget_code(core, offset, offset + size)
    occupy(chip, core, offset, size, erasing)
    put(chip.units[UNIT], BSY, 1)


@inline
def occupy(chip: Chip, core: Core, offset: int, size: int, erasing: bool) -> None:
    """Keep the flash busy for as long as it takes to erase or write these bytes."""
    cells, seconds = chip.flash, ERASE_SECONDS if erasing else size // 2 * WRITE_SECONDS
    cells.offset, cells.length, cells.erasing = offset, size, erasing
    cells.start_cycle = core.cycle
    core.flash_ready = core.cycle + int(seconds * chip.clock_hz + 0.5)
