"""Probes, which record power flow in PLC memory as each rung runs. They are added only on request.

A probe is part of the code of the value that it watches, so it sees what the rung saw. The value
keeps its operand, and a constant stays a constant, so the rung does what it does without probes.
"""

from __future__ import annotations

import struct
from dataclasses import dataclass, field
from typing import TypeVar

from plcc.diagnostics import Place
from plcc.frontend.check.calls import Bound
from plcc.frontend.check.expressions import reference
from plcc.frontend.check.scope import Scope
from plcc.frontend.check.values import Checked, Fragment, Value, truth
from plcc.frontend.ladder.blocks import callee_of
from plcc.frontend.ladder.diagram import Diagram, Element, Pin, Shape
from plcc.frontend.ladder.emitter import expression_of
from plcc.frontend.ladder.maze import RAIL, Maze, Port
from plcc.frontend.ladder.power import Node, PowerFlow, Signal
from plcc.frontend.ladder.tree import Term
from plcc.il.code import Access, Literal, Operation, Routine, Select, Unit, access
from plcc.il.types import BOOL, UDINT, Area, Elementary, Variable

# The latest scans in which the value was FALSE and TRUE, from 1 with 0 for never; then the value.
RECORD = struct.Struct("<II?")

Watched = TypeVar("Watched", bound=Signal | None)


@dataclass(eq=False)
class ProbedDiagram:
    """A record for a pin holds its BOOL. One for an element is TRUE whenever that element acts."""

    holder: Routine | None  # each of its instances has the records; a function's are globals
    name: str  # a POU, or POU.action
    drawn: Diagram  # with its connectors
    maze: Maze
    places: dict[Element, Place]
    records: dict[Pin | Element, int] = field(default_factory=dict)  # their offsets
    operands: dict[Element, Access] = field(default_factory=dict)  # the variable or the instance


class Probes:
    """All of a project's probes."""

    def __init__(self) -> None:
        self.diagrams: list[ProbedDiagram] = []
        self.clock: Access | None = None  # a global that counts scans

    def flow(
        self, scope: Scope, drawn: Diagram, maze: Maze, places: dict[Element, Place]
    ) -> PowerFlow:
        if self.clock is None:
            offset = scope.memory.allocate(UDINT.initial, UDINT.size)
            self.clock = _variable(UDINT, Area.GLOBAL, offset)
        holder = None if scope.routine.kind == "FUNCTION" else scope.owner.routine
        name = ".".join(each.name for each in (scope.routine.owner, scope.routine) if each)
        self.diagrams.append(ProbedDiagram(holder, name, drawn, maze, places))
        return _ProbedFlow(scope, self.diagrams[-1], self.clock)

    def count_scans(self, unit: Unit) -> None:
        if self.clock:
            steps = (("LD", self.clock), ("ADD", Literal(UDINT, 1)), ("ST", self.clock))
            unit.entries[0].code[:0] = (Operation(name, UDINT, operand) for name, operand in steps)


class _ProbedFlow(PowerFlow):
    def __init__(self, scope: Scope, diagram: ProbedDiagram, clock: Access) -> None:
        super().__init__(scope, diagram.maze, diagram.places)
        self.diagram, self.clock = diagram, clock

    def contact(self, contact: Element) -> Term:
        self.note_operand(contact)
        term = super().contact(contact)
        return term._replace(value=self.probed(contact.outputs[0], term.value))

    def signal(self, node: Node) -> Signal:
        signal = super().signal(node)
        if not isinstance(node, Port) or node is RAIL:
            return signal
        self.note_operand(node.element)
        return self.probed(node.pin, signal)

    def taken(self, pin: Pin) -> Checked | None:
        return self.probed(pin, super().taken(pin))

    def act(self, element: Element) -> None:
        if element.shape is not Shape.LABEL:
            self.note_operand(element)
            self.probed(element, truth(True))
        super().act(element)

    def note_operand(self, element: Element) -> None:
        named: object = None
        if element.shape is Shape.BLOCK and element.instance and not element.code:
            callee = callee_of(self.scope, element)
            named = isinstance(callee, Bound) and callee.instance
        elif element.shape in (Shape.CONTACT, Shape.COIL, Shape.VARIABLE):
            named = reference(self.scope, expression_of(element))
        if isinstance(named, Value) and isinstance(named.operand, Access):
            self.diagram.operands[element] = named.operand

    def probed(self, point: Pin | Element, value: Watched) -> Watched | Value:
        if not isinstance(value, Value) or value.type is not BOOL:
            return value
        code = [*value.load(), *self.recording(point)]
        if value.constant is None:
            return Value(BOOL, code, value.operand)
        self.out.emit(code)
        return value

    def recording(self, point: Pin | Element) -> Fragment:
        """Code that records the current result, and keeps it."""
        holder, records = self.diagram.holder, self.diagram.records
        if point not in records:
            records[point] = (holder or self.scope.memory).allocate(bytes(RECORD.size), UDINT.size)
        area, offset = Area.INSTANCE if holder else Area.GLOBAL, records[point]
        false_at, true_at = (_variable(UDINT, area, offset + start) for start in (0, 4))
        state = _variable(BOOL, area, offset + 8)
        return [
            Operation("ST", BOOL, state),
            Select(BOOL, UDINT, (self.clock, false_at)),
            Operation("ST", UDINT, false_at),
            Operation("LD", BOOL, state),
            Select(BOOL, UDINT, (true_at, self.clock)),
            Operation("ST", UDINT, true_at),
            Operation("LD", BOOL, state),
        ]


def _variable(type: Elementary, area: Area, offset: int) -> Access:
    return access(Variable(f"_P{offset}", type, area, offset, hidden=True))
