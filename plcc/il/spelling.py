"""Values as the standard spells them."""

from __future__ import annotations

from datetime import datetime, timedelta

from plcc.il.types import (
    BOOL,
    BYTE,
    DATE,
    DT,
    REAL,
    TIME,
    TOD,
    Enumeration,
    Number,
    Scalar,
    String,
    stored_as,
)

EPOCH = datetime(1970, 1, 1)
MICROSECOND = timedelta(microseconds=1)


def spell(type: Scalar, value: Number) -> str:
    if isinstance(type, Enumeration):
        return f"{type.name}#{type.name_of(value)}"
    type = stored_as(type)
    if type is BOOL:
        return "TRUE" if value else "FALSE"
    if type is TIME:
        return spell_time(int(value))
    if type in (DATE, TOD, DT):
        moment = moment_of(int(value))
        day, clock = str(moment.date()), str(moment.time())
        return f"{type.name}#" + {DATE: day, TOD: clock, DT: f"{day}-{clock}"}[type]
    return f"{type.name}#{shortest_real(value) if type is REAL else value}"


def moment_of(microseconds: int) -> datetime:
    """Moments beyond the years 1 to 9999 are given as the nearest within them."""
    first, last = ((end - EPOCH) // MICROSECOND for end in (datetime.min, datetime.max))
    return EPOCH + min(max(microseconds, first), last) * MICROSECOND


def spell_time(microseconds: int) -> str:
    units = (("s", 10**6), ("ms", 1000), ("us", 1))
    unit, scale = next(each for each in units if not microseconds % each[1])
    return f"T#{microseconds // scale}{unit}"


def spell_string(type: String, text: str) -> str:
    quote = "'" if type.unit is BYTE else '"'

    def escaped(character: str) -> str:
        if character.isprintable():
            return "$" * (character in ("$", quote)) + character
        data, size = type.encode(character), type.unit.size
        return "".join(
            f"${data[n : n + size][::-1].hex().upper()}" for n in range(0, len(data), size)
        )

    return quote + "".join(map(escaped, text)) + quote


def shortest_real(value: float) -> str:
    """The fewest digits that read back as the same 32-bit REAL."""
    candidates = (float(f"{value:.{digits}g}") for digits in range(6, 10))
    fitting = (number for number in candidates if REAL.holds(number))
    return repr(next((n for n in fitting if REAL.pack(n) == REAL.pack(value)), value))
