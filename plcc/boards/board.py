"""What a board file says: memory, clock, pins and timers."""

from __future__ import annotations

import tomllib
from pathlib import Path

import msgspec

from plcc.diagnostics import Code, Place, error, suggest

DEFAULT_BOARD = "bluepill"
FOLDER = Path(__file__).parent


class Board(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    name: str
    chip: str
    flash_kib: int
    ram_kib: int
    crystal_mhz: int
    max_clock_mhz: int
    ports: dict[str, list[int]]  # port letter -> the pin numbers that the package has
    reserved: dict[str, str]  # pin -> what it belongs to
    input_only: dict[str, str]  # pin -> why it is no safe output
    timers: dict[str, tuple[str, str, str, str]]  # timer -> the pins of channels 1 to 4
    default_pins: dict[str, str]  # address -> pin

    @property
    def pins(self) -> list[str]:
        return [f"P{port}{number}" for port, numbers in self.ports.items() for number in numbers]

    @property
    def clocks_mhz(self) -> range:
        """The crystal itself, and its multiples through the PLL."""
        return range(self.crystal_mhz, self.max_clock_mhz + 1, self.crystal_mhz)


def board_names() -> list[str]:
    return sorted(path.stem for path in FOLDER.glob("*.toml"))


def load_board(name: str, place: Place) -> Board:
    known, stem = board_names(), name.strip().lower()
    if stem not in known:
        remedy = suggest(name, known, f"use one of {', '.join(known)}")
        raise error(Code.BOARD, place, f"there is no board called {name!r}", remedy)
    facts = tomllib.loads((FOLDER / f"{stem}.toml").read_text(encoding="utf-8"))
    return msgspec.convert({"name": stem, **facts}, Board)
