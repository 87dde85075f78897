"""A chip's memory through the ROM bootloader, made dependable on a noisy or loose line."""

from __future__ import annotations

import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import TypeVar

from plcc.backend.firmware.elf import FLASH_START
from plcc.link.bootloader import BLOCK_BYTES, Bootloader, Garbled, Refused
from plcc.link.port import PORT_LOST

T = TypeVar("T")

ERASED = b"\xff"
TRIES = 10  # of one command, or of reaching the ROM again
REFUSALS = 4  # in a row, which is then no noise
READINGS = 3
REPLUG_SECONDS = 1.0
VECTOR_BYTES = 8  # the stack and the entry


class LineLost(Exception):
    """The ROM no longer answers, or too little gets through."""


class ChipMemory:
    def __init__(self, rom: Bootloader) -> None:
        self.rom = rom
        self.retries = 0

    def persist(self, command: Callable[[], T]) -> T:
        """Repeat a command until it gets through. Raises Refused if the ROM will not have it."""
        refusals = 0
        for _ in range(TRIES):
            try:
                return command()
            except (Garbled, *PORT_LOST) as problem:
                refusals = refusals + 1 if isinstance(problem, Refused) else 0
            self._recover()
            if refusals == REFUSALS:
                raise Refused
        raise LineLost

    def confirmed(self, question: Callable[[], T]) -> T:
        """An answer that came twice, since the ROM's have no checksum."""
        answers: list[T] = []
        for _ in range(TRIES):
            if (answer := self.persist(question)) in answers:
                return answer
            answers.append(answer)
        raise LineLost

    def read(self, address: int, size: int) -> bytes:
        return self.confirmed(lambda: self.rom.read(address, size))

    def holds(self, offset: int, data: bytes) -> bool:
        """Whether flash has `data` there."""
        return all(self._block_holds(*block) for block in _blocks(offset, data))

    def erase(self, pages: Sequence[int]) -> None:
        """One page or two."""
        self.persist(lambda: self.rom.erase(pages[0], pages[-1]))

    def write(self, offset: int, data: bytes) -> None:
        """To erased flash, from the end: the chip's vectors never lead to code that is missing."""
        for address, block in reversed(_blocks(offset, data)):
            if block.strip(ERASED):
                self._write_block(address, block)

    def _write_block(self, address: int, block: bytes) -> None:
        """Flash takes one write. If a failed try left anything, it is for verifying to judge."""
        for _ in range(TRIES):
            with suppress(Garbled, *PORT_LOST):
                return self.rom.write(address, block)
            self._recover()
            if not self._block_holds(address, ERASED * len(block)):
                return

    def _block_holds(self, address: int, block: bytes) -> bool:
        readings = (
            self.persist(lambda: self.rom.read(address, len(block))) for _ in range(READINGS)
        )
        return block in readings

    def _recover(self) -> None:
        self.retries += 1
        for _ in range(TRIES):
            try:
                if not self.rom.port.is_open:
                    self.rom.port.open()
                if self.rom.synchronise():
                    return
            except PORT_LOST:
                self.rom.port.close()  # or the adapter comes back under another name
                time.sleep(REPLUG_SECONDS)
        raise LineLost


def _blocks(offset: int, data: bytes) -> list[tuple[int, bytes]]:
    starts = sorted({*range(0, len(data), BLOCK_BYTES), 0 if offset else VECTOR_BYTES})
    ends = [*starts[1:], len(data)]
    return [(FLASH_START + offset + a, data[a:b]) for a, b in zip(starts, ends, strict=True)]
