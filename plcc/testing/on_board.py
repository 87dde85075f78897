"""A test's PLC on a real board: fresh at the start, and safe at the end."""

from __future__ import annotations

from typing import NoReturn

import pytest

from plcc.link.online import MAX_REQUEST, SPAN_BYTES, Command
from plcc.link.port import open_port
from plcc.runtime.board import BoardPlc
from plcc.toolchain import Project

__tracebackhide__ = True

_AT_ONCE = MAX_REQUEST - SPAN_BYTES


class BoardUnderTest(BoardPlc):
    """It scans only when asked, as a simulator does, unless it has axes.

    RETAIN variables start from their initial values, and get the board's own back afterwards.
    """

    def __init__(self, project: Project, port: str) -> None:
        line = open_port(port, project.machine.serial.baud)
        super().__init__(project, line, stepped=not project.configured.axes)
        self._own_values: bytes | None = None

    def begin(self) -> None:
        if self.program.axes:
            self.board.restart(paused=True)  # before the first scan, so no axis has power
        self.board.online.read((each[1:] for each in self.program.retained), self.board.copy)
        self._own_values = bytes(self.board.copy)
        self._set_retained(self.program.image)
        if self.program.axes:
            self.resume()

    def finish(self) -> None:
        """Unlike `close`, it raises if the board could not be stopped."""
        try:
            if self._own_values and self.program.retained:
                self.board.restart(paused=True)
                self._set_retained(self._own_values)
            self.stop()
        finally:
            super().close()

    def close(self) -> None:
        """The port stays open for `finish`."""
        self.stop()

    def _set_retained(self, memory: bytes) -> None:
        for _, start, size in self.program.retained:
            for at in range(start, start + size, _AT_ONCE):
                part = memory[at : min(at + _AT_ONCE, start + size)]
                self.board.online.set(Command.WRITE, [(at, part)])

    def axis(self, name: str) -> NoReturn:
        pytest.skip(f"it needs the simulated carriage of axis {name}, which a board has not")

    @property
    def arm(self) -> NoReturn:
        pytest.skip("it needs the simulated chip")
