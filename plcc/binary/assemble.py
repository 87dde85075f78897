"""From typed IL to words. Only routines that the entries reach are kept."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import accumulate
from typing import assert_never

from plcc.binary.opcodes import Opcode
from plcc.binary.program import Program, Section, Task
from plcc.binary.retained import list_retained
from plcc.binary.symbols import CLOCK, Symbol
from plcc.binary.words import Parameter, Step, encode, to_words
from plcc.diagnostics import Place
from plcc.il import code as il
from plcc.il import types
from plcc.il.types import BOOL, REFERENCE, STATIC_AREAS, Area, Elementary, Scalar, Type, Variable

_STACK = Parameter(Area.STACK)
_SHARE_ABOVE_BYTES = 128


def assemble(unit: il.Unit) -> Program:
    words: list[int] = []
    marks: list[tuple[int, Place]] = []
    reached = _Reached(unit.entries)
    sections = [_Assembler(routine, reached, words, marks).run() for routine in reached.routines]
    areas = [unit.areas[area].initial for area in STATIC_AREAS]
    areas = [data + bytes(-len(data) % 8) for data in areas]
    bases = tuple(accumulate(map(len, areas[:-1]), initial=0))
    variables = list(_variables(unit, bases))
    now = unit.clock
    clock = Symbol(CLOCK, now.type, bases[Area.GLOBAL] + now.offset) if now else None
    return Program(
        words=tuple(words),
        sections=tuple(sections),
        image=b"".join(areas) or bytes(8),
        bases=bases,
        symbols=(*(symbol for symbol, _ in variables), *filter(None, [clock])),
        marks=tuple(marks),
        tasks=tuple(Task(task.name, task.interval_us, len(task.programs)) for task in unit.tasks),
        axes=unit.axes,
        period_us=unit.period_us,
        dialect=unit.dialect,
        writes_inputs=unit.writes_inputs,
        retained=list_retained(variables, clock),
    )


def _variables(unit: il.Unit, bases: tuple[int, ...]) -> Iterator[tuple[Symbol, bool | None]]:
    """Each with whether it is RETAIN."""

    def symbol(name: str, variable: Variable, instance: int = 0) -> tuple[Symbol, bool | None]:
        offset = variable.offset + (
            instance if variable.area is Area.INSTANCE else bases[variable.area]
        )
        return Symbol(name, variable.type, offset, variable.constant), variable.retain

    for program in unit.programs:
        assert isinstance(program.type, il.Routine)
        start = bases[program.area] + program.offset
        for member in program.type.members.values():
            if not member.hidden and member.area is not Area.LOCAL:
                yield symbol(f"{program.name}.{member.name}", member, start)
    for variable in (*unit.globals, *unit.located):
        yield symbol(variable.name, variable)


class _Reached:
    """Numbers routines as they are first called. `routines` grows while it is being walked."""

    def __init__(self, entries: tuple[il.Routine, ...]) -> None:
        self.routines = list(entries)
        self._numbers: dict[il.Routine, int] = {}

    def number(self, routine: il.Routine) -> int:
        if routine not in self._numbers:
            self._numbers[routine] = len(self.routines)
            self.routines.append(routine)
        return self._numbers[routine]


def _machine_type(type: Type) -> Elementary:
    """Structures and arrays are handled by their address."""
    return types.stored_as(type) if isinstance(type, Scalar) else REFERENCE


class _Assembler:
    def __init__(
        self,
        routine: il.Routine,
        reached: _Reached,
        words: list[int],
        marks: list[tuple[int, Place]],
    ) -> None:
        self.routine, self.reached, self.words, self.marks = routine, reached, words, marks
        self.locals = [v for v in routine.members.values() if v.area is Area.LOCAL]
        self.frame_size = routine.frame.size
        self.shared: dict[Type, Variable] = {}
        self.labels: dict[str | None, int] = {}
        self.jumps: dict[int, str | None] = {}

    def run(self) -> Section:
        routine, start = self.routine, len(self.words)
        self.marks.append((start, Place(pou=(routine.owner or routine).name)))
        for variable in self.locals:
            if not variable.hidden:
                self.initialise(variable)
        for instruction in routine.code:
            self.instruction(instruction)
        self.labels[None] = len(self.words)
        self.emit(Step(Opcode.RET))
        for position, label in self.jumps.items():
            self.words[position] = self.labels[label]
        slots = (*sorted(variable.offset for variable in self.locals), self.frame_size)
        name = f"{routine.owner.name}.{routine.name}" if routine.owner else routine.name
        size = (routine.owner or routine).size
        return Section(name, start, len(self.words), size, slots, routine.in_library)

    def emit(self, step: Step) -> None:
        self.words += encode(step)

    def instruction(self, instruction: il.Instruction) -> None:
        match instruction:
            case il.Operation(operator, type, operand):
                self.operation(Opcode[operator], type, operand)
            case il.Open():
                self.emit(Step(Opcode.PUSH))
            case il.Close(operator, type, inner):
                self.emit(Step(Opcode[operator], _machine_type(type), _machine_type(inner), _STACK))
            case il.Convert(operator, source, target):
                self.emit(Step(Opcode[operator], _machine_type(source), _machine_type(target)))
            case il.Select(selector, type, choices):
                for choice in choices:
                    self.emit(Step(Opcode.PUSH))
                    self.operation(Opcode.LD, type, choice)
                self.emit(Step(Opcode.MUX, _machine_type(type), selector, None, (len(choices),)))
            case il.Label(name):
                self.labels[name] = len(self.words)
            case il.Jump(operator, label):
                self.emit(Step(Opcode[operator], BOOL, BOOL, None, (0,)))
                self.jumps[len(self.words) - 1] = label
            case il.Call():
                self.call(instruction)
            case il.Mark(place):
                if not self.routine.in_library:
                    self.marks.append((len(self.words), place))
            case _:
                assert_never(instruction)

    def operation(self, opcode: Opcode, type: Type, operand: il.Operand | None) -> None:
        current = _machine_type(type)
        if operand is None:
            return self.emit(Step(opcode, current, current))
        other = _machine_type(operand.type)
        if isinstance(operand, il.Literal):
            self.emit(Step(opcode, current, other, None, to_words(other.pack(operand.value))))
        elif other is not REFERENCE:
            if opcode is Opcode.ST and isinstance(operand.type, types.Subrange):
                self.confine(operand.type)
            self.emit(Step(opcode, current, other, self.parameter(operand)))
        elif opcode is Opcode.LD:
            self.emit(Step(Opcode.ADR, parameter=self.parameter(operand)))
        else:  # a string that is too long is cut, and leaves the target's last 0 alone
            room = operand.type.size
            size = type.size if type.size <= room else room - operand.type.alignment
            self.emit(Step(Opcode.COPY, parameter=self.parameter(operand), immediates=(size,)))

    def confine(self, range: types.Subrange) -> None:
        """Keeps the current result within `range`."""
        base = range.base
        if range.clamps:
            self.operation(Opcode.MAX, base, il.Literal(base, range.low))
            self.operation(Opcode.MIN, base, il.Literal(base, range.high))
            return
        value = il.access(self.new_local(base))
        self.operation(Opcode.ST, base, value)
        position = il.Subscript(value, range.low, range.high - range.low + 1, 0)
        self.parameter(value._replace(subscripts=(position,)))

    def parameter(self, access: il.Access) -> Parameter:
        """Where `access` is. Indirect operands first set up the address register."""
        root = access.root
        by_reference = root.section is types.Section.IN_OUT
        if not by_reference and not access.subscripts:
            return Parameter(root.area, root.offset + access.displacement, access.bit)
        opcode = Opcode.FOLLOW if by_reference else Opcode.POINT
        self.emit(Step(opcode, parameter=Parameter(root.area, root.offset)))
        for position, low, length, stride in access.subscripts:
            type, bounds = _machine_type(position.type), (low % (1 << 32), length, stride)
            self.emit(Step(Opcode.INDEX, type, type, self.parameter(position), bounds))
        return Parameter(Area.POINTER, access.displacement, access.bit)

    def initialise(self, variable: Variable) -> None:
        immediates = (variable.type.size, *to_words(variable.initial.rstrip(b"\0")))
        where = Parameter(Area.LOCAL, variable.offset)
        self.emit(Step(Opcode.INIT, parameter=where, immediates=immediates))

    def call(self, call: il.Call) -> None:
        """A function is called as a block whose instance lives for just that call."""
        callee = call.routine
        instance = call.instance or self.new_instance(callee)

        def pin(variable: Variable) -> il.Access:
            if variable.area is not Area.INSTANCE:
                return il.access(variable)
            displacement = instance.displacement + variable.offset
            return instance._replace(type=variable.type, displacement=displacement)

        for variable, operand in call.arguments:
            if variable.section is types.Section.INPUT:
                self.operation(Opcode.LD, variable.type, operand)
                self.operation(Opcode.ST, operand.type, pin(variable))
            elif variable.section is types.Section.IN_OUT:
                assert isinstance(operand, il.Access)
                self.emit(Step(Opcode.ADR, parameter=self.parameter(operand)))
                self.emit(Step(Opcode.ST, parameter=self.parameter(pin(variable))))
        number = self.reached.number(callee)
        self.emit(Step(Opcode.CAL, parameter=self.parameter(instance), immediates=(number,)))
        for variable, operand in call.arguments:
            if variable.section is types.Section.OUTPUT:
                self.operation(Opcode.LD, variable.type, pin(variable))
                self.operation(Opcode.ST, variable.type, operand)
        if callee.result:
            self.operation(Opcode.LD, callee.result.type, pin(callee.result))

    def new_instance(self, function: il.Routine) -> il.Access:
        """Large instances share one place, to spare the stack. Small ones become registers."""
        variable = self.shared.get(function) or self.new_local(function)
        if function.size > _SHARE_ABOVE_BYTES:
            self.shared[function] = variable
        self.initialise(variable)
        return il.access(variable)

    def new_local(self, type: Type) -> Variable:
        offset = self.frame_size + -self.frame_size % 8
        self.frame_size = offset + max(type.size, 1)
        self.locals.append(Variable("", type, Area.LOCAL, offset, initial=type.initial))
        return self.locals[-1]
