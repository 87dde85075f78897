"""Typed IL as standard IL text."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import assert_never

from plcc.il import code as il
from plcc.il.spelling import spell, spell_string, spell_time
from plcc.il.types import (
    BOOL,
    Array,
    Enumeration,
    Kind,
    Scalar,
    Section,
    String,
    Struct,
    Type,
    Variable,
    stored_as,
)

_MAX_INDENT = 16


def print_unit(unit: il.Unit) -> str:
    dialect = [f"{{attribute 'dialect' := '{unit.dialect}'}}"] * (unit.dialect != "standard")
    parts = [dialect, _types(unit.types), *map(_routine, unit.routines), _configuration(unit)]
    return "\n\n".join(filter(None, map("\n".join, parts))) + "\n"


def show_operand(operand: il.Operand) -> str:
    return operand.text if isinstance(operand, il.Access) else spell(*operand)


def _initial(type: Type, data: bytes) -> str:
    if isinstance(type, Scalar):
        return spell(type, stored_as(type).unpack(data))
    if isinstance(type, String):
        return spell_string(type, type.unpack(data))
    if isinstance(type, Array):
        size = type.element.size
        return f"[{', '.join(_initial(type.element, data[n * size :]) for n in range(type.count))}]"
    values = ((m, data[m.offset : m.offset + m.type.size]) for m in type.stored_members)
    changed = (f"{m.name} := {_initial(m.type, own)}" for m, own in values if own != m.initial)
    return f"({', '.join(changed)})"


def _declaration(variable: Variable) -> str:
    text = variable.name.rpartition(".")[2] + (variable.address and f" AT {variable.address}")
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
    result = f" : {routine.result.type.name}" if routine.result else ":" * bool(routine.owner)
    yield f"{routine.kind} {routine.name}{result}"
    declared = (v for v in routine.members.values() if v is not routine.result)
    yield from _variables(sorted(declared, key=lambda v: (v.hidden, v.hidden and v.area)))
    depth = 0
    for instruction in routine.code:
        depth -= isinstance(instruction, il.Close)
        indent = "  " if isinstance(instruction, il.Label | il.Mark) else "    "
        yield indent + "  " * min(depth, _MAX_INDENT) + _instruction(instruction)
        depth += isinstance(instruction, il.Open)
    for action in routine.actions.values():
        yield from _routine(action)
    yield f"END_{routine.kind}"


def _instruction(instruction: il.Instruction) -> str:
    match instruction:
        case il.Operation(operator, _, operand):
            return operator if operand is None else f"{operator:5} {show_operand(operand)}"
        case il.Open(operator):
            return f"{operator}("
        case il.Close():
            return ")"
        case il.Convert(_, Enumeration(), target):
            return f"TO_{target.name}"
        case il.Convert(_, source, target):
            truncates = (
                stored_as(source).kind is Kind.REAL and stored_as(target).kind in Kind.INTEGER
            )
            return f"{source.name}_{'TRUNC' if truncates else 'TO'}_{target.name}"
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
            name = ".".join(filter(None, (instance.text, routine.name if routine.owner else "")))
            return f"CAL   {name}" + (pins and f"({pins})")
        case il.Mark(place):
            return f"(* rung {place.rung} *)" if place.rung else f"(* line {place.line} *)"
        case _:
            assert_never(instruction)


def _argument(pin: Variable, value: il.Operand) -> str:
    return f"{pin.name} {'=>' if pin.section is Section.OUTPUT else ':='} {show_operand(value)}"


def _configuration(unit: il.Unit) -> Iterator[str]:
    lists = {each.name.rpartition(".")[0]: None for each in unit.globals}
    for name in filter(None, lists):
        yield f"NAMESPACE {name}"
        yield from _variables(each for each in unit.globals if each.name.startswith(f"{name}."))
        yield "END_NAMESPACE"
    yield "CONFIGURATION Config"
    yield from _variables(each for each in unit.globals if "." not in each.name)
    yield "  RESOURCE Cpu ON PLC"
    for task in unit.tasks:
        settings = [f"SINGLE := {task.event.text}"] if task.event else []
        settings += [f"INTERVAL := {spell_time(task.interval_us)}"] * bool(task.interval_us)
        settings.append(f"PRIORITY := {task.priority}")
        yield f"    TASK {task.name} ({', '.join(settings)});"
    for task in unit.tasks:
        for program in task.programs:
            calls = (each for each in task.connections if each.instance == il.access(program))
            pins = ", ".join(_argument(*pin) for each in calls for pin in each.arguments)
            wired = program.type.name + (pins and f"({pins})")
            yield f"    PROGRAM {program.name} WITH {task.name} : {wired};"
    yield "  END_RESOURCE"
    yield "END_CONFIGURATION"
