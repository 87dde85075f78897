"""The machine that the words run on: a current result, a stack, an address register, and memory.

The meanings of the opcodes are written against this. A subclass says where its state is kept, and
whether an instruction's fields are known now or are read on the chip.
"""

from __future__ import annotations

from abc import ABC, abstractmethod

from plcc.backend.builder import Builder, Value, constant
from plcc.binary.program import Fault, Program
from plcc.binary.words import Step
from plcc.il.types import BYTE, UDINT, Area, Elementary

MEMORY = "@plc_memory"


def function_name(program: Program, number: int) -> str:
    name = program.sections[number].name.encode("ascii", "replace").decode()
    return f"@{''.join(c if c.isalnum() else '_' for c in name)}.{number}"


class Processor(Builder, ABC):
    result: Value | None = None
    pointer = ""

    @abstractmethod
    def current(self, type: Elementary) -> Value: ...

    @abstractmethod
    def push(self) -> None: ...

    @abstractmethod
    def pop(self, type: Elementary) -> Value: ...

    @abstractmethod
    def address(self, step: Step) -> str: ...

    @abstractmethod
    def bit(self, step: Step) -> Value:
        """Which bit of its byte the parameter names."""

    @abstractmethod
    def literal(self, step: Step) -> Value: ...

    @abstractmethod
    def immediate(self, step: Step, number: int) -> Value: ...

    @abstractmethod
    def data(self, step: Step) -> tuple[str, Value]:
        """The address of the immediates after the first, and their length in bytes."""

    @abstractmethod
    def site(self) -> Value:
        """Four times the position that a fault is reported at."""

    @abstractmethod
    def jump(self, step: Step, condition: str) -> None: ...

    @abstractmethod
    def call(self, step: Step) -> None: ...

    @abstractmethod
    def leave(self) -> None: ...

    def operands(self, step: Step) -> tuple[Value, Value]:
        if step.parameter and step.parameter.area is Area.STACK:
            return self.pop(step.type), self.current(step.other)
        return self.current(step.type), self.read(step)

    def read(self, step: Step) -> Value:
        if step.parameter is None:
            return self.literal(step)
        if step.parameter.bit is None:
            return self.load(step.other, self.address(step))
        byte = self.load(BYTE, self.address(step))
        return self.boolean(self.is_true(self.binary("and", byte, self._mask(step))))

    def write(self, step: Step, value: Value) -> None:
        assert step.parameter
        address = self.address(step)
        if step.parameter.bit is not None:
            kept = self.binary("xor", self._mask(step), constant(BYTE, -1))
            others = self.binary("and", self.load(BYTE, address), kept)
            value = self.binary("or", others, self.binary("shl", value, self.bit(step)))
        self.store(value, address)

    def _mask(self, step: Step) -> Value:
        return self.binary("shl", constant(BYTE, 1), self.bit(step))

    def fault_if(self, condition: str, fault: Fault) -> None:
        self.return_if(condition, self.binary("or", self.site(), constant(UDINT, fault)).text)

    def call_function(self, name: str, instance: str, claim_faults: bool = False) -> None:
        site = Value(UDINT, self.emit(f"call i32 {name}(ptr {instance})"))
        faulted = self.is_true(site)
        if claim_faults:
            site = self.binary("or", self.binary("and", site, constant(UDINT, 3)), self.site())
        self.return_if(faulted, site.text)
