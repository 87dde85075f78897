"""Reads machine.toml, and fits a program to the machine that it describes."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated

import msgspec

from plcc.boards import DEFAULT_BOARD, Board
from plcc.boards.pins import ANALOG
from plcc.diagnostics import Code, Place, error, suggest
from plcc.machine.axis import AxisSettings, check_settings, config_values, read_settings
from plcc.machine.axis.model import PWM_HZ
from plcc.machine.axis.scale import Values
from plcc.machine.axis.terminals import Pins, read_pins
from plcc.machine.board_choice import BoardChoice, choose_board
from plcc.machine.wiring import AxisWiring, Wiring, wire
from plcc.tables import Table, check_version, convert, parse_toml

if TYPE_CHECKING:
    from plcc.binary.program import Program

VERSION = 1
BAUD_RATES = (9600, 19200, 38400, 57600, 115200)


class SerialSettings(msgspec.Struct, frozen=True):
    """How the firmware speaks Modbus RTU."""

    unit: Annotated[int, msgspec.Meta(ge=1, le=247)] = 1
    baud: int = 115200


class _TopLevel(msgspec.Struct):
    version: int = VERSION
    board: str = DEFAULT_BOARD
    clock_mhz: float | None = None
    serial: SerialSettings = SerialSettings()
    pins: Table = {}
    axis: Table = {}


@dataclass(frozen=True)
class Machine:
    place: Place
    board: Board
    clock_hz: int
    axes: dict[str, AxisSettings]  # named as in the file
    wiring: Wiring
    serial: SerialSettings
    board_choice: BoardChoice

    @property
    def pwm_period(self) -> int:
        """Timer counts in one PWM period."""
        return self.clock_hz // PWM_HZ

    def axis_settings(self, name: str) -> AxisSettings:
        return self.axes[self._name_in_file(name)]

    def axis_wiring(self, name: str) -> AxisWiring:
        return self.wiring.axes[self._name_in_file(name)]

    def configure(self, program: Program) -> Program:
        """The program with its axes' settings as initial values."""
        values = {
            f"{axis}.{member}": value
            for axis in program.axes
            for member, value in self._axis_values(self._name_in_file(axis)).items()
        }
        declared = {axis.upper() for axis in program.axes}
        for name in self.axes:
            if name.upper() not in declared:
                cause = f"[axis.{name}] describes an axis that the program does not have"
                remedy = f"declare the global {name} : AXIS_REF, or remove [axis.{name}]"
                raise error(Code.AXIS, self.place, cause, remedy)
        return program.with_values(values)

    def wired(self, program: Program) -> dict[str, str]:
        """The pin of each bit address in use that has one."""
        return self._pins_in_use(program, ("%IX", "%QX"))

    def analog(self, program: Program) -> dict[str, str]:
        """The pin of each analogue input in use."""
        return self._pins_in_use(program, (ANALOG,))

    def unwired(self, program: Program) -> list[str]:
        """The input and output addresses in use that have no pin."""
        return [
            address
            for address in program.located
            if address.startswith(("%I", "%Q")) and address not in self.wiring.addresses
        ]

    def _pins_in_use(self, program: Program, kinds: tuple[str, ...]) -> dict[str, str]:
        pins = self.wiring.addresses
        return {at: pins[at] for at in program.located if at in pins and at.startswith(kinds)}

    def _axis_values(self, name: str) -> Values:
        axis, pins = self.axes[name], self.wiring.axes[name].pins
        check_settings(name, axis, self.clock_hz, self.place)
        values = config_values(name, axis, self.clock_hz, self.place)
        return values | {"Config.HasProbe": "probe" in pins}

    def _name_in_file(self, axis: str) -> str:
        for name in self.axes:
            if name.upper() == axis.upper():
                return name
        remedy = f"add [axis.{axis}] and [axis.{axis}.pins] to machine.toml, beside the program"
        cause = f"the program has an axis {axis}, but no machine.toml describes it"
        if self.axes:
            cause = f"the program has an axis {axis}, but the file has only {', '.join(self.axes)}"
        raise error(Code.AXIS, self.place, cause, suggest(axis, self.axes, remedy))


def parse_machine(text: str, file: str, board: str | None = None, stored: str = "") -> Machine:
    """`text` is "" where there is no file. `board` overrides the file's own.

    `stored` is the board choice that a .plcb was built with.
    """
    place = Place(file)
    table = parse_toml(text, place)
    check_version(table, VERSION, place)
    top = convert(table, _TopLevel, "", place)
    if strays := [key for key in top.pins if key in _TopLevel.__struct_fields__]:
        cause = f"{strays[0]} is under [pins], but it is a setting of the whole machine"
        raise error(Code.MACHINE, place, cause, "move it above the first [heading]")
    if top.serial.baud not in BAUD_RATES:
        remedy = f"set serial.baud to one of {', '.join(map(str, BAUD_RATES))}"
        raise error(Code.MACHINE, place, f"the firmware has no {top.serial.baud} baud", remedy)
    chosen, choice = choose_board(board, stored, top.board, place)
    settings, pins = _read_axes(top.axis, place)
    clock_hz = _clock_hz(top.clock_mhz, chosen, place)
    wiring = wire(chosen, top.pins, pins, place)
    return Machine(place, chosen, clock_hz, settings, wiring, top.serial, choice)


def _clock_hz(mhz: float | None, board: Board, place: Place) -> int:
    if mhz is None:
        mhz = board.clocks_mhz[-1]
    if mhz not in board.clocks_mhz:
        remedy = f"set clock_mhz to one of {', '.join(map(str, board.clocks_mhz))}"
        raise error(Code.MACHINE, place, f"{board.name} cannot run at {mhz:g} MHz", remedy)
    return int(mhz) * 1_000_000


def _read_axes(tables: Table, place: Place) -> tuple[dict[str, AxisSettings], dict[str, Pins]]:
    settings: dict[str, AxisSettings] = {}
    pins: dict[str, Pins] = {}
    for name, table in tables.items():
        if not isinstance(table, dict):
            cause = f"[axis] has the setting {name}, which belongs to no axis"
            raise error(Code.MACHINE, place, cause, "name the axis in the heading: [axis.X]")
        if [other.upper() for other in tables].count(name.upper()) > 1:
            cause = f"axis {name} is described twice, in different letter case"
            raise error(Code.MACHINE, place, cause, "spell it one way in all its headings")
        settings[name] = read_settings(name, table, place)
        pins[name] = read_pins(name, table.get("pins", {}), settings[name], place)
    return settings, pins
