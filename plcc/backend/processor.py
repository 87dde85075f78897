"""The machine that the words run on, held in LLVM values while a section is translated."""

from __future__ import annotations

from bisect import bisect_right

from plcc.backend.builder import LLVM_TYPES, Builder, Value, constant, zero
from plcc.binary.program import Fault, Program, Section
from plcc.binary.words import MalformedError, Step
from plcc.il.types import BOOL, BYTE, UDINT, Area, Elementary

MEMORY = "@plc_memory"
LOOP_BUDGET = "@loop_budget"


def function_name(program: Program, number: int) -> str:
    name = program.sections[number].name.encode("ascii", "replace").decode()
    return f"@{''.join(c if c.isalnum() else '_' for c in name)}.{number}"


def slot_of(section: Section, offset: int) -> int:
    """Which of a section's local variables lies at `offset`."""
    return bisect_right(section.locals, offset, hi=len(section.locals) - 1) - 1


class Processor(Builder):
    """A current result, a stack for parentheses, an address register, and memory."""

    def __init__(self, globals: dict[str, str], program: Program, section: Section) -> None:
        super().__init__(globals)
        self.program, self.section = program, section
        self.position = section.start
        self.result: Value | None = None
        self.stack: list[Value | None] = []
        self.pointer = ""
        self.slots: dict[int, str] = {}  # the `alloca` of each local in use

    def current(self, type: Elementary) -> Value:
        return self._as(type, self.result)

    def push(self) -> None:
        self.stack.append(self.result)

    def pop(self, type: Elementary) -> Value:
        return self._as(type, self.stack.pop() if self.stack else None)

    def _as(self, type: Elementary, value: Value | None) -> Value:
        if value is not None and value.type is type:
            return value
        if value is None or type is BOOL or LLVM_TYPES[value.type] != LLVM_TYPES[type]:
            raise MalformedError(f"word {self.position} has no {type.name} to work on")
        return Value(type, value.text)

    def operands(self, step: Step) -> tuple[Value, Value]:
        if step.parameter and step.parameter.area is Area.STACK:
            return self.pop(step.type), self.current(step.other)
        return self.current(step.type), self.read(step)

    def address(self, step: Step) -> str:
        assert step.parameter
        area, offset, _ = step.parameter
        if area is Area.INSTANCE:
            return self.displace("%instance", offset)
        if area is Area.LOCAL:
            slot = slot_of(self.section, offset)
            start, end = self.section.locals[slot], self.section.locals[slot + 1]
            self.slots[slot] = f"%local{slot} = alloca [{end - start} x i8], align 8"
            return self.displace(f"%local{slot}", offset - start)
        if area is Area.POINTER and self.pointer:
            return self.displace(self.pointer, offset)
        if area > Area.GLOBAL:
            raise MalformedError(f"word {self.position} has no address to work on")
        return self.displace(MEMORY, self.program.bases[area] + offset)

    def read(self, step: Step) -> Value:
        if step.parameter is None:
            return constant(step.other, step.literal)
        if step.parameter.bit is None:
            return self.load(step.other, self.address(step))
        byte = self.load(BYTE, self.address(step))
        mask = constant(BYTE, 1 << step.parameter.bit)
        return self.boolean(self.is_true(self.binary("and", byte, mask)))

    def write(self, step: Step, value: Value) -> None:
        assert step.parameter
        address, bit = self.address(step), step.parameter.bit
        if bit is not None:
            others = self.binary("and", self.load(BYTE, address), constant(BYTE, ~(1 << bit)))
            value = self.binary("or", others, self.binary("shl", value, constant(BYTE, bit)))
        self.store(value, address)

    def fault_if(self, condition: str, fault: Fault) -> None:
        self.return_if(condition, str(4 * self.position + fault))

    def jump(self, target: int, condition: str) -> None:
        if target <= self.position and LOOP_BUDGET in self.globals:
            left = self.binary("sub", self.load(UDINT, LOOP_BUDGET), constant(UDINT, 1))
            self.store(left, LOOP_BUDGET)
            self.fault_if(self.compare("eq", left, zero(UDINT)), Fault.OVERRUN)
        self.branch_if(condition, f"word{target}")

    def call(self, number: int, instance: str) -> None:
        """A fault in a library block is reported at the user's call to it."""
        hide = self.program.sections[number].in_library and not self.section.in_library
        self.call_function(function_name(self.program, number), instance, hide)
        self.result = None

    def call_function(self, name: str, instance: str, claim_faults: bool = False) -> None:
        site = Value(UDINT, self.emit(f"call i32 {name}(ptr {instance})"))
        faulted = self.is_true(site)
        if claim_faults:
            fault = self.binary("and", site, constant(UDINT, 3))
            site = self.binary("or", fault, constant(UDINT, 4 * self.position))
        self.return_if(faulted, site.text)
