"""plcc check and plcc build."""

import sys
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import BadParameter, Option

from plcc.cli.options import Board, Dialect, MachineFile, Sources, open_and_warn
from plcc.cli.report import summary
from plcc.diagnostics import Code, Place, PlccError, error
from plcc.files import replacing

if TYPE_CHECKING:
    from plcc.timing.budget import Budget
    from plcc.toolchain import Project

Emit = Literal["il", "words", "asm", "elf"]
Interpreted = Annotated[
    bool, Option("--interpreted", help="Flash the words themselves, and a loop that runs them.")
]


def check(
    sources: Sources,
    board: Board = None,
    machine: MachineFile = None,
    dialect: Dialect = None,
    interpreted: Interpreted = False,
) -> None:
    """Report all that build would, and write nothing."""
    project = open_and_warn(sources, board, machine, dialect)
    print(summary(_link_and_check(project, interpreted)))


def build(
    sources: Sources,
    output: Annotated[
        Path | None, Option("-o", "--output", help="Default: the first source, as .plcb.")
    ] = None,
    board: Board = None,
    machine: MachineFile = None,
    dialect: Dialect = None,
    emit: Annotated[
        Emit | None, Option(help="Also print a listing, or write an .elf beside the .hex.")
    ] = None,
    interpreted: Interpreted = False,
) -> None:
    """Write the program as a .plcb, and the chip's flash image as a .hex."""
    from plcc.binary.container import dump

    output = output or sources[0].with_suffix(".plcb")
    if output.suffix.lower() != ".plcb":
        raise BadParameter("it must end in .plcb", param_hint="--output")
    project = open_and_warn(sources, board, machine, dialect)
    budget = _link_and_check(project, interpreted)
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


def _listing(project: "Project", emit: Emit | None, interpreted: bool) -> str:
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


def _link_and_check(project: "Project", interpreted: bool) -> "Budget":
    from plcc.backend.firmware import link
    from plcc.timing.budget import Budget

    program, machine = project.configured, project.machine
    budget = Budget(program, machine, link(program, machine, interpreted))
    if refusals := list(budget.refusals()):
        raise PlccError(*refusals)
    return budget
