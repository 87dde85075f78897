"""The flash that holds a program's retained values, and how often it may be written."""

from __future__ import annotations

import math

from plcc.binary.program import Program
from plcc.boards import Board
from plcc.diagnostics import Code, Place, error

FORMAT = int.from_bytes(b"RET1", "little")
BANKS, BANKS_IN_FLASH = 2, 16
HEAD_BYTES, ENTRY_BYTES, RECORD_OVERHEAD = 12, 8, 8
SPAN_OFFSET_BITS = 17
SMALLEST_PATCH_WORDS = 4

ERASES = 10_000  # of each page, by the data sheet
LIFE_MS = 10 * 365 * 86_400_000
# Saves at the steady rate use this much of the erases. A burst at each of ten starts a day, for
# the whole life, uses the rest.
STEADY_SHARE, BURSTS_IN_BANK, RESERVES_IN_BURST = 0.75, 8, 4


def span(offset: int, size: int) -> int:
    """`struct span` of firmware_stubs/tables.h."""
    return offset | size << SPAN_OFFSET_BITS


class Store:
    def __init__(self, program: Program, board: Board) -> None:
        self._retained, self._board = program.retained, board
        flash = board.flash_kib * 1024
        self.bank_bytes = flash // BANKS_IN_FLASH // board.page_bytes * board.page_bytes
        self.start = flash - BANKS * self.bank_bytes * bool(self._retained)
        self.value_bytes = sum(each.size for each in self._retained)
        self.record_bytes = RECORD_OVERHEAD + self.value_bytes + -self.value_bytes % 4
        self._header_bytes = HEAD_BYTES + ENTRY_BYTES * len(self._retained)
        self._spare_bytes = self.bank_bytes - self._header_bytes - self.record_bytes
        # The ration, in words. The saves that use up a bank cost this at least, and none more.
        self.bank_cost = max(self._spare_bytes, 0) // 4 + 1
        self.burst = max(self.bank_cost // BURSTS_IN_BANK, 1)
        self.reserve = self.burst // RESERVES_IN_BURST
        self.word_ms = round(LIFE_MS / (STEADY_SHARE * ERASES * BANKS * self.bank_cost))

    @property
    def pace(self) -> tuple[int, float]:
        """How many times in a row one changed word is saved, and then the seconds between saves."""
        cost = min(SMALLEST_PATCH_WORDS, self.record_bytes // 4, self.bank_cost)
        return math.ceil((self.burst - self.reserve) / cost), cost * self.word_ms / 1000

    @property
    def header(self) -> tuple[int, ...]:
        entries = (word for key, *where in self._retained for word in (key, span(*where)))
        return FORMAT, self.record_bytes // 4, len(self._retained), *entries

    def check_fit(self) -> None:
        if self._spare_bytes < 0:
            need = self._header_bytes + self.record_bytes
            cause = f"the RETAIN variables need {need:,} bytes, with {ENTRY_BYTES} for each name, "
            cause += f"and {self._board.name} keeps {self.bank_bytes:,}"
            remedy = "retain less, gather them in an array, or use a board with more flash"
            raise error(Code.TOO_BIG, Place(), cause, remedy)
