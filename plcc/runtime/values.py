"""PLC values as Python has them: TIME in ms, dates as datetime's, enumerations by name."""

from __future__ import annotations

from collections.abc import Callable
from datetime import date, datetime, time, timedelta
from functools import partial
from struct import Struct
from typing import Any, SupportsFloat

from plcc.binary.symbols import Cell
from plcc.il.spelling import EPOCH, MICROSECOND, moment_of
from plcc.il.types import BOOL, DATE, DT, TIME, TOD, Enumeration, String, stored_as

_FROM_MICROSECONDS: dict[object, Callable[[int], object]] = {
    TIME: lambda value: value / 1000,
    DATE: lambda value: moment_of(value).date(),
    TOD: lambda value: moment_of(value).time(),
    DT: moment_of,
}


def reader(cell: Cell, memory: memoryview) -> Callable[[], Any]:
    """Made once for each name, since tests read the same few after every scan."""
    type, offset = cell.type, cell.offset
    if isinstance(type, String):
        return lambda: cell.unpack(memory)
    if type is BOOL:
        return lambda: memory[offset] != 0
    unpack = Struct("<" + stored_as(type).format).unpack_from
    convert = type.name_of if isinstance(type, Enumeration) else _FROM_MICROSECONDS.get(type)
    if convert:
        return lambda: convert(unpack(memory, offset)[0])
    return lambda: unpack(memory, offset)[0]


def packer(cell: Cell) -> Callable[[object], bytes]:
    """Made once for each name. Most writes are of a switch, and these are packed beforehand."""
    if cell.type is not BOOL:
        return partial(packed, cell)
    off, on = cell.pack(False), cell.pack(True)
    return lambda value: on if value is True else off if value is False else cell.pack(value)


def packed(cell: Cell, value: object) -> bytes:
    is_time = cell.type in _FROM_MICROSECONDS
    return cell.pack(_in_microseconds(value, cell.type) if is_time else value)


def _in_microseconds(value: object, type: object) -> object:
    """None where `value` is no value of that type."""
    match value:
        case timedelta() if type is TIME:
            return value // MICROSECOND
        case int() if type is TIME:
            return value * 1000
        case SupportsFloat() if type is TIME:
            return round(float(value) * 1000, 3)
        case datetime(tzinfo=None) if type is DT:
            return (value - EPOCH) // MICROSECOND
        case date() if type is DATE:
            return (datetime.combine(value, time()) - EPOCH) // MICROSECOND
        case time(tzinfo=None) if type is TOD:
            return (datetime.combine(EPOCH, value) - EPOCH) // MICROSECOND
    return None
