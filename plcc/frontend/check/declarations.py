"""Gives declarations their types, initial values and places in memory."""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple, assert_never

from plcc.diagnostics import Code, suggest
from plcc.frontend import syntax as s
from plcc.frontend.check.expressions import constant, reference, whole_number
from plcc.frontend.check.memory import MAX_LOCAL_BYTES, allocate, check_size
from plcc.frontend.check.scope import Scope
from plcc.frontend.check.values import literal
from plcc.frontend.report import already_reported, problem
from plcc.il.code import Access, Routine
from plcc.il.types import (
    DINT,
    ELEMENTARY,
    REFERENCE,
    STRINGS,
    Area,
    Array,
    Enumeration,
    Kind,
    Scalar,
    Section,
    String,
    Struct,
    Subrange,
    Type,
    Variable,
    stored_as,
)


class DataType(NamedTuple):
    type: Type
    initial: bytes


def declared_type(scope: Scope, declaration: s.Declaration, name: str = "") -> DataType:
    """`name` is what to call a structure or an enumeration that the declaration spells out."""
    type, initial = data_type(scope, declaration.type, name)
    if isinstance(declaration.type, s.EnumerationOf) and isinstance(type, Enumeration):
        starts_at_zero = scope.converts_loosely and 0 in type.values.values()
        initial = bytes(type.size) if starts_at_zero else initial
    if declaration.initial is not None:
        initial = _initial(scope, declaration.initial, type, initial)
    return DataType(type, initial)


def data_type(scope: Scope, spec: s.TypeSpec, name: str = "") -> DataType:
    type: Type
    with scope.report.nested():
        match spec:
            case str() if known := scope.generics.get(spec) or ELEMENTARY.get(spec.upper()):
                type = known
            case str() if family := STRINGS.get(spec.upper()):
                usual = (
                    family.capacity if scope.routine.in_library else scope.dialect("STRING_LENGTH")
                )
                type = replace(family, capacity=int(usual))
            case s.StringOf():
                type = _string(scope, spec)
            case s.SubrangeOf():
                return _subrange(scope, spec)
            case str():
                return scope.names.data_type(spec)
            case s.ArrayOf():
                return _array(scope, spec)
            case s.StructOf() | s.EnumerationOf() if not name:
                cause = "this structure or enumeration needs a name of its own"
                raise problem(Code.UNSUPPORTED, cause, "declare it as a data type, and use that")
            case s.StructOf(members):
                type = _struct(scope, name, members)
            case s.EnumerationOf():
                type = _enumeration(scope, name, spec)
            case s.Unsupported(what):
                raise problem(Code.UNSUPPORTED, f"{what} is not supported", "use another type")
            case _:
                assert_never(spec)
    return DataType(type, type.initial)


def _string(scope: Scope, spec: s.StringOf) -> String:
    if spec.family not in STRINGS:
        raise problem(Code.TYPE, f"{spec.family} has no length", "write ARRAY[1..n] OF the type")
    capacity, family = whole_number(scope, spec.capacity), STRINGS[spec.family]
    if not 0 < capacity <= family.capacity:
        cause = f"a string holds from 1 to {family.capacity} characters, not {capacity}"
        raise problem(Code.LIMIT, cause, "use an array for more")
    return replace(family, capacity=capacity)


def _subrange(scope: Scope, spec: s.SubrangeOf) -> DataType:
    base = ELEMENTARY.get(spec.base.upper())
    if base is None or base.kind not in Kind.INTEGER:
        raise problem(Code.TYPE, f"{spec.base} has no subranges", "use an integer type")
    low, high = (int(constant(scope, end, base)) for end in spec.bounds)
    if not DINT.limits[0] < low <= high <= DINT.limits[1]:
        raise problem(Code.RANGE, f"a subrange cannot run {low}..{high}", "use DINTs, low first")
    type = Subrange(base, low, high, clamps=bool(scope.dialect("SUBRANGES_CLAMP")))
    return DataType(type if scope.dialect("SUBRANGES_ARE_CHECKED") else base, type.initial)


def _array(scope: Scope, spec: s.ArrayOf) -> DataType:
    type, initial = data_type(scope, spec.element)
    for bounds in reversed(spec.bounds):
        low, high = (whole_number(scope, end) for end in bounds)
        if high < low or not (DINT.holds(low) and DINT.holds(high)):
            raise problem(Code.RANGE, f"an array cannot run {low}..{high}", "use DINTs, low first")
        count = high - low + 1
        check_size(max(type.size, 1) * count, "this array")
        type, initial = Array(type, low, count), initial * count
    return DataType(type, initial)


def _struct(scope: Scope, name: str, members: list[s.Declaration]) -> Struct:
    struct, errors = Struct(name=name), scope.report.errors
    for member in members:
        with scope.report.at(scope.report.place._replace(line=member.line)):
            if member.address:
                raise problem(Code.ADDRESS, "a member cannot have an address", "locate a variable")
            type, initial = declared_type(scope, member)
            offset = allocate(struct, initial, type.alignment)
            _add_member(struct, Variable(member.name, type, Area.INSTANCE, offset, initial=initial))
    if scope.report.errors > errors:
        raise already_reported()
    return struct


def _add_member(struct: Struct, variable: Variable) -> None:
    if struct.members.setdefault(variable.name.upper(), variable) is not variable:
        cause = f"{variable.name} is declared twice in {struct.name}"
        raise problem(Code.DUPLICATE, cause, "rename one; upper and lower case are the same")


def _enumeration(scope: Scope, name: str, spec: s.EnumerationOf) -> Enumeration:
    base = ELEMENTARY.get(spec.base.upper())
    if base is None or base.kind not in Kind.INTEGER or not spec.values:
        raise problem(Code.TYPE, f"{name} needs values of an integer type", "base it on INT")
    if len({value.upper() for value, _ in spec.values}) < len(spec.values):
        raise problem(Code.DUPLICATE, f"two values of {name} have one name", "rename one")
    values, number = {}, -1
    for value, given in spec.values:
        number = number + 1 if given is None else whole_number(scope, given)
        values[value] = int(literal(base, number).constant or 0)
    return Enumeration(name, base, values)


def _initial(scope: Scope, node: s.Initial, type: Type, default: bytes) -> bytes:
    data = bytearray(default)

    def put(node: s.Initial, type: Type, offset: int, times: int = 1) -> None:
        part = _initial(scope, node, type, default[offset : offset + type.size])
        data[offset : offset + type.size * times] = part * times

    if isinstance(type, Enumeration) and (own := _own_value(node, type)) is not None:
        return type.base.pack(own)
    if isinstance(node, s.StructValue) and isinstance(type, Struct):
        members = {member.name.upper(): member for member in type.stored_members}
        for name, value in node.members:
            if name.upper() not in members:
                remedy = suggest(name, (m.name for m in members.values()), "remove it")
                raise problem(Code.UNKNOWN_NAME, f"{type.name} has no member {name}", remedy)
            put(value, members[name.upper()].type, members[name.upper()].offset)
    elif isinstance(node, s.ArrayValue) and isinstance(type, Array):
        offset = 0
        for repeat, item in node.runs:
            if isinstance(item, s.Invocation) and len(item.arguments) == 1:  # as in `[Count(7)]`
                repeat, item = item.callee, item.arguments[0].value
            element, times = type.element, whole_number(scope, repeat)
            while isinstance(element, Array) and not isinstance(item, s.ArrayValue):
                element = element.element  # one flat list fills every dimension
            if not 0 <= times * element.size <= type.size - offset:
                raise problem(Code.RANGE, f"too many initial values for {type.name}", "remove some")
            if item is not None and times:
                put(item, element, offset, times)
            offset += times * element.size
    elif isinstance(type, String) and not isinstance(node, s.ArrayValue | s.StructValue):
        text = scope.fitted(reference(scope, node), type).operand
        if not (isinstance(text, Access) and text.root.constant and text.type is text.root.type):
            raise problem(Code.NOT_CONSTANT, "this text is not a constant", "write it in quotes")
        return text.root.initial[: type.size - type.unit.size].ljust(type.size, b"\0")
    elif isinstance(type, Scalar) and not isinstance(node, s.ArrayValue | s.StructValue):
        return stored_as(type).pack(constant(scope, node, type))
    else:
        remedy = "write an array's like [1, 2], and a structure's like (A := 1)"
        raise problem(Code.TYPE, f"this initial value does not suit {type.name}", remedy)
    return bytes(data)


def _own_value(node: s.Initial, type: Enumeration) -> int | None:
    """Looked up in `type` itself, which may be the one that is being declared."""
    values = {name.upper(): number for name, number in type.values.items()}
    match node:
        case s.Name(name):
            return values.get(name.upper())
        case s.Constant(str(name), holder) | s.Member(s.Name(holder), str(name)):
            return values.get(name.upper()) if holder.upper() == type.name.upper() else None
    return None


def declare(scope: Scope, declaration: s.Declaration) -> Variable:
    name, section = declaration.name, declaration.section
    if not all(map(str.isidentifier, name.split(".", section is Section.GLOBAL))):
        raise problem(Code.SYNTAX, f"'{name}' is not a name", "use letters, digits and _ only")
    type, initial = declared_type(scope, declaration)
    if section is Section.EXTERNAL:
        variable = _external(scope, name, type)
    elif declaration.address.endswith("*"):
        cause = f"{name} is at {declaration.address}, which the editor links later; it has no pin"
        scope.report.warn(Code.ADDRESS, cause, "give it a full address, such as %IX0.0")
        variable = Variable(name, type, *_place(scope, declaration, type, initial), initial=initial)
    elif declaration.address:
        if section not in (Section.VAR, Section.GLOBAL) and scope.routine.kind != "PROGRAM":
            cause = f"{name} is a {section.value}, which cannot have an address"
            raise problem(Code.ADDRESS, cause, "connect a located variable to it at the call")
        variable = scope.memory.locate(name, declaration.address, type, initial)
        if variable.area is Area.OUTPUT and section is not Section.GLOBAL and not scope.is_static:
            cause = (
                f"every instance of {scope.routine.name} drives {variable.address}; the last wins"
            )
            scope.report.warn(
                Code.DOUBLE_COIL, cause, f"make {name} an output, and wire it outside"
            )
    else:
        variable = Variable(name, type, *_place(scope, declaration, type, initial), initial=initial)
    return replace(
        variable,
        section=section,
        constant=variable.constant or declaration.constant,
        hidden=declaration.hidden,
        retain=_retain(scope, declaration, variable),
    )


def _retain(scope: Scope, declaration: s.Declaration, variable: Variable) -> bool | None:
    """An axis may have moved while the power was off, so nothing about one is kept."""
    if declaration.section is Section.EXTERNAL or declaration.constant:
        return None
    name = declaration.name
    type = variable.type
    while isinstance(type, Array):
        type = type.element
    is_motion_block = isinstance(type, Routine) and type.in_library and type.name.startswith("MC_")
    if is_motion_block or type.name in ("AXIS_REF", "AXES_GROUP_REF"):
        reason = f"{name} is {type.name}, and its axis may move while the power is off"
    elif variable.area is Area.INPUT:
        reason = f"{name} is an input"
    elif variable.area is Area.LOCAL or scope.routine.kind == "FUNCTION":
        reason = f"{name} lasts for one call"
    else:
        return declaration.retain
    if declaration.retain:
        scope.report.warn(Code.RETAIN, f"{reason}, so it is not retained", "move it out of RETAIN")
    return False


def _external(scope: Scope, name: str, type: Type) -> Variable:
    found = scope.names.variable(name)
    if found is None:
        remedy = suggest(name, scope.names.globals.names(), "declare it in VAR_GLOBAL")
        raise problem(Code.UNKNOWN_NAME, f"there is no global {name}", remedy)
    if found.type != type:
        cause = f"the global {name} is {found.type.name}, not {type.name}"
        raise problem(Code.TYPE, cause, "give both declarations the same type")
    return replace(found, address="")


def _place(
    scope: Scope, declaration: s.Declaration, type: Type, initial: bytes
) -> tuple[Area, int]:
    routine, section = scope.routine, declaration.section
    fixed = declaration.constant and section in (Section.VAR, Section.GLOBAL)
    if fixed and routine.in_library and isinstance(type, Scalar):
        return Area.GLOBAL, 0  # it is only ever used as a literal
    if section is Section.GLOBAL or (fixed and routine.kind != "PROGRAM"):
        return Area.GLOBAL, scope.memory.allocate(initial, type.alignment)
    if section is Section.IN_OUT:
        if routine.kind == "PROGRAM":
            raise problem(Code.UNSUPPORTED, "a program cannot have a VAR_IN_OUT", "use a global")
        return Area.INSTANCE, allocate(routine, REFERENCE.initial, REFERENCE.size)
    if section is Section.TEMP or (section is Section.VAR and routine.kind == "FUNCTION"):
        if isinstance(type, Routine):
            cause = f"{declaration.name} would lose its state after each call"
            raise problem(Code.TYPE, cause, "declare it in the VAR of a program or function block")
        check_size(routine.frame.size + type.size, "the temporary data", MAX_LOCAL_BYTES)
        return Area.LOCAL, routine.frame.allocate(initial, type.alignment)
    if scope.is_static:
        return Area.GLOBAL, scope.memory.allocate(initial, type.alignment)
    if routine.kind == "FUNCTION":
        check_size(routine.size + type.size, "the data passed to it", MAX_LOCAL_BYTES)
    return Area.INSTANCE, allocate(routine, initial, type.alignment)
