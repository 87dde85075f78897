"""Which memory each instruction may write, through calls and references too.

Nothing recurses, so each section's locals can be given addresses of their own, after the PLC's
memory. Then every operand lies at one of a known set of addresses.
"""

from __future__ import annotations

from collections import defaultdict
from functools import cached_property
from graphlib import TopologicalSorter
from itertools import accumulate

from plcc.binary.opcodes import Opcode, Takes
from plcc.binary.program import Program
from plcc.binary.words import Step
from plcc.il.types import Area

Spans = set[tuple[int, int]]  # each is a first and a last address

_STORES = (Opcode.ST, Opcode.STN, Opcode.S, Opcode.R)


class Writes:
    def __init__(self, program: Program) -> None:
        self._program = program
        sizes = (section.locals[-1] for section in program.sections)
        self._frames = list(accumulate(sizes, initial=len(program.image)))
        self._instances: dict[int, Spans] = defaultdict(set)

    def may_change(self, number: int, position: int, load: Step) -> bool:
        """Whether the word at `position` of a section may write what `load` reads."""
        if not (written := self._written.get(position)):
            return False
        read = _widen(self._starts(number, load, set()), load.other.size - 1)
        return any(a <= last and first <= b for a, b in written for first, last in read)

    @cached_property
    def _written(self) -> dict[int, Spans]:
        program = self._program
        order = list(TopologicalSorter(program.callees).static_order())
        written: dict[int, Spans] = {}
        references: dict[int, Spans] = defaultdict(set)  # by the address of the VAR_IN_OUT
        for number in reversed(order):
            self._follow(number, references, written)
        by_section: dict[int, Spans] = defaultdict(set)
        for number in order:
            for position, step in program.steps[number].items():
                if step.opcode is Opcode.CAL:
                    written[position] = by_section[step.immediates[0]]
                by_section[number].update(written.get(position, ()))
        return written

    def _follow(self, number: int, references: dict[int, Spans], written: dict[int, Spans]) -> None:
        """Its callers have been followed, so its instances and references are known."""
        pointer: Spans = set()
        held: Spans = set()
        for position, step in self._program.steps[number].items():
            opcode = step.opcode
            if step.parameter is None or opcode.takes is Takes.VALUE:
                continue
            starts = self._starts(number, step, pointer)
            if opcode in _STORES:
                written[position] = _widen(starts, step.other.size - 1)
                for first, _ in starts if held else ():
                    references[first] |= held
                held = set()
            elif opcode in (Opcode.COPY, Opcode.INIT):
                written[position], held = _widen(starts, step.immediates[0] - 1), set()
            elif opcode is Opcode.ADR:
                held = starts
            elif opcode is Opcode.POINT:
                pointer = starts
            elif opcode is Opcode.FOLLOW:
                pointer = {span for first, _ in starts for span in references[first]}
            elif opcode is Opcode.INDEX:
                _, length, stride = step.immediates
                pointer = _widen(pointer, (length - 1) * stride)
            elif opcode is Opcode.CAL:
                self._instances[step.immediates[0]] |= starts

    def _starts(self, number: int, step: Step, pointer: Spans) -> Spans:
        assert step.parameter
        area, offset, _ = step.parameter
        if area in (Area.INSTANCE, Area.POINTER):
            bases = pointer if area is Area.POINTER else self._instances[number]
            return {(first + offset, last + offset) for first, last in bases}
        base = self._frames[number] if area is Area.LOCAL else self._program.bases[area]
        return {(base + offset, base + offset)}


def _widen(spans: Spans, more: int) -> Spans:
    return {(first, last + more) for first, last in spans}
