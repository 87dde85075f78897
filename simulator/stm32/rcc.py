"""Reset and clock control: the oscillators, the PLL and the peripherals' clock enables."""

from __future__ import annotations

from simulator.cortexm import NEVER, Core
from simulator.cortexm.state import NMI
from simulator.jit import inline, inner
from simulator.stm32 import flash
from simulator.stm32.state import (
    PERIPHERALS,
    UNIT_BYTES,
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

ADDRESS = 0x4002_1000
UNIT = unit_at(ADDRESS)
APB2, AHB = 0x4001_0000, 0x4002_0000

CR, CFGR, CIR, AHBENR, APB2ENR, APB1ENR, CSR = 0, 1, 2, 5, 6, 7, 9
HSEON, HSERDY, CSSON = Field(CR, 16), Field(CR, 17), Field(CR, 19)
PLLON, PLLRDY = Field(CR, 24), Field(CR, 25)
SW, SWS, PPRE1 = Field(CFGR, 0, 2), Field(CFGR, 2, 2), Field(CFGR, 8, 3)
ADCPRE, PLLSRC, PLLMUL = Field(CFGR, 14, 2), Field(CFGR, 16), Field(CFGR, 18, 4)
CSSF, CSSC = Field(CIR, 7), Field(CIR, 23)
RMVF, PINRSTF, PORRSTF = Field(CSR, 24), Field(CSR, 26), Field(CSR, 27)
SFTRSTF, IWDGRSTF = Field(CSR, 28), Field(CSR, 29)

DESIGN = Design(
    Kind.RCC,
    names=[
        *("CR", "CFGR", "CIR", "APB2RSTR", "APB1RSTR", "AHBENR", "APB2ENR", "APB1ENR"),
        *("BDCR", "CSR"),
    ],
    modelled={
        CR: bits(HSEON, HSERDY, CSSON, PLLON, PLLRDY),
        CFGR: bits(SW, SWS, PPRE1, ADCPRE, PLLSRC, PLLMUL),
        CIR: bits(CSSF, CSSC),
        APB2ENR: 0,  # each peripheral on the chip adds its bit
        APB1ENR: 0,
        AHBENR: 0,
        CSR: bits(RMVF, PINRSTF, PORRSTF, SFTRSTF, IWDGRSTF),
    },
    reset={CR: 0x83, AHBENR: 0x14, CSR: bits(PINRSTF, PORRSTF)},
)

INTERNAL, CRYSTAL, PLL = range(3)
INTERNAL_HZ, APB1_MAX_HZ = 8_000_000, 36_000_000
HALF_SPEED = 4  # of PPRE1. Up to here, timers count at the core's speed.
CRYSTAL_START_CYCLES, PLL_LOCK_CYCLES = 16_000, 1_600  # 2 ms and 200 us on the internal clock
PLL_SETTINGS = bits(PLLSRC, PLLMUL)


def enable_bit(address: int) -> Field:
    """The bit that gives a peripheral its clock: its position on its bus."""
    buses = ((AHBENR, AHB), (APB2ENR, APB2), (APB1ENR, PERIPHERALS))
    register, bus = next(each for each in buses if address >= each[1])
    return Field(register, (address - bus) // UNIT_BYTES)


@inline
def is_clocked(chip: Chip, unit: Unit) -> bool:
    return chip.units[UNIT].registers[unit.enable_register] & unit.enable_mask == unit.enable_mask


@inner
def update_ready_flags(chip: Chip, core: Core) -> None:
    rcc = chip.units[UNIT]
    crystal = get(rcc, HSEON) if chip.crystal_hz and core.cycle >= chip.crystal_ready_cycle else 0
    pll_fed = crystal or not get(rcc, PLLSRC)
    put(rcc, HSERDY, crystal)
    put(rcc, PLLRDY, get(rcc, PLLON) if pll_fed and core.cycle >= chip.pll_ready_cycle else 0)


@inner
def write(chip: Chip, core: Core, register: int, value: int) -> None:
    rcc = chip.units[UNIT]
    if register == CSR:
        if value >> RMVF.shift & 1:
            rcc.registers[CSR] = 0
        return
    if register == CIR:
        if value >> CSSC.shift & 1:
            rcc.registers[CIR] = core.asserted[NMI] = 0
        return
    if register == CR:
        value |= _in_use(rcc)
    if register == CFGR and get(rcc, PLLON):  # a running PLL ignores its settings
        value = value & ~PLL_SETTINGS | rcc.registers[CFGR] & PLL_SETTINGS
    if not get(rcc, HSEON):
        chip.crystal_ready_cycle = core.cycle + CRYSTAL_START_CYCLES
    if not get(rcc, PLLON):
        chip.pll_ready_cycle = core.cycle + PLL_LOCK_CYCLES
    rcc.registers[register] = value
    update_ready_flags(chip, core)

    hz = _chosen_hz(chip)
    if not hz or get(rcc, PPRE1) > HALF_SPEED:
        refuse_mode(chip, rcc, register)
        return
    put(rcc, SWS, get(rcc, SW))
    set_clock(chip, core, hz)
    if hz > chip.max_hz or (hz > APB1_MAX_HZ and get(rcc, PPRE1) < HALF_SPEED):
        report(chip, Problem.TOO_FAST, ADDRESS + 4 * CFGR, hz)
    check_wait_states(chip, core)


@inline
def _in_use(rcc: Unit) -> int:
    """The bits of CR that cannot be cleared, since the system clock depends on them."""
    on_pll = get(rcc, SWS) == PLL
    on_crystal = get(rcc, SWS) == CRYSTAL or (on_pll and get(rcc, PLLSRC) == 1)
    return on_pll << PLLON.shift | on_crystal << HSEON.shift


@inner
def check_wait_states(chip: Chip, core: Core) -> None:
    if chip.clock_hz > (core.wait_states + 1) * flash.HZ_PER_WAIT_STATE:
        report(chip, Problem.WAIT_STATES, flash.ADDRESS, chip.clock_hz)


@inline
def _chosen_hz(chip: Chip) -> int:
    """The speed of the source that SW names, or 0 if that is not running."""
    rcc = chip.units[UNIT]
    if get(rcc, SW) == INTERNAL:
        return INTERNAL_HZ
    if get(rcc, SW) == CRYSTAL and get(rcc, HSERDY):
        return chip.crystal_hz
    if get(rcc, SW) == PLL and get(rcc, PLLRDY):
        feed_hz = chip.crystal_hz if get(rcc, PLLSRC) else INTERNAL_HZ // 2
        return feed_hz * min(get(rcc, PLLMUL) + 2, 16)
    return 0


@inner
def set_clock(chip: Chip, core: Core, hz: int) -> None:
    """Time keeps its pace, so what is counted in cycles is rescaled."""
    if hz == chip.clock_hz:
        return
    chip.switch_nanoseconds += int((core.cycle - chip.switch_cycle) / chip.clock_hz * 1e9)
    chip.switch_cycle = core.cycle
    chip.plant_cycle = _rescaled(chip, core, chip.plant_cycle, hz)
    chip.watchdog_cycle = _rescaled(chip, core, chip.watchdog_cycle, hz)
    core.flash_ready = _rescaled(chip, core, core.flash_ready, hz)
    chip.clock_hz, chip.serial.cycle = hz, 0


@inline
def _rescaled(chip: Chip, core: Core, cycle: int, hz: int) -> int:
    if cycle == NEVER or cycle <= core.cycle:
        return cycle
    return core.cycle + (cycle - core.cycle) * hz // chip.clock_hz
