"""The handle on a running PLC."""

from __future__ import annotations

import math
import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from plcc.binary.symbols import CLOCK, Cell
from plcc.diagnostics import Code, Place, error, suggest
from plcc.il.types import Area
from plcc.machine.axis.scale import POSITION
from plcc.runtime.engine import Engine, Stats
from plcc.runtime.values import packed, reader
from plcc.toolchain import Project

if TYPE_CHECKING:
    from plcc.runtime.arm import ArmEngine
    from plcc.runtime.axis import Axis
    from plcc.runtime.trace import Recorder

ENGINES = ("fast", "arm", "arm-interpreted")


class Plc:
    """Variables are read and written by name, between scans. TIME values are in ms."""

    def __init__(self, project: Project, engine: str = "fast") -> None:
        self.program, self.machine = project.configured, project.machine
        self.warnings = project.warnings
        self.scans = 0
        self._cell = cache(self.program.cell)
        self._held: dict[int, tuple[Cell, bytes]] = {}  # those that the program may overwrite
        self._recorders: list[Recorder] = []
        self._plant: Any = ()
        if self.program.axes or engine != "fast":
            from plcc.runtime.axis import make_plant

            self._plant = make_plant(self.program, self.machine)
        self.engine = running = self._start(engine)
        cells = self._cell  # no reference to self, so that a dropped handle is freed at once
        self._reader = cache(lambda name: reader(cells(name), running.memory))

    def _start(self, engine: str) -> Engine:
        """Each engine is imported only when used: numba alone takes longer than most runs."""
        if engine not in ENGINES:
            remedy = suggest(engine, ENGINES, f"use one of {', '.join(ENGINES)}")
            raise error(Code.UNSUPPORTED, Place(), f"there is no engine {engine!r}", remedy)
        if engine != "fast":
            from plcc.runtime.arm import ArmEngine

            return ArmEngine(self.program, self.machine, self._plant, engine == "arm-interpreted")
        if self.program.axes:
            from plcc.runtime.fast_axes import FastAxesEngine

            return FastAxesEngine(self.program, self.machine, self._plant)
        from plcc.runtime.fast import FastEngine

        return FastEngine(self.program)

    @property
    def arm(self) -> ArmEngine:
        """The engine, if it is the simulated chip."""
        from plcc.runtime.arm import ArmEngine

        if not isinstance(self.engine, ArmEngine):
            raise error(Code.UNSUPPORTED, Place(), "this engine has no chip", 'use engine="arm"')
        return self.engine

    @property
    def time(self) -> float:
        """Simulated seconds since power-up."""
        return self.scans * self.program.period_us / 1e6

    def __getitem__(self, name: str) -> Any:
        return self._reader(name)()

    def __setitem__(self, name: str, value: object) -> None:
        """An input holds its value. Any other variable is written once."""
        cell = self._cell(name)
        self.write(cell, packed(cell, value))

    def write(self, cell: Cell, data: bytes, hold: bool = False) -> None:
        """With `hold`, it is written again before every scan."""
        if cell.constant:
            raise error(Code.READ_ONLY, Place(), f"{cell.name} is a constant", "make it a variable")
        is_input = cell.offset < self.program.bases[Area.OUTPUT]
        if self.program.writes_inputs if is_input else hold:
            self._held[cell.offset] = cell, data
        self.engine.write(cell, data)

    def scan(self, count: int = 1) -> None:
        if not (self._held or self._recorders):
            self.engine.scan(count)
            self.scans += max(count, 0)
            return
        for _ in range(count):
            for cell, data in self._held.values():
                self.engine.write(cell, data)
            self.engine.scan(1)
            for record in self._recorders:
                record(self.scans, self.engine.memory)
            self.scans += 1

    @contextmanager
    def trace(self, path: str | os.PathLike[str]) -> Iterator[None]:
        """Record the scans of a `with` block in a .csv or .vcd file, even if the block fails."""
        from plcc.runtime.trace import recording

        file = ExitStack()
        self._recorders.append(record := file.enter_context(recording(Path(path), self.program)))
        try:
            yield
        finally:
            self._recorders.remove(record)
            file.close()

    def scans_in(self, seconds: float) -> int:
        """How many scans cover `seconds`."""
        if not 0 <= seconds < math.inf:
            raise error(Code.RANGE, Place(), f"cannot run for {seconds} s", "give a time from 0 up")
        return -(-round(seconds * 1e6) // self.program.period_us)

    def run(self, seconds: float) -> None:
        self.scan(self.scans_in(seconds))

    def run_until(self, condition: Callable[[], object], timeout: float = 60) -> None:
        """Scan until `condition()` holds. Raises TimeoutError after `timeout` simulated seconds."""
        __tracebackhide__ = True  # pytest then shows the test's own line
        last = self.scans + self.scans_in(timeout)
        while not condition():
            if self.scans >= last:
                raise TimeoutError(f"the condition did not hold within {timeout:g} simulated s")
            self.scan()

    def preset(self, uptime: float = 0, counts: Mapping[str, int] | None = None) -> None:
        """Start as if the PLC had run for `uptime` seconds, and each axis had come `counts` far."""
        if self.scans:
            raise error(Code.RANGE, Place(), "the PLC is running", "preset before the first scan")
        if any(symbol.name == CLOCK for symbol in self.program.symbols):
            self[CLOCK] = uptime * 1000
        for axis, count in (counts or {}).items():
            self[f"{axis}.Servo.Encoder.Position"] = count * POSITION

    def stats(self) -> Stats:
        """Mean and most cycles and instructions in a scan so far, on the `arm` engine."""
        return self.engine.stats()

    def axis(self, name: str) -> Axis:
        from plcc.runtime.axis import Axis

        axes = self.program.axes
        for index, axis in enumerate(axes):
            if axis.upper() == name.upper():
                return Axis(self._plant, index)
        remedy = suggest(name, axes, f"its axes are: {', '.join(axes) or 'none'}")
        raise error(Code.AXIS, Place(), f"the program has no axis {name}", remedy)
