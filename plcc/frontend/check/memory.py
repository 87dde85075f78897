"""The PLC's static memory: the process image and the globals."""

from __future__ import annotations

from dataclasses import replace

from plcc.diagnostics import Code
from plcc.frontend.report import problem
from plcc.il.address import parse_address
from plcc.il.types import BOOL, STATIC_AREAS, Area, Elementary, Storage, Type, Variable

MAX_BYTES = 16_000_000  # in any one type or area; an offset has 24 bits
MAX_LOCAL_BYTES = 32_000  # in a variable that lasts for one call


def check_size(size: int, what: str, limit: int = MAX_BYTES) -> None:
    if size > limit:
        raise problem(Code.LIMIT, f"{what} takes over {limit:,} bytes", "use smaller arrays")


def allocate(storage: Storage, initial: bytes, alignment: int) -> int:
    check_size(storage.size + len(initial), "this, with the variables before it,")
    return storage.allocate(initial, alignment)


class Memory:
    def __init__(self) -> None:
        self.areas = {area: Storage() for area in STATIC_AREAS}
        self.located: dict[str, Variable] = {}  # by address
        self.writes_inputs = False
        self._initialised: dict[str, str] = {}  # who gave each address its initial value

    def allocate(self, initial: bytes, alignment: int) -> int:
        return allocate(self.areas[Area.GLOBAL], initial, alignment)

    def at_address(self, text: str, type: Elementary | None = None) -> Variable:
        """An address has the type of its first variable, or else the bits of its size."""
        address = parse_address(text)
        if address.text not in self.located:
            type = type or address.type
            offset = allocate(self.areas[address.area], type.initial, type.size)
            self.located[address.text] = Variable(address.text, type, address.area, offset)
        return self.located[address.text]

    def locate(self, name: str, text: str, type: Type, initial: bytes) -> Variable:
        """Variables at one address share one cell."""
        address = parse_address(text)
        same_size = type.size == address.type.size and (type is BOOL) == (address.type is BOOL)
        if not (isinstance(type, Elementary) and same_size):
            cause = f"{name} is {type.name}, but {address} holds a {address.type.name}"
            remedy = "use X for BOOL, B for 8 bits, W for 16, D for 32 and L for 64"
            raise problem(Code.ADDRESS, cause, remedy)
        cell = self.at_address(text, type)
        if initial != type.initial:
            data, span = self.areas[cell.area].data, slice(cell.offset, cell.offset + type.size)
            first = self._initialised.setdefault(address.text, name)
            if any(data[span]) and data[span] != initial:
                cause = f"{first} and {name} are both at {address}, with different initial values"
                raise problem(Code.ADDRESS, cause, "give them one value, or different addresses")
            data[span] = initial
        return replace(cell, name=name, type=type, initial=initial, address=address.text)
