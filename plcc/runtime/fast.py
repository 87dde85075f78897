"""The fast engine: the program as machine code for this computer."""

from __future__ import annotations

from plcc.backend.firmware import StopReason
from plcc.backend.host import HostCode
from plcc.binary.program import Program
from plcc.binary.symbols import Cell
from plcc.diagnostics import Diagnostic, PlccError
from plcc.runtime.engine import Stats
from plcc.runtime.stopping import STOPPED

_SCANS_AT_ONCE = 100_000  # Python sees Ctrl-C only between calls

Ending = tuple[int, int]  # a StopReason, and the site of a fault
NONE, PLC_FAULT = StopReason.NONE.value, StopReason.PLC_FAULT.value


class FastEngine:
    def __init__(self, program: Program) -> None:
        self.program = program
        self.code = HostCode(program)
        self.memory = self.code.memory
        self.stopped: Diagnostic | None = None
        self._forces: dict[int, bytes] = {}
        self._state: list[memoryview] = [self.memory]  # all that scans change
        self._retained = program.image  # memory as the last whole scan left it

    def write(self, cell: Cell, data: bytes) -> None:
        self.memory[cell.offset : cell.offset + len(data)] = data

    def scan(self, count: int) -> None:
        while count > 0 and not self.stopped:
            scans = 1 if self._forces else count if count < _SCANS_AT_ONCE else _SCANS_AT_ONCE
            with_care = self._forces or self.program.retained
            reason, site = self._run_with_care(scans) if with_care else self._run(scans)
            if reason:
                self.stopped = self._stop(reason, site)
            count -= scans
        if self.stopped:
            raise PlccError(self.stopped)

    def force(self, cell: Cell, data: bytes) -> None:
        self._forces[cell.offset] = data
        self._apply_forces()

    def release(self, cell: Cell) -> None:
        self._forces.pop(cell.offset, None)

    def stop(self) -> None:
        if not self.stopped:
            self._retained = bytes(self.memory)
            self.stopped = self._stop(StopReason.COMMAND, 0)

    def restart(self) -> None:
        self.memory[:] = self.program.image
        for _, offset, size in self.program.retained:
            self.memory[offset : offset + size] = self._retained[offset : offset + size]
        self.stopped = None

    def stats(self) -> Stats:
        return {}

    def _apply_forces(self) -> None:
        for offset, data in self._forces.items():
            self.memory[offset : offset + len(data)] = data

    def _run(self, count: int) -> Ending:
        site = self.code.run(count)
        return PLC_FAULT if site else NONE, site

    def _run_with_care(self, count: int) -> Ending:
        """Half a scan must not be retained, so scans that end in a fault are run again singly."""
        self._apply_forces()
        before = [bytes(part) for part in self._state] if count > 1 else []
        ending = self._run(count)
        if not ending[0]:
            self._apply_forces()
            self._retained = bytes(self.memory)
        elif before:
            for part, data in zip(self._state, before, strict=True):
                part[:] = data
            endings = (self._run_with_care(1) for _ in range(count))
            ending = next((each for each in endings if each[0]), (NONE, 0))
        return ending

    def _stop(self, reason: int, site: int) -> Diagnostic:
        self._turn_off()
        return self.program.fault(site) if site else STOPPED

    def _turn_off(self) -> None:
        self._forces.clear()
        self.code.stop()
