"""The figures in docs/figures.md: from a controller's decision to a changed set point."""

import argparse
import math
import random
import struct
import time
from functools import partial
from statistics import median

import plcc
from plcc.backend.firmware import link
from plcc.controllers import Decision, Pose, drive, rig_program
from plcc.runtime.board import BoardPlc
from plcc.runtime.pace import Pace
from plcc.runtime.plc import Plc
from plcc.runtime.virtual_board import SimulatedBoard, SimulatedPort, VirtualBoard
from plcc.toolchain import open_project
from plcc.view import serving
from simulator.cortexm import SRAM
from tests.view.serving import open_page

SET_POINT = "X.Servo.Generator.Now.Position"
GOAL_MS = 50


class Nudger:
    """Nudges X from rest now and then. The other four axes never rest, so every scan plans."""

    def __init__(self, count, clock, think, set_point):
        self.count, self.clock, self.think, self.set_point = count, clock, think, set_point
        self.delays, self.steps, self.seconds = [], 0, 0
        self._dice, self._x, self._due, self._nudge = random.Random(1), 150, 0.5, None

    def step(self, rig):
        self.steps, self.seconds = self.steps + 1, rig.time
        if rig.time >= self._due and not self._nudge:
            self.think(self._dice.uniform(0, 0.02))  # so that decisions fall anywhere in a scan
            self._x, self._due = 301 - self._x, rig.time + 0.4
            self._nudge = self.set_point(), self.clock()
        sway = math.sin(2 * rig.time)
        target = Pose(self._x, 150 + 60 * sway, 150 - 50 * sway, 40 * sway, 30 * sway)
        return Decision(target, done=len(self.delays) >= self.count)

    def look(self):
        if self._nudge and self.set_point() != self._nudge[0]:
            self.delays.append(1000 * (self.clock() - self._nudge[1]))
            self._nudge = None

    def report(self, name):
        late = sum(delay >= GOAL_MS for delay in self.delays)
        print(
            f"{name}: median {median(self.delays):.1f} ms, most {max(self.delays):.1f} ms, "
            f"{late} of {len(self.delays)} over {GOAL_MS} ms; "
            f"{self.steps / self.seconds:.0f} steps a second"
        )


def on_simulator(project, count):
    plc = Plc(project)
    nudger, pace = Nudger(count, time.monotonic, time.sleep, lambda: plc[SET_POINT]), Pace(plc)
    for _ in drive(plc, nudger):
        nudger.look()
        pace.wait()
    nudger.report("fast, wall clock")


def on_board(project, board, plc, nudger_with, run=list):
    memory = link(project.configured, project.machine).symbols["plc_memory"] - SRAM
    at = memory + project.configured.cell(SET_POINT).offset
    nudger = nudger_with(lambda: struct.unpack_from("q", board.chip.cpu.sram, at))

    def look():
        nudger.look()
        board.after(0.0005, look)

    look()
    run(drive(plc, nudger))
    return nudger


def over_simulated_line(project, count):
    """The chip and the line take their time, and the host takes none."""
    board = SimulatedBoard(project)
    with BoardPlc(project, SimulatedPort(board)) as plc:
        nudger = on_board(
            project, board, plc, lambda read: Nudger(count, lambda: board.time, board.run, read)
        )
        nudger.report("serial, the board's clock")
        print(f"  longest scan: {plc.stats()['scan_cycles']['max']:,.0f} cycles")


def over_terminal(project, count, with_page=False):
    with VirtualBoard(project) as board, plcc.connect(board.port, rig_program()) as plc:
        nudger = on_board(
            project,
            board,
            plc,
            lambda read: Nudger(count, time.monotonic, time.sleep, read),
            partial(beside_a_page, plc) if with_page else list,
        )
        nudger.report("serial, wall clock" + ", with a page" * with_page)


def beside_a_page(plc, steps):
    """It watches 12 rungs and 30 variables, which is a screenful."""

    def then_close():
        try:
            yield from steps
        finally:
            page.closing.set()

    with serving(plc, open_project([rig_program()], probed=True)) as page:
        open_page(page, range(12), [cell.name for cell in plc.program.variables][:30])
        page.run(then_close())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=100, help="decisions to time on each")
    with_page = partial(over_terminal, with_page=True)
    for measure in (on_simulator, over_simulated_line, over_terminal, with_page):
        measure(open_project([rig_program()]), parser.parse_args().count)
