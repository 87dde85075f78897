"""plcc flash."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Sequence
from typing import Any

import click

from plcc.cli.build import link_and_check
from plcc.cli.options import interpreted_option, open_and_warn, port_option, project_options
from plcc.diagnostics import PlccError


@click.command()
@project_options
@port_option
@click.option("--stop", is_flag=True, help="Stop the PLC if it is running.")
@click.option("--clear-retained", is_flag=True, help="Start RETAIN variables afresh.")
@click.option("--unprotect", is_flag=True, help="Lift flash protection, which may erase it all.")
@click.option(
    "--unit",
    type=click.IntRange(1, 247),
    metavar="N",
    help="The board's old Modbus unit, if [serial] changes it.",
)
@click.option(
    "--baud",
    type=click.IntRange(1200, 115200),
    metavar="N",
    help="The board's old baud rate, if [serial] changes it.",
)
@interpreted_option
def flash(
    port: str,
    stop: bool,
    clear_retained: bool,
    unprotect: bool,
    unit: int | None,
    baud: int | None,
    interpreted: bool,
    **given: Any,
) -> None:
    """Write a program to a board over its serial port, verify it, and start it."""
    from plcc.backend.firmware import StopReason
    from plcc.link.flashing import Flashing, Options
    from plcc.link.port import open_port
    from plcc.machine.machine import SerialSettings
    from plcc.runtime.stopping import explain_stop, notices

    project = open_and_warn(**given)
    firmware, machine = link_and_check(project, interpreted).firmware, project.machine
    old_line = SerialSettings(unit or machine.serial.unit, baud or machine.serial.baud)
    options = Options(stop, clear_retained, unprotect, old_line)
    _note("image", f"{firmware.flash_bytes:,} bytes for {machine.board.name}")
    if unwired := machine.unwired(project.program):
        _note("no pin", f"{', '.join(unwired)} (in the process image only)")
    with open_port(port, old_line.baud) as line:
        status = Flashing(line, machine, options, _note, _track).run(firmware)
    for notice in notices(status):
        print(notice, file=sys.stderr)
    if not status.running:
        _note("started", f"build {status.build:08x} answers, but it has stopped")
        reason = StopReason(status.reason)
        raise PlccError(explain_stop(reason, status.site, project.configured, machine))
    _note("started", f"build {status.build:08x} answers, and is running")


def _note(topic: str, text: str) -> None:
    print(f"{topic:<8} {text}", flush=True)


def _track(stage: str, steps: Sequence[int]) -> Iterable[int]:
    from rich.progress import track

    return track(steps, f"{stage:<8}")
