"""Checks an expression and gives its IL."""

from __future__ import annotations

from typing import assert_never

from plcc.diagnostics import Code, suggest
from plcc.frontend import syntax as s
from plcc.frontend.check.calls import Argument, Bound, Callee, block, call, find_callee, has_result
from plcc.frontend.check.functions import STANDARD
from plcc.frontend.check.operators import binary, negate, plain, unary, unwrapped
from plcc.frontend.check.scope import Scope
from plcc.frontend.check.values import (
    ENUMERATED,
    Checked,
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
from plcc.il.code import Access, Jump, Label, Literal, Routine, Subscript, access
from plcc.il.types import (
    BOOL,
    ELEMENTARY,
    LINT,
    STRINGS,
    Area,
    Array,
    Enumeration,
    Kind,
    Number,
    Scalar,
    Section,
    String,
    Struct,
    Type,
    Variable,
    stored_as,
)


def check(scope: Scope, node: s.Expression) -> Checked:
    """Constants come back as literals."""
    value = reference(scope, node)
    if isinstance(value, Value) and isinstance(found := value.operand, Access):
        root, whole = found.root, not found.subscripts and found.bit is None
        fixed = root.constant and root.section not in (Section.INPUT, Section.IN_OUT)
        if fixed and whole and isinstance(value.type, Scalar):
            number = stored_as(value.type).unpack(root.initial, found.displacement)
            return of(Literal(value.type, number))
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
            case s.Member(s.Name(holder), str(part)) if not scope.variable(holder):
                return _qualified(scope, holder, part)
            case s.Member(whole, part):
                value = plain(reference(scope, whole))
                if (
                    isinstance(part, str)
                    and kind_of(value) in Kind.INTEGER
                    and scope.variable(part)
                ):
                    part = whole_number(scope, s.Name(part))  # a bit, by a constant's name
                return member(value, part)
            case s.Element(array, position):
                return _element(scope, plain(reference(scope, array)), check(scope, position))
            case s.Unary(operator, operand):
                inner = check(scope, operand)
                return unary("NOT", inner) if operator == "NOT" else negate(scope, inner)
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
    value = check(scope, node)
    if scope.converts_loosely and value.constant is not None and isinstance(value, Value):
        value = untyped(value.constant) if stored_as(type).kind in Kind.NUMBER else value
    number = scope.fitted(value, type).constant
    if number is None:
        cause = "this value must be known when the program is built"
        raise problem(Code.NOT_CONSTANT, cause, "use literals and CONSTANT variables")
    return number


def whole_number(scope: Scope, node: s.Expression) -> int:
    return int(constant(scope, node, LINT))


def check_callee(scope: Scope, node: s.Expression) -> Callee:
    if action := find_action(scope, node):
        return action
    if isinstance(node, s.Name):
        variable = scope.variable(node.text)
        if not (variable and isinstance(variable.type, Routine)):
            callee = find_callee(scope, node.text)
            if isinstance(callee, Routine) and callee.kind == "PROGRAM":
                return block(_program(scope, node.text))
            return callee
    return block(plain(reference(scope, node)))


def find_action(scope: Scope, node: s.Expression) -> Bound | None:
    """`Action`, `Instance.Action` or `Program.Action`."""
    match node:
        case s.Name(name) if action := scope.owner.actions.get(name):
            own = Variable("", scope.owner.routine, Area.INSTANCE, 0)
            return Bound(action, of(access(own)))
        case s.Member(s.Name(holder), str(name)) if not scope.variable(holder):
            _, pou = scope.names.pous.declared.get(holder.upper(), (None, None))
            if not (pou and any(each.name.upper() == name.upper() for each in pou.actions)):
                return None
            if pou.name.upper() == scope.owner.routine.name.upper():
                return find_action(scope, s.Name(name))
            instance = _program(scope, holder)
        case s.Member(whole, str(name)):
            instance = plain(reference(scope, whole))
        case _:
            return None
    action = instance.type.actions.get(name.upper()) if isinstance(instance.type, Routine) else None
    return Bound(action, instance) if action else None


def _program(scope: Scope, name: str) -> Value:
    program = scope.names.pous.get(name)
    if not (program and scope.names.scopes[name.upper()].is_static):
        cause = f"{name} is not a program with a single instance"
        raise problem(Code.TYPE, cause, "declare an instance of a function block, and call that")
    return of(access(scope.names.instance(program)))


def _qualified(scope: Scope, holder: str, name: str) -> Checked:
    """`List.Global`, `Program.Variable` or `Enumeration.Value`."""
    if variable := scope.names.qualified(holder, name):
        plainly = scope.variable(variable.name) is variable
        return of(access(variable)._replace(text=variable.name if plainly else f"{holder}.{name}"))
    if scope.names.has_type(holder):
        return _literal(scope, s.Constant(name, holder))
    return _name(scope, f"{holder}.{name}" if scope.names.is_holder(holder) else holder)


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
        elif operator in ("AND_THEN", "OR_ELSE"):
            value = _short_circuit(scope, operator, value, check(scope, right))
        else:
            value = binary(scope, operator, value, check(scope, right), promote=True)
    return value


def _short_circuit(scope: Scope, operator: str, left: Checked, right: Checked) -> Value:
    result, done = of(scope.temporary(BOOL)), scope.label()
    code = [*scope.assign(result, left), Jump("JMPC" if operator == "OR_ELSE" else "JMPCN", done)]
    return Value(BOOL, [*code, *scope.assign(result, right), Label(done)], result.operand)


def _literal(scope: Scope, node: s.Constant) -> Checked:
    value, type_name = node
    if type_name in STRINGS and isinstance(value, str):
        return of(access(scope.memory.string(STRINGS[type_name], value)))
    if not type_name and not isinstance(value, str):
        return untyped(value)
    type = ELEMENTARY.get(type_name.upper()) or scope.names.data_type(type_name).type
    if isinstance(type, Enumeration):
        for name, number in type.values.items():
            if name.upper() == str(value).upper():
                return of(Literal(type, number))
        if isinstance(value, int) and scope.converts_loosely:
            return scope.fitted(untyped(value), type)
        remedy = suggest(str(value), type.values, f"its values are {', '.join(type.values)}")
        raise problem(Code.UNKNOWN_NAME, f"{type.name} has no value {value}", remedy)
    if isinstance(value, str) or not isinstance(type, Scalar):
        raise problem(Code.TYPE, f"{value} is not a value of {type.name}", "write a number")
    base = stored_as(type)
    return (
        literal(base, value) if base.kind in Kind.TIME | Kind.DATE else coerce(untyped(value), type)
    )


def _name(scope: Scope, name: str) -> Checked:
    if name.startswith("%"):
        return of(access(scope.memory.at_address(name)))
    if variable := scope.variable(name):
        return of(access(variable))
    values = scope.names.enumeration_values(name)
    if not values:
        remedy = scope.report.suggest(name, scope.variable_names(), "declare it")
        raise problem(Code.UNKNOWN_NAME, f"{name} is not declared", remedy)

    def of_type(type: Type) -> Value:
        """Where several enumerations have this value, its use tells which is meant."""
        for value in values:
            if value.type is type:
                return of(value)
        remedy = "write " + " or ".join(f"{value.type.name}#{name}" for value in values)
        raise problem(Code.DUPLICATE, f"several enumerations have a value {name}", remedy)

    return of(values[0]) if len(values) == 1 else Untyped(ENUMERATED, of_type)


def member(value: Value, part: str | int) -> Value:
    whole = value.operand
    if isinstance(part, int):
        if not (isinstance(whole, Access) and kind_of(value) in Kind.INTEGER):
            raise problem(Code.TYPE, f"{describe(value)} has no bits", "use an integer variable")
        if not 0 <= part < 8 * whole.type.size:
            remedy = f"its bits run from 0 to {8 * whole.type.size - 1}"
            raise problem(Code.RANGE, f"{describe(value)} has no bit {part}", remedy)
        found = whole._replace(type=BOOL, displacement=whole.displacement + part // 8, bit=part % 8)
        return Value(BOOL, value.code, found._replace(text=f"{whole.text}.{part}"))
    members = whole.type.members if whole and isinstance(whole.type, Struct) else {}
    variable = members.get(part.upper())
    if not (variable and _is_reachable(variable) and isinstance(whole, Access)):
        names = [each.name for each in members.values() if _is_reachable(each)]
        remedy = suggest(part, names, f"its members are: {', '.join(names) or 'none'}")
        raise problem(Code.UNKNOWN_NAME, f"{describe(value)} has no member {part}", remedy)
    if variable.area is not Area.INSTANCE:
        return of(access(variable)._replace(text=f"{whole.text}.{variable.name}"))
    owner = whole.type if isinstance(whole.type, Routine) else None
    private = owner and (
        variable.section is Section.OUTPUT or (owner.in_library and variable.section is Section.VAR)
    )
    found = whole._replace(
        text=f"{whole.text}.{variable.name}",
        type=variable.type,
        displacement=whole.displacement + variable.offset,
        read_only=whole.read_only or ("only its own block may" if private else ""),
    )
    return Value(variable.type, value.code, found)


def _is_reachable(variable: Variable) -> bool:
    return not variable.hidden and variable.section not in (Section.IN_OUT, Section.TEMP)


def _element(scope: Scope, value: Value, position: Checked) -> Value:
    whole, array, index = value.operand, value.type, unwrapped(position)
    if isinstance(array, String):
        array = Array(array.unit, 0, array.capacity)
    if isinstance(index.type, Enumeration):
        index = converted(index, index.type.base)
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
