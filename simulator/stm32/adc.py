"""ADC1: calibration, and single conversions of one regular channel, started by software."""

from __future__ import annotations

from simulator.cortexm import Core
from simulator.jit import inline, inner
from simulator.stm32 import gpio, rcc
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
)

ADDRESS = 0x4001_2400
FULL_SCALE = 4095
CHANNEL_NAMES = (*(f"PA{n}" for n in range(8)), "PB0", "PB1", *(f"PC{n}" for n in range(6)))
CHANNEL_PINS = tuple(map(gpio.pin_number, CHANNEL_NAMES))

SR, CR1, CR2, SMPR1, SMPR2 = range(5)
SQR1, SQR3, DR = 11, 13, 19
EOC, STRT = Field(SR, 1), Field(SR, 4)
ADON, CAL, RSTCAL, ALIGN = Field(CR2, 0), Field(CR2, 2), Field(CR2, 3), Field(CR2, 11)
EXTSEL, EXTTRIG, SWSTART = Field(CR2, 17, 3), Field(CR2, 20), Field(CR2, 22)
SMP0, SMP10, SQ1 = Field(SMPR2, 0, 3), Field(SMPR1, 0, 3), Field(SQR3, 0, 5)

DESIGN = Design(
    Kind.ADC,
    names=[
        *("SR", "CR1", "CR2", "SMPR1", "SMPR2", "JOFR1", "JOFR2", "JOFR3", "JOFR4", "HTR", "LTR"),
        *("SQR1", "SQR2", "SQR3", "JSQR", "JDR1", "JDR2", "JDR3", "JDR4", "DR"),
    ],
    modelled={
        SR: 0xFFFF_FFFF,  # flags are cleared by writing ones to all the other bits
        CR1: 0,
        CR2: bits(ADON, CAL, RSTCAL, ALIGN, EXTSEL, EXTTRIG, SWSTART),
        SMPR1: 0xFF_FFFF,
        SMPR2: 0x3FFF_FFFF,
        SQR1: 0,
        SQR3: bits(SQ1),
        DR: 0,
    },
    reset={},
)

BY_SOFTWARE = 7  # EXTSEL
MAX_HZ = 14_000_000
# In cycles of the ADC's clock. A conversion is the sample time that SMPx chooses, plus 12.5.
CONVERSION_CLOCKS = (14, 20, 26, 41, 54, 68, 84, 252)
CALIBRATION_CLOCKS, ON_BEFORE_CALIBRATION_CLOCKS = 83, 2
STARTS = bits(CAL, RSTCAL, SWSTART)


@inline
def note_read(chip: Chip, core: Core, adc: Unit, register: int) -> None:
    _update(chip, core, adc)
    if register == DR:
        put(adc, EOC, 0)


@inner
def write(chip: Chip, core: Core, adc: Unit, register: int, value: int) -> None:
    _update(chip, core, adc)
    before, state = adc.registers[register], chip.adc
    adc.registers[register] = before & value if register == SR else value
    if register != CR2:
        return
    divider = 2 * get(chip.units[rcc.UNIT], rcc.ADCPRE) + 2
    triggered = get(adc, SWSTART) & get(adc, EXTTRIG) and get(adc, EXTSEL) == BY_SOFTWARE
    if not get(adc, ADON):
        adc.registers[CR2] &= ~STARTS
        state.calibrated = state.converting = False
    elif chip.clock_hz > MAX_HZ * divider:
        report(chip, Problem.ADC_TOO_FAST, rcc.ADDRESS + 4 * rcc.CFGR, chip.clock_hz // divider)
    elif not before >> ADON.shift & 1:
        power_up = max(chip.clock_hz // 1_000_000, ON_BEFORE_CALIBRATION_CLOCKS * divider)
        state.stable_cycle = core.cycle + power_up
        _require(chip, not value & STARTS)
    elif get(adc, RSTCAL):
        state.calibrated, state.done_cycle = False, core.cycle + divider
    elif get(adc, CAL):
        _require(chip, core.cycle >= state.stable_cycle and not state.converting)
        state.done_cycle = core.cycle + CALIBRATION_CLOCKS * divider
    elif triggered or value == before:  # setting ADON again, and nothing else, also starts it
        _require(chip, state.calibrated and not state.converting)
        _convert(chip, core, adc, divider)


@inline
def _require(chip: Chip, ready: bool) -> None:
    if not ready:
        report(chip, Problem.ADC_NOT_READY, ADDRESS + 4 * CR2, 0)


@inline
def _convert(chip: Chip, core: Core, adc: Unit, divider: int) -> None:
    channel = get(adc, SQ1)
    if channel >= len(CHANNEL_PINS) or not gpio.is_undriven(chip, CHANNEL_PINS[channel]):
        refuse_mode(chip, adc, SQR3)
        return
    sample = get(adc, SMP0, 3 * channel) if channel < 10 else get(adc, SMP10, 3 * (channel - 10))
    chip.adc.result = chip.adc.levels[CHANNEL_PINS[channel]] << 4 * get(adc, ALIGN)
    chip.adc.converting = True
    chip.adc.done_cycle = core.cycle + CONVERSION_CLOCKS[sample] * divider
    put(adc, SWSTART, 0)
    put(adc, STRT, 1)


@inner
def _update(chip: Chip, core: Core, adc: Unit) -> None:
    if core.cycle < chip.adc.done_cycle:
        return
    if chip.adc.converting:
        adc.registers[DR], chip.adc.converting = chip.adc.result, False
        put(adc, EOC, 1)
    if get(adc, CAL):
        chip.adc.calibrated = True
    put(adc, CAL, 0)
    put(adc, RSTCAL, 0)
