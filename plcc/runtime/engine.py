"""What the Plc handle needs from whatever runs the program."""

from __future__ import annotations

from typing import Protocol

from plcc.binary.symbols import Cell
from plcc.diagnostics import Diagnostic

Stats = dict[str, dict[str, float]]


class Engine(Protocol):
    @property
    def memory(self) -> memoryview:
        """PLC memory, to be read between scans."""

    @property
    def stopped(self) -> Diagnostic | None:
        """Why it does not run."""

    def write(self, cell: Cell, data: bytes) -> None:
        """Set a variable. An input that has a pin is driven through that pin."""

    def scan(self, count: int) -> None:
        """Run whole scan periods. After a fault, outputs are off and every call raises it."""

    def force(self, cell: Cell, data: bytes) -> None:
        """Set a variable now, and before and after every scan."""

    def release(self, cell: Cell) -> None: ...

    def stop(self) -> None:
        """Bring the axes to rest, and turn the outputs off."""

    def restart(self) -> None:
        """After a stop, start afresh but for the RETAIN variables."""

    def stats(self) -> Stats:
        """Empty where the engine counts no cycles."""
