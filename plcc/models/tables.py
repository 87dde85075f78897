"""Reads CSV files of numbers as people and spreadsheets save them, whole or in spans."""

from __future__ import annotations

import io
import os
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import BinaryIO

import numpy as np

from plcc.cells import DELIMITERS, NUMBER, plain_spelling
from plcc.diagnostics import Code, Place, error, suggest
from plcc.models.checks import LARGEST, Floats, ModelError, bad_data
from plcc.models.layout import Layout, find_layout, split

Span = tuple[int, int]  # byte offsets of whole lines

SPAN_BYTES = 4_000_000
MAX_LINE_BYTES = 100_000

_HEAD_BYTES = 2 * MAX_LINE_BYTES
_HEAD_LINES = 1000
_LINE_END = re.compile(rb"\r\n?|\n")
_OPEN_QUOTE = re.compile(rf'(^|[ {DELIMITERS}])"[^"]*$')
_TOTAL = re.compile(r"^\W*(grand |sub)?(totals?|sum|average|mean)\W*$", re.IGNORECASE)


def open_table(path: str | os.PathLike[str]) -> Table:
    """Reads only the first lines, which settle the layout."""
    path = Path(path)
    with _opened(path) as file:
        size = file.seek(0, os.SEEK_END)
        head = (0, _line_end(file, path, _HEAD_BYTES) if size > _HEAD_BYTES else size)
        file.seek(0)
        lengths = [len(line) for line in file.read(head[1]).splitlines(keepends=True)]
    layout = find_layout(_read_text(path, head).split("\n")[:_HEAD_LINES], str(path))
    return Table(path, layout, (sum(lengths[: layout.lines_above]), size))


@dataclass(frozen=True)
class Table:
    """Columns are named as in the header, in any case, or `column 1` and so on without one."""

    path: Path
    layout: Layout
    body: Span

    @property
    def names(self) -> tuple[str, ...]:
        return self.layout.names

    @property
    def numeric(self) -> tuple[str, ...]:
        """The names of the columns that hold numbers."""
        return self.layout.numeric

    def find(self, *names: str) -> str | None:
        """The first of these names that the table has, in the table's spelling."""
        known = {name.casefold(): name for name in self.names} | {n: n for n in self.names}
        found = (known.get(name) or known.get(name.strip().casefold()) for name in names)
        return next(filter(None, found), None)

    def index(self, name: str) -> int:
        if found := self.find(name):
            return self.names.index(found)
        remedy = suggest(name, self.names, f"choose from {', '.join(self.names)}")
        raise bad_data(f"there is no column {name}", remedy, Place(str(self.path)))

    def spans(self, size: int = SPAN_BYTES) -> list[Span]:
        """Pieces of about `size` bytes, which can be read in any order and process."""
        start, stop = self.body
        with _opened(self.path) as file:
            cuts = {_line_end(file, self.path, at) for at in range(start + size, stop, size)}
        return list(pairwise(sorted({start, *cuts, stop})))

    def numbers(self, columns: Sequence[str] | None = None, span: Span | None = None) -> Floats:
        """Rows of finite numbers, by default from all numeric columns and the whole file."""
        if span is None:
            return np.concatenate([self.numbers(columns, span) for span in self.spans()])
        chosen = [self.index(name) for name in (self.numeric if columns is None else columns)]
        with suppress(ValueError):
            return self._clean_numbers(chosen, span)
        rows = [
            [self._number(row[n], n, span, line) for n in chosen] for line, row in self._rows(span)
        ]
        return np.array(rows, np.float64).reshape(len(rows), len(chosen))

    def text(self, column: str) -> list[str]:
        """One cell for each row of `numbers`."""
        n = self.index(column)
        return [row[n] for span in self.spans() for _, row in self._rows(span)]

    def _clean_numbers(self, chosen: list[int], span: Span) -> Floats:
        """numpy's parser, for spans with nothing to tidy or report. Raises ValueError on others."""
        text, mark = _read_text(self.path, span), self.layout.decimal_mark
        delimiter = self.layout.delimiter
        last = text.rstrip().rpartition("\n")[2]
        if not last or "# " in text or (not mark and "." in text):
            raise ValueError
        if self._is_total(split(last, delimiter), span):
            raise ValueError
        if mark == ",":
            text = text.translate({ord(","): ".", ord("."): ","})
            delimiter = delimiter.replace(",", ".")
        fields = [(str(n), "f8" if n in chosen else "U1") for n in range(len(self.names))]
        records = np.loadtxt(
            io.StringIO(text), fields, comments=None, delimiter=delimiter, quotechar='"', ndmin=1
        )
        rows = np.stack([records[str(n)] for n in chosen], axis=1)
        spans_lines = '"' in text and len(rows) != text.strip().count("\n") + 1
        if spans_lines or not np.abs(rows).max() <= LARGEST:
            raise ValueError
        return rows

    def _rows(self, span: Span) -> Iterator[tuple[int, list[str]]]:
        """The rows that are not empty, each with its line in the span."""
        width = len(self.names)
        lines = _read_text(self.path, span).rstrip().split("\n")
        for line, text in enumerate(lines):
            row = split(text, self.layout.delimiter)
            if text.count('"') % 2 and _OPEN_QUOTE.search(text):
                cause = "a quoted cell runs past the end of the line"
                raise self._bad(cause, "remove the line break from that cell", span, line)
            if len(row) > width:
                cause = f"the row has {len(row)} cells, but the table has {width} columns"
                raise self._bad(cause, "remove the extra cells, or name their columns", span, line)
            if line == len(lines) - 1 and self._is_total(row, span):
                raise self._bad(f"the row {row[0]!r} is not a sample", "remove it", span, line)
            if row:
                yield line, row + [""] * (width - len(row))

    def _is_total(self, last_row: list[str], span: Span) -> bool:
        return span[1] == self.body[1] and any(map(_TOTAL.match, last_row[:1]))

    def _number(self, cell: str, column: int, span: Span, line: int) -> float:
        def bad(cause: str, remedy: str) -> ModelError:
            return self._bad(f"in {self.names[column]}, {cause}", remedy, span, line)

        spelled = plain_spelling(cell, self.layout.decimal_mark, bad)
        if not NUMBER.fullmatch(spelled):
            cause = f"{cell[:40]!r} is not a plain number" if cell else "a value is missing"
            raise bad(cause, "write a number like -1234.5, or remove the row")
        if abs(number := float(spelled)) > LARGEST:
            raise bad(f"{cell} is too large", f"keep numbers within ±{LARGEST:g}")
        return number

    def _bad(self, cause: str, remedy: str, span: Span, line: int) -> ModelError:
        return bad_data(cause, remedy, _place(self.path, span[0], line))


@contextmanager
def _opened(path: Path) -> Iterator[BinaryIO]:
    try:
        with path.open("rb") as file:
            yield file
    except OSError as problem:
        cause = f"cannot read the file: {problem.strerror or problem}"
        raise error(Code.FILE, Place(str(path)), cause, "check its path and rights") from None


def _line_end(file: BinaryIO, path: Path, at: int) -> int:
    """The offset just after the line that holds `at`."""
    file.seek(at)
    window = file.read(MAX_LINE_BYTES)
    if end := _LINE_END.search(window):
        return at + end.end()
    if len(window) == MAX_LINE_BYTES:
        cause = f"a line is longer than {MAX_LINE_BYTES:,} bytes"
        raise error(Code.LIMIT, _place(path, at), cause, "give CSV with one sample on each line")
    return at + len(window)


def _read_text(path: Path, span: Span) -> str:
    with _opened(path) as file:
        file.seek(span[0])
        data = file.read(span[1] - span[0])
    if len(data) < span[1] - span[0]:
        cause = "the file has become shorter since it was opened"
        raise error(Code.FILE, Place(str(path)), cause, "wait until it is written, and run again")
    try:
        return data.decode("utf-8-sig").replace("\r\n", "\n").replace("\r", "\n")
    except UnicodeDecodeError as problem:
        place = _place(path, span[0] + problem.start)
        raise error(Code.FILE, place, "the text is not UTF-8", "save it as CSV in UTF-8") from None


def _place(path: Path, offset: int, lines_on: int = 0) -> Place:
    """Lines are counted only when there is something to report."""
    line = 1
    with path.open(encoding="latin-1", newline="") as file:
        for text in file:
            if (offset := offset - len(text)) < 0:
                break
            line += 1
    return Place(str(path), line + lines_on)
