"""The STM32F1's ROM bootloader on a serial port, after ST's application note AN3155."""

from __future__ import annotations

from enum import IntEnum
from functools import reduce
from operator import xor

import serial

from plcc.link.port import listen

WAKE, ACK, NACK = b"\x7f", b"\x79", b"\x1f"
BLOCK_BYTES = 256  # the most that one command reads or writes

# The ROM waits for ever for the rest of a command that was cut short, and this ends the longest.
# It cannot pass for a list of pages to erase, as no start of WAKE + FILLER has a checksum of 0.
# WAKE repeated would: it reads as "erase page 127".
FILLER = b"\xff" * (BLOCK_BYTES + 6)

PROBE_SECONDS = 0.2
ANSWER_SECONDS = 1.0  # two pages take 80 ms to erase, and a block 9 ms to write
UNPROTECT_SECONDS = 10.0


class Command(IntEnum):
    GET_ID = 0x02
    READ = 0x11
    GO = 0x21
    WRITE = 0x31
    ERASE = 0x43
    WRITE_UNPROTECT = 0x73
    READ_UNPROTECT = 0x92


class Garbled(Exception):
    """An answer was missing or made no sense, so the ROM may be in the middle of a command."""


class Refused(Garbled):
    """The ROM answered NACK: to noise, or, if it always does, to the command."""


class Bootloader:
    """Each method tries once. The port has even parity."""

    def __init__(self, port: serial.Serial) -> None:
        self.port = port

    def settle(self) -> None:
        """Drop late answers, and let a chip that has just been reset reach its ROM."""
        listen(self.port, 2 * BLOCK_BYTES, PROBE_SECONDS)

    def wake(self) -> bool:
        """After a reset, the ROM takes its baud rate from the first byte, which must be this."""
        self.port.write(WAKE)
        return listen(self.port, 1, PROBE_SECONDS) == ACK

    def synchronise(self) -> bool:
        """Whether a ROM is there, which then awaits a command, whatever it was doing before."""
        self.settle()
        if self.wake():
            return True
        self.port.write(FILLER)
        if NACK not in listen(self.port, 2 * len(FILLER), PROBE_SECONDS):
            return False
        for _ in range(2):  # it refuses each pair, and may hold half of one
            self.port.write(FILLER[:1])
            if listen(self.port, 1, PROBE_SECONDS) == NACK:
                return True
        return False

    def chip_id(self) -> int:
        self._command(Command.GET_ID)
        answer = self._receive(4)
        if answer[0] != 1 or answer[3:] != ACK:
            raise Garbled
        return int.from_bytes(answer[1:3])

    def read(self, address: int, size: int) -> bytes:
        """The ROM sends no checksum with it."""
        self._command(Command.READ)
        self._send(_checked(address.to_bytes(4)))
        self._send(_complemented(size - 1))
        return self._receive(size)

    def write(self, address: int, data: bytes) -> None:
        """Whole words. The ROM does not say whether they took."""
        self._command(Command.WRITE)
        self._send(_checked(address.to_bytes(4)))
        self._send(_checked(bytes([len(data) - 1]) + data))

    def erase(self, first: int, second: int) -> None:
        """Always two pages, which may be the same.

        A list of one starts with 0x00. After a glitch, which reads as 0xFF, that erases the chip.
        """
        self._command(Command.ERASE)
        self._send(_checked(bytes([1, first, second])))

    def go(self, address: int) -> None:
        self._command(Command.GO)
        self._send(_checked(address.to_bytes(4)))

    def unprotect(self, command: Command) -> None:
        """The chip then resets."""
        self._command(command)
        self._acknowledged(UNPROTECT_SECONDS)

    def _command(self, command: Command) -> None:
        self._send(_complemented(command))

    def _send(self, data: bytes) -> None:
        self.port.write(data)
        self._acknowledged(ANSWER_SECONDS)

    def _acknowledged(self, seconds: float) -> None:
        if (answer := listen(self.port, 1, seconds)) != ACK:
            raise Refused if answer == NACK else Garbled

    def _receive(self, size: int) -> bytes:
        if len(data := listen(self.port, size, ANSWER_SECONDS)) < size:
            raise Garbled
        return data


def _checked(data: bytes) -> bytes:
    return data + bytes([reduce(xor, data)])


def _complemented(byte: int) -> bytes:
    return bytes([byte, byte ^ 0xFF])
