"""plcc boards and plcc ports."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import click

from plcc.diagnostics import Place

if TYPE_CHECKING:
    from plcc.boards import Board


@click.command()
@click.argument("name", required=False)
def boards(name: str | None) -> None:
    """List the boards, or print the pin map of one. NAME may be a .toml file of your own."""
    from plcc.boards import board_names, load_board

    listed = [load_board(each, Place()) for each in ([name] if name else board_names())]
    _print_table([("board", "chip", "flash", "RAM", "crystal", "clock"), *map(_facts, listed)])
    print()
    if name:
        rows = [_pin_row(listed[0], pin) for pin in listed[0].pins]
        _print_table([("pin", "default", "analogue", "timers", "note"), *rows])
    else:
        print("`plcc boards NAME` prints the pins. --board also takes a .toml file of your own.")


@click.command()
def ports() -> None:
    """List this computer's serial ports, USB adapters first. None is opened."""
    from serial.tools.list_ports import comports

    found = sorted(comports(), key=lambda port: (port.vid is None, port))
    rows = [
        (port.device, port.description.replace("n/a", ""), port.hwid if port.vid else "")
        for port in found
    ]
    if rows:
        _print_table([("port", "description", "USB"), *rows])
    if all(port.vid is None for port in found):
        print("No USB serial adapter is plugged in. `plcc virtual-board` needs no hardware.")


def _facts(board: Board) -> tuple[str, ...]:
    sizes = (f"{kib} KiB" for kib in (board.flash_kib, board.ram_kib))
    speeds = (f"{mhz} MHz" for mhz in (board.crystal_mhz, board.clocks_mhz[-1]))
    return board.name, board.chip, *sizes, *speeds


def _pin_row(board: Board, pin: str) -> tuple[str, ...]:
    if pin in board.reserved:
        return pin, "", "", "", f"reserved for {board.reserved[pin]}"
    return (
        pin,
        "".join(address for address, wired in board.default_pins.items() if wired == pin),
        "yes" if pin in board.analog else "",
        ", ".join(
            f"{timer} channel {pins.index(pin) + 1}"
            for timer, pins in board.timers.items()
            if pin in pins
        ),
        f"input only: {board.input_only[pin]}" if pin in board.input_only else "",
    )


def _print_table(rows: Sequence[Sequence[str]]) -> None:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        print("  ".join(map(str.ljust, row, widths)).rstrip())
