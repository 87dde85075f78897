"""Typed IL as standard IL text."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import assert_never

from plcc.il import code as il
from plcc.il.types import (
    BOOL,
    REAL,
    TIME,
    Array,
    Enumeration,
    Kind,
    Scalar,
    Section,
    Struct,
    Type,
    Variable,
    stored_as,
)

_MAX_INDENT = 16


def print_unit(unit: il.Unit) -> str:
    parts = [_types(unit.types), *map(_routine, unit.routines), _configuration(unit)]
    return "\n\n".join(filter(None, map("\n".join, parts))) + "\n"


def show_time(microseconds: int) -> str:
    unit, scale = next(
        u for u in (("s", 10**6), ("ms", 1000), ("us", 1)) if not microseconds % u[1]
    )
    return f"T#{microseconds // scale}{unit}"


def show_operand(operand: il.Operand) -> str:
    if isinstance(operand, il.Access):
        return operand.text
    type, value = operand
    if isinstance(type, Enumeration):
        return f"{type.name}#{type.name_of(value)}"
    if type is BOOL:
        return "TRUE" if value else "FALSE"
    if type is TIME:
        return show_time(int(value))
    return f"{type.name}#{shortest_real(value) if type is REAL else value}"


def shortest_real(value: float) -> str:
    """The fewest digits that read back as the same 32-bit REAL."""
    candidates = (float(f"{value:.{digits}g}") for digits in range(6, 10))
    fitting = (number for number in candidates if abs(number) <= REAL.limits[1])
    return repr(next((n for n in fitting if REAL.pack(n) == REAL.pack(value)), value))


def _initial(type: Type, data: bytes) -> str:
    if isinstance(type, Scalar):
        return show_operand(il.Literal(type, stored_as(type).unpack(data)))
    if isinstance(type, Array):
        size = type.element.size
        return f"[{', '.join(_initial(type.element, data[n * size :]) for n in range(type.count))}]"
    values = ((m, data[m.offset : m.offset + m.type.size]) for m in type.stored_members)
    changed = (f"{m.name} := {_initial(m.type, own)}" for m, own in values if own != m.initial)
    return f"({', '.join(changed)})"


def _declaration(variable: Variable) -> str:
    text = variable.name + (variable.address and f" AT {variable.address}")
    text += f" : {variable.type.name}"
    stored = variable.section not in (Section.EXTERNAL, Section.IN_OUT)
    if stored and variable.initial != variable.type.initial:
        text += f" := {_initial(variable.type, variable.initial)}"
    return f"    {text};"


def _variables(variables: Iterable[Variable]) -> Iterator[str]:
    for (section, constant), group in groupby(variables, lambda v: (v.section, v.constant)):
        yield f"  {section.value}{' CONSTANT' * constant}"
        yield from map(_declaration, group)
        yield "  END_VAR"


def _types(types: dict[str, Type]) -> Iterator[str]:
    for name, type in types.items():
        if isinstance(type, Enumeration) and type.name == name:
            values = ", ".join(f"{value} := {number}" for value, number in type.values.items())
            yield f"TYPE {name} : {type.base.name} ({values}); END_TYPE"
        elif isinstance(type, Struct) and type.name == name:
            yield f"TYPE {name} : STRUCT"
            yield from map(_declaration, type.members.values())
            yield "END_STRUCT; END_TYPE"


def _routine(routine: il.Routine) -> Iterator[str]:
    result = f" : {routine.result.type.name}" if routine.result else ""
    yield f"{routine.kind} {routine.name}{result}"
    declared = (v for v in routine.members.values() if v is not routine.result)
    yield from _variables(sorted(declared, key=lambda v: (v.hidden, v.hidden and v.area)))
    depth = 0
    for instruction in routine.code:
        depth -= isinstance(instruction, il.Close)
        indent = "  " if isinstance(instruction, il.Label | il.Mark) else "    "
        yield indent + "  " * min(depth, _MAX_INDENT) + _instruction(instruction)
        depth += isinstance(instruction, il.Open)
    yield f"END_{routine.kind}"


def _instruction(instruction: il.Instruction) -> str:
    match instruction:
        case il.Operation(operator, _, operand):
            return operator if operand is None else f"{operator:5} {show_operand(operand)}"
        case il.Open(operator):
            return f"{operator}("
        case il.Close():
            return ")"
        case il.Convert(_, source, target):
            truncates = (
                stored_as(source).kind is Kind.REAL and stored_as(target).kind in Kind.INTEGER
            )
            return f"{stored_as(source).name}_{'TRUNC' if truncates else 'TO'}_{target.name}"
        case il.Select(selector, _, choices):
            return (
                f"{'SEL' if selector is BOOL else 'MUX':5} {', '.join(map(show_operand, choices))}"
            )
        case il.Label(name):
            return f"{name}:"
        case il.Jump(operator, label):
            return f"{operator:5} {label}" if label else operator.replace("JMP", "RET")
        case il.Call(routine, instance, arguments):
            pins = ", ".join(_argument(pin, value) for pin, value in arguments)
            if instance is None:
                return f"{routine.name}({pins})"
            return f"CAL   {instance.text}" + (pins and f"({pins})")
        case il.Mark(place):
            return f"(* rung {place.rung} *)" if place.rung else f"(* line {place.line} *)"
        case _:
            assert_never(instruction)


def _argument(pin: Variable, value: il.Operand) -> str:
    return f"{pin.name} {'=>' if pin.section is Section.OUTPUT else ':='} {show_operand(value)}"


def _configuration(unit: il.Unit) -> Iterator[str]:
    yield "CONFIGURATION Config"
    yield from _variables(unit.globals)
    yield "  RESOURCE Cpu ON PLC"
    for task in unit.tasks:
        interval = show_time(task.interval_us)
        yield f"    TASK {task.name} (INTERVAL := {interval}, PRIORITY := {task.priority});"
    for task in unit.tasks:
        yield from (
            f"    PROGRAM {p.name} WITH {task.name} : {p.type.name};" for p in task.programs
        )
    yield "  END_RESOURCE"
    yield "END_CONFIGURATION"
