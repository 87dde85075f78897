"""plcc's own Modbus function, from the host's side. firmware_stubs/online.c is the other."""

from __future__ import annotations

import struct
from collections.abc import Iterable, Iterator
from enum import IntEnum
from typing import Any

from pymodbus.framer import FramerRTU

from plcc.backend.firmware.store import SPAN_OFFSET_BITS, span
from plcc.diagnostics import Code, Diagnostic, Place, PlccError, error
from plcc.link.status import TOO_MANY_FORCES, Status

FUNCTION, EXCEPTION = 65, 0x80
BAD_STATE, OTHER_BUILD, FORCES_FULL = 4, 32, 33  # exception codes
MAX_REQUEST, MAX_REPLY, SPAN_BYTES = 245, 250, 4  # bytes of data
TIMEOUT, TRIES = 0.3, 10  # a request is answered between scans, and may be lost in an erase
FRAME_BITS = 2560  # the longest, whose time on the line is added to the timeout
STOP_POLLS = 10_000  # over a minute, for the axes to come to rest

Span = tuple[int, int]  # an offset in PLC memory, and a size
Writes = Iterable[tuple[int, bytes]]


class Command(IntEnum):
    STATUS = 0
    STOP = 1
    RESTART = 2
    RESTART_PAUSED = 3
    BOOTLOADER = 4
    READ = 5
    FORCES = 6
    WRITE = 7
    FORCE = 8
    PRESS = 9
    RELEASE = 10
    PAUSE_AT = 11
    RESUME = 12
    GREET = 13


class Silent(PlccError):
    """Nothing answered."""


class WrongState(PlccError):
    """The command needs the PLC to run, and it has stopped, or the other way round."""


class Online:
    """Requests are for `build` alone. Without one, they are for the build that first answers."""

    def __init__(self, port: Any, unit: int, build: int | None = None) -> None:
        self._port, self._unit, self._build = port, unit, build
        self._place = Place(str(getattr(port, "port", "")))
        self._tag = 0

    def status(self, tries: int = TRIES) -> Status:
        status = Status.unpack(self.ask(Command.STATUS, tries=tries))
        self._build = status.build if self._build is None else self._build
        if status.build != self._build:
            raise self._refusal(OTHER_BUILD)
        return status

    def stop(self) -> Status:
        """Waits until the axes are at rest, the outputs off and the retained values saved."""
        self.ask(Command.STOP)
        for _ in range(STOP_POLLS):
            if (status := self.status()).safe:
                return status
            if status.running:  # a dip in the power has restarted it
                self.ask(Command.STOP)
        cause = "the PLC was told to stop, but its axes have not come to rest"
        raise error(Code.STOPPED, self._place, cause, "use the emergency stop")

    def restart(self, paused: bool = False) -> Status:
        self.stop()
        self._reset(Command.RESTART_PAUSED if paused else Command.RESTART)
        return self.status()

    def enter_bootloader(self) -> None:
        """Of a PLC that has stopped. It is asked once, as a second frame would reach the ROM."""
        if not self.status().safe:
            raise self._refusal(BAD_STATE)
        self._reset(Command.BOOTLOADER)

    def read(self, spans: Iterable[Span], memory: bytearray) -> None:
        """Copy them into `memory`. What comes in one frame is from between the same two scans."""
        for batch in _batches(spans):
            data = self.ask(Command.READ, _pack((span(*each), b"") for each in batch))
            for offset, size in batch:
                memory[offset : offset + size], data = data[:size], data[size:]

    def set(self, command: Command, writes: Writes) -> None:
        """WRITE, FORCE or PRESS, all between the same two scans."""
        data = _pack((span(offset, len(value)), value) for offset, value in writes)
        if len(data) > MAX_REQUEST:
            cause = f"these values take {len(data)} bytes, with {SPAN_BYTES} for each name, "
            cause += f"and a board takes {MAX_REQUEST} at once"
            raise error(Code.LIMIT, self._place, cause, "write fewer at a time")
        self.ask(command, data)

    def release(self, spans: Iterable[Span]) -> None:
        self.ask(Command.RELEASE, _pack((span(*each), b"") for each in spans))

    def forces(self) -> list[Span]:
        words = struct.iter_unpack("<I", self.ask(Command.FORCES))
        return [divmod(word, 1 << SPAN_OFFSET_BITS)[::-1] for (word,) in words]

    def pause_at(self, scans: int) -> None:
        self.ask(Command.PAUSE_AT, struct.pack("<I", scans % (1 << 32)))

    def ask(self, command: Command, data: bytes = b"", tries: int = TRIES) -> bytes:
        self._tag = self._tag % 255 + 1
        body = struct.pack("<BBI", self._tag, command, self._build or 0) + data
        request = _with_crc(bytes([self._unit, FUNCTION, len(body)]) + body)
        try:
            if self._port.timeout != (timeout := TIMEOUT + FRAME_BITS / self._port.baudrate):
                self._port.timeout = timeout
            for _ in range(tries):
                self._port.reset_input_buffer()
                self._port.write(request)
                if (reply := self._reply_to(request)) is not None:
                    return reply
            cause = f"no plcc firmware answers as unit {self._unit}"
        except Exception as problem:  # pyserial passes on termios.error, which is no OSError
            if isinstance(problem, PlccError):
                raise
            cause = f"the port has failed ({problem})"
        remedy = "check the power and the cable (TX to PA10, RX to PA9, and ground), that "
        remedy += "plcc flash has been run, and that [serial] in machine.toml is as it was then"
        raise Silent(Diagnostic(Code.PORT, self._place, cause, remedy))

    def _reset(self, command: Command) -> None:
        """If the reply is lost, what the chip does next tells whether it heard."""
        try:
            self.ask(command, tries=1)
        except Silent:
            if command is not Command.BOOTLOADER and self.status().safe:
                self.ask(command)

    def _reply_to(self, request: bytes) -> bytes | None:
        """Passes over an echo of the request, and late replies to earlier ones."""
        for _ in range(TRIES):
            frame = self._port.read(3)
            if frame[:2] not in (request[:2], bytes([self._unit, FUNCTION | EXCEPTION])):
                break
            failed = frame[1] != FUNCTION
            length = 5 if failed else 5 + frame[-1]
            frame += self._port.read(length - 3)
            if len(frame) < length or frame != _with_crc(frame[:-2]):
                break
            if failed:
                raise self._refusal(frame[2])
            if frame != request and frame[3] == self._tag:
                return bytes(frame[4:-2])
        if frame:
            self._port.read(2 * MAX_REPLY)  # let the line fall quiet
        return None

    def _refusal(self, code: int) -> PlccError:
        if code == OTHER_BUILD:
            cause = "the board runs another build, in which these names would mean other bytes"
            remedy = "flash this program, or give the very program and machine.toml that it runs"
            return error(Code.OTHER_BUILD, self._place, cause, remedy)
        if code == FORCES_FULL:
            return PlccError(TOO_MANY_FORCES)
        if code == BAD_STATE:
            cause = "the PLC cannot do this in its present state"
            return WrongState(Diagnostic(Code.STOPPED, self._place, cause, "stop or restart it"))
        cause = f"unit {self._unit} refused plcc's request with Modbus exception {code}"
        return error(Code.PORT, self._place, cause, "check that this is the board's port and unit")


def _with_crc(frame: bytes) -> bytes:
    return frame + FramerRTU.compute_CRC(frame).to_bytes(2)


def _pack(items: Iterable[tuple[int, bytes]]) -> bytes:
    return b"".join(word.to_bytes(SPAN_BYTES, "little") + value for word, value in items)


def _batches(spans: Iterable[Span]) -> Iterator[list[Span]]:
    """What each frame asks for. Only a span too long for any frame is cut, on a multiple of 8."""
    batch: list[Span] = []
    room, longest = MAX_REPLY, MAX_REPLY // 8 * 8
    pieces = (
        (at, min(longest, offset + size - at))
        for offset, size in sorted(spans)
        for at in range(offset, offset + size, longest)
    )
    for offset, size in pieces:
        gap = offset - sum(batch[-1]) if batch else MAX_REPLY
        if gap <= SPAN_BYTES and (more := max(gap + size, 0)) <= room:  # cheaper than another span
            batch[-1], room = (batch[-1][0], batch[-1][1] + more), room - more
            continue
        if size > room or len(batch) == MAX_REQUEST // SPAN_BYTES:
            yield batch
            batch, room = [], MAX_REPLY
        batch.append((offset, size))
        room -= size
    if batch:
        yield batch
