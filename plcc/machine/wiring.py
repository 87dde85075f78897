"""Which pin and timer serves each address and each terminal of an axis."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

import msgspec

from plcc.boards import Board
from plcc.diagnostics import Code, Place, PlccError, error
from plcc.il.address import parse_address
from plcc.machine.tables import Table

NO_PIN = "none"
AXIS_OUTPUTS = ("pwm", "direction", "enable", "brake")


class AxisPins(msgspec.Struct, frozen=True):
    """An [axis.X.pins] table."""

    pwm: str
    direction: str
    enable: str
    encoder_a: str
    encoder_b: str
    index: str
    home: str
    limit1_negative: str
    limit1_positive: str
    limit2_negative: str
    limit2_positive: str
    brake: str | None = None
    release: str | None = None


class Channel(NamedTuple):
    timer: str
    number: int  # 1 to 4


@dataclass(frozen=True)
class AxisWiring:
    pins: dict[str, str]  # key of AxisPins -> pin; an unwired terminal is left out
    pwm: Channel
    index: Channel  # channels 1 and 2 of the same timer count the encoder


@dataclass(frozen=True)
class Wiring:
    addresses: dict[str, str]  # canonical address -> pin
    axes: dict[str, AxisWiring]


def wire(board: Board, addresses: Table, axes: dict[str, AxisPins], place: Place) -> Wiring:
    """Hand out the pins that the file asks for, then the board's defaults that are still free."""
    pins = _Pins(board, place)
    axis_pins = {name: pins.take_for_axis(name, table) for name, table in axes.items()}
    assigned = pins.take_for_addresses(addresses)
    defaults = {address: pin for address, pin in board.default_pins.items() if pin not in pins.uses}

    timers = _Timers(board, place)
    indexes = {name: timers.take_encoder(name, table) for name, table in axis_pins.items()}
    return Wiring(
        {address: pin for address, pin in (defaults | assigned).items() if pin},
        {
            name: AxisWiring(table, timers.take_pwm(name, table["pwm"]), indexes[name])
            for name, table in axis_pins.items()
        },
    )


class _Pins:
    """Gives each of a board's pins to one use."""

    def __init__(self, board: Board, place: Place) -> None:
        self.board, self.place = board, place
        self.uses: dict[str, str] = {}

    def take_for_axis(self, name: str, table: AxisPins) -> dict[str, str]:
        return {
            key: self._take(text, f"axis.{name}.pins.{key}", output=key in AXIS_OUTPUTS)
            for key, text in msgspec.structs.asdict(table).items()
            if text is not None
        }

    def take_for_addresses(self, table: Table) -> dict[str, str | None]:
        assigned: dict[str, str | None] = {}
        for key, text in table.items():
            address = parse_address(key, self.place).text
            if not address.startswith(("%IX", "%QX")):
                cause = f"[pins] has the key {key}, which is not an input or output bit"
                raise error(Code.PIN, self.place, cause, 'write it like "%IX0.0" or "%QX0.0"')
            if address in assigned:
                cause = f"[pins] lists {address} twice"
                raise error(Code.PIN, self.place, cause, "keep one of the two lines")
            if str(text).strip().lower() == NO_PIN:
                assigned[address] = None
            else:
                assigned[address] = self._take(str(text), address, output=address[1] == "Q")
        return assigned

    def _take(self, text: str, use: str, output: bool) -> str:
        board, pin = self.board, text.strip().upper()
        if pin not in board.pins:
            cause = f"{use} is on {text!r}, but {board.name} has no such pin"
        elif pin in board.reserved:
            cause = f"{use} is on {pin}, which belongs to {board.reserved[pin]}"
        elif output and pin in board.input_only:
            cause = f"{use} is on {pin}, which is no safe output: {board.input_only[pin]}"
        elif pin in self.uses:
            cause = f"{self.uses[pin]} and {use} are both on {pin}"
        else:
            self.uses[pin] = use
            return pin
        barred = {*self.uses, *board.reserved, *(board.input_only if output else ())}
        choices = ", ".join(pin for pin in board.pins if pin not in barred)
        remedy = f"give it a pin of its own from {choices}" if choices else "use a larger board"
        raise error(Code.PIN, self.place, cause, remedy)


class _Timers:
    """An encoder needs a whole timer; PWM outputs can share one."""

    def __init__(self, board: Board, place: Place) -> None:
        self.place = place
        self.timers = board.timers
        self.reserved = board.reserved
        self.encoders: dict[str, str] = {}  # timer -> axis

    def take_encoder(self, axis: str, pins: dict[str, str]) -> Channel:
        a, b, index = pins["encoder_a"], pins["encoder_b"], pins["index"]
        for timer, channels in self.timers.items():
            if (a, b) == channels[:2] and index in channels[2:]:
                self.encoders[timer] = axis
                return Channel(timer, channels.index(index) + 1)
        choices = dict.fromkeys(
            f"{first}, {second} and {third} or {fourth}"
            for first, second, third, fourth in self.timers.values()
            if self.reserved.keys().isdisjoint((first, second, third, fourth))
        )
        cause = (
            f"axis {axis} has encoder_a on {a}, encoder_b on {b} and index on {index}, "
            "which are not channels 1, 2 and 3 or 4 of one timer"
        )
        raise error(Code.PIN, self.place, cause, f"use, in this order: {'; or '.join(choices)}")

    def take_pwm(self, axis: str, pin: str) -> Channel:
        candidates = [timer for timer, channels in self.timers.items() if pin in channels]
        for timer in candidates:
            if timer not in self.encoders:
                return Channel(timer, self.timers[timer].index(pin) + 1)
        if not candidates:
            raise self._no_pwm(f"axis {axis} has pwm on {pin}, which no timer drives")
        timer = candidates[0]
        raise self._no_pwm(
            f"axis {axis} has pwm on {pin}, "
            f"but its timer {timer} counts the encoder of axis {self.encoders[timer]}"
        )

    def _no_pwm(self, cause: str) -> PlccError:
        free = (channels for timer, channels in self.timers.items() if timer not in self.encoders)
        pins = dict.fromkeys(pin for row in free for pin in row if pin not in self.reserved)
        return error(Code.PIN, self.place, cause, f"put pwm on one of {', '.join(pins)}")
