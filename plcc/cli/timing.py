"""plcc timing."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import click

from plcc.cli.options import open_and_warn, project_options, run_options
from plcc.cli.run import scans_to_run
from plcc.cli.summary import summary
from plcc.cli.timing_tables import tables
from plcc.diagnostics import PlccError


@click.command()
@project_options
@run_options
@click.option("--interpreted", is_flag=True, help="Also time the scan with its words interpreted.")
def timing(
    scans: int | None, duration: str | None, inputs: Path | None, interpreted: bool, **given: Any
) -> None:
    """Show the time that each task and rung takes on the simulated chip, and its static bound."""
    from plcc.runtime.inputs import read_inputs
    from plcc.runtime.plc import Plc
    from plcc.runtime.profile import Profile, Tally
    from plcc.runtime.trace import play
    from plcc.timing.budget import Budget

    project = open_and_warn(**given)
    changes = read_inputs(inputs, project.configured) if inputs else {}
    plc = Plc(project, "arm")
    scans = scans_to_run(plc, scans, duration, changes)
    budget = Budget(plc.program, plc.machine, plc.arm.firmware)
    profile, problems = Profile(plc.arm), list(budget.refusals())
    tally = None
    try:
        play(plc, scans, changes, lambda *_: profile.end_scan())
        if interpreted:
            slow = Plc(project, "arm-interpreted")
            play(slow, scans, changes)
            cycles = slow.stats()["scan_cycles"]
            tally = Tally(scans, round(cycles["mean"] * scans), int(cycles["max"]))
    except PlccError as failure:
        problems += failure.diagnostics  # the figures up to a fault show its cause
    print(summary(budget), tables(budget, profile, tally), sep="\n\n")
    if problems:
        raise PlccError(*problems)
