"""From an address in flash back to the function, word and rung that it was compiled from."""

from __future__ import annotations

import io
from bisect import bisect_right
from functools import cached_property
from itertools import pairwise
from typing import Generic, TypeVar

from plcc.backend.firmware import Firmware
from plcc.backend.firmware.elf import FLASH_START, read_flash, read_symbols
from plcc.binary.opcodes import Opcode
from plcc.binary.program import Program
from plcc.diagnostics import Place
from plcc.il.code import ENTRIES

Owner = TypeVar("Owner")


class AddressMap(Generic[Owner]):
    """Who owns each address. Time at one that nobody owns belongs to the code that called it."""

    def __init__(self, starts: list[tuple[int, Owner | None]]) -> None:
        self.starts = [address for address, _ in starts]
        self.owners = [owner for _, owner in starts]

    def __getitem__(self, address: int) -> Owner | None:
        return self.owners[bisect_right(self.starts, address) - 1]


class Origins:
    def __init__(self, program: Program, firmware: Firmware) -> None:
        self.program, self.symbols, self._elf = program, firmware.symbols, firmware.elf
        self.flash, symbols = read_flash(firmware.elf), read_symbols(firmware.elf)
        self.names = {symbol.address: symbol.name for symbol in symbols if symbol.is_function}
        self._functions = sorted(self.names)
        # ARM's mapping symbols say where code starts and where data does.
        self._marks = sorted({(s.address, s.name[:2]) for s in symbols if s.name.startswith("$")})

    def function(self, address: int) -> int:
        """The start of the function that holds `address`."""
        return self._functions[bisect_right(self._functions, address) - 1]

    def next_mark(self, address: int) -> int:
        return self._marks[bisect_right(self._marks, (address, "~"))][0]

    def is_code(self, address: int) -> bool:
        index = bisect_right(self._marks, (address, "~"))
        return index > 0 and self._marks[index - 1][1] == "$t"

    @cached_property
    def rows(self) -> list[tuple[int, int]]:
        """The line tables: addresses, each with its line. Code that has none has line -1."""
        from elftools.elf.elffile import ELFFile

        dwarf = ELFFile(io.BytesIO(self._elf)).get_dwarf_info()
        rows = {0: -1}
        for unit in dwarf.iter_CUs():
            table = dwarf.line_program_for_CU(unit)
            for state in (entry.state for entry in table.get_entries()) if table else ():
                if state and state.address >= FLASH_START:
                    ends = state.end_sequence
                    rows[state.address] = rows.get(state.address, -1) if ends else state.line
        return sorted(rows.items())

    def position(self, address: int) -> int | None:
        """The word that the instruction comes from, unless LLVM has merged it from several."""
        line = self.rows[bisect_right(self.rows, address, key=lambda row: row[0]) - 1][1]
        return line - 1 if line > 0 else None

    @cached_property
    def places(self) -> AddressMap[Place]:
        """Each rung or statement of the user's, and an empty place for the entries' own code.

        An instruction that LLVM merged from several goes with the one before it.
        """
        sections = self.program.sections
        ends = [section.end for section in sections]
        starts: list[tuple[int, Place | None]] = []
        for address, line in self.rows:
            number = bisect_right(ends, line - 1)
            if line > 0 and not sections[number].in_library:
                starts.append((address, self.program.place(line - 1)))
            elif line:
                starts.append((address, Place() if line > 0 and number < len(ENTRIES) else None))
        return AddressMap(starts)

    def tasks(self, scan: int) -> AddressMap[str]:
        """Within the function at `scan`, each task's part. The rest of that has no name."""
        tasks, end = self.program.tasks, dict(pairwise([*self._functions, 1 << 32]))[scan]
        if len(tasks) == 1:
            return AddressMap([(0, None), (scan, tasks[0].name), (end, None)])
        calls = [at for at, step in self.program.steps[0].items() if step.opcode is Opcode.CAL]
        names = dict(zip(calls, (t.name for t in tasks for _ in range(t.programs)), strict=False))
        rows = [(at, names.get(line - 1, "")) for at, line in self.rows if scan <= at < end]
        return AddressMap([(0, None), *rows, (end, None)])
