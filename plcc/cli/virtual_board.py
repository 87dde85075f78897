"""plcc virtual-board."""

from __future__ import annotations

import os
import queue
import signal
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

import click

from plcc.cli.options import FILE, board_option, open_and_warn
from plcc.diagnostics import Code, Place, PlccError, error

if TYPE_CHECKING:
    from plcc.runtime.virtual_board import VirtualBoard

TYPED_LINES = """\
set PIN 0|1          open or close a switch; PIN is like PA0 or %IX0.0
analog PIN 0..4095   set what the ADC reads
show [PIN...]        levels of pins, and where the axes truly are
power off|on|cycle   a cut tears a flash write that is under way
reset                press the reset button
boot0 0|1|auto       for the next reset; auto is 1 only while the flash is blank
quit"""
LEVELS = {"0": False, "1": True, "false": False, "true": True, "off": False, "on": True}
BOOT0 = {**LEVELS, "auto": None}
LOOK_SECONDS = 0.2  # between looks at what the board has to tell
STDIN = 0


@click.command("virtual-board", epilog=f"\b\nType while it runs:\n{TYPED_LINES}")
@click.argument("sources", type=FILE, nargs=-1, metavar="[PROGRAM]...")
@board_option
@click.option(
    "--machine", type=FILE, help="Default: machine.toml beside the program, or else in this folder."
)
def virtual_board(sources: tuple[Path, ...], board: str | None, machine: Path | None) -> None:
    """Put a simulated board on a serial port, in real time.

    The first line of output is the port. With no PROGRAM the board is blank, and waits in its
    bootloader to be flashed.
    """
    from plcc.runtime.virtual_board import VirtualBoard
    from plcc.toolchain import MACHINE_FILE

    if sources:
        virtual = VirtualBoard(open_and_warn(sources, board, machine, None))
    else:
        here = Path(MACHINE_FILE)
        virtual = VirtualBoard(board=board, machine=machine or (here if here.exists() else None))
    with virtual:
        lines = _typed_lines()
        print(virtual.port, flush=True)
        _tell(f"a virtual {virtual.machine.board.name}; type help for what it takes")
        _attend(virtual, lines)


def _typed_lines() -> queue.SimpleQueue[str]:
    """A signal to end counts as a typed quit. The end of the input does not."""
    lines: queue.SimpleQueue[str] = queue.SimpleQueue()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: lines.put("quit"))
    signal.signal(signal.SIGTTIN, signal.SIG_IGN)  # or reading would suspend a background job

    def read() -> None:
        while os.isatty(STDIN) and not _in_foreground():
            time.sleep(LOOK_SECONDS)
        with suppress(OSError), open(STDIN, errors="replace", closefd=False) as typed:
            for line in typed:
                lines.put(line)

    threading.Thread(target=read, daemon=True).start()
    return lines


def _in_foreground() -> bool:
    with suppress(OSError):  # a terminal that is not this process's own has no jobs
        return os.tcgetpgrp(STDIN) == os.getpgrp()
    return True


def _attend(board: VirtualBoard, lines: queue.SimpleQueue[str]) -> None:
    state = ""
    while True:
        board.run(0)
        while board.events:
            _tell(board.events.popleft())
        if state != (state := _state(board)):
            _tell(state)
        try:
            words = lines.get(timeout=LOOK_SECONDS).lower().split()
            if words in (["quit"], ["exit"]):
                return
            if answer := obey(board, words):
                print(answer, flush=True)
        except queue.Empty:
            pass
        except PlccError as problem:
            _tell(str(problem))


def obey(board: VirtualBoard, words: list[str]) -> str:
    match words:
        case []:
            pass
        case ["set", pin, level] if level in LEVELS:
            board.set_input(pin.upper(), LEVELS[level])
        case ["analog", pin, counts] if counts.isdecimal() and len(counts) < 10:
            board.set_analog(pin.upper(), int(counts))
        case ["show", *pins]:
            return _show(board, [pin.upper() for pin in pins])
        case ["power", "off"]:
            board.power_off(seed=board.chip.cpu.cycles)
        case ["power", "on"]:
            board.power_on()
        case ["power", "cycle"]:
            board.power_cycle(seed=board.chip.cpu.cycles)
        case ["reset"]:
            board.reset()
        case ["boot0", level] if level in BOOT0:
            board.boot0 = BOOT0[level]
        case ["help" | "?"]:
            return TYPED_LINES
        case _:
            cause = f"the board does not understand {' '.join(words)!r}"
            raise error(Code.SYNTAX, Place(), cause, f"type one of\n{TYPED_LINES}")
    return ""


def _show(board: VirtualBoard, pins: list[str]) -> str:
    """All on one line."""
    parts = [
        f"{name}={board.analog(name) if name.startswith('%IW') else round(board.level(name), 3):g}"
        for name in pins or sorted(board.machine.wiring.addresses)
    ]
    if not pins:
        parts += [f"{name}={axis.position:.3f}" for name, axis in board.axes.items()]
        parts.append(f"time={board.time:.3f}")
    return " ".join(parts)


def _state(board: VirtualBoard) -> str:
    if not board.chip.powered:
        return "the power is off"
    return "in the ROM bootloader" if board.in_bootloader else "started from flash"


def _tell(news: str) -> None:
    with suppress(OSError):  # no one is listening any more
        print(news, file=sys.stderr, flush=True)
