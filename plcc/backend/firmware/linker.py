"""Runs the linker, and refuses what does not fit the chip."""

from __future__ import annotations

import tempfile
from pathlib import Path

from plcc.backend.firmware.image import Firmware, flash_contents, intel_hex, symbol_addresses
from plcc.backend.firmware.tables import table_script
from plcc.backend.firmware.zig import STUBS, run_zig, support_object
from plcc.backend.thumb import compile_thumb
from plcc.binary.program import Program
from plcc.boards import Board, board_names, load_board
from plcc.diagnostics import Code, Place, error
from plcc.machine import Machine

KIB = 1024
LEAST_STACK = 2 * KIB


def link(program: Program, machine: Machine) -> Firmware:
    """`program` has been through `machine.configure`."""
    _check_fit(machine.board, 0, len(program.image) + LEAST_STACK)  # before any slow work
    elf = _run_linker(compile_thumb(program), table_script(program, machine), machine.board)
    flash, symbols = flash_contents(elf), symbol_addresses(elf)
    ram_bytes = symbols["variables_size"] + LEAST_STACK
    _check_fit(machine.board, len(flash), ram_bytes)
    return Firmware(elf, intel_hex(flash), symbols, len(flash), ram_bytes)


def _run_linker(code: bytes, tables: str, board: Board) -> bytes:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "program.o").write_bytes(code)
        (folder / "tables.ld").write_text(tables)
        run_zig(
            *("ld.lld", "--gc-sections", "--nmagic", "--threads=1"),
            *(f"--defsym=ram_size={board.ram_kib * KIB}", "--script", STUBS / "layout.ld"),
            *(support_object(), "program.o", "-o", "firmware.elf"),
            folder=folder,
        )
        return (folder / "firmware.elf").read_bytes()


def _check_fit(board: Board, flash_bytes: int, ram_bytes: int) -> None:
    if ram_bytes > board.ram_kib * KIB:
        need = f"{ram_bytes:,} bytes of RAM ({LEAST_STACK:,} of them for the stack)"
        has, remedy = board.ram_kib * KIB, "use smaller arrays or fewer variables"
    elif flash_bytes > board.flash_kib * KIB:
        need = f"{flash_bytes:,} bytes of flash"
        has, remedy = board.flash_kib * KIB, "shorten the program or use smaller arrays"
    else:
        return
    for other in (load_board(name, Place()) for name in board_names()):
        if flash_bytes <= other.flash_kib * KIB and ram_bytes <= other.ram_kib * KIB:
            remedy += f", or build with --board {other.name}"
            break
    cause = f"the program needs {need}, and {board.name} has {has:,}"
    raise error(Code.TOO_BIG, Place(), cause, remedy)
