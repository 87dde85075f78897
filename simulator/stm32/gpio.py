"""The ports: what each pin puts out, and what the chip reads from it."""

from __future__ import annotations

from simulator.jit import inline, inner
from simulator.stm32 import timers
from simulator.stm32.afio import debug_port_keeps
from simulator.stm32.state import NO_PIN, UNIT_BYTES, Chip, Design, Kind, Unit, unit_at

GPIOA = 0x4001_0800
ADDRESSES = {f"GPIO{port}": GPIOA + UNIT_BYTES * n for n, port in enumerate("ABCDE")}
FIRST_UNIT = unit_at(GPIOA)

CRL, CRH, IDR, ODR, BSRR, BRR = range(6)
WORD, HALF = 0xFFFF_FFFF, 0xFFFF

DESIGN = Design(
    Kind.GPIO,
    names=["CRL", "CRH", "IDR", "ODR", "BSRR", "BRR", "LCKR"],
    modelled={CRL: WORD, CRH: WORD, IDR: HALF, ODR: HALF, BSRR: WORD, BRR: HALF},
    reset={CRL: 0x4444_4444, CRH: 0x4444_4444},
)

# A pin's four mode bits.
OUTPUT, OPEN_DRAIN, FROM_PERIPHERAL = 0b0011, 0b0100, 0b1000
ANALOGUE, FLOATING, PULLED = 0b0000, 0b0100, 0b1000


def pin_number(name: str) -> int:
    return 16 * "ABCDE".index(name[1]) + int(name[2:])


@inline
def _mode(chip: Chip, pin: int) -> int:
    if debug_port_keeps(chip, pin):
        return FLOATING
    return chip.units[FIRST_UNIT + (pin >> 4)].registers[pin >> 3 & 1] >> (pin & 7) * 4 & 0xF


@inline
def _output_bit(chip: Chip, pin: int) -> int:
    return chip.units[FIRST_UNIT + (pin >> 4)].registers[ODR] >> (pin & 15) & 1


@inner
def level(chip: Chip, pin: int) -> float:
    """The share of the time for which the chip drives the pin high. Loads pull it low."""
    if pin == NO_PIN:
        return 0.0
    mode = _mode(chip, pin)
    if not mode & OUTPUT or mode & OPEN_DRAIN:
        return 0.0
    if mode & FROM_PERIPHERAL:
        return timers.output_on(chip, pin)
    return float(_output_bit(chip, pin))


@inline
def is_peripherals(chip: Chip, pin: int) -> bool:
    mode = _mode(chip, pin)
    return mode & OUTPUT != 0 and mode & (OPEN_DRAIN | FROM_PERIPHERAL) == FROM_PERIPHERAL


@inline
def is_input(chip: Chip, pin: int) -> bool:
    return pin != NO_PIN and _mode(chip, pin) in (FLOATING, PULLED)


@inline
def is_undriven(chip: Chip, pin: int) -> bool:
    return _mode(chip, pin) in (ANALOGUE, FLOATING)


@inner
def read_inputs(chip: Chip, port: Unit) -> int:
    """A floating pin reads 1, the answer most likely to show up a missing pull-down."""
    first = 16 * ((port.address - GPIOA) // UNIT_BYTES)
    levels = 0
    for pin in range(first, first + 16):
        mode = _mode(chip, pin)
        if mode == PULLED:
            high = chip.held[pin] + _output_bit(chip, pin) > 0
        else:
            high = level(chip, pin) > 0.5 if mode & OUTPUT else mode != ANALOGUE
        levels |= high << pin - first
    return levels


@inline
def write(port: Unit, register: int, value: int) -> None:
    if register == BSRR:  # setting wins over resetting
        port.registers[ODR] = port.registers[ODR] & ~(value >> 16) | value & HALF
    elif register == BRR:
        port.registers[ODR] &= ~value
    elif register != IDR:
        port.registers[register] = value
