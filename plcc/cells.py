"""How people and spreadsheets separate the cells of a CSV file, and spell numbers in them."""

from __future__ import annotations

import re
from collections.abc import Callable

DELIMITERS = "\t;|,"  # the comma comes last, since it is also a decimal mark
NUMBER = re.compile(r"[-+]?([0-9]{1,40}\.?[0-9]{0,40}|\.[0-9]{1,40})(E[-+]?[0-9]{1,3})?")
THOUSANDS_OR_DECIMALS = re.compile(r"[-+\N{MINUS SIGN}]?[1-9][0-9]{0,2}([.,])[0-9]{3}")


def usual_decimal_mark(delimiter: str) -> str:
    """Empty for semicolons, which come with either mark."""
    return "" if delimiter == ";" else "."


def plain_spelling(text: str, decimal_mark: str, bad: Callable[[str, str], Exception]) -> str:
    """A number as `NUMBER` matches it. 1,234 is refused unless its mark is `decimal_mark`."""
    if (doubt := THOUSANDS_OR_DECIMALS.fullmatch(text)) and doubt[1] != decimal_mark:
        raise bad(f"{text} could have thousands or decimals", "drop the separator, or add a 0")
    return text.upper().replace("\N{MINUS SIGN}", "-").replace(",", ".")
