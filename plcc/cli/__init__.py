"""The plcc command. Commands import what they need as they run, so that each starts quickly."""

from __future__ import annotations

import sys

import typer

from plcc.cli import build, convert, new, run, timing
from plcc.diagnostics import PlccError

app = typer.Typer(
    help="Compile IEC 61131-3 programs for an STM32, and run them on a simulated one.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
for command in (build.check, build.build, run.run, timing.timing, convert.convert, new.new):
    app.command()(command)


def main() -> None:
    try:
        app(prog_name="plcc")
    except PlccError as failure:
        print(failure, file=sys.stderr)
        sys.exit(1)
