"""Calls a block that is drawn in a diagram."""

from __future__ import annotations

from typing import NamedTuple

from plcc.diagnostics import Code
from plcc.frontend.check.calls import (
    Argument,
    Bound,
    Callee,
    call,
    clear,
    find_callee,
    has_result,
    is_indexed,
    routine_of,
    unknown_pin,
)
from plcc.frontend.check.expressions import check_callee, member, reference
from plcc.frontend.check.functions import Function
from plcc.frontend.check.operators import plain
from plcc.frontend.check.scope import Scope
from plcc.frontend.check.statements import compile_statements
from plcc.frontend.check.values import (
    Checked,
    Untyped,
    Value,
    coerce,
    describe,
    kind_of,
    literal,
    of,
    truth,
)
from plcc.frontend.ladder.diagram import Element, Pin
from plcc.frontend.ladder.emitter import Emitter
from plcc.frontend.report import problem
from plcc.frontend.syntax import Member, Statements
from plcc.frontend.text.parser import parse_expression
from plcc.il.code import Jump, Label, Mark, Routine
from plcc.il.types import BOOL, Kind, Section, Variable


class Ran(NamedTuple):
    outputs: dict[Pin, Checked]
    enabled: Value | None  # ENO, where it can be FALSE


def run_block(
    out: Emitter, block: Element, inputs: dict[Pin, Checked | None], wired: list[Pin]
) -> Ran:
    """Only the `wired` outputs are checked: editors also draw pins that do not exist."""
    if block.code:
        enable = next((value and out.modified(pin, value) for pin, value in inputs.items()), None)
        return _execute(out, block.code, enable, wired)
    scope, callee = out.scope, callee_of(out.scope, block)
    routine = None if isinstance(callee, Function) else routine_of(callee)
    declared = (routine.owner or routine).members if routine else {}
    arguments = _arguments(out, block, callee, inputs, "EN" in declared)
    controlled = routine and routine.is_controlled and scope.dialect("DECLARED_EN_CONTROLS")
    drawn = {pin.name.upper() for pin in block.outputs}
    given = {argument.name.upper(): argument.value for argument in arguments}
    can_fail = "ENO" in drawn and (
        (isinstance(callee, Function) and callee.succeeds) or any(map(is_indexed, given.values()))
    )
    enabled = None
    if controlled or ("ENO" not in declared and (can_fail or "EN" in given.keys() - declared)):
        enabled = of(scope.temporary(BOOL))
        arguments.append(Argument("ENO", enabled, is_output=True))
    outputs: dict[Pin, Checked] = {}
    results: list[Pin] = []
    for pin in wired:
        name = pin.name.upper()
        variable = declared.get(name)
        if name == "ENO" and (controlled or not variable):
            outputs[pin] = enabled or truth(True)
        elif variable and variable.section is Section.IN_OUT and name in given:
            outputs[pin] = Value(variable.type, [], plain(given[name]).operand)
        elif _is_result(callee, block, "" if pin.by_position else name, variable):
            results.append(pin)
        elif not variable or variable.section is not Section.OUTPUT:
            known = (v.name for v in declared.values() if v.section is Section.OUTPUT)
            raise unknown_pin(block.text, "output", pin.name, known if declared else ["OUT"])
        elif isinstance(callee, Bound):
            outputs[pin] = member(callee.instance, variable.name)
        else:
            wire = outputs[pin] = of(scope.temporary(variable.type))
            arguments.append(Argument(pin.name, wire, is_output=True))
            if enabled:
                out.emit(clear(scope, wire))
    value = call(scope, callee, arguments)
    if has_result(callee):
        outputs |= dict.fromkeys(results, out.kept(value))
    else:
        out.emit(plain(value).code)
    # A CODESYS comparison that has EN but no ENO acts as a contact: disabled, it gives FALSE.
    is_contact = "ENO" not in drawn and any(pin.by_position for pin in block.outputs)
    return Ran(outputs, None if is_contact and kind_of(value) is Kind.BOOL else enabled)


def instance_output(scope: Scope, block: Element, pin: Pin) -> Value:
    """What a block's output holds, whether or not the block has run in this scan."""
    callee = callee_of(scope, block)
    if not isinstance(callee, Bound):
        cause = f"the {block} is read before it runs, but a function keeps no values"
        raise problem(Code.WIRE, cause, "pass its result through a variable")
    return member(callee.instance, pin.name)


def callee_of(scope: Scope, block: Element) -> Callee:
    """A block with no instance may also name a program or an action."""
    if not block.instance:
        return check_callee(scope, parse_expression(block.text))
    drawn, _, action = block.text.partition(".")
    kind = find_callee(scope, drawn)
    if not isinstance(kind, Routine) or kind.kind == "FUNCTION":
        return kind
    instance = parse_expression(block.instance)
    declared = plain(reference(scope, instance))
    if declared.type is not kind:
        cause = f"the block is drawn as {kind.name}, but its instance is {describe(declared)}"
        raise problem(Code.TYPE, cause, f"declare {block.instance} as {kind.name}")
    return check_callee(scope, Member(instance, action) if action else instance)


def _execute(out: Emitter, code: Statements, enable: Checked | None, wired: list[Pin]) -> Ran:
    """A CODESYS box of ST."""
    enabled, skip = plain(out.kept(enable or truth(True))), out.scope.label()
    fragment = [*coerce(enabled, BOOL).load(), Jump("JMPCN", skip)]
    compile_statements(out.scope, code, fragment)
    out.emit([*fragment, Label(skip), Mark(out.scope.report.place)])
    return Ran(dict.fromkeys(wired, enabled), None)


def _is_result(callee: Callee, block: Element, name: str, variable: Variable | None) -> bool:
    if isinstance(callee, Routine) and variable:
        return variable is callee.result
    return has_result(callee) and name in ("", "OUT", block.text.upper())


def _arguments(
    out: Emitter,
    block: Element,
    callee: Callee,
    inputs: dict[Pin, Checked | None],
    has_own_en: bool,
) -> list[Argument]:
    """An unwired input of a block keeps its value. A function's takes its default."""
    arguments = []
    for pin, value in inputs.items():
        if pin.storage:
            cause = f"pin {pin.name} of the {block} is marked {pin.storage}, as only a coil can be"
            raise problem(Code.WIRE, cause, "make it a plain pin")
        if value is not None:
            value = out.modified(pin, value)
            if pin.name.upper() != "EN" or has_own_en or not value.constant:
                arguments.append(Argument("" if pin.by_position else pin.name, value))
        elif not isinstance(callee, Bound) and pin.name.upper() != "EN":
            cause = f"input {pin.name} of the {block} is not wired, so it takes its default"
            out.scope.report.warn(Code.UNWIRED_INPUT, cause, "wire a value to it")
            if isinstance(callee, Function):
                arguments.append(
                    Argument(
                        "" if pin.by_position else pin.name,
                        Untyped(Kind.VALUE, lambda t: literal(t, 0)),
                    )
                )
    return arguments
