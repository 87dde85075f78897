"""A PLC that keeps a journal of what a test does, and the replay of that journal with probes.

A test runs the program as it is flashed, at full speed. Only when it fails, or for coverage, is it
run again on the fast engine with probes. That replay is used only if it ends in the same state.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

from plcc.binary.symbols import Cell
from plcc.diagnostics import PlccError
from plcc.files import read_bytes
from plcc.runtime.plc import Plc
from plcc.toolchain import MACHINE_FILE, Project, open_project

__tracebackhide__ = True

SAMPLED_SCANS = 30_000  # a replay hurries through all but its last scans


@dataclass(eq=False)
class Build:
    paths: Sequence[Path]
    board: str | None
    machine: Path | None
    dialect: str

    @staticmethod
    def of(paths: list[Path], board: str | None, machine: Path | None, dialect: str) -> Build:
        """The same one for as long as the files hold the same."""
        files = [*paths, machine or paths[0].parent / MACHINE_FILE]
        contents = tuple(read_bytes(file) for file in files if file.exists())
        return _build(contents, tuple(paths), board, machine, dialect)

    @cached_property
    def plain(self) -> Project:
        return open_project(self.paths, self.board, self.machine, self.dialect)

    @cached_property
    def probed(self) -> Project:
        return open_project(self.paths, self.board, self.machine, self.dialect, probed=True)


@lru_cache(maxsize=16)
def _build(_contents: tuple[bytes, ...], *arguments: Any) -> Build:
    return Build(*arguments)


@dataclass(slots=True)
class _Step:
    """What a test changed, and how many scans it then ran."""

    writes: list[tuple[str, bytes, bool]] = field(default_factory=list)
    plant: list[tuple[str, int, Any]] = field(default_factory=list)  # a field, an axis, the value
    scans: int = 0


class WatchedPlc(Plc):
    def __init__(self, build: Build, engine: str) -> None:
        super().__init__(build.plain, engine)
        self.build, self.engine_name = build, engine
        self.read_at: dict[str, int] = {}  # the scan count at each name's latest reading
        self.failure: PlccError | None = None
        self._steps = [_Step()]
        self._plant_left = self._plant_bytes()  # as the latest scan left it

    def __repr__(self) -> str:
        return f"<PLC {self.build.paths[0].name} on {self.engine_name}>"

    def __getitem__(self, name: str) -> Any:
        value = super().__getitem__(name)
        self.read_at.pop(name, None)
        self.read_at[name] = self.scans
        return value

    def write(self, cell: Cell, data: bytes, hold: bool = False) -> None:
        super().write(cell, data, hold)
        self._open_step().writes.append((cell.name, data, hold))

    def scan(self, count: int = 1) -> None:
        self._note_plant_changes()
        try:
            super().scan(count)
        except PlccError as fault:
            self.failure = fault
            self._note_scans(count)
            raise
        self._note_scans(count)

    @property
    def last_read(self) -> list[str]:
        """The names that were read after the same scan as the latest, the latest first."""
        latest = max(self.read_at.values(), default=0)
        return [name for name, scan in reversed(self.read_at.items()) if scan == latest]

    @property
    def written(self) -> list[str]:
        return list(dict.fromkeys(name for step in self._steps for name, _, _ in step.writes))

    def replay(self, sample: Callable[[Plc], None] | None = None) -> Plc | None:
        """A probed PLC that has been through the same, or None if it came out differently."""
        self._note_plant_changes()
        twin = Plc(self.build.probed)
        first_sampled = sum(step.scans for step in self._steps) - (SAMPLED_SCANS if sample else 0)
        for step in self._steps:
            for name, data, hold in step.writes:
                twin.write(twin.program.cell(name), data, hold)
            for member, axis, value in step.plant:
                twin._plant[member][axis] = value
            end = twin.scans + step.scans
            with suppress(PlccError):
                twin.scan(min(first_sampled, end) - twin.scans if sample else step.scans)
                while sample and twin.scans < end:
                    twin.scan()
                    sample(twin)
        names = [*(cell.name for cell in self.program.variables), *self.read_at]
        return twin if _state(twin, names) == _state(self, names) else None

    def _open_step(self) -> _Step:
        if self._steps[-1].scans:
            self._steps.append(_Step())
        return self._steps[-1]

    def _note_scans(self, count: int) -> None:
        self._steps[-1].scans += max(count, 0)
        self._plant_left = self._plant_bytes()

    def _plant_bytes(self) -> bytes:
        return bytes(self._plant.tobytes()) if self.program.axes else b""

    def _note_plant_changes(self) -> None:
        """Whatever an axis's handle does, it does to the plant's records."""
        if (now := self._plant_bytes()) != self._plant_left:
            import numpy as np

            before = np.frombuffer(self._plant_left, self._plant.dtype)
            self._open_step().plant += (
                (member, axis, record[member].copy())
                for axis, record in enumerate(self._plant)
                for member in self._plant.dtype.names
                if record[member].tobytes() != before[axis][member].tobytes()
            )
            self._plant_left = now


def _state(plc: Plc, names: list[str]) -> list[object]:
    cells, memory = map(plc.program.cell, names), plc.engine.memory
    values = (bytes(memory[cell.offset : cell.offset + cell.size]) for cell in cells)
    return [*values, *(plc.axis(name).position for name in plc.program.axes)]
