"""Which pin and timer serves each address and each terminal of an axis."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

from plcc.boards import Board
from plcc.boards.pins import PinUses
from plcc.diagnostics import Code, Place, error
from plcc.machine.axis.terminals import CAPTURED, COUNTED, OUTPUTS, Pins
from plcc.tables import Table


class Channel(NamedTuple):
    timer: str
    number: int  # 1 to 4


@dataclass(frozen=True)
class AxisWiring:
    pins: Pins
    channels: dict[str, Channel]  # of the terminals that a timer serves


@dataclass(frozen=True)
class Wiring:
    addresses: dict[str, str]  # canonical address -> pin
    axes: dict[str, AxisWiring]


def wire(board: Board, addresses: Table, axes: dict[str, Pins], place: Place) -> Wiring:
    """Hand out the pins that the file asks for, then the board's defaults that are still free."""
    pins = PinUses(board, place)
    axis_pins = {
        name: {
            key: pins.take(text, f"axis.{name}.pins.{key}", output=key in OUTPUTS)
            for key, text in table.items()
        }
        for name, table in axes.items()
    }
    assigned = pins.take_for_addresses(addresses, "[pins]")
    defaults = {address: pin for address, pin in board.default_pins.items() if pin not in pins.uses}

    timers = _Timers(board, place)
    inputs = {name: timers.take_encoder(name, table) for name, table in axis_pins.items()}
    return Wiring(
        {address: pin for address, pin in (defaults | assigned).items() if pin},
        {
            name: AxisWiring(table, inputs[name] | timers.take_output(name, table))
            for name, table in axis_pins.items()
        },
    )


class _Timers:
    """An encoder or a step output needs a whole timer; PWM outputs can share one."""

    def __init__(self, board: Board, place: Place) -> None:
        self.place = place
        self.timers = board.timers
        self.reserved = board.reserved
        self.uses: dict[str, str] = {}  # timer -> what it does
        self.shared: set[str] = set()

    def take_encoder(self, axis: str, pins: Pins) -> dict[str, Channel]:
        wanted = {key: pins[key] for key in (*COUNTED, *CAPTURED) if key in pins}
        if not wanted:
            return {}
        a, b, *captured = wanted.values()
        # From the last, since TIM5 has the pins of TIM2 and leaves that free for an output.
        for timer, channels in reversed(self.timers.items()):
            if (a, b) == channels[:2] and set(captured) <= set(channels[2:]):
                self.uses[timer] = f"counts the encoder of axis {axis}"
                return {key: self._channel(timer, pin) for key, pin in wanted.items()}
        choices = dict.fromkeys(
            f"{first}, {second} and {third} or {fourth}"
            for first, second, third, fourth in self.timers.values()
            if self.reserved.keys().isdisjoint((first, second, third, fourth))
        )
        cause = (
            f"axis {axis} has {', '.join(f'{key} on {pin}' for key, pin in wanted.items())}, "
            "which are not channels 1, 2 and 3 or 4 of one timer"
        )
        raise error(Code.PIN, self.place, cause, f"use, in this order: {'; or '.join(choices)}")

    def take_output(self, axis: str, pins: Pins) -> dict[str, Channel]:
        key = "pwm" if "pwm" in pins else "step"
        pin, sharing = pins[key], self.shared if key == "pwm" else set()
        free = [timer for timer in self.timers if timer in sharing or timer not in self.uses]
        for timer in free:
            if pin in self.timers[timer]:
                self.uses[timer] = f"makes the {key} output of axis {axis}"
                sharing.add(timer)
                return {key: self._channel(timer, pin)}
        busy = [f"{timer} {use}" for timer, use in self.uses.items() if pin in self.timers[timer]]
        reason = f"but its timer {' and '.join(busy)}" if busy else "which no timer drives"
        choices = [pin for timer in free for pin in self.timers[timer] if pin not in self.reserved]
        remedy = f"put {key} on one of {', '.join(dict.fromkeys(choices))}"
        cause = f"axis {axis} has {key} on {pin}, {reason}"
        raise error(Code.PIN, self.place, cause, remedy if choices else "use a larger board")

    def _channel(self, timer: str, pin: str) -> Channel:
        return Channel(timer, self.timers[timer].index(pin) + 1)
