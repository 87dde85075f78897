"""USART1, asynchronous, on PA9 and PA10. Its bus runs at the core's speed."""

from __future__ import annotations

import math

from simulator.cortexm import Core, set_interrupt_line
from simulator.jit import inline, inner
from simulator.stm32 import gpio, wire
from simulator.stm32.rcc import is_clocked
from simulator.stm32.state import (
    Chip,
    Design,
    Field,
    Kind,
    Unit,
    bits,
    cycle_at,
    get,
    put,
    refuse_mode,
    seconds_at,
    unit_at,
)

ADDRESS = 0x4001_3800
UNIT = unit_at(ADDRESS)
IRQ = 37
TX_PIN, RX_PIN = gpio.pin_number("PA9"), gpio.pin_number("PA10")

SR, DR, BRR, CR1, CR2, CR3 = range(6)
PE, FE, NE, ORE, IDLE, RXNE, TC, TXE = (Field(SR, bit) for bit in range(8))
RE, TE, IDLEIE, RXNEIE, TCIE, TXEIE, PEIE, PS, PCE = (Field(CR1, bit) for bit in range(2, 11))
M, UE, STOP = Field(CR1, 12), Field(CR1, 13), Field(CR2, 12, 2)

DESIGN = Design(
    Kind.USART,
    names=["SR", "DR", "BRR", "CR1", "CR2", "CR3", "GTPR"],
    modelled={
        SR: 0xFFFF_FFFF,  # flags are cleared by writing ones to all the other bits
        DR: 0xFFFF_FFFF,
        BRR: 0xFFFF,
        CR1: bits(RE, TE, IDLEIE, RXNEIE, TCIE, TXEIE, PEIE, PS, PCE, M, UE),
        CR2: 2 << STOP.shift,  # one stop bit or two
        CR3: 0,
    },
    reset={SR: bits(TC, TXE)},
)

CLEARED_BY_READING = bits(PE, FE, NE, ORE, IDLE)  # SR and then DR
CLEARED_BY_WRITING = bits(RXNE, TC)
LIKE_THEIR_ENABLES = bits(IDLE, RXNE, TC, TXE)  # at the same places in SR and CR1


@inline
def note_read(chip: Chip, usart: Unit, register: int) -> None:
    serial = chip.serial
    if register == SR:
        serial.seen = usart.registers[SR]
    elif register == DR:
        usart.registers[SR] &= ~(serial.seen & CLEARED_BY_READING | 1 << RXNE.shift)
        serial.seen &= ~CLEARED_BY_READING
        serial.cycle = 0


@inner
def write(chip: Chip, core: Core, usart: Unit, register: int, value: int) -> None:
    serial, was_sending = chip.serial, get(usart, UE) & get(usart, TE)
    serial.cycle = 0
    if register == SR:
        usart.registers[SR] &= value | ~CLEARED_BY_WRITING
    elif register == DR:
        usart.registers[SR] &= ~(serial.seen & 1 << TC.shift | 1 << TXE.shift)
        serial.holding, serial.seen = value, serial.seen & ~(1 << TC.shift)
    else:
        usart.registers[register] = value
    sending = get(usart, UE) & get(usart, TE)
    if get(usart, UE) and usart.registers[BRR] < wire.OVERSAMPLING:
        if sending or get(usart, RE):
            refuse_mode(chip, usart, BRR)
    elif sending and not serial.shifting:
        serial.to_host.free = seconds_at(chip, core)
        if not was_sending:  # it begins with an idle frame
            serial.to_host.free += _frame_bits(usart) * usart.registers[BRR] / chip.clock_hz
        serial.shifting = not was_sending or not get(usart, TXE)


@inner
def update(chip: Chip, core: Core) -> None:
    """Do what is due on both wires, and set `chip.serial.cycle` to their next event."""
    serial, usart, now = chip.serial, chip.units[UNIT], seconds_at(chip, core)
    event = math.inf
    wire.find_edge(serial.to_chip)
    if serial.for_rom:
        wire.collect(serial.to_chip, now)
    else:
        _receive(chip, usart, now)
        _transmit(chip, usart, now)
        event = min(serial.idle_at, serial.to_host.free if serial.shifting else math.inf)
        set_interrupt_line(core, IRQ, _interrupts(usart))
    wire.find_edge(serial.to_host)
    wire.collect(serial.to_host, now)
    event = min(event, wire.due(serial.to_chip), wire.due(serial.to_host))
    serial.cycle = max(cycle_at(chip, event), core.cycle + 1)


@inline
def _frame_bits(usart: Unit) -> int:
    return 10 + get(usart, M) + get(usart, STOP) // 2


@inline
def _parity(usart: Unit) -> int:
    return get(usart, PCE) * (wire.ODD if get(usart, PS) else wire.EVEN)


@inline
def _interrupts(usart: Unit) -> bool:
    enabled = usart.registers[SR] & usart.registers[CR1] & LIKE_THEIR_ENABLES
    return enabled | get(usart, ORE) & get(usart, RXNEIE) | get(usart, PE) & get(usart, PEIE) != 0


@inline
def _receive(chip: Chip, usart: Unit, now: float) -> None:
    serial, line = chip.serial, chip.serial.to_chip
    if not line.receiver.bit_seconds:  # it has been deaf until now
        line.hunting = max(line.hunting, now - 2 / chip.clock_hz)
        wire.find_edge(line)
    listening = is_clocked(chip, usart) and get(usart, UE) & get(usart, RE) == 1
    line.receiver.bit_seconds = listening * usart.registers[BRR] / chip.clock_hz
    line.receiver.bits, line.receiver.parity = 8 + get(usart, M), _parity(usart)
    while wire.due(line) <= now:
        start = line.edge
        word = wire.receive(line)
        if word == wire.NOTHING or not gpio.is_input(chip, RX_PIN):
            continue
        serial.idle_at = start + 2 * _frame_bits(usart) * line.receiver.bit_seconds
        if get(usart, RXNE):
            put(usart, ORE, 1)
        else:
            usart.registers[DR] = word % wire.BAD_PARITY
            usart.registers[SR] |= word // wire.BAD_PARITY | 1 << RXNE.shift  # PE, FE and NE
    if serial.idle_at <= now:
        if serial.idle_at <= line.edge:
            put(usart, IDLE, 1)
        serial.idle_at = math.inf


@inline
def _transmit(chip: Chip, usart: Unit, now: float) -> None:
    serial, line = chip.serial, chip.serial.to_host
    while serial.shifting and line.free <= now:
        if get(usart, TXE) or not get(usart, UE) & get(usart, TE):
            serial.shifting = False
            put(usart, TC, get(usart, TXE))
            return
        frame = line.frames[line.sent % wire.RING]
        frame.start, frame.bit_seconds = line.free, usart.registers[BRR] / chip.clock_hz
        frame.levels = wire.levels_of(serial.holding, 8 + get(usart, M), _parity(usart))
        line.sent += gpio.is_peripherals(chip, TX_PIN)
        line.free += _frame_bits(usart) * frame.bit_seconds
        put(usart, TXE, 1)
