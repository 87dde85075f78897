"""A project as it was written, before any name or type is checked."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from plcc.frontend.ladder.diagram import Diagram
from plcc.il.types import Number, Section

# Expressions


class Constant(NamedTuple):
    """`5`, `INT#5`, `T#1s`, `'text'`, or with a name for its value, `Colour#Red`."""

    value: Number | str
    type: str = ""


TRUE = Constant(1, "BOOL")


class Name(NamedTuple):
    text: str  # a variable, an enumeration value or an address


class Member(NamedTuple):
    whole: Expression
    part: str | int  # a number is a bit


class Element(NamedTuple):
    array: Expression
    position: Expression


class Unary(NamedTuple):
    operator: str
    operand: Expression


class Binary(NamedTuple):
    operator: str  # as IL spells it
    left: Expression
    right: Expression


class Argument(NamedTuple):
    name: str  # empty if given by position
    value: Expression
    is_output: bool = False


class Invocation(NamedTuple):
    line: int
    callee: Expression
    arguments: list[Argument]


Expression = Constant | Name | Member | Element | Unary | Binary | Invocation


class Range(NamedTuple):
    low: Expression
    high: Expression


# Statements


class Assignment(NamedTuple):
    line: int
    target: Expression
    value: Expression | Assignment  # as in `A := B := 0`
    operator: str = "ST"  # or S or R, for `S=` and `R=`


class Branch(NamedTuple):
    line: int
    condition: Expression
    body: list[Statement]


class If(NamedTuple):
    line: int
    branches: list[Branch]
    otherwise: list[Statement]


class Choice(NamedTuple):
    line: int
    labels: list[Expression | Range]
    body: list[Statement]


class Case(NamedTuple):
    line: int
    selector: Expression
    choices: list[Choice]
    otherwise: list[Statement]


class For(NamedTuple):
    line: int
    counter: Expression
    start: Expression
    end: Expression
    step: Expression
    body: list[Statement]


class Loop(NamedTuple):
    """WHILE, or with `tests_last`, REPEAT."""

    line: int
    condition: Expression
    body: list[Statement]
    tests_last: bool


class Leave(NamedTuple):
    line: int
    keyword: str  # EXIT, CONTINUE or RETURN


Statement = Assignment | Invocation | If | Case | For | Loop | Leave


class Line(NamedTuple):
    """An IL instruction. A label has the operator `:`, and `AND(` keeps its parenthesis."""

    line: int
    operator: str
    operands: list[Expression]


class Statements(NamedTuple):
    items: list[Statement]
    line_offset: int = 0  # lines of the file before the text


class Instructions(NamedTuple):
    items: list[Line]
    line_offset: int = 0


# Sequential function charts

TIMED_QUALIFIERS = ("L", "D", "SD", "DS", "SL")
QUALIFIERS = ("N", "S", "R", "P", "P0", "P1", *TIMED_QUALIFIERS)


class Association(NamedTuple):
    line: int
    action: Expression  # an action, or a BOOL variable
    qualifier: str = "N"
    duration: Expression | None = None


class Step(NamedTuple):
    line: int
    name: str
    initial: bool
    associations: list[Association]
    on_entry: Expression | None = None  # the actions that CODESYS keeps on the step itself
    on_active: Expression | None = None
    on_exit: Expression | None = None
    least_time: Expression | None = None


class Transition(NamedTuple):
    line: int
    sources: list[str]
    targets: list[str]
    condition: Expression
    priority: int | None = None


class Chart(NamedTuple):
    steps: list[Step]
    transitions: list[Transition]
    action_order: Sequence[str] = ()  # actions not named here run first, as they are met
    before_transitions: Sequence[str] = ()  # actions that work out conditions
    flags: Sequence[str] = ()  # SFCInit, SFCReset and SFCPause, where they are in use


Body = Statements | Instructions | Diagram | Chart

# Declarations


class ArrayOf(NamedTuple):
    bounds: list[Range]
    element: TypeSpec


class StructOf(NamedTuple):
    members: list[Declaration]


class EnumerationOf(NamedTuple):
    base: str
    values: list[tuple[str, Expression | None]]


class Unsupported(NamedTuple):
    what: str


class SubrangeOf(NamedTuple):
    base: str
    bounds: Range


class StringOf(NamedTuple):
    family: str  # STRING or WSTRING
    capacity: Expression


TypeSpec = str | SubrangeOf | StringOf | ArrayOf | StructOf | EnumerationOf | Unsupported


class ArrayValue(NamedTuple):
    runs: list[tuple[Expression, Initial | None]]  # how many times, and what


class StructValue(NamedTuple):
    members: list[tuple[str, Initial]]


Initial = Expression | ArrayValue | StructValue


class Declaration(NamedTuple):
    """A variable, a structure's member, or a data type."""

    line: int
    name: str
    type: TypeSpec
    initial: Initial | None = None
    address: str = ""
    section: Section = Section.VAR
    constant: bool = False
    retain: bool | None = None  # RETAIN, NON_RETAIN or neither
    group: str = ""  # the list that holds a global; `name` starts with it if that must be said
    edge: str = ""  # rising or falling, for R_EDGE and F_EDGE
    hidden: bool = False  # added by a reader


class Action(NamedTuple):
    line: int
    name: str
    body: Body
    variables: Sequence[Declaration] = ()


class Pou(NamedTuple):
    line: int
    name: str
    kind: str  # PROGRAM, FUNCTION_BLOCK or FUNCTION
    result: TypeSpec | None
    variables: list[Declaration]
    body: Body
    actions: Sequence[Action] = ()


class Task(NamedTuple):
    line: int
    name: str
    settings: dict[str, Expression]  # INTERVAL, PRIORITY, SINGLE


class Instance(NamedTuple):
    line: int
    name: str
    program: str
    task: str
    arguments: Sequence[Argument] = ()


@dataclass
class Source:
    """What one file declares."""

    file: str
    dialect: str = ""
    types: list[Declaration] = field(default_factory=list)
    pous: list[Pou] = field(default_factory=list)
    globals: list[Declaration] = field(default_factory=list)
    tasks: list[Task] = field(default_factory=list)
    instances: list[Instance] = field(default_factory=list)

    def add_task(self, task: Task) -> None:
        """Resources may use one name. Programs that were given to the earlier task stay with it."""
        name = task.name.upper()
        if name in {t.name.upper() for t in self.tasks} & {i.task.upper() for i in self.instances}:
            other = f"{task.name}_{len(self.tasks)}"
            self.tasks = [
                t._replace(name=other) if t.name.upper() == name else t for t in self.tasks
            ]
            self.instances = [
                i._replace(task=other) if i.task.upper() == name else i for i in self.instances
            ]
        self.tasks.append(task)
