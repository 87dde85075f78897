"""Which board a program is for, and the copy of a user's board file that a .plcb carries."""

from __future__ import annotations

from pathlib import Path
from typing import NamedTuple

from plcc.boards import Board, is_board_file, load_board, parse_board
from plcc.diagnostics import Place
from plcc.files import read_text


class BoardChoice(NamedTuple):
    """A .plcb stores it as one text, with a line for each of the first two."""

    option: str = ""  # what --board said
    file: str = ""  # the name of the user's own board file
    text: str = ""  # and what was in it

    def __str__(self) -> str:
        return "\n".join(self) if self.file else self.option


def choose_board(
    option: str | None, stored: str, in_machine: str, place: Place
) -> tuple[Board, BoardChoice]:
    """The board of --board, else that of the --board that a .plcb stored, else machine.toml's."""
    built = BoardChoice(*stored.split("\n", 2))
    chosen = option or built.option
    name = chosen or in_machine
    if not is_board_file(name):
        return load_board(name, Place() if chosen else place), BoardChoice(chosen)
    path = Path(name) if chosen else Path(place.file).parent / name
    # A stored --board was a path from wherever the build ran, so it is never looked up again.
    copied = not option and built.file == path.name and (chosen or not path.exists())
    text = built.text if copied else read_text(path)
    return parse_board(text, path), BoardChoice(chosen and path.name, path.name, text)
