"""Finding a variable in PLC memory by name."""

from __future__ import annotations

import math
import numbers
import re
from collections.abc import Iterable
from typing import Any, NamedTuple, SupportsFloat

from plcc.diagnostics import Code, Place, error, suggest
from plcc.il.address import parse_address
from plcc.il.spelling import spell, spell_string
from plcc.il.types import (
    BYTE,
    TIME,
    Array,
    Enumeration,
    Kind,
    Scalar,
    String,
    Struct,
    Subrange,
    Type,
    stored_as,
)

CLOCK = "__CLOCK"  # the time that timers read, under a name that no program can have
_STEP = re.compile(r"\.(\w+)|[\[,](-?[0-9]{1,10})(?:\]|(?=,))|(.)", re.DOTALL)


class Symbol(NamedTuple):
    name: str  # `instance.variable`, a global's name, or an address
    type: Type
    offset: int
    constant: bool = False


class Cell(NamedTuple):
    """One elementary value or string in PLC memory. Times and dates are in microseconds."""

    name: str
    type: Scalar | String
    offset: int
    constant: bool = False

    @property
    def size(self) -> int:
        return self.type.size

    def unpack(self, memory: bytes | memoryview) -> Any:
        type = self.type if isinstance(self.type, String) else stored_as(self.type)
        return type.unpack(memory, self.offset)

    def show(self, memory: bytes | memoryview) -> str:
        type, value = self.type, self.unpack(memory)
        if isinstance(type, String):
            return spell_string(type, value)
        text = spell(type, value)
        return text if stored_as(type).kind in Kind.TIME | Kind.DATE else text.rpartition("#")[2]

    def pack(self, value: object) -> bytes:
        """The bytes of `value`, which must fit exactly: nothing is wrapped or cut."""
        type = self.type
        if isinstance(type, String):
            if isinstance(value, str) and len(data := type.encode(value)) < type.size:
                return data.ljust(type.size, b"\0")
            remedy = "give it a text that is no longer"
        elif isinstance(type, Enumeration):
            for name, number in type.values.items():
                if value == number or (isinstance(value, str) and value.upper() == name.upper()):
                    return type.base.pack(number)
            remedy = f"give one of {', '.join(type.values)}"
        else:
            base = stored_as(type)
            low, high = (type.low, type.high) if isinstance(type, Subrange) else base.limits
            if isinstance(value, (int, float, SupportsFloat)):
                exact = int(value) if isinstance(value, (int, numbers.Integral)) else float(value)
                if base.kind is Kind.REAL:
                    if low <= exact <= high or (
                        isinstance(exact, float) and not math.isfinite(exact)
                    ):
                        return base.pack(exact)
                elif low <= exact <= high and exact == int(exact):
                    return base.pack(int(exact))
            remedy = (
                f"give a {'' if base.kind is Kind.REAL else 'whole '}number from {low} to {high}"
            )
        if type is TIME:
            remedy = "give a number of ms, with at most three decimals"
        cause = f"{self.name} is {type.name} and cannot hold this value"
        raise error(Code.RANGE, Place(), cause, remedy)


class SymbolTable:
    def __init__(self, symbols: Iterable[Symbol]) -> None:
        self._full = {symbol.name.upper(): symbol for symbol in symbols}
        self._bare: dict[str, list[Symbol]] = {}
        for name, symbol in self._full.items():
            if not name.startswith("%"):
                self._bare.setdefault(name.rpartition(".")[2], []).append(symbol)

    def path(self, name: str) -> list[Symbol]:
        """Each thing that holds `name`, the outermost first, and then itself."""
        root, rest = self._root("".join(name.split()))
        path = [root]
        for member, index, _ in _STEP.findall(rest):
            path.append(_part(path[-1], member, index, name))
        return path

    def cell(self, name: str) -> Cell:
        symbol = self.path(name)[-1]
        if not isinstance(symbol.type, Scalar | String):
            cause = f"{symbol.name} is {symbol.type.name}, not a single value"
            raise error(Code.TYPE, Place(), cause, "name one of its members or elements")
        return Cell(symbol.name, symbol.type, symbol.offset, symbol.constant)

    def _root(self, name: str) -> tuple[Symbol, str]:
        """The symbol that `name` starts with, and the rest of `name`."""
        if name.startswith("%"):
            name = parse_address(name).text
            if name in self._full:
                return self._full[name], ""
        else:
            first, *second = re.split(r"[.\[]", name, maxsplit=2)[:2]
            for head in (".".join([first, *second]), first):
                if name.startswith(head) and head.upper() in self._full:
                    return self._full[head.upper()], name[len(head) :]
            candidates = self._bare.get(first.upper(), [])
            if len({(symbol.offset, symbol.type) for symbol in candidates}) == 1:
                return candidates[0], name[len(first) :]
            if candidates:
                remedy = "write " + " or ".join(symbol.name for symbol in candidates)
                raise error(Code.DUPLICATE, Place(), f"several variables are named {first}", remedy)
        known = [symbol.name for symbol in self._full.values()]
        known += [symbols[0].name.rpartition(".")[2] for symbols in self._bare.values()]
        remedy = suggest(name, known, "name a variable or an address that the program uses")
        raise error(Code.UNKNOWN_NAME, Place(), f"the program has no variable {name}", remedy)


def cell_at(symbols: Iterable[Symbol], offset: int) -> Cell:
    """Where nothing that has a name starts at `offset`, it is that byte."""
    for name, type, start, constant in symbols:
        if not start <= offset < start + type.size:
            continue
        if isinstance(type, Struct):
            members = type.stored_members
            parts = [Symbol(f"{name}.{m.name}", m.type, start + m.offset) for m in members]
            return cell_at(parts, offset)
        if isinstance(type, Array):
            n = (offset - start) // type.element.size
            element = Symbol(f"{name}[{type.low + n}]", type.element, start + n * type.element.size)
            return cell_at([element], offset)
        if start == offset:
            return Cell(name, type, start, constant)
    return Cell(f"byte {offset}", BYTE, offset)


def _part(whole: Symbol, member: str, index: str, wanted: str) -> Symbol:
    name, type, offset, constant = whole
    members = {m.name.upper(): m for m in type.stored_members} if isinstance(type, Struct) else {}
    if found := members.get(member.upper()):
        constant |= found.constant
        return Symbol(f"{name}.{found.name}", found.type, offset + found.offset, constant)
    if isinstance(type, Array) and index and 0 <= (position := int(index) - type.low) < type.count:
        offset += position * type.element.size
        return Symbol(f"{name}[{index}]", type.element, offset, constant)
    known = (m.name for m in members.values())
    remedy = suggest(member, known, f"{name} is {type.name}; name a part of that")
    raise error(Code.UNKNOWN_NAME, Place(), f"the program has no variable {wanted}", remedy)
