"""Writes the text of an LLVM function. Text is several times quicker to make than llvmlite.ir."""

from __future__ import annotations

import math
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from typing import NamedTuple

from plcc.il.types import BOOL, LREAL, NUMBERED, REAL, UDINT, Elementary, Kind, Number


def _llvm_type(type: Elementary) -> str:
    if type.kind is Kind.REAL:
        return "double" if type is LREAL else "float"
    return "ptr" if type.kind is Kind.REFERENCE else f"i{8 * type.size}"


LLVM_TYPES = {type: _llvm_type(type) for type in NUMBERED}
METADATA = "!0 = !{i8 0, i8 2}"  # a BOOL is a byte that holds 0 or 1
_RARE = ', !prof !{!"branch_weights", i32 1, i32 2000}'
_SIGN, _INFINITY = 0x8000_0000, 0x7F80_0000  # in the bits of a REAL


class Value(NamedTuple):
    type: Elementary
    text: str

    def __str__(self) -> str:
        return f"{LLVM_TYPES[self.type]} {self.text}"


def constant(type: Elementary, number: Number) -> Value:
    if type.kind is Kind.REAL:
        return Value(type, f"0x{LREAL.pack(number)[::-1].hex()}")
    return Value(type, str(int(number)))


def _number(real: Value) -> float:
    return LREAL.unpack(bytes.fromhex(real.text[2:])[::-1])


def zero(type: Elementary) -> Value:
    return constant(type, 0)


def byte_array(data: bytes) -> str:
    escaped = "\\" + data.hex("\\") if data else ""
    return f'[{len(data)} x i8] c"{escaped}"'


class Builder:
    """Conditions and pointers are plain text; every other value knows its IEC type."""

    def __init__(self, globals: dict[str, str]) -> None:
        self.globals = globals  # what the function needs declared beside it, by name
        self.lines: list[str] = []
        self.notes: dict[str, str] = {}  # metadata for the loads and stores at a pointer
        self._numbers = count()

    def emit(self, expression: str) -> str:
        name = f"%v{next(self._numbers)}"
        self.lines.append(f"{name} = {expression}")
        return name

    def new_label(self) -> str:
        return f"b{next(self._numbers)}"

    def binary(self, name: str, a: Value, b: Value) -> Value:
        return Value(a.type, self.emit(f"{name} {LLVM_TYPES[a.type]} {a.text}, {b.text}"))

    def cast(self, name: str, a: Value, target: Elementary) -> Value:
        return Value(target, self.emit(f"{name} {a} to {LLVM_TYPES[target]}"))

    def compare(self, relation: str, a: Value, b: Value) -> str:
        if a.type is REAL and b.text.startswith("0x") and math.isfinite(limit := _number(b)):
            return self._compare_bits(relation, a, limit)
        if a.type.kind is Kind.REAL:
            return self.emit(f"fcmp {'u' if relation == 'ne' else 'o'}{relation} {a}, {b.text}")
        sign = "" if relation in ("eq", "ne") else "s" if a.type.signed else "u"
        return self.emit(f"icmp {sign}{relation} {a}, {b.text}")

    def _compare_bits(self, relation: str, a: Value, limit: float) -> str:
        """This spares the chip a call: the reals of each sign are in the order of their bits."""
        if relation == "ne":
            return self.emit(f"xor i1 {self._compare_bits('eq', a, limit)}, true")
        rank = int(math.copysign(UDINT.unpack(REAL.pack(abs(limit))), limit))
        low = {"gt": rank + 1, "ge": rank, "eq": rank}.get(relation, -_INFINITY)
        high = {"lt": rank - 1, "le": rank, "eq": rank}.get(relation, _INFINITY)
        bits, holds = self.cast("bitcast", a, UDINT), "false"
        for sign, least, most in ((0, max(low, 0), high), (_SIGN, max(-high, 0), -low)):
            if least <= most:
                above = self.binary("sub", bits, constant(UDINT, sign + least))
                within = self.compare("le", above, constant(UDINT, most - least))
                holds = self.emit(f"or i1 {holds}, {within}")
        return holds

    def is_true(self, a: Value) -> str:
        return self.compare("ne", a, zero(a.type))

    def boolean(self, condition: str) -> Value:
        return Value(BOOL, self.emit(f"zext i1 {condition} to i8"))

    def select(self, condition: str, a: Value, b: Value) -> Value:
        return Value(a.type, self.emit(f"select i1 {condition}, {a}, {b}"))

    def intrinsic(self, name: str, result: Elementary, *arguments: Value) -> Value:
        """LLVM declares an intrinsic, and picks its overload, from the call."""
        call = f"call {LLVM_TYPES[result]} @llvm.{name}({', '.join(map(str, arguments))})"
        return Value(result, self.emit(call))

    def displace(self, pointer: str, offset: int | str) -> str:
        return (
            self.emit(f"getelementptr inbounds i8, ptr {pointer}, i32 {offset}")
            if offset
            else pointer
        )

    def load(self, type: Elementary, pointer: str, alignment: int = 0) -> Value:
        known = ", !range !0" if type is BOOL else ""
        load = f"load {LLVM_TYPES[type]}, ptr {pointer}, align {alignment or type.size}{known}"
        return Value(type, self.emit(load + self.notes.get(pointer, "")))

    def store(self, value: Value, pointer: str, alignment: int = 0) -> None:
        store = f"store {value}, ptr {pointer}, align {alignment or value.type.size}"
        self.lines.append(store + self.notes.get(pointer, ""))

    def copy(self, target: str, source: str, size: Value) -> None:
        self.lines.append(f"call void @llvm.memmove(ptr {target}, ptr {source}, {size}, i1 0)")

    def clear(self, target: str, size: Value) -> None:
        self.lines.append(f"call void @llvm.memset(ptr {target}, i8 0, {size}, i1 0)")

    def branch_if(self, condition: str, label: str) -> None:
        """Go to `label`, or else carry on."""
        following = self.new_label()
        self.lines += (f"br i1 {condition}, label %{label}, label %{following}", f"{following}:")

    def label(self, label: str) -> None:
        self.lines += (f"br label %{label}", f"{label}:")

    @contextmanager
    def only_if(self, condition: str) -> Iterator[None]:
        after = self.new_label()
        self.branch_if(self.emit(f"xor i1 {condition}, true"), after)
        yield
        self.label(after)

    def return_if(self, condition: str, status: str) -> None:
        leave, stay = self.new_label(), self.new_label()
        self.lines += (f"br i1 {condition}, label %{leave}, label %{stay}{_RARE}", f"{leave}:")
        self.lines += (f"ret i32 {status}", f"{stay}:")
