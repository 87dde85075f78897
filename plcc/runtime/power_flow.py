"""Reads what the probes recorded, for each instance of each diagram."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, reduce
from graphlib import TopologicalSorter
from operator import or_
from typing import NamedTuple

from plcc.frontend.ladder.diagram import Element, Pin, Shape
from plcc.frontend.ladder.maze import RAIL, Port
from plcc.frontend.ladder.probes import RECORD, ProbedDiagram
from plcc.il.types import STATIC_AREAS, Area, Array, Section, Struct, Type
from plcc.toolchain import Project

_CONDUCTORS = (Shape.CONTACT, Shape.COIL, Shape.CONNECTOR, Shape.CONTINUATION)


class Reading(NamedTuple):
    """Scans count from 1 here, and 0 is never."""

    false_at: int = 0
    true_at: int = 0
    state: bool = False

    @property
    def ran_at(self) -> int:
        return max(self.false_at, self.true_at)


@dataclass(frozen=True, eq=False)
class LiveDiagram:
    instance: str  # such as Line.Pumps[2]; empty for a function
    diagram: ProbedDiagram
    start: int  # of the instance's data
    bases: tuple[int, ...]
    memory: memoryview

    def reading(self, point: Pin | Element) -> Reading:
        if point not in self.diagram.records:
            return Reading()
        offset = self.start + self.diagram.records[point]
        return Reading(*RECORD.unpack_from(self.memory, offset))

    def closed(self, contact: Element) -> Reading:
        pin = contact.outputs[0]
        false_at, true_at, state = reading = self.reading(pin)
        return Reading(true_at, false_at, not state) if pin.negated and reading.ran_at else reading

    def bits(self, element: Element) -> range:
        """The bits of PLC memory that `element` names. Empty if they can differ between runs."""
        operand = self.diagram.operands.get(element)
        if not operand or operand.subscripts or operand.root.section is Section.IN_OUT:
            return range(0)
        root = operand.root
        if root.area in STATIC_AREAS:
            base = self.bases[root.area]
        elif root.area is Area.INSTANCE and self.diagram.holder:
            base = self.start
        else:
            return range(0)
        first = 8 * (base + root.offset + operand.displacement) + (operand.bit or 0)
        return range(first, first + (8 * operand.type.size if operand.bit is None else 1))

    def deciders(self, pin: Pin) -> list[Port]:
        """The contacts and outputs that carried power to `pin` when it last ran, or kept it away.

        An open contact does not count if closed ones bypass it. Empty if the records cannot tell.
        """
        feeds, reading = tuple(self.diagram.maze.left[pin]), self.reading(pin)
        graph = self._upstream(feeds)
        order = list(TopologicalSorter(graph).static_order())
        gates = {port: gate for port in order if (gate := self._gate(port))}
        bit = {port: 1 << number for number, port in enumerate(order)}
        blockers: dict[Port, int] = {}  # as a set of those bits; none where there is power

        @cache
        def at_junction(feeds: tuple[Port, ...]) -> int:
            ways = {blockers[feed] for feed in feeds}
            best = (way for way in ways if not any(way != other == way & other for other in ways))
            return reduce(or_, best, 0)

        for port in order:
            is_open = port in gates and not gates[port].state
            blockers[port] = at_junction(graph[port]) | bit[port] * is_open
        blocking = at_junction(feeds)
        same_run = all(gate.ran_at == reading.ran_at for gate in gates.values())
        if not same_run or bool(blocking) == reading.state:
            return []  # a wire that runs back carries an earlier scan's power
        if blocking:
            found = [port for port in gates if blocking & bit[port]]
        else:
            carrying = set(feeds)
            for port in reversed(order):
                if port in carrying and not blockers[port]:
                    carrying.update(graph[port])
            found = [port for port in gates if port in carrying and not blockers[port]]
        return sorted(found, key=lambda port: (port.element.x, port.element.y))

    def _upstream(self, feeds: tuple[Port, ...]) -> dict[Port, tuple[Port, ...]]:
        """Each port's own feeds, back to the rail, a block or a variable."""
        graph: dict[Port, tuple[Port, ...]] = {}
        pending, left = list(feeds), self.diagram.maze.left
        while pending:
            if (port := pending.pop()) not in graph:
                conducts = port.element.shape in _CONDUCTORS
                graph[port] = tuple(left[port.element.inputs[0]]) if conducts else ()
                pending += graph[port]
        return graph

    def _gate(self, port: Port) -> Reading | None:
        """None for what always conducts."""
        if port.element.shape is Shape.CONTACT:
            return self.closed(port.element)
        return None if port is RAIL or port.element.shape in _CONDUCTORS else self.reading(port.pin)


def live_diagrams(project: Project, memory: memoryview) -> list[LiveDiagram]:
    """`memory` is that of a PLC which runs `project`."""
    if not (project.probes and project.unit):
        return []
    unit, diagrams, bases = project.unit, project.probes.diagrams, project.program.bases
    held: dict[Type | None, list[ProbedDiagram]] = {}
    for diagram in diagrams:
        held.setdefault(diagram.holder, []).append(diagram)

    @cache
    def has_diagrams(type: Type) -> bool:
        if isinstance(type, Struct):
            return type in held or any(has_diagrams(each.type) for each in type.stored_members)
        return isinstance(type, Array) and has_diagrams(type.element)

    def own(name: str, type: Type | None, start: int) -> list[LiveDiagram]:
        return [LiveDiagram(name, each, start, bases, memory) for each in held.get(type, ())]

    def within(name: str, type: Type, start: int) -> Iterator[LiveDiagram]:
        if isinstance(type, Array) and has_diagrams(type):
            for index in range(type.count):
                offset = start + index * type.element.size
                yield from within(f"{name}[{type.low + index}]", type.element, offset)
        elif isinstance(type, Struct) and has_diagrams(type):
            yield from own(name, type, start)
            for member in type.stored_members:
                yield from within(f"{name}.{member.name}", member.type, start + member.offset)

    found = own("", None, bases[Area.GLOBAL])
    for program in unit.programs:
        found += own(program.name, program.type, bases[program.area] + program.offset)
    # A global is also a symbol of each program that names it. Its own name comes last.
    names = {(symbol.type, symbol.offset): symbol.name for symbol in project.program.symbols}
    for (type, start), name in names.items():
        found += within(name, type, start)
    return found
