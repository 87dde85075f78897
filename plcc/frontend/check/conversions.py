"""The conversion functions, which are known by the form of their names."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import partial

from plcc.diagnostics import Code
from plcc.frontend.check.invoke import call_library
from plcc.frontend.check.operators import unwrapped
from plcc.frontend.check.scope import Scope
from plcc.frontend.check.values import Checked, Untyped, Value, converted, describe
from plcc.frontend.report import problem
from plcc.il.code import Convert
from plcc.il.types import (
    BOOL,
    ELEMENTARY,
    STRINGS,
    TIME,
    ULINT,
    USINT,
    Enumeration,
    Kind,
    Scalar,
    String,
    Type,
    stored_as,
)

_NAME = re.compile(r"(?:(\w+?)_)??(BCD_TO|TO_BCD|TO|TRUNC|AS)(?:_(\w+))?")


def conversion(scope: Scope, name: str) -> Callable[[Checked], Checked] | None:
    """INT_TO_REAL, TO_REAL, REAL_TRUNC_INT, WORD_BCD_TO_UINT, INT_TO_BCD and their kin.

    The library alone has AS_LINT and the like, which keep a value's bits.
    """
    match = _NAME.fullmatch(name.removeprefix("ANY_"))
    if not match or (match[2] == "AS" and not scope.routine.in_library):
        return None
    how, target_name = match[2], match[3] or (match[1] if match[2] == "TO_BCD" else "")
    source, target = _type(scope, match[1] or ""), _type(scope, target_name or "")
    if target is None or (match[1] and source is None):
        return None
    if not match[3]:  # INT_TO_BCD gives whichever integer type is wanted
        return lambda value: Untyped(
            Kind.INTEGER, lambda type: _convert(scope, source, how, type, value)
        )
    return partial(_convert, scope, source, how, target)


def _type(scope: Scope, name: str) -> Type | None:
    if known := ELEMENTARY.get(name) or STRINGS.get(name):
        return known
    own = scope.names.data_type(name).type if scope.names.has_type(name) else None
    return own if isinstance(own, Enumeration) else None


def _convert(scope: Scope, source: Type | None, how: str, target: Type, given: Checked) -> Value:
    """What rounds, scales or spells is written in the library, since dialects differ in it."""
    value = scope.fitted(given, source) if source else unwrapped(given)
    if isinstance(value.type, Enumeration):
        value = converted(value, value.type.base)
    if value.type is BOOL and target is TIME:
        value = converted(value, USINT)
    type = value.type
    if isinstance(type, String) and isinstance(target, String) and type.unit is target.unit:
        return value
    if not (isinstance(type, Scalar | String) and isinstance(target, Scalar | String)):
        raise problem(Code.TYPE, f"cannot convert {describe(value)}", "convert a single value")
    if isinstance(type, String) or isinstance(target, String):
        return call_library(scope, f"{_name(type)}_TO_{_name(target)}", value)
    if how == "AS":
        return Value(target, [*value.load(), Convert("CAST", type, target)])
    if "BCD" in how:
        whole = converted(value, ULINT) if stored_as(type).kind in Kind.INTEGER else value
        return converted(
            call_library(scope, "BCD_DECODE" if how == "BCD_TO" else "BCD_ENCODE", whole), target
        )
    kinds = stored_as(type).kind, stored_as(target).kind
    rounds = kinds[0] is Kind.REAL and kinds[1] in Kind.INTEGER and how == "TO"
    scales = any(kind in Kind.TIME | Kind.DATE for kind in kinds) and BOOL not in (type, target)
    if (rounds or scales) and type is not target:
        value = call_library(scope, f"{type.name}_TO_{stored_as(target).name}", value)
    return converted(value, target)


def _name(type: Scalar | String) -> str:
    return type.family if isinstance(type, String) else type.name
