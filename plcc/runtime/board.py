"""The handle on a real board, over its serial line."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from plcc.backend.firmware import StopReason
from plcc.backend.firmware.tables import build_id
from plcc.binary.symbols import Cell
from plcc.diagnostics import Code, Diagnostic, Place, PlccError, error
from plcc.il.types import String
from plcc.link.online import Command, Online, WrongState
from plcc.link.status import MAX_FORCES, Status
from plcc.runtime.engine import Stats
from plcc.runtime.plc import Plc
from plcc.runtime.stopping import explain_stop, notices
from plcc.runtime.values import reader
from plcc.toolchain import Project

if TYPE_CHECKING:
    from plcc.runtime.axis import Axis

_RESTARTED = Diagnostic(
    Code.STOPPED,
    Place(),
    "the board has restarted, so its forces, and all values but the RETAIN ones, are gone",
    "check its supply, and start over",
)


class BoardEngine:
    def __init__(self, project: Project, port: Any) -> None:
        self._program, self._machine = project.configured, project.machine
        build = build_id(self._program, self._machine)
        self.online = Online(port, self._machine.serial.unit, build)
        self.copy = bytearray(self._program.image)  # each part as it was last read
        self._latest = self._greet(self.online.status())
        self.restarted = False  # by itself, and no scan has yet said so
        self.scans = 0  # since it was opened, when it was last asked

    def status(self) -> Status:
        before, now = self._latest, self.online.status()
        if now.running and not (now.greeted and before.running and now.scans >= before.scans):
            self.restarted = True
        self.scans += max(now.scans - before.scans, 0)
        self._latest = self._greet(now)
        return now

    def _greet(self, status: Status) -> Status:
        """A board that has forgotten this has restarted, however long it has run since."""
        if status.running and not status.greeted:
            with suppress(WrongState):
                self.online.ask(Command.GREET)
        return status

    @property
    def memory(self) -> memoryview:
        self.online.read([(0, len(self.copy))], self.copy)
        return memoryview(self.copy)

    def read(self, cells: Mapping[str, Cell]) -> dict[str, Any]:
        self.online.read(((cell.offset, cell.size) for cell in cells.values()), self.copy)
        memory = memoryview(self.copy)
        return {name: reader(cell, memory)() for name, cell in cells.items()}

    @property
    def stopped(self) -> Diagnostic | None:
        return self._why_stopped(self.status())

    @contextmanager
    def while_running(self) -> Iterator[Online]:
        try:
            yield self.online
        except WrongState as refusal:
            raise PlccError(self.stopped or refusal.diagnostics[0]) from None

    def set(self, command: Command, writes: Iterable[tuple[Cell, bytes]]) -> None:
        with self.while_running() as online:
            online.set(command, ((cell.offset, data) for cell, data in writes))

    def write(self, cell: Cell, data: bytes) -> None:
        self.set(Command.WRITE, [(cell, data)])

    def force(self, cell: Cell, data: bytes) -> None:
        self.set(Command.FORCE, [(cell, data)])

    def release(self, cell: Cell) -> None:
        with suppress(WrongState):  # a stop has released it
            self.online.release([(cell.offset, cell.size)])

    def scan(self, count: int) -> None:
        status = start = self.status()
        if start.paused and count > 0:
            with self.while_running() as online:
                online.pause_at(start.scans + count)
        while status.running and not self.restarted and status.scans < start.scans + count:
            status = self.status()
        if stopped := self._why_stopped(status):
            self.stop()  # waits until it is safe
            raise PlccError(stopped)
        if self.restarted:
            self.restarted = False
            raise PlccError(_RESTARTED)

    def stop(self) -> None:
        self._latest = self.online.stop()

    def restart(self, paused: bool = False) -> None:
        self._latest, self.restarted = self._greet(self.online.restart(paused)), False

    def stats(self) -> Stats:
        """Empty where the chip has no cycle counter, as in QEMU."""
        status = self.status()
        cycles = {"mean": status.total_cycles / max(status.scans, 1), "max": status.most_cycles}
        return {"scan_cycles": cycles} if status.most_cycles else {}

    def _why_stopped(self, status: Status) -> Diagnostic | None:
        if status.running:
            return None
        return explain_stop(StopReason(status.reason), status.site, self._program, self._machine)


class BoardPlc(Plc):
    """Setting an input forces it until `close`, since the host cannot drive its pin."""

    live = True

    def __init__(self, project: Project, port: Any, stepped: bool = False) -> None:
        self._port, self._stepped = port, False
        try:
            self.board = BoardEngine(project, port)
            super().__init__(project, self.board)
            if stepped:
                self._refuse_to_pause_axes()
                self._stepped = True
                self.restart()
        except BaseException:
            port.close()
            raise
        self._pinned = self._analog | {
            self._cell(at).offset for at in self.machine.wired(self.program)
        }

    def close(self) -> None:
        """Undoes the inputs that were set. A PLC that this handle has paused is stopped."""
        with suppress(PlccError):
            if self._stepped:
                self.stop()
            cells = [cell for cell, _ in self._levels.values()]
            self._levels.clear()
            self._let_go(cells)
        self._port.close()

    def __getitem__(self, name: str) -> Any:
        return self.read([name])[name]

    def read(self, names: Iterable[str]) -> dict[str, Any]:
        return self.board.read({name: self._cell(name) for name in names})

    def update(self, values: Mapping[str, object]) -> None:
        self._write_all(self._pack_all(values))

    def write(self, cell: Cell, data: bytes, hold: bool = False) -> None:
        self._check(cell, data)
        self._write_all([(cell, data)])

    def _write_all(self, writes: list[tuple[Cell, bytes]]) -> None:
        """Inputs that a write would not hold are forced, which takes a frame of its own."""
        inputs = [(cell, data) for cell, data in writes if cell.offset < self._inputs_end]
        forced = [e for e in inputs if e[0].offset in self._pinned or self.program.writes_inputs]
        written = [each for each in writes if each not in forced]
        if forced and written and not self._stepped:
            cause = f"{forced[0][0].name} has a pin, so it cannot be set along with the others"
            raise error(Code.UNSUPPORTED, Place(), cause, "set it by itself")
        written = [(cell, _without_padding(cell, data)) for cell, data in written]
        self._levels |= {cell.offset: (cell, data) for cell, data in inputs}
        if forced and self._forced:
            self._forget_ended_forces()
            forced = [each for each in forced if each[0].offset not in self._forced]
        for command, some in ((Command.FORCE, forced), (Command.WRITE, written)):
            if some:
                self.board.set(command, some)

    def _forget_ended_forces(self) -> None:
        """A restart or another handle may have ended them."""
        held = {offset for offset, _ in self.board.online.forces()}
        self._forced = {offset: cell for offset, cell in self._forced.items() if offset in held}

    def _force_of(self, name: str, value: object) -> tuple[Cell, bytes]:
        if len(self._forced) >= MAX_FORCES:
            self._forget_ended_forces()
        return super()._force_of(name, value)

    def press(self, name: str, value: bool = True) -> None:
        self.board.set(Command.PRESS, [self._press_of(name, value)])

    def release(self, name: str | None = None) -> None:
        """Whoever made the force. An input that this handle has set goes back to its pin."""
        forced = self._forced_cells()
        self._let_go([c for c in forced if name is None or c.offset == self._cell(name).offset])

    def _let_go(self, cells: list[Cell]) -> None:
        for cell in cells:
            self.board.release(cell)
            self._forced.pop(cell.offset, None)
            if cell.offset in self._pinned:
                self._levels.pop(cell.offset, None)
            elif cell.offset < self._inputs_end and self.running:
                self.board.write(*self._level_of(cell))

    @property
    def forces(self) -> dict[str, Any]:
        return self.board.read({cell.name: cell for cell in self._forced_cells()})

    def _forced_cells(self) -> list[Cell]:
        return [self.program.cell_at(offset) for offset, _ in self.board.online.forces()]

    @property
    def notices(self) -> list[Diagnostic]:
        return (
            notices(self.board.status())
            + [replace(_RESTARTED, severity="warning")] * self.board.restarted
        )

    def restart(self) -> None:
        self.board.restart(paused=self._stepped)
        self._forced.clear()
        levels, self._levels = self._levels, {}
        if self._stepped:  # as on a simulator, whose inputs are the world outside
            for level in levels.values():
                self.write(*level)

    def pause(self) -> None:
        self._refuse_to_pause_axes()
        with self.board.while_running() as online:
            online.pause_at(self.board.status().scans)
        self._stepped = True

    def resume(self) -> None:
        self._stepped = False
        with self.board.while_running() as online:
            online.ask(Command.RESUME)

    def _refuse_to_pause_axes(self) -> None:
        if self.program.axes:
            cause = "a board with axes cannot pause, since they would move on with no logic"
            raise error(Code.UNSUPPORTED, Place(), cause, "stop it, or step it on a simulator")

    def scan(self, count: int = 1) -> None:
        """Waits for at least so many. Unless it is paused, a trace has only those that it saw."""
        end = self.board.scans + count
        if not self._recorders:
            self.board.scan(count)
        while self._recorders and self.board.scans < end:
            self.board.scan(1)
            memory = self.board.memory
            for record in self._recorders:
                record(self.board.scans - 1, memory)
        self.scans = self.board.scans

    def run_until(self, condition: Callable[[], object], timeout: float = 60) -> None:
        self.scan(0)  # the board has gone on since it was last asked
        super().run_until(condition, timeout)

    def axis(self, name: str) -> Axis:
        cause = "only a simulator knows where a carriage truly is"
        raise error(
            Code.UNSUPPORTED, Place(), cause, f"read {name}.Position, which is the encoder's"
        )


def _without_padding(cell: Cell, data: bytes) -> bytes:
    """A string ends at its first 0, and the whole of one may not fit a frame."""
    if isinstance(cell.type, String):
        return data[: len(data.rstrip(b"\0")) + 2 * cell.type.unit.size - 1]
    return data
