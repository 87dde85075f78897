"""The .plcb file. docs/binary-format.md describes it."""

from __future__ import annotations

import zlib
from typing import Any

import construct as c

from plcc.binary.program import Program, Section, Task
from plcc.binary.retained import Retained
from plcc.binary.symbols import Symbol
from plcc.binary.verify import verify
from plcc.binary.words import MalformedError, to_bytes, to_words
from plcc.diagnostics import Code, Place, error
from plcc.il import types
from plcc.il.types import (
    BYTE,
    NUMBERED,
    WORD,
    Area,
    Array,
    Elementary,
    Enumeration,
    String,
    Subrange,
    Type,
    Variable,
)

MAGIC = b"PLCB"
VERSION = 2

_FIRST_DERIVED = 32  # lower numbers are for elementary types
_NUMBER = c.VarInt
_TEXT = c.PascalString(_NUMBER, "utf8")
_BYTES = c.Prefixed(_NUMBER, c.GreedyBytes)


def _table(*columns: Any) -> Any:
    return c.PrefixedArray(_NUMBER, c.Sequence(*columns))


_SYMBOLS = _table(_TEXT, _NUMBER, _NUMBER, c.Flag)  # name, type, offset, constant
_DERIVED_TYPE = c.Select(
    c.Sequence(c.Const(b"E"), _TEXT, _NUMBER, _table(_TEXT, c.ZigZag)),  # name, base, values
    c.Sequence(c.Const(b"A"), _NUMBER, c.ZigZag, _NUMBER),  # element, first index, length
    c.Sequence(c.Const(b"R"), _NUMBER, c.ZigZag, c.ZigZag, c.Flag),  # base, low, high, clamps
    c.Sequence(c.Const(b"T"), _NUMBER, _NUMBER),  # capacity, unit
    c.Sequence(c.Const(b"S"), _TEXT, _NUMBER, _SYMBOLS),  # name, size, members
)
_BODY = c.Struct(
    period_us=_NUMBER,
    dialect=_TEXT,
    writes_inputs=c.Flag,
    words=_BYTES,
    sections=_table(_TEXT, _NUMBER, _NUMBER, _NUMBER, c.PrefixedArray(_NUMBER, _NUMBER), c.Flag),
    image=_BYTES,
    bases=_NUMBER[4],
    types=c.PrefixedArray(_NUMBER, _DERIVED_TYPE),
    symbols=_SYMBOLS,
    names=c.PrefixedArray(_NUMBER, _TEXT),
    marks=_table(_NUMBER, _NUMBER, _NUMBER, _NUMBER, _NUMBER),  # word, file, line, POU, rung
    tasks=_table(_TEXT, _NUMBER, _NUMBER),  # name, interval, how many programs
    axes=c.PrefixedArray(_NUMBER, _TEXT),
    machine=_TEXT,
    board=_TEXT,
    retained=c.If(c.this._.version >= 2, _table(c.Int32ul, _NUMBER, _NUMBER)),  # key, offset, size
)
_FILE = c.Struct(
    covered=c.RawCopy(
        c.Struct(c.Const(MAGIC), version=c.Int32ul, body=c.Prefixed(c.Int32ul, c.GreedyBytes))
    ),
    crc=c.Checksum(c.Int32ul, zlib.crc32, c.this.covered.data),
    end=c.Terminated,
)
_SAME_IN_BOTH = ("period_us", "dialect", "writes_inputs", "image", "machine", "board")


def dump(program: Program) -> bytes:
    table = _TypeTable()
    symbols = [(s.name, table.number(s.type), s.offset, s.constant) for s in program.symbols]
    names: dict[str, int] = {}

    def name(text: str) -> int:
        return names.setdefault(text, len(names))

    marks = [(word, name(at.file), at.line, name(at.pou), at.rung) for word, at in program.marks]
    body = {
        field: getattr(program, field) for field in (*_SAME_IN_BOTH, "sections", "bases", "axes")
    }
    body |= {"words": to_bytes(program.words), "types": table.rows, "symbols": symbols}
    body |= {"names": list(names), "marks": marks, "tasks": program.tasks}
    body |= {"retained": program.retained}
    content = {"version": VERSION, "body": _BODY.build(body, version=VERSION)}
    return bytes(_FILE.build({"covered": {"value": content}}))


def load(data: bytes, file: str) -> Program:
    try:
        if not data.startswith(MAGIC):
            raise MalformedError("it does not start with PLCB")
        content = _FILE.parse(data).covered.value
        if not 1 <= content.version <= VERSION:
            cause = (
                f"the file has format version {content.version}; this plcc reads up to {VERSION}"
            )
            raise error(Code.UNSUPPORTED, Place(file), cause, "upgrade plcc, or build it again")
        program = _program(_BODY.parse(content.body, version=content.version))
        verify(program)
        return program
    except c.ChecksumError:
        reason = "its CRC does not match"
    except c.ConstructError:
        reason = "it is cut short or has the wrong length"
    except MalformedError as problem:
        reason = str(problem)
    except (LookupError, ValueError):
        reason = "its tables do not agree"
    cause = f"the file is damaged: {reason}"
    raise error(Code.DAMAGED_BINARY, Place(file), cause, "copy it again, or run plcc build")


def _program(body: Any) -> Program:
    known: dict[int, Type] = dict(enumerate(NUMBERED))
    for number, row in enumerate(body.types, _FIRST_DERIVED):
        known[number] = _derived_type(row, known, len(body.image))
    names = body.names
    return Program(
        words=to_words(body.words),
        sections=tuple(Section(*row)._replace(locals=tuple(row[4])) for row in body.sections),
        bases=tuple(body.bases),
        symbols=tuple(Symbol(name, known[type], *rest) for name, type, *rest in body.symbols),
        marks=tuple(
            (word, Place(names[file], line, names[pou], rung))
            for word, file, line, pou, rung in body.marks
        ),
        tasks=tuple(Task(*row) for row in body.tasks),
        axes=tuple(body.axes),
        retained=tuple(Retained(*row) for row in body.retained or ()),
        **{field: body[field] for field in _SAME_IN_BOTH},
    )


def _derived_type(row: list[Any], known: dict[int, Type], memory_size: int) -> Type:
    match list(row):
        case [b"E", name, base, values] if values:
            return Enumeration(name, NUMBERED[base], dict(values))
        case [b"R", base, low, high, clamps]:
            return Subrange(NUMBERED[base], low, high, clamps)
        case [b"T", capacity, unit] if NUMBERED[unit] in (BYTE, WORD):
            return String(capacity, NUMBERED[unit])
        case [b"A", element, low, count]:
            return Array(known[element], low, count)
        case [b"S", name, size, rows] if size <= memory_size:
            members = {
                member.upper(): Variable(member, known[type], Area.INSTANCE, at, constant=constant)
                for member, type, at, constant in rows
            }
            if all(member.offset + member.type.size <= size for member in members.values()):
                return types.Struct(bytearray(size), name=name, members=members)
    raise MalformedError("a data type makes no sense")


class _TypeTable:
    """Numbers types so that each comes after those that it is made of."""

    def __init__(self) -> None:
        self.rows: list[tuple[Any, ...]] = []
        self._numbers: dict[Type, int] = {type: number for number, type in enumerate(NUMBERED)}

    def number(self, type: Type) -> int:
        if type not in self._numbers:
            assert not isinstance(type, Elementary)
            self.rows.append(self._row(type))
            self._numbers[type] = _FIRST_DERIVED + len(self.rows) - 1
        return self._numbers[type]

    def _row(self, type: Enumeration | Subrange | String | Array | types.Struct) -> tuple[Any, ...]:
        if isinstance(type, Enumeration):
            return b"E", type.name, self.number(type.base), list(type.values.items())
        if isinstance(type, Subrange):
            return b"R", self.number(type.base), type.low, type.high, type.clamps
        if isinstance(type, String):
            return b"T", type.capacity, self.number(type.unit)
        if isinstance(type, Array):
            return b"A", self.number(type.element), type.low, type.count
        members = [(m.name, self.number(m.type), m.offset, m.constant) for m in type.stored_members]
        return b"S", type.name, type.size, members
