"""Timers: edge-aligned PWM, and quadrature counting with input capture. Steps are in pulses.py.

PWM is modelled by its mean, so the count of a timer on the internal clock cannot be read.
"""

from __future__ import annotations

from simulator.jit import inline, inner
from simulator.stm32.rcc import APB2, is_clocked
from simulator.stm32.state import (
    Chip,
    Design,
    Field,
    Kind,
    Unit,
    bits,
    get,
    put,
    refuse_mode,
)

# Each timer's address and the pins of its four channels.
TIMERS = {
    "TIM1": (0x4001_2C00, ("PA8", "PA9", "PA10", "PA11")),
    "TIM2": (0x4000_0000, ("PA0", "PA1", "PA2", "PA3")),
    "TIM3": (0x4000_0400, ("PA6", "PA7", "PB0", "PB1")),
    "TIM4": (0x4000_0800, ("PB6", "PB7", "PB8", "PB9")),
    "TIM5": (0x4000_0C00, ("PA0", "PA1", "PA2", "PA3")),
    "TIM8": (0x4001_3400, ("PC6", "PC7", "PC8", "PC9")),
}

CR1, CR2, SMCR, DIER, SR, EGR, CCMR1, CCMR2, CCER, CNT, PSC, ARR, RCR, CCR1 = range(14)
BDTR, DCR, DMAR = 17, 18, 19
CEN, DIR, ARPE = Field(CR1, 0), Field(CR1, 4), Field(CR1, 7)
SMS, UIF, UG, MOE = Field(SMCR, 0, 3), Field(SR, 0), Field(EGR, 0), Field(BDTR, 15)
OPM, UDE, DBA, DBL = Field(CR1, 3), Field(DIER, 8), Field(DCR, 0, 5), Field(DCR, 8, 5)
# The fields of channel 1. Those of later channels follow at even steps.
CC1IF, CC1OF = Field(SR, 1), Field(SR, 9)
CC1E, CC1P = Field(CCER, 0), Field(CCER, 1)
CC1S, OC1PE, OC1M = Field(CCMR1, 0, 2), Field(CCMR1, 3), Field(CCMR1, 4, 3)
IC1PSC, IC1F = Field(CCMR1, 2, 2), Field(CCMR1, 4, 4)

GENERAL = Design(
    Kind.TIMER,
    names=[
        *("CR1", "CR2", "SMCR", "DIER", "SR", "EGR", "CCMR1", "CCMR2", "CCER", "CNT", "PSC"),
        *("ARR", "RCR", "CCR1", "CCR2", "CCR3", "CCR4", "BDTR", "DCR", "DMAR"),
    ],
    modelled={
        CR1: bits(CEN, OPM, DIR, ARPE),
        DIER: bits(UDE),
        DCR: bits(DBA, DBL),
        SMCR: bits(SMS),
        SR: 0xFFFF_FFFF,  # flags are cleared by writing ones to all the other bits
        EGR: bits(UG),
        CCER: bits(CC1E, CC1P) * 0x1111,
        PSC: 0,
        **dict.fromkeys((CCMR1, CCMR2, CNT, ARR, *range(CCR1, CCR1 + 4)), 0xFFFF),
    },
    reset={},
)
ADVANCED = GENERAL._replace(modelled={**GENERAL.modelled, BDTR: bits(MOE)})  # those on APB2

INTERNAL_CLOCK, QUADRATURE = 0, 3  # SMS
OUTPUT, OWN_PIN = 0, 1  # CCxS
HIGH_BELOW_COMPARE, LOW_BELOW_COMPARE = 6, 7  # OCxM
LONGEST_FILTER = 3  # ICxF. Longer ones could drop edges.
SLOWEST_PWM_HZ = 1000  # slower than the plant's step, a mean is no model


@inline
def _mode(timer: Unit, field: Field, channel: int) -> int:
    both = timer.registers[CCMR1] | timer.registers[CCMR2] << 16
    return both >> field.shift + 8 * channel & (1 << field.width) - 1


@inner
def read(chip: Chip, timer: Unit, register: int) -> int:
    channel = register - CCR1
    if 0 <= channel < 4 and _mode(timer, CC1S, channel) != OUTPUT:
        put(timer, CC1IF, 0, channel)
    elif register in (CNT, SR) and get(timer, CEN) and get(timer, SMS) == INTERNAL_CLOCK:
        refuse_mode(chip, timer, register)
    return timer.registers[register]


@inner
def write(chip: Chip, timer: Unit, register: int, value: int) -> None:
    channel = register - CCR1
    if register == SR:
        timer.registers[SR] &= value
    elif register == EGR:
        if value:
            timer.registers[CNT] = 0
            put(timer, UIF, 1)
    elif not (0 <= channel < 4 and _mode(timer, CC1S, channel) != OUTPUT):  # captures are read-only
        timer.registers[register] = value

    if get(timer, SMS) not in (INTERNAL_CLOCK, QUADRATURE):
        refuse_mode(chip, timer, SMCR)
    for channel in range(4):
        source, input_filter = _mode(timer, CC1S, channel), _mode(timer, IC1F, channel)
        plain = not _mode(timer, IC1PSC, channel) and input_filter <= LONGEST_FILTER
        if source != OUTPUT and not (source == OWN_PIN and plain):
            refuse_mode(chip, timer, CCMR1 + channel // 2)


@inner
def output_on(chip: Chip, pin: int) -> float:
    """The share of the time for which a timer drives the pin high."""
    for n in range(chip.timer_count):
        timer = chip.units[chip.timers[n]]
        for channel in range(4):
            if timer.channel_pins[channel] == pin and drives(timer, channel):
                return _duty(chip, timer, channel)
    return 0.0


@inline
def drives(timer: Unit, channel: int) -> bool:
    if timer.address >= APB2 and not get(timer, MOE):
        return False
    return get(timer, CC1E, 4 * channel) == 1 and _mode(timer, CC1S, channel) == OUTPUT


@inline
def _duty(chip: Chip, timer: Unit, channel: int) -> float:
    mode, period = _mode(timer, OC1M, channel), timer.registers[ARR] + 1
    if timer.makes_steps and not get(timer, CEN) and timer.registers[CCR1 + channel]:
        return 0.0
    if mode == HIGH_BELOW_COMPARE and not (get(timer, CEN) or timer.registers[CCR1 + channel]):
        return float(get(timer, CC1P, 4 * channel))  # at rest until it is started
    if mode < HIGH_BELOW_COMPARE:
        refuse_mode(chip, timer, CCMR1 + channel // 2)
    elif not (is_clocked(chip, timer) and get(timer, CEN)) or get(timer, DIR) or get(timer, SMS):
        refuse_mode(chip, timer, CR1)  # the pin would be stuck at one level or the other
    elif get(timer, OPM) and not timer.makes_steps:
        refuse_mode(chip, timer, CR1)
    elif not 1 < period <= chip.clock_hz // SLOWEST_PWM_HZ:
        refuse_mode(chip, timer, ARR)
    high = min(timer.registers[CCR1 + channel], period)
    if timer.pattern_periods:
        high, period = timer.pattern_highs[channel], period * timer.pattern_periods
    if (mode == LOW_BELOW_COMPARE) != (get(timer, CC1P, 4 * channel) == 1):
        high = period - high
    return high / period


@inline
def makes_late_pulse(chip: Chip, timer: Unit, channel: int) -> bool:
    """Whether each period is low and then high, by values that take effect as they are written."""
    counting_up = is_clocked(chip, timer) and not (get(timer, DIR) or get(timer, SMS))
    plain = not (get(timer, ARPE) or _mode(timer, OC1PE, channel) or get(timer, CC1P, 4 * channel))
    pulsed = 0 < timer.registers[CCR1 + channel] <= timer.registers[ARR]
    return counting_up and plain and pulsed and _mode(timer, OC1M, channel) == LOW_BELOW_COMPARE


@inline
def counting_sense(chip: Chip, timer: Unit, a: int, b: int) -> int:
    """1 or -1 if the timer counts an encoder on pins `a` and `b`, and otherwise 0."""
    running = is_clocked(chip, timer) and get(timer, CEN) == 1 and timer.registers[ARR] != 0
    inputs = _mode(timer, CC1S, 0) == OWN_PIN and _mode(timer, CC1S, 1) == OWN_PIN
    if not (running and inputs and get(timer, SMS) == QUADRATURE):
        return 0
    sense = 1 if get(timer, CC1P) == get(timer, CC1P, 4) else -1
    first, second = timer.channel_pins[0], timer.channel_pins[1]
    if a == first and b == second:
        return sense
    return -sense if a == second and b == first else 0


@inner
def count(chip: Chip, timer: Unit, edges: int) -> None:
    """Count up, or down if `edges` is negative."""
    if not edges:
        return
    before, period = timer.registers[CNT], timer.registers[ARR] + 1
    timer.registers[CNT] = (before + edges) % period
    put(timer, DIR, int(edges < 0))
    if not 0 <= before + edges < period:
        put(timer, UIF, 1)
    for channel in range(4):
        ahead = (timer.registers[CCR1 + channel] - before) * (1 if edges > 0 else -1)
        if _mode(timer, CC1S, channel) == OUTPUT:
            if (ahead - 1) % period < abs(edges):  # it has passed the compare value
                put(timer, CC1IF, 1, channel)
        elif channel < 2 and get(timer, CC1E, 4 * channel):
            refuse_mode(chip, timer, CCER)  # a capture at each of the encoder's own edges


@inline
def capture(chip: Chip, timer: Unit, pin: int) -> None:
    """A pulse on the pin, too short to tell its two edges apart."""
    for channel in range(4):
        listening = _mode(timer, CC1S, channel) == OWN_PIN and get(timer, CC1E, 4 * channel) == 1
        if listening and timer.channel_pins[channel] == pin and is_clocked(chip, timer):
            if get(timer, CC1IF, channel):
                put(timer, CC1OF, 1, channel)
            put(timer, CC1IF, 1, channel)
            timer.registers[CCR1 + channel] = read(chip, timer, CNT)
