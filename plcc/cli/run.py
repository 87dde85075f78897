"""plcc run."""

from __future__ import annotations

import json
import sys
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from plcc.cli.options import (
    FILE,
    LOOPBACK,
    address,
    engine_option,
    open_and_warn,
    project_options,
    run_options,
    seconds_of,
    show_warnings,
)
from plcc.cli.outputs import check_outputs
from plcc.diagnostics import PlccError
from plcc.files import replacing

if TYPE_CHECKING:
    from plcc.runtime.inputs import Changes
    from plcc.runtime.plc import Plc

_SHOWN_AT_MOST = 40
MODBUS_PORT = "5020"  # Modbus's own 502 needs an administrator


@click.command()
@project_options
@engine_option("fast")
@run_options
@click.option("--trace", type=FILE, help="Record variables in a .csv or .vcd file.")
@click.option("--stats", type=FILE, help="Write cycle counts as JSON (arm only).")
@click.option("--instructions", type=FILE, help="List each instruction with its cycles (arm only).")
@click.option(
    "--modbus",
    is_flag=False,
    flag_value=MODBUS_PORT,
    callback=address,
    metavar="[[HOST:]PORT]",
    help=f"Run in real time until Ctrl-C, and serve Modbus TCP. Default: {LOOPBACK}:{MODBUS_PORT}.",
)
def run(
    engine: str,
    scans: int | None,
    duration: str | None,
    inputs: Path | None,
    trace: Path | None,
    stats: Path | None,
    instructions: Path | None,
    modbus: tuple[str, int] | None,
    **given: Any,
) -> None:
    """Run a program in simulated time, and show its variables at the end."""
    from plcc.runtime.inputs import read_inputs
    from plcc.runtime.motion_errors import error_in_words
    from plcc.runtime.plc import Plc
    from plcc.runtime.trace import play, recording
    from plcc.toolchain import MACHINE_FILE

    if engine == "fast" and (stats or instructions):
        option = "--stats" if stats else "--instructions"
        raise click.BadParameter("only --engine arm counts cycles", param_hint=option)
    machine = given["machine"] or given["sources"][0].parent / MACHINE_FILE
    check_outputs([trace, stats, instructions], [inputs, machine, *given["sources"]])
    project = open_and_warn(**given)
    changes = read_inputs(inputs, project.configured) if inputs else {}
    plc = Plc(project, engine)
    show_warnings(plc.warnings[len(project.warnings) :])
    endless = modbus and not (scans or duration)
    scans = sys.maxsize if endless else scans_to_run(plc, scans, duration, changes)
    fault = None
    with ExitStack() as files:
        record = files.enter_context(recording(trace, plc.program)) if trace else None
        stats_file = files.enter_context(replacing(stats)) if stats else None
        if instructions:
            from plcc.runtime.instructions import InstructionListing

            scratch = files.enter_context(replacing(instructions))
            InstructionListing(plc.arm, files.enter_context(scratch.open("w", encoding="utf-8")))
        try:
            if modbus:
                from plcc.cli.serving import serving

                with serving(plc, modbus, record) as between_scans:
                    play(plc, scans, changes, between_scans)
            else:
                play(plc, scans, changes, record)
        except PlccError as failure:
            fault = failure  # the trace up to a fault is worth keeping
        if stats_file:
            stats_file.write_text(json.dumps(plc.stats(), indent=2) + "\n")
    if fault:
        raise fault
    print(f"ran {plc.scans:,} scans ({plc.time:g} s) on {engine}")
    for cell in plc.program.variables[:_SHOWN_AT_MOST]:
        print(f"  {cell.name} = {cell.show(plc.engine.memory)}")
    if (hidden := len(plc.program.variables) - _SHOWN_AT_MOST) > 0:
        print(f"  and {hidden} more; --trace records them all")
    for name in plc.program.axes:
        axis = plc.axis(name)
        crash = f", after hitting a stop at {axis.impact_speed:.0f} mm/s" * axis.touched_stop
        error_id = plc[f"{name}.ErrorID"]
        stopped = f", in ErrorStop with ErrorID {error_in_words(error_id)}" if error_id else ""
        print(f"  axis {name} is at {axis.position:.3f} mm{crash}{stopped}")


def scans_to_run(plc: Plc, scans: int | None, duration: str | None, changes: Changes) -> int:
    if scans and duration:
        raise click.UsageError("give --scans or --for, not both")
    if duration:
        return plc.scans_in(seconds_of(duration))
    return scans or plc.scans_in(1) + max(changes, default=0)
