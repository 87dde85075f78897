"""The options that commands share."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Option

if TYPE_CHECKING:
    from plcc.toolchain import Project

Sources = Annotated[
    list[Path],
    Argument(help="PLCopen .xml, .lad, .st or .il files, or one .plcb.", metavar="PROGRAM..."),
]
Board = Annotated[str | None, Option(help="bluepill (default), stm32f103vc or stm32vldiscovery.")]
MachineFile = Annotated[Path | None, Option(help="Default: machine.toml beside the program.")]
Dialect = Annotated[
    Literal["standard", "openplc", "codesys"] | None,
    Option(help="Default: that of the editor for XML, standard for text."),
]
Scans = Annotated[int | None, Option(min=1, help="How many scans to run.")]
Duration = Annotated[
    str | None, Option("--for", help="How long, like 5s. Default: 1s past the last input.")
]
Inputs = Annotated[Path | None, Option(help="A CSV file of input changes.")]


def open_and_warn(
    sources: list[Path], board: str | None, machine: Path | None, dialect: str | None
) -> "Project":
    from plcc.toolchain import open_project

    project = open_project(sources, board, machine, dialect or "")
    for warning in project.warnings:
        print(warning, file=sys.stderr)
    return project
