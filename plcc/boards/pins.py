"""Gives each of a board's pins to one use, and refuses a use that the pin cannot serve."""

from __future__ import annotations

from plcc.boards.board import Board
from plcc.diagnostics import Code, Place, error
from plcc.il.address import parse_address
from plcc.tables import Table

NO_PIN = "none"
ANALOG = "%IW"


class PinUses:
    def __init__(self, board: Board, place: Place) -> None:
        self.board, self.place = board, place
        self.uses: dict[str, str] = {}

    def take_for_addresses(self, table: Table, heading: str) -> dict[str, str | None]:
        assigned: dict[str, str | None] = {}
        for key, text in table.items():
            address = parse_address(key, self.place).text
            if not address.startswith(("%IX", "%QX", ANALOG)):
                cause = f"{heading} has the key {key}, which is no input, output or analogue input"
                remedy = 'write it like "%IX0.0", "%QX0.0" or "%IW0"'
                raise error(Code.PIN, self.place, cause, remedy)
            if address in assigned:
                cause = f"{heading} lists {address} twice"
                raise error(Code.PIN, self.place, cause, "keep one of the two lines")
            if str(text).strip().lower() == NO_PIN:
                assigned[address] = None
            else:
                assigned[address] = self.take(str(text), address, output=address[1] == "Q")
        return assigned

    def take(self, text: str, use: str, output: bool) -> str:
        board, pin = self.board, text.strip().upper()
        able = board.analog if use.startswith(ANALOG) else board.pins
        if pin not in board.pins:
            cause = f"{use} is on {text!r}, but {board.name} has no such pin"
        elif pin in board.reserved:
            cause = f"{use} is on {pin}, which belongs to {board.reserved[pin]}"
        elif output and pin in board.input_only:
            cause = f"{use} is on {pin}, which is no safe output: {board.input_only[pin]}"
        elif pin not in able:
            cause = f"{use} is on {pin}, which is no analogue input"
        elif pin in self.uses:
            cause = f"{self.uses[pin]} and {use} are both on {pin}"
        else:
            self.uses[pin] = use
            return pin
        barred = {*self.uses, *board.reserved, *(board.input_only if output else ())}
        choices = ", ".join(pin for pin in able if pin not in barred)
        remedy = f"give it a pin of its own from {choices}" if choices else "use a larger board"
        raise error(Code.PIN, self.place, cause, remedy)
