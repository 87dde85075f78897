"""The engine that runs a board's own .hex file on the simulated chip."""

from __future__ import annotations

import io
import struct
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from typing import Any

from intelhex import IntelHex

from plcc.backend.firmware import Firmware, StopReason, link
from plcc.binary.program import Program
from plcc.binary.symbols import Cell
from plcc.boards import Board
from plcc.cache import first_use
from plcc.diagnostics import Diagnostic, PlccError
from plcc.machine import Machine
from plcc.runtime.axis import come_to_rest
from plcc.runtime.backtrace import faulting_place, interrupted_place
from plcc.runtime.engine import Stats
from plcc.runtime.stopping import explain_stop
from plcc.timing.origins import Origins
from simulator.cortexm import FLASH, SRAM, CoreError
from simulator.jit import announcing
from simulator.stm32 import Laps, Model, Stm32, WatchdogError

START_UP_SECONDS = 1.0  # longer than the firmware waits for its clock
STOPPING_SECONDS = 0.001
LONGEST_STOP_SECONDS = 600.0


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
        self._fault: Diagnostic | None = None
        self.firmware: Firmware = link(program, machine, interpreted)
        symbols = self.firmware.symbols

        image = IntelHex(io.StringIO(self.firmware.hex.decode())).tobinstr(start=FLASH)
        cables = [machine.axis_wiring(axis).pins for axis in program.axes]
        with announcing(lambda: first_use("Compiling the ARM simulator")):
            self.chip = Stm32(model_of(machine.board), image, plant, cables)
            self.chip.run(START_UP_SECONDS, until=symbols["startup_memory_ready"])
            self._laps = Laps(
                self.chip, symbols["scan_once"], symbols["plc_scan"], symbols["stop_record"]
            )
        start = symbols["plc_memory"] - SRAM
        self.memory: memoryview = self.chip.cpu.sram[start : start + len(program.image)]

        self._input_pins = {
            program.located[address].offset: pin
            for address, pin in machine.wired(program).items()
            if address.startswith("%I")
        }
        for offset, pin in self._input_pins.items():  # inputs start as the program declares them
            self.chip.set_switch(pin, bool(self.memory[offset]))

    @cached_property
    def origins(self) -> Origins:
        return Origins(self._program, self.firmware)

    def watch(self, listener: Callable[[Any], object]) -> None:
        """From the first scan on, give it arrays of `simulator.stm32.log.Executed`."""
        self._laps.watch(listener)

    def write(self, cell: Cell, data: bytes) -> None:
        self.memory[cell.offset : cell.offset + len(data)] = data
        if pin := self._input_pins.get(cell.offset):
            self.chip.set_switch(pin, bool(data[0]))

    def scan(self, count: int) -> None:
        if count > 0 and not self._fault:
            try:
                if not ((self._started or self._power_up()) and self._laps.run(count)):
                    self._fault = self._finish_stopping()
            except CoreError as problem:
                place = faulting_place(self.chip.cpu, self.origins)
                self.chip.take_fault()
                self._fault = replace(self._finish_stopping(problem), place=place)
            except WatchdogError:
                self._reset()
                self._fault = self._finish_stopping()
        if self._fault:
            raise PlccError(self._fault)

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
        record = self.chip.cpu.sram[symbols["stop_record"] - SRAM :]
        self.chip.run(STOPPING_SECONDS, until=symbols["stop_idle"])
        reason, site = struct.unpack_from("<II", record)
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
        return replace(fault, place=place or fault.place)

    def _reset(self) -> None:
        self.chip.reset_by_watchdog()
        self.chip.run(START_UP_SECONDS, until=self.firmware.symbols["stop_idle"])
        self.chip.run(STOPPING_SECONDS)
