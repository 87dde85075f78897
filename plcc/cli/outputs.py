"""What commands share: checks of their outputs, progress bars and tables."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from plcc.diagnostics import Code, Place, error

if TYPE_CHECKING:
    from rich.progress import Progress

PICTURES = (".png", ".svg", ".pdf")


def picture(_context: click.Context, _option: click.Parameter, path: Path | None) -> Path | None:
    """The callback of an option that names a plot."""
    if path and path.suffix.lower() not in PICTURES:
        raise click.BadParameter(f"it must end in one of {', '.join(PICTURES)}")
    return path


def check_outputs(outputs: Iterable[Path | None], inputs: Iterable[Path | None]) -> None:
    """Before the work, which may be long."""
    taken = {path.resolve() for path in inputs if path}
    for path in filter(None, outputs):
        if path.resolve() in taken:
            cause = "this output would replace another file of the command"
            raise error(Code.FILE, Place(str(path)), cause, "give it a name of its own")
        if path.is_dir() or not path.parent.is_dir():
            cause = "it is a folder" if path.is_dir() else "its folder does not exist"
            raise error(Code.FILE, Place(str(path)), cause, "name a file in an existing folder")
        taken.add(path.resolve())


def progress_bars() -> Progress:
    """A context manager. The bars show on a terminal only, and vanish at the end."""
    from rich.console import Console
    from rich.progress import Progress

    console = Console(stderr=True)
    return Progress(console=console, transient=True, disable=not console.is_terminal)


def print_table(rows: Sequence[Sequence[object]]) -> None:
    """The first column to the left, and the others to the right."""
    cells = [[str(cell) for cell in row] for row in rows]
    first, *widths = (max(map(len, column)) for column in zip(*cells, strict=True))
    for name, *row in cells:
        print("  ".join([name.ljust(first), *map(str.rjust, row, widths)]))
