"""Each shipped controller from end to end, judged by where the carriages truly go."""

import threading

import numpy as np
import pytest

import plcc
from plcc import models
from plcc.controllers import drive
from plcc.controllers.samples import ball, figure, poses, wrist
from plcc.controllers.samples.files import write_video
from plcc.controllers.shipped.feeds import Live
from plcc.controllers.shipped.mixture import Mixture
from plcc.controllers.shipped.moves import Moves
from plcc.controllers.shipped.silhouettes import Silhouettes, limb_tips
from plcc.controllers.shipped.tracker import Tracker
from tests.controllers.runs import fitted, gaps, new_rig, run, true_pose


def assert_traced(done, label, path, within):
    """From the stroke's start, the carriage passes every point of the path, and stays near it."""
    trail, wanted = done.during(lambda display: display.move == label)[:, :3], fitted(path)
    trail = trail[np.argmax(gaps(trail, wanted[:1]) < within) :]
    assert gaps(wanted, trail).max() < within and gaps(trail, wanted).max() < within


def scores(done):
    return {display.move: display.score for display in done.displays if display.move}


def stops(done):
    """Where the carriages were at the end of each key pose's turn."""
    return np.array(
        [done.during(lambda shown, n=name: shown.move == n)[-1] for name in done.shown("move")]
    )


def save_csv(path, rows, header):
    np.savetxt(path, rows, delimiter=",", header=header, comments="")
    return path


def misses(done):
    """How far the head's line of sight passes from the ball, in pixels of the picture."""
    number, frame, found = -1, None, []
    for display, (x, y, z, pan, tilt) in zip(done.displays, done.poses, strict=True):
        if display.frame is not None and display.frame is not frame:
            number, frame = number + 1, display.frame
            ahead, (pan, tilt) = 550 - y, np.radians([pan, tilt])
            right, up = x + ahead * np.tan(pan), z + ahead * np.tan(tilt) / np.cos(pan)
            pixel = (160 + (right - 150) / 1.75, 120 - (up - 150) / 1.75)
            found.append(np.hypot(*np.subtract(pixel, ball.centre(number / ball.RATE))))
    return np.array(found)


@pytest.fixture(scope="module")
def boxer(tmp_path_factory):
    path = tmp_path_factory.mktemp("boxer") / "boxer.npz"
    models.MoveRecognizer().fit_recording(*wrist.demonstrations()).save(path)
    return path


def test_moves_traces_each_stroke_and_marks_the_sloppy_one_down():
    done = run(Moves())
    assert done.shown("move") == ["hook", "jab", "parry", "uppercut"]
    for label in done.shown("move"):
        assert_traced(done, label, wrist.path(label, 400), within=20)
    *neat, sloppy = scores(done).values()
    assert sloppy + 10 < min(neat)
    assert done.shown("source") == ["a synthetic sample"]
    assert done.displays[-1].signal.shape == (400, 3)


def test_moves_takes_a_saved_model_and_a_file_that_ends_with_its_move(boxer, tmp_path):
    signal, events = wrist.demonstrations()
    start, end, label = events[1]
    rows = np.column_stack([np.arange(len(signal)) / 100, signal])[start - 80 : end]
    done = run(Moves(boxer, save_csv(tmp_path / "jab.csv", rows, "time,ax,ay,az")))
    assert done.shown("move") == [label]
    assert_traced(done, label, wrist.path(label, 400), within=20)


def test_moves_says_so_if_nothing_moves(boxer, tmp_path):
    still = save_csv(tmp_path / "still.csv", wrist.lesson()[:90], "ax,ay,az")
    done = run(Moves(boxer, still))
    assert f"no move was found in {still}" in done.shown("status")
    assert done.poses[-1] == pytest.approx((150, 150, 150, 0, 0), abs=0.1)


def test_moves_refuses_a_file_with_other_channels_before_anything_moves(boxer, tmp_path):
    with pytest.raises(plcc.PlccError, match="DATA"):
        Moves(boxer, save_csv(tmp_path / "two.csv", wrist.lesson()[:, :2], "ax,ay"))


def test_the_sample_model_is_never_used_on_a_users_data(tmp_path):
    with pytest.raises(plcc.PlccError, match="give both --model and --recording"):
        Moves(recording=tmp_path / "mine.csv")
    with pytest.raises(plcc.PlccError, match="give both --model and --video or --camera"):
        Silhouettes(camera=0)


def tip_path(label):
    right, down = np.transpose([figure.tip(label, e) for e in np.linspace(0, 1, 200) ** 2])
    return np.column_stack([right, 0 * right, -down])


def test_silhouettes_traces_the_hand_or_foot_of_each_move():
    done = run(Silhouettes())
    assert done.shown("move") == ["wave", "kick", "punch"] and min(scores(done).values()) > 50
    for label in done.shown("move"):
        assert_traced(done, label, tip_path(label), within=25)
    assert done.displays[-1].frame.shape == (180, 240, 3)


def test_the_stroke_of_one_who_walks_is_the_way_of_their_middle():
    masks = np.zeros((30, 40, 100), bool)
    for number, mask in enumerate(masks):
        mask[10:31, 3 * number : 3 * number + 9] = True
    assert limb_tips(masks).tolist() == [[20, 4 + 3 * number] for number in range(30)]


def test_tracker_keeps_the_line_of_sight_on_the_ball():
    done = run(Tracker())
    assert len(off := misses(done)) == 300 and off.max() < ball.RADIUS
    assert np.ptp(done.during(lambda display: display.box)[:, 0]) == pytest.approx(201, abs=6)


def test_tracker_holds_still_while_the_target_is_out_of_a_users_video(tmp_path):
    frames = [frame for frame, _ in zip(ball.frames(), range(60), strict=False)]
    frames += [np.full_like(frames[0], 128)] * 25
    done = run(Tracker(write_video(tmp_path / "ball.avi", frames, 25), box=ball.first_box()))
    assert misses(done)[:60].max() < ball.RADIUS
    lost = done.during(lambda display: "lost" in display.status)
    assert len(lost) > 35 and np.ptp(lost[20:], axis=0).max() < 0.1


def test_tracker_follows_what_is_in_the_middle_of_a_camera_until_that_fails(monkeypatch):
    frames, wanted = ball.frames(), threading.Semaphore(1)

    class Camera:
        """Takes a picture for each step, and is unplugged after 60."""

        live, fps, place = True, ball.RATE, "camera 0"

        def __init__(self, number):
            assert number == 0

        def __iter__(self):
            for _ in range(60):
                wanted.acquire()
                yield next(frames)
            wanted.acquire()
            raise OSError("unplugged")

    monkeypatch.setattr("plcc.controllers.shipped.feeds.Video", Camera)
    plc, seen = new_rig(), None
    with pytest.raises(plcc.PlccError, match="unplugged"):
        for display in drive(plc, Tracker(camera=0), patience=600):
            if display.frame is not None and display is not seen:
                seen = display
                wanted.release()
    right, down = np.subtract(ball.centre(59 / ball.RATE), (160, 120)) * 0.875
    assert true_pose(plc)[:3] == pytest.approx((150 + right, 150, 150 - down), abs=12)


def test_tracker_asks_for_the_target_in_a_users_video(tmp_path):
    with pytest.raises(plcc.PlccError, match="--box"):
        Tracker(write_video(tmp_path / "room.avi", [figure.room()] * 3, 25))


def test_mixture_tours_the_key_poses_in_their_order():
    assert stops(run(Mixture())) == pytest.approx(np.array(poses.KEY_POSES), abs=1.5)


def test_mixture_scales_a_recording_in_other_units_to_the_travel(tmp_path):
    corners = np.repeat([[0.2, -40], [0.6, -40], [0.6, 80]], 100, axis=0)
    rows = corners + np.random.default_rng(0).normal(0, (0.001, 0.3), corners.shape)
    rows = np.column_stack([np.arange(300), rows])
    done = run(Mixture(save_csv(tmp_path / "arm.csv", rows, "Time,reach,elbow"), pause=0.1))
    wanted = [[38, 38, 150, 0, 0], [262, 38, 150, 0, 0], [262, 262, 150, 0, 0]]
    assert stops(done) == pytest.approx(np.array(wanted), abs=3)
    assert "scaled to fit" in done.shown("status")[2]


def test_mixture_tours_the_means_of_a_saved_model(tmp_path):
    points = np.repeat([[0, 0], [10, 10]], 100, axis=0) + np.random.default_rng(0).normal(
        size=(200, 2)
    )
    models.GreedyGaussianMixture().fit(points).save(tmp_path / "two.npz")
    visited = stops(run(Mixture(model=tmp_path / "two.npz", pause=0.1)))
    assert np.sort(visited[:, :2], axis=0) == pytest.approx(
        np.array([[38, 38], [262, 262]]), abs=0.1
    )


def test_a_live_source_gives_what_has_come_and_then_its_failure():
    read, unplugged = threading.Event(), threading.Event()

    def camera():
        yield from (1, 2, 3)
        read.set()
        unplugged.wait()
        raise OSError("unplugged")

    feed = Live(camera(), 25, "camera")
    read.wait()
    assert feed.advance(0) == [1, 2, 3] and feed.advance(1) == [] and not feed.ended
    unplugged.set()
    with pytest.raises(OSError, match="unplugged"):
        while not feed.ended:
            feed.advance(0)
