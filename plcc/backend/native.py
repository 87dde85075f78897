"""The processor of compiled code: its state is held in LLVM values as a section is translated."""

from __future__ import annotations

from bisect import bisect_right

from plcc.backend.arrays import Arrays
from plcc.backend.builder import LLVM_TYPES, Value, byte_array, constant, zero
from plcc.backend.processor import MEMORY, Processor, function_name
from plcc.binary.program import Fault, Program, Section
from plcc.binary.words import MalformedError, Step, to_bytes
from plcc.il.types import BOOL, BYTE, UDINT, Area, Elementary

LOOP_BUDGET = "@loop_budget"
# On the chip, each turn of a loop passes one SEV, which does nothing there. LLVM may reshape the
# loop, but must keep the number of SEVs that run, so the timing analysis can count turns by them.
_TURN_MARK = "call void @llvm.arm.hint(i32 4) nomerge memory(inaccessiblemem: readwrite)"
# A Thumb-2 load reaches this far past a register. Each page of memory has a name of its own, so
# that LLVM keeps its address in one, and does not work out each far address apart.
PAGE_BYTES = 4096
RARELY = "RARELY"  # the library's function that marks a path as cold


def slot_of(section: Section, offset: int) -> int:
    """Which of a section's local variables lies at `offset`."""
    return bisect_right(section.locals, offset, hi=len(section.locals) - 1) - 1


class NativeProcessor(Processor):
    def __init__(
        self,
        globals: dict[str, str],
        program: Program,
        section: Section,
        arrays: Arrays | None = None,
    ) -> None:
        super().__init__(globals)
        self.program, self.section, self.arrays = program, section, arrays
        self.position = section.start
        self.stack: list[Value | None] = []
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

    def address(self, step: Step) -> str:
        pointer = self._pointer_to(step)
        if self.arrays:
            self.notes[pointer] = self.arrays.note(self.position, step)
        return pointer

    def _pointer_to(self, step: Step) -> str:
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
        page, offset = divmod(self.program.bases[area] + offset, PAGE_BYTES)
        if not page:
            return self.displace(MEMORY, offset)
        name, base = f"@page{page}", f"getelementptr (i8, ptr {MEMORY}, i32 {page * PAGE_BYTES})"
        self.globals[name] = f"{name} = private alias i8, ptr {base}"
        return self.displace(name, offset)

    def bit(self, step: Step) -> Value:
        assert step.parameter
        return constant(BYTE, step.parameter.bit or 0)

    def literal(self, step: Step) -> Value:
        return constant(step.other, step.literal)

    def immediate(self, step: Step, number: int) -> Value:
        return constant(UDINT, step.immediates[number])

    def data(self, step: Step) -> tuple[str, Value]:
        if not (data := to_bytes(step.immediates[1:])):
            return MEMORY, zero(UDINT)
        name = f"@data{len(self.globals)}"
        self.globals[name] = f"{name} = private unnamed_addr constant {byte_array(data)}, align 8"
        return name, constant(UDINT, len(data))

    def site(self) -> Value:
        return constant(UDINT, 4 * self.position)

    def jump(self, step: Step, condition: str) -> None:
        target = step.immediates[0]
        if target <= self.position and LOOP_BUDGET in self.globals:
            left = self.binary("sub", self.load(UDINT, LOOP_BUDGET), constant(UDINT, 1))
            self.store(left, LOOP_BUDGET)
            self.fault_if(self.compare("eq", left, zero(UDINT)), Fault.OVERRUN)
        elif target <= self.position:
            self.lines.append(_TURN_MARK)
        self.branch_if(condition, f"word{target}")

    def call(self, step: Step) -> None:
        """A fault in a library block is reported at the user's call to it."""
        number = step.immediates[0]
        callee = self.program.sections[number]
        if callee.in_library and callee.name == RARELY:
            self.lines.append("call void @llvm.sideeffect() cold")
        else:
            hide = callee.in_library and not self.section.in_library
            self.call_function(function_name(self.program, number), self.address(step), hide)
        self.result = None

    def leave(self) -> None:
        self.return_if("true", "0")
