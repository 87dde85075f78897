"""Runs a PLC through a list of input changes, and records its variables as CSV or VCD."""

from __future__ import annotations

import csv
import operator
import struct
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any, TextIO

from plcc.binary.program import Program
from plcc.binary.symbols import Cell
from plcc.diagnostics import Code, Place, error
from plcc.files import replacing
from plcc.il.spelling import shortest_real, spell, spell_string
from plcc.il.types import BOOL, REAL, TIME, Kind, Number, String, stored_as
from plcc.runtime.inputs import Changes
from plcc.runtime.plc import Plc

Recorder = Callable[[int, memoryview], None]  # takes a scan's number and the memory after it
Spelling = Callable[[Any], Any]
Writer = Callable[[int, Sequence[Any]], None]


def play(plc: Plc, scans: int, changes: Changes, record: Recorder | None = None) -> None:
    starts = sorted(scan for scan in {0, *changes} if scan < scans)
    for start, end in zip(starts, [*starts[1:], scans], strict=False):
        for cell, data in changes.get(start, ()):
            plc.write(cell, data, hold=True)
        if record is None:
            plc.scan(end - start)
            continue
        for scan in range(start, end):
            plc.scan()
            record(scan, plc.engine.memory)


@contextmanager
def recording(path: Path, program: Program) -> Iterator[Recorder]:
    formats = {".csv": _csv_writer, ".vcd": _vcd_writer}
    if path.suffix.lower() not in formats:
        cause = "cannot tell the trace's format from its name"
        raise error(Code.FILE, Place(str(path)), cause, "end it in .csv or .vcd")
    cells = list(program.variables)
    snapshot, last = _snapshot_of(cells), None
    with (
        replacing(path) as scratch,
        scratch.open("w", encoding="utf-8", newline="") as file,
        formats[path.suffix.lower()](file, cells, program.period_us) as write,
    ):

        def record(scan: int, memory: memoryview) -> None:
            nonlocal last
            if (now := snapshot.unpack_from(memory)) != last:
                last = now
                write(scan, [cell.unpack(memory) for cell in cells])

        yield record


def _snapshot_of(cells: list[Cell]) -> struct.Struct:
    """Picks the cells' bytes out of memory in one call."""
    layout, end = [], 0
    for offset, size in sorted({(cell.offset, cell.size) for cell in cells}):
        layout.append(f"{offset - end}x{size}s")
        end = offset + size
    return struct.Struct("<" + "".join(layout))


def _milliseconds(microseconds: Number) -> str:
    whole, part = divmod(abs(int(microseconds)), 1000)
    return f"{'-' * (microseconds < 0)}{whole}.{part:03}".rstrip("0").rstrip(".")


def _spelling(cell: Cell) -> Spelling:
    """Strings keep their quotes, so that a spreadsheet takes none for a formula."""
    if isinstance(cell.type, String):
        return partial(spell_string, cell.type)
    if stored_as(cell.type).kind is Kind.DATE:
        return partial(spell, cell.type)
    spellings: dict[object, Spelling] = {BOOL: int, REAL: shortest_real, TIME: _milliseconds}
    return spellings.get(stored_as(cell.type), str)


@contextmanager
def _csv_writer(file: TextIO, cells: list[Cell], _period_us: int) -> Iterator[Writer]:
    rows = csv.writer(file, lineterminator="\n")
    rows.writerow(["scan", *(cell.name for cell in cells)])
    spellings = [_spelling(cell) for cell in cells]
    yield lambda scan, values: rows.writerow([scan, *map(operator.call, spellings, values)])


def _signal(cell: Cell) -> tuple[str, int, Spelling]:
    """Its VCD kind and width, and how a value is given."""
    if isinstance(cell.type, String) or stored_as(cell.type).kind is Kind.DATE:
        return "string", 1, _spelling(cell)
    if stored_as(cell.type).kind in Kind.REAL | Kind.TIME:
        return "real", 64, lambda value: value / 1000 if cell.type is TIME else value
    return ("wire", 1, int) if cell.type is BOOL else ("integer", 8 * cell.size, int)


@contextmanager
def _vcd_writer(file: TextIO, cells: list[Cell], period_us: int) -> Iterator[Writer]:
    from vcd import VCDWriter

    with VCDWriter(file, timescale="1 us") as vcd:
        signals = []
        for cell in cells:
            scope, _, name = ("" if cell.name.startswith("%") else cell.name).rpartition(".")
            kind, width, convert = _signal(cell)
            signals.append(
                (vcd.register_var(scope or "global", name or cell.name, kind, width), convert)
            )

        def write(scan: int, values: Sequence[Any]) -> None:
            for (signal, convert), value in zip(signals, values, strict=True):
                vcd.change(signal, scan * period_us, convert(value))

        yield write
