"""The IL that calls a function or a block, once each argument has found its pin."""

from __future__ import annotations

from plcc.diagnostics import Code
from plcc.frontend.check.scope import Scope
from plcc.frontend.check.values import Checked, Fragment, Untyped, Value, coerce, describe, of
from plcc.frontend.report import problem
from plcc.il.code import Access, Call, Operand, Routine
from plcc.il.types import BOOL, Scalar, Section, String, Variable


def invoke(
    scope: Scope, routine: Routine, instance: Value | None, arguments: dict[Variable, Checked]
) -> Value:
    """Its value is meaningful only if the routine has a result."""
    code: Fragment = []
    after: Fragment = []
    operands: list[tuple[Variable, Operand]] = []
    calls = any(_has_call(value) for value in arguments.values())
    for pin, value in arguments.items():
        if pin.section is Section.INPUT:
            value = scope.fitted(value, pin.type)
            fragile = _is_part_of(value, instance) or (calls and isinstance(value.type, Scalar))
            operand = (scope.snapshot if fragile else scope.operand)(value, code)
        elif pin.section is Section.IN_OUT:
            operand = _in_out(scope, routine, pin, value, code)
        else:
            operand = scope.writable(value)
            if operand.type != pin.type or (isinstance(value, Value) and value.code):
                operand = scope.temporary(pin.type)
                after += scope.assign(value, of(operand))
        operands.append((pin, operand))
    own_action = bool(routine.owner) and routine.owner is scope.owner.routine
    for pin in () if own_action else (routine.owner or routine).members.values():
        if pin.section is Section.IN_OUT and pin not in arguments:
            cause = f"the call to {routine.name} gives nothing for its VAR_IN_OUT {pin.name}"
            raise problem(Code.ARGUMENTS, cause, f"connect a variable of type {pin.type.name}")
    data = _pinned(scope, instance, code) if instance else None
    code.append(Call(routine, data, tuple(operands)))
    if routine.result and after:
        whole: Fragment = []
        result = scope.snapshot(Value(routine.result.type, code), whole)
        return Value(result.type, whole + after, result)
    return Value(routine.result.type if routine.result else BOOL, code + after)


def call_library(scope: Scope, name: str, *values: Checked) -> Value:
    function = scope.names.library.routine(name)
    if function is None:
        raise problem(Code.TYPE, f"there is no {name}", "convert the values first")
    pins = (
        pin for pin in function.members.values() if pin.section in (Section.INPUT, Section.IN_OUT)
    )
    return invoke(scope, function, None, dict(zip(pins, values, strict=True)))


def _has_call(value: Checked) -> bool:
    """A call could change a variable that an earlier argument names."""
    if isinstance(value, Untyped):
        return value.constant is None
    return any(isinstance(each, Call) and not each.routine.in_library for each in value.code)


def _is_part_of(value: Value, instance: Value | None) -> bool:
    """In `Block(A := 1, B := Block.A)`, B gets what A held before the call."""
    source, data = value.operand, instance and instance.operand
    return isinstance(source, Access) and isinstance(data, Access) and source.root is data.root


def _pinned(scope: Scope, instance: Value, code: Fragment) -> Access:
    """`Blocks[i]` stays the same block, although the call may change `i`."""
    data = scope.operand(instance, code)
    assert isinstance(data, Access)
    subscripts = []
    for subscript in data.subscripts:
        position = scope.snapshot(of(subscript.position), code)
        assert isinstance(position, Access)
        subscripts.append(subscript._replace(position=position))
    return data._replace(subscripts=tuple(subscripts))


def _in_out(
    scope: Scope, routine: Routine, pin: Variable, value: Checked, code: Fragment
) -> Operand:
    """The library reads a constant string only up to its end, so it takes one of any length."""
    if pin.constant and isinstance(pin.type, String) and routine.in_library:
        return scope.operand(coerce(value, pin.type), code)
    variable = value.operand if pin.constant and isinstance(value, Value) else scope.writable(value)
    if not isinstance(variable, Access) or variable.type != pin.type or variable.bit is not None:
        cause = (
            f"the VAR_IN_OUT {pin.name} is {pin.type.name}, and cannot refer to {describe(value)}"
        )
        raise problem(Code.TYPE, cause, f"connect a whole variable of type {pin.type.name}")
    assert isinstance(value, Value)
    return scope.operand(value, code)
