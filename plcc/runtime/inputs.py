"""Reads a CSV file of input changes, as people and spreadsheets save it."""

from __future__ import annotations

import csv
import io
import re
from fractions import Fraction
from pathlib import Path

from plcc.binary.program import Program
from plcc.binary.symbols import Cell
from plcc.cells import DELIMITERS, NUMBER, plain_spelling, usual_decimal_mark
from plcc.diagnostics import Code, Place, PlccError, error
from plcc.files import read_text
from plcc.frontend.text.literals import parse_literal
from plcc.il.types import TIME, Kind, String, stored_as

Changes = dict[int, list[tuple[Cell, bytes]]]  # by scan

_HEADER = re.compile(rf'^[ \t,;]*?"?scan"?[ ]*([{DELIMITERS}]|$)', re.IGNORECASE | re.MULTILINE)
_WORDS = {"TRUE": 1, "FALSE": 0}
_QUOTED = re.compile(r"'.*'|\".*\"")
_LITERAL = re.compile(r"[A-Za-z_]+#.+")


def read_inputs(path: Path, program: Program) -> Changes:
    """Lines above the header are a title. An empty cell leaves its input as it was."""
    text = read_text(path)
    if not (header := _HEADER.search(text)):
        remedy = "start with a line like: scan,Start,%IX0.1"
        raise error(Code.INPUTS, Place(str(path), 1), "no header begins with `scan`", remedy)
    delimiter, title_lines = header[1] or ",", text.count("\n", 0, header.start())
    rows = csv.reader(
        io.StringIO(text[header.start() :]), delimiter=delimiter, skipinitialspace=True
    )
    changes: Changes = {}
    try:
        names = [name.strip() for name in next(rows)]
        first = [name.lower() for name in names].index("scan")
        cells = _columns(names[first + 1 :], program)
        for row in rows:
            if any(values := [value.strip() for value in row]):
                _add_row(changes, cells, values[first:], delimiter)
    except PlccError as failure:
        code, cause, remedy = (
            getattr(failure.diagnostics[0], f) for f in ("code", "cause", "remedy")
        )
    except (csv.Error, ValueError) as failure:
        code, cause, remedy = Code.INPUTS, f"this is not CSV: {failure}", "save it again as CSV"
    else:
        return changes
    raise error(code, Place(str(path), title_lines + rows.line_num), cause, remedy)


def _columns(names: list[str], program: Program) -> list[Cell | None]:
    cells = [program.cell(name) if name else None for name in names]
    known = [cell.name for cell in cells if cell]
    if twice := [name for name in set(known) if known.count(name) > 1]:
        raise _bad(f"{twice[0]} has two columns", "remove one")
    return cells


def _add_row(changes: Changes, cells: list[Cell | None], row: list[str], delimiter: str) -> None:
    scan, *values = row
    if not re.fullmatch(r"[0-9]{1,18}", scan):
        raise _bad(f"{scan!r} is not a scan number", "start each row with a whole number")
    if int(scan) in changes:
        raise _bad(f"scan {scan} has two rows", "join them")
    changes[int(scan)] = []
    for column, value in enumerate(values):
        cell = cells[column] if column < len(cells) else None
        if value and cell:
            changes[int(scan)].append((cell, cell.pack(parse_value(cell, value, delimiter))))
        elif value:
            raise _bad(f"{value!r} is in a column with no name", "name the column, or clear it")


def parse_value(cell: Cell, text: str, delimiter: str) -> object:
    if isinstance(cell.type, String):
        return parse_literal(text).value if _QUOTED.fullmatch(text) else text
    if stored_as(cell.type).kind in Kind.TIME | Kind.DATE and _LITERAL.fullmatch(text):
        literal = parse_literal(text)
        return literal.value if literal.type == cell.type.name else None
    if stored_as(cell.type).kind is Kind.DATE:
        raise _bad(f"{text} is not a {cell.type.name} literal", "write it like D#2024-12-31")
    spelled = plain_spelling(text, usual_decimal_mark(delimiter), _bad)
    if stored_as(cell.type).kind is Kind.REAL and spelled.lstrip("+-") in ("NAN", "INF"):
        return float(spelled)
    if not NUMBER.fullmatch(spelled):
        return _WORDS.get(spelled, text)
    number = Fraction(spelled) * (1000 if cell.type is TIME else 1)
    return int(number) if number.denominator == 1 else float(number)


def _bad(cause: str, remedy: str) -> PlccError:
    return error(Code.INPUTS, Place(), cause, remedy)
