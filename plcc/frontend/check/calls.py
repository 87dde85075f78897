"""Matches arguments to pins, and gives every call its EN and ENO."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

from plcc.diagnostics import Code, PlccError, suggest
from plcc.frontend.check.functions import STANDARD, Function, held, standard_function
from plcc.frontend.check.invoke import invoke
from plcc.frontend.check.operators import plain
from plcc.frontend.check.scope import Scope
from plcc.frontend.check.skipping import check_skipping
from plcc.frontend.check.values import (
    Checked,
    Fragment,
    Untyped,
    Value,
    coerce,
    converted,
    describe,
    of,
    truth,
    untyped,
)
from plcc.frontend.report import problem
from plcc.il.code import Access, Jump, Label, Literal, Routine
from plcc.il.types import BOOL, LINT, Scalar, Section, String, Variable, stored_as


class Bound(NamedTuple):
    """A program, block or action, with the data that it works on."""

    routine: Routine
    instance: Value


Callee = Function | Routine | Bound  # a Routine alone is a function


class Argument(NamedTuple):
    name: str  # empty if given by position
    value: Checked
    is_output: bool = False


def find_callee(scope: Scope, name: str) -> Function | Routine:
    """A function or the type of a block. The user's own hide the standard ones."""
    for family, type in scope.generics.items():  # APPEND_ANY_STRING is APPEND_STRING in its turn
        name = name.replace(family, type.family if isinstance(type, String) else type.name)
    own = None if scope.routine.in_library else scope.names.pous.get(name)
    if found := own or standard_function(scope, name) or scope.names.routine(name):
        return found
    known = (*STANDARD, *scope.names.routine_names())
    otherwise = "define it in the project; an editor's or a vendor's own library cannot be run"
    remedy = scope.report.suggest(name, known, otherwise)
    raise problem(Code.UNKNOWN_BLOCK, f"there is no function or block named {name}", remedy)


def routine_of(callee: Routine | Bound) -> Routine:
    if isinstance(callee, Bound):
        return callee.routine
    if callee.kind != "FUNCTION":
        cause = f"{callee.name} keeps data between calls, so it needs an instance"
        raise problem(Code.TYPE, cause, f"declare a variable of type {callee.name}; call that")
    return callee


def block(instance: Value) -> Bound:
    if not isinstance(instance.type, Routine):
        raise problem(Code.TYPE, f"{describe(instance)} is not a block", "call a block's instance")
    return Bound(instance.type, instance)


def has_result(callee: Callee) -> bool:
    return isinstance(callee, Function) or routine_of(callee).result is not None


def call(scope: Scope, callee: Callee, arguments: list[Argument]) -> Checked:
    """Its value is meaningful only if the callee has a result."""
    declared = () if isinstance(callee, Function) else routine_of(callee).members
    control: dict[str, Checked] = {}
    given, arguments = arguments, []
    for each in given:
        name = each.name.upper()
        if name == ("ENO" if each.is_output else "EN") and name not in declared:
            control[name] = each.value
        else:
            arguments.append(each)
    checks: list[Checked] = []
    setup: Fragment = []
    if "ENO" in control:
        arguments = [_index_checked(scope, each, setup, checks) for each in arguments]
    if isinstance(callee, Function):
        values = _in_pin_order(callee, arguments)
        if callee.succeeds and "ENO" in control:
            values = held(scope, values, setup)
            checks.append(callee.succeeds(scope, values))
        result = callee.build(scope, values)
    else:
        routine = routine_of(callee)
        instance = callee.instance if isinstance(callee, Bound) else None
        pins = _by_pin(routine.owner or routine, arguments)
        if "EN" in control and not control["EN"].constant:
            check_skipping(scope, routine)
        result = invoke(scope, routine, instance, pins)
    if not control:
        return result
    guard = _Guard(scope, control, setup, checks, has_result(callee))
    return _then(result, guard.around)


def is_indexed(value: Checked) -> bool:
    operand = value.operand if isinstance(value, Value) else None
    return isinstance(operand, Access) and bool(operand.subscripts)


def _index_checked(
    scope: Scope, argument: Argument, setup: Fragment, checks: list[Checked]
) -> Argument:
    """An input's index that is out of range makes ENO FALSE."""
    if argument.is_output or not (isinstance(argument.value, Value) and is_indexed(argument.value)):
        return argument
    element = scope.operand(argument.value, setup)
    assert isinstance(element, Access)
    for position, low, length, _ in element.subscripts:
        index = converted(of(position), LINT)
        checks.append(STANDARD["LE"].build(scope, [untyped(low), index, untyped(low + length - 1)]))
    return argument._replace(value=of(element))


def _then(value: Checked, wrap: Callable[[Value], Value]) -> Checked:
    if isinstance(value, Value):
        return wrap(plain(value))
    return Untyped(value.kind, lambda type: wrap(coerce(value, type)), depth=value.depth)


class _Guard(NamedTuple):
    scope: Scope
    control: dict[str, Checked]
    setup: Fragment
    checks: list[Checked]
    has_result: bool

    def around(self, value: Value) -> Value:
        """A function that is not enabled, or that fails, gives 0."""
        scope, skip = self.scope, self.scope.label()
        result = of(scope.temporary(value.type)) if self.has_result else None
        target = self.control.get("ENO")
        own = target and scope.writable(target).root.hidden
        enabled = target if target and own else of(scope.temporary(BOOL))
        code = scope.assign(enabled, coerce(self.control.get("EN", truth(True)), BOOL))
        if result:
            code += clear(scope, result) + plain(enabled).load()
        code += (Jump("JMPCN", skip), *self.setup)
        for check in self.checks:
            code += (*scope.assign(enabled, check), Jump("JMPCN", skip))
        code += (*(scope.assign(result, value) if result else value.code), Label(skip))
        if target and not own:
            code += scope.assign(target, enabled)
        return Value(value.type, code, result.operand if result else None)


def clear(scope: Scope, variable: Value) -> Fragment:
    type = variable.type
    if isinstance(type, Scalar):
        return scope.assign(variable, of(Literal(type, stored_as(type).unpack(type.initial))))
    return scope.assign(variable, of(scope.blank(type)))


def _in_pin_order(function: Function, arguments: list[Argument]) -> list[Checked]:
    pins = list(function.pins)
    if function.extensible:
        last = int(re.sub(r"\D", "", pins[-1]))
        pins += (f"IN{last + extra + 1}" for extra in range(len(arguments) - len(pins)))
    given = _match(function.name, pins, [], arguments)
    if missing := [pin for pin in pins if pin not in given]:
        cause = f"the call to {function.name} gives nothing for {', '.join(missing)}"
        raise problem(Code.ARGUMENTS, cause, f"give it {', '.join(pins)}")
    return [given[pin] for pin in pins]


def _by_pin(routine: Routine, arguments: list[Argument]) -> dict[Variable, Checked]:
    pins = [pin for pin in routine.members.values() if pin is not routine.result]
    inputs = [pin.name for pin in pins if pin.section in (Section.INPUT, Section.IN_OUT)]
    outputs = [pin.name for pin in pins if pin.section is Section.OUTPUT]
    inputs.sort(key=lambda name: name.upper() == "EN" and routine.is_controlled)  # only by name
    by_position = bool(arguments) and not any(each.name for each in arguments)
    if by_position and len(arguments) < len(inputs) - routine.is_controlled:
        cause = f"{routine.name} takes {len(inputs)} inputs, not {len(arguments)}"
        raise problem(Code.ARGUMENTS, cause, f"give it {', '.join(inputs)}, or name those given")
    given = _match(routine.name, inputs, outputs, arguments)
    return {routine.members[name]: value for name, value in given.items()}


def _match(
    callee: str, inputs: list[str], outputs: list[str], arguments: list[Argument]
) -> dict[str, Checked]:
    given: dict[str, Checked] = {}
    known = {False: {pin.upper() for pin in inputs}, True: {pin.upper() for pin in outputs}}
    for position, (name, value, is_output) in enumerate(arguments):
        if not name and position >= len(inputs):
            cause = f"{callee} takes {len(inputs)} inputs, not {len(arguments)}"
            raise problem(Code.ARGUMENTS, cause, f"give it {', '.join(inputs) or 'none'}")
        name = name or inputs[position]
        if name.upper() not in known[is_output]:
            side = "output" if is_output else "input"
            raise unknown_pin(callee, side, name, outputs if is_output else inputs)
        if name.upper() in given:
            raise problem(Code.DUPLICATE, f"{name} of {callee} is given twice", "remove one")
        given[name.upper()] = value
    return given


def unknown_pin(callee: str, side: str, name: str, pins: Iterable[str]) -> PlccError:
    known = list(pins)
    remedy = suggest(name, known, f"its {side}s are: {', '.join(known) or 'none'}")
    return problem(Code.UNKNOWN_PIN, f"{callee} has no {side} {name}", remedy)
