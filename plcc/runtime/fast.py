"""The fast engine: the program as machine code for this computer."""

from __future__ import annotations

from plcc.backend.host import HostCode
from plcc.binary.program import Program
from plcc.binary.symbols import Cell
from plcc.diagnostics import Diagnostic, PlccError
from plcc.runtime.engine import Stats

_SCANS_AT_ONCE = 100_000  # Python sees Ctrl-C only between calls


class FastEngine:
    def __init__(self, program: Program) -> None:
        self.program = program
        self.code = HostCode(program)
        self.memory = self.code.memory
        self._fault: Diagnostic | None = None

    def write(self, cell: Cell, data: bytes) -> None:
        self.memory[cell.offset : cell.offset + len(data)] = data

    def scan(self, count: int) -> None:
        while count > 0 and not self._fault:
            self._fault = self._run(min(count, _SCANS_AT_ONCE))
            count -= _SCANS_AT_ONCE
        if self._fault:
            raise PlccError(self._fault)

    def stats(self) -> Stats:
        return {}

    def _run(self, count: int) -> Diagnostic | None:
        """After a fault, which it returns, the outputs are off."""
        if site := self.code.run(count):
            self.code.stop()
            return self.program.fault(site)
        return None
