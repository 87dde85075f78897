"""The chip as seen from Python."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from simulator.cortexm import FLASH, NEVER, NOWHERE, SRAM, CoreError, CortexM3, Stop
from simulator.cortexm.state import NMI, ROM
from simulator.stm32 import adc, gpio, rcc, rom, wire
from simulator.stm32.cables import STEPS_PER_SECOND, TERMINALS
from simulator.stm32.cells import ERASED, Cells
from simulator.stm32.commands import OWN_RAM, Leave
from simulator.stm32.ends import End
from simulator.stm32.fitting import Model, fit_peripherals
from simulator.stm32.loop import run
from simulator.stm32.problems import ChipError, WatchdogError, describe
from simulator.stm32.pulses import read_patterns
from simulator.stm32.state import CHIP, HELD_HIGH, NO_PIN, NOT_MODELLED, Chip, Field, bits, get, put

PARITIES = {"N": wire.NO_PARITY, "E": wire.EVEN, "O": wire.ODD}
SLICE_SECONDS = 0.1  # then Python has a turn, before a wire's ring runs empty or full
MOST_FAULTS = 20  # between resets; a handler that keeps returning to its fault gets nowhere


class Stm32:
    """A chip just out of reset, with `image` in its flash.

    `cables` gives, for each axis of `plant`, the pin of each terminal that is wired.
    `boot0` is read at each reset. None stands for a jumper that is set while the flash is blank.
    """

    def __init__(
        self,
        model: Model,
        image: bytes,
        plant: Any,
        cables: Sequence[Mapping[str, str]],
        boot0: bool | None = False,
    ) -> None:
        self.cpu = CortexM3(model.flash_size, model.sram_size, on_board=True)
        self.cpu.write(FLASH, image)
        rom.fill_rom(self.cpu)
        self.plant = np.asarray(plant)
        self.model, self.boot0, self.powered = model, boot0, True

        self.state = np.zeros(1, CHIP)
        self._chip: Chip = self.state.view(np.recarray)[0]
        self._fields = self.state[0]  # without attributes, but faster
        self._chip.crystal_hz, self._chip.max_hz = model.crystal_hz, model.max_hz
        self._chip.clock_hz, self._chip.plant_cycle = rcc.INTERNAL_HZ, NEVER
        self._chip.flash.page_size = model.page_size
        self._held = self.state["held"][0].data
        self.state["units"]["modelled"] = NOT_MODELLED
        self._peripherals = fit_peripherals(self._chip, model)
        self._units_at_reset = self.state["units"].copy()
        for n, pins in enumerate(cables):
            for terminal in TERMINALS:
                self.state["cables"][terminal][0, n] = NO_PIN
            for terminal, pin in pins.items():
                self.state["cables"][terminal][0, n] = gpio.pin_number(pin)

        self.cells = Cells(self._chip, self.cpu)
        self.host = End(self._fields["serial"], sends_on="to_chip", listens_on="to_host")
        self._rom_end = End(self._fields["serial"], sends_on="to_host", listens_on="to_chip")
        self._rom = rom.Bootloader(self.cpu, self.cells, self._rom_end, self.host, model.chip_id)
        self._random = np.random.default_rng(0)
        self.set_serial(115200)
        self._reset_peripherals()
        self._boot()

    @property
    def clock_hz(self) -> int:
        return int(self._fields["clock_hz"])

    @property
    def seconds(self) -> float:
        """Since the chip was made, at the speeds that the firmware has set."""
        cycles = self.cpu.cycles - int(self._fields["switch_cycle"])
        return int(self._fields["switch_nanoseconds"]) / 1e9 + cycles / self.clock_hz

    @property
    def in_bootloader(self) -> bool:
        return self._rom.running

    @property
    def firmware_baud(self) -> float:
        """At which the firmware listens, or 0."""
        bit_seconds = float(self._fields["serial"]["to_chip"]["receiver"]["bit_seconds"])
        return 1 / bit_seconds if bit_seconds and not self.in_bootloader else 0

    @property
    def erase_counts(self) -> list[int]:
        """Of each page of the flash."""
        pages = self.model.flash_size // self.model.page_size
        return list(map(int, self._chip.flash.erase_counts[:pages]))

    def set_switch(self, pin: str, closed: bool) -> None:
        """A closed switch holds the pin high. An open one leaves it to the chip's pull."""
        self._held[gpio.pin_number(pin)] = closed

    def is_held_high(self, pin: str) -> bool:
        """By a switch, or by an axis."""
        return int(self._held[gpio.pin_number(pin)]) == HELD_HIGH

    def analog(self, pin: str) -> int:
        return int(self._chip.adc.levels[gpio.pin_number(pin)])

    def set_analog(self, pin: str, counts: int) -> None:
        if pin not in adc.CHANNEL_NAMES or not 0 <= counts <= adc.FULL_SCALE:
            raise ValueError(f"the ADC cannot read {counts} on {pin}")
        self._chip.adc.levels[gpio.pin_number(pin)] = counts

    def level(self, pin: str) -> float:
        """The share of the time for which the chip drives the pin high."""
        read_patterns(self.state[0], self.cpu.state[0])
        level = float(gpio.level(self._chip, gpio.pin_number(pin)))
        self.raise_problem()
        return level

    def set_serial(self, baud: int, parity: str | None = None) -> None:
        """The host's port, with parity "N", "E" or "O".

        None is for a pseudo-terminal, which has no parity and no timing. It takes on the chip's
        parity, and the bootloader follows its speed and passes over what it sends before 0x7F.
        """
        self._rom.forgiving = parity is None
        self.host.set_framing(1 / baud, PARITIES[parity or "N"])

    def serial_send(self, data: bytes) -> None:
        """To the chip, at the host's speed, after what was sent before."""
        if self._rom.forgiving:
            chips = int(self._fields["serial"]["to_chip"]["receiver"]["parity"])
            self.host.parity = wire.EVEN if self.in_bootloader else chips
        self.host.send(data, self.seconds)

    def serial_receive(self) -> bytes:
        """What has reached the host since the last call."""
        return self.host.take()

    def start_plant(self) -> None:
        """The plant advances a step at a time from now."""
        if len(self.plant):
            self._chip.plant_cycle = self.cpu.cycles + self.clock_hz // STEPS_PER_SECOND

    def run(self, seconds: float, until: int = NOWHERE, received: int = 0) -> bool:
        """Run for `seconds`, through system resets and the bootloader.

        True on first reaching the address `until`, or having so many bytes to receive.
        """
        end = self.seconds + seconds
        while True:
            self.host.send(b"", self.seconds)
            self.host.wait_for(received)
            if received and len(self.host.arrived) >= received:
                return True
            longest = min(SLICE_SECONDS, self._serve_bootloader())
            cycles = round(min(end - self.seconds, longest) * self.clock_hz)
            stop = run(self.state, self.cpu.state, self.plant, self.cpu.cycles + cycles, until)
            self._follow(stop)
            if stop == Stop.ADDRESS:
                return True
            if (end - self.seconds) * self.clock_hz <= 0.5:
                return 0 < received <= len(self.host.arrived)

    def take_fault(self) -> None:
        """After a `CoreError`, go on into the firmware's fault handler as silicon would."""
        self.cpu.take_fault()

    def carry_on(self, error: CoreError | ChipError) -> bool:
        """After an error from `run`. False if the core now stands still until a reset."""
        if isinstance(error, WatchdogError):
            self.reset_by_watchdog()
        elif isinstance(error, ChipError) or not self._faults_left or not self.cpu.take_fault():
            self._chip.problem = 0
            self.cpu.park()
            return False
        else:
            self._faults_left -= 1
        return True

    def reset(self, cause: Field = rcc.PINRSTF) -> None:
        """Every register returns to its reset value, so the pins float. Memory stays."""
        if self.powered:
            flags = self._chip.units[rcc.UNIT].registers[rcc.CSR] | bits(rcc.PINRSTF) | bits(cause)
            self._reset_peripherals()
            self._chip.units[rcc.UNIT].registers[rcc.CSR] = flags
            self._boot()

    def reset_by_watchdog(self) -> None:
        self.reset(rcc.IWDGRSTF)

    def power_off(self, seed: int = 0) -> None:
        """`seed` decides how a write or erase under way is torn, and what is left in RAM."""
        self._random = np.random.default_rng(seed)
        self._reset_peripherals()
        self.cpu.write(SRAM, self._random.bytes(self.model.sram_size))
        self.cpu.park()
        self.powered = False

    def power_on(self) -> None:
        if not self.powered:
            self.powered = True
            self._boot()

    def power_cycle(self, seed: int = 0) -> None:
        self.power_off(seed)
        self.power_on()

    def stop_crystal(self) -> None:
        """For good. The clock security system falls back to the internal clock, with an NMI."""
        control = self._chip.units[rcc.UNIT]
        rcc.update_ready_flags(self._chip, self.cpu.core)
        self._chip.crystal_hz = 0
        if get(control, rcc.HSERDY) and get(control, rcc.CSSON):
            for field in (rcc.HSEON, rcc.PLLON, rcc.SW, rcc.SWS):
                put(control, field, 0)
            put(control, rcc.CSSF, 1)
            rcc.set_clock(self._chip, self.cpu.core, rcc.INTERNAL_HZ)
            self.cpu.core.asserted[NMI] = True
            self.cpu.enter_handler(NMI)
        elif get(control, rcc.HSERDY) and get(control, rcc.SWS) != rcc.INTERNAL:
            raise ChipError("the crystal stopped while the clock security system was off")

    def raise_problem(self, stop: int = Stop.NONE) -> None:
        if self._fields["problem"]:
            raise describe(self._chip, self._peripherals)
        if stop >= Stop.UNDEFINED:
            raise self.cpu.error()

    def _follow(self, stop: int) -> None:
        if stop == Stop.RESET_REQUEST:
            self.reset(rcc.SFTRSTF)
        elif stop == Stop.BAD_FETCH and self.cpu.core.error_address == rom.ENTRY:
            self._enter_bootloader()
        else:
            self.raise_problem(stop)

    def _reset_peripherals(self) -> None:
        self.cells.tear(self._random)
        rcc.set_clock(self._chip, self.cpu.core, rcc.INTERNAL_HZ)
        self.state["units"] = self._units_at_reset
        self.cells.load_options()
        self._faults_left: int = MOST_FAULTS
        chip = self._chip
        chip.problem = self.cpu.core.wait_states = 0
        chip.watchdog_cycle = NEVER
        chip.watchdog_unlocked = chip.flash.half_unlocked = False
        chip.adc.calibrated = chip.adc.converting = False
        self._release_line()

    def _release_line(self) -> None:
        serial = self._chip.serial
        self._rom.end()
        self._rom_end.break_off(self.seconds)
        self._rom_end.set_framing(0.0, wire.NO_PARITY)
        serial.for_rom = serial.shifting = False
        serial.seen, serial.idle_at = 0, math.inf

    def _boot(self) -> None:
        blank = self.cpu.read(FLASH, 8) == ERASED * 8
        if blank if self.boot0 is None else self.boot0:
            self._enter_bootloader()
        else:
            self.cpu.reset()

    def _enter_bootloader(self) -> None:
        """The pins stay as they are. The real one feeds a running watchdog, which here stops."""
        self._release_line()
        self.cpu.park()
        self.cpu.write(SRAM, self._random.bytes(OWN_RAM))
        self._chip.serial.for_rom, self._chip.watchdog_cycle = True, NEVER
        self._chip.serial.to_chip.hunting = self.seconds
        self._rom.begin()

    def _serve_bootloader(self) -> float:
        """Returns how long it can be left alone."""
        step = self._rom.advance(self.seconds, self.clock_hz) if self._rom.running else math.inf
        if not isinstance(step, Leave):
            return step
        if step.table is None:
            self.reset(rcc.SFTRSTF)
        else:
            self._release_line()
            self.cpu.reset(step.table)
            self.cpu.core.vector_table = ROM  # until the program names its own
        return self._serve_bootloader()
