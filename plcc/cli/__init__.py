"""The plcc command. Commands import what they need as they run, so that each starts quickly."""

from __future__ import annotations

import gc
import sys

import click

from plcc.cli import (
    boards,
    build,
    cluster,
    convert,
    draw,
    drive,
    flash,
    monitor,
    new,
    recognize,
    run,
    timing,
    track,
    train,
    view,
    virtual_board,
)
from plcc.diagnostics import PlccError

commands = click.Group(
    commands=[
        build.check,
        build.build,
        run.run,
        flash.flash,
        monitor.monitor,
        boards.boards,
        boards.ports,
        view.view,
        drive.drive,
        virtual_board.virtual_board,
        timing.timing,
        draw.draw,
        convert.convert,
        new.new,
        train.train,
        track.track,
        recognize.recognize,
        cluster.cluster,
    ],
    help="Compile IEC 61131-3 programs for an STM32, and run them on a simulated one.\n\n"
    "A PROGRAM is one or more PLCopen .xml, .lad, .st or .il files, or one .plcb.",
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)


def main() -> None:
    gc.set_threshold(100_000)  # imports make many objects, and none of them is garbage
    try:
        commands(prog_name="plcc")
    except PlccError as failure:
        print(failure, file=sys.stderr)
        sys.exit(1)
    finally:
        gc.freeze()  # or Python searches them all again as it exits
