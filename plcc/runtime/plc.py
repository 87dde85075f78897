"""The handle on a running PLC."""

from __future__ import annotations

import math
import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from plcc.binary.symbols import CLOCK, Cell
from plcc.diagnostics import Code, Diagnostic, Place, PlccError, error, suggest
from plcc.il.types import BOOL, Area
from plcc.link.status import MAX_FORCED_BYTES, MAX_FORCES, TOO_MANY_FORCES
from plcc.machine.axis.scale import POSITION
from plcc.runtime import ENGINES
from plcc.runtime.engine import Engine, Stats
from plcc.runtime.stopping import STOPPED, notices
from plcc.runtime.values import packed, packer, reader
from plcc.toolchain import Project, collector_paused

if TYPE_CHECKING:
    from plcc.runtime.arm import ArmEngine
    from plcc.runtime.axis import Axis
    from plcc.runtime.trace import Recorder

ANALOG_FULL_SCALE = 4095


class Plc:
    """Variables are read and written by name, between scans. TIME values are in ms."""

    live = False  # whether it is a board, which runs in real time

    def __init__(self, project: Project, engine: str | Engine = "fast") -> None:
        self.program, self.machine = project.configured, project.machine
        self.warnings = [*project.warnings, *_planning_warnings(project)]
        self.scans = 0
        self._cell = cache(self.program.cell)
        self._inputs_end = self.program.bases[Area.OUTPUT]
        self._analog = {self._cell(at).offset for at in self.machine.analog(self.program)}
        self._levels: dict[int, tuple[Cell, bytes]] = {}  # of the inputs that have been written
        self._held: dict[int, tuple[Cell, bytes]] = {}  # those that the program may overwrite
        self._forced: dict[int, Cell] = {}
        self._unpressed: dict[int, bytes] = {}
        self._recorders: list[Recorder] = []
        self._plant: Any = ()
        self.engine = running = self._start(engine) if isinstance(engine, str) else engine
        cells = self._cell  # no reference to self, so that a dropped handle is freed at once
        self._reader = cache(lambda name: reader(cells(name), running.memory))
        self._packer = cache(lambda name: (cells(name), packer(cells(name))))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """A simulator holds nothing that needs it."""

    @collector_paused()
    def _start(self, engine: str) -> Engine:
        """Each engine is imported only when used: numba alone takes longer than most runs."""
        if engine not in ENGINES:
            remedy = suggest(engine, ENGINES, f"use one of {', '.join(ENGINES)}")
            raise error(Code.UNSUPPORTED, Place(), f"there is no engine {engine!r}", remedy)
        if self.program.axes or engine != "fast":
            from plcc.runtime.plant import make_plant

            self._plant = make_plant(self.program, self.machine)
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
        cell, pack = self._packer(name)
        self.write(cell, pack(value))

    def read(self, names: Iterable[str]) -> dict[str, Any]:
        return {name: self[name] for name in names}

    def update(self, values: Mapping[str, object]) -> None:
        """Write all of them between the same two scans, or none."""
        for cell, data in self._pack_all(values):
            self.write(cell, data)

    def write(self, cell: Cell, data: bytes, hold: bool = False) -> None:
        """With `hold`, it is written again before every scan."""
        _, _, offset, constant = cell
        if constant or self._analog:
            self._check(cell, data)
        if offset < self._inputs_end:
            self._levels[offset] = cell, data
            hold = self.program.writes_inputs
        elif stopped := self.engine.stopped:  # a restart would undo the write
            raise PlccError(stopped)
        if hold:
            self._held[offset] = cell, data
        if offset not in self._forced:
            self.engine.write(cell, data)

    def _pack_all(self, values: Mapping[str, object]) -> list[tuple[Cell, bytes]]:
        writes = [(cell := self._cell(name), packed(cell, value)) for name, value in values.items()]
        for cell, data in writes:
            self._check(cell, data)
        return writes

    def _check(self, cell: Cell, data: bytes) -> None:
        if cell.constant:
            raise error(Code.READ_ONLY, Place(), f"{cell.name} is a constant", "make it a variable")
        if cell.offset in self._analog and int.from_bytes(data, "little") > ANALOG_FULL_SCALE:
            cause = f"{cell.name} is an analogue input, which reads 0 to {ANALOG_FULL_SCALE}"
            raise error(Code.RANGE, Place(), cause, "give a value in that range")

    def force(self, name: str, value: object) -> None:
        """Hold a variable at a value, over the program and the pins, until release or a stop."""
        cell, data = self._force_of(name, value)
        self.engine.force(cell, data)
        self._forced[cell.offset] = cell
        self._unpressed.pop(cell.offset, None)

    def press(self, name: str, value: bool = True) -> None:
        """Force a BOOL, as a push button does: a board lets go after 1 s with no request."""
        cell, _ = self._press_of(name, value)
        before = self._unpressed.get(cell.offset, packed(cell, self[name]))
        self.force(name, value)
        self._unpressed[cell.offset] = before

    def _press_of(self, name: str, value: bool) -> tuple[Cell, bytes]:
        cell, data = self._force_of(name, value)
        if cell.type is not BOOL:
            raise error(Code.TYPE, Place(), f"{cell.name} is no BOOL to press", "force it instead")
        if any(0 <= cell.offset - offset < size for _, offset, size in self.program.retained):
            cause = f"{cell.name} is retained, so a press of it would outlast a power cut"
            raise error(Code.UNSUPPORTED, Place(), cause, "move it out of RETAIN")
        return cell, data

    def _force_of(self, name: str, value: object) -> tuple[Cell, bytes]:
        ((cell, data),) = self._pack_all({name: value})
        # A block writes its outputs only as they change, so a forced one would outlast its release.
        if self.program.belongs_to_library(name) or len(data) > MAX_FORCED_BYTES:
            cause = f"{cell.name} is a string, or part of an axis or a library block"
            remedy = "force a variable that it is wired to"
            raise error(Code.UNSUPPORTED, Place(), f"{cause}, and cannot be forced", remedy)
        if stopped := self.engine.stopped:
            raise PlccError(stopped)
        if cell.offset not in self._forced and len(self._forced) >= MAX_FORCES:
            raise PlccError(TOO_MANY_FORCES)
        return cell, data

    def release(self, name: str | None = None) -> None:
        """One force, or all. An input or a button goes back, and any other keeps its value."""
        for offset in [self._cell(name).offset] if name else list(self._forced):
            if cell := self._forced.pop(offset, None):
                self.engine.release(cell)
                if offset < self._inputs_end:
                    self.engine.write(*self._level_of(cell))
                elif offset in self._unpressed:
                    self.engine.write(cell, self._unpressed.pop(offset))

    def _level_of(self, cell: Cell) -> tuple[Cell, bytes]:
        initial = self.program.image[cell.offset : cell.offset + cell.size]
        return self._levels.get(cell.offset, (cell, initial))

    @property
    def forces(self) -> dict[str, Any]:
        return self.read(cell.name for cell in self._forced.values()) if self.running else {}

    @property
    def running(self) -> bool:
        return self.engine.stopped is None

    @property
    def fault(self) -> Diagnostic | None:
        """What stopped the PLC, unless it was told to stop."""
        return None if (stopped := self.engine.stopped) is STOPPED else stopped

    @property
    def notices(self) -> list[Diagnostic]:
        """What is amiss with the chip, though it does not stop the PLC."""
        return notices(status) if (status := getattr(self.engine, "status", None)) else []

    def stop(self) -> None:
        """Bring the axes to rest, and turn the outputs off."""
        self.engine.stop()

    def restart(self) -> None:
        """Stop, and start as at power-up: only RETAIN variables are kept, and forces are gone."""
        self.stop()
        self.engine.restart()
        self._forced.clear()
        self._unpressed.clear()
        for cell, data in self._levels.values():
            self.engine.write(cell, data)

    def pause(self) -> None:
        """Scan only when asked to, as a simulator always does."""

    def resume(self) -> None:
        """Let a board scan by itself again."""

    def scan(self, count: int = 1) -> None:
        if not (self._held or self._recorders):
            self.engine.scan(count)
            self.scans += count if count > 0 else 0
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
        if self.program.clock:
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


def _planning_warnings(project: Project) -> list[Diagnostic]:
    """The fast engine plans moves in no time, so it would not show that a chip cannot."""
    if not project.program.axes:
        return []
    from plcc.timing.planning import planning_problems

    problems = planning_problems(project.configured, project.machine)
    return [replace(each, severity="warning") for each in problems]
