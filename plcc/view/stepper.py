"""A controller's run, stepped between the page's own turns."""

from __future__ import annotations

import time
from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from plcc.diagnostics import Diagnostic, PlccError

if TYPE_CHECKING:
    from plcc.controllers.interface import Display

LONGEST_TURN = 0.1  # s; held buttons are not attended to during a controller's


class Stepper:
    """Each of `steps` scans the PLC. There are none under plcc view."""

    def __init__(self, steps: Iterator[Display] | None = None) -> None:
        self.steps = steps  # None once they have ended
        self.display: Display | None = None
        self.failed = False
        self.unheeded: tuple[Diagnostic, ...] = ()  # why it failed, until the PLC is restarted
        self._encoded: tuple[Display | None, object] = None, None
        self._rested_at = time.monotonic()

    def step(self) -> None:
        try:
            if self.steps and (display := next(self.steps, None)):
                self.display = display
            else:
                self.steps = None
        except PlccError as failure:
            self.steps, self.failed, self.unheeded = None, True, tuple(failure.diagnostics)
            status = "ended early; run plcc drive again"
            self.display = self.display and replace(self.display, status=status)

    def take_turn(self) -> None:
        """Has a board's serial line for a step, or for as long as the page has just had it."""
        now = time.monotonic()
        end = now + min(now - self._rested_at, LONGEST_TURN)
        self.step()
        while self.steps and time.monotonic() < end:
            self.step()
        self._rested_at = time.monotonic()

    def encode(self, display: Display) -> object:
        """Once, however many pages are open."""
        from plcc.view.display import describe_display

        if self._encoded[0] is not display:
            self._encoded = display, describe_display(display)
        return self._encoded[1]
