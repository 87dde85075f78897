"""Numbers and durations as the standard spells them."""

from __future__ import annotations

import re
from datetime import datetime
from fractions import Fraction

from plcc.diagnostics import Code
from plcc.frontend.report import problem
from plcc.frontend.syntax import Constant
from plcc.il.spelling import EPOCH, MICROSECOND
from plcc.il.types import Number

MAX_LITERAL_LENGTH = 200

_MICROSECONDS = {"D": 86400 * 10**6, "H": 3600 * 10**6, "M": 60 * 10**6, "S": 10**6}
_MICROSECONDS |= {"MS": 1000, "US": 1}
_PART = re.compile(r"([0-9]+(?:\.[0-9]+)?)(MS|US|NS|D|H|M|S)")
_TRUTH = {"TRUE": 1, "FALSE": 0}
_DATES = {"D": "DATE", "DATE": "DATE", "TOD": "TOD", "TIME_OF_DAY": "TOD"}
_DATES |= {"DT": "DT", "DATE_AND_TIME": "DT"}
_EXAMPLES = {"DATE": "D#2024-12-31", "TOD": "TOD#23:59:30.5", "DT": "DT#2024-12-31-23:59:30"}
_FIELDS = {"DATE": (3,), "TOD": (2, 3), "DT": (5, 6)}
_ESCAPES = {"$": "$", "'": "'", '"': '"', "L": "\n", "N": "\n", "P": "\f", "R": "\r", "T": "\t"}


def parse_literal(text: str) -> Constant:
    if text[0] in "'\"":
        return _string(text)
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
        return _moment(_DATES[type.upper()], value, text)
    if value[0] in "+-0123456789":
        return Constant(_number(value), type)
    return Constant(_TRUTH.get(value.upper(), value), type)


def _string(text: str) -> Constant:
    wide = text[0] == '"'

    def unescape(match: re.Match[str]) -> str:
        if match[1]:
            code = int(match[1], 16)
            return chr(code if wide or code < 128 else 0xDC00 + code)
        if match[2].upper() not in _ESCAPES:
            raise problem(Code.SYNTAX, f"{match[0]} means nothing in a string", "write $$ for a $")
        return _ESCAPES[match[2].upper()]

    escape = rf"\$(?:([0-9A-Fa-f]{{{4 if wide else 2}}})|(.))"
    return Constant(re.sub(escape, unescape, text[1:-1]), "WSTRING" if wide else "STRING")


def _moment(type: str, value: str, text: str) -> Constant:
    whole, _, fraction = value.partition(".")
    try:
        fields = [int(field) for field in re.split("[-:]", whole)]
        if len(fields) in _FIELDS[type] and not fraction[6:].strip("0"):
            year, month, day, hour, minute, second, *_ = (
                [1970, 1, 1] * (type == "TOD") + fields + [0] * 3
            )
            moment = datetime(
                year, month, day, hour, minute, second, int(fraction[:6].ljust(6, "0"))
            )
            return Constant((moment - EPOCH) // MICROSECOND, type)
    except (ValueError, OverflowError):
        pass
    raise problem(Code.SYNTAX, f"{text} is not a {type}", f"write it like {_EXAMPLES[type]}")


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
