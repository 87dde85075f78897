"""Serial ports: opening one or saying why not, its parity, and reading with a time limit."""

from __future__ import annotations

import errno
import os
import sys

import serial

from plcc.diagnostics import Code, Place, error

if sys.platform == "win32":
    _SettingRefused = serial.SerialException
else:
    from termios import error as _SettingRefused

PORT_LOST = (OSError, _SettingRefused)  # what pyserial raises once the adapter is unplugged
TIMEOUT = 1.0  # seconds, until a caller sets its own
BITS_PER_BYTE = 11  # with start, parity and stop

_PERMISSIONS = "on Linux, run `sudo usermod -aG dialout $USER` and log in again"
_CHOOSE = "plug the adapter in, and take its name from `plcc ports`"
_IN_USE = ("another program is using it", "close that program, such as plcc monitor or plcc view")
_REASONS = {
    errno.ENOENT: ("there is no such port", _CHOOSE),
    errno.EACCES: ("you have no permission to use it", _PERMISSIONS),
    errno.EAGAIN: _IN_USE,
    errno.EBUSY: _IN_USE,
}


def open_port(name: str, baud: int) -> serial.Serial:
    """At 8N1, for this program alone."""
    port = serial.Serial(baudrate=baud, timeout=TIMEOUT, write_timeout=TIMEOUT, exclusive=True)
    port.port = name
    port.dtr = port.rts = False  # some boards wire these to reset and BOOT0
    try:
        port.open()
    except OSError as problem:
        # Without a number, the text is all that pyserial keeps of the cause.
        words = os.strerror(problem.errno) if problem.errno else str(problem)
        unknown = f"it does not work as a serial port ({words})", _CHOOSE
        cause, remedy = _REASONS.get(problem.errno or 0, unknown)
        raise error(Code.PORT, Place(name), f"cannot open the port: {cause}", remedy) from None
    return port


def set_parity(port: serial.Serial, parity: str) -> None:
    """A pseudo-terminal has none, and passes whole bytes without it."""
    try:
        port.parity = parity
    except _SettingRefused:
        port.parity = serial.PARITY_NONE


def listen(port: serial.Serial, size: int, seconds: float) -> bytes:
    """Up to `size` bytes, waiting `seconds` longer than they take on the line."""
    port.timeout = seconds + size * BITS_PER_BYTE / port.baudrate
    return port.read(size)
