"""Hands the core's reads and writes to the peripherals."""

from __future__ import annotations

from simulator.cortexm import Core
from simulator.jit import inner
from simulator.stm32 import adc, dma, flash, gpio, iwdg, rcc, timers, usart
from simulator.stm32.state import (
    MAX_REGISTERS,
    NOT_MODELLED,
    PERIPHERALS,
    UNIT_BYTES,
    UNITS,
    Chip,
    Kind,
    Problem,
    Unit,
    get,
    report,
)


@inner
def serve(chip: Chip, core: Core, writing: bool) -> None:
    """Complete the transfer in `core.bus`."""
    address, value = core.bus.address, core.bus.value
    if address < PERIPHERALS:
        flash.program(chip, core, address, value)
        return
    index, offset = divmod(address - PERIPHERALS, UNIT_BYTES)
    register = offset // 4
    known = 0 <= index < UNITS and register < MAX_REGISTERS
    if not known or chip.units[index].modelled[register] == NOT_MODELLED:
        report(chip, Problem.REGISTER, address, 0)
        return
    unit = chip.units[index]
    strange = (value ^ unit.registers[register]) & ~unit.modelled[register]
    if core.bus.size != 4 or offset % 4:
        report(chip, Problem.SIZE, address, core.bus.size)
    elif not rcc.is_clocked(chip, unit):
        core.bus.value = 0  # as on silicon, which also ignores the write
    elif not writing:
        core.bus.value = _read(chip, core, unit, register)
    elif strange:
        report(chip, Problem.BITS, address, strange)
    else:
        _write(chip, core, unit, register, value)


@inner
def _read(chip: Chip, core: Core, unit: Unit, register: int) -> int:
    if unit.kind == Kind.TIMER:
        return timers.read(chip, unit, register)
    if unit.kind == Kind.GPIO and register == gpio.IDR:
        return gpio.read_inputs(chip, unit)
    if unit.kind == Kind.RCC:
        rcc.update_ready_flags(chip, core)
    elif unit.kind == Kind.FLASH:
        flash.update(core, unit)
    elif unit.kind == Kind.USART:
        usart.note_read(chip, unit, register)
    elif unit.kind == Kind.ADC:
        adc.note_read(chip, core, unit, register)
    return unit.registers[register]


@inner
def _write(chip: Chip, core: Core, unit: Unit, register: int, value: int) -> None:
    if unit.kind == Kind.GPIO:
        gpio.write(unit, register, value)
    elif unit.kind == Kind.TIMER:
        if not get(unit, timers.CEN):
            unit.period_start = core.cycle
        timers.write(chip, unit, register, value)
    elif unit.kind == Kind.DMA:
        dma.write(unit, register, value)
    elif unit.kind == Kind.WATCHDOG:
        iwdg.write(chip, core, unit, register, value)
    elif unit.kind == Kind.RCC:
        rcc.write(chip, core, register, value)
    elif unit.kind == Kind.USART:
        usart.write(chip, core, unit, register, value)
    elif unit.kind == Kind.ADC:
        adc.write(chip, core, unit, register, value)
    elif unit.kind == Kind.FLASH:
        flash.write(chip, core, unit, register, value)
        rcc.check_wait_states(chip, core)
    else:
        unit.registers[register] = value
