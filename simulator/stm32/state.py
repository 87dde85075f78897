"""Everything that the chip remembers outside its core, as one record."""

from __future__ import annotations

import math
from enum import IntEnum
from typing import Annotated, NamedTuple

from simulator.cortexm import NEVER, Core
from simulator.cortexm.records import layout
from simulator.cortexm.state import MAX_FLASH
from simulator.fields import Index, Int8
from simulator.jit import inline
from simulator.stm32.wire import Wire

PERIPHERALS = 0x4000_0000
UNIT_BYTES = 0x400
UNITS = 137  # up to and including the flash interface
MAX_REGISTERS = 36
MAX_AXES = 8
MAX_TIMERS = 6
MAX_PAGES = MAX_FLASH // 1024
PINS = 5 * 16  # a pin is 16 * port + number
NO_PIN = -1
NOT_MODELLED = -1
HELD_LOW, LEFT_OPEN, HELD_HIGH = -1, 0, 1


class Kind(IntEnum):
    ABSENT = 0
    PLAIN = 1  # its registers only hold what is written
    RCC = 2
    FLASH = 3
    GPIO = 4
    TIMER = 5
    DMA = 6
    WATCHDOG = 7
    USART = 8
    ADC = 9


class Problem(IntEnum):
    NONE = 0
    REGISTER = 1
    SIZE = 2
    BITS = 3
    MODE = 4
    WAIT_STATES = 5
    TOO_FAST = 6
    WATCHDOG = 7
    WRONG_KEY = 8
    FLASH_BUSY = 9
    ADC_TOO_FAST = 10
    ADC_NOT_READY = 11
    DMA_STALLED = 12


class Unit:
    """One peripheral."""

    kind: int
    address: int
    enable_register: int  # of the RCC
    enable_mask: int  # 0 if its clock is always on
    registers: Annotated[list[int], MAX_REGISTERS]
    modelled: Annotated[list[int], MAX_REGISTERS]  # the bits that may change, or NOT_MODELLED
    transfer_counts: Annotated[list[int], 7]  # that a DMA controller's channels were given
    # Of a timer
    channel_pins: Annotated[list[int], 4]
    dma_unit: int
    dma_channel: int  # from 0
    period_start: int  # a cycle
    makes_steps: bool
    pattern_periods: int  # how many compare values DMA takes each channel round, or 0
    pattern_highs: Annotated[list[int], 4]  # their sums


class Cable:
    """The pin of each terminal of an axis, and how much of its movement the chip has seen."""

    pwm: int
    step: int
    direction: int
    enable: int
    brake: int
    encoder_a: int
    encoder_b: int
    index: int
    probe: int
    home: int
    limit1_negative: int
    limit1_positive: int
    limit2_negative: int
    limit2_positive: int
    release: int
    alarm: int
    seen_count: int
    seen_index_pulses: int
    seen_probe_pulses: int
    seen_cycle: int  # up to which the drive has had its steps
    seen_reverse: bool
    seen_turn_cycle: int


class Serial:
    """USART1 and the two wires to the host."""

    to_chip: Wire
    to_host: Wire
    cycle: int  # of its next event; 0 is at once
    for_rom: bool  # the bootloader has the wires, and the registers do nothing
    seen: int  # SR when it was last read
    holding: int  # the word that waits for the shift register, while TXE is clear
    shifting: bool
    idle_at: float  # when IDLE is set, unless a start bit comes first


class Flash:
    """The cells, and the latest write or erase. Its result is in memory from the start."""

    page_size: int
    erase_counts: Annotated[list[int], MAX_PAGES]
    half_unlocked: bool
    erasing: bool
    start_cycle: int
    offset: int
    length: int
    before: Annotated[list[Index], MAX_FLASH]  # what it replaced, from index 0


class Adc:
    levels: Annotated[list[int], PINS]  # in counts
    stable_cycle: int  # from which it is powered up
    done_cycle: int  # of the calibration or conversion under way
    calibrated: bool
    converting: bool
    result: int


class Chip:
    units: Annotated[list[Unit], UNITS]
    timers: Annotated[list[int], MAX_TIMERS]  # indexes into units
    timer_count: int
    cables: Annotated[list[Cable], MAX_AXES]
    held: Annotated[list[Int8], PINS]  # what the wiring does to each pin

    crystal_hz: int  # 0 if dead
    max_hz: int
    clock_hz: int
    crystal_ready_cycle: int
    pll_ready_cycle: int
    switch_cycle: int  # when clock_hz last changed
    switch_nanoseconds: int
    plant_cycle: int  # when the plant next advances
    watchdog_cycle: int  # when it bites
    watchdog_unlocked: bool

    problem: int
    problem_address: int
    problem_value: int

    adc: Adc
    serial: Serial
    flash: Flash


CHIP = layout(Chip)


class Field(NamedTuple):
    register: int
    shift: int
    width: int = 1


class Design(NamedTuple):
    """The registers of one kind of peripheral."""

    kind: Kind
    names: list[str]  # of all its registers, in address order
    modelled: dict[int, int]  # register -> the bits that may change
    reset: dict[int, int]  # register -> its value, where that is not 0


def bits(*fields: Field) -> int:
    return sum((1 << field.width) - 1 << field.shift for field in fields)


def unit_at(address: int) -> int:
    return (address - PERIPHERALS) // UNIT_BYTES


@inline
def get(unit: Unit, field: Field, further: int = 0) -> int:
    """A field's value, or that of its like `further` bits up."""
    return unit.registers[field.register] >> field.shift + further & (1 << field.width) - 1


@inline
def put(unit: Unit, field: Field, value: int, further: int = 0) -> None:
    shift = field.shift + further
    others = unit.registers[field.register] & ~((1 << field.width) - 1 << shift)
    unit.registers[field.register] = others | value << shift


@inline
def seconds_at(chip: Chip, core: Core) -> float:
    return chip.switch_nanoseconds / 1e9 + (core.cycle - chip.switch_cycle) / chip.clock_hz


@inline
def cycle_at(chip: Chip, seconds: float) -> int:
    """The first cycle after that time, if the clock keeps its speed."""
    if seconds == math.inf:
        return NEVER
    return chip.switch_cycle + int((seconds - chip.switch_nanoseconds / 1e9) * chip.clock_hz) + 1


@inline
def report(chip: Chip, problem: Problem, address: int, value: int) -> None:
    """Stop the run. The first problem is the one that is kept."""
    if not chip.problem:
        chip.problem = problem.value
        chip.problem_address = address
        chip.problem_value = value


@inline
def refuse_mode(chip: Chip, unit: Unit, register: int) -> None:
    report(chip, Problem.MODE, unit.address + 4 * register, unit.registers[register])
