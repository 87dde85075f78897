"""The elementary types and their arithmetic, written from the language's rules alone."""

import math
import operator
from fractions import Fraction
from typing import NamedTuple

import numpy as np


class Stop(Exception):
    """The PLC stops: a division by zero, or an index out of range."""


class Scalar(NamedTuple):
    name: str
    bits: int
    signed: bool = False

    @property
    def low(self):
        return -(2 ** (self.bits - 1)) if self.signed else 0

    @property
    def high(self):
        return self.low + 2**self.bits - 1


BOOL, TIME = Scalar("BOOL", 1), Scalar("TIME", 64, True)
REALS = REAL, LREAL = Scalar("REAL", 32), Scalar("LREAL", 64)
SIGNED = SINT, INT, DINT, LINT = [
    Scalar(name, 8 << n, True) for n, name in enumerate(("SINT", "INT", "DINT", "LINT"))
]
UNSIGNED = [Scalar(f"U{type.name}", type.bits) for type in SIGNED]
BITS = [Scalar(name, 8 << n) for n, name in enumerate(("BYTE", "WORD", "DWORD", "LWORD"))]
INTEGERS = (*SIGNED, *UNSIGNED, *BITS)
SCALARS = (BOOL, TIME, *REALS, *INTEGERS)

US_PER_MS = 1000
ARITHMETIC = ("ADD", "SUB", "MUL", "DIV", "MOD")
COMPARISONS = ("GT", "GE", "EQ", "NE", "LE", "LT")
LOGIC = ("AND", "OR", "XOR")
SHIFTS = ("SHL", "SHR", "ROL", "ROR")


def operators_on(type):
    special = {BOOL: LOGIC, TIME: ("ADD", "SUB"), **dict.fromkeys(REALS, ARITHMETIC[:-1])}
    return special.get(type, ARITHMETIC + LOGIC)


def widens(source, target):
    """Whether the conversion loses nothing, and so needs no asking."""
    if source in INTEGERS and target in INTEGERS:
        return target.low <= source.low and source.high <= target.high
    is_number = source in INTEGERS or source in REALS
    return source == target or (is_number and target in REALS and source.bits < target.bits)


def working(type):
    """The type in which infix arithmetic on `type` is done."""
    return DINT if type in INTEGERS and type.bits < DINT.bits else type


def fit(value, type):
    """What a variable of `type` makes of a number: integers wrap, and reals round once."""
    if type is LREAL:
        return float(value)
    if type is REAL:
        if isinstance(value, int):
            unit = 2 ** max(value.bit_length() - 24, 0)
            value = round(Fraction(value, unit)) * unit
        with np.errstate(over="ignore"):
            return float(np.float32(float(value)))
    return (value - type.low) % 2**type.bits + type.low


def whole(real, type, rounding=round):
    return 0 if math.isnan(real) else rounding(min(max(real, type.low), type.high))


def convert(value, source, target):
    if target is BOOL:
        return int(value != 0)
    if source is TIME and target is not TIME:
        return fit(divide(float(value) if target in REALS else value, US_PER_MS), target)
    if target is TIME and source is not TIME:
        value *= US_PER_MS
    return whole(value, target) if source in REALS and target not in REALS else fit(value, target)


def divide(a, b):
    if b == 0:
        raise Stop
    return a / b if float in (type(a), type(b)) else math.trunc(Fraction(a, b))


OPERATORS = {
    **{name: getattr(operator, name.lower()) for name in (*COMPARISONS, "ADD", "SUB", "MUL")},
    "DIV": divide,
    "MOD": lambda a, b: a - b * divide(a, b) if b else 0,
    "AND": operator.and_,
    "OR": operator.or_,
    "XOR": operator.xor,
    "MIN": min,
    "MAX": max,
}


def shift(name, value, count, type):
    bits = value % 2**type.bits
    if name in ("ROL", "ROR"):
        left = (count if name == "ROL" else -count) % type.bits
        return bits << left | bits >> (type.bits - left)
    if not 0 <= count < type.bits:
        return 0
    return bits << count if name == "SHL" else bits >> count
