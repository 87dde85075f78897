"""Flashing beside stm32flash, and reading beside pymodbus: python -m benchmarks.online

Both go over the virtual board's port at 115200 baud, in wall-clock time.
"""

import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from pymodbus.client import ModbusSerialClient

import plcc
from plcc.runtime.virtual_board import VirtualBoard
from tests.support import program

HOMING = Path(__file__).parents[1] / "examples/homing/ladder.xml"
PLCC = (sys.executable, "-m", "plcc")


def seconds(work: Callable[[], object], times: int = 1) -> float:
    start = time.perf_counter()
    for _ in range(times):
        work()
    return (time.perf_counter() - start) / times


def run(*command: object) -> float:
    return seconds(lambda: subprocess.run(list(map(str, command)), capture_output=True, check=True))


def flashing(built: Path) -> None:
    run(*PLCC, "build", HOMING, "-o", built)
    with VirtualBoard(None) as board:
        print(f"plcc flash: {run(*PLCC, 'flash', built, '--port', board.port):.1f} s")
    if shutil.which("stm32flash"):
        with VirtualBoard(None) as board:
            options = ("-b", 115200, "-m", "8n1", "-v", "-g", 0, "-w", built.with_suffix(".hex"))
            print(f"stm32flash: {run('stm32flash', *options, board.port):.1f} s")


def reading(count: int) -> None:
    source = program(f"Words AT %MW0 : ARRAY[1..{count}] OF INT;", "Words[1] := Words[1] + 1;")
    names = [f"%MW{n}" for n in range(count)]
    with VirtualBoard(source) as board:
        with plcc.connect(board.port, source) as plc:
            ours = seconds(lambda: plc.read(names), 50)
        with ModbusSerialClient(board.port, baudrate=115200) as client:
            peer = seconds(lambda: client.read_holding_registers(1024, count=count), 50)
    print(f"{count:3} words: plcc.connect {1000 * ours:.1f} ms, pymodbus {1000 * peer:.1f} ms")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        flashing(Path(folder, "homing.plcb"))
    reading(1)
    reading(100)
