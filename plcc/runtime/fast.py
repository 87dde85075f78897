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


class FastEngine:
    def __init__(self, program: Program) -> None:
        self.program = program
        self.code = HostCode(program)
        self.memory = self.code.memory
        self.stopped: Diagnostic | None = None
        self._forces: dict[Cell, bytes] = {}
        self._retained = b""  # memory, from before the outputs were cleared

    def write(self, cell: Cell, data: bytes) -> None:
        self.memory[cell.offset : cell.offset + len(data)] = data

    def scan(self, count: int) -> None:
        while count > 0 and not self.stopped:
            if self._forces:
                self._apply_forces()
                self.stopped = self._run(1)
                self._apply_forces()
                count -= 1
            else:
                self.stopped = self._run(count if count < _SCANS_AT_ONCE else _SCANS_AT_ONCE)
                count -= _SCANS_AT_ONCE
        if self.stopped:
            raise PlccError(self.stopped)

    def force(self, cell: Cell, data: bytes) -> None:
        self._forces[cell] = data
        self._apply_forces()

    def release(self, cell: Cell) -> None:
        self._forces.pop(cell, None)

    def stop(self) -> None:
        self.stopped = self.stopped or self._stop(StopReason.COMMAND, 0)

    def restart(self) -> None:
        self.memory[:] = self.program.image
        for _, offset, size in self.program.retained:
            self.memory[offset : offset + size] = self._retained[offset : offset + size]
        self.stopped = None

    def stats(self) -> Stats:
        return {}

    def _apply_forces(self) -> None:
        for cell, data in self._forces.items():
            self.write(cell, data)

    def _run(self, count: int) -> Diagnostic | None:
        """After a fault, which it returns, the outputs are off."""
        site = self.code.run(count)
        return self._stop(StopReason.PLC_FAULT, site) if site else None

    def _stop(self, reason: int, site: int) -> Diagnostic:
        self._turn_off()
        return self.program.fault(site) if site else STOPPED

    def _turn_off(self) -> None:
        self._retained = bytes(self.memory)
        self._forces.clear()
        self.code.stop()
