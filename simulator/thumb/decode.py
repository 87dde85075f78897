"""Halfwords to an `Instruction`, by the table of encodings. It runs as Python, and compiled."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Annotated, NamedTuple

from simulator.fields import Int8, Int32
from simulator.thumb.bits import sign_extend
from simulator.thumb.encodings import ROWS, Form, Row
from simulator.thumb.instruction import (
    ALWAYS,
    DISCARD,
    LSL,
    PC,
    ROR,
    RRX,
    SP,
    ZERO,
    Instruction,
    Op,
)

# For each field: the letters that mark its bits, the highest first, and its value without any.
_FIELDS = {
    "d": ("dxy", DISCARD),
    "n": ("nx", ZERO),
    "m": ("my", ZERO),
    "a": ("a", ZERO),
    "imm": ("WXYi", 0),
    "shift": ("t", LSL),
    "amount": ("h", 0),
    "size": ("z", 0),
    "signed": ("g", False),
    "sets_flags": ("ss", 0),  # twice, for FLAGS_ALWAYS
    "condition": ("c", ALWAYS),
    "adds": ("u", True),
    "writeback": ("w", False),
    "registers": ("l", 0),
}


class Field(NamedTuple):
    fixed: Int32
    width: Int8
    bits: Annotated[list[Int8], 24]  # positions in the instruction


class Encoding(NamedTuple):
    mask: int
    match: int
    length: int
    op: int
    form: int
    scale: int
    post_index: bool
    fields: Annotated[list[Field], len(_FIELDS)]


def _encoding(row: Row) -> Encoding:
    pattern, op, fixed = row
    places: dict[str, list[int]] = {}
    for at, letter in enumerate(pattern):
        places.setdefault(letter, []).append(len(pattern) - 1 - at)
    fields = []
    for name, (letters, default) in _FIELDS.items():
        bits = [bit for letter in letters for bit in places.get(letter, ())]
        value = fixed.get(name, 0 if bits else default)
        fields.append(Field(value, len(bits), bits + [0] * (24 - len(bits))))
    mask = int("".join("01"[x in "01"] for x in pattern), 2)
    match = int("".join("01"[x == "1"] for x in pattern), 2)
    details = fixed.get("form", Form.PLAIN), fixed.get("scale", 1), fixed.get("post_index", False)
    return Encoding(mask, match, len(pattern) // 8, op, *details, fields)


ENCODINGS = [_encoding(row) for row in ROWS]
_D, _N, _M, _A, _IMM, _SHIFT, _AMOUNT, _SIZE, _SIGNED, _FLAGS, _IF, _ADDS, _BACK, _LIST = range(14)


def _value(field: Field, word: int) -> int:
    value = 0
    for index in range(field.width):
        value = value << 1 | word >> field.bits[index] & 1
    return value | field.fixed


def _read_fields(inst: Instruction, encoding: Encoding, word: int) -> None:
    fields, form = encoding.fields, encoding.form
    inst.op = encoding.op
    inst.d = _value(fields[_D], word)
    inst.n = _value(fields[_N], word)
    inst.m = _value(fields[_M], word)
    inst.a = _value(fields[_A], word)
    inst.shift = _value(fields[_SHIFT], word)
    inst.amount = _value(fields[_AMOUNT], word)
    inst.size = _value(fields[_SIZE], word)
    inst.signed = _value(fields[_SIGNED], word) != 0
    inst.sets_flags = _value(fields[_FLAGS], word)
    inst.condition = _value(fields[_IF], word)
    inst.writeback = _value(fields[_BACK], word) != 0
    inst.registers = _value(fields[_LIST], word)
    inst.post_index = encoding.post_index
    imm = _value(fields[_IMM], word)
    if form == Form.MODIFIED and imm >> 10:
        imm, inst.shift, inst.amount = imm & 0x7F | 0x80, ROR, imm >> 7
    elif form == Form.MODIFIED:
        imm = (imm & 0xFF) * (1, 0x0001_0001, 0x0100_0100, 0x0101_0101)[imm >> 8]
    elif form == Form.SHIFTED and inst.amount == 0 and inst.shift != LSL:
        inst.shift, inst.amount = (RRX, 1) if inst.shift == ROR else (inst.shift, 32)
    elif form == Form.SIGNED:
        imm = sign_extend(imm, fields[_IMM].width)
    elif form == Form.FAR:
        imm = imm - (1 << 24) if imm >> 23 else imm ^ 3 << 21
    elif form == Form.LAST_BIT:
        inst.size += 1 - inst.amount
    elif form == Form.LESS_ONE:
        inst.size += 1
    if inst.op == Op.LOAD_MULTIPLE or inst.op == Op.STORE_MULTIPLE:
        for register in range(16):
            imm += 4 * (inst.registers >> register & 1)
        inst.size = imm
    inst.imm = imm * (encoding.scale if _value(fields[_ADDS], word) else -encoding.scale)


def _written(inst: Instruction) -> int:
    op = inst.op
    written = 1 << inst.n if inst.writeback else 0
    if op == Op.LOAD_MULTIPLE:
        written |= inst.registers
    elif op == Op.STORE_EXCLUSIVE:
        written |= 1 << inst.a
    elif op == Op.MULL or op == Op.MLAL or op == Op.LOAD_DUAL:
        written |= 1 << inst.d | 1 << inst.a
    elif op != Op.STORE and op != Op.STORE_DUAL:
        written |= 1 << inst.d
    if op == Op.TABLE_BRANCH or Op.B <= op <= Op.ISB:
        written |= 1 << PC
    return written & 0xFFFF


def _is_unpredictable(inst: Instruction, form: int) -> bool:
    """The operands that the architecture forbids, and for which we have no result to give."""
    op = inst.op
    unlisted = 1 << SP | (1 << PC if op == Op.STORE_MULTIPLE else 0)
    if inst.registers & unlisted or (Op.LOAD_MULTIPLE <= op <= Op.STORE_MULTIPLE and not inst.size):
        return True
    is_field = op == Op.INSERT or (op == Op.EXTRACT and form == Form.LESS_ONE)
    if is_field and not 0 < inst.size <= 32 - inst.amount:
        return True
    if inst.length == 2:
        return False
    data = 1 << inst.d | 1 << inst.a | inst.registers & 0xFFFF
    if inst.writeback and (data | 1 << PC) >> inst.n & 1:
        return True
    if op == Op.STORE_EXCLUSIVE and (inst.a == inst.d or inst.a == inst.n):
        return True
    if (op == Op.MULL or op == Op.MLAL or op == Op.LOAD_DUAL) and inst.d == inst.a:
        return True
    literal = op == Op.LOAD or op == Op.LOAD_DUAL or (op == Op.ADD and form == Form.PLAIN)
    if inst.n == PC and not (literal or op == Op.TABLE_BRANCH):
        return True
    return inst.m == PC or inst.a == PC or (inst.d == PC and not (op == Op.LOAD and inst.size == 4))


def decode(
    inst: Instruction, table: Sequence[Encoding], address: int, first: int, second: int
) -> None:
    """Fill in `inst`. It holds for every alias of `address`, and in or out of an IT block."""
    inst.length = 4 if first >= 0xE800 else 2
    word = first << 16 | second if inst.length == 4 else first
    form, inst.op = 0, Op.UNDEFINED.value
    for index in range(len(table)):
        encoding = table[index]
        if encoding.length == inst.length and word & encoding.mask == encoding.match:
            _read_fields(inst, encoding, word)
            form = encoding.form
            break
    if inst.op == Op.UNDEFINED or _is_unpredictable(inst, form):
        inst.op, inst.condition, inst.writes, inst.addressing = Op.UNDEFINED.value, ALWAYS, 0, 0
        return
    if inst.op == Op.LOAD_MULTIPLE and inst.registers >> inst.n & 1:
        inst.writeback = False
    if inst.n == PC and inst.m == ZERO:
        inst.imm -= address & 2  # literals count from PC rounded down to a word
    if inst.d == PC and inst.op <= Op.EOR:
        inst.imm = 1  # MOV PC and ADD PC stay in Thumb state
    inst.writes = _written(inst)
    in_memory = Op.LOAD <= inst.op <= Op.STORE_MULTIPLE
    inst.addressing = 1 << inst.n | 1 << inst.m if in_memory else 0
