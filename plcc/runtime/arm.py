"""The engine that runs a board's own image on the simulated chip."""

from __future__ import annotations

import struct
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from typing import Any

from plcc.backend.firmware import Firmware, StopReason, link
from plcc.backend.firmware.store import span
from plcc.binary.program import Program
from plcc.binary.symbols import Cell
from plcc.boards import Board
from plcc.cache import first_use
from plcc.diagnostics import Diagnostic, PlccError
from plcc.link.status import FORCE_COUNT_OFFSET, Status
from plcc.machine import Machine
from plcc.runtime.backtrace import faulting_place, interrupted_place
from plcc.runtime.engine import Stats
from plcc.runtime.plant import come_to_rest
from plcc.runtime.stopping import explain_stop
from plcc.timing.origins import Origins
from simulator.cortexm import FLASH, SRAM, CoreError
from simulator.jit import announcing
from simulator.stm32 import Laps, Model, Stm32, WatchdogError

START_UP_SECONDS = 1.0  # longer than the firmware waits for its clock
STOPPING_SECONDS = 0.001
LONGEST_STOP_SECONDS = 600.0
FORCE = struct.Struct("<I8s4x")  # as in forces.c


def model_of(board: Board) -> Model:
    return Model(
        flash_size=board.flash_kib * 1024,
        sram_size=board.ram_kib * 1024,
        crystal_hz=board.crystal_mhz * 1_000_000,
        max_hz=board.max_clock_mhz * 1_000_000,
        ports="".join(board.ports),
        timers=tuple(board.timers),
        page_size=board.page_bytes,
        chip_id=board.chip_id,
    )


class ArmEngine:
    def __init__(
        self, program: Program, machine: Machine, plant: Any, interpreted: bool = False
    ) -> None:
        self._program, self._machine = program, machine
        self._started = False
        self.stopped: Diagnostic | None = None
        self.firmware: Firmware = link(program, machine, interpreted)
        symbols = self.firmware.symbols

        cables = [machine.axis_wiring(axis).pins for axis in program.axes]
        with announcing(lambda: first_use("Compiling the ARM simulator")):
            self.chip = Stm32(model_of(machine.board), self.firmware.flash, plant, cables)
            self._laps = Laps(
                self.chip, symbols["scan_once"], symbols["plc_scan"], symbols["status"]
            )
        self.memory: memoryview = self._ram("plc_memory")[: len(program.image)]
        self._forces: dict[int, bytes] = {}
        pins = machine.wired(program) | machine.analog(program)
        self._input_pins = {
            cell.offset: pins[address]
            for address, cell in program.located.items()
            if address.startswith("%I") and address in pins
        }
        self._boot()
        for cell in program.located.values():  # inputs start as the program declares them
            self.write(cell, bytes(self.memory[cell.offset : cell.offset + cell.size]))

    def _ram(self, symbol: str) -> memoryview:
        return memoryview(self.chip.cpu.sram)[self.firmware.symbols[symbol] - SRAM :]

    def _boot(self) -> None:
        """From reset to where memory may be written."""
        self.chip.run(START_UP_SECONDS, until=self.firmware.symbols["startup_memory_ready"])
        self._laps.begin()
        self._started, self.stopped = False, None

    @property
    def status(self) -> Status:
        return Status.unpack(self._ram("status"))

    @cached_property
    def origins(self) -> Origins:
        return Origins(self._program, self.firmware)

    def watch(self, listener: Callable[[Any], object]) -> None:
        """From the first scan on, give it arrays of `simulator.stm32.log.Executed`."""
        self._laps.watch(listener)

    def write(self, cell: Cell, data: bytes) -> None:
        self.memory[cell.offset : cell.offset + len(data)] = data
        if pin := self._input_pins.get(cell.offset):
            if len(data) == 1:
                self.chip.set_switch(pin, bool(data[0]))
            else:
                self.chip.set_analog(pin, int.from_bytes(data, "little"))

    def force(self, cell: Cell, data: bytes) -> None:
        self.memory[cell.offset : cell.offset + len(data)] = self._forces[cell.offset] = data
        self._write_forces()

    def release(self, cell: Cell) -> None:
        self._forces.pop(cell.offset, None)
        self._write_forces()

    def _write_forces(self) -> None:
        for n, (offset, data) in enumerate(self._forces.items()):
            FORCE.pack_into(self._ram("forces"), n * FORCE.size, span(offset, len(data)), data)
        self._ram("status")[FORCE_COUNT_OFFSET] = len(self._forces)

    def stop(self) -> None:
        """The firmware is between scans, and calls its own stop as it would for the host."""
        if not self.stopped:
            if self._started or self._power_up():
                registers = self.chip.cpu.regs
                registers["r0"], registers["r1"] = StopReason.COMMAND, 0
                registers["pc"] = self.firmware.symbols["stop"]
            self.stopped = self._finish_stopping()

    def restart(self, seed: int = 0) -> None:
        """Without a stop before it, this is a power cut."""
        self._mend_image()
        self.chip.power_cycle(seed)
        self._forces.clear()
        self._boot()

    def scan(self, count: int) -> None:
        if count > 0 and not self.stopped:
            try:
                if not ((self._started or self._power_up()) and self._laps.run(count)):
                    self.stopped = self._finish_stopping()
            except CoreError as problem:
                place = faulting_place(self.chip.cpu, self.origins)
                self.chip.take_fault()
                self.stopped = replace(self._finish_stopping(problem), place=place)
            except WatchdogError:
                self._reset()
                self.stopped = self._finish_stopping()
        if self.stopped:
            raise PlccError(self.stopped)

    def stats(self) -> Stats:
        """Of plc_scan, without interrupts and pins."""
        course = self._laps.course
        tallies = {"scan_cycles": course.cycles, "scan_instructions": course.instructions}
        return {
            name: {"mean": int(tally.total) / max(int(course.calls), 1), "max": int(tally.most)}
            for name, tally in tallies.items()
        }

    def _power_up(self) -> bool:
        """Run to the first scan. The plant starts with the tick, so each tick sees a fresh step."""
        self._started = True
        symbols = self.firmware.symbols
        if not self.chip.run(START_UP_SECONDS, until=symbols["scan_start_ticks"]):
            return False
        self.chip.start_plant()
        return self.chip.run(START_UP_SECONDS, until=symbols["scan_once"])

    def _finish_stopping(self, problem: CoreError | None = None) -> Diagnostic:
        """Let the firmware stop the axes and turn its outputs off, then say why it stopped."""
        symbols = self.firmware.symbols
        self._forces.clear()
        self.chip.run(STOPPING_SECONDS, until=symbols["stop_idle"])
        reason, site = self.status[:2]
        overran = reason == StopReason.SCAN_OVERRUN
        place = interrupted_place(self.chip.cpu, self.origins) if overran else None
        try:
            if reason:
                self.chip.run(LONGEST_STOP_SECONDS, until=symbols["stop_idle"])
            self.chip.run(STOPPING_SECONDS if len(self.chip.plant) else 0)
        except WatchdogError:  # it has hung as well, which changes nothing about the first reason
            self._reset()
        come_to_rest(self.chip.plant)
        fault = explain_stop(StopReason(reason), site, self._program, self._machine, problem)
        return replace(fault, place=place) if place else fault

    def _mend_image(self) -> None:
        """An injected hang is a patch in the flash, and the loader would refuse that image."""
        self.chip.cpu.write(FLASH, self.firmware.flash)
        self._laps.course.hung = False

    def _reset(self) -> None:
        self._mend_image()
        self.chip.reset_by_watchdog()
        self.chip.run(START_UP_SECONDS, until=self.firmware.symbols["stop_idle"])
        self.chip.run(STOPPING_SECONDS)
