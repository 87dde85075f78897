"""The flash and the option bytes as seen from Python: for the bootloader, and for power cuts."""

from __future__ import annotations

import struct

import numpy as np

from simulator.cortexm import FLASH, CortexM3
from simulator.stm32 import flash
from simulator.stm32.state import Chip, put

OPTION_BYTES = 0x1FFF_F800  # eight, each followed by its complement
RDP, WRP = 0, slice(4, 8)
READABLE = 0xA5  # in RDP
FACTORY_OPTIONS = bytes([READABLE, *[0xFF] * 7])
ERASED = b"\xff"


class Cells:
    def __init__(self, chip: Chip, cpu: CortexM3) -> None:
        self._chip, self._cpu = chip, cpu
        self._interface = chip.units[flash.UNIT]
        self.page_size = int(chip.flash.page_size)
        self.set_options(FACTORY_OPTIONS)

    @property
    def options(self) -> bytearray:
        return bytearray(self._cpu.read(OPTION_BYTES, 16)[::2])

    def set_options(self, options: bytes | bytearray) -> None:
        """They take effect at the next reset."""
        self._cpu.write(OPTION_BYTES, b"".join(bytes([each, each ^ 0xFF]) for each in options))

    def protect(self, reading: bool, writing: bool) -> None:
        options = bytearray(FACTORY_OPTIONS)
        if reading:
            options[RDP] = 0
        if writing:
            options[WRP] = bytes(4)
        self.set_options(options)

    def load_options(self) -> None:
        options = self.options
        put(self._interface, flash.RDPRT, int(options[RDP] != READABLE))
        (self._interface.registers[flash.WRPR],) = struct.unpack("<I", options[WRP])

    def is_protected(self, offset: int) -> bool:
        return flash.is_protected(self._interface, offset)

    def erase(self, offset: int, size: int) -> None:
        """Begin to erase whole pages."""
        self._change(offset, ERASED * size, erasing=True)
        pages = slice(offset // self.page_size, (offset + size) // self.page_size)
        np.asarray(self._chip.flash.erase_counts)[pages] += 1

    def program(self, offset: int, data: bytes) -> bool:
        """Begin to write half-words. False if one that is not erased will end it early."""
        old = np.frombuffer(self._cpu.read(FLASH + offset, len(data)), "<u2")
        new = np.frombuffer(data, "<u2").copy()
        ends = [self.is_protected(at) for at in (offset, offset + len(data) - 1)]
        first_sector = np.arange(len(new)) < -offset % flash.SECTOR_BYTES // 2
        guarded = np.where(first_sector, *ends)
        new[guarded] = old[guarded]
        refused = np.flatnonzero((old != 0xFFFF) & (new != 0) & ~guarded)
        self._change(offset, new[: min(refused, default=len(new))].tobytes(), erasing=False)
        return not len(refused)

    def tear(self, random: np.random.Generator) -> None:
        """End a write or erase that is under way, with only some of its bits changed.

        Their share is often nearly none or nearly all, since those are the hardest to notice.
        """
        cells, core = self._chip.flash, self._cpu.core
        if core.cycle >= core.flash_ready:
            return
        size = int(cells.length)
        shares = np.full(size, random.beta(0.3, 0.3))
        if not cells.erasing:  # one half-word after another
            done = (core.cycle - cells.start_cycle) / (core.flash_ready - cells.start_cycle)
            torn = 2 * int(done * size / 2)
            shares[:torn], shares[torn + 2 :] = 1, 0
        changed = np.packbits(random.random((size, 8)) < shares[:, None])
        after = np.frombuffer(self._cpu.read(FLASH + int(cells.offset), size), np.uint8)
        mixed = after & changed | np.asarray(cells.before)[:size] & ~changed
        self._cpu.write(FLASH + int(cells.offset), mixed.tobytes())
        core.flash_ready = 0

    def _change(self, offset: int, data: bytes, erasing: bool) -> None:
        before = self._cpu.read(FLASH + offset, len(data))
        np.asarray(self._chip.flash.before)[: len(data)] = np.frombuffer(before, np.uint8)
        self._cpu.write(FLASH + offset, data)
        flash.occupy(self._chip, self._cpu.core, offset, len(data), erasing)
