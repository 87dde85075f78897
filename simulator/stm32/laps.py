"""Runs firmware for so many laps of its main loop, timing one function on each."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from simulator.cortexm import LR, NEVER, SRAM, Stop
from simulator.cortexm.records import layout
from simulator.cortexm.state import MAX_FLASH
from simulator.jit import inline, jit
from simulator.plant import Fault, any_has
from simulator.stm32.chip import Stm32
from simulator.stm32.log import LOG, LOG_LENGTH, after_step, before_step
from simulator.stm32.loop import run

SLICES_PER_SECOND = 1000  # how often the halt flag is looked at
SLICES_PER_CALL = LOG_LENGTH  # then Python has a turn, so that Ctrl-C works
SPIN = b"\xfe\xe7"  # a branch to itself


class Tally:
    at_entry: int
    total: int
    most: int


class Course:
    start: int
    timed: int
    halt_flag: int  # an index into the core's memory
    next_stop: int
    hang_due: bool  # a test wants the timed function to hang
    hung: bool
    calls: int
    cycles: Tally
    instructions: Tally


COURSE = layout(Course)


class Laps:
    """A lap begins at `start` and calls `timed` once. A byte set at `halt_flag` ends the run."""

    def __init__(self, chip: Stm32, start: int, timed: int, halt_flag: int) -> None:
        state = np.zeros(1, COURSE)
        course = state.view(np.recarray)[0]
        course.start, course.timed, course.next_stop = start, timed, timed
        course.halt_flag = MAX_FLASH + halt_flag - SRAM
        self.course: Course = course
        self._chip = chip
        self._log = np.zeros(1, LOG)
        self._listener: Callable[[Any], object] | None = None
        self._arguments = (state, self._log, chip.state, chip.cpu.state, chip.plant)
        self.run(0)  # compiles

    def begin(self) -> None:
        """After a reset."""
        self.course.next_stop = self.course.timed

    def watch(self, listener: Callable[[Any], object]) -> None:
        """From now on, give it arrays of the instructions that laps execute."""
        self._log["on"], self._listener = True, listener

    def run(self, laps: int) -> bool:
        """Returns False if the firmware halted first."""
        while True:
            left, stop, halted = _run_laps(*self._arguments, laps)
            if self._listener:
                self._listener(self._log["rows"][0, : self._log["length"][0]].copy())
                self._log["length"] = 0
            if left:
                self._chip.raise_problem(stop)
                if self.course.hang_due and not self.course.hung:
                    self._chip.cpu.write(int(self.course.timed), SPIN)
                    self.course.hung = True
            if halted or not left:
                return not halted
            laps = left


@jit()
def _run_laps(
    courses: Any, logs: Any, chips: Any, cores: Any, plant: Any, laps: int
) -> tuple[int, int, bool]:
    """Returns the laps left, why the core stopped, and whether the firmware has halted."""
    course, log, chip, core = courses[0], logs[0], chips[0], cores[0]
    stop = Stop.NONE.value
    for _ in range(SLICES_PER_CALL):
        if not laps or core.memory[course.halt_flag]:
            break
        course.hang_due = course.next_stop == course.timed and any_has(plant, Fault.PROGRAM_HUNG)
        if course.hang_due and not course.hung:
            break
        until_cycle = core.cycle + chip.clock_hz // SLICES_PER_SECOND
        if log.on:
            before_step(log, core)
        stop = run(chips, cores, plant, until_cycle, course.next_stop)
        if log.on:
            after_step(log, core)
        if chip.problem or stop >= Stop.UNDEFINED:
            break
        if stop != Stop.ADDRESS:
            continue
        if course.next_stop == course.start:
            laps -= 1
            course.next_stop = course.timed
        elif course.next_stop == course.timed:
            course.cycles.at_entry = core.thread_cycles
            course.instructions.at_entry = core.thread_instructions
            course.next_stop = core.r[LR] & ~1
        else:
            course.calls += 1
            _add(course.cycles, core.thread_cycles)
            _add(course.instructions, core.thread_instructions)
            course.next_stop = course.start
    core.until_instruction = NEVER
    return laps, stop, core.memory[course.halt_flag] != 0


@inline
def _add(tally: Tally, now: int) -> None:
    tally.total += now - tally.at_entry
    tally.most = max(tally.most, now - tally.at_entry)
