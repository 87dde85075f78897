"""Instructions as 32-bit words. docs/binary-format.md draws the fields."""

from __future__ import annotations

import struct
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from plcc.binary.opcodes import BY_NUMBER, Opcode, Takes
from plcc.il.types import BOOL, NUMBERED, REFERENCE, Area, Elementary, Number

MAX_OFFSET = (1 << 24) - 1
MAX_IMMEDIATES = (1 << 13) - 1

SHORT = 1 << 24
SHORT_OFFSET = (1 << 17) - 1
HAS_PARAMETER = 1 << 13
_TYPE_NUMBERS = {type: number for number, type in enumerate(NUMBERED)}
_AREAS = tuple(Area)


class MalformedError(ValueError):
    """The words or tables of a program do not make sense."""


class Parameter(NamedTuple):
    area: Area
    offset: int = 0
    bit: int | None = None  # None is a whole value; a BOOL fills a byte


class Step(NamedTuple):
    """One decoded instruction. `other` is the type of its operand, or of a conversion's result."""

    opcode: Opcode
    type: Elementary = REFERENCE
    other: Elementary = REFERENCE
    parameter: Parameter | None = None
    immediates: tuple[int, ...] = ()

    @property
    def literal(self) -> Number:
        return self.other.unpack(to_bytes(self.immediates))

    @property
    def pushes(self) -> int:
        """How many values it adds to the stack; negative if it takes some."""
        if self.opcode is Opcode.MUX:
            return -self.immediates[0]
        pops = self.parameter is not None and self.parameter.area is Area.STACK
        return (self.opcode is Opcode.PUSH) - pops


def to_words(data: bytes) -> tuple[int, ...]:
    count = (len(data) + 3) // 4
    return struct.unpack(f"<{count}I", data.ljust(4 * count, b"\0"))


def to_bytes(words: Sequence[int]) -> bytes:
    return struct.pack(f"<{len(words)}I", *words)


def encode(step: Step) -> list[int]:
    opcode, type, other, parameter, immediates = step
    head = opcode.number << 25
    types = _TYPE_NUMBERS[type] << 19 | _TYPE_NUMBERS[other] << 14
    if parameter is None:
        return [head | types | len(immediates), *immediates]
    area, offset, bit = parameter
    where = area << 4 | (0 if bit is None else 8 | bit)
    if type is other is BOOL and not immediates and offset <= SHORT_OFFSET:
        return [head | SHORT | where << 17 | offset]
    return [head | types | HAS_PARAMETER | len(immediates), where << 24 | offset, *immediates]


def decode(words: Sequence[int], start: int, end: int) -> Iterator[tuple[int, Step]]:
    """Each instruction of `words[start:end]`, with its position."""
    while start < end:
        try:
            step, length = _decode_one(words, start)
        except LookupError:
            raise MalformedError(f"word {start} is not an instruction") from None
        if start + length > end or not _well_formed(step):
            raise MalformedError(f"the {step.opcode.name} at word {start} has the wrong shape")
        yield start, step
        start += length


def _decode_one(words: Sequence[int], position: int) -> tuple[Step, int]:
    word = words[position]
    opcode = BY_NUMBER[word >> 25]
    if word & SHORT:
        return Step(opcode, BOOL, BOOL, _parameter(word >> 17 & 0x7F, word & SHORT_OFFSET)), 1
    parameter, first = None, position + 1
    if word & HAS_PARAMETER:
        parameter, first = _parameter(words[first] >> 24, words[first] & MAX_OFFSET), first + 1
    end = first + (word & MAX_IMMEDIATES)
    types = NUMBERED[word >> 19 & 31], NUMBERED[word >> 14 & 31]
    return Step(opcode, *types, parameter, tuple(words[first:end])), end - position


def _parameter(where: int, offset: int) -> Parameter:
    return Parameter(_AREAS[where >> 4], offset, where & 7 if where & 8 else None)


def _well_formed(step: Step) -> bool:
    opcode, count = step.opcode, len(step.immediates)
    if step.type.kind not in opcode.kinds:
        return False
    if step.parameter is None and opcode.takes is Takes.VALUE:
        return count == (step.other.size + 3) // 4 and step.other is not REFERENCE
    enough = count > 0 if opcode.immediates is None else count == opcode.immediates
    return enough and (step.parameter is None) == (opcode.takes is Takes.NOTHING)
