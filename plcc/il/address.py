"""Direct addresses such as %IX0.0."""

from __future__ import annotations

import re
from typing import NamedTuple

from plcc.diagnostics import Code, Place, error
from plcc.il.types import BOOL, BYTE, DWORD, LWORD, WORD, Area, Elementary

_AREAS = {"I": Area.INPUT, "Q": Area.OUTPUT, "M": Area.MEMORY}
_SIZES = {"X": BOOL, "B": BYTE, "W": WORD, "D": DWORD, "L": LWORD}
_ADDRESS = re.compile(r"%([IQM])([XBWDL]?)([0-9]{1,9}(?:\.[0-9]{1,9})*)")


class Address(NamedTuple):
    text: str  # the canonical spelling
    area: Area
    type: Elementary

    def __str__(self) -> str:
        return self.text

    def plus(self, steps: int) -> str:
        """The address of the same size that is `steps` further on."""
        *head, last = map(int, self.text[3:].split("."))
        bits = self.type is BOOL and len(head) == 1
        numbers = divmod(8 * head[0] + last + steps, 8) if bits else (*head, last + steps)
        return self.text[:3] + ".".join(map(str, numbers))


def parse_address(text: str, place: Place = Place()) -> Address:
    """`%m0.01` is `%MX0.1`. Addresses that differ in canonical spelling never overlap."""
    match = _ADDRESS.fullmatch(text.strip().upper())
    if not match:
        remedy = "write it like %IX0.0, %QW3 or %MD10"
        raise error(Code.ADDRESS, place, f"{text} is not an address", remedy)
    area, size, numbers = match[1], match[2] or "X", [int(n) for n in match[3].split(".")]
    if size == "X" and len(numbers) == 2 and numbers[1] > 7:
        byte, bit = divmod(numbers[0] * 8 + numbers[1], 8)
        cause = f"{text} names bit {numbers[1]}, but bits run from 0 to 7"
        raise error(Code.ADDRESS, place, cause, f"carry on in a later byte: %{area}X{byte}.{bit}")
    return Address(f"%{area}{size}{'.'.join(map(str, numbers))}", _AREAS[area], _SIZES[size])
