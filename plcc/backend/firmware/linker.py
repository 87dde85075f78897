"""Runs the linker, and refuses what does not fit the chip."""

from __future__ import annotations

import tempfile
from pathlib import Path

from plcc.backend.firmware.elf import read_flash, read_symbols
from plcc.backend.firmware.image import Firmware, intel_hex
from plcc.backend.firmware.largest import largest_variable, longest_rung
from plcc.backend.firmware.stack import EXCEPTION_FRAME, stack_depths
from plcc.backend.firmware.tables import table_script
from plcc.backend.firmware.zig import STUBS, run_zig, support_object
from plcc.backend.thumb import compile_thumb
from plcc.binary.program import Program
from plcc.boards import Board, board_names, load_board
from plcc.diagnostics import Code, Place, error
from plcc.machine import Machine

KIB = 1024


def link(program: Program, machine: Machine, interpreted: bool = False) -> Firmware:
    """`program` has been through `machine.configure`."""
    _check_fit(program, machine.board, 0, len(program.image), 0)  # before any slow work
    code = compile_thumb(program, interpreted)
    elf = _run_linker(code, table_script(program, machine), machine.board)
    flash, symbols = read_flash(elf), read_symbols(elf)
    addresses = {symbol.name: symbol.address for symbol in symbols}
    depths = stack_depths(flash, symbols)
    stack = depths[addresses["startup_reset"]] + EXCEPTION_FRAME + depths[addresses["scan_tick"]]
    variables = addresses["variables_size"]
    _check_fit(program, machine.board, len(flash), variables, stack)
    return Firmware(elf, intel_hex(flash), addresses, len(flash), variables + stack, stack)


def _run_linker(code: bytes, tables: str, board: Board) -> bytes:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "program.o").write_bytes(code)
        (folder / "tables.ld").write_text(tables)
        run_zig(
            *("ld.lld", "--gc-sections", "--undefined=plc_memory", "--nmagic", "--threads=1"),
            *("--wrap=__aeabi_fdiv", "--wrap=__aeabi_ddiv"),  # see divide.c
            *(f"--defsym=ram_size={board.ram_kib * KIB}", "--script", STUBS / "layout.ld"),
            *(support_object(), "program.o", "-o", "firmware.elf"),
            folder=folder,
        )
        return (folder / "firmware.elf").read_bytes()


def _check_fit(
    program: Program, board: Board, flash_bytes: int, variables: int, stack: int
) -> None:
    ram_bytes = variables + stack
    if ram_bytes > board.ram_kib * KIB:
        need = f"{variables:,} bytes of RAM for variables"
        need += f" and {stack:,} for the stack" if stack else ""
        has, remedy = board.ram_kib * KIB, "use smaller arrays or fewer variables"
        place, largest = largest_variable(program)
    elif flash_bytes > board.flash_kib * KIB:
        need = f"{flash_bytes:,} bytes of flash"
        has, remedy = board.flash_kib * KIB, "shorten the program or use smaller arrays"
        place, largest = longest_rung(program)
    else:
        return
    for other in (load_board(name, Place()) for name in board_names()):
        if flash_bytes <= other.flash_kib * KIB and ram_bytes <= other.ram_kib * KIB:
            remedy += f", or build with --board {other.name}"
            break
    cause = f"the program needs {need}, and {board.name} has {has:,}{largest}"
    raise error(Code.TOO_BIG, place, cause, remedy)
