"""A linked firmware image, and the Intel HEX format."""

from __future__ import annotations

import struct
from dataclasses import dataclass
from enum import IntEnum

from plcc.backend.firmware.elf import FLASH_START

CHECKSUM_START, CHECKSUM_FACTOR = 0x706C_6363, 0x9E37_79B1
HEX_LINE_BYTES = 16
HEX_DATA, HEX_END, HEX_UPPER_ADDRESS = 0, 1, 4


class StopReason(IntEnum):
    """Why the firmware stopped: `enum stop_reason` of firmware_stubs/firmware.h."""

    NONE = 0
    PLC_FAULT = 1
    SCAN_OVERRUN = 2
    TICK_OVERRUN = 3
    CPU_FAULT = 4
    CLOCK = 5
    SERVO_FAULT = 6
    WATCHDOG = 7
    COMMAND = 8
    ABANDONED = 9
    ANALOG = 10


@dataclass(frozen=True)
class Firmware:
    elf: bytes
    flash: bytes
    symbols: dict[str, int]
    build: int  # which a board that runs it reports
    retain_start: int  # flash from here on holds retained values
    ram_bytes: int  # variables and stack
    stack_bytes: int  # the most that it can use

    @property
    def flash_bytes(self) -> int:
        return len(self.flash)

    @property
    def hex(self) -> bytes:
        return intel_hex(self.flash)


def checksum(data: bytes) -> int:
    """As checksum_add in firmware_stubs/firmware.h."""
    total = CHECKSUM_START
    for (word,) in struct.iter_unpack("<I", data):
        total = (total ^ word) * CHECKSUM_FACTOR & 0xFFFF_FFFF
        total = (total << 13 | total >> 19) & 0xFFFF_FFFF
    return total


def intel_hex(flash: bytes) -> bytes:
    lines = []
    for offset in range(0, len(flash), HEX_LINE_BYTES):
        upper, lower = divmod(FLASH_START + offset, 1 << 16)
        if lower == 0:
            lines.append(_hex_line(HEX_UPPER_ADDRESS, 0, upper.to_bytes(2)))
        lines.append(_hex_line(HEX_DATA, lower, flash[offset : offset + HEX_LINE_BYTES]))
    return "".join([*lines, _hex_line(HEX_END, 0, b"")]).encode()


def _hex_line(kind: int, address: int, data: bytes) -> str:
    record = struct.pack(">BHB", len(data), address, kind) + data
    return f":{record.hex().upper()}{-sum(record) & 0xFF:02X}\n"
