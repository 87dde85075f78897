"""The board's side of a pseudo-terminal, which clients open and close as they please."""

from __future__ import annotations

import os
import select
import termios
import time
import tty
from contextlib import suppress

import serial

_BAUD_RATES = {
    getattr(termios, f"B{baud}"): baud
    for baud in serial.SerialBase.BAUDRATES
    if hasattr(termios, f"B{baud}")
}
CHUNK_BYTES = 1024


class Terminal:
    def __init__(self, baud: int) -> None:
        self._master, slave = os.openpty()
        self.name = os.ttyname(slave)
        tty.setraw(slave)
        settings = termios.tcgetattr(slave)
        settings[tty.ISPEED] = settings[tty.OSPEED] = getattr(termios, f"B{baud}")
        termios.tcsetattr(slave, termios.TCSANOW, settings)
        os.close(slave)  # so that a read tells whether a client has it open
        os.set_blocking(self._master, False)
        self._unread = False  # a client may have left bytes behind

    @property
    def baud(self) -> int | None:
        """As the client has set it, if that is a standard rate."""
        return _BAUD_RATES.get(termios.tcgetattr(self._master)[tty.OSPEED])

    def read(self, timeout: float) -> bytes:
        if not select.select([self._master], [], [], timeout)[0]:
            return b""
        try:
            return os.read(self._master, CHUNK_BYTES)
        except BlockingIOError:
            return b""
        except OSError:  # no client
            self._discard_unread()
            time.sleep(timeout)
            return b""

    def write(self, data: bytes) -> None:
        """What a client does not read in time is lost, as on a real port."""
        self._unread = True
        with suppress(OSError):
            os.write(self._master, data)

    def close(self) -> None:
        os.close(self._master)

    def _discard_unread(self) -> None:
        if self._unread:
            self._unread = False
            with suppress(OSError, termios.error):
                slave = os.open(self.name, os.O_RDWR | os.O_NOCTTY | os.O_NONBLOCK)
                termios.tcflush(slave, termios.TCIFLUSH)
                os.close(slave)
