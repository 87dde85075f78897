"""The grid of cells that a drawing is typed on, and the faults found in it."""

from __future__ import annotations

import unicodedata
from typing import NamedTuple

from plcc.diagnostics import Code, Diagnostic, Place, PlccError

MAX_COLUMNS = 10_000
MAX_FAULTS = 20
FILLER = "\0"  # the second cell of a wide character

_EXCERPT = 50  # cells on each side of a fault


class Cell(NamedTuple):
    row: int
    column: int


def cells(text: str) -> str:
    """One character a cell, as a fixed-width font shows the text."""
    if text.isascii():
        return text
    return "".join(c + FILLER if unicodedata.east_asian_width(c) in "WF" else c for c in text)


def characters(cells: str) -> str:
    return cells.replace(FILLER, "")


class Sheet:
    """Reading goes in stages. Each lists its faults, and the next starts only if it has none."""

    def __init__(self, text: str, start: Place) -> None:
        self.start = start
        self._faults: list[Diagnostic] = []
        self.rows = [line.rstrip() for line in text.split("\n")]
        for row, line in enumerate(self.rows):
            self._check(row, line)
        self.raise_faults()
        self.rows = [cells(line) for line in self.rows]

    def at(self, row: int, column: int) -> str:
        inside = 0 <= row < len(self.rows) and 0 <= column < len(self.rows[row])
        return self.rows[row][column] if inside else " "

    def line(self, row: int) -> int:
        return self.start.line + row

    def fault(self, at: Cell, cause: str, remedy: str, code: Code = Code.SYNTAX) -> None:
        line, first = self.rows[at.row], max(0, at.column - _EXCERPT)
        excerpt = characters(line[first : at.column + _EXCERPT])
        excerpt = "".join(c if c.isprintable() else " " for c in excerpt)
        column = len(characters(line[: at.column])) + 1
        excerpt += f"\n   | {'^':>{at.column - first + 1}}"
        cause += f", in column {column}"
        place = self.start._replace(line=self.line(at.row))
        self._faults.append(Diagnostic(code, place, cause, remedy, excerpt=excerpt))
        if len(self._faults) >= MAX_FAULTS:
            self.raise_faults()

    def raise_faults(self) -> None:
        if self._faults:
            raise PlccError(*self._faults)

    def _check(self, row: int, line: str) -> None:
        if len(line) > MAX_COLUMNS:
            cause = f"a line of a drawing has more than {MAX_COLUMNS:,} characters"
            self.fault(Cell(row, MAX_COLUMNS), cause, "split the rung", Code.LIMIT)
        elif "\t" in line:
            cause = "a drawing has a tab, whose width depends on the editor"
            self.fault(Cell(row, line.index("\t")), cause, "replace tabs with spaces")
        elif not (line.isascii() and line.isprintable()):
            for column, character in enumerate(line):
                if not character.isprintable() or unicodedata.combining(character):
                    name = unicodedata.name(character, "a control character").lower()
                    cause = f"a drawing has U+{ord(character):04X} ({name})"
                    return self.fault(Cell(row, column), cause, "delete it, or type a space")
