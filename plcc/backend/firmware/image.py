"""A linked firmware image, and the two file formats that it comes in."""

from __future__ import annotations

import struct
from dataclasses import dataclass
from enum import IntEnum

FLASH_START = 0x0800_0000
HEX_LINE_BYTES = 16
HEX_DATA, HEX_END, HEX_UPPER_ADDRESS = 0, 1, 4
PT_LOAD, SHT_SYMTAB, STT_FUNC = 1, 2, 2


class StopReason(IntEnum):
    """Why the firmware stopped: `enum stop_reason` of firmware_stubs/firmware.h."""

    NONE = 0
    PLC_FAULT = 1
    SCAN_OVERRUN = 2
    TICK_OVERRUN = 3
    CPU_FAULT = 4
    CLOCK = 5


@dataclass(frozen=True)
class Firmware:
    elf: bytes
    hex: bytes
    symbols: dict[str, int]
    flash_bytes: int
    ram_bytes: int  # variables, and the least stack that the link step accepts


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


# Importing an ELF library would take longer than the link itself, for two small tables.


def flash_contents(elf: bytes) -> bytes:
    """What the ELF file loads, from the start of flash."""
    flash = b""
    table, size, count = struct.unpack_from("<28xI10xHH", elf)
    for header in range(table, table + size * count, size):
        kind, offset, _, address, length = struct.unpack_from("<5I", elf, header)
        if kind == PT_LOAD and length:
            flash = flash.ljust(address - FLASH_START, b"\xff") + elf[offset : offset + length]
    return flash


def symbol_addresses(elf: bytes) -> dict[str, int]:
    table, size, count = struct.unpack_from("<32xI10xHH", elf)
    sections = [struct.unpack_from("<4xI8x3I", elf, table + size * n) for n in range(count)]
    _, offset, length, names_section = next(s for s in sections if s[0] == SHT_SYMTAB)
    names = sections[names_section][1]
    addresses = {}
    for start, value, info in struct.iter_unpack("<II4xB3x", elf[offset : offset + length]):
        name = elf[names + start : elf.index(0, names + start)].decode(errors="replace")
        addresses[name] = value & ~1 if info & 0xF == STT_FUNC else value  # less the Thumb bit
    return addresses
