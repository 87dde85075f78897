"""Reads a project's files and checks them into one unit of typed IL."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from plcc.diagnostics import Code, Diagnostic, Place, error
from plcc.files import read_bytes, read_text
from plcc.frontend import syntax as s
from plcc.frontend.check import tasks
from plcc.frontend.check.axes import lay_out_axes, refuse_stray_axes
from plcc.frontend.check.lint import (
    warn_of_skipped_blocks,
    warn_of_timers_called_twice,
    warn_of_unwritten,
)
from plcc.frontend.check.memory import Memory
from plcc.frontend.check.namespace import Namespace
from plcc.frontend.ladder.probes import Probes
from plcc.frontend.library import library_sources
from plcc.frontend.report import Report, problem
from plcc.frontend.text.parser import parse_source
from plcc.il.code import Task, Unit
from plcc.il.types import Variable

SOURCE_SUFFIXES = (".xml", ".lad", ".st", ".il")


def compile_project(
    paths: Sequence[Path], dialect: str = "", probes: Probes | None = None
) -> tuple[Unit, list[Diagnostic]]:
    """The unit and its warnings. Errors are raised together, after the warnings."""
    report, sources = Report(), []
    for path in paths:
        with report.at(Place(str(path))):
            sources.append(_read(path, report, alone=len(paths) == 1))
    if report.errors > report.tolerable:
        report.raise_errors()
    return check_sources(sources, report, dialect, probes), report.diagnostics


def check_sources(
    sources: list[s.Source], report: Report, dialect: str = "", probes: Probes | None = None
) -> Unit:
    dialect = dialect or _dialect(sources)
    memory = Memory()
    library = Namespace(library_sources(dialect), memory, report)
    memory.addresses_overlap = bool(library.scope().dialect("ADDRESSES_OVERLAP"))
    names = Namespace(sources, memory, report, library, probes)
    axes = lay_out_axes(names)
    names.check_all()
    scheduled = tasks.schedule(names, sources)
    refuse_stray_axes(names, axes)
    with report.at(Place(sources[0].file)):
        tasks.check_period(tasks.period(scheduled), bool(axes))
    report.raise_errors()
    warn_of_unwritten(names)
    warn_of_skipped_blocks(names)
    warn_of_timers_called_twice(names)
    entries = tasks.entries(library, scheduled, bool(axes))
    report.raise_errors()
    unit = Unit(
        entries=entries,
        routines=tuple(names.pous.checked.values()),
        types={names.types.declared[key][1].name: t.type for key, t in names.types.checked.items()},
        areas=memory.areas,
        globals=tuple(names.globals.checked.values()),
        located=tuple(memory.located.values()),
        programs=_programs(names, scheduled),
        tasks=scheduled,
        clock=library.globals.checked.get("PLC_TIME"),
        axes=tuple(axis.name for axis in axes),
        period_us=tasks.period(scheduled),
        dialect=dialect,
        writes_inputs=memory.writes_inputs,
    )
    if probes:
        probes.count_scans(unit)
    return unit


def _read(path: Path, report: Report, alone: bool) -> s.Source:
    file, suffix = str(path), path.suffix.lower()
    if suffix not in SOURCE_SUFFIXES:
        cause = "cannot tell the file's language from its name"
        raise problem(Code.FILE, cause, "give a PLCopen .xml file, or .lad, .st or .il text")
    if suffix == ".xml":
        from plcc.frontend.plcopen.project import read_project

        report.files[file] = read_bytes(path)
        return read_project(report.files[file], file, report)
    text = read_text(path)
    report.files[file] = text.encode()
    if suffix == ".lad":
        from plcc.frontend.drawing.source import read_lad

        return read_lad(text, file, report, alone).source
    return parse_source(text, file, "st" if suffix == ".st" else "il")


def _dialect(sources: list[s.Source]) -> str:
    """Text that names no dialect takes that of the files beside it."""
    named = {source.dialect: source.file for source in sources if source.dialect}
    if len(named) > 1:
        cause = f"the files are in different dialects: {' and '.join(named)}"
        raise error(Code.UNSUPPORTED, Place(sources[0].file), cause, "choose one with --dialect")
    return next(iter(named), "standard")


def _programs(names: Namespace, scheduled: tuple[Task, ...]) -> tuple[Variable, ...]:
    in_tasks = [program for task in scheduled for program in task.programs]
    types = {program.type for program in in_tasks}
    return (*in_tasks, *(each for each in names.instances.values() if each.type not in types))
