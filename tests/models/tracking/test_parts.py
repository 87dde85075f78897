import cv2
import numpy as np
import pytest

from plcc.models.tracking import boosting, kernels
from plcc.models.tracking.boosting import Booster, Classifier
from plcc.models.tracking.haar import POOL, HaarPool, Windows
from plcc.models.tracking.picture import Box, Picture
from tests.models.tracking.test_tracker import GROUND, TARGET, pasted, picture

GREY = cv2.cvtColor(GROUND, cv2.COLOR_BGR2GRAY)


def test_a_patch_on_whole_pixels_is_that_slice_of_the_frame():
    assert np.array_equal(Picture(GROUND).patch(Box(30, 20, 50, 40), 50, 40), GROUND[20:60, 30:80])


def test_haar_features_are_differences_of_means_over_the_contrast():
    box = Box(100, 80, 24, 24)
    pool = HaarPool(box, np.random.default_rng(0))
    values = Windows(Picture(GREY), pool, box, np.array([[0, 0], [-7, 5]])).features()
    window = GREY[85:109, 93:117]
    for x, y, value in zip(pool.x, pool.y, values[:, 1], strict=True):
        contrast = window[y[0] : y[3], x[0] : x[3]].mean() - window[y[4] : y[7], x[4] : x[7]].mean()
        assert value == pytest.approx(contrast / np.sqrt(window.var() + 4), abs=1e-4)


def test_the_packed_normal_equations_agree_with_full_matrices():
    random = np.random.default_rng(0)
    old, new, vector = (random.normal(size=(3, 4, 9, 2)) @ (1, 1j)).astype(np.complex64)
    pairs, product = np.zeros((10, 2, 9), np.float32), np.zeros((4, 2, 9), np.float32)
    for spectra in (old, new):
        kernels.accumulate(spectra, np.float32(0.5), pairs)
    kernels.multiply(pairs, np.stack([vector.real, vector.imag], axis=1), product)
    expected = 0.5 * old.conj() * (old * vector).sum(0) + new.conj() * (new * vector).sum(0)
    assert product[:, 0] + 1j * product[:, 1] == pytest.approx(expected, abs=1e-4)


def test_the_most_telling_feature_is_chosen_first_and_has_the_most_say():
    labels = np.repeat([1.0, -1.0], 100)
    values = np.random.default_rng(0).normal(size=(POOL, 200)).astype(np.float32)
    values[17] += 3 * labels
    values[90] += labels
    classifier = Classifier()
    classifier.learn(values, labels, np.ones(200), rate=1)
    assert classifier.chosen[:2].tolist() == [17, 90]
    assert len(set(classifier.chosen)) == len(classifier.chosen)
    assert (np.diff(boosting.ORDER_WEIGHTS) < 0).all()


def test_the_prior_keeps_the_target_in_mind_while_the_box_sits_beside_it(monkeypatch):
    frame, box = Picture(pasted(picture(2), (TARGET, 100, 90))), Box(100, 90, 40, 48)

    def score_after_drift():
        booster = Booster(frame, box, np.random.default_rng(0))
        for _ in range(30):
            booster.learn(frame, box.moved(12, 0), trust=1)
        window = Windows(frame, booster.pool, box, np.zeros((1, 2), int))
        return booster.online.score(window.features(booster.online.chosen))[0]

    held = score_after_drift()
    monkeypatch.setattr(boosting, "PRIOR_SHARE", 0)
    assert held > score_after_drift() + 0.1
