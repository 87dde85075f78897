"""Gives a chip its peripherals, as they are after a reset."""

from __future__ import annotations

from typing import NamedTuple

from simulator.stm32 import adc, afio, dma, flash, gpio, iwdg, rcc, timers, usart
from simulator.stm32.state import Chip, Design, unit_at

Peripherals = dict[int, tuple[str, Design]]  # by address


class Model(NamedTuple):
    """What differs between boards."""

    flash_size: int
    sram_size: int
    crystal_hz: int  # 0 for a dead crystal
    max_hz: int
    ports: str  # such as "ABCD"
    timers: tuple[str, ...]
    page_size: int = 1024
    chip_id: int = 0x410  # that the bootloader gives


def fit_peripherals(chip: Chip, model: Model) -> Peripherals:
    fitted: Peripherals = {
        rcc.ADDRESS: ("RCC", rcc.DESIGN),
        flash.ADDRESS: ("FLASH", flash.DESIGN),
        afio.ADDRESS: ("AFIO", afio.DESIGN),
        iwdg.ADDRESS: ("IWDG", iwdg.DESIGN),
        usart.ADDRESS: ("USART1", usart.DESIGN),
        adc.ADDRESS: ("ADC1", adc.DESIGN),
    }
    for port in model.ports:
        fitted[gpio.ADDRESSES[f"GPIO{port}"]] = f"GPIO{port}", gpio.DESIGN
    chip.timer_count = len(model.timers)
    for n, name in enumerate(model.timers):
        (address, pins), (controller, channel) = timers.TIMERS[name], dma.REQUESTS[name]
        fitted[address] = name, timers.ADVANCED if address >= rcc.APB2 else timers.GENERAL
        fitted[dma.ADDRESSES[controller]] = controller, dma.DESIGN
        chip.timers[n] = unit_at(address)
        timer = chip.units[unit_at(address)]
        timer.channel_pins[:] = list(map(gpio.pin_number, pins))
        timer.dma_unit, timer.dma_channel = unit_at(dma.ADDRESSES[controller]), channel - 1
    for address, (_, design) in fitted.items():
        _fit(chip, address, design)
    return fitted


def _fit(chip: Chip, address: int, design: Design) -> None:
    unit = chip.units[unit_at(address)]
    unit.kind, unit.address = design.kind, address
    for register, bits in design.modelled.items():
        unit.modelled[register] = bits
        unit.registers[register] = design.reset.get(register, 0)
    if address not in (rcc.ADDRESS, flash.ADDRESS, iwdg.ADDRESS):
        enable = rcc.enable_bit(address)
        unit.enable_register, unit.enable_mask = enable.register, 1 << enable.shift
        chip.units[rcc.UNIT].modelled[enable.register] |= unit.enable_mask
