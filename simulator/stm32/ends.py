"""An end of the serial line that Python holds: the host's, or the bootloader's."""

from __future__ import annotations

import functools
from typing import Any

import numpy as np

from simulator.stm32.wire import LONGEST_FRAME, NO_PARITY, RING, levels_of


@functools.cache
def _levels(parity: int) -> Any:
    return np.array([levels_of(byte, 8 + (parity != NO_PARITY), parity) for byte in range(256)])


class End:
    """Sends bytes of eight bits on one wire of `serial`, and takes in those of the other."""

    def __init__(self, serial: Any, sends_on: str, listens_on: str) -> None:
        self._serial, self._out, self._in = serial, serial[sends_on], serial[listens_on]
        self._unsent = bytearray()  # that the wire has no room for yet
        self._arrived = bytearray()
        self._drained = 0
        self.bit_seconds, self.parity = 0.0, NO_PARITY

    def set_framing(self, bit_seconds: float, parity: int) -> None:
        self.bit_seconds, self.parity = bit_seconds, parity
        self._in["receiver"] = bit_seconds, 8 + (parity != NO_PARITY), parity
        self._serial["cycle"] = 0

    @property
    def byte_seconds(self) -> float:
        return (10 + (self.parity != NO_PARITY)) * self.bit_seconds

    def sending_for(self, now: float) -> float:
        """How long it will be until all that was sent has left."""
        return max(float(self._out["free"]) - now, 0) + len(self._unsent) * self.byte_seconds

    def hears(self, now: float) -> bool:
        """Whether the other end is still sending."""
        return float(self._in["free"]) > now

    def send(self, data: bytes, now: float) -> None:
        """Call it with no data now and then, to keep a long queue moving."""
        self._unsent += data
        if not self._unsent:
            return
        wire, start = self._out, max(float(self._out["free"]), now)
        room = max(RING - RING // 16 - int((start - now) / self.byte_seconds), 0)
        values = np.frombuffer(self._unsent[:room], np.uint8)
        del self._unsent[:room]
        order = np.arange(len(values))
        frames, slots = wire["frames"], (wire["sent"] + order) % RING
        frames["start"][slots] = start + order * self.byte_seconds
        frames["bit_seconds"][slots] = self.bit_seconds
        frames["levels"][slots] = _levels(self.parity)[values]
        wire["sent"] += len(values)
        wire["free"] = start + len(values) * self.byte_seconds
        self._serial["cycle"] = 0

    def break_off(self, now: float) -> None:
        """The wire goes high at once, even in the middle of a byte."""
        wire = self._out
        self._unsent.clear()
        while wire["sent"] > wire["oldest"]:
            frame = wire["frames"][(wire["sent"] - 1) % RING]
            if frame["start"] < now:
                bits_out = round((now - frame["start"]) / frame["bit_seconds"])
                frame["levels"] |= -1 << min(bits_out, LONGEST_FRAME)
                break
            wire["sent"] -= 1
        wire["free"], self._serial["cycle"] = now, 0

    @property
    def arrived(self) -> bytearray:
        """What has come in. Delete from it what has been used."""
        received = int(self._in["received"])
        if received > self._drained:
            slots = np.arange(max(self._drained, received - RING), received)
            self._arrived += self._in["inbox"].take(slots, mode="wrap").tobytes()
            self._drained = received
        return self._arrived

    def take(self, count: int | None = None) -> bytes:
        data = bytes(self.arrived[:count])
        del self._arrived[:count]
        return data

    def wait_for(self, count: int) -> None:
        """End the chip's runs as soon as `arrived` is so long. 0 is never."""
        missing = count - len(self.arrived)
        self._in["awaited"] = self._drained + missing if missing > 0 else 0
