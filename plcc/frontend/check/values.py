"""Checked expressions, and the conversions that need no asking."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import cast

from plcc.diagnostics import Code, PlccError
from plcc.frontend.report import problem
from plcc.il.code import Access, Convert, Instruction, Literal, Operand, Operation
from plcc.il.types import (
    BOOL,
    DINT,
    INT,
    LINT,
    LREAL,
    REAL,
    TIME,
    ULINT,
    Elementary,
    Enumeration,
    Kind,
    Number,
    Scalar,
    String,
    Subrange,
    Type,
    stored_as,
)

Fragment = list[Instruction]
ENUMERATED = Kind.REFERENCE  # the kind of anything that is not elementary


@dataclass(slots=True)
class Value:
    """After `code` has run, the value is `operand`, or if there is none, the current result.

    A value with code is used once: its list is added to in place.
    """

    type: Type
    code: Fragment
    operand: Operand | None = None
    promoted: bool = False  # a small integer, for now held as a DINT

    def __post_init__(self) -> None:
        if isinstance(self.type, Subrange):  # its bounds matter only where it is stored
            self.type = self.type.base

    def load(self) -> Fragment:
        if self.operand is None:
            return self.code
        return [*self.code, Operation("LD", self.type, self.operand)]

    @property
    def constant(self) -> Number | None:
        return self.operand.value if isinstance(self.operand, Literal) and not self.code else None


@dataclass(slots=True)
class Untyped:
    """A literal, or an expression of literals, whose type depends on where it is used."""

    kind: Kind  # INTEGER, REAL, or VALUE for anything
    build: Callable[[Elementary], Value]
    constant: Number | None = None
    depth: int = 0  # how many others wait inside it


Checked = Value | Untyped


def of(operand: Operand) -> Value:
    return Value(operand.type, [], operand)


def untyped(number: Number) -> Untyped:
    kind = Kind.REAL if isinstance(number, float) else Kind.INTEGER
    return Untyped(kind, lambda type: literal(type, number), number)


def literal(type: Elementary, number: Number) -> Value:
    if not type.holds(number):
        low, high = type.limits
        cause = f"{number} does not fit {type.name}, which runs from {low} to {high}"
        raise problem(Code.RANGE, cause, "use a smaller value or a larger type")
    return of(Literal(type, type.unpack(type.pack(number))))


def preceded(code: Fragment, value: Checked) -> Checked:
    if isinstance(value, Value):
        return Value(value.type, code + value.code, value.operand, value.promoted)
    return Untyped(value.kind, lambda type: settle(preceded(code, coerce(value, type))))


def truth(state: bool) -> Value:
    return of(Literal(BOOL, state))


def kind_of(value: Checked) -> Kind:
    if isinstance(value, Untyped):
        return value.kind
    return value.type.kind if isinstance(value.type, Elementary) else Kind.REFERENCE


def describe(value: Checked) -> str:
    if isinstance(value, Untyped):
        return "a real number" if value.kind is Kind.REAL else "an integer"
    if isinstance(value.operand, Access) and not value.operand.root.hidden:
        return f"{value.operand.text} ({value.type.name})"
    return value.type.name


def widens(source: Type, target: Type) -> bool:
    """Whether every value of `source` is also one of `target`."""
    if isinstance(source, String) and isinstance(target, String):
        return source.unit is target.unit  # one that is too long is cut as it is stored
    if not (isinstance(source, Elementary) and isinstance(target, Elementary)):
        return source == target
    if source.kind in Kind.INTEGER and target.kind in Kind.INTEGER:
        return all(map(target.holds, source.limits))
    numeric = source.kind in Kind.NUMBER and target.kind is Kind.REAL
    return source is target or (numeric and source.size < target.size)


def natural_type(value: Untyped) -> Elementary:
    """The type to give where nothing asks for one."""
    if value.kind is Kind.REAL:
        return LREAL
    number = value.constant or 0
    return next((t for t in (DINT, LINT) if t.holds(number)), ULINT)


def settle(value: Checked) -> Value:
    return value if isinstance(value, Value) else coerce(value, natural_type(value))


def common_type(values: list[Checked]) -> Type | None:
    """The narrowest type that holds them all, or None while they are all untyped."""
    types = [value.type for value in values if isinstance(value, Value)]
    if not types:
        return None
    types.sort(key=lambda type: -type.size)
    needs_real = any(isinstance(v, Untyped) and v.kind is Kind.REAL for v in values)
    for candidate in (*types, INT, DINT, LINT, REAL, LREAL):
        if (not needs_real or candidate in (REAL, LREAL)) and all(
            widens(t, candidate) for t in types
        ):
            return candidate
    cause = f"cannot combine {' and '.join(map(describe, values))}"
    raise problem(Code.TYPE, cause, "convert one of them, as with DINT_TO_REAL")


def coerce(value: Checked, target: Type) -> Value:
    if isinstance(target, Subrange):
        if value.constant is not None and not target.low <= value.constant <= target.high:
            cause = f"{value.constant} is outside {target.name}"
            raise problem(Code.RANGE, cause, "use a value within the subrange")
        target = target.base
    if isinstance(value, Untyped):
        return _give_type(value, target)
    if not widens(value.type, target):
        raise _mismatch(value, target)
    return converted(value, target) if isinstance(target, Scalar) else value


def converted(value: Value, target: Scalar) -> Value:
    source = DINT if value.promoted else value.type
    if source is target:
        return Value(target, value.code, value.operand)
    assert isinstance(source, Scalar)
    if (
        value.constant is not None
        and isinstance(target, Elementary)
        and widens(stored_as(source), target)
    ):
        return literal(target, value.constant)
    code = value.load()
    code.append(Convert("CONVERT", source, target))
    return Value(target, code)


def _give_type(value: Untyped, target: Type) -> Value:
    if value.kind is ENUMERATED:
        return cast(Callable[[Type], Value], value.build)(target)
    if not isinstance(target, Elementary):
        raise _mismatch(value, target)
    if target.kind in value.kind or (target is BOOL and value.kind is Kind.INTEGER):
        return converted(value.build(target), target)
    if target.kind is not Kind.REAL:
        raise _mismatch(value, target)
    return converted(coerce(value, LINT), target) if value.constant is None else value.build(target)


def _mismatch(value: Checked, target: Type) -> PlccError:
    remedy = f"give it a value of type {target.name}"
    if target is TIME and value.constant is not None:
        remedy = f"give it a unit, as in T#{value.constant}ms"
    elif isinstance(target, Elementary) and kind_of(value) is not Kind.REFERENCE:
        source = natural_type(value) if isinstance(value, Untyped) else value.type
        remedy += f", or convert it with {source.name}_TO_{target.name}"
    return problem(Code.TYPE, f"expected {target.name}, not {describe(value)}", remedy)


def loosened(value: Checked, target: Type) -> Value | None:
    """The conversions that CODESYS also makes unasked: any integer or enumeration to any number."""
    if (
        isinstance(value, Untyped)
        and value.kind is Kind.INTEGER
        and isinstance(target, Enumeration)
    ):
        value = coerce(value, target.base)
    if not (
        isinstance(value, Value) and isinstance(value.type, Scalar) and isinstance(target, Scalar)
    ):
        return None
    source, kind = stored_as(value.type).kind, stored_as(target).kind
    if widens(value.type, target) or not (kind in Kind.NUMBER and source in Kind.INTEGER | kind):
        return None
    if isinstance(target, Enumeration) and value.constant is not None and value.type is target.base:
        return of(Literal(target, value.constant))
    return converted(value, target)
