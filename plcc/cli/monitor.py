"""plcc monitor."""

from __future__ import annotations

import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from plcc.cli.options import open_and_warn, port_option, project_options
from plcc.diagnostics import Code, Place, error

if TYPE_CHECKING:
    from plcc.binary.program import Program

SETTING = "NAME=VALUE"


@click.command(epilog="Changes are made in the order of these options.")
@project_options
@port_option
@click.option("--stop", is_flag=True, help="Bring the axes to rest, and turn the outputs off.")
@click.option("--run", is_flag=True, help="Start the PLC afresh, if it has stopped.")
@click.option("--release", multiple=True, metavar="NAME", help="End a force. Repeatable.")
@click.option("--release-all", is_flag=True, help="End every force.")
@click.option("--force", multiple=True, metavar=SETTING, help="Hold a value. Repeatable.")
@click.option("--write", multiple=True, metavar=SETTING, help="Set a value once. Repeatable.")
@click.option("--once", is_flag=True, help="Print once, as it does when not on a terminal.")
@click.option("--json", "as_json", is_flag=True, help="Print once, as JSON.")
def monitor(
    port: str,
    stop: bool,
    run: bool,
    release: tuple[str, ...],
    release_all: bool,
    force: tuple[str, ...],
    write: tuple[str, ...],
    once: bool,
    as_json: bool,
    sources: tuple[Path, ...],
    **given: Any,
) -> None:
    """Watch a board's variables by name, write or force them, and stop or start it.

    Name the variables after the program's files, or it shows them all:

    \b
      plcc monitor main.lad --port COM3 Motor Timer.ET
    """
    from plcc.cli.watching import Watch
    from plcc.link.port import open_port
    from plcc.runtime.board import BoardPlc

    if stop and not run and (force or write):
        raise click.UsageError("a stopped PLC takes no values: add --run, or leave out --stop")
    files, names = _files_and_names(sources)
    project = open_and_warn(files, **given)
    program = project.configured
    cells = [program.cell(name) for name in names] or list(program.variables)
    forces, writes = _settings(program, force, "--force"), _settings(program, write, "--write")
    released = [program.cell(name).name for name in release]
    _refuse_writes_to_inputs(program, writes)

    with BoardPlc(project, open_port(port, project.machine.serial.baud)) as plc:
        if stop:
            plc.stop()
        if run and not plc.running:
            plc.restart()
        for name in [None] if release_all else released:
            plc.release(name)
        watch = Watch(plc, project, cells)
        try:
            for name, value in forces.items():
                plc.force(name, value)
            if writes:
                _refuse_writes_under_forces(program, writes, plc.forces)
                plc.update(writes)
            if as_json:
                print(json.dumps(watch.as_data(), indent=2, default=str))
            elif once or not sys.stdout.isatty():
                watch.print_once()
            else:
                watch.live()
        finally:
            watch.warn_of_forces()


def _files_and_names(words: tuple[Path, ...]) -> tuple[tuple[Path, ...], list[str]]:
    from plcc.frontend.project import SOURCE_SUFFIXES

    first, *rest = words
    files = [w for w in rest if w.suffix.lower() in (*SOURCE_SUFFIXES, ".plcb") and w.exists()]
    return (first, *files), [str(word) for word in rest if word not in files]


def _settings(program: Program, texts: tuple[str, ...], option: str) -> dict[str, Any]:
    from plcc.view.variables import typed_value

    settings = {}
    for text in texts:
        name, equals, value = text.partition("=")
        if not equals:
            raise click.BadParameter(f"write {text!r} as {SETTING}", param_hint=option)
        cell = program.cell(name.removesuffix(":"))  # as in ST, too
        settings[cell.name] = typed_value(cell, value)
    return settings


def _refuse_writes_to_inputs(program: Program, writes: dict[str, Any]) -> None:
    from plcc.il.types import Area

    for name in writes:
        if program.cell(name).offset < program.bases[Area.OUTPUT]:
            cause = f"{name} is an input, so a value that is written would not last"
            raise error(Code.READ_ONLY, Place(), cause, "use --force")


def _refuse_writes_under_forces(
    program: Program, writes: dict[str, Any], forces: dict[str, Any]
) -> None:
    forced = {program.cell(name).offset for name in forces}
    for name in writes:
        if program.cell(name).offset in forced:
            cause = f"{name} is forced, so a value that is written would not last"
            raise error(Code.READ_ONLY, Place(), cause, f"add --release {name}")
