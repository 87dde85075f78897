"""The page and a controller on one serial line, by the simulated board's own clock."""

import threading
from contextlib import suppress
from itertools import pairwise
from types import SimpleNamespace

import pytest

import plcc
from plcc.controllers import Decision, Pose, drive, worker
from plcc.runtime.board import BoardPlc
from plcc.runtime.virtual_board import SimulatedBoard, SimulatedPort
from plcc.toolchain import open_project
from plcc.view import desk, serving
from plcc.view.messages import Control, Press, Write
from tests.view.serving import PATIENCE, RIG, open_page


@pytest.fixture(scope="module")
def projects():
    return open_project([RIG]), open_project([RIG], probed=True)


@pytest.fixture
def rig(projects, monkeypatch):
    board = SimulatedBoard(projects[0])
    clock = SimpleNamespace(monotonic=lambda: board.time)
    for module in ("page", "stepper"):
        monkeypatch.setattr(f"plcc.view.{module}.time", clock)
    with BoardPlc(projects[0], SimulatedPort(board)) as plc, serving(plc, projects[1]) as page:
        yield board, plc, page


def test_eight_open_pages_leave_a_controller_its_steps(rig, monkeypatch):
    monkeypatch.setattr(worker, "WAITING_BEAT", PATIENCE)  # a busy computer makes no step slow
    board, plc, page = rig
    visitors, times = [open_page(page, range(n, n + 12)) for n in range(8)], []

    class Swaying:
        def step(self, rig):
            times.append(board.time)
            if rig.time > 1.5:
                page.closing.set()
            return Decision(Pose(150 + 50 * rig.time, 150, 150))

    page.run(drive(plc, Swaying(), patience=PATIENCE))
    assert not page.controller.failed and min(each.frames_drawn for each in visitors) > 10
    assert max(later - earlier for earlier, later in pairwise(times)) < 0.1


def test_stop_is_obeyed_while_a_step_hangs(rig):
    board, plc, page = rig
    freed, moving = threading.Event(), []

    class Hanging:
        def step(self, rig):
            if rig.time < 0.1:
                return Decision(Pose(290, 150, 150))
            moving.append(board.axis("X").velocity)
            page.server.orders.put((open_page(page, ()), Control("stop"), board.time))
            freed.wait()

    def steps():
        try:
            yield from drive(plc, Hanging(), patience=PATIENCE)
        finally:
            page.closing.set()

    page.run(steps())
    freed.set()
    assert "told to stop" in page.controller.unheeded[0].cause
    assert moving[0] > 0 and board.axis("X").position < 280


def test_an_order_that_waited_for_a_lost_line_is_dropped_unless_it_is_stop(rig):
    board, plc, page = rig
    visitor, late = open_page(page, ()), desk.LONGEST_WAIT + 1
    for order in (Press("HomeButton", True), Write("HomeWanted", "1", True), Control("restart")):
        with pytest.raises(plcc.PlccError, match="dropped"):
            page.desk.obey(visitor, order, late)
    board.run(0.2)
    assert plc["X.State"] == "Standstill"
    page.desk.obey(visitor, Control("stop"), late)
    assert not plc.running


def test_a_force_whose_answer_is_lost_ends_with_the_command(rig, monkeypatch):
    _, plc, page = rig
    force = plc.force

    def unanswered(name, value):
        force(name, value)
        raise plcc.PlccError

    monkeypatch.setattr(plc, "force", unanswered)
    with suppress(plcc.PlccError):
        page.desk.obey(open_page(page, ()), Write("Stopped", "1", True), 0)
    assert plc.forces
    page.desk.leave()
    assert not plc.forces
