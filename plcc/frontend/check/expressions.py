"""Checks an expression and gives its IL."""

from __future__ import annotations

from typing import assert_never

from plcc.diagnostics import Code, suggest
from plcc.frontend import syntax as s
from plcc.frontend.check.calls import Argument, Callee, call, find_callee, has_result
from plcc.frontend.check.functions import STANDARD
from plcc.frontend.check.operators import binary, negate, plain, unary
from plcc.frontend.check.scope import Scope
from plcc.frontend.check.values import (
    Checked,
    Value,
    coerce,
    describe,
    kind_of,
    literal,
    of,
    untyped,
)
from plcc.frontend.report import problem
from plcc.il.code import Access, Literal, Routine, Subscript, access
from plcc.il.types import (
    BOOL,
    ELEMENTARY,
    LINT,
    Array,
    Enumeration,
    Kind,
    Number,
    Scalar,
    Section,
    Struct,
    stored_as,
)


def check(scope: Scope, node: s.Expression) -> Checked:
    """Constants come back as literals."""
    value = reference(scope, node)
    if isinstance(value, Value) and isinstance(found := value.operand, Access):
        root, whole = found.root, not found.subscripts and found.bit is None
        fixed = root.constant and root.section not in (Section.INPUT, Section.IN_OUT)
        if fixed and whole and isinstance(found.type, Scalar):
            number = stored_as(found.type).unpack(root.initial, found.displacement)
            return of(Literal(found.type, number))
    return value


def reference(scope: Scope, node: s.Expression) -> Checked:
    """As `check`, but a variable stays a variable."""
    match node:
        case s.Name(text):
            return _name(scope, text)
        case s.Constant():
            return _literal(scope, node)
    with scope.report.nested():
        match node:
            case s.Member(whole, part):
                return member(plain(reference(scope, whole)), part)
            case s.Element(array, position):
                return _element(scope, plain(reference(scope, array)), check(scope, position))
            case s.Unary(operator, operand):
                value = check(scope, operand)
                return unary("NOT", value) if operator == "NOT" else negate(scope, value)
            case s.Binary():
                return _operators(scope, node)
            case s.Invocation():
                callee = check_callee(scope, node.callee)
                if not has_result(callee):
                    cause = "this call gives no value"
                    raise problem(Code.TYPE, cause, "call it on its own, then read its outputs")
                return call(scope, callee, check_arguments(scope, node))
            case _:
                assert_never(node)


def constant(scope: Scope, node: s.Expression, type: Scalar) -> Number:
    number = coerce(check(scope, node), type).constant
    if number is None:
        cause = "this value must be known when the program is built"
        raise problem(Code.NOT_CONSTANT, cause, "use literals and CONSTANT variables")
    return number


def whole_number(scope: Scope, node: s.Expression) -> int:
    return int(constant(scope, node, LINT))


def check_callee(scope: Scope, node: s.Expression) -> Callee:
    if isinstance(node, s.Name):
        variable = scope.variable(node.text)
        if not (variable and isinstance(variable.type, Routine)):
            return find_callee(scope, node.text)
    return plain(reference(scope, node))


def check_arguments(scope: Scope, node: s.Invocation) -> list[Argument]:
    return [Argument(a.name, check(scope, a.value), a.is_output) for a in node.arguments]


def _operators(scope: Scope, node: s.Expression) -> Checked:
    """A long `a + b + c + ...` is a loop here, not nesting."""
    chain: list[s.Binary] = []
    while isinstance(node, s.Binary):
        chain.append(node)
        node = node.left
    value = check(scope, node)
    for operator, _, right in reversed(chain):
        if operator == "EXPT":
            value = STANDARD["EXPT"].build(scope, [value, check(scope, right)])
        else:
            value = binary(scope, operator, value, check(scope, right), promote=True)
    return value


def _literal(scope: Scope, node: s.Constant) -> Checked:
    value, type_name = node
    if not type_name and not isinstance(value, str):
        return untyped(value)
    type = ELEMENTARY.get(type_name.upper()) or scope.names.data_type(type_name).type
    if isinstance(type, Enumeration):
        for name, number in type.values.items():
            if name.upper() == str(value).upper():
                return of(Literal(type, number))
        remedy = suggest(str(value), type.values, f"its values are {', '.join(type.values)}")
        raise problem(Code.UNKNOWN_NAME, f"{type.name} has no value {value}", remedy)
    if isinstance(value, str) or not isinstance(type, Scalar):
        raise problem(Code.TYPE, f"{value} is not a value of {type.name}", "write a number")
    return literal(type, value) if type.kind is Kind.TIME else coerce(untyped(value), type)


def _name(scope: Scope, name: str) -> Value:
    if name.startswith("%"):
        return of(access(scope.memory.at_address(name)))
    if variable := scope.variable(name):
        return of(access(variable))
    match scope.names.enumeration_values(name):
        case [value]:
            return of(value)
        case []:
            declared = (v.name for v in scope.routine.members.values() if not v.hidden)
            remedy = suggest(name, (*declared, *scope.names.variable_names()), "declare it")
            raise problem(Code.UNKNOWN_NAME, f"{name} is not declared", remedy)
        case values:
            remedy = "write " + " or ".join(f"{value.type.name}#{name}" for value in values)
            raise problem(Code.DUPLICATE, f"several enumerations have a value {name}", remedy)


def member(value: Value, part: str | int) -> Value:
    whole = value.operand
    if isinstance(part, int):
        if not (isinstance(whole, Access) and kind_of(value) in Kind.INTEGER):
            raise problem(Code.TYPE, f"{describe(value)} has no bits", "use an integer variable")
        if part >= 8 * whole.type.size:
            remedy = f"its bits run from 0 to {8 * whole.type.size - 1}"
            raise problem(Code.RANGE, f"{describe(value)} has no bit {part}", remedy)
        found = whole._replace(type=BOOL, displacement=whole.displacement + part // 8, bit=part % 8)
        return Value(BOOL, value.code, found._replace(text=f"{whole.text}.{part}"))
    members = whole.type.stored_members if whole and isinstance(whole.type, Struct) else []
    variable = next((m for m in members if m.name.upper() == part.upper()), None)
    if variable is None or not isinstance(whole, Access):
        names = [m.name for m in members]
        remedy = suggest(part, names, f"its members are: {', '.join(names) or 'none'}")
        raise problem(Code.UNKNOWN_NAME, f"{describe(value)} has no member {part}", remedy)
    private = isinstance(whole.type, Routine) and variable.section is not Section.INPUT
    found = whole._replace(
        text=f"{whole.text}.{variable.name}",
        type=variable.type,
        displacement=whole.displacement + variable.offset,
        read_only=whole.read_only or ("only its own block may" if private else ""),
    )
    return Value(variable.type, value.code, found)


def _element(scope: Scope, value: Value, position: Checked) -> Value:
    whole, array, index = value.operand, value.type, plain(position)
    if not (isinstance(whole, Access) and isinstance(array, Array)):
        raise problem(Code.TYPE, f"{describe(value)} is not an array", "remove the index")
    if kind_of(index) not in Kind.INTEGER:
        raise problem(Code.TYPE, f"{describe(index)} cannot be an index", "use an integer")
    code, stride = list(value.code), array.element.size
    if index.constant is not None:
        if not 0 <= index.constant - array.low < array.count:
            cause = f"{describe(value)} has no element {index.constant}"
            raise problem(Code.INDEX, cause, "use an index within its bounds")
        displacement = whole.displacement + (int(index.constant) - array.low) * stride
        found = whole._replace(text=f"{whole.text}[{index.constant}]", displacement=displacement)
    else:
        at = scope.operand(index, code)
        assert isinstance(at, Access)
        if at.subscripts or at.root.section is Section.IN_OUT:  # it needs the address register
            at = scope.temporary(index.type)
            code += scope.assign(of(at), Value(index.type, [], index.operand))
        subscripts = (*whole.subscripts, Subscript(at, array.low, array.count, stride))
        found = whole._replace(text=f"{whole.text}[{at.text}]", subscripts=subscripts)
    return Value(array.element, code, found._replace(type=array.element))
