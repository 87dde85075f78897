"""SEL and MUX."""

from __future__ import annotations

from plcc.diagnostics import Code
from plcc.frontend.check.operators import (
    binary,
    generic,
    plain,
    unwrapped,
)
from plcc.frontend.check.scope import Scope
from plcc.frontend.check.values import (
    Checked,
    Fragment,
    Value,
    coerce,
    converted,
    describe,
    kind_of,
    of,
    untyped,
)
from plcc.frontend.report import problem
from plcc.il.code import Access, Jump, Label, Operand, Select
from plcc.il.types import BOOL, ULINT, Elementary, Kind, Type


def select(scope: Scope, values: list[Checked], boolean: bool) -> Checked:
    selector = coerce(values[0], BOOL) if boolean else unwrapped(values[0])
    if not boolean and kind_of(selector) not in Kind.INTEGER:
        raise problem(Code.TYPE, f"MUX cannot select by {describe(selector)}", "give K an integer")

    def build(type: Type) -> Value:
        code: Fragment = []
        inputs = [_exactly(scope, each, type) for each in values[1:]]
        if _selects_lazily(scope) and any(map(_takes_work, inputs)):
            first = scope.snapshot(selector, code)
            choices = tuple(_if_chosen(scope, of(first), *each, code) for each in enumerate(inputs))
        else:
            first = scope.operand(selector, code)
            choices = tuple(scope.operand(each, code) for each in inputs)
        assert isinstance(selector.type, Elementary)
        return Value(type, [*code, *of(first).load(), Select(selector.type, type, choices)])

    return generic(values[1:], build)


def _selects_lazily(scope: Scope) -> bool:
    """In a rung, what feeds a box may hold an edge or another box, which must run in any case."""
    in_own_text = not (scope.routine.in_library or scope.report.place.rung)
    return in_own_text and bool(scope.dialect("SELECTION_IS_LAZY"))


def _takes_work(value: Value) -> bool:
    return bool(value.code or (isinstance(value.operand, Access) and value.operand.subscripts))


def _if_chosen(scope: Scope, selector: Value, number: int, value: Value, code: Fragment) -> Operand:
    """Input `number`, worked out into `code` only if the selector names it."""
    result, skip = scope.temporary(value.type), scope.label()
    chosen = plain(binary(scope, "EQ", converted(selector, ULINT), untyped(number)))
    code += (*chosen.load(), Jump("JMPCN", skip), *scope.assign(of(result), value), Label(skip))
    return result


def _exactly(scope: Scope, value: Checked, type: Type) -> Value:
    """Strings are all brought to one length."""
    value = coerce(value, type)
    if value.type == type:
        return value
    copy = scope.temporary(type)
    return Value(type, scope.assign(of(copy), value), copy)


def selects_something(scope: Scope, values: list[Checked]) -> Checked:
    return binary(scope, "LT", converted(unwrapped(values[0]), ULINT), untyped(len(values) - 1))
