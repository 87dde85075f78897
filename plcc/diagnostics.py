"""Problems in the user's input: the one list of codes, and how a problem is worded."""

from __future__ import annotations

import difflib
from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum, auto
from typing import Literal, NamedTuple


class Code(Enum):
    # Files
    FILE = auto()
    XML = auto()
    SYNTAX = auto()
    LIMIT = auto()
    UNSUPPORTED = auto()
    DAMAGED_BINARY = auto()
    INPUTS = auto()
    # Names and types
    UNKNOWN_NAME = auto()
    UNKNOWN_TYPE = auto()
    UNKNOWN_BLOCK = auto()
    UNKNOWN_PIN = auto()
    DUPLICATE = auto()
    TYPE = auto()
    RANGE = auto()
    NOT_CONSTANT = auto()
    READ_ONLY = auto()
    ARGUMENTS = auto()
    RECURSION = auto()
    ADDRESS = auto()
    TASK = auto()
    NO_PROGRAM = auto()
    RETAIN = auto()
    NEVER_WRITTEN = auto()
    NARROWING = auto()
    # Diagrams
    UNFED_CONTACT = auto()
    WIRE = auto()
    NO_EFFECT = auto()
    UNWIRED_INPUT = auto()
    DOUBLE_COIL = auto()
    CALLED_TWICE = auto()
    SKIPPED_BLOCK = auto()
    CHART = auto()
    # The machine and the board
    MACHINE = auto()
    BOARD = auto()
    PIN = auto()
    AXIS = auto()
    TOO_BIG = auto()
    TOO_SLOW = auto()
    TOOLCHAIN = auto()
    PORT = auto()
    FLASH = auto()
    # While running
    DIVISION_BY_ZERO = auto()
    INDEX = auto()
    OVERRUN = auto()
    CPU_FAULT = auto()
    CLOCK = auto()
    STOPPED = auto()
    OTHER_BUILD = auto()
    # Models
    DATA = auto()
    MODEL = auto()
    EXTRA = auto()
    CLUSTER = auto()
    # Driving a rig
    CONTROLLER = auto()
    RIG = auto()


class Place(NamedTuple):
    """Where in the user's files; parts that do not apply stay empty."""

    file: str = ""
    line: int = 0
    pou: str = ""
    rung: int = 0

    def __str__(self) -> str:
        file = f"{self.file}:{self.line}" if self.line else self.file
        parts = (file, self.pou and f"POU {self.pou}", f"rung {self.rung}" if self.rung else "")
        return ", ".join(filter(None, parts))


@dataclass(frozen=True)
class Diagnostic:
    code: Code
    place: Place
    cause: str
    remedy: str
    severity: Literal["error", "warning"] = "error"
    excerpt: str = ""

    def __str__(self) -> str:
        at = f"\n  at {self.place}" if any(self.place) else ""
        at += self.excerpt and f"\n   | {self.excerpt}"
        return f"{self.severity}[{self.code.name}]: {self.cause}{at}\n  fix: {self.remedy}"


class PlccError(Exception):
    """One or more diagnostics, at least one of them an error."""

    def __init__(self, *diagnostics: Diagnostic) -> None:
        super().__init__(*diagnostics)
        self.diagnostics = diagnostics

    def __str__(self) -> str:
        return "\n".join(map(str, self.diagnostics))


def error(code: Code, place: Place, cause: str, remedy: str) -> PlccError:
    return PlccError(Diagnostic(code, place, cause, remedy))


def suggest(name: str, known: Iterable[str], otherwise: str) -> str:
    """A remedy for a name that was not found: its closest known spelling, if one is close."""
    spellings = {candidate.upper(): candidate for candidate in known}
    close = difflib.get_close_matches(name.upper(), spellings, n=1, cutoff=0.65)
    return f"did you mean {spellings[close[0]]}?" if close else otherwise
