"""Every ARMv7-M encoding that the Cortex-M3 has, as the architecture manual draws them.

The first row that matches wins. A letter marks the bits of a field:

    d n m a  registers                W X Y i  the immediate, in that order
    x        both d and n             y        both d and m
    t h      shift type and amount    u        add the offset, or subtract it
    w        writeback                z        size
    s        sets flags               g        signed
    c        condition                l        register list
"""

from __future__ import annotations

from collections.abc import Iterator
from enum import IntEnum
from typing import Any

from simulator.thumb.instruction import (
    ASR,
    DISCARD,
    FLAGS_ALWAYS,
    FLAGS_OUTSIDE_IT,
    LR,
    LSL,
    LSR,
    PC,
    ROR,
    SP,
    Op,
)


class Form(IntEnum):
    """How the fields of an encoding become operands."""

    PLAIN = 0
    MODIFIED = 1  # a byte, rotated or repeated
    SHIFTED = 2  # an amount of 0 stands for 32, or for RRX
    SIGNED = 3
    FAR = 4  # signed, and the two bits below the sign are stored inverted when it is clear
    LAST_BIT = 5  # the size field holds the number of the highest bit
    LESS_ONE = 6  # the size field holds the width less one


Row = tuple[str, Op, dict[str, Any]]

_AFTER = {"post_index": True, "writeback": True}


def _row(pattern: str, op: Op, **fixed: Any) -> Row:
    """`fixed` gives the fields that the pattern lacks, the `form`, and the immediate's `scale`."""
    return pattern.replace(" ", ""), op, fixed


def _narrow_data() -> Iterator[Row]:
    flags = {"sets_flags": FLAGS_OUTSIDE_IT}
    test = {"sets_flags": FLAGS_ALWAYS, "d": DISCARD}
    yield _row("0001100 mmm nnn ddd", Op.ADD, **flags)
    yield _row("0001101 mmm nnn ddd", Op.SUB, **flags)
    yield _row("0001110 iii nnn ddd", Op.ADD, **flags)
    yield _row("0001111 iii nnn ddd", Op.SUB, **flags)
    yield _row("000 tt hhhhh mmm ddd", Op.ORR, form=Form.SHIFTED, **flags)
    yield _row("00100 ddd iiiiiiii", Op.ORR, **flags)
    yield _row("00101 nnn iiiiiiii", Op.SUB, **test)
    yield _row("00110 xxx iiiiiiii", Op.ADD, **flags)
    yield _row("00111 xxx iiiiiiii", Op.SUB, **flags)
    for code, op in {0: Op.AND, 1: Op.EOR, 5: Op.ADC, 6: Op.SBC, 12: Op.ORR, 14: Op.BIC}.items():
        yield _row(f"010000 {code:04b} mmm xxx", op, **flags)
    for code, shift in {2: LSL, 3: LSR, 4: ASR, 7: ROR}.items():
        yield _row(f"010000 {code:04b} aaa yyy", Op.ORR, shift=shift, **flags)
    for code, op in {8: Op.AND, 10: Op.SUB, 11: Op.ADD}.items():
        yield _row(f"010000 {code:04b} mmm nnn", op, **test)
    yield _row("010000 1001 nnn ddd", Op.RSB, **flags)
    yield _row("010000 1101 nnn yyy", Op.MUL, **flags)
    yield _row("010000 1111 mmm ddd", Op.ORN, **flags)
    yield _row("01000100 x mmmm xxx", Op.ADD)
    yield _row("01000101 n mmmm nnn", Op.SUB, **test)
    yield _row("01000110 d mmmm ddd", Op.ORR)
    yield _row("10100 ddd iiiiiiii", Op.ADD, n=PC, scale=4)
    yield _row("10101 ddd iiiiiiii", Op.ADD, n=SP, scale=4)
    yield _row("10110000 0 iiiiiii", Op.ADD, d=SP, n=SP, scale=4)
    yield _row("10110000 1 iiiiiii", Op.SUB, d=SP, n=SP, scale=4)
    for code in range(4):
        size = 8 if code & 1 else 16
        yield _row(f"10110010 {code:02b} nnn ddd", Op.EXTRACT, size=size, signed=code < 2)
    for code, op in {0: Op.REV, 1: Op.REV16, 3: Op.REVSH}.items():
        yield _row(f"10111010 {code:02b} nnn ddd", op)


def _narrow_memory() -> Iterator[Row]:
    yield _row("01001 ddd iiiiiiii", Op.LOAD, n=PC, size=4, scale=4)
    yield _row("0101 011 mmm nnn ddd", Op.LOAD, size=1, signed=True)
    yield _row("0101 111 mmm nnn ddd", Op.LOAD, size=2, signed=True)
    for load, op in enumerate((Op.STORE, Op.LOAD)):
        for size, indexed, offset in ((4, "00", "0110"), (2, "01", "1000"), (1, "10", "0111")):
            yield _row(f"0101 {load}{indexed} mmm nnn ddd", op, size=size)
            yield _row(f"{offset} {load} iiiii nnn ddd", op, size=size, scale=size)
        yield _row(f"1001 {load} ddd iiiiiiii", op, n=SP, size=4, scale=4)
    push = {"n": SP, "writeback": True, "adds": False}
    yield _row("1011010 0 llllllll", Op.STORE_MULTIPLE, **push)
    yield _row("1011010 1 llllllll", Op.STORE_MULTIPLE, registers=1 << LR, **push)
    yield _row("1011110 0 llllllll", Op.LOAD_MULTIPLE, n=SP, **_AFTER)
    yield _row("1011110 1 llllllll", Op.LOAD_MULTIPLE, n=SP, registers=1 << PC, **_AFTER)
    yield _row("11000 nnn llllllll", Op.STORE_MULTIPLE, **_AFTER)
    yield _row("11001 nnn llllllll", Op.LOAD_MULTIPLE, **_AFTER)


def _control() -> Iterator[Row]:
    yield _row("01000111 0 mmmm 000", Op.BX)
    yield _row("01000111 1 mmmm 000", Op.BX, d=LR)
    yield _row("1011 c0i1 iiiii nnn", Op.CBZ, scale=2)
    yield _row("10110110011 h 00 ii", Op.CPS)
    yield _row("10111110 iiiiiiii", Op.BKPT)
    for code, op in enumerate((Op.NOP, Op.NOP, Op.WFE, Op.WFI, Op.SEV)):
        yield _row(f"10111111 {code:04b} 0000", op)
        yield _row(f"11110011 10101111 10000000 {code:08b}", op)
    yield _row("10111111 ....0000", Op.NOP)
    yield _row("10111111 1111....", Op.UNDEFINED)
    yield _row("10111111 iiiiiiii", Op.IT)
    yield _row("1101 1110 ........", Op.UNDEFINED)
    yield _row("1101 1111 iiiiiiii", Op.SVC)
    yield _row("1101 cccc iiiiiiii", Op.B, form=Form.SIGNED, scale=2)
    yield _row("11100 iiiiiiiiiii", Op.B, form=Form.SIGNED, scale=2)
    yield _row("11110011 1000 nnnn 1000 1000 iiiiiiii", Op.MSR)
    yield _row("11110011 1110 1111 1000 dddd iiiiiiii", Op.MRS)
    for code, op in {2: Op.CLREX, 4: Op.BARRIER, 5: Op.BARRIER, 6: Op.ISB}.items():
        yield _row(f"11110011 10111111 10001111 {code:04b} ....", op)
    yield _row("11110 . 111. ...... 10.0. ...........", Op.UNDEFINED)
    yield _row("11110 W cccc iiiiii 10Y0X iiiiiiiiiii", Op.B, form=Form.SIGNED, scale=2)
    yield _row("11110 W iiiiiiiiii 10X1Y iiiiiiiiiii", Op.B, form=Form.FAR, scale=2)
    yield _row("11110 W iiiiiiiiii 11X1Y iiiiiiiiiii", Op.B, form=Form.FAR, scale=2, d=LR)


def _wide_data() -> Iterator[Row]:
    logic = {0: Op.AND, 1: Op.BIC, 2: Op.ORR, 3: Op.ORN, 4: Op.EOR}
    arithmetic = {8: Op.ADD, 10: Op.ADC, 11: Op.SBC, 13: Op.SUB, 14: Op.RSB}
    for form, pattern in (
        (Form.MODIFIED, "11110 i 0 {:04b} {} {} 0 iii {} iiiiiiii"),
        (Form.SHIFTED, "1110101 {:04b} {} {} 0 hhh {} hh tt mmmm"),
    ):
        for code, op in (logic | arithmetic).items():
            if op in (Op.AND, Op.EOR, Op.ADD, Op.SUB):
                test = pattern.format(code, "1", "nnnn", "1111")
                yield _row(test, op, form=form, sets_flags=FLAGS_ALWAYS)
            if op in (Op.ORR, Op.ORN):
                yield _row(pattern.format(code, "s", "1111", "dddd"), op, form=form)
            yield _row(pattern.format(code, "s", "nnnn", "dddd"), op, form=form)
    yield _row("11110 i 100000 nnnn 0 iii dddd iiiiiiii", Op.ADD)
    yield _row("11110 i 101010 nnnn 0 iii dddd iiiiiiii", Op.ADD, adds=False)
    yield _row("11110 i 100100 YYYY 0 iii dddd iiiiiiii", Op.ORR)
    yield _row("11110 i 101100 YYYY 0 iii dddd iiiiiiii", Op.INSERT, amount=16, size=16)
    yield _row("11110011 .010 .... 0 000 .... 00......", Op.UNDEFINED)  # SSAT16, USAT16
    for code, signed, form in ((0, True, Form.LESS_ONE), (1, False, Form.PLAIN)):
        field = "nnnn 0 hhh dddd hh 0 zzzzz"
        yield _row(f"11110011 {code}000 {field}", Op.SATURATE, signed=signed, form=form)
        yield _row(f"11110011 {code}010 {field}", Op.SATURATE, signed=signed, form=form, shift=ASR)
        yield _row(f"11110011 {code}100 {field}", Op.EXTRACT, signed=signed, form=Form.LESS_ONE)
    yield _row("11110011 0110 1111 0 hhh dddd hh 0 zzzzz", Op.INSERT, form=Form.LAST_BIT)
    yield _row("11110011 0110 nnnn 0 hhh dddd hh 0 zzzzz", Op.INSERT, form=Form.LAST_BIT)
    yield _row("11111010 0 tt s mmmm 1111 dddd 0000 aaaa", Op.ORR)
    for code in (0, 1, 4, 5):
        for turn in range(4):
            pattern = f"11111010 {code:04b} 1111 1111 dddd 10 {turn:02b} nnnn"
            size = 8 if code & 4 else 16
            yield _row(pattern, Op.EXTRACT, size=size, signed=not code & 1, amount=8 * turn)
    for code, op in enumerate((Op.REV, Op.REV16, Op.RBIT, Op.REVSH)):
        yield _row(f"11111010 1001 .... 1111 dddd 10 {code:02b} nnnn", op)
    yield _row("11111010 1011 .... 1111 dddd 1000 nnnn", Op.CLZ)
    yield _row("11111011 0000 nnnn 1111 dddd 0000 mmmm", Op.MUL)
    yield _row("11111011 0000 nnnn aaaa dddd 0000 mmmm", Op.MLA)
    yield _row("11111011 0000 nnnn aaaa dddd 0001 mmmm", Op.MLS)
    for code, signed in enumerate((True, False)):
        yield _row(f"11111011 10{code}0 nnnn dddd aaaa 0000 mmmm", Op.MULL, signed=signed)
        yield _row(f"11111011 11{code}0 nnnn dddd aaaa 0000 mmmm", Op.MLAL, signed=signed)
        yield _row(f"11111011 10{code}1 nnnn 1111 dddd 1111 mmmm", Op.DIV, signed=signed)


def _wide_memory() -> Iterator[Row]:
    for hint in ("1001 .... 1111 ....", "0001 1111 1111 ....", "0001 .... 1111 1100"):
        yield _row(f"1111100 . {hint} ........", Op.NOP)  # PLD, PLI
    yield _row("1111100 . 0001 .... 1111 000000 ......", Op.NOP)
    kinds = [(Op.STORE, f"0{{}}{code:02b}0", 1 << code) for code in range(3)]
    kinds += [(Op.LOAD, "g{}001", 1), (Op.LOAD, "g{}011", 2), (Op.LOAD, "0{}101", 4)]
    for op, code, size in kinds:
        literal, long, short = (f"1111100 {code.format(bit)}" for bit in "u10")
        yield _row(f"{literal} 1111 dddd iiiiiiiiiiii", op, size=size, n=PC)
        yield _row(f"{long} nnnn dddd iiiiiiiiiiii", op, size=size)
        yield _row(f"{short} nnnn dddd 000000 hh mmmm", op, size=size)
        yield _row(f"{short} nnnn dddd 11uw iiiiiiii", op, size=size)
        yield _row(f"{short} nnnn dddd 10u1 iiiiiiii", op, size=size, **_AFTER)
    yield _row("11101000 0100 nnnn dddd aaaa iiiiiiii", Op.STORE_EXCLUSIVE, size=4, scale=4)
    yield _row("11101000 0101 nnnn dddd 1111 iiiiiiii", Op.LOAD_EXCLUSIVE, size=4, scale=4)
    for half in range(2):
        size = 1 + half
        yield _row(f"11101000 1100 nnnn dddd 1111 010{half} aaaa", Op.STORE_EXCLUSIVE, size=size)
        yield _row(f"11101000 1101 nnnn dddd 1111 010{half} 1111", Op.LOAD_EXCLUSIVE, size=size)
        table = f"11101000 1101 nnnn 1111 0000 000{half} mmmm"
        yield _row(table, Op.TABLE_BRANCH, size=size, amount=half)
    for load, op in enumerate((Op.STORE_DUAL, Op.LOAD_DUAL)):
        operands = f"{load} nnnn dddd aaaa iiiiiiii"
        yield _row(f"1110100 1u1w {operands}", op, size=8, scale=4)
        yield _row(f"1110100 0u11 {operands}", op, size=8, scale=4, **_AFTER)
    for load, op in enumerate((Op.STORE_MULTIPLE, Op.LOAD_MULTIPLE)):
        yield _row(f"1110100 010w {load} nnnn llllllllllllllll", op, post_index=True)
        yield _row(f"1110100 100w {load} nnnn llllllllllllllll", op, adds=False)


ROWS = [
    *_narrow_data(),
    *_narrow_memory(),
    *_control(),
    *_wide_data(),
    *_wide_memory(),
]
