"""Keeps a simulated PLC's time in step with the clock on the wall."""

from __future__ import annotations

import time

from plcc.runtime.plc import Plc

MOST_CATCH_UP = 0.1  # s; time lost beyond this stays lost, so that the machine never races


class Pace:
    """`speed` is simulated seconds per second, and may be changed. A board paces itself."""

    def __init__(self, plc: Plc, speed: float = 1.0) -> None:
        self.plc, self.speed = plc, speed
        self._reached, self._due = plc.time, time.monotonic()

    def lead(self) -> float:
        """Seconds until the next scan is due: 0 if that is now."""
        now, ran = time.monotonic(), max(self.plc.time - self._reached, 0)
        self._reached = self.plc.time
        self._due = max(self._due + ran / self.speed, now - MOST_CATCH_UP)
        return 0 if self.plc.live else max(self._due - now, 0)

    def wait(self) -> None:
        time.sleep(self.lead())

    def start_afresh(self) -> None:
        """Neither make up for a pause, nor wait for the scans that were run during it."""
        self._reached, self._due = self.plc.time, time.monotonic()
