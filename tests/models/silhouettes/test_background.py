import numpy as np
import pytest

from plcc.diagnostics import PlccError
from plcc.models import silhouettes_of
from tests.models.silhouettes.actors import MOVES, film, perform


def overlap(found, true):
    return (found & true).sum() / (found | true).sum()


@pytest.mark.parametrize("move", [*MOVES, "left then right"])
def test_the_whole_person_is_found_travelling_or_in_place_while_the_light_fades(move):
    masks = perform(move)
    assert overlap(silhouettes_of(film(masks, dimming=0.25)), masks) > 0.85


def test_a_person_who_walks_in_and_waits_leaves_no_ghost():
    masks = perform("walk")[[*range(24), *[24] * 90, *range(24, 48)]]
    assert overlap(silhouettes_of(film(masks)), masks) > 0.85


def test_a_picture_of_the_empty_scene_finds_a_person_who_never_moves():
    masks = perform("wave")[[0] * 5]
    empty = film(np.zeros_like(masks))[0]
    assert overlap(silhouettes_of(film(masks), background=empty), masks) > 0.85


def test_grey_frames_from_a_generator_are_taken():
    masks = perform("walk")
    assert overlap(silhouettes_of(frame[..., 1] for frame in film(masks)), masks) > 0.85


def test_large_frames_give_smaller_masks():
    frames = film(perform("walk", frames=12)).repeat(4, 1).repeat(4, 2)
    assert silhouettes_of(frames).shape == (12, 215, 358)


def test_an_empty_scene_gives_empty_masks():
    assert not silhouettes_of(film(np.zeros_like(perform("wave")))).any()


@pytest.mark.parametrize(
    ("frames", "cause"),
    [
        ([], "too few frames"),
        (np.full((9, 20, 20), np.nan), "frame 0 is not a picture"),
        ([np.zeros((20, n), np.uint8) for n in (20, 30)], "frame 1 differs in size"),
    ],
)
def test_bad_frames_are_refused(frames, cause):
    with pytest.raises(PlccError, match=cause):
        silhouettes_of(frames)


def test_a_person_who_stands_before_a_large_panel_is_refused_not_merged_with_it():
    masks = perform("jack")[:, 20:, 45:135]
    frames = film(perform("jack"))[:, 20:, 45:135]
    panel = np.zeros_like(masks)
    panel[:, 12:, 25:65] = True
    frames[panel & ~masks] = (30, 200, 30)
    with pytest.raises(PlccError, match="picture of the empty scene"):
        silhouettes_of(frames)
