"""Numbers and durations as the standard spells them."""

from __future__ import annotations

import re
from fractions import Fraction

from plcc.diagnostics import Code
from plcc.frontend.report import problem
from plcc.frontend.syntax import Constant
from plcc.il.types import Number

MAX_LITERAL_LENGTH = 200

_MICROSECONDS = {"D": 86400 * 10**6, "H": 3600 * 10**6, "M": 60 * 10**6, "S": 10**6}
_MICROSECONDS |= {"MS": 1000, "US": 1}
_PART = re.compile(r"([0-9]+(?:\.[0-9]+)?)(MS|US|NS|D|H|M|S)")
_TRUTH = {"TRUE": 1, "FALSE": 0}
_DATES = {"D", "DATE", "TOD", "TIME_OF_DAY", "DT", "DATE_AND_TIME"}


def parse_literal(text: str) -> Constant:
    if text[0] in "'\"":
        raise problem(Code.UNSUPPORTED, "strings are not supported", "use a number instead")
    if len(text) > MAX_LITERAL_LENGTH:
        cause = f"a literal has more than {MAX_LITERAL_LENGTH} characters"
        raise problem(Code.LIMIT, cause, "shorten it")
    if text.upper() in _TRUTH:
        return Constant(_TRUTH[text.upper()], "BOOL")
    if text[0].isdigit():
        return Constant(_number(text))
    type, _, value = text.partition("#")
    if type.upper() in ("T", "TIME", "LT", "LTIME"):
        return Constant(parse_duration(value), "TIME")
    if type.upper() in _DATES:
        raise problem(Code.UNSUPPORTED, "dates are not supported", "use TIME or a number instead")
    if value[0] in "+-0123456789":
        return Constant(_number(value), type)
    return Constant(_TRUTH.get(value.upper(), value), type)


def _number(text: str) -> Number:
    base, based, digits = text.replace("_", "").rpartition("#")
    try:
        if based and base.lstrip("+-") in ("2", "8", "16"):
            return int(digits, abs(int(base))) * (-1 if base[0] == "-" else 1)
        if not based:
            return int(digits) if digits.lstrip("+-").isdigit() else float(digits)
    except ValueError:
        pass
    raise problem(Code.SYNTAX, f"{text} is not a number", "write it like 42, 1.5, 16#FF or 2#1010")


def parse_duration(text: str) -> int:
    """`1m30s` in microseconds."""
    parts = text.upper().replace("_", "").lstrip("+-")
    if not 0 < len(parts) <= MAX_LITERAL_LENGTH or _PART.sub("", parts):
        raise problem(Code.SYNTAX, f"{text} is not a duration", "write it like T#1m30s or T#250ms")
    total = sum(
        Fraction(amount) * _MICROSECONDS.get(unit, Fraction(1, 1000))
        for amount, unit in _PART.findall(parts)
    )
    if total % 1:
        raise problem(Code.RANGE, f"{text} is not a whole number of microseconds", "round it")
    return int(-total if text[0] == "-" else total)
