"""Getting a board into its ROM bootloader, whatever it is doing, and out again."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress

import serial

from plcc.backend.firmware.elf import FLASH_START
from plcc.diagnostics import Code, Place, PlccError, error
from plcc.link.bootloader import Bootloader, Garbled
from plcc.link.online import Online, Silent
from plcc.link.port import set_parity
from plcc.link.status import Status
from plcc.machine.machine import SerialSettings

Note = Callable[[str, str], None]  # a topic, and what the user should know of it

TRIES = 3
STATUS_TRIES = 2
WAKE_TRIES = 5

_CHECKLIST = """check each of these
       wiring: the adapter's TX to PA10, its RX to PA9, and ground to ground; and the board's power
       first flash: set the BOOT0 jumper to 1 and BOOT1 to 0, then press reset
       later ones: press reset; if [serial] has changed since, give the old --unit and --baud
       port: `plcc ports` lists them. You have permission for this one; close any terminal on it"""


class Approach:
    """`line` is how the firmware that the board has now would speak."""

    def __init__(self, port: serial.Serial, line: SerialSettings, note: Note) -> None:
        self.port, self.rom = port, Bootloader(port)
        self.place = Place(str(port.port))
        self.by_firmware = False  # whether the firmware started the ROM, and no jumper
        self._line, self._note = line, note

    def enter(self, stop: bool) -> None:
        """The ROM is tried first: a Modbus frame would set it to a wrong baud rate until reset."""
        for _ in range(TRIES):
            self._speak_to_rom()
            if self.rom.synchronise():
                return
            online = self._speak_to_firmware(self._line)
            with suppress(Silent):
                self._leave_firmware(online, stop)
                if self.await_reset():
                    return
        unit, baud = self._line.unit, self._line.baud
        cause = f"nothing answers: no bootloader, nor plcc firmware as unit {unit} at {baud} baud"
        if self.by_firmware:
            cause = "the PLC has stopped, but the chip's bootloader does not answer"
        raise error(Code.FLASH, self.place, cause, _CHECKLIST)

    def await_reset(self) -> bool:
        """Sends nothing but the wake byte, since there is no telling which will be the first."""
        self._speak_to_rom()
        self.rom.settle()
        return any(self.rom.wake() for _ in range(WAKE_TRIES))

    def start(self, line: SerialSettings) -> Status | None:
        """What the firmware then says. That, and no acknowledgement, shows that it has started."""
        for _ in range(TRIES):
            with suppress(Garbled):
                self.rom.go(FLASH_START)
            if not self.rom.synchronise():
                with suppress(Silent):
                    return self._speak_to_firmware(line).status()
                self._speak_to_rom()
        return None

    def _leave_firmware(self, online: Online, stop: bool) -> None:
        if online.status(STATUS_TRIES).running:
            if not stop:
                raise self._running()
            self._note("stop", "stopping the running PLC: axes to rest, and outputs off")
        if online.stop().flash_failed:
            self._note("retain", "the flash did not take the old program's latest RETAIN values")
        self.by_firmware = True
        online.enter_bootloader()

    def _running(self) -> PlccError:
        cause = "the PLC is running, and flashing would stop its machine; nothing was changed"
        remedy = "see that it is safe to stop, and to start again, then add --stop"
        return error(Code.FLASH, self.place, cause, remedy)

    def _speak_to_rom(self) -> None:
        self._set_line(self._line.baud, serial.PARITY_EVEN)

    def _speak_to_firmware(self, line: SerialSettings) -> Online:
        self._set_line(line.baud, serial.PARITY_NONE)
        return Online(self.port, line.unit)

    def _set_line(self, baud: int, parity: str) -> None:
        self.port.baudrate = baud
        set_parity(self.port, parity)
