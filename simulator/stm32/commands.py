"""The commands of ST's serial bootloader (AN3155).

Each is a generator that yields what it waits for: a count of bytes, or a pause.
"""

from __future__ import annotations

import functools
import operator
import struct
from collections.abc import Callable, Generator
from typing import NamedTuple, TypeVar

from simulator.cortexm import FLASH, SRAM, CortexM3
from simulator.cortexm.state import ROM, ROM_SIZE
from simulator.stm32.cells import ERASED, FACTORY_OPTIONS, OPTION_BYTES, RDP, READABLE, WRP, Cells
from simulator.stm32.ends import End
from simulator.stm32.flash import ERASE_SECONDS, WRITE_SECONDS

OWN_RAM = 0x200  # at the start of SRAM
VERSION = 0x22
ACK, NACK = b"\x79", b"\x1f"
ALL_PAGES = 0xFF
WHILE_PROTECTED = (0x00, 0x01, 0x02, 0x92)


class Pause(NamedTuple):
    """For the flash and the transmitter to finish, and for `seconds` more."""

    seconds: float = 0.0


class Leave(NamedTuple):
    table: int | None  # the vectors to jump to, or None for a system reset


Result = TypeVar("Result")
Steps = Generator[int | Pause | Leave, None, Result]


class _RefusedError(Exception):
    """The command ends with a NACK."""


def _require(holds: bool) -> None:
    if not holds:
        raise _RefusedError


def _xor(data: bytes) -> int:
    return functools.reduce(operator.xor, data, 0)


class Commands:
    def __init__(
        self, cpu: CortexM3, cells: Cells, end: End, chip_id: int, now: Callable[[], float]
    ) -> None:
        self._cpu, self._cells, self._end, self._chip_id, self._now = cpu, cells, end, chip_id, now
        self._commands: dict[int, Callable[[], Steps[None]]] = {
            0x00: self._get,
            0x01: self._get_version,
            0x02: self._get_id,
            0x11: self._read_memory,
            0x21: self._go,
            0x31: self._write_memory,
            0x43: self._erase,
            0x63: self._protect_writes,
            0x73: self._unprotect_writes,
            0x82: self._protect_reads,
            0x92: self._unprotect_reads,
        }

    def serve(self) -> Steps[None]:
        """It never times out, so a command that is cut short waits for the rest."""
        protected = self._cells.options[RDP] != READABLE
        self._send(ACK)
        while True:
            code, complement = yield from self._take(2)
            try:
                _require(code ^ complement == 0xFF and code in self._commands)
                _require(not protected or code in WHILE_PROTECTED)
                self._send(ACK)
                yield from self._commands[code]()
            except _RefusedError:
                self._send(NACK)

    def _send(self, data: bytes) -> None:
        self._end.send(data, self._now())

    def _take(self, count: int) -> Steps[bytes]:
        yield count
        return self._end.take(count)

    def _pause(self, seconds: float = 0.0) -> Steps[None]:
        """It polls, so of the bytes that come meanwhile it gets only the first."""
        yield Pause(seconds)
        del self._end.arrived[1:]

    def _take_counted(self, last: int | None = None) -> Steps[bytes]:
        """A count less one, unless that is given, then so many bytes, then a checksum."""
        if last is None:
            (last,) = yield from self._take(1)
        data = yield from self._take(last + 2)
        _require(_xor(data) == last)
        return data[:-1]

    def _take_address(self, *areas: range) -> Steps[tuple[int, range]]:
        data = yield from self._take(5)
        address = int.from_bytes(data[:4])
        found = [area for area in areas if address in area]
        _require(_xor(data) == 0 and bool(found))
        self._send(ACK)
        return address, found[0]

    @property
    def _flash(self) -> range:
        return range(FLASH, FLASH + len(self._cpu.flash))

    @property
    def _ram(self) -> range:
        return range(SRAM + OWN_RAM, SRAM + len(self._cpu.sram))

    def _answer(self, data: bytes) -> Steps[None]:
        self._send(data[:-1])
        yield from self._pause()
        self._send(data[-1:])

    def _get(self) -> Steps[None]:
        yield from self._answer(bytes([len(self._commands), VERSION, *self._commands]) + ACK)

    def _get_version(self) -> Steps[None]:
        yield from self._answer(bytes([VERSION, 0, 0]) + ACK)

    def _get_id(self) -> Steps[None]:
        yield from self._answer(b"\x01" + self._chip_id.to_bytes(2) + ACK)

    def _read_memory(self) -> Steps[None]:
        areas = self._flash, self._ram, range(ROM, ROM + ROM_SIZE)
        address, area = yield from self._take_address(*areas)
        last, complement = yield from self._take(2)
        _require(last ^ complement == 0xFF and address + last in area)
        yield from self._answer(ACK + self._cpu.read(address, last + 1))

    def _go(self) -> Steps[None]:
        address, _ = yield from self._take_address(self._flash[:-7], self._ram[:-7])
        yield from self._pause()
        yield Leave(address)

    def _write_memory(self) -> Steps[None]:
        options = range(OPTION_BYTES, OPTION_BYTES + 16)
        address, area = yield from self._take_address(self._flash, self._ram, options)
        data = yield from self._take_counted()
        _require(address % 4 == len(data) % 4 == 0 and address + len(data) <= area.stop)
        if area == options:
            _require(address == OPTION_BYTES)
            yield from self._change_options(slice(8), data.ljust(16, ERASED)[::2])
        elif area == self._ram:
            self._cpu.write(address, data)
        else:
            written = self._cells.program(address - FLASH, data)
            yield from self._pause()
            _require(written)
        self._send(ACK)

    def _erase(self) -> Steps[None]:
        """Like a write, it passes over protected pages and reports nothing."""
        size, total = self._cells.page_size, len(self._flash)
        (last,) = yield from self._take(1)
        if last != ALL_PAGES:
            starts = [page * size for page in (yield from self._take_counted(last))]
            _require(max(starts) < total)
        elif (yield from self._take(1)) != b"\0":
            starts = []  # acknowledged all the same
        elif any(map(self._cells.is_protected, range(0, total, size))):
            starts = []
        else:
            starts, size = [0], total
        for start in starts:
            if not self._cells.is_protected(start):
                self._cells.erase(start, size)
                yield from self._pause()
        self._send(ACK)

    def _protect_writes(self) -> Steps[None]:
        sectors = set((yield from self._take_counted()))
        open_sectors = sum(1 << sector for sector in range(32) if sector not in sectors)
        yield from self._change_options(WRP, struct.pack("<I", open_sectors))

    def _unprotect_writes(self) -> Steps[None]:
        yield from self._change_options(WRP, FACTORY_OPTIONS[WRP])

    def _protect_reads(self) -> Steps[None]:
        yield from self._change_options(slice(RDP, RDP + 1), b"\0")

    def _unprotect_reads(self) -> Steps[None]:
        self._cells.erase(0, len(self._flash))
        yield from self._pause()
        self._cpu.write(SRAM, bytes(len(self._cpu.sram)))
        yield from self._change_options(slice(8), FACTORY_OPTIONS)

    def _change_options(self, which: slice, values: bytes) -> Steps[None]:
        """They are all erased first, so a power cut here leaves the chip read-protected."""
        options = self._cells.options
        options[which] = values
        self._cells.set_options(ERASED * len(options))
        yield from self._pause(ERASE_SECONDS + len(options) * WRITE_SECONDS)
        self._cells.set_options(options)
        self._send(ACK)
        yield from self._pause()
        yield Leave(None)
