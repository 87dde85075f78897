"""Flashing a board from first contact to the new program's first answer."""

from __future__ import annotations

from dataclasses import dataclass

import serial

from plcc.backend.firmware import Firmware
from plcc.backend.firmware.elf import FLASH_START
from plcc.backend.firmware.store import BANKS, BANKS_IN_FLASH
from plcc.boards.chips import chips_with_id
from plcc.diagnostics import Code, PlccError, error
from plcc.link import pages
from plcc.link.approach import Approach, Note
from plcc.link.bootloader import Command, Refused
from plcc.link.chip_memory import ERASED, ChipMemory, LineLost
from plcc.link.pages import LOADER, Pages, Track, WrongPages
from plcc.link.port import PORT_LOST
from plcc.link.status import Status
from plcc.machine import Machine
from plcc.machine.machine import SerialSettings

KIB = 1024
FLASH_SIZE_REGISTER = 0x1FFF_F7E0  # in KiB
WRITE_PROTECTION = 0x1FFF_F808  # four option bytes, each followed by its complement

_UNTOUCHED = "the old program is whole, and starts at the next reset"
_BLANK = "the chip is blank"
_TORN = "at a reset the board starts a program only if it is whole, or else waits to be flashed"
_NO_LOADER = "the first page may be missing, so the next flash needs the BOOT0 jumper at 1"
_WRITTEN = "the new program was written and verified, and may be running"


@dataclass(frozen=True)
class Options:
    stop: bool = False
    clear_retained: bool = False
    unprotect: bool = False
    old_line: SerialSettings | None = None  # where it differs from the new program's


class Flashing:
    def __init__(
        self, port: serial.Serial, machine: Machine, options: Options, note: Note, track: Track
    ) -> None:
        self._machine, self._board, self._options = machine, machine.board, options
        self._note, self._track = note, track
        self._approach = Approach(port, options.old_line or machine.serial, note)
        self._memory = ChipMemory(self._approach.rom)
        self._state = "the flash was not changed"

    def run(self, firmware: Firmware) -> Status:
        """What the new program first says of itself. A failure says what the board is left with."""
        try:
            self._approach.enter(self._options.stop)
            if self._approach.by_firmware:
                self._state = _UNTOUCHED
            self._identify()
            self._write(self._pages(firmware))
            return self._start(firmware)
        except (LineLost, *PORT_LOST):
            cause = "the board no longer answers, or the line is too noisy"
            raise self._failure(cause, "check the cable and the power, and flash again") from None
        except Refused:
            cause = "the bootloader keeps refusing a command"
            raise self._failure(cause, "reset the board, and flash again") from None
        except WrongPages as wrong:
            address = FLASH_START + wrong.args[0] * self._board.page_bytes
            cause = f"the flash at {address:#010x} does not keep what is written to it"
            remedy = "check the 3.3 V supply; if that is sound, the chip is worn out"
            raise self._failure(cause, remedy) from None
        except KeyboardInterrupt:
            raise self._failure("flashing was interrupted", "flash again") from None

    def _identify(self) -> None:
        board, memory = self._board, self._memory
        if (chip_id := memory.confirmed(memory.rom.chip_id)) != board.chip_id:
            name = chips_with_id(chip_id) or "one that plcc does not support"
            raise self._wrong_chip(f"is {name} (ID {chip_id:#05x})")
        try:
            memory.read(FLASH_START, 4)
        except Refused:
            cause = "the chip is read-protected, and lifting that erases all of its flash"
            self._unprotect(Command.READ_UNPROTECT, cause)
            self._state = _BLANK
        flash_kib = int.from_bytes(memory.read(FLASH_SIZE_REGISTER, 2), "little")
        if flash_kib < board.flash_kib:
            raise self._wrong_chip(f"has {flash_kib} KiB of flash, not {board.flash_kib}")
        self._note("chip", f"{chips_with_id(chip_id)} with {flash_kib} KiB of flash")
        if memory.read(WRITE_PROTECTION, 8)[::2] != ERASED * 4:
            self._unprotect(Command.WRITE_UNPROTECT, "the chip's flash is write-protected")

    def _unprotect(self, command: Command, cause: str) -> None:
        if not self._options.unprotect:
            raise self._failure(cause, "set the BOOT0 jumper to 1, and add --unprotect")
        self._note("protect", f"{cause}; lifting it")
        self._memory.persist(lambda: self._memory.rom.unprotect(command))
        if not self._approach.await_reset():
            self._approach.enter(stop=True)  # with no jumper, the reset started the old program

    def _pages(self, firmware: Firmware) -> Pages:
        size = self._board.page_bytes
        count = self._board.flash_kib * KIB // size
        wanted = pages.split(firmware.flash, size)
        if self._memory.holds(0, wanted[LOADER]):
            self._note("loader", "the first page is unchanged, so a cut will need no jumper")
            del wanted[LOADER]
        retained = range(count - count // BANKS_IN_FLASH * BANKS, count)
        if self._options.clear_retained:
            self._note("retain", "clearing the retained values")
            return dict.fromkeys(retained, ERASED * size) | wanted
        if retained[0] in wanted:
            self._note("retain", "the program needs their flash, so any retained values are lost")
        else:
            self._note("retain", "retained values are kept, where name and type still match")
        return wanted

    def _write(self, wanted: Pages) -> None:
        self._state = _NO_LOADER if LOADER in wanted else _TORN
        pages.program(self._memory, wanted, self._track)
        self._state = _WRITTEN
        if retries := self._memory.retries:
            self._note("retries", f"{retries}; check the cable if there are often any")

    def _start(self, firmware: Firmware) -> Status:
        status = self._approach.start(self._machine.serial)
        if status is None:
            cause = "the board does not answer"
            remedy = f"check the cable, and that the crystal is of {self._board.crystal_mhz} MHz"
            raise self._failure(cause, remedy)
        if status.build != firmware.build:
            cause = "another build answers"
            raise self._failure(cause, "give each board on the line a unit of its own")
        if not self._approach.by_firmware:
            self._note("jumper", "if BOOT0 is at 1, set it back to 0: it is not needed again")
        return status

    def _wrong_chip(self, fact: str) -> PlccError:
        board = self._board
        cause = f"the program is for the {board.chip} of {board.name}, but this chip {fact}"
        return self._failure(cause, "check --port, or name this board with --board")

    def _failure(self, cause: str, remedy: str) -> PlccError:
        return error(Code.FLASH, self._approach.place, f"{cause}; {self._state}", remedy)
