"""The opcode table: each opcode's number and shape. Its meaning is in plcc.backend.meanings."""

from __future__ import annotations

from enum import Enum, auto

from plcc.il.types import Kind


class Takes(Enum):
    NOTHING = auto()
    VALUE = auto()  # a parameter word, or else a literal in the immediates
    VARIABLE = auto()  # a parameter word


_ANY = Kind.VALUE | Kind.REFERENCE


class Opcode(Enum):
    """Numbers are part of the .plcb format: only append."""

    LD = 1, Takes.VALUE, _ANY
    LDN = 2, Takes.VALUE, Kind.LOGICAL
    ST = 3, Takes.VARIABLE, _ANY
    STN = 4, Takes.VARIABLE, Kind.LOGICAL
    S = 5, Takes.VARIABLE, Kind.BOOL
    R = 6, Takes.VARIABLE, Kind.BOOL
    PUSH = 7, Takes.NOTHING, _ANY
    AND = 8, Takes.VALUE, Kind.LOGICAL
    ANDN = 9, Takes.VALUE, Kind.LOGICAL
    OR = 10, Takes.VALUE, Kind.LOGICAL
    ORN = 11, Takes.VALUE, Kind.LOGICAL
    XOR = 12, Takes.VALUE, Kind.LOGICAL
    XORN = 13, Takes.VALUE, Kind.LOGICAL
    NOT = 14, Takes.NOTHING, Kind.LOGICAL
    ADD = 15, Takes.VALUE, Kind.MAGNITUDE
    SUB = 16, Takes.VALUE, Kind.MAGNITUDE
    MUL = 17, Takes.VALUE, Kind.MAGNITUDE
    DIV = 18, Takes.VALUE, Kind.MAGNITUDE
    MOD = 19, Takes.VALUE, Kind.INTEGER
    GT = 20, Takes.VALUE, Kind.VALUE
    GE = 21, Takes.VALUE, Kind.VALUE
    EQ = 22, Takes.VALUE, Kind.VALUE
    NE = 23, Takes.VALUE, Kind.VALUE
    LE = 24, Takes.VALUE, Kind.VALUE
    LT = 25, Takes.VALUE, Kind.VALUE
    MIN = 26, Takes.VALUE, Kind.VALUE
    MAX = 27, Takes.VALUE, Kind.VALUE
    SHL = 28, Takes.VALUE, Kind.INTEGER
    SHR = 29, Takes.VALUE, Kind.INTEGER
    ROL = 30, Takes.VALUE, Kind.INTEGER
    ROR = 31, Takes.VALUE, Kind.INTEGER
    ABS = 32, Takes.NOTHING, Kind.MAGNITUDE
    SQRT = 33, Takes.NOTHING, Kind.REAL
    CONVERT = 34, Takes.NOTHING, Kind.VALUE
    CAST = 35, Takes.NOTHING, Kind.MAGNITUDE | Kind.DATE
    MUX = 36, Takes.NOTHING, _ANY, 1  # how many choices
    JMP = 37, Takes.NOTHING, _ANY, 1  # the target word
    JMPC = 38, Takes.NOTHING, Kind.BOOL, 1
    JMPCN = 39, Takes.NOTHING, Kind.BOOL, 1
    CAL = 40, Takes.VARIABLE, Kind.REFERENCE, 1  # the section
    RET = 41, Takes.NOTHING, Kind.REFERENCE
    ADR = 42, Takes.VARIABLE, Kind.REFERENCE
    COPY = 43, Takes.VARIABLE, Kind.REFERENCE, 1  # how many bytes
    INIT = 44, Takes.VARIABLE, Kind.REFERENCE, None  # how many bytes, then those before the zeros
    POINT = 45, Takes.VARIABLE, Kind.REFERENCE
    FOLLOW = 46, Takes.VARIABLE, Kind.REFERENCE
    INDEX = 47, Takes.VARIABLE, Kind.INTEGER, 3  # first index, length, bytes an element

    def __init__(self, number: int, takes: Takes, kinds: Kind, immediates: int | None = 0) -> None:
        self.number, self.takes, self.kinds, self.immediates = number, takes, kinds, immediates


BY_NUMBER = {opcode.number: opcode for opcode in Opcode}
JUMPS = (Opcode.JMP, Opcode.JMPC, Opcode.JMPCN)
