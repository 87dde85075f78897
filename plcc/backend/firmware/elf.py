"""Reads two small tables of an ELF file. Importing a library for it takes longer than the link."""

from __future__ import annotations

import struct
from typing import NamedTuple

FLASH_START = 0x0800_0000
PT_LOAD, SHT_SYMTAB, STT_FUNC = 1, 2, 2


class Symbol(NamedTuple):
    name: str
    address: int
    is_function: bool


def _segments(elf: bytes) -> list[tuple[int, int, int]]:
    """Where each lies in the file and in flash, and its length."""
    table, size, count = struct.unpack_from("<28xI10xHH", elf)
    headers = (struct.unpack_from("<II4xII", elf, table + size * n) for n in range(count))
    return [(at, to - FLASH_START, n) for kind, at, to, n in headers if kind == PT_LOAD and n]


def read_flash(elf: bytes) -> bytes:
    """What the file loads, from the start of flash."""
    flash = b""
    for offset, start, length in _segments(elf):
        flash = flash.ljust(start, b"\xff") + elf[offset : offset + length]
    return flash


def with_last_word(elf: bytes, word: int) -> bytes:
    offset, _, length = _segments(elf)[-1]
    return elf[: offset + length - 4] + word.to_bytes(4, "little") + elf[offset + length :]


def read_symbols(elf: bytes) -> list[Symbol]:
    """Local symbols, then global ones."""
    table, size, count = struct.unpack_from("<32xI10xHH", elf)
    sections = [struct.unpack_from("<4xI8x3I", elf, table + size * n) for n in range(count)]
    _, offset, length, names_section = next(s for s in sections if s[0] == SHT_SYMTAB)
    names = sections[names_section][1]
    symbols = []
    for start, value, info in struct.iter_unpack("<II4xB3x", elf[offset : offset + length]):
        name = elf[names + start : elf.index(0, names + start)].decode(errors="replace")
        is_function = info & 0xF == STT_FUNC
        symbols.append(Symbol(name, value & ~1 if is_function else value, is_function))
    return symbols
