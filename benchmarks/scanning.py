"""Runs compiled scans, ours and the peers' alike, on a bare simulated core or on this computer."""

import ctypes
import struct
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from elftools.elf.elffile import ELFFile

from plcc.backend.firmware import link
from plcc.backend.firmware.elf import read_symbols
from plcc.binary.symbols import Cell
from plcc.runtime.inputs import Changes
from plcc.runtime.plc import Plc
from plcc.toolchain import Project
from simulator.cortexm import FLASH, SRAM, CortexM3

MHZ, WAIT_STATES = 72, 2
FLASH_BYTES, SRAM_BYTES = 512 * 1024, 64 * 1024
RETURN = FLASH + FLASH_BYTES - 16
HOST_ROWS, HOST_SECONDS, HOST_ROUNDS = 8, 0.001, 3


class Workload(NamedTuple):
    scans: int
    changes: Changes
    cells: Sequence[Cell]  # the inputs, and any result


class Cost(NamedTuple):
    """Of the mean scan, from its first instruction until it has returned."""

    cycles: float
    instructions: float
    results: list[bytes]  # the cells, after the last scan


class Chip:
    def __init__(self) -> None:
        self.cpu = CortexM3(FLASH_BYTES, SRAM_BYTES)
        self.cpu.core.wait_states = WAIT_STATES
        self.stack = SRAM + SRAM_BYTES

    def call(self, function: int, argument: int = 0) -> None:
        regs = self.cpu.regs
        regs["r0"], regs["sp"], regs["lr"], regs["pc"] = argument, self.stack, RETURN + 1, function
        self.cpu.run(until=RETURN)

    def play(self, work: Workload, scan: int, cells: Sequence[int], set_clock: int = 0) -> Cost:
        cpu, places = self.cpu, dict(zip(work.cells, cells, strict=True))
        held: dict[int, bytes] = {}
        cycles = instructions = 0
        for number in range(work.scans):
            held |= {places[cell] - SRAM: data for cell, data in work.changes.get(number, ())}
            for at, data in held.items():
                cpu.sram[at : at + len(data)] = data
            if set_clock:
                self.call(set_clock, number)
            cycles, instructions = cycles - cpu.cycles, instructions - cpu.instructions
            self.call(scan, number)
            cycles, instructions = cycles + cpu.cycles, instructions + cpu.instructions
        results = [cpu.read(at, cell.size) for cell, at in places.items()]
        return Cost(cycles / work.scans, instructions / work.scans, results)


def ours_on_chip(project: Project, work: Workload) -> Cost:
    chip, firmware = Chip(), link(project.configured, project.machine)
    memory, chip.stack = firmware.symbols["plc_memory"], firmware.symbols["stack_top"]
    chip.cpu.write(FLASH, firmware.flash)
    chip.cpu.write(memory, project.configured.image)
    return chip.play(work, firmware.symbols["plc_scan"], [memory + c.offset for c in work.cells])


def peer_on_chip(elf: Path, work: Workload) -> Cost:
    """Its clock is set between scans, at no cost."""
    chip, symbols = Chip(), {each.name: each.address for each in read_symbols(elf.read_bytes())}
    with elf.open("rb") as file:
        for segment in ELFFile(file).iter_segments("PT_LOAD"):
            chip.cpu.write(segment["p_vaddr"], segment.data())
    chip.call(symbols["setup"])
    count = len(work.cells)
    cells = struct.unpack(f"<{count}I", chip.cpu.read(symbols["cells"], 4 * count))
    return chip.play(work, symbols["scan"], cells, symbols["set_clock"])


def ours_on_host(project: Project, work: Workload) -> float:
    plc = Plc(project)
    return _nanoseconds(work, plc.engine.write, plc.scan)


def peer_on_host(library: Path, work: Workload) -> float:
    code = ctypes.CDLL(str(library))
    code.setup()
    cells = (ctypes.c_void_p * len(work.cells)).in_dll(code, "cells")
    places = dict(zip(work.cells, cells, strict=True))
    return _nanoseconds(work, lambda c, data: ctypes.memmove(places[c], data, len(data)), code.run)


def _nanoseconds(
    work: Workload, write: Callable[[Cell, bytes], object], run: Callable[[int], object]
) -> float:
    """The mean for a scan, over a few rows of the inputs. Each row counts its quickest round."""

    def seconds(count: int) -> float:
        start = time.process_time()
        run(count)
        return time.process_time() - start

    count = 100
    while seconds(count) < HOST_SECONDS:
        count *= 2
    rows = list(work.changes.values()) or [[]]
    times = []
    for row in rows[:: -(-len(rows) // HOST_ROWS)]:
        for cell, data in row:
            write(cell, data)
        times.append(min(seconds(count) for _ in range(HOST_ROUNDS)))
    return 1e9 * sum(times) / len(times) / count
