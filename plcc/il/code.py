"""Operands, instructions and routines of the typed IL."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import NamedTuple

from plcc.diagnostics import Place
from plcc.il.types import (
    BOOL,
    Area,
    Elementary,
    Number,
    Scalar,
    Section,
    Storage,
    Struct,
    Type,
    Variable,
)


class Literal(NamedTuple):
    type: Scalar
    value: Number


class Subscript(NamedTuple):
    """An array index that is known only at run time."""

    position: Access
    low: int
    length: int
    stride: int


class Access(NamedTuple):
    """A variable, or a part of one."""

    text: str
    type: Type
    root: Variable
    displacement: int = 0
    subscripts: tuple[Subscript, ...] = ()
    bit: int | None = None
    read_only: str = ""  # why it cannot be written


def access(variable: Variable) -> Access:
    reason = "it is a constant" if variable.constant else ""
    return Access(variable.name, variable.type, variable, read_only=reason)


Operand = Literal | Access


class Operation(NamedTuple):
    """`LD x`, `ADD 1`, `NOT`. `type` is that of the current result as the operator takes it."""

    operator: str
    type: Type
    operand: Operand | None = None


class Open(NamedTuple):
    """`AND(`"""

    operator: str


class Close(NamedTuple):
    """`)`, which applies the operator of its `Open`."""

    operator: str
    type: Scalar
    inner: Scalar


class Convert(NamedTuple):
    """`CONVERT` keeps the value where it fits; `CAST` keeps the bits."""

    operator: str
    source: Scalar
    target: Scalar


class Select(NamedTuple):
    """`SEL` or `MUX`: the current result picks one of the choices."""

    selector: Elementary
    type: Type
    choices: tuple[Operand, ...]


class Label(NamedTuple):
    name: str


class Jump(NamedTuple):
    operator: str  # JMP, JMPC or JMPCN
    label: str | None  # None returns


class Call(NamedTuple):
    """A block call, or with no instance a function call, which loads the function's result."""

    routine: Routine
    instance: Access | None
    arguments: tuple[tuple[Variable, Operand], ...]


class Mark(NamedTuple):
    """The code that follows comes from this rung or statement."""

    place: Place


Instruction = Operation | Open | Close | Convert | Select | Label | Jump | Call | Mark


_CONTROL_PINS = [(Section.INPUT, BOOL), (Section.OUTPUT, BOOL)]


@dataclass(eq=False)
class Routine(Struct):
    """A program, block, function or action: its data, as a type, and its code."""

    kind: str = "FUNCTION_BLOCK"
    in_library: bool = False
    result: Variable | None = None
    owner: Routine | None = field(default=None, repr=False)  # whose data an action works on
    actions: dict[str, Routine] = field(default_factory=dict, repr=False)
    frame: Storage = field(default_factory=Storage, repr=False)
    code: list[Instruction] = field(default_factory=list, repr=False)

    @property
    def is_controlled(self) -> bool:
        """Whether it has an EN input and an ENO output of its own."""
        pins = (self.members.get(name) for name in ("EN", "ENO"))
        return [pin and (pin.section, pin.type) for pin in pins] == _CONTROL_PINS


# What engines and firmware call, in the order of `Unit.entries`.
ENTRIES = ("plc_scan", "plc_servo", "plc_exchange", "plc_stop")


class Task(NamedTuple):
    name: str
    interval_us: int
    priority: int
    programs: tuple[Variable, ...]
    event: Access | None = None  # it runs when this rises; its interval may then be 0
    connections: tuple[Call, ...] = ()  # of the programs whose pins the configuration wires


@dataclass(frozen=True)
class Unit:
    """A whole checked project."""

    entries: tuple[Routine, ...]
    routines: tuple[Routine, ...]  # the user's, callees first
    types: dict[str, Type]  # the user's
    areas: dict[Area, Storage]
    globals: tuple[Variable, ...]
    located: tuple[Variable, ...]  # named by address
    programs: tuple[Variable, ...]  # every instance, whether a task or a call runs it
    tasks: tuple[Task, ...]
    clock: Variable | None  # the time that timers read, if there are any
    axes: tuple[str, ...]
    period_us: int
    dialect: str
    writes_inputs: bool
