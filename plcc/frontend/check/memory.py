"""The PLC's static memory: the process image and the globals."""

from __future__ import annotations

from dataclasses import replace

from plcc.diagnostics import Code
from plcc.frontend.report import problem
from plcc.il.address import Address, parse_address
from plcc.il.spelling import spell_string
from plcc.il.types import (
    BOOL,
    STATIC_AREAS,
    Area,
    Array,
    Elementary,
    Kind,
    Scalar,
    Storage,
    String,
    Type,
    Variable,
    stored_as,
)

MAX_BYTES = 16_000_000  # in any one type or area; an offset has 24 bits
MAX_LOCATED_ELEMENTS = 65_536
MAX_LOCAL_BYTES = 32_000  # in a variable that lasts for one call


def check_size(size: int, what: str, limit: int = MAX_BYTES) -> None:
    if size > limit:
        raise problem(Code.LIMIT, f"{what} takes over {limit:,} bytes", "use smaller arrays")


def allocate(storage: Storage, initial: bytes, alignment: int) -> int:
    check_size(storage.size + len(initial), "this, with the variables before it,")
    return storage.allocate(initial, alignment)


class Memory:
    def __init__(self) -> None:
        self.addresses_overlap = False  # in the dialect, as where %MW1 is half of %MD0
        self.areas = {area: Storage() for area in STATIC_AREAS}
        self.located: dict[str, Variable] = {}  # by address
        self.writes_inputs = False
        self._users: dict[str, str] = {}  # the first variable at each address
        self._strings: dict[str, Variable] = {}
        self._claimed: dict[tuple[Area, int], str] = {}
        self._initialised: dict[str, str] = {}  # who gave each address its initial value

    def allocate(self, initial: bytes, alignment: int) -> int:
        return allocate(self.areas[Area.GLOBAL], initial, alignment)

    def string(self, family: String, text: str) -> Variable:
        """The constant that holds a literal."""
        data = family.encode(text)
        type = replace(family, capacity=max(len(data) // family.unit.size, 1))
        if type.capacity > family.capacity:
            raise problem(
                Code.LIMIT, f"a string holds at most {family.capacity} characters", "split it"
            )
        name, initial = spell_string(type, text), data.ljust(type.size, b"\0")
        if name not in self._strings:
            offset = self.allocate(initial, type.alignment)
            self._strings[name] = Variable(
                name, type, Area.GLOBAL, offset, initial=initial, constant=True, hidden=True
            )
        return self._strings[name]

    def _claim(self, address: Address, type: Elementary) -> None:
        """Each address has a cell of its own, so two that the editor would overlay are refused."""
        first, *rest = map(int, address.text[3:].split("."))
        if address.type is BOOL:
            bits = range(start := 8 * first + rest[0] if rest else first, start + 1)
        else:
            size = 4 if type.kind in Kind.TIME | Kind.DATE else type.size  # as the editor has it
            bits = range(start := 8 * address.type.size * first, start + 8 * size)
        for bit in bits:
            other = self._claimed.setdefault((address.area, bit), address.text)
            if other != address.text:
                cause = f"{address} overlaps {other}, and overlapping addresses are not supported"
                raise problem(Code.ADDRESS, cause, "use one of them, and reach its bits as Word.3")

    def at_address(self, text: str, type: Elementary | None = None) -> Variable:
        """An address has the type of its first variable, or else the bits of its size."""
        address = parse_address(text)
        if address.text not in self.located:
            if self.addresses_overlap:
                self._claim(address, type or address.type)
            type = type or address.type
            offset = allocate(self.areas[address.area], type.initial, type.size)
            self.located[address.text] = Variable(address.text, type, address.area, offset)
        return self.located[address.text]

    def locate(self, name: str, text: str, type: Type, initial: bytes) -> Variable:
        """Variables at one address share one cell."""
        address = parse_address(text)
        if isinstance(type, Array) and isinstance(type.element, Scalar):
            return self._locate_array(name, address, type, initial)
        same_size = type.size == address.type.size and (type is BOOL) == (address.type is BOOL)
        spreads = self.addresses_overlap and address.area is Area.MEMORY  # over the next addresses
        if not (
            isinstance(type, Scalar)
            and (same_size or (spreads and BOOL not in (type, address.type)))
        ):
            cause = f"{name} is {type.name}, but {address} holds a {address.type.name}"
            remedy = "use X for BOOL, B for 8 bits, W for 16, D for 32 and L for 64"
            raise problem(Code.ADDRESS, cause, remedy)
        self._users.setdefault(address.text, name)
        cell = self.at_address(text, stored_as(type))
        if cell.type.size != type.size:
            cause = f"{name} and {self._users[address.text]} are at {address}, but differ in size"
            raise problem(Code.ADDRESS, cause, "give them different addresses")
        if any(initial):
            data, span = self.areas[cell.area].data, slice(cell.offset, cell.offset + type.size)
            first = self._initialised.setdefault(address.text, name)
            if any(data[span]) and data[span] != initial:
                cause = f"{first} and {name} are both at {address}, with different initial values"
                raise problem(Code.ADDRESS, cause, "give them one value, or different addresses")
            data[span] = initial
        return replace(cell, name=name, type=type, initial=initial, address=address.text)

    def _locate_array(self, name: str, address: Address, type: Array, initial: bytes) -> Variable:
        """Its elements take one address after another."""
        size, cells = type.element.size, list[Variable]()
        check_size(type.count, "a located array", MAX_LOCATED_ELEMENTS)
        for index in range(type.count):
            text = address.plus(index)
            if text in self.located:
                cause = f"{name} covers {text}, which {self._users.get(text, 'the code')} also uses"
                raise problem(Code.ADDRESS, cause, f"use the element of {name} for it")
            element = f"{name}[{type.low + index}]"
            cells.append(
                self.locate(element, text, type.element, initial[index * size : (index + 1) * size])
            )
        return replace(cells[0], name=name, type=type, initial=initial)
