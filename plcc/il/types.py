"""Data types, and the variables that structures and blocks are made of."""

from __future__ import annotations

import math
import struct
from dataclasses import dataclass, field
from enum import Enum, Flag, IntEnum, auto
from functools import cached_property

Number = int | float


class Kind(Flag):
    BOOL = auto()
    BITS = auto()
    SIGNED = auto()
    UNSIGNED = auto()
    REAL = auto()
    TIME = auto()
    REFERENCE = auto()
    DATE = auto()  # a day, a time of day, or both

    INTEGER = BITS | SIGNED | UNSIGNED
    LOGICAL = BOOL | INTEGER
    NUMBER = INTEGER | REAL
    MAGNITUDE = NUMBER | TIME
    VALUE = BOOL | MAGNITUDE | DATE


@dataclass(frozen=True, eq=False)
class Elementary:
    name: str
    kind: Kind
    format: str  # for the struct module

    @cached_property
    def size(self) -> int:
        return struct.calcsize("<" + self.format)

    @property
    def alignment(self) -> int:
        return self.size

    @property
    def initial(self) -> bytes:
        return bytes(self.size)

    @cached_property
    def signed(self) -> bool:
        return self.kind in Kind.SIGNED | Kind.TIME | Kind.DATE

    @cached_property
    def limits(self) -> tuple[Number, Number]:
        bits = 1 if self.kind is Kind.BOOL else 8 * self.size
        if self.kind is Kind.REAL:
            largest = 3.4028235e38 if bits == 32 else math.nextafter(math.inf, 0)
            return -largest, largest
        return (-(1 << bits - 1), (1 << bits - 1) - 1) if self.signed else (0, (1 << bits) - 1)

    def holds(self, number: Number) -> bool:
        return self.limits[0] <= number <= self.limits[1]

    def pack(self, value: Number) -> bytes:
        return struct.pack("<" + self.format, value)

    def unpack(self, memory: bytes | memoryview, offset: int = 0) -> Number:
        value: Number = struct.unpack_from("<" + self.format, memory, offset)[0]
        return value


BOOL = Elementary("BOOL", Kind.BOOL, "?")
BYTE = Elementary("BYTE", Kind.BITS, "B")
WORD = Elementary("WORD", Kind.BITS, "H")
DWORD = Elementary("DWORD", Kind.BITS, "I")
LWORD = Elementary("LWORD", Kind.BITS, "Q")
SINT = Elementary("SINT", Kind.SIGNED, "b")
INT = Elementary("INT", Kind.SIGNED, "h")
DINT = Elementary("DINT", Kind.SIGNED, "i")
LINT = Elementary("LINT", Kind.SIGNED, "q")
USINT = Elementary("USINT", Kind.UNSIGNED, "B")
UINT = Elementary("UINT", Kind.UNSIGNED, "H")
UDINT = Elementary("UDINT", Kind.UNSIGNED, "I")
ULINT = Elementary("ULINT", Kind.UNSIGNED, "Q")
REAL = Elementary("REAL", Kind.REAL, "f")
LREAL = Elementary("LREAL", Kind.REAL, "d")
TIME = Elementary("TIME", Kind.TIME, "q")  # microseconds
DATE = Elementary("DATE", Kind.DATE, "q")  # microseconds since 1970 began
TOD = Elementary("TOD", Kind.DATE, "q")  # microseconds since midnight
DT = Elementary("DT", Kind.DATE, "q")
# What a VAR_IN_OUT holds. It takes 8 bytes on the chip too, so that all engines share one layout.
REFERENCE = Elementary("REFERENCE", Kind.REFERENCE, "Q")

# A type's position here is its number in a .plcb file: only append.
NUMBERED = (
    *(REFERENCE, BOOL, BYTE, WORD, DWORD, LWORD, SINT, INT, DINT, LINT),
    *(USINT, UINT, UDINT, ULINT, REAL, LREAL, TIME, DATE, TOD, DT),
)
ELEMENTARY = {type.name: type for type in NUMBERED if type is not REFERENCE}
ELEMENTARY |= {"TIME_OF_DAY": TOD, "DATE_AND_TIME": DT, "LTIME": TIME}


@dataclass(frozen=True)
class Subrange:
    base: Elementary
    low: int
    high: int
    clamps: bool  # else storing a value outside it stops the PLC

    @property
    def name(self) -> str:
        return f"{self.base.name}({self.low}..{self.high})"

    @property
    def size(self) -> int:
        return self.base.size

    alignment = size

    @property
    def initial(self) -> bytes:
        return self.base.pack(self.low)


MAX_STRING_LENGTH = 255


@dataclass(frozen=True)
class String:
    """Characters up to a 0. One more unit than `capacity` is kept, and is always 0."""

    capacity: int = MAX_STRING_LENGTH
    unit: Elementary = BYTE  # UTF-8, or WORD for UTF-16

    @property
    def family(self) -> str:
        return "STRING" if self.unit is BYTE else "WSTRING"

    @property
    def name(self) -> str:
        return f"{self.family}[{self.capacity}]"

    @property
    def size(self) -> int:
        return (self.capacity + 1) * self.unit.size

    @property
    def alignment(self) -> int:
        return self.unit.size

    @property
    def initial(self) -> bytes:
        return bytes(self.size)

    @property
    def _codec(self) -> tuple[str, str]:
        """Characters from U+DC80 to U+DCFF stand for bytes that are not UTF-8."""
        return ("utf-8", "surrogateescape") if self.unit is BYTE else ("utf-16-le", "surrogatepass")

    def encode(self, text: str) -> bytes:
        return text.encode(*self._codec)

    def unpack(self, memory: bytes | memoryview, offset: int = 0) -> str:
        data = bytes(memory[offset : offset + self.size])
        return data.decode(*self._codec).partition("\0")[0]


STRINGS = {"STRING": String(), "WSTRING": String(unit=WORD)}


@dataclass(frozen=True, eq=False)
class Enumeration:
    name: str
    base: Elementary
    values: dict[str, int]

    @property
    def size(self) -> int:
        return self.base.size

    alignment = size

    @property
    def initial(self) -> bytes:
        return self.base.pack(next(iter(self.values.values())))

    def name_of(self, value: Number) -> str:
        return next((name for name, number in self.values.items() if number == value), str(value))


@dataclass(frozen=True)
class Array:
    """One dimension. `ARRAY[1..2, 1..3]` is an array of arrays."""

    element: Type
    low: int
    count: int

    @property
    def name(self) -> str:
        return f"ARRAY[{self.low}..{self.low + self.count - 1}] OF {self.element.name}"

    @property
    def size(self) -> int:
        return self.element.size * self.count

    @property
    def alignment(self) -> int:
        return self.element.alignment

    @property
    def initial(self) -> bytes:
        return self.element.initial * self.count


class Area(IntEnum):
    """Where an operand lives. The numbers are part of the .plcb format."""

    INPUT = 0
    OUTPUT = 1
    MEMORY = 2
    GLOBAL = 3
    INSTANCE = 4  # the running block's own data
    LOCAL = 5  # lasts for one call
    POINTER = 6  # from the address register
    STACK = 7  # the value that a parenthesis set aside


STATIC_AREAS = (Area.INPUT, Area.OUTPUT, Area.MEMORY, Area.GLOBAL)


class Section(Enum):
    INPUT = "VAR_INPUT"
    OUTPUT = "VAR_OUTPUT"
    IN_OUT = "VAR_IN_OUT"
    VAR = "VAR"
    TEMP = "VAR_TEMP"
    EXTERNAL = "VAR_EXTERNAL"
    GLOBAL = "VAR_GLOBAL"


@dataclass(frozen=True, slots=True)
class Variable:
    name: str
    type: Type
    area: Area
    offset: int
    section: Section = Section.VAR
    initial: bytes = b""
    constant: bool = False
    address: str = ""
    hidden: bool = False  # made by the compiler
    retain: bool | None = None  # RETAIN, NON_RETAIN, or as whatever holds it


@dataclass(eq=False)
class Storage:
    """A run of bytes that grows as variables are placed in it."""

    data: bytearray = field(default_factory=bytearray)
    alignment: int = 1

    def allocate(self, initial: bytes, alignment: int) -> int:
        self.alignment = max(self.alignment, alignment)
        self.data += bytes(-len(self.data) % alignment)
        self.data += initial
        return len(self.data) - len(initial)

    @property
    def size(self) -> int:
        return len(self.data) + -len(self.data) % self.alignment

    @property
    def initial(self) -> bytes:
        return bytes(self.data).ljust(self.size, b"\0")


@dataclass(eq=False)
class Struct(Storage):
    """A structure, or the data of one instance of a block. Members are keyed in upper case."""

    name: str = ""
    members: dict[str, Variable] = field(default_factory=dict, repr=False)

    @property
    def stored_members(self) -> list[Variable]:
        """The declared members whose values lie within this structure's bytes."""
        own = (m for m in self.members.values() if m.area is Area.INSTANCE and not m.hidden)
        return [member for member in own if member.section is not Section.IN_OUT]


Scalar = Elementary | Enumeration | Subrange
Type = Scalar | String | Array | Struct


def stored_as(type: Scalar) -> Elementary:
    return type if isinstance(type, Elementary) else type.base


def parts_of(type: Type) -> set[Type]:
    """It, and every type that it is made of."""
    parts, pending = set[Type](), [type]
    while pending:
        if (part := pending.pop()) not in parts:
            parts.add(part)
            pending += [m.type for m in part.stored_members] if isinstance(part, Struct) else []
            pending += [part.element] if isinstance(part, Array) else []
    return parts
