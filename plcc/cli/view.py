"""plcc view."""

from __future__ import annotations

import signal
import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from plcc.cli.options import address, engine_option, project_options, show_warnings

if TYPE_CHECKING:
    from plcc.view.page import Page

listen_option = click.option(
    "--listen",
    default="0",
    metavar="[HOST:]PORT",
    callback=address,
    help="Where the page is served. Default: a free port of 127.0.0.1.",
)


@click.command()
@project_options
@click.option("--port", metavar="SERIALPORT", help="Show the board there, not a simulator.")
@engine_option()
@listen_option
def view(
    sources: tuple[Path, ...],
    board: str | None,
    machine: Path | None,
    dialect: str | None,
    port: str | None,
    engine: str | None,
    listen: tuple[str, int],
) -> None:
    """Run a program, and show its rungs, machine and scope in a browser."""
    import plcc
    from plcc.runtime.plc import Plc
    from plcc.toolchain import open_project
    from plcc.view import serving

    if port and engine:
        raise click.BadParameter("give --port or --engine, not both")
    probed = open_project(sources, board, machine, dialect or "", probed=True)
    if port:
        plc = plcc.connect(port, *sources, board=board, machine=machine, dialect=dialect or "")
    elif engine in (None, "fast"):
        plc = Plc(probed)
    else:
        plc = Plc(open_project(sources, board, machine, dialect or ""), engine)
    with plc, serving(plc, probed, listen) as page:
        announce(page)
        show_warnings(probed.warnings)
        page.run()


def announce(page: Page) -> None:
    """From here on, being told to end is as Ctrl-C, so that a board is not left with forces."""
    for name in {"SIGTERM", "SIGHUP"} & set(signal.Signals.__members__):
        signal.signal(signal.Signals[name], signal.default_int_handler)
    print(page.url, flush=True)
    if not page.server.is_local:
        print(
            "Other computers can reach this page, unencrypted. "
            "Whoever learns its address can move the machine.",
            file=sys.stderr,
        )
