"""plcc timing."""

from typing import Annotated

from typer import Option

from plcc.cli.options import (
    Board,
    Dialect,
    Duration,
    Inputs,
    MachineFile,
    Scans,
    Sources,
    open_and_warn,
)
from plcc.cli.report import summary, tables
from plcc.cli.run import scans_to_run
from plcc.diagnostics import PlccError


def timing(
    sources: Sources,
    board: Board = None,
    machine: MachineFile = None,
    dialect: Dialect = None,
    scans: Scans = None,
    duration: Duration = None,
    inputs: Inputs = None,
    interpreted: Annotated[
        bool, Option("--interpreted", help="Also time the scan with its words interpreted.")
    ] = False,
) -> None:
    """Show the time that each task and rung takes on the simulated chip, and its static bound."""
    from plcc.runtime.inputs import read_inputs
    from plcc.runtime.plc import Plc
    from plcc.runtime.profile import Profile, Tally
    from plcc.runtime.trace import play
    from plcc.timing.budget import Budget

    project = open_and_warn(sources, board, machine, dialect)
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
