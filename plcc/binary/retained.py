"""Which bytes of PLC memory outlast a power cut, and how another build recognises them."""

from __future__ import annotations

import zlib
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from plcc.binary.symbols import Symbol
from plcc.il.code import Routine
from plcc.il.types import TIME, Array, Enumeration, String, Struct, Subrange, Type, parts_of


class Retained(NamedTuple):
    key: int  # stands for its name and type
    offset: int
    size: int


def list_retained(
    variables: Iterable[tuple[Symbol, bool | None]], clock: Symbol | None
) -> tuple[Retained, ...]:
    """Each variable comes with its qualifier. The clock is kept if a kept timer may refer to it."""
    kept: dict[int, Symbol] = {}
    for variable, retain in variables:
        for part in _kept_parts(variable, bool(retain)):
            kept.setdefault(part.offset, part)
    if clock and any(_holds_time(part.type) for part in kept.values()):
        kept[clock.offset] = clock
    return tuple(
        Retained(zlib.crc32(f"{name}:{signature(type)}".upper().encode()), offset, type.size)
        for name, type, offset, _ in kept.values()
        if type.size
    )


def _kept_parts(whole: Symbol, retain: bool) -> Iterator[Symbol]:
    """A member's own RETAIN or NON_RETAIN overrules that of what holds it."""
    name, type, offset, _ = whole
    members = (
        m for part in parts_of(type) if isinstance(part, Struct) for m in part.stored_members
    )
    if all(member.retain in (None, retain) for member in members):
        yield from [whole] * retain
    elif isinstance(type, Struct):
        for member in type.stored_members:
            inner = Symbol(f"{name}.{member.name}", member.type, offset + member.offset)
            yield from _kept_parts(inner, retain if member.retain is None else member.retain)
    elif isinstance(type, Array):
        for n in range(type.count):
            inner = Symbol(f"{name}[{type.low + n}]", type.element, offset + n * type.element.size)
            yield from _kept_parts(inner, retain)


def _holds_time(type: Type) -> bool:
    blocks = (part for part in parts_of(type) if isinstance(part, Routine))
    return any(member.type is TIME for block in blocks for member in block.stored_members)


@lru_cache(maxsize=1024)
def signature(type: Type) -> str:
    """Two types have the same one only if their bytes mean the same."""
    match type:
        case Struct():
            members = (f"{m.name}@{m.offset}:{signature(m.type)}" for m in type.stored_members)
            return f"{type.name}#{zlib.crc32(','.join(members).upper().encode())}"
        case Array(element, low, count):
            return f"{signature(element)}[{low}+{count}]"
        case Enumeration(name, base, values):
            return f"{name}:{base.name}({','.join(f'{k}={v}' for k, v in values.items())})"
        case Subrange():
            return f"{type.base.name}({type.low}..{type.high})"
        case String():
            return f"{type.unit.name}*{type.capacity}"
        case _:
            return type.name
