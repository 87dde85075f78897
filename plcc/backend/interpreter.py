"""Generates the loop that runs the words themselves on the chip: fetch, execute, write back.

It has a handler for each pairing of opcode and types that the program uses, and each handler is
that opcode's meaning. Operands, immediates, jumps and calls are read from flash as it runs.
Calls use a stack of its own, so the machine code has no recursion and no call through a pointer.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from itertools import accumulate

from plcc.backend.builder import Value, byte_array, constant, zero
from plcc.backend.meanings import MEANINGS
from plcc.backend.processor import MEMORY, Processor, function_name
from plcc.binary.opcodes import JUMPS, Opcode
from plcc.binary.program import Program
from plcc.binary.words import (
    MAX_IMMEDIATES,
    MAX_OFFSET,
    SHORT,
    SHORT_OFFSET,
    MalformedError,
    Step,
    to_bytes,
)
from plcc.il.types import BYTE, LWORD, REFERENCE, STATIC_AREAS, UDINT, Area, Elementary

INTERPRETER = "@plc_interpret"
SITE = "plc_site"  # four times the position of the latest word that is the user's
NATIVE_PREFIX = "MC_"  # motion blocks, and all that they call, stay compiled

# Each of these is a word. A row describes a section. A frame is a link, locals, then a stack.
_ROW = ("origin", "start", "locals_size", "tracker")
_LINK = ("row", "position", "instance", "locals")
_LINK_SIZE, _VALUE_SIZE = 4 * len(_LINK), 8
_AREAS = {"instance": Area.INSTANCE, "locals": Area.LOCAL, "pointer": Area.POINTER}

Handlers = dict[int, dict[int, dict[int, Step]]]  # by opcode, by types, by form


def interpreter(program: Program, globals: dict[str, str]) -> str:
    """A function that does what the section of plc_scan does."""
    cpu = _Interpreter(globals, program)
    cpu.run()
    head = f"define internal i32 {INTERPRETER}(ptr %instance) nounwind noinline {{"
    return "\n".join([head, *cpu.lines, "}"])


def _word(number: int) -> Value:
    return constant(UDINT, number)


def _is_native(program: Program, number: int) -> bool:
    section = program.sections[number]
    return section.in_library and section.name.upper().startswith(NATIVE_PREFIX)


def _locals_size(program: Program, number: int) -> int:
    size = program.sections[number].locals[-1]
    return size + -size % _VALUE_SIZE


def _stack_needs(program: Program) -> dict[int, int]:
    """For each section that is interpreted, the bytes of its frame and those below it."""
    needs: dict[int, int] = {}

    @cache
    def need(number: int) -> int:
        steps = program.steps[number]
        depths = list(accumulate((step.pushes for step in steps.values()), initial=0))
        before = dict(zip(steps, depths, strict=False))
        for position, step in steps.items():
            if step.opcode in JUMPS and before[step.immediates[0]] != before[position]:
                raise MalformedError(f"word {position} jumps across a parenthesis")
        callees = (need(n) for n in program.callees[number] if not _is_native(program, n))
        own = _LINK_SIZE + _locals_size(program, number) + _VALUE_SIZE * max(depths)
        needs[number] = own + max(callees, default=0)
        return needs[number]

    need(0)
    return dict(sorted(needs.items()))


def _section_table(program: Program, numbers: Iterable[int]) -> Iterator[str]:
    """The words of the sections, and a row for each. Positions count from a section's origin."""
    type = "{ptr, i32, i32, ptr}"
    rows = [f"{type} zeroinitializer"] * (max(numbers) + 1)
    for number in numbers:
        section, name = program.sections[number], f"@plc_words.{number}"
        words = byte_array(to_bytes(program.words[section.start : section.end]))
        yield f"{name} = internal constant {words}, align 4"
        origin = f"ptr getelementptr (i8, ptr {name}, i32 {-4 * section.start})"
        tracker = "@library_site" if section.in_library else f"@{SITE}"
        sizes = f"i32 {4 * section.start}, i32 {_locals_size(program, number)}"
        rows[number] = f"{type} {{{origin}, {sizes}, ptr {tracker}}}"
    yield f"@plc_sections = internal constant [{len(rows)} x {type}] [{', '.join(rows)}]"
    yield from (f"@{name} = dso_local global i32 0" for name in (SITE, "library_site"))


def _form(step: Step) -> int:
    """What else a handler depends on: MUX's count, or a parameter's being a bit or the stack."""
    if step.parameter:
        return 2 if step.parameter.area is Area.STACK else step.parameter.bit is not None
    return step.immediates[0] if step.opcode is Opcode.MUX else 0


def _handlers(program: Program, numbers: Iterable[int]) -> Handlers:
    handlers: Handlers = defaultdict(lambda: defaultdict(dict))
    for number in numbers:
        for position, step in program.steps[number].items():
            head = program.words[position]
            types = 0 if head & SHORT else head >> 13 & 0x7FF
            handlers[head >> 24][types][int(_form(step))] = step
    return handlers


class _Interpreter(Processor):
    """A step given to it stands for every instruction that has the same handler."""

    def __init__(self, globals: dict[str, str], program: Program) -> None:
        super().__init__(globals)
        self.program, self.needs = program, _stack_needs(program)
        globals[INTERPRETER] = "\n".join(_section_table(program, self.needs))
        self.head = self.where = self.offset = zero(UDINT)
        self.immediates = ""

    def run(self) -> None:
        self.start()
        self.label("fetch")
        position = self.get("position", UDINT)
        self.lines.append(f"store volatile {position}, {self.get('tracker')}")
        address = self.displace(self.get("origin").text, position.text)
        self.head = self.load(UDINT, address)
        handlers = _handlers(self.program, self.needs)
        for top in self.cases(self.field(self.head, 24, 0xFF), handlers):
            short = bool(top << 24 & SHORT)
            types = zero(UDINT) if short else self.field(self.head, 13, 0x7FF)
            for key in self.cases(types, handlers[top]):
                forms = handlers[top][key]
                example = next(iter(forms.values()))
                self.decode(example, short, address, position)
                for form in self.cases(self.form(example) if len(forms) > 1 else None, forms):
                    self.execute(forms[form])
        self.lines += ("illegal:", "call void @llvm.trap()", "unreachable")

    def start(self) -> None:
        self.lines += (f"%{name} = alloca i32" for name in (*_ROW, "row", "position", "top"))
        self.lines.append(f"%frames = alloca [{self.needs[0]} x i8], align 8")
        # The base of each area, and then the current result.
        self.lines.append(f"%bases = alloca [{4 * len(Area) + _VALUE_SIZE} x i8], align 8")
        for name, index in (*_AREAS.items(), ("result", len(Area))):
            self.lines.append(f"%{name}.at = getelementptr ptr, ptr %bases, i32 {index}")
        for area in STATIC_AREAS:
            base = self.displace(MEMORY, self.program.bases[area])
            self.lines.append(f"store ptr {base}, ptr {self.displace('%bases', 4 * area)}")
        self.set("row", Value(REFERENCE, "null"))
        self.set("top", Value(REFERENCE, "%frames"))
        self.enter(zero(UDINT), "null")

    def decode(self, step: Step, short: bool, address: str, position: Value) -> None:
        length = _word(4)
        if short:
            self.where = self.field(self.head, 17, 0x7F)
            self.offset = self.field(self.head, 0, SHORT_OFFSET)
        else:
            if step.parameter:
                word, length = self.load(UDINT, self.displace(address, 4)), _word(8)
                self.where, self.offset = (
                    self.field(word, 24, 0x7F),
                    self.field(word, 0, MAX_OFFSET),
                )
            self.immediates = self.displace(address, length.text)
            varies = step.opcode.immediates is None
            size = self.immediates_size() if varies else _word(4 * len(step.immediates))
            length = self.binary("add", length, size)
        self.set("position", self.binary("add", position, length))

    def form(self, step: Step) -> Value:
        if step.parameter is None:
            return self.immediate(step, 0)
        on_stack = self.compare("eq", self.field(self.where, 4, 7), _word(Area.STACK))
        return self.select(on_stack, _word(2), self.field(self.where, 3, 1))

    def execute(self, step: Step) -> None:
        self.result = None
        self.pointer = before = self.get("pointer").text
        MEANINGS[step.opcode](self, step)
        if self.result:
            self.set("result", self.result)
        if self.pointer != before:
            self.set("pointer", Value(REFERENCE, self.pointer))
        self.lines.append("br label %fetch")

    def cases(
        self, key: Value | None, among: Mapping[int, object], otherwise: str = "illegal"
    ) -> Iterator[int]:
        """Starts a block for each value of `key`. With no key, there is one and no choice."""
        labels = {number: self.new_label() for number in among}
        if key:
            arms = " ".join(f"i32 {number}, label %{label}" for number, label in labels.items())
            self.lines.append(f"switch {key}, label %{otherwise} [{arms}]")
        for number, label in labels.items():
            self.lines += [f"{label}:"] if key else []
            yield number

    def field(self, word: Value, shift: int, mask: int) -> Value:
        return self.binary("and", self.binary("lshr", word, _word(shift)), _word(mask))

    def immediates_size(self) -> Value:
        return self.binary("mul", self.field(self.head, 0, MAX_IMMEDIATES), _word(4))

    def get(self, register: str, type: Elementary = REFERENCE) -> Value:
        return self.load(type, self.home(register), alignment=4)

    def set(self, register: str, value: Value) -> None:
        self.store(value, self.home(register), alignment=4)

    def home(self, register: str) -> str:
        return f"%{register}.at" if register in (*_AREAS, "result") else f"%{register}"

    def take(self, registers: Iterable[str], address: str) -> None:
        for index, name in enumerate(registers):
            type = UDINT if name in ("start", "locals_size", "position") else REFERENCE
            self.set(name, self.load(type, self.displace(address, 4 * index), alignment=4))

    def move_top(self, distance: int | str) -> str:
        top = self.displace(self.get("top").text, distance)
        self.set("top", Value(REFERENCE, top))
        return top

    def enter(self, number: Value, instance: str) -> None:
        link = self.get("top").text
        for index, name in enumerate(_LINK):
            saved = self.get(name, UDINT if name == "position" else REFERENCE)
            self.store(saved, self.displace(link, 4 * index), alignment=4)
        row = self.displace("@plc_sections", self.binary("mul", number, _word(4 * len(_ROW))).text)
        self.take(_ROW, row)
        self.set("row", Value(REFERENCE, row))
        self.set("position", self.get("start", UDINT))
        self.set("instance", Value(REFERENCE, instance))
        self.set("locals", Value(REFERENCE, self.move_top(_LINK_SIZE)))
        self.move_top(self.get("locals_size", UDINT).text)

    def leave(self) -> None:
        link = self.displace(self.get("locals").text, -_LINK_SIZE)
        self.take(_LINK, link)
        self.set("top", Value(REFERENCE, link))
        row = self.get("row")
        self.return_if(self.compare("eq", row, Value(REFERENCE, "null")), "0")
        self.take(_ROW, row.text)

    def call(self, step: Step) -> None:
        number, instance = self.immediate(step, 0), self.address(step)
        called = {n for caller in self.needs for n in self.program.callees[caller]}
        interpreted = self.new_label()
        for native in self.cases(number, dict.fromkeys(called - self.needs.keys()), interpreted):
            self.call_function(function_name(self.program, native), instance, claim_faults=True)
            self.lines.append("br label %fetch")
        self.lines.append(f"{interpreted}:")
        self.enter(number, instance)

    def jump(self, step: Step, condition: str) -> None:
        target = self.binary("mul", self.immediate(step, 0), _word(4))
        self.set("position", self.select(condition, target, self.get("position", UDINT)))

    def current(self, type: Elementary) -> Value:
        return self.get("result", type)

    def push(self) -> None:
        self.store(self.current(LWORD), self.get("top").text)
        self.move_top(_VALUE_SIZE)

    def pop(self, type: Elementary) -> Value:
        return self.load(type, self.move_top(-_VALUE_SIZE))

    def address(self, step: Step) -> str:
        slot = self.binary("mul", self.field(self.where, 4, 7), _word(4))
        base = self.load(REFERENCE, self.displace("%bases", slot.text), alignment=4)
        return self.displace(base.text, self.offset.text)

    def bit(self, step: Step) -> Value:
        return self.cast("trunc", self.field(self.where, 0, 7), BYTE)

    def literal(self, step: Step) -> Value:
        return self.load(step.other, self.immediates, alignment=4)

    def immediate(self, step: Step, number: int) -> Value:
        return self.load(UDINT, self.displace(self.immediates, 4 * number))

    def data(self, step: Step) -> tuple[str, Value]:
        length = self.binary("sub", self.immediates_size(), _word(4))
        return self.displace(self.immediates, 4), length

    def site(self) -> Value:
        return self.load(UDINT, f"@{SITE}")
