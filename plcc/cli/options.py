"""The arguments and options that commands share."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from plcc.frontend import DIALECTS

if TYPE_CHECKING:
    from plcc.diagnostics import Diagnostic
    from plcc.toolchain import Project

Command = TypeVar("Command", bound=Callable[..., Any])

FILE = click.Path(path_type=Path, readable=False)  # a file that cannot be read gets a diagnostic

port_option = click.option("--port", required=True, help="The serial port: see `plcc ports`.")


def project_options(command: Command) -> Command:
    """The command takes these as `**given`, and hands them to `open_and_warn`."""
    for add in (
        click.option(
            "--dialect",
            type=click.Choice(DIALECTS),
            help="Default: that of the editor for XML, standard for text.",
        ),
        click.option("--machine", type=FILE, help="Default: machine.toml beside the program."),
        click.option("--board", help="One of `plcc boards`, or a .toml file. Default: bluepill."),
        click.argument("sources", type=FILE, nargs=-1, required=True, metavar="PROGRAM..."),
    ):
        command = add(command)
    return command


def run_options(command: Command) -> Command:
    for add in (
        click.option("--inputs", type=FILE, help="A CSV file of input changes."),
        click.option(
            "--for", "duration", help="How long, like 5s. Default: 1s past the last input."
        ),
        click.option("--scans", type=click.IntRange(min=1), help="How many scans to run."),
    ):
        command = add(command)
    return command


def open_and_warn(
    sources: tuple[Path, ...], board: str | None, machine: Path | None, dialect: str | None
) -> Project:
    from plcc.toolchain import open_project

    project = open_project(sources, board, machine, dialect or "")
    show_warnings(project.warnings)
    return project


def show_warnings(warnings: Iterable[Diagnostic]) -> None:
    for warning in warnings:
        print(warning, file=sys.stderr)
