"""Tells LLVM which variables an indexed access cannot reach, so loops may keep them in registers.

LLVM sees all of memory as one object. But every index is checked, so an element lies in its array.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable

from plcc.binary.opcodes import Opcode
from plcc.binary.program import Program, Section
from plcc.binary.words import Step
from plcc.il.types import STATIC_AREAS, Area


class Arrays:
    """Those that one section indexes. Offsets compare only within a space: static, or instance."""

    def __init__(
        self, program: Program, section: Section, steps: Iterable[tuple[int, Step]]
    ) -> None:
        self._bases, self._section = program.bases, section
        self._extents: dict[str, set[tuple[int, int]]] = defaultdict(set)
        self._spaces: dict[int, str] = {}  # of each access to an element, by its position
        space, first, last = "", 0, 0
        for position, step in steps:
            where = step.parameter
            if where and where.area is Area.POINTER and space:
                self._spaces[position] = space
                self._extents[space].add(
                    (first + where.offset, last + where.offset + step.other.size)
                )
            if step.opcode is Opcode.POINT:
                space, first = self._locate(step)
                last = first
            elif step.opcode is Opcode.FOLLOW:  # a VAR_IN_OUT can be anywhere
                space = ""
            elif step.opcode is Opcode.INDEX:
                _, length, stride = step.immediates
                last += (length - 1) * stride

    def note(self, position: int, step: Step) -> str:
        """The metadata for a load or store of the step's operand."""
        if position in self._spaces:
            return f", !alias.scope {self._scope(self._spaces[position])}"
        space, start = self._locate(step)
        extents, end = self._extents.get(space), start + step.other.size
        if extents and all(end <= first or last <= start for first, last in extents):
            return f", !noalias {self._scope(space)}"
        return ""

    def _locate(self, step: Step) -> tuple[str, int]:
        assert step.parameter
        area, offset, _ = step.parameter
        if area in STATIC_AREAS:
            return "static", self._bases[area] + offset
        return "instance" if area is Area.INSTANCE else "", offset

    def _scope(self, space: str) -> str:
        name = f"{space}{self._section.start}"
        return f'!{{!{{!"elements.{name}", !{{!"{name}"}}}}}}'
