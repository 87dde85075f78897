"""Runs the linker, and refuses what does not fit the chip."""

from __future__ import annotations

import tempfile
from pathlib import Path

from plcc.backend.firmware.elf import FLASH_START, read_flash, read_symbols, with_last_word
from plcc.backend.firmware.image import Firmware, checksum
from plcc.backend.firmware.largest import largest_variable, longest_rung
from plcc.backend.firmware.stack import EXCEPTION_FRAME, stack_depths
from plcc.backend.firmware.store import Store
from plcc.backend.firmware.tables import build_id, table_script
from plcc.backend.firmware.zig import STUBS, run_zig, support_object
from plcc.backend.thumb import compile_thumb
from plcc.binary.program import Program
from plcc.boards import Board, board_names, load_board
from plcc.diagnostics import Code, Place, error
from plcc.machine import Machine

KIB = 1024
HANDLERS = ("scan_tick", "serial_interrupt")  # each may interrupt the one before
WISH_BYTES = 4  # below the stack


def link(program: Program, machine: Machine, interpreted: bool = False) -> Firmware:
    """`program` has been through `machine.configure`."""
    board, store = machine.board, Store(program, machine.board)
    _check_fit(program, board, 0, len(program.image), 0)  # before any slow work
    store.check_fit()
    sizes = {"ram_size": board.ram_kib * KIB, "flash_end": FLASH_START + board.flash_kib * KIB}
    sizes |= {"page_size": board.page_bytes, "record_size": store.record_bytes}
    sizes |= {"retained_count": len(program.retained)}
    elf = _run_linker(compile_thumb(program, interpreted), table_script(program, machine), sizes)
    elf = with_last_word(elf, checksum(read_flash(elf)[board.page_bytes : -4]))
    flash, symbols = read_flash(elf), read_symbols(elf)
    addresses = {symbol.name: symbol.address for symbol in symbols}
    depths = stack_depths(flash, symbols)
    stack = sum(depths[addresses[name]] + EXCEPTION_FRAME for name in HANDLERS)
    stack += depths[addresses["startup_reset"]]
    variables = addresses["variables_size"] + WISH_BYTES
    _check_fit(program, board, len(flash), variables, stack)
    build = build_id(program, machine)
    return Firmware(elf, flash, addresses, build, store.start, variables + stack, stack)


def _run_linker(code: bytes, tables: str, sizes: dict[str, int]) -> bytes:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "program.o").write_bytes(code)
        (folder / "tables.ld").write_text(tables)
        (folder / "sizes.ld").write_text("".join(f"{k} = {v};" for k, v in sizes.items()))
        run_zig(
            *("ld.lld", "--gc-sections", "--undefined=plc_memory", "--nmagic", "--threads=1"),
            *("--wrap=__aeabi_fdiv", "--wrap=__aeabi_ddiv"),  # see divide.c
            *("--script", STUBS / "layout.ld", support_object(), "program.o", "-o", "firmware.elf"),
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
    elif flash_bytes > (room := Store(program, board).start):
        need = f"{flash_bytes:,} bytes of flash" + " besides its retained values" * bool(
            program.retained
        )
        has, remedy = room, "shorten the program or use smaller arrays"
        place, largest = longest_rung(program)
    else:
        return
    for other in (load_board(name, Place()) for name in board_names()):
        if flash_bytes <= Store(program, other).start and ram_bytes <= other.ram_kib * KIB:
            remedy += f", or build with --board {other.name}"
            break
    cause = f"the program needs {need}, and {board.name} has {has:,}{largest}"
    raise error(Code.TOO_BIG, place, cause, remedy)
