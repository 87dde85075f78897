import cv2
import numpy as np
import pytest

from plcc.diagnostics import PlccError
from plcc.models import BoostingTracker
from tests.models.tracking.scenes import follow, overlaps, scene, texture

METHODS = ["correlation", "plain"]
pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def picture(seed, width=320, height=240):
    return np.clip(texture(np.random.default_rng(seed), width, height, 5), 0, 255).astype(np.uint8)


def pasted(ground, *things):
    frame = ground.copy()
    for thing, x, y in things:
        frame[y : y + thing.shape[0], x : x + thing.shape[1]] = thing
    return frame


GROUND, TARGET = picture(1), picture(4, 40, 48)


@pytest.mark.parametrize("seed", [20, 21], ids=["colour", "grey"])
@pytest.mark.parametrize("kind", ["small", "scale", "blur", "lighting", "passing", "look-alikes"])
def test_a_target_in_view_is_kept(kind, seed):
    frames, truth, shown = scene(kind, seed, length=60, unrest=0.6)
    found, boxes = follow(BoostingTracker(), frames, truth[0])
    assert found[shown > 0.8].mean() > 0.9
    assert (overlaps(boxes, truth)[shown > 0.8] > 0.5).mean() > 0.9


@pytest.mark.parametrize("kind", ["occlusion", "leaving"])
def test_a_target_that_goes_is_reported_lost_and_found_again(kind):
    frames, truth, shown = scene(kind, 20)
    found, boxes = follow(BoostingTracker(), frames, truth[0])
    assert found[shown < 0.05].mean() < 0.2
    assert found[-20:].all()
    assert overlaps(boxes, truth)[-20:].min() > 0.5


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("growth", [0.5, 2.0])
def test_the_box_grows_and_shrinks_with_the_target(method, growth):
    sizes = np.rint(np.outer(np.geomspace(1, growth, 100), (40, 48))).astype(int)
    frames = [pasted(GROUND, (cv2.resize(TARGET, size), *(120 - size // 2))) for size in sizes]
    _, boxes = follow(BoostingTracker(method), frames, (100, 96, 40, 48))
    assert boxes[-1, 2:] == pytest.approx(sizes[-1], rel=0.1 if method == "correlation" else 0.25)


@pytest.mark.parametrize("method", METHODS)
def test_after_a_long_absence_the_target_is_found_elsewhere_and_not_its_look_alike(method):
    twin = cv2.addWeighted(TARGET, 0.7, picture(5, 40, 48), 0.3, 0)
    empty = pasted(GROUND, (twin, 150, 30))
    before, after = pasted(empty, (TARGET, 40, 60)), pasted(empty, (TARGET, 250, 170))
    frames = [before] * 30 + [empty] * 100 + [after] * 20
    found, boxes = follow(BoostingTracker(method), frames, (40, 60, 40, 48))
    assert found[:30].all() and not found[30:130].any() and found[-10:].all()
    assert boxes[-1] == pytest.approx((250, 170, 40, 48), abs=4)


def test_a_still_target_does_not_drift():
    noise = np.random.default_rng(0).integers(0, 6, (300, 240, 320, 1), np.uint8)
    frames = np.minimum(pasted(GROUND, (TARGET, 100, 90)), 250) + noise
    _, boxes = follow(BoostingTracker(), frames, (100, 90, 40, 48))
    assert np.abs(boxes - boxes[0]).max() < 1


def test_a_plain_disc_on_a_plain_ground_is_followed_to_the_pixel():
    centres = np.rint(120 + 70 * np.sin(np.outer(np.arange(100), (0.11, 0.07)))).astype(int)
    frames = [cv2.circle(np.full((240, 320), 40, np.uint8), at, 12, 220, -1) for at in centres]
    _, boxes = follow(BoostingTracker(), frames, (108, 108, 25, 25))
    assert np.abs(boxes[:, :2] + boxes[:, 2:] / 2 - 0.5 - centres).max() < 1.5


@pytest.mark.parametrize("method", METHODS)
def test_in_black_frames_the_last_box_is_kept_with_no_confidence(method):
    frame, tracker = pasted(GROUND, (TARGET, 100, 90)), BoostingTracker(method)
    tracker.init(frame, (100, 90, 40, 48))
    for _ in range(10):
        assert tracker.update(0 * frame) == (False, (100, 90, 40, 48))
    assert tracker.confidence < 0.3
    assert tracker.update(frame)[0]


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(
    "box", [(0, 0, 320, 240), (-10, -10, 50, 50), (150, 100, 4, 4), (10, 100, 300, 6)]
)
def test_odd_boxes_stay_on_a_still_picture(method, box):
    found, boxes = follow(BoostingTracker(method), [GROUND] * 12, box)
    assert found.all()
    assert overlaps(boxes[-1:], boxes[:1]) > 0.6


def test_a_second_init_starts_afresh_and_repeats_the_result():
    frames, truth, _ = scene("deforming", 20, length=20)
    tracker = BoostingTracker("plain")
    assert np.array_equal(*(follow(tracker, frames, truth[0])[1] for _ in range(2)))


@pytest.mark.parametrize(
    ("frame", "box", "cause"),
    [
        (None, (1, 1, 9, 9), "is None"),
        (GROUND / 255, (1, 1, 9, 9), "float64"),
        (GROUND[:0], (1, 1, 9, 9), "320 x 0 pixels"),
        (GROUND[..., :2], (1, 1, 9, 9), "shape"),
        (0 * GROUND, (1, 1, 9, 9), "blank"),
        (GROUND, (1, 1, 9), "not four numbers"),
        (GROUND, (1, np.nan, 9, 9), "finite"),
        (GROUND, (50, 50, -9, 9), "less than 4 pixels"),
        (GROUND, (310, 50, 40, 40), "outside the frame of 320 x 240"),
    ],
)
def test_a_bad_start_is_refused_with_its_cause(frame, box, cause):
    with pytest.raises(PlccError, match=cause):
        BoostingTracker().init(frame, box)


def test_an_update_needs_a_start_and_frames_of_the_same_size():
    tracker = BoostingTracker()
    with pytest.raises(PlccError, match="call init"):
        tracker.update(GROUND)
    tracker.init(GROUND, (50, 50, 40, 40))
    with pytest.raises(PlccError, match="the first had"):
        tracker.update(GROUND[:100])
