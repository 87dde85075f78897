"""A compiled program: its words, its memory, and what is needed to name things in them."""

from __future__ import annotations

import zlib
from bisect import bisect_right
from collections.abc import Mapping
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cached_property
from typing import NamedTuple

from plcc.binary.opcodes import Opcode
from plcc.binary.retained import Retained, signature
from plcc.binary.symbols import CLOCK, Cell, Symbol, SymbolTable, cell_at
from plcc.binary.words import Step, decode, to_bytes
from plcc.diagnostics import Code, Diagnostic, Place
from plcc.il.types import Scalar, String

Steps = dict[int, Step]


class Section(NamedTuple):
    """The words of one program, block or function."""

    name: str
    start: int
    end: int
    instance_size: int
    locals: tuple[int, ...]  # where each local variable starts, then where the last one ends
    in_library: bool


class Task(NamedTuple):
    name: str
    interval_us: int
    programs: int  # how many of the calls in plc_scan are its own; tasks come in their order


class Fault(IntEnum):
    """An entry returns 0, or a site: four times the faulting word's position, plus this."""

    DIVISION_BY_ZERO = 1
    INDEX = 2
    OVERRUN = 3


_FAULT_TEXTS = {
    Fault.DIVISION_BY_ZERO: ("division by zero", "test the divisor first, or use the block's ENO"),
    Fault.INDEX: ("an index or a subrange is out of range", "test or LIMIT the value first"),
    Fault.OVERRUN: ("a loop does not end", "let each scan finish, and wait with a timer instead"),
}


@dataclass(frozen=True)
class Program:
    words: tuple[int, ...]
    sections: tuple[Section, ...]  # the entries come first
    image: bytes  # memory at power-up
    bases: tuple[int, ...]  # where each static area starts in it
    symbols: tuple[Symbol, ...]
    marks: tuple[tuple[int, Place], ...]  # the first word of each rung or statement
    tasks: tuple[Task, ...]
    axes: tuple[str, ...]
    period_us: int
    dialect: str
    writes_inputs: bool
    retained: tuple[Retained, ...]
    machine: str = ""  # the machine.toml that it was built with
    board: str = ""

    @cached_property
    def _table(self) -> SymbolTable:
        return SymbolTable(self.symbols)

    @cached_property
    def steps(self) -> tuple[Steps, ...]:
        """The instructions of each section, by position."""
        return tuple(dict(decode(self.words, each.start, each.end)) for each in self.sections)

    @cached_property
    def callees(self) -> dict[int, set[int]]:
        """The numbers of the sections that each one calls."""
        return {
            number: {step.immediates[0] for step in steps.values() if step.opcode is Opcode.CAL}
            for number, steps in enumerate(self.steps)
        }

    @cached_property
    def build(self) -> int:
        """The same for two programs only if they do the same, under the same names."""
        names = "".join(f"{name}:{signature(type)}@{at};" for name, type, at, _ in self.symbols)
        facts = f"{names}{self.period_us}{self.retained}".upper().encode()
        return zlib.crc32(to_bytes(self.words) + self.image + facts)

    @property
    def clock(self) -> Cell | None:
        """The time that timers read, if there are any."""
        return self.cell(CLOCK) if any(each.name == CLOCK for each in self.symbols) else None

    def cell(self, name: str) -> Cell:
        return self._table.cell(name)

    def belongs_to_library(self, name: str) -> bool:
        """Whether it is a member of an axis, or of a standard or motion block."""
        *holders, _ = self._table.path(name)
        blocks = {section.name.partition(".")[0] for section in self.sections if section.in_library}
        return any(each.name in self.axes or each.type.name in blocks for each in holders)

    def cell_at(self, offset: int) -> Cell:
        """By a variable's name rather than an address, where it has both."""
        return cell_at(self.symbols, offset)

    @cached_property
    def cells(self) -> tuple[Cell, ...]:
        """Every elementary program variable, global and address."""
        return tuple(
            Cell(name, type, offset, constant)
            for name, type, offset, constant in self.symbols
            if name != CLOCK and isinstance(type, Scalar | String)
        )

    @cached_property
    def variables(self) -> tuple[Cell, ...]:
        """The cells, less those addresses that a variable already shows."""
        named = {cell.offset for cell in self.cells if not cell.name.startswith("%")}
        return tuple(c for c in self.cells if not c.name.startswith("%") or c.offset not in named)

    @cached_property
    def located(self) -> dict[str, Cell]:
        return {cell.name: cell for cell in self.cells if cell.name.startswith("%")}

    def with_values(self, values: Mapping[str, object]) -> Program:
        image = bytearray(self.image)
        for name, value in values.items():
            cell = self.cell(name)
            image[cell.offset : cell.offset + cell.size] = cell.pack(value)
        return replace(self, image=bytes(image))

    def place(self, position: int) -> Place:
        index = bisect_right(self.marks, position, key=lambda mark: mark[0])
        return self.marks[index - 1][1] if index else Place()

    def fault(self, site: int) -> Diagnostic:
        position, fault = site // 4, Fault(site % 4)
        cause, remedy = _FAULT_TEXTS[fault]
        cause = f"the PLC stopped with its outputs off: {cause}"
        return Diagnostic(Code[fault.name], self.place(position), cause, remedy)
