"""From the files that a user names to a program and the machine that it runs on."""

from __future__ import annotations

import gc
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from plcc.binary.program import Program
from plcc.diagnostics import Code, Diagnostic, Place, PlccError, error
from plcc.files import read_bytes, read_text
from plcc.il.code import Unit
from plcc.machine import Machine, parse_machine

if TYPE_CHECKING:
    from plcc.frontend.ladder.probes import Probes

MACHINE_FILE = "machine.toml"


@dataclass(frozen=True)
class Project:
    program: Program  # as it is stored, without the machine's settings
    configured: Program  # as it runs
    machine: Machine
    warnings: list[Diagnostic]
    unit: Unit | None  # None if it came from a .plcb
    probes: Probes | None = None


def open_project(
    paths: Sequence[Path],
    board: str | None = None,
    machine: Path | None = None,
    dialect: str = "",
    probed: bool = False,
) -> Project:
    """The machine is the one named, else the one beside the program, else the one built in."""
    unit: Unit | None = None
    probes = None
    warnings: list[Diagnostic] = []
    if any(path.suffix.lower() == ".plcb" for path in paths):
        program = _stored(paths, dialect)
    else:
        from plcc.binary.assemble import assemble
        from plcc.frontend.ladder.probes import Probes
        from plcc.frontend.project import compile_project

        probes = Probes() if probed else None
        with collector_paused():
            unit, warnings = compile_project(paths, dialect, probes)
            program = assemble(unit)
    try:
        beside = paths[0].parent / MACHINE_FILE
        file = machine or (beside if beside.exists() else None)
        text = read_text(file) if file else program.machine
        settings = parse_machine(
            text, str(file or (paths[0] if text else beside)), board, program.board
        )
        program = replace(program, machine=text, board=str(settings.board_choice))
        return Project(program, settings.configure(program), settings, warnings, unit, probes)
    except PlccError as failure:
        raise PlccError(*warnings, *failure.diagnostics) from None


@contextmanager
def collector_paused() -> Iterator[None]:
    """Compiling and importing make many objects that all stay alive. Searching them is slow."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def _stored(paths: Sequence[Path], dialect: str) -> Program:
    from plcc.binary.container import load

    if len(paths) > 1 or dialect:
        cause = "a .plcb is a whole program, and cannot take other sources or another dialect"
        raise error(Code.FILE, Place(str(paths[0])), cause, "name it alone, or name its sources")
    return load(read_bytes(paths[0]), str(paths[0]))
