"""A board whose time passes only when it is asked to, so that a test is quick and repeatable."""

from __future__ import annotations

import bisect
import math
import os
import threading
from collections import deque
from collections.abc import Callable
from pathlib import Path

from plcc.backend.firmware import link
from plcc.cache import first_use
from plcc.diagnostics import Code, Place, error, suggest
from plcc.files import read_text
from plcc.machine import Machine, parse_machine
from plcc.runtime.arm import model_of
from plcc.runtime.axis import Axis
from plcc.runtime.plant import build_plant
from plcc.runtime.virtual_board.pins import analog_pin, any_pin, switch_pin
from plcc.toolchain import Project, open_project
from simulator.cortexm import CoreError
from simulator.jit import announcing
from simulator.stm32 import ChipError, Stm32, WatchdogError
from simulator.stm32.adc import FULL_SCALE

File = str | os.PathLike[str]
EVENTS_KEPT = 100


class SimulatedBoard:
    """Holds `program`, or is blank. Its axes are those of the machine file.

    BOOT0 starts as None, which is high only while the flash is blank. The board goes on through
    watchdog resets and CPU faults as a chip does, and notes them in `events`.
    """

    def __init__(
        self,
        program: File | Project | None = None,
        *more_sources: File,
        board: str | None = None,
        machine: File | None = None,
        dialect: str = "",
    ) -> None:
        file = Path(machine) if machine else None
        if program is None:
            text = read_text(file) if file else ""
            self.machine: Machine = parse_machine(text, str(file or ""), board)
            image = b""
        else:
            if not isinstance(program, Project):
                sources = [Path(source) for source in (program, *more_sources)]
                program = open_project(sources, board, file, dialect)
            self.machine = program.machine
            image = link(program.configured, program.machine).flash
        plant = build_plant(list(self.machine.axes.values()))
        cables = [self.machine.axis_wiring(name).pins for name in self.machine.axes]
        self.axes = {name: Axis(plant, n) for n, name in enumerate(self.machine.axes)}
        self.events: deque[str] = deque(maxlen=EVENTS_KEPT)
        self._plans: list[tuple[float, Callable[[], object]]] = []
        self._lock = threading.RLock()
        with announcing(lambda: first_use("Compiling the ARM simulator")):
            self.chip = Stm32(model_of(self.machine.board), image, plant, cables, boot0=None)
            self.chip.set_serial(self.machine.serial.baud)
            self.chip.start_plant()
            self.chip.run(0)  # these compile
            self.chip.level("PA0")

    @property
    def time(self) -> float:
        """Simulated seconds since the board was made."""
        with self._lock:
            return self.chip.seconds

    @property
    def boot0(self) -> bool | None:
        """Read at the next reset."""
        return self.chip.boot0

    @boot0.setter
    def boot0(self, high: bool | None) -> None:
        self.chip.boot0 = high

    @property
    def in_bootloader(self) -> bool:
        return self.chip.in_bootloader

    @property
    def flash(self) -> bytes:
        with self._lock:
            return bytes(self.chip.cpu.flash)

    def axis(self, name: str) -> Axis:
        """The true carriage, whatever the program believes."""
        for known, axis in self.axes.items():
            if known.upper() == name.upper():
                return axis
        remedy = suggest(name, self.axes, "describe it in machine.toml")
        raise error(Code.AXIS, self.machine.place, f"the machine has no axis {name}", remedy)

    def set_input(self, name: str, high: bool) -> None:
        """Close or open a switch to 3.3 V. `name` is a pin, or an address that has one."""
        with self._lock:
            self.chip.set_switch(switch_pin(self.machine, name), bool(high))

    def set_analog(self, name: str, counts: int) -> None:
        pin = analog_pin(self.machine, name)
        if counts not in range(FULL_SCALE + 1):
            remedy = f"give a whole number from 0 to {FULL_SCALE}"
            raise error(Code.RANGE, Place(), f"the ADC cannot read {counts} on {pin}", remedy)
        with self._lock:
            self.chip.set_analog(pin, int(counts))

    def level(self, name: str) -> float:
        """1 where the chip drives the pin high or a switch holds it so, a PWM's duty, or 0."""
        pin = any_pin(self.machine, name)
        with self._lock:
            return self.chip.level(pin) or float(self.chip.is_held_high(pin))

    def analog(self, name: str) -> int:
        return self.chip.analog(analog_pin(self.machine, name))

    def power_off(self, seed: int = 0) -> None:
        """`seed` decides how a flash write or erase under way is torn, and what RAM then holds."""
        with self._lock:
            self.chip.power_off(seed)

    def power_on(self) -> None:
        with self._lock:
            self.chip.power_on()

    def power_cycle(self, seed: int = 0) -> None:
        with self._lock:
            self.chip.power_cycle(seed)

    def reset(self) -> None:
        """Press the reset button."""
        with self._lock:
            self.chip.reset()

    def stop_crystal(self) -> None:
        with self._lock:
            try:
                self.chip.stop_crystal()
            except ChipError as problem:
                self._carry_on(problem)

    def protect(self, *, reading: bool = False, writing: bool = False) -> None:
        """Set the option bytes as a programmer would, for the whole flash, and reset."""
        with self._lock:
            self.chip.cells.protect(reading, writing)
            self.chip.reset()

    def after(self, seconds: float, action: Callable[[], object]) -> None:
        """Call `action` at that simulated time from now, even in the middle of a read."""
        with self._lock:
            bisect.insort(self._plans, (self.time + seconds, action), key=lambda plan: plan[0])

    def run(self, seconds: float) -> None:
        if not 0 <= seconds < math.inf:
            cause = f"a board cannot run for {seconds} s"
            raise error(Code.RANGE, Place(), cause, "give seconds, from 0 up")
        self._wait(seconds)

    def advance(self, seconds: float, received: int = 0) -> None:
        """Simulate so long, or until the host has `received` bytes to read."""
        with self._lock:
            end = self.chip.seconds + seconds
            while True:
                planned = bool(self._plans) and self._plans[0][0] <= end
                left = (self._plans[0][0] if planned else end) - self.chip.seconds
                try:
                    if self.chip.run(max(left, 0), received=received) or not planned:
                        return
                except (CoreError, ChipError) as problem:
                    self._carry_on(problem)
                else:
                    self._plans.pop(0)[1]()

    def _wait(self, seconds: float) -> None:
        self.advance(seconds)

    def _note(self, event: str) -> None:
        if not self.events or self.events[-1] != event:
            self.events.append(event)

    def _carry_on(self, problem: CoreError | ChipError) -> None:
        goes_on = self.chip.carry_on(problem)
        if isinstance(problem, WatchdogError):
            self._note(f"reset: {problem}")
        else:
            self._note(f"{'CPU fault' if goes_on else 'locked up until a reset'}: {problem}")
