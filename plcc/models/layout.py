"""Finds, from the first lines of a CSV file, its delimiter, header and columns of numbers."""

from __future__ import annotations

import csv
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from plcc.cells import DELIMITERS, THOUSANDS_OR_DECIMALS, usual_decimal_mark
from plcc.diagnostics import Place
from plcc.models.checks import bad_data

# Wider than what is read: a column of "1 200" or "5 mm" is refused, not passed over as text.
_MEANT_AS_NUMBER = re.compile(
    r"['(]?[-+\N{MINUS SIGN}]?[$€£]?\s?(\d+([.,'\s]\d{3})*([.,]\d*)?|[.,]\d+)(e[-+]?\d+)?"
    r"([-)%]|\s[^\d\s]{1,4}\d?)?",
    re.IGNORECASE,
)
_GAP = re.compile(r"|[-+]?(nan|inf|infinity)|#?n/?a|null|none|#.*[!?]", re.IGNORECASE)
_DECIMAL_MARK = re.compile(r"\D?\d*([.,])\d+([eE][-+]?\d+)?")


@dataclass(frozen=True)
class Layout:
    delimiter: str
    decimal_mark: str  # empty if the first lines do not settle it
    names: tuple[str, ...]
    numeric: tuple[str, ...]
    has_header: bool
    lines_above: int  # the title, the header and its units


def split(line: str, delimiter: str) -> list[str]:
    """The cells of a line, without the empty ones at its end. A comment has none."""
    if line.startswith("# "):
        return []
    try:
        row = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
    except csv.Error:  # a cell past the csv module's limit, which is no number
        row = [line]
    cells = [cell.strip() for cell in row]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def find_layout(lines: Sequence[str], file: str) -> Layout:
    delimiter = _delimiter(lines)
    rows = [split(line, delimiter) for line in lines]
    numeric = _numeric_columns(rows)
    if not numeric:
        remedy = "save it as CSV, with one row of numbers for each sample"
        raise bad_data("the file has no column of numbers", remedy, Place(file))
    header, start = _header_and_start(rows, numeric)
    body = [row for row in rows[start:] if row]
    width = Counter(map(len, body)).most_common(1)[0][0]
    given = [] if header is None else rows[header]
    if header is not None and len(given) < width:
        # One cell is a title, unless it may head a single column with decimal commas.
        cut = delimiter == "," and width == 2 and not any("." in "".join(row) for row in body)
        if len(given) > 1 or cut:
            cause = f"the header names {len(given)} columns, but the rows have {width}"
            remedy = "name every column; with decimal commas, separate cells by semicolons"
            raise bad_data(cause, remedy, Place(file, header + 1))
        given = []
    names = [name or f"column {n}" for n, name in enumerate(given or [""] * width, 1)]
    if twice := [name for name, count in Counter(names).items() if count > 1]:
        place = Place(file, (header or 0) + 1)
        raise bad_data(f"two columns are named {twice[0]}", "rename one", place)
    # Under a header, a first column without a name is the row number that pandas and R write.
    numeric = [n for n in numeric if n < len(names) and (n or not given or given[0])]
    cells = [row[n] for row in body for n in numeric if n < len(row)]
    mark = _decimal_mark(cells) or usual_decimal_mark(delimiter)
    return Layout(
        delimiter, mark, tuple(names), tuple(names[n] for n in numeric), bool(given), start
    )


def _delimiter(lines: Sequence[str]) -> str:
    """The first that sets a number apart in most of the lines that any of them does."""
    counts = {
        delimiter: sum(
            delimiter in line.strip(" ") and any(map(_is_number, split(line, delimiter)))
            for line in lines[-200:]
        )
        for delimiter in DELIMITERS + " "
    }
    most = max(counts.values())
    return next((delimiter for delimiter, count in counts.items() if 2 * count > most), ",")


def _is_number(cell: str) -> bool:
    return bool(_MEANT_AS_NUMBER.fullmatch(cell))


def _numeric_columns(rows: Sequence[list[str]]) -> list[int]:
    """Those with more numbers than text, in the rows that have a number."""
    votes: Counter[int] = Counter()
    for row in rows:
        if any(numbers := [_is_number(cell) for cell in row]):
            for column, (cell, number) in enumerate(zip(row, numbers, strict=True)):
                votes[column] += 1 if number else 0 if _GAP.fullmatch(cell.strip("-?")) else -1
    # A column of nothing but NaN is broken, not text.
    broken = {n for row in rows for n, cell in enumerate(row) if cell.lower() == "nan"}
    return sorted(n for n, vote in votes.items() if vote > 0 or (vote == 0 and n in broken))


def _header_and_start(rows: Sequence[list[str]], numeric: list[int]) -> tuple[int | None, int]:
    """The header is the fullest row of text above the numbers. Units may follow it."""
    cells = [[row[n] if n < len(row) else "" for n in numeric] for row in rows]
    counts = [sum(map(_is_number, row)) for row in cells]
    full = counts.index(max(counts))
    if _is_numbering(rows[full], rows[full + 1 :]):
        return full, full + 1
    is_text = [
        not count and not all(map(_GAP.fullmatch, row))
        for row, count in zip(cells[:full], counts, strict=False)
    ]
    texts = [line for line in range(full) if is_text[line]]
    header = max(texts, key=lambda line: (sum(map(bool, rows[line])), -line), default=None)
    below = range(0 if header is None else header + 1, full)
    data = (n for n in below if not is_text[n] and (any(cells[n]) or header is not None))
    return header, next((line for line in data if rows[line]), full)


def _is_numbering(row: list[str], below: Sequence[list[str]]) -> bool:
    """The header 0,1,2 that pandas gives to columns without names, above decimals."""
    names = row[1:] if not row[0] else row
    counted = len(names) > 1 and names == [str(n) for n in range(len(names))]
    return counted and bool(below) and any(map(_DECIMAL_MARK.fullmatch, below[0][:2]))


def _decimal_mark(cells: Sequence[str]) -> str:
    marks = {
        found[1]
        for cell in cells
        if (found := _DECIMAL_MARK.fullmatch(cell)) and not THOUSANDS_OR_DECIMALS.fullmatch(cell)
    }
    return marks.pop() if len(marks) == 1 else ""
