"""Variables as the page lists them, shows their values, and takes new ones."""

from __future__ import annotations

from typing import Any

from plcc.binary.program import Program
from plcc.binary.symbols import Cell, Symbol
from plcc.frontend.text.literals import parse_literal
from plcc.il.spelling import spell_string
from plcc.il.types import BOOL, TIME, Area, Array, Elementary, Kind, Scalar, Section, String, Struct
from plcc.runtime.inputs import parse_value
from plcc.runtime.values import reader

MOST_PARTS = 16


class Variables:
    def __init__(self, program: Program) -> None:
        self._program = program
        self._listed: dict[tuple[int, object], Cell] = {}
        parts = [program.cell(name) for symbol in program.symbols for name in _parts(symbol)]
        for cell in sorted([*program.variables, *parts], key=lambda cell: cell.name.count(".")):
            self._listed.setdefault((cell.offset, cell.type), cell)
        self._addresses = {cell.offset: address for address, cell in program.located.items()}

    def cell(self, name: str) -> Cell:
        """A variable has one name here, though programs and addresses may give it several."""
        cell = self._program.cell(name)
        return self._listed.get((cell.offset, cell.type), cell)

    def describe_all(self) -> list[dict[str, Any]]:
        return [self.describe(cell) for cell in self._listed.values() if not cell.constant]

    def describe(self, cell: Cell) -> dict[str, Any]:
        bases = self._program.bases
        is_input, is_io = (cell.offset < bases[area] for area in (Area.OUTPUT, Area.MEMORY))
        return {
            "name": cell.name,
            "type": cell.type.name,
            "address": self._addresses.get(cell.offset, ""),
            "side": "input" if is_input else "output" * is_io,
        }


def _parts(symbol: Symbol) -> list[str]:
    """Those of a small, flat array or structure. Others, and a block's, are found by name."""
    name, type = symbol.name, symbol.type
    if isinstance(type, Array) and isinstance(type.element, Scalar) and type.count <= MOST_PARTS:
        return [f"{name}[{type.low + index}]" for index in range(type.count)]
    members = type.stored_members if isinstance(type, Struct) else []
    is_flat = all(isinstance(m.type, Scalar) and m.section is Section.VAR for m in members)
    return [f"{name}.{m.name}" for m in members] if is_flat and len(members) <= MOST_PARTS else []


def scans_per_round(program: Program) -> int:
    """In so many scans, every cyclic task runs."""
    return max([1, *(task.interval_us // program.period_us for task in program.tasks)])


def shown(cell: Cell, value: Any, room: int = 60) -> bool | str:
    """A BOOL as it is, and all else as text of at most `room` characters."""
    type = cell.type
    if type is BOOL:
        return bool(value)
    if isinstance(type, String):
        text = spell_string(type, value)
    elif type is TIME:
        text = f"{value:g}ms" if abs(value) < 1000 else f"{value / 1000:.{2 * (value < 1e8)}f}s"
    elif isinstance(type, Elementary) and type.kind is Kind.BITS:
        text = f"16#{value:0{2 * type.size}X}" if value else "0"
    elif isinstance(value, float):
        text = f"{value:.3f}" if not value or 0.01 <= abs(value) < 10_000 else f"{value:.7g}"
    else:
        text = str(value)
    if len(text) > room and isinstance(value, int | float) and type is not TIME:
        text = f"{value:.3g}"
    return text if len(text) <= room else text[: room - 1] + "…"


def typed_value(cell: Cell, text: str) -> Any:
    """As in a CSV file of inputs, or in a base such as 16#FF. The result is as `Plc` takes it."""
    text = text.strip()
    in_a_base = text.startswith(("2#", "8#", "16#")) and not isinstance(cell.type, String)
    if in_a_base and cell.type is not TIME:
        value: object = parse_literal(text).value
    else:
        value = parse_value(cell, text, ",")
    return reader(cell._replace(offset=0), memoryview(cell.pack(value)))()
