"""The standard functions, which work on many types."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial, reduce
from itertools import pairwise
from typing import NamedTuple

from plcc.diagnostics import Code
from plcc.frontend.check.conversions import conversion
from plcc.frontend.check.invoke import call_library
from plcc.frontend.check.operators import (
    COMPARISONS,
    binary,
    generic,
    plain,
    shift,
    unary,
)
from plcc.frontend.check.scope import Scope
from plcc.frontend.check.selection import select, selects_something
from plcc.frontend.check.values import (
    Checked,
    Fragment,
    Untyped,
    Value,
    coerce,
    converted,
    describe,
    kind_of,
    literal,
    of,
    untyped,
)
from plcc.frontend.report import problem
from plcc.il.types import BOOL, ELEMENTARY, LREAL, Elementary, Kind, String, Type

Build = Callable[[Scope, list[Checked]], Checked]


class Function(NamedTuple):
    name: str
    pins: tuple[str, ...]
    build: Build
    extensible: bool = False  # more inputs may follow, numbered on from the last
    succeeds: Build | None = None  # what ENO is, where the function can fail


def _chain(name: str, scope: Scope, values: list[Checked]) -> Checked:
    return reduce(partial(binary, scope, name), values)


def _ordered(name: str, scope: Scope, values: list[Checked]) -> Checked:
    """`GT(a, b, c)` is `a > b AND b > c`."""
    if len(values) == 2:
        return binary(scope, name, values[0], values[1])
    code: Fragment = []
    values = held(scope, values, code)
    result = plain(_chain("AND", scope, [binary(scope, name, a, b) for a, b in pairwise(values)]))
    return Value(BOOL, code + result.code, result.operand)


def held(scope: Scope, values: list[Checked], code: Fragment) -> list[Checked]:
    """The values as operands that can be used more than once."""
    return [
        value
        if isinstance(value, Untyped) and value.constant is not None
        else of(scope.operand(plain(value), code))
        for value in values
    ]


def _limit(scope: Scope, values: list[Checked]) -> Checked:
    def build(type: Type) -> Value:
        low, value, high = (coerce(each, type) for each in values)
        return plain(binary(scope, "MIN", binary(scope, "MAX", low, value), high))

    return generic(values, build)


def _on_reals(values: list[Checked], build: Callable[[Type], Value]) -> Checked:
    """With only integers to go by, the result is whichever real type is wanted."""
    return generic([untyped(0.0), *(v for v in values if not kind_of(v) & Kind.INTEGER)], build)


def _real(value: Checked, type: Type) -> Value:
    if isinstance(value, Value) and isinstance(type, Elementary) and kind_of(value) in Kind.INTEGER:
        return converted(value, type)
    return coerce(value, type)


def _square_root(scope: Scope, values: list[Checked]) -> Checked:
    return _on_reals(values, lambda type: plain(unary("SQRT", _real(values[0], type))))


def _mathematics(name: str, scope: Scope, values: list[Checked]) -> Checked:
    """These are written in ST, for LREAL. The type of an exponent has no say in the result's."""

    def build(type: Type) -> Value:
        if not isinstance(type, Elementary) or type.kind is not Kind.REAL:
            raise problem(Code.TYPE, f"{name} does not work on {type.name}", "convert it first")
        return converted(
            call_library(scope, f"{name}_LREAL", *(_real(v, LREAL) for v in values)), type
        )

    return _on_reals(values[:1] if name == "EXPT" else values, build)


def _truncate(scope: Scope, values: list[Checked]) -> Checked:
    value = plain(values[0])
    real = value if kind_of(value) is Kind.REAL else coerce(value, LREAL)
    return Untyped(Kind.INTEGER, partial(converted, real))


def _on_string(name: str, scope: Scope, values: list[Checked]) -> Checked:
    """These are written in ST. CONCAT takes any number of strings, two at a time."""
    type = plain(values[0]).type if isinstance(values[0], Untyped) else values[0].type
    if not isinstance(type, String):
        raise problem(
            Code.TYPE, f"{name} does not work on {describe(values[0])}", "give it a string"
        )
    function = partial(call_library, scope, f"{name}_{type.family}")
    return reduce(function, values) if name == "CONCAT" else function(*values)


def _type_limit(which: int, scope: Scope, values: list[Checked]) -> Checked:
    type = plain(values[0]).type
    assert isinstance(type, Elementary)
    return literal(type, type.limits[which])


_ONE, _TWO = ("IN",), ("IN1", "IN2")
_MATHEMATICS = ("LN", "LOG", "EXP", "SIN", "COS", "TAN", "ASIN", "ACOS", "ATAN")
_ON_STRINGS = {
    "LEN": _ONE,
    "LEFT": ("IN", "L"),
    "RIGHT": ("IN", "L"),
    "MID": ("IN", "L", "P"),
    "CONCAT": _TWO,
    "INSERT": (*_TWO, "P"),
    "DELETE": ("IN", "L", "P"),
    "REPLACE": (*_TWO, "L", "P"),
    "FIND": _TWO,
}
_ON_TIME = {"ADD_TIME": "ADD", "SUB_TIME": "SUB", "MUL_TIME": "MUL", "DIV_TIME": "DIV"}
_ON_TIME |= {"MULTIME": "MUL", "DIVTIME": "DIV"}


def _move(scope: Scope, values: list[Checked]) -> Checked:
    return values[0] if isinstance(values[0], Untyped) else plain(values[0])


def _unary(name: str, scope: Scope, values: list[Checked]) -> Checked:
    return unary(name, *values)


def _shift(name: str, scope: Scope, values: list[Checked]) -> Checked:
    return shift(scope, name, *values)


def _has_divisor(scope: Scope, values: list[Checked]) -> Checked:
    return binary(scope, "NE", values[1], untyped(0))


STANDARD = {
    function.name: function
    for function in (
        *(Function(n, _TWO, partial(_chain, n), True) for n in ("ADD", "MUL", "MIN", "MAX")),
        *(Function(n, _TWO, partial(_chain, n), True) for n in ("AND", "OR", "XOR")),
        *(Function(n, _TWO, partial(_chain, n)) for n in ("SUB", "MOD")),
        Function("DIV", _TWO, partial(_chain, "DIV"), succeeds=_has_divisor),
        *(Function(n, _TWO, partial(_ordered, n), n != "NE") for n in COMPARISONS),
        *(Function(n, _ONE, partial(_unary, n)) for n in ("NOT", "ABS")),
        *(Function(n, ("IN", "N"), partial(_shift, n)) for n in ("SHL", "SHR", "ROL", "ROR")),
        *(Function(n, _ONE, partial(_mathematics, n)) for n in _MATHEMATICS),
        Function("EXPT", _TWO, partial(_mathematics, "EXPT")),
        Function("ATAN2", ("Y", "X"), partial(_mathematics, "ATAN2")),
        *(
            Function(n, pins, partial(_on_string, n), n == "CONCAT")
            for n, pins in _ON_STRINGS.items()
        ),
        Function("SQRT", _ONE, _square_root),
        Function("TRUNC", _ONE, _truncate),
        Function("SIZEOF", _ONE, lambda _, values: untyped(plain(values[0]).type.size)),
        Function("MOVE", _ONE, _move),
        Function("LIMIT", ("MN", "IN", "MX"), _limit),
        Function("SEL", ("G", "IN0", "IN1"), partial(select, boolean=True)),
        Function(
            "MUX", ("K", "IN0", "IN1"), partial(select, boolean=False), True, selects_something
        ),
    )
}
STANDARD |= {alias: STANDARD[name]._replace(name=alias) for alias, name in _ON_TIME.items()}
_IN_LIBRARY = {
    "MIN_OF": Function("MIN_OF", _ONE, partial(_type_limit, 0)),
    "MAX_OF": Function("MAX_OF", _ONE, partial(_type_limit, 1)),
}


def standard_function(scope: Scope, name: str) -> Function | None:
    """The library alone has MIN_OF and MAX_OF, the limits of a value's type."""
    name = name.upper()
    if found := STANDARD.get(name) or (scope.routine.in_library and _IN_LIBRARY.get(name)):
        return found
    if convert := conversion(scope, name):
        return Function(name, _ONE, lambda _, values: convert(values[0]))
    plain_name, *types = name.replace("__", "_").split("_")  # as in ADD_INT
    is_typed = all(type in ELEMENTARY for type in types) and not scope.names.routine(name)
    return STANDARD.get(plain_name) if is_typed else None
