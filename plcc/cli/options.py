"""The arguments and options that commands share."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from plcc.diagnostics import PlccError
from plcc.frontend import DIALECTS
from plcc.runtime import ENGINES

if TYPE_CHECKING:
    from plcc.diagnostics import Diagnostic
    from plcc.toolchain import Project

Command = TypeVar("Command", bound=Callable[..., Any])

FILE = click.Path(path_type=Path, readable=False)  # a file that cannot be read gets a diagnostic
LOOPBACK = "127.0.0.1"

port_option = click.option(
    "--port", required=True, metavar="SERIALPORT", help="The board's port: see `plcc ports`."
)
board_option = click.option(
    "--board",
    metavar="NAME",
    help="One of `plcc boards`, or a .toml file. Default: as in machine.toml, or bluepill.",
)
interpreted_option = click.option(
    "--interpreted",
    is_flag=True,
    help="Put the program's words in the image, with an interpreter, and not machine code.",
)


def engine_option(default: str | None = None) -> Callable[[Command], Command]:
    """Without a default, a command can tell whether it was given."""
    return click.option(
        "--engine",
        type=click.Choice(ENGINES),
        default=default,
        help="fast (default) is this computer's own code. arm is the simulated chip with the "
        "image that is flashed, and arm-interpreted with that of --interpreted.",
    )


def project_options(command: Command) -> Command:
    """The command takes these as `**given`, and hands them to `open_and_warn`."""
    for add in (
        click.option(
            "--dialect",
            type=click.Choice(DIALECTS),
            help="Default: that of the editor for XML, standard for text.",
        ),
        click.option("--machine", type=FILE, help="Default: machine.toml beside the program."),
        board_option,
        click.argument("sources", type=FILE, nargs=-1, required=True, metavar="PROGRAM..."),
    ):
        command = add(command)
    return command


def run_options(command: Command) -> Command:
    for add in (
        click.option("--inputs", type=FILE, help="A CSV file of input changes."),
        click.option(
            "--for",
            "duration",
            metavar="TIME",
            help="How long, like 5s. Default: 1s past the last input.",
        ),
        click.option("--scans", type=click.IntRange(min=1), metavar="N", help="How many scans."),
    ):
        command = add(command)
    return command


def seconds_of(duration: str) -> float:
    """The value of --for."""
    from plcc.frontend.text.literals import parse_duration

    with suppress(PlccError):
        if (microseconds := parse_duration(duration.replace(" ", ""))) > 0:
            return microseconds / 1e6
    raise click.BadParameter("write it like 5s, 250ms or 1m30s", param_hint="--for")


def address(
    _context: click.Context, _option: click.Parameter, text: str | None
) -> tuple[str, int] | None:
    """The callback of an option that takes [HOST:]PORT."""
    if text is None:
        return None
    host, _, port = text.rpartition(":")
    if not (port.isdecimal() and len(port) <= 5 and int(port) < 1 << 16):
        raise click.BadParameter("write it like 5020 or 192.168.1.5:5020")
    return host.strip("[]") or LOOPBACK, int(port)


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
