"""The IL for what single elements and pins do: read, store, negate, and sense edges."""

from __future__ import annotations

from plcc.diagnostics import Code, Place
from plcc.frontend.check.expressions import check, reference
from plcc.frontend.check.operators import binary, plain, unary
from plcc.frontend.check.scope import Scope
from plcc.frontend.check.values import Checked, Fragment, Untyped, Value, coerce, of, settle
from plcc.frontend.ladder.diagram import Element, Pin
from plcc.frontend.report import problem
from plcc.frontend.syntax import Expression
from plcc.frontend.text.parser import parse_expression
from plcc.il.code import Jump, Label, Mark, Operation
from plcc.il.types import BOOL, Elementary

_LONGEST_UNTYPED_CHAIN = 20  # typing one recurses
_STORES = {"": "ST", "set": "S", "reset": "R"}


class Emitter:
    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        self._fragments: list[Fragment] = []
        self._untyped: list[tuple[Place, Untyped, list[Value]]] = []
        self._rung = 0

    def emit(self, code: Fragment) -> None:
        place = self.scope.report.place
        if place.rung != self._rung:
            self._rung = place.rung
            self._fragments.append([Mark(place)])
        self._fragments.append(code)

    def finish(self) -> None:
        for place, value, results in reversed(self._untyped):
            if not results:
                with self.scope.report.at(place):
                    settle(value)
        code = self.scope.routine.code
        for instruction in (each for fragment in self._fragments for each in fragment):
            if not (code and _reloads(code[-1], instruction)):
                code.append(instruction)

    def kept(self, value: Checked) -> Checked:
        """`value` as it is at this point of the rung, for any number of later uses."""
        if value.constant is not None:
            return value
        code: Fragment = []
        self.emit(code)
        if isinstance(value, Value) or value.depth > _LONGEST_UNTYPED_CHAIN:
            return of(self.scope.snapshot(plain(value), code))
        results: list[Value] = []

        def build(type: Elementary) -> Value:
            """The first use decides the type, and only then is the gap in the code filled."""
            if not results:
                results.append(of(self.scope.snapshot(coerce(value, type), code)))
            return coerce(results[0], type)

        lazy = Untyped(value.kind, build, depth=value.depth)
        self._untyped.append((self.scope.report.place, lazy, results))
        return lazy

    def read(self, element: Element) -> Checked:
        return check(self.scope, expression_of(element))

    def edge(self, pin: Pin, value: Value) -> Value:
        """Each drawn edge has its own memory, which is updated whether or not power reaches it."""
        if not pin.edge:
            return value
        was, now = of(self.scope.remembered(BOOL)), self.kept(value)
        high, low = (now, was) if pin.edge == "rising" else (was, now)
        pulse = self.kept(binary(self.scope, "AND", high, unary("NOT", low)))
        self.emit(self.scope.assign(was, now))
        return plain(pulse)

    def modified(self, pin: Pin, value: Checked) -> Checked:
        if pin.edge:
            value = self.edge(pin, coerce(value, BOOL))
        return unary("NOT", value) if pin.negated else value

    def store(self, element: Element, value: Checked, only_if: Value | None = None) -> None:
        scope, pin = self.scope, element.inputs[0]
        if pin.storage and pin.negated:
            cause = f"the {element} is both negated and a {pin.storage} coil"
            raise problem(Code.WIRE, cause, "negate the power before it instead")
        target = reference(scope, expression_of(element))
        code = scope.assign(target, self.modified(pin, value), _STORES[pin.storage])
        if only_if:
            skip = scope.label()
            code = [*only_if.load(), Jump("JMPCN", skip), *code, Label(skip)]
        self.emit(code)


def expression_of(element: Element) -> Expression:
    if not element.text:
        raise problem(Code.UNKNOWN_NAME, f"a {element} names no variable", "give it one")
    return parse_expression(element.text)


def _reloads(previous: object, instruction: object) -> bool:
    """Whether `instruction` loads what the one before it has just stored."""
    match previous, instruction:
        case Operation("ST", _, stored), Operation("LD", _, loaded):
            return stored is loaded
    return False
