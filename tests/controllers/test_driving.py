"""A run from end to end, and each way in which it can go wrong."""

import math
import sys
import threading

import numpy as np
import pytest

import plcc
from plcc.controllers import Decision, Display, Pose, drive
from tests.controllers.runs import new_rig, run, true_pose
from tests.support import program

FAR = Pose(280, 20, 280, 80, -40)


class Scripted:
    """Heads for a far corner, and on the way does what the test says."""

    def __init__(self, midway=lambda: Decision(done=True)):
        self.midway, self.closed = midway, threading.Event()

    def step(self, rig):
        return Decision(FAR) if rig.time < 0.2 else self.midway()

    def close(self):
        self.closed.set()


def failure_of(controller, plc=None, **options):
    """The diagnostic, after checking that the rig stopped short, under power, and stays there."""
    plc = plc or new_rig()
    with pytest.raises(plcc.PlccError) as failure:
        run(controller, plc, **options)
    stopped = true_pose(plc)
    assert 160 < stopped[0] < 220 and plc.axis("X").enabled and not plc["Engaged"]
    plc.run(1)
    assert true_pose(plc) == pytest.approx(stopped, abs=0.05)
    return failure.value.diagnostics[0]


def test_a_run_homes_starts_from_the_centre_and_ends_at_the_last_target():
    controller = Scripted()
    done = run(controller)
    assert done.shown("status") == ["homing", "going to the centre", "following", "done"]
    first = done.during(lambda display: display.status == "following")[0]
    assert first == pytest.approx((150, 150, 150, 0, 0), abs=0.1)
    assert done.poses[-1] == pytest.approx(FAR, abs=0.1) and controller.closed.is_set()


def test_a_controller_sees_the_time_the_pose_and_the_limits():
    seen = []

    class Watcher:
        def step(self, rig):
            seen.append(rig)
            return Decision(Pose(1e9, 100, 200))

    run(Watcher(), seconds=1.5)
    assert [rig.time for rig in seen] == pytest.approx([0.018 * n for n in range(85)])
    assert seen[-1].pose == pytest.approx((290, 100, 200, 0, 0), abs=0.05)
    assert (seen[0].low, seen[0].high) == ((10, 10, 10, -90, -45), (290, 290, 290, 90, 45))


def test_a_display_stays_until_the_next():
    answers = iter([Decision(display=Display("one")), Decision(), Decision(done=True)])
    done = run(Scripted(lambda: next(answers)))
    assert len(done.during(lambda display: display.status == "one")) > 3


def test_a_controller_that_raises_stops_the_rig_and_its_line_is_named():
    def midway():
        return 1 / 0

    controller = Scripted(midway)
    problem = failure_of(controller)
    assert problem.cause == "Scripted raised ZeroDivisionError: division by zero"
    assert problem.place[:2] == (__file__, midway.__code__.co_firstlineno + 1)
    assert controller.closed.is_set()


def test_a_controller_that_exits_stops_the_rig():
    assert failure_of(Scripted(sys.exit)).cause == "Scripted raised SystemExit"


def test_a_controller_that_hangs_stops_the_rig_and_its_line_is_named():
    freed = threading.Event()

    def midway():
        freed.wait()

    controller = Scripted(midway)
    controller.patience = 2
    problem = failure_of(controller, patience=None)
    assert problem.cause == "Scripted did not answer within 2 s"
    assert problem.place[:2] == (__file__, midway.__code__.co_firstlineno + 1)
    freed.set()
    assert controller.closed.wait(60)


@pytest.mark.parametrize(
    "answer",
    [None, FAR, Decision((1, 2, 3)), Decision(display="text"), Decision(display=Display(5))],
)
def test_an_answer_that_is_no_decision_stops_the_rig(answer):
    assert "Scripted.step returned" in failure_of(Scripted(lambda: answer)).cause


def test_a_done_that_is_neither_true_nor_false_stops_the_rig():
    assert "ambiguous" in failure_of(Scripted(lambda: Decision(done=np.ones(2)))).cause


@pytest.mark.parametrize(
    ("value", "said"),
    [(math.nan, "refused a target"), (-math.inf, "refused a target"), ("3", "Target.Y is REAL")],
)
def test_a_target_that_is_no_number_stops_the_rig(value, said):
    assert said in failure_of(Scripted(lambda: Decision(FAR._replace(y=value)))).cause


def test_a_jam_is_reported_with_its_axis():
    plc = new_rig()

    def midway():
        plc.axis("Z").inject("jam")
        return Decision()

    problem = failure_of(Scripted(midway), plc)
    assert "axis Z has error 16#040" in problem.cause and "Reset" in problem.remedy


def test_the_stop_button_is_reported():
    plc = new_rig()

    def midway():
        plc["StopButton"] = True
        return Decision()

    assert "Stop button" in failure_of(Scripted(midway), plc).cause


def test_a_failed_homing_is_reported_before_the_controller_is_asked():
    plc = new_rig()
    plc.axis("Tilt").inject("home_cut")
    with pytest.raises(plcc.PlccError, match="axis Tilt has error 16#0501"):
        run(Scripted(pytest.fail), plc)


def test_a_caller_that_leaves_early_stops_the_rig_and_another_run_can_follow():
    plc = new_rig()
    steps = drive(plc, Scripted(Decision), patience=600)
    while plc.axis("X").position < 170:
        next(steps)
    steps.close()
    plc.run(0.4)
    assert plc.axis("X").position < 200 and not plc["Moving"]
    assert run(Scripted(), plc).poses[-1] == pytest.approx(FAR, abs=0.1)


def test_a_rig_that_an_earlier_host_left_engaged_is_engaged_afresh():
    plc = new_rig()
    plc.update({"Engage": True, "Beat": 65530})
    plc.run(1)
    assert plc["HostLost"]
    assert run(Scripted(), plc).poses[-1] == pytest.approx(FAR, abs=0.1)


def test_a_program_that_is_no_rig_is_refused():
    plc = plcc.load(program("N : INT;", "N := N + 1;"))
    with pytest.raises(plcc.PlccError, match=r"RIG.*not a rig"):
        run(Scripted(), plc)
