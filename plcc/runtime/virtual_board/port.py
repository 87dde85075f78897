"""A pyserial port on a simulated board. Waiting on it is what makes the board's time pass."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import serial

from plcc.runtime.virtual_board.board import SimulatedBoard
from simulator.stm32.chip import PARITIES

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer

LONGEST_WAIT = 60.0  # simulated seconds, for a read with no timeout


class SimulatedPort(serial.SerialBase):
    """Timeouts count simulated seconds. Baud rate and parity matter as they do on a wire."""

    def __init__(self, board: SimulatedBoard, **settings: Any) -> None:
        self.board, self._host, self._plugged_in = board, board.chip.host, True
        super().__init__("simulated", **{"baudrate": board.machine.serial.baud, **settings})

    def open(self) -> None:
        self.is_open = self._plugged_in
        self._reconfigure_port()
        self.reset_input_buffer()

    def close(self) -> None:
        self.is_open = False

    def unplug(self) -> None:
        """Pull the adapter out: a byte under way is cut off, and the port is of no more use."""
        self._plugged_in = False
        self._host.break_off(self.board.time)

    def plug_in(self) -> None:
        """The port can be opened again."""
        self._plugged_in, self.is_open = True, False

    @property
    def in_waiting(self) -> int:
        """Asking takes as long as a byte, so that a loop which polls it comes to an end."""
        self._wait(self._host.byte_seconds)
        return len(self._host.arrived)

    def read(self, size: int = 1) -> bytes:
        seconds = LONGEST_WAIT if self.timeout is None else self.timeout
        if size:
            self._wait(seconds or self._host.byte_seconds, size)
        if self.timeout is None and len(self._host.arrived) < size:
            raise serial.SerialTimeoutException(f"{size} bytes have not come in {seconds:g} s")
        return self._host.take(size)

    def write(self, data: ReadableBuffer, /) -> int:
        self._check()
        self.board.chip.serial_send(data := bytes(data))
        return len(data)

    def flush(self) -> None:
        if self.is_open:  # Python also calls this as it disposes of the port
            self._wait(self._host.sending_for(self.board.time))

    def reset_input_buffer(self) -> None:
        self._check()
        self._host.take()

    def reset_output_buffer(self) -> None:
        self._check()
        self._host.break_off(self.board.time)

    def _wait(self, seconds: float, received: int = 0) -> None:
        self._check()
        self.board.advance(seconds, received)
        self._check()

    def _check(self) -> None:
        if not self._plugged_in:
            raise serial.SerialException("the adapter is unplugged")
        if not self.is_open:
            raise serial.PortNotOpenError

    def _reconfigure_port(self) -> None:
        self._check()
        if (self.bytesize, self.stopbits) != (8, 1) or self.parity not in PARITIES:
            raise serial.SerialException("only 8N1, 8E1 and 8O1 are simulated")
        self.board.chip.set_serial(self.baudrate, self.parity)

    def _update_dtr_state(self) -> None:
        """Only TX and RX are wired."""

    _update_rts_state = _update_dtr_state
