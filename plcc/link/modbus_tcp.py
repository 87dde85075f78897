"""A Modbus TCP server on a simulated PLC's memory, with the firmware's map and exceptions."""

from __future__ import annotations

import asyncio
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from pymodbus.constants import ExcCodes
from pymodbus.server import ModbusTcpServer
from pymodbus.simulator import SimData, SimDevice
from pymodbus.simulator.simcore import SimCore

from plcc.binary.program import Program
from plcc.binary.registers import Table, register_map
from plcc.binary.symbols import Cell
from plcc.diagnostics import Code, Place, error

ANY_UNIT = 0
COIL_WRITES = (5, 15)  # any other write is to holding registers
NUMBERS = 1 << 16  # in a table

Memory = Callable[[], memoryview]
Write = Callable[[Cell, bytes], None]


class _Item(NamedTuple):
    """One coil or register."""

    cell: Cell
    word: int  # among its cell's, from the highest word
    of: int


class _Tables(SimCore):
    """What pymodbus calls. Nothing in it awaits, so no scan can come in the middle of a request."""

    def __init__(self, program: Program, memory: Memory, write: Write) -> None:
        super().__init__(SimDevice(ANY_UNIT, [SimData(0)]))
        self._memory, self._write = memory, write
        self._items = {
            (run.table, run.first + index): _Item(program.located[address], index, run.items)
            for address, run in register_map(program).items()
            for index in range(run.items)
        }

    async def async_getValues(
        self, device_id: int, func_code: int, address: int, count: int = 1
    ) -> Any:
        items, memory = self._span(func_code, address, count), self._memory()
        if not any(items) or address + count > NUMBERS:
            return ExcCodes.ILLEGAL_ADDRESS
        values = [_value(item, memory) if item else 0 for item in items]
        return list(map(bool, values)) if _table(func_code) <= Table.DISCRETE_INPUTS else values

    async def async_setValues(
        self, device_id: int, func_code: int, address: int, values: Sequence[int]
    ) -> Any:
        """All of it, or none."""
        items = [item for item in self._span(func_code, address, len(values)) if item]
        if len(items) < len(values) or items[0].word or items[-1].word + 1 < items[-1].of:
            return ExcCodes.ILLEGAL_ADDRESS
        numbers: dict[Cell, int] = {}
        for item, value in zip(items, values, strict=True):
            numbers[item.cell] = numbers.get(item.cell, 0) << 16 | value
        if any(number >> 8 * cell.size for cell, number in numbers.items()):
            return ExcCodes.ILLEGAL_VALUE
        if any(cell.constant for cell in numbers):
            return ExcCodes.ILLEGAL_ADDRESS
        for cell, number in numbers.items():
            self._write(cell, number.to_bytes(cell.size, "little"))
        return None

    def _span(self, function: int, first: int, count: int) -> list[_Item | None]:
        table = _table(function)
        return [self._items.get((table, number)) for number in range(first, first + count)]


def _table(function: int) -> Table:
    if function <= max(Table):
        return Table(function)
    return Table.COILS if function in COIL_WRITES else Table.HOLDING_REGISTERS


def _value(item: _Item, memory: memoryview) -> int:
    cell = item.cell
    whole = int.from_bytes(memory[cell.offset : cell.offset + cell.size], "little")
    return whole >> 16 * (item.of - 1 - item.word) & 0xFFFF


class ModbusServer:
    """It has no thread: requests are answered only in `serve`, which is called between scans."""

    def __init__(
        self, program: Program, memory: Memory, write: Write, address: tuple[str, int]
    ) -> None:
        self._runner = asyncio.Runner()
        try:
            self._server = self._runner.run(_listen(_Tables(program, memory, write), address))
        except (OSError, UnicodeError) as problem:
            self._runner.close()
            cause = f"cannot serve Modbus TCP there: {getattr(problem, 'strerror', problem)}"
            remedy = "give an address of this computer, and a free port above 1023"
            raise error(Code.PORT, Place(":".join(map(str, address))), cause, remedy) from None
        self.host, self.port = self._server.transport.sockets[0].getsockname()[:2]

    def serve(self, seconds: float) -> None:
        self._runner.run(asyncio.sleep(seconds))

    def close(self) -> None:
        self._runner.run(self._server.shutdown())
        self._runner.close()


async def _listen(tables: _Tables, address: tuple[str, int]) -> Any:
    server: Any = ModbusTcpServer(SimDevice(ANY_UNIT, [SimData(0)]), address=address)
    server.context = tables
    server.transport = await server.call_create()  # `listen` would only log why this fails
    server.is_listener = True
    return server
