"""The Modbus map: which coil or register each direct address is. docs/online.md shows it."""

from __future__ import annotations

from enum import IntEnum
from typing import NamedTuple

from plcc.binary.program import Program
from plcc.il.address import parse_address


class Table(IntEnum):
    """Each has the number of the function that reads it."""

    COILS = 1
    DISCRETE_INPUTS = 2
    HOLDING_REGISTERS = 3
    INPUT_REGISTERS = 4


# Each kind of address has a table, a first number there, and room for so many addresses.
BLOCKS = {
    "%QX": (Table.COILS, 0, 8192),
    "%MX": (Table.COILS, 8192, 8192),
    "%IX": (Table.DISCRETE_INPUTS, 0, 8192),
    "%QW": (Table.HOLDING_REGISTERS, 0, 1024),
    "%MW": (Table.HOLDING_REGISTERS, 1024, 1024),
    "%MD": (Table.HOLDING_REGISTERS, 2048, 1024),
    "%ML": (Table.HOLDING_REGISTERS, 4096, 1024),
    "%MB": (Table.HOLDING_REGISTERS, 8192, 1024),
    "%QB": (Table.HOLDING_REGISTERS, 9216, 1024),
    "%QD": (Table.HOLDING_REGISTERS, 10240, 1024),
    "%QL": (Table.HOLDING_REGISTERS, 12288, 1024),
    "%IW": (Table.INPUT_REGISTERS, 0, 1024),
    "%IB": (Table.INPUT_REGISTERS, 1024, 1024),
    "%ID": (Table.INPUT_REGISTERS, 2048, 1024),
    "%IL": (Table.INPUT_REGISTERS, 4096, 1024),
}


class Run(NamedTuple):
    """Consecutive coils or registers, whose cells are of one size and lie side by side.

    A bit or a byte is one of them. A larger cell is a register for each 16 bits, highest first.
    """

    table: Table
    first: int
    items: int
    offset: int
    cell_size: int

    @property
    def cells(self) -> int:
        return self.items // max(self.cell_size // 2, 1)


def register_map(program: Program) -> dict[str, Run]:
    """The run of one cell for each address that has a place in the map."""
    places: dict[tuple[Table, int], tuple[str, Run]] = {}
    # %IX9 is bit 9, unless the program also has %IX1.1.
    for text, cell in sorted(program.located.items(), key=lambda item: "." not in item[0]):
        table, base, room = BLOCKS[text[:3]]
        *outer, number = map(int, text[3:].split("."))
        if len(outer) == 1 and text[2] == "X":
            number += 8 * outer.pop()
        if not outer and number < room and cell.size == parse_address(text).type.size:
            items = max(cell.size // 2, 1)
            run = Run(table, base + number * items, items, cell.offset, cell.size)
            places.setdefault((table, run.first), (text, run))
    return dict(places[key] for key in sorted(places))


def register_runs(program: Program) -> list[Run]:
    """The map in as few runs as it allows."""
    runs: list[Run] = []
    for run in register_map(program).values():
        last = runs[-1] if runs else run
        end = last.offset + last.cells * last.cell_size
        if run == last._replace(first=last.first + last.items, items=run.items, offset=end):
            runs[-1] = last._replace(items=last.items + run.items)
        else:
            runs.append(run)
    return runs
