"""What takes the most room in a program that is too big: its place, and words that name it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from plcc.binary.program import Program
from plcc.binary.symbols import Symbol
from plcc.diagnostics import Place
from plcc.il.types import STATIC_AREAS


def largest_variable(program: Program) -> tuple[Place, str]:
    symbol = max(program.symbols, key=lambda each: each.type.size, default=None)
    if symbol is None:
        return longest_rung(program)
    place = next(_uses(program, symbol), None) or longest_rung(program)[0]
    return place, f"; the largest is {symbol.name}, with {symbol.type.size:,}"


def longest_rung(program: Program) -> tuple[Place, str]:
    """Within the POU that has the most words."""
    marks = pairwise([*program.marks, (len(program.words), Place())])
    sizes = [(end - start, place) for (start, place), (end, _) in marks if place.file]
    by_pou: Counter[str] = Counter()
    for size, place in sizes:
        by_pou[place.pou] += size
    _, place = max(sizes, key=lambda each: (by_pou[each[1].pou], each[0]), default=(0, Place()))
    return place, place.pou and "; this is the longest part of its largest POU"


def _uses(program: Program, symbol: Symbol) -> Iterator[Place]:
    for steps in program.steps:
        for position, step in steps.items():
            if step.parameter and step.parameter.area in STATIC_AREAS:
                offset = program.bases[step.parameter.area] + step.parameter.offset
                if 0 <= offset - symbol.offset < symbol.type.size and program.place(position).file:
                    yield program.place(position)
