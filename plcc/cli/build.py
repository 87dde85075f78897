"""plcc check and plcc build."""

from __future__ import annotations

import sys
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from plcc.cli.options import FILE, interpreted_option, open_and_warn, project_options, show_warnings
from plcc.cli.summary import summary
from plcc.diagnostics import Code, Place, PlccError, error
from plcc.files import replacing

if TYPE_CHECKING:
    from plcc.timing.budget import Budget
    from plcc.toolchain import Project


@click.command()
@project_options
@interpreted_option
def check(interpreted: bool, **given: Any) -> None:
    """Report all that build would, and write nothing."""
    project = open_and_warn(**given)
    print(summary(link_and_check(project, interpreted)))


@click.command()
@project_options
@click.option("-o", "--output", type=FILE, help="The .plcb. Default: beside the first source.")
@click.option(
    "--emit",
    type=click.Choice(["il", "words", "asm", "elf"]),
    help="Also print a listing, or write an .elf beside the .hex.",
)
@interpreted_option
def build(output: Path | None, emit: str | None, interpreted: bool, **given: Any) -> None:
    """Write the program as a .plcb, and the chip's flash image as a .hex."""
    from plcc.binary.container import dump

    if output and output.suffix.lower() != ".plcb":
        raise click.BadParameter("it must end in .plcb", param_hint="--output")
    project = open_and_warn(**given)
    output = output or given["sources"][0].with_suffix(".plcb")
    budget = link_and_check(project, interpreted)
    firmware, listing = budget.firmware, _listing(project, emit, interpreted)
    files = {output: dump(project.program), output.with_suffix(".hex"): firmware.hex}
    if emit == "elf":
        files[output.with_suffix(".elf")] = firmware.elf
    with ExitStack() as all_or_none:
        for path, data in files.items():
            all_or_none.enter_context(replacing(path)).write_bytes(data)
    report = f"{summary(budget)}\nwrote    {', '.join(map(str, files))}"
    print(listing, end="")
    print(report, file=sys.stderr if listing else sys.stdout)


def _listing(project: Project, emit: str | None, interpreted: bool) -> str:
    from plcc.backend.thumb import thumb_assembly
    from plcc.binary.listing import list_words
    from plcc.il.printer import print_unit

    if emit == "il":
        if project.unit is None:
            raise error(
                Code.FILE, Place(), "a .plcb holds no IL", "use --emit words, or the source"
            )
        return print_unit(project.unit)
    if emit == "asm":
        return thumb_assembly(project.configured, interpreted)
    return list_words(project.program) if emit == "words" else ""


def link_and_check(project: Project, interpreted: bool) -> Budget:
    from plcc.backend.firmware import link
    from plcc.timing.budget import Budget

    program, machine = project.configured, project.machine
    budget = Budget(program, machine, link(program, machine, interpreted))
    if refusals := list(budget.refusals()):
        raise PlccError(*refusals)
    show_warnings(budget.warnings())
    return budget
