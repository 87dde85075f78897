"""plcc check and plcc build."""

import sys
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import BadParameter, Option

from plcc.cli.options import Board, Dialect, MachineFile, Sources, open_and_warn
from plcc.diagnostics import Code, Place, error
from plcc.files import replacing

if TYPE_CHECKING:
    from plcc.backend.firmware import Firmware
    from plcc.toolchain import Project

Emit = Literal["il", "words", "asm", "elf"]


def check(
    sources: Sources, board: Board = None, machine: MachineFile = None, dialect: Dialect = None
) -> None:
    """Report all that build would, and write nothing."""
    from plcc.backend.firmware import link

    project = open_and_warn(sources, board, machine, dialect)
    print(_summary(project, link(project.configured, project.machine)))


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
) -> None:
    """Write the program as a .plcb, and the chip's flash image as a .hex."""
    from plcc.backend.firmware import link
    from plcc.binary.container import dump

    output = output or sources[0].with_suffix(".plcb")
    if output.suffix.lower() != ".plcb":
        raise BadParameter("it must end in .plcb", param_hint="--output")
    project = open_and_warn(sources, board, machine, dialect)
    firmware, listing = link(project.configured, project.machine), _listing(project, emit)
    files = {output: dump(project.program), output.with_suffix(".hex"): firmware.hex}
    if emit == "elf":
        files[output.with_suffix(".elf")] = firmware.elf
    with ExitStack() as all_or_none:
        for path, data in files.items():
            all_or_none.enter_context(replacing(path)).write_bytes(data)
    summary = f"{_summary(project, firmware)}\nwrote    {', '.join(map(str, files))}"
    print(listing, end="")
    print(summary, file=sys.stderr if listing else sys.stdout)


def _listing(project: "Project", emit: Emit | None) -> str:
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
        return thumb_assembly(project.configured)
    return list_words(project.program) if emit == "words" else ""


def _summary(project: "Project", firmware: "Firmware") -> str:
    program, machine, board = project.program, project.machine, project.machine.board
    lines = [
        f"program  {len(program.words):,} words, {program.dialect} dialect, "
        f"a scan every {program.period_us / 1000:g} ms",
        f"board    {board.name} at {machine.clock_hz // 10**6} MHz",
        f"flash    {firmware.flash_bytes:,} of {board.flash_kib * 1024:,} bytes",
        f"RAM      {firmware.ram_bytes:,} of {board.ram_kib * 1024:,} bytes",
    ]
    if program.axes:
        lines.append(f"axes     {', '.join(program.axes)}")
    if wired := machine.wired(program):
        lines.append(f"pins     {', '.join(f'{address}={pin}' for address, pin in wired.items())}")
    if unwired := machine.unwired(program):
        lines.append(f"no pin   {', '.join(unwired)} (in the process image only)")
    return "\n".join(lines)
