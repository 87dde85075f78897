"""Which loops have constant bounds, read from the words.

A loop has one if a counter starts at a literal, is compared with a literal on every turn, and is
changed once a turn by a literal and by nothing else. FOR, WHILE and REPEAT can all be so.
"""

from __future__ import annotations

from bisect import bisect_left
from functools import cached_property
from graphlib import TopologicalSorter
from typing import NamedTuple

from plcc.binary.opcodes import JUMPS, Opcode
from plcc.binary.program import Program
from plcc.binary.words import Step
from plcc.il.types import Area, Kind
from plcc.timing.writes import Writes

_OPPOSITES = {Opcode.LT: Opcode.GE, Opcode.GT: Opcode.LE, Opcode.EQ: Opcode.NE}
_OPPOSITES |= {b: a for a, b in _OPPOSITES.items()}


class Loop(NamedTuple):
    """Of two loops that hold each other, the outer one sorts first."""

    rank: tuple[int, int]
    position: int  # of its jump back
    turns: int | None  # how often that word can run each time that the loop is entered


def find_loops(program: Program) -> dict[int, Loop]:
    """By the position of the jump back."""
    loops, writes = {}, Writes(program)
    callees_first = TopologicalSorter(program.callees).static_order()
    for height, number in enumerate(callees_first):
        section = _Section(program, number, writes)
        for end, top in section.jumps.items():
            if top <= end:
                position = section.positions[end]
                loops[position] = Loop((-height, top - end), position, section.turns(top, end))
    return loops


class _Section:
    """Here a step is known by its index. Conversions between integers are passed over."""

    def __init__(self, program: Program, number: int, writes: Writes) -> None:
        self.number, self.writes = number, writes
        self.positions = list(program.steps[number])
        self.steps = list(program.steps[number].values())
        self.jumps = {
            index: bisect_left(self.positions, step.immediates[0])
            for index, step in enumerate(self.steps)
            if step.opcode in JUMPS
        }

    @cached_property
    def targets(self) -> set[int]:
        return set(self.jumps.values())

    def turns(self, top: int, end: int) -> int | None:
        # FOR tests at its top. WHILE and REPEAT test at the end, where WHILE is entered.
        tests_first = self.steps[end].opcode is Opcode.JMP
        branch = min(i for i in self.jumps if i >= top) if tests_first else end
        test = self.expression_start(branch)
        skips_in = not tests_first and self.jumps.get(top - 1) == test
        skips_in = skips_in and self.steps[top - 1].opcode is Opcode.JMP
        if test < top or (tests_first and (test != top or self.jumps[branch] <= end)):
            return None
        counter = self.steps[test]
        if not _loads_counter(counter) or not (stay := self.staying(test, branch, tests_first)):
            return None
        changes = [i for i in range(top, end) if self.may_change(i, counter)]
        if len(changes) != 1 or not (stride := self.stride(changes[0], counter)):
            return None
        change = changes[0]
        start = self.start(top - skips_in, counter)
        if start is None or not self.is_orderly(top, end, change, test, branch, skips_in):
            return None
        first = start if tests_first or skips_in else start + stride
        count = _count(first, stride, *stay)
        if count is None:
            return None
        involved = (*self.steps[test:branch], *self.steps[self.expression_start(change) : change])
        types = {counter.other, *(step.other for step in involved if _resizes(step))}
        last = first + stride * (count - self.leaves_on_wrap(change, end, stride))
        fits = all(type.holds(value) for type in types for value in (start, last))
        return count + (not tests_first) if fits else None

    def expression_start(self, index: int) -> int:
        """The LD that begins the value which the step at `index` uses."""
        depth = 0
        while index > 0:
            index -= 1
            depth += self.steps[index].pushes
            follows_push = index > 0 and self.steps[index - 1].opcode is Opcode.PUSH
            if self.steps[index].opcode is Opcode.LD and not depth and not follows_push:
                break
        return index

    def plain(self, start: int, end: int) -> list[Step]:
        return [step for step in self.steps[start:end] if not _resizes(step)]

    def staying(self, test: int, branch: int, leaves: bool) -> tuple[Opcode, int] | None:
        """A relation of the counter to a literal, without which the loop ends."""
        _, *rest = self.plain(test, branch)
        if not rest or rest[0].opcode not in _OPPOSITES or not _has_literal(rest[0]):
            return None
        stays_if_true = (self.steps[branch].opcode is Opcode.JMPC) != leaves
        joins = (Opcode.AND, Opcode.ANDN) if stays_if_true else (Opcode.OR, Opcode.ORN)
        depth = 0
        for step in rest[1:]:
            depth += step.pushes
            if not depth and step.opcode not in joins:
                return None
        relation = rest[0].opcode if stays_if_true else _OPPOSITES[rest[0].opcode]
        conditional = self.steps[branch].opcode is not Opcode.JMP
        return (relation, int(rest[0].literal)) if conditional else None

    def may_change(self, index: int, counter: Step) -> bool:
        return self.writes.may_change(self.number, self.positions[index], counter)

    def stride(self, change: int, counter: Step) -> int:
        match self.plain(self.expression_start(change), change + 1):
            case [load, add, store] if load == counter and store == _store_of(counter):
                sign = {Opcode.ADD: 1, Opcode.SUB: -1}.get(add.opcode, 0)
                return sign * int(add.literal) if _has_literal(add) else 0
        return 0

    def start(self, entry: int, counter: Step) -> int | None:
        """The literal that straight code before `entry` leaves in the counter."""
        for index in range(entry - 1, 0, -1):
            if index in self.jumps or index in self.targets:
                break
            if self.may_change(index, counter):
                load, store = self.steps[index - 1 : index + 1]
                sets = load.opcode is Opcode.LD and _has_literal(load)
                return int(load.literal) if sets and store == _store_of(counter) else None
        return None

    def is_orderly(
        self, top: int, end: int, change: int, test: int, branch: int, skips_in: bool
    ) -> bool:
        """Whether it is entered only from above, and each turn has the test and the one change."""
        for source, target in self.jumps.items():
            if source == end or (skips_in and source == top - 1):
                continue
            if not top <= source <= end:
                disturbs = top - skips_in <= target <= end
            else:
                crosses = (source < change) != (target <= change) and target <= end
                disturbs = crosses or target <= top or test < target <= branch
            if disturbs:
                return False
        return True

    def leaves_on_wrap(self, change: int, end: int, stride: int) -> bool:
        """Whether it is a FOR up to the limit of its type, which ends when its counter wraps."""
        start = self.expression_start(change)
        load, keep = self.steps[start], self.steps[start - 1]
        compare = load._replace(opcode=Opcode.GT if stride > 0 else Opcode.LT)
        return (
            end == change + 4
            and self.steps[start - 2] == load
            and keep.opcode is Opcode.ST
            and self.steps[change + 1 : change + 3] == [keep._replace(opcode=Opcode.LD), compare]
            and self.steps[end - 1].opcode is Opcode.JMPC
            and self.jumps[end - 1] > end
            and self.targets.isdisjoint(range(start - 1, end + 1))
        )


def _loads_counter(step: Step) -> bool:
    where = step.parameter
    direct = where is not None and where.area <= Area.LOCAL and where.bit is None
    return direct and step.opcode is Opcode.LD and step.other.kind in Kind.INTEGER


def _store_of(load: Step) -> Step:
    return load._replace(opcode=Opcode.ST)


def _has_literal(step: Step) -> bool:
    return step.parameter is None and bool(step.immediates) and step.other.kind in Kind.INTEGER


def _resizes(step: Step) -> bool:
    return step.opcode is Opcode.CONVERT and step.type.kind | step.other.kind in Kind.INTEGER


def _count(first: int, stride: int, relation: Opcode, limit: int) -> int | None:
    """How many values from `first` on stand in `relation` to `limit`, if not all of them do."""
    strict, loose = (Opcode.LT, Opcode.LE) if stride > 0 else (Opcode.GT, Opcode.GE)
    whole, rest = divmod(limit - first, stride)
    if relation is strict:
        return max(whole + (rest != 0), 0)
    if relation is loose:
        return max(whole + 1, 0)
    return whole if relation is Opcode.NE and whole >= 0 and not rest else None
