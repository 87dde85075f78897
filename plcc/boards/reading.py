"""Reads board files: those in this folder, and a user's own."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import msgspec

from plcc.boards.board import Board
from plcc.boards.chips import CHIPS
from plcc.boards.pins import ANALOG, PinUses
from plcc.diagnostics import Code, Place, PlccError, error, suggest
from plcc.files import read_text
from plcc.tables import Table, check_version, convert, parse_toml

DEFAULT_BOARD = "bluepill"
FOLDER = Path(__file__).parent
VERSION = 1
PART_NUMBER = len("STM32F103C8")  # what follows is the package's shape and the temperature range


class _File(msgspec.Struct):
    chip: str
    crystal_mhz: Annotated[int, msgspec.Meta(ge=4, le=16)]
    version: int = VERSION
    reserved: dict[str, str] = {}
    input_only: dict[str, str] = {}
    default_pins: Table = {}


def board_names() -> list[str]:
    return sorted(path.stem for path in FOLDER.glob("*.toml"))


def is_board_file(name: str) -> bool:
    return name.lower().endswith(".toml")


def load_board(name: str, place: Place) -> Board:
    """`name` is that of a built-in board, or the path of a .toml file."""
    path = Path(name) if is_board_file(name) else _built_in(name, place)
    return parse_board(read_text(path), path)


def parse_board(text: str, path: Path) -> Board:
    place = Place(str(path))
    try:
        return _board(path.stem, _settings(text, place), place)
    except PlccError as failure:
        raise PlccError(*(replace(each, code=Code.BOARD) for each in failure.diagnostics)) from None


def _built_in(name: str, place: Place, otherwise: str = ", or a .toml file of your own") -> Path:
    known, stem = board_names(), name.strip().lower()
    if stem not in known:
        remedy = suggest(name, known, f"use one of {', '.join(known)}{otherwise}")
        raise error(Code.BOARD, place, f"there is no board called {name!r}", remedy)
    return FOLDER / f"{stem}.toml"


def _settings(text: str, place: Place) -> _File:
    """A key or a table of the file replaces the one of the board that it is based on."""
    table = parse_toml(text, place)
    check_version(table, VERSION, place)
    for heading, inner in table.items():
        for key in ("based_on", *_File.__struct_fields__):
            if isinstance(inner, dict) and key in inner:
                cause = f"{key} is under [{heading}], but it is a setting of the whole board"
                raise error(Code.BOARD, place, cause, "move it above the first [heading]")
    if "based_on" in table:
        base = parse_toml(read_text(_built_in(str(table["based_on"]), place, "")), place)
        # A built-in board's reserved pins are facts of its circuit, so the file only adds to them.
        for heading in ("reserved", "input_only"):
            if isinstance(table.get(heading), dict):
                table[heading] = base.get(heading, {}) | table[heading]
        table = base | table
    remedy = 'write chip = "STM32F103RC" and crystal_mhz = 8, or based_on = "bluepill"'
    return convert(table, _File, "", place, ("based_on",), remedy)


def _board(name: str, file: _File, place: Place) -> Board:
    part = file.chip.strip().upper()[:PART_NUMBER]
    if part not in CHIPS:
        cause = f"the firmware does not run on the chip {file.chip!r}"
        raise error(Code.BOARD, place, cause, f"use one of {', '.join(CHIPS)}")
    chip = CHIPS[part]

    def by_pin(table: dict[str, str], heading: str) -> dict[str, str]:
        for pin in table:
            if pin.strip().upper() not in chip.pins:
                cause = f"{heading} lists {pin}, but the {part} has no such pin"
                raise error(Code.BOARD, place, cause, 'write it like PC13 = "the LED"')
        return {pin.strip().upper(): reason for pin, reason in table.items()}

    board = Board(
        name=name,
        chip=part,
        chip_id=chip.die.chip_id,
        flash_kib=chip.flash_kib,
        page_bytes=chip.die.page_bytes,
        ram_kib=chip.ram_kib,
        crystal_mhz=file.crystal_mhz,
        max_clock_mhz=chip.die.max_clock_mhz,
        ports=chip.package.ports,
        pins=chip.pins,
        reserved=chip.reserved | by_pin(file.reserved, "[reserved]"),
        input_only=chip.input_only | by_pin(file.input_only, "[input_only]"),
        timers=chip.timers,
        analog=chip.analog,
        default_pins={},
    )
    defaults = PinUses(board, place).take_for_addresses(file.default_pins, "[default_pins]")
    for address in defaults:
        if address.startswith(ANALOG):
            cause = f"[default_pins] lists {address}, but analogue inputs have no default pins"
            raise error(Code.BOARD, place, cause, "move it to [pins] in machine.toml")
    return replace(board, default_pins={address: pin for address, pin in defaults.items() if pin})
