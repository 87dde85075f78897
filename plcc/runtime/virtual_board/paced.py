"""A simulated board on a pseudo-terminal, kept in step with the clock on the wall."""

from __future__ import annotations

import os
import threading
import time
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import TYPE_CHECKING, Self

from plcc.diagnostics import Code, Place, error
from plcc.runtime.virtual_board.board import SimulatedBoard

if TYPE_CHECKING:
    from plcc.runtime.virtual_board.terminal import Terminal

# All in seconds. The board trails the wall clock by one nap, and a client's bytes end the nap.
BUSY_NAP, IDLE_NAP = 0.001, 0.02
BUSY_FOR = 0.25  # after the latest byte
MOST_BEHIND = 0.5  # time lost beyond this stays lost
MOST_QUEUED = 0.1  # then a client that writes faster than the line is held back
BURST_BYTES = 256  # a reply is handed over in one piece, up to this size
BAUD_TOLERANCE = 0.04


class VirtualBoard(SimulatedBoard):
    """Within a `with` block it runs in real time on a thread, and `port` names its serial port."""

    port: str
    _running: Future[None] | None = None

    def __enter__(self) -> Self:
        if not hasattr(os, "openpty"):
            cause = "this system has no pseudo-terminals"
            raise error(Code.PORT, Place(), cause, "use Linux, or SimulatedBoard from Python")
        from plcc.runtime.virtual_board.terminal import Terminal

        self._terminal: Terminal = Terminal(self.machine.serial.baud)
        self.port = self._terminal.name
        self._closing, self._thread = threading.Event(), ThreadPoolExecutor(1)
        self._running = self._thread.submit(self._keep_pace)
        return self

    def __exit__(self, *_: object) -> None:
        self._closing.set()
        self._thread.shutdown()
        self._terminal.close()
        running, self._running = self._running, None
        if running:
            running.result()

    def _wait(self, seconds: float) -> None:
        """For simulated time, which a busy computer may take longer over."""
        if not self._running:
            return self.advance(seconds)
        end, left = self.time + seconds, seconds
        while not wait([self._running], timeout=max(left, BUSY_NAP)).done:
            if (left := end - self.time) <= 0:
                return None
        return self._running.result()

    def _keep_pace(self) -> None:
        host, now = self.chip.host, self.time
        origin, busy_until, behind = time.monotonic() - now, 0.0, False
        while not self._closing.is_set():
            nap = 0 if behind else BUSY_NAP if now < busy_until else IDLE_NAP
            if host.sending_for(now) < MOST_QUEUED:
                request = self._terminal.read(nap)
            else:
                request = b""
                time.sleep(nap)
            with self._lock:
                lag = time.monotonic() - origin - self.time
                origin += max(lag - MOST_BEHIND, 0)
                behind = lag > 2 * IDLE_NAP
                self.advance(min(max(lag, 0), 2 * IDLE_NAP))
                now = self.time
                if request:
                    self._send(request)
                if request or host.arrived:
                    busy_until = now + host.sending_for(now) + BUSY_FOR
                if host.arrived and (len(host.arrived) >= BURST_BYTES or not host.hears(now)):
                    self._terminal.write(host.take())

    def _send(self, request: bytes) -> None:
        if baud := self._terminal.baud:
            self.chip.set_serial(baud)
            if (own := self.chip.firmware_baud) and abs(baud / own - 1) > BAUD_TOLERANCE:
                self._note(f"garbled: the client has {baud} baud, and the firmware {own:.0f}")
        self.chip.serial_send(request)
