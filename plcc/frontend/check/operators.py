"""Typing and IL for operators. Literals are worked out at once."""

from __future__ import annotations

import math
import operator as python
from collections.abc import Callable
from typing import Any

from plcc.diagnostics import Code, PlccError
from plcc.frontend.check.invoke import call_library
from plcc.frontend.check.scope import Scope
from plcc.frontend.check.values import (
    ENUMERATED,
    Checked,
    Fragment,
    Untyped,
    Value,
    coerce,
    common_type,
    converted,
    describe,
    kind_of,
    literal,
    natural_type,
    of,
    settle,
    truth,
    untyped,
)
from plcc.frontend.report import problem
from plcc.il.code import Close, Open, Operation
from plcc.il.types import (
    BOOL,
    DINT,
    LINT,
    LWORD,
    TIME,
    ULINT,
    Elementary,
    Enumeration,
    Kind,
    Number,
    Scalar,
    String,
    Type,
    stored_as,
)

COMPARISONS = ("GT", "GE", "EQ", "NE", "LE", "LT")
_NEVER_DEFERRED = ("MIN", "MAX", "SHL", "SHR", "ROL", "ROR")  # IL has no `MIN(`
_ACCEPTS = {
    **dict.fromkeys(("AND", "OR", "XOR", "NOT"), Kind.LOGICAL),
    **dict.fromkeys(("ADD", "SUB", "ABS"), Kind.MAGNITUDE),
    **dict.fromkeys(("MUL", "DIV"), Kind.NUMBER),
    **dict.fromkeys(("MOD", "SHL", "SHR", "ROL", "ROR"), Kind.INTEGER),
    **dict.fromkeys((*COMPARISONS, "MIN", "MAX"), Kind.VALUE),
    "SQRT": Kind.REAL,
}


def _quotient(a: Number, b: Number) -> Number:
    if isinstance(a, float) or isinstance(b, float):
        return a / b
    return abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)


_FOLDS: dict[str, Callable[[Any, Any], Any]] = {
    **{name: getattr(python, name.lower()) for name in (*COMPARISONS, "ADD", "SUB", "MUL", "XOR")},
    "AND": python.and_,
    "OR": python.or_,
    "DIV": _quotient,
    "MOD": lambda a, b: a - _quotient(a, b) * b if b else 0,
    "MIN": min,
    "MAX": max,
}


def generic(values: list[Checked], build: Callable[[Type], Value]) -> Checked:
    """`build` for the type that the values share, put off if none of them has one yet."""
    if (type := common_type(values)) is not None:
        return build(type)
    kinds = {kind_of(value) for value in values}
    kind = next(each for each in (ENUMERATED, Kind.REAL, Kind.INTEGER, Kind.VALUE) if each in kinds)
    return Untyped(kind, build, depth=1 + max(v.depth for v in values if isinstance(v, Untyped)))


def binary(
    scope: Scope, name: str, left: Checked, right: Checked, promote: bool = False
) -> Checked:
    """With `promote`, as in ST, sums and products of small integers do not overflow midway."""
    if name == "DIV" and right.constant == 0:
        raise problem(Code.DIVISION_BY_ZERO, "this divides by zero", "change the divisor")
    if name in ("MUL", "DIV") and Kind.TIME in (kind_of(left), kind_of(right)):
        return _scale_time(scope, name, left, right)
    if name in ("ADD", "SUB") and isinstance(left, Value) and kind_of(left) is Kind.DATE:
        right = settle(right)
        return call_library(scope, f"{name}_{left.type.name}_{right.type.name}", left, right)
    if isinstance(left, Value) and isinstance(left.type, String):
        return _on_strings(scope, name, left.type.family, left, right)
    if scope.converts_loosely:
        left, right = _as_number(left, right), _as_number(right, left)
    if isinstance(left, Untyped) and isinstance(right, Untyped):
        if left.constant is not None and right.constant is not None:
            for value in (left, right):
                _require(name, natural_type(value), value)
            return _folded(name, left.constant, right.constant)
        if name in COMPARISONS:
            left = settle(left)

    def build(type: Type) -> Value:
        scalar = _require(name, type, left)
        small = isinstance(type, Elementary) and type.kind in Kind.INTEGER and type.size < DINT.size
        arithmetic = name in ("ADD", "SUB", "MUL", "DIV", "MOD")
        unsized = any(_is_unsized(value) for value in (left, right))
        widen = promote and small and (arithmetic or (name in COMPARISONS and unsized))
        a, b = (_operand(value, type, widen) for value in (left, right))
        if a.constant is not None and b.constant is not None:
            result = _folded(name, a.constant, b.constant)
            if isinstance(result, Value) or (isinstance(type, Elementary) and _fits(result, type)):
                return result.build(stored_as(scalar)) if isinstance(result, Untyped) else result
        working = DINT if widen else scalar
        value = combine(scope, name, converted(a, working), converted(b, working))
        return Value(type, value.code, promoted=True) if widen and arithmetic else value

    return generic([left, right], build)


def _on_strings(scope: Scope, name: str, family: str, left: Value, right: Checked) -> Checked:
    if name in COMPARISONS:
        return binary(scope, name, call_library(scope, f"ORDER_{family}", left, right), untyped(0))
    if name not in ("MIN", "MAX"):
        raise _refusal(name, left)
    return call_library(scope, f"EXTREME_{family}", left, right, truth(name == "MAX"))


def _as_number(value: Checked, other: Checked) -> Checked:
    """An enumeration that meets anything but its own kind."""
    if isinstance(value, Value) and isinstance(value.type, Enumeration):
        same = other.type is value.type if isinstance(other, Value) else other.kind is ENUMERATED
        return value if same else converted(value, value.type.base)
    return value


def _is_unsized(value: Checked) -> bool:
    """Whether it may be larger than the small type that it meets."""
    return value.promoted if isinstance(value, Value) else value.constant is None


def _operand(value: Checked, type: Type, widen: bool) -> Value:
    if not (widen and _is_unsized(value)):
        return coerce(value, type)
    return value if isinstance(value, Value) else coerce(value, DINT)


def _fits(number: Untyped, type: Elementary) -> bool:
    return number.constant is not None and type.holds(number.constant)


def _folded(name: str, a: Number, b: Number) -> Checked:
    try:
        result = _FOLDS[name](a, b)
        if math.isfinite(result):
            return truth(result) if name in COMPARISONS else untyped(result)
    except OverflowError:
        pass
    raise problem(Code.RANGE, "this constant is too large for any type", "use smaller values")


def combine(scope: Scope, name: str, left: Value, right: Value) -> Value:
    """The IL for an operator whose operands have been checked."""
    if name in _NEVER_DEFERRED and (right.code or not right.operand):
        before: Fragment = []
        first, second = scope.operand(left, before), scope.operand(right, before)
        left, right = Value(left.type, before, first), of(second)
    code = left.load()
    if right.operand and not right.code:
        code.append(Operation(name, left.type, right.operand))
    else:
        assert isinstance(left.type, Scalar) and isinstance(right.type, Scalar)
        code += (Open(name), *right.load(), Close(name, left.type, right.type))
    return Value(BOOL if name in COMPARISONS else left.type, code)


def unary(name: str, value: Checked) -> Checked:
    def build(type: Type) -> Value:
        _require(name, type, value)
        operand = coerce(value, type)
        if name == "NOT" and operand.constant is not None and type is BOOL:
            return truth(not operand.constant)
        if name == "NOT" and operand.operand:
            return Value(type, [*operand.code, Operation("LDN", type, operand.operand)])
        code = operand.load()
        code.append(Operation(name, type))
        return Value(type, code)

    return generic([value], build)


def negate(scope: Scope, value: Checked) -> Checked:
    if kind_of(value) in Kind.REAL | Kind.TIME:  # multiplying keeps the sign of zero
        return binary(scope, "MUL", value, untyped(-1))
    return binary(scope, "SUB", untyped(0), value, promote=True)


def shift(scope: Scope, name: str, value: Checked, count: Checked) -> Checked:
    places = unwrapped(count)
    _require(name, places.type, places)

    def build(type: Type) -> Value:
        _require(name, type, value)
        return combine(scope, name, coerce(value, type), places)

    return generic([value], build)


def plain(value: Checked) -> Value:
    """A value in its own type."""
    value = settle(value)
    return coerce(value, value.type)


def unwrapped(value: Checked) -> Value:
    """As `plain`, but a sum or product of small integers stays a DINT."""
    value = settle(value)
    return converted(value, DINT) if value.promoted else value


def _scale_time(scope: Scope, name: str, time: Checked, factor: Checked) -> Value:
    if name == "MUL" and kind_of(factor) is Kind.TIME:
        time, factor = factor, time
    if kind_of(time) is not Kind.TIME or not kind_of(factor) & Kind.NUMBER:
        raise _refusal(name, factor)
    if kind_of(factor) is Kind.REAL:
        return call_library(scope, f"{name}_TIME_LREAL", time, factor)
    if time.constant is not None and factor.constant is not None:
        return literal(TIME, _FOLDS[name](time.constant, factor.constant))
    if name == "DIV" and isinstance(factor, Value) and factor.type in (ULINT, LWORD):
        factor = binary(scope, "MIN", factor, untyped(LINT.limits[1]))
    return combine(scope, name, settle(time), converted(settle(factor), LINT))


def _require(name: str, type: Type, value: Checked) -> Scalar:
    if isinstance(type, Scalar):
        kind = type.kind if isinstance(type, Elementary) else Kind.VALUE
        if kind in _ACCEPTS[name]:
            return type
    raise _refusal(
        name, value if isinstance(value, Value) and value.type == type else Value(type, [])
    )


def _refusal(name: str, value: Checked) -> PlccError:
    return problem(Code.TYPE, f"{name} does not work on {describe(value)}", "convert it first")
