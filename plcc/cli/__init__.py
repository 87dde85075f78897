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

SUMMARIES = {
    "Programs": {
        new.new: "Start a project with a rung, a test and a CI workflow.",
        build.check: "Report all that build would, and write nothing.",
        build.build: "Compile a program into a .plcb and a flash image.",
        convert.convert: "Turn ladder text into PLCopen XML, or back.",
        draw.draw: "Draw a program's diagrams as SVG.",
    },
    "Running": {
        run.run: "Simulate a program, and show its variables.",
        view.view: "Show a running program's rungs and axes in a browser.",
        timing.timing: "Show the time that each task and rung takes on the chip.",
        drive.drive: "Home the rig, and let a controller move it.",
    },
    "Boards": {
        boards.boards: "List the boards, or print the pin map of one.",
        boards.ports: "List this computer's serial ports.",
        flash.flash: "Write a program to a board, and start it.",
        monitor.monitor: "Watch, write or force a board's variables.",
        virtual_board.virtual_board: "Put a simulated board on a serial port.",
    },
    "Models": {
        train.train: "Learn moves from a worn sensor or from video.",
        recognize.recognize: "Name the move in each take, and score it.",
        cluster.cluster: "Find the clusters among the rows of a CSV file.",
        track.track: "Follow a target through a video.",
    },
}


class _Commands(click.Group):
    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, self.commands))
        for title, summaries in SUMMARIES.items():
            with formatter.section(title):
                formatter.write_dl([(f"{c.name:{width}}", text) for c, text in summaries.items()])


commands = _Commands(
    commands=[command for section in SUMMARIES.values() for command in section],
    help="Compile IEC 61131-3 programs for an STM32, simulate them, and flash them.\n\n"
    "A PROGRAM is one or more PLCopen .xml, .lad, .st or .il files, or one .plcb.",
    epilog="`plcc COMMAND --help` lists a command's options.",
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
