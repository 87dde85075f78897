"""The same runs over a serial line, to the firmware on a simulated board."""

import threading

import numpy as np
import pytest

import plcc
from plcc.controllers import Decision, Pose, drive, worker
from plcc.controllers.shipped.tracker import Tracker
from plcc.runtime.board import BoardPlc
from plcc.runtime.virtual_board import SimulatedBoard, SimulatedPort
from tests.controllers.runs import project, run, true_pose
from tests.controllers.test_shipped import misses


@pytest.fixture
def board():
    return SimulatedBoard(project())


@pytest.fixture
def port(board):
    return SimulatedPort(board)


class Crossing:
    """Goes to the left end, and then sets off for the right one."""

    def step(self, rig):
        return Decision(Pose(10 if rig.time < 1.2 else 290, 150, 150))


def halfway(board, plc):
    steps = drive(plc, Crossing(), patience=600)
    while not (board.axis("X").velocity > 150 and plc["Goal.X"] == 290):
        next(steps)
    return steps


def test_the_tracker_keeps_a_boards_head_on_the_ball(board, port, monkeypatch):
    monkeypatch.setattr(worker, "WAITING_BEAT", 600)  # a busy computer makes it skip no frame
    done = run(Tracker(), BoardPlc(project(), port), truth=board)
    assert len(off := misses(done)) == 300 and off.max() < 25
    assert np.ptp(done.during(lambda display: display.box)[:, 0]) == pytest.approx(201, abs=6)
    assert not board.events


def test_a_pulled_cable_stops_the_rig_and_plugging_it_in_restarts_nothing(board, port):
    steps = halfway(board, BoardPlc(project(), port))
    port.unplug()
    with pytest.raises(plcc.PlccError, match="PORT"):
        list(steps)
    board.run(1)
    stopped = true_pose(board)
    assert stopped[0] < 200 and board.axis("X").enabled
    port.plug_in()
    port.open()
    plc = BoardPlc(project(), port)
    for _ in range(30):
        plc.update({"Target.X": 290, "Beat": plc["Beat"] + 1})
    assert plc["HostLost"] and true_pose(board) == pytest.approx(stopped, abs=0.05)


def test_a_board_that_restarts_ends_the_run_and_stays_at_rest(board, port):
    steps = halfway(board, BoardPlc(project(), port))
    board.reset()
    with pytest.raises(plcc.PlccError, match="restarted"):
        list(steps)
    board.run(1)
    assert board.axis("X").position < 100 and not board.level("%QX0.1")


def test_the_heartbeat_goes_on_while_a_step_is_slow(board, port):
    plc, beaten = BoardPlc(project(), port), threading.Event()

    class Slow:
        def step(self, rig):
            board.after(0.06, beaten.set)  # only a frame on the line makes its time pass
            return Decision(done=beaten.wait(600))

    run(Slow(), plc, truth=board)
    assert beaten.is_set()
