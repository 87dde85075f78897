"""The chip as seen from Python."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from simulator.cortexm import FLASH, NEVER, NOWHERE, CortexM3, Stop
from simulator.cortexm.state import NMI
from simulator.stm32 import afio, dma, flash, gpio, iwdg, rcc, timers
from simulator.stm32.cables import STEPS_PER_SECOND, TERMINALS
from simulator.stm32.loop import run
from simulator.stm32.problems import ChipError, describe
from simulator.stm32.pulses import read_patterns
from simulator.stm32.state import CHIP, NO_PIN, NOT_MODELLED, Chip, Design, get, put, unit_at


class Model(NamedTuple):
    """What differs between boards."""

    flash_size: int
    sram_size: int
    crystal_hz: int  # 0 for a dead crystal
    max_hz: int
    ports: str  # such as "ABCD"
    timers: tuple[str, ...]


class Stm32:
    """A chip just out of reset, with `image` in its flash.

    `cables` gives, for each axis of `plant`, the pin of each terminal that is wired.
    """

    def __init__(
        self, model: Model, image: bytes, plant: Any, cables: Sequence[Mapping[str, str]]
    ) -> None:
        self.cpu = CortexM3(model.flash_size, model.sram_size, on_board=True)
        self.cpu.write(FLASH, image)
        self.cpu.reset()
        self.plant = np.asarray(plant)

        self.state = np.zeros(1, CHIP)
        self._chip: Chip = self.state.view(np.recarray)[0]
        self._chip.crystal_hz, self._chip.max_hz = model.crystal_hz, model.max_hz
        self._chip.clock_hz, self._chip.plant_cycle = rcc.INTERNAL_HZ, NEVER
        self._held = self.state["held"][0].data
        self._peripherals: dict[int, tuple[str, Design]] = {}
        self._model = model
        self._fit_peripherals(model)
        for n, pins in enumerate(cables):
            for terminal in TERMINALS:
                self.state["cables"][terminal][0, n] = NO_PIN
            for terminal, pin in pins.items():
                self.state["cables"][terminal][0, n] = gpio.pin_number(pin)

    @property
    def clock_hz(self) -> int:
        return int(self._chip.clock_hz)

    @property
    def seconds(self) -> float:
        """Since reset, at the speeds that the firmware has set."""
        cycles = self.cpu.cycles - self._chip.switch_cycle
        return float(self._chip.switch_nanoseconds / 1e9 + cycles / self.clock_hz)

    def set_switch(self, pin: str, closed: bool) -> None:
        """A closed switch holds the pin high. An open one leaves it to the chip's pull."""
        self._held[gpio.pin_number(pin)] = closed

    def level(self, pin: str) -> float:
        """The share of the time for which the chip drives the pin high."""
        read_patterns(self.state[0], self.cpu.state[0])
        level = float(gpio.level(self._chip, gpio.pin_number(pin)))
        self.raise_problem()
        return level

    def start_plant(self) -> None:
        """The plant advances a step at a time from now."""
        if len(self.plant):
            self._chip.plant_cycle = self.cpu.cycles + self.clock_hz // STEPS_PER_SECOND

    def run(self, seconds: float, until: int = NOWHERE) -> bool:
        """Run for `seconds` at the present speed. Returns True on reaching the address first."""
        until_cycle = self.cpu.cycles + round(seconds * self.clock_hz)
        stop = run(self.state, self.cpu.state, self.plant, until_cycle, until)
        self.raise_problem(stop)
        return stop == Stop.ADDRESS

    def take_fault(self) -> None:
        """After a `CoreError`, go on into the firmware's fault handler as silicon would."""
        self.cpu.take_fault()

    def reset_by_watchdog(self) -> None:
        """Every register returns to its reset value, so the pins float. Memory stays."""
        rcc.set_clock(self._chip, self.cpu.core, rcc.INTERNAL_HZ)
        self._chip.problem = 0
        self.state["units"] = 0
        self._fit_peripherals(self._model)
        put(self._chip.units[rcc.UNIT], rcc.IWDGRSTF, 1)
        self.cpu.reset()

    def stop_crystal(self) -> None:
        """The clock security system falls back to the internal clock and raises an NMI."""
        control = self._chip.units[rcc.UNIT]
        if not get(control, rcc.CSSON):
            raise ChipError("the crystal stopped while the clock security system was off")
        for field in (rcc.HSEON, rcc.PLLON, rcc.SW, rcc.SWS):
            put(control, field, 0)
        self._chip.crystal_hz = 0
        rcc.set_clock(self._chip, self.cpu.core, rcc.INTERNAL_HZ)
        self.cpu.enter_handler(NMI)

    def raise_problem(self, stop: int = Stop.NONE) -> None:
        if self._chip.problem:
            raise describe(self._chip, self._peripherals)
        if stop >= Stop.UNDEFINED:
            raise self.cpu.error()

    def _fit_peripherals(self, model: Model) -> None:
        self.state["units"]["modelled"] = NOT_MODELLED
        self._fit("RCC", rcc.ADDRESS, rcc.DESIGN)
        self._fit("FLASH", flash.ADDRESS, flash.DESIGN)
        self._fit("AFIO", afio.ADDRESS, afio.DESIGN)
        self._fit("IWDG", iwdg.ADDRESS, iwdg.DESIGN)
        self._chip.watchdog_cycle = NEVER
        for name in {dma.REQUESTS[timer][0] for timer in model.timers}:
            self._fit(name, dma.ADDRESSES[name], dma.DESIGN)
        for port in model.ports:
            self._fit(f"GPIO{port}", gpio.ADDRESSES[f"GPIO{port}"], gpio.DESIGN)
        self._chip.timer_count = len(model.timers)
        for n, name in enumerate(model.timers):
            address, pins = timers.TIMERS[name]
            self._fit(name, address, timers.ADVANCED if address >= rcc.APB2 else timers.GENERAL)
            self._chip.timers[n] = unit_at(address)
            timer, (controller, channel) = self._chip.units[unit_at(address)], dma.REQUESTS[name]
            timer.channel_pins[:] = list(map(gpio.pin_number, pins))
            timer.dma_unit, timer.dma_channel = unit_at(dma.ADDRESSES[controller]), channel - 1

    def _fit(self, name: str, address: int, design: Design) -> None:
        self._peripherals[address] = name, design
        unit = self._chip.units[unit_at(address)]
        unit.kind, unit.address = design.kind, address
        for register, bits in design.modelled.items():
            unit.modelled[register] = bits
            unit.registers[register] = design.reset.get(register, 0)
        if address not in (rcc.ADDRESS, flash.ADDRESS, iwdg.ADDRESS):
            enable = rcc.enable_bit(address)
            unit.enable_register, unit.enable_mask = enable.register, 1 << enable.shift
            self._chip.units[rcc.UNIT].modelled[enable.register] |= unit.enable_mask
