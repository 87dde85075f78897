from pathlib import Path

import numpy as np
import pytest
import pywt
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.model_selection import cross_val_score

from plcc import models
from plcc.diagnostics import PlccError
from plcc.models import MoveRecognizer
from plcc.models.assessment import resample
from plcc.models.moves import denoise
from tests.models.moves.performers import (
    GRAVITY,
    IN_METRES,
    MOVES,
    perform,
    recording,
    rest,
    session,
)

METHODS = ["combined", "gaussian", "plain"]


@pytest.mark.parametrize("training", ["pooled", "single", "mean", "frequency"])
@pytest.mark.parametrize("method", METHODS)
def test_every_method_and_way_of_training_names_new_takes(method, training):
    model = MoveRecognizer(method, training=training).fit(*session(6, seed=1))
    assert model.score(*session(8, seed=2)) >= 0.9


@pytest.mark.parametrize("length", [12, 80, 1500])
@pytest.mark.parametrize("channels", [3, 6])
def test_one_take_a_move_is_enough_at_any_rate(length, channels):
    model = MoveRecognizer().fit(*session(1, 1, length=length, channels=channels))
    assert model.score(*session(5, 2, length=length, channels=channels)) == 1


def test_the_units_of_the_sensors_change_nothing():
    (takes, labels), (new, _) = session(3, seed=1), session(3, seed=2)
    units = np.repeat([9.81, 5700], 3)
    converted = MoveRecognizer().fit([take * units for take in takes], labels)
    expected = MoveRecognizer().fit(takes, labels).confidence(new)
    assert_allclose(converted.confidence([take * units for take in new]), expected, atol=0.01)


@pytest.mark.parametrize(
    "sensor",
    [lambda take: (take * 50 + 2048).astype(np.uint16), lambda take: take * [1, 1, 1, 0, 0, 0]],
    ids=["raw counts", "dead gyro"],
)
def test_odd_sensors_are_learned_too(sensor):
    (takes, labels), (new, truth) = session(3, seed=1), session(4, seed=2)
    model = MoveRecognizer().fit(map(sensor, takes), labels)
    assert list(model.predict(map(sensor, new), reject=True)) == truth


@pytest.mark.parametrize("method", METHODS)
def test_untaught_moves_and_noise_are_unknown_when_asked(method):
    stricter = {"min_confidence": 0.4} if method == "plain" else {}
    model = MoveRecognizer(method, **stricter).fit(*session(12, seed=1))
    strange, _ = session(1, seed=2, moves=[f"kick {n}" for n in range(20)])
    noise = np.random.default_rng(0).normal(size=(5, 80, 6))
    known, truth = session(10, seed=3)
    assert np.mean(model.predict([*strange, *noise], reject=True) == "unknown") >= 0.8
    assert np.mean(model.predict(known, reject=True) == truth) >= 0.8
    assert set(model.predict(strange)) <= set(MOVES)


def test_a_model_of_one_move_tells_it_from_others():
    model = MoveRecognizer().fit(*session(5, seed=1, moves=["jab"]))
    assert list(model.predict(session(1, seed=2)[0], reject=True)) == ["unknown", "jab", "unknown"]


def test_a_stuck_sensor_or_another_unit_is_never_named(model):
    take = perform("jab", np.random.default_rng(1))
    odd = [np.ones((80, 6)), take * 1000, take * IN_METRES, take / IN_METRES]
    assert list(model.predict([*odd, take])) == ["unknown"] * 4 + ["jab"]


def test_good_takes_of_a_person_with_another_style_are_not_refused():
    model = MoveRecognizer().fit(*session(10, seed=1))
    takes, labels = session(10, seed=2)
    habits = session(3, seed=3, moves=[f"habit {n}" for n in range(10)])[0]
    styled = [
        take + 0.9 * (resample(habit, len(take)) - GRAVITY)
        for take, habit in zip(takes, habits, strict=True)
    ]
    assert np.mean(model.predict(styled, reject=True) == labels) >= 0.85


def test_numbers_as_labels_work_in_scikit_learns_cross_validation():
    takes, labels = session(4, seed=1)
    numbers = [MOVES.index(label) for label in labels]
    assert cross_val_score(MoveRecognizer("gaussian"), takes, numbers, cv=2).min() == 1


def test_denoising_matches_pywavelets_and_comes_nearer_to_the_clean_signal():
    clean = np.sin(np.linspace(0, [9, 14, 20], 301))
    noisy = clean + np.random.default_rng(0).normal(0, 0.2, clean.shape)
    smooth, *details = pywt.wavedec(noisy[:, 0], "db4", level=3)
    limit = np.median(abs(details[-1])) / 0.6745 * np.sqrt(2 * np.log(301))
    expected = pywt.waverec([smooth, *(pywt.threshold(d, limit) for d in details)], "db4")
    result = denoise(noisy)
    assert_allclose(result.signal[:, 0], expected[:301])
    assert np.mean((result.signal - clean) ** 2) < 0.2**2 / 4
    assert result.mse == pytest.approx(0.2**2, rel=0.2)
    assert result.snr_db == pytest.approx(10 * np.log10(0.5 / 0.2**2), abs=1)


def test_a_learner_who_spoils_the_end_is_told_the_phase_and_the_channel(model):
    good = perform("hook", np.random.default_rng(5))
    spoiled = good.copy()
    spoiled[-len(good) // 6 :, 1] += 1.5
    fine, faulty = model.assess(good), model.assess(spoiled, "hook")
    assert fine.label == "hook"
    assert fine.score > 75 > faulty.score
    assert (faulty.phase, faulty.worst.part) == ("finish", "acceleration y")


def test_the_demonstration_is_a_training_take_and_never_the_odd_one():
    takes, labels = session(5, seed=1, moves=["jab"])
    takes[0] = rest(80, np.random.default_rng(0))
    shown = MoveRecognizer().fit(takes, labels).demonstration("jab")
    assert any(np.array_equal(shown, take) for take in takes[1:])


@pytest.mark.parametrize("method", METHODS)
def test_a_saved_model_answers_as_before(method, tmp_path):
    model = MoveRecognizer(method).fit(*session(4, seed=1))
    model.save(tmp_path / "model")
    loaded = models.load(tmp_path / "model", MoveRecognizer)
    takes, signal = session(2, seed=2)[0], recording(MOVES, seed=3)[0]
    assert_array_equal(loaded.confidence(takes), model.confidence(takes))
    assert loaded.find(signal, unknown=True) == model.find(signal, unknown=True) != []
    assert loaded.assess(takes[0]) == model.assess(takes[0])


def test_a_model_saved_in_version_1_still_finds_moves():
    model = models.load(Path(__file__).with_name("version1.model"))
    signal, _ = recording(["jab", "hook"], seed=2, length=30, pause=(30, 50), channels=3)
    assert [event.label for event in model.find(signal)] == ["jab", "hook"]


GOOD = session(1, seed=1)[0][0]
WITH_NAN = np.where(np.arange(len(GOOD))[:, None] == 7, np.nan, GOOD)
BAD = [
    (WITH_NAN, r"has nan at \[7, 0\]"),
    (GOOD[:0], "is empty"),
    (GOOD[:3], "too short"),
    (GOOD[:, :3], "3 columns, but 6"),
    (GOOD.T, "columns, but 6"),
    (GOOD[:, 0], "not rows and columns"),
    ([["a"] * 6] * 20, "not a table of real numbers"),
]


@pytest.mark.parametrize(("take", "cause"), BAD)
def test_a_bad_take_is_refused_by_every_call(model, take, cause):
    for call in (model.assess, model.find):
        with pytest.raises(PlccError, match=cause):
            call(take)
    with pytest.raises(PlccError, match=f"take 2 .*{cause}"):
        model.predict([GOOD, take])
    with pytest.raises(PlccError, match=f"take 2 .*{cause}"):
        MoveRecognizer().fit([GOOD, take], ["a", "b"])


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda m: m.fit([], []), "no takes"),
        (lambda m: m.fit(GOOD, ["a"]), "a list of takes"),
        (lambda m: m.fit([GOOD[:, :4]], ["a"]), "4 channels, not 3 or 6"),
        (lambda m: m.fit([GOOD], ["a", "b"]), "1 takes and 2 labels"),
        (lambda m: m.fit([GOOD, GOOD], ["a", np.nan]), "not all names or all numbers"),
        (lambda m: m.fit([GOOD], ["unknown"]), "moves that were not taught"),
        (lambda m: m.fit([np.ones((50, 3))], ["a"]), "never changes"),
        (lambda m: m.fit([np.ones((20_001, 3))], ["a"]), "one move may have 20000"),
        (lambda m: m.fit_recording(GOOD, []), "no events"),
        (lambda m: m.fit_recording(GOOD, [(10, 999, "a")]), "event 1 is not a stretch"),
        (lambda m: m.fit_recording(GOOD, [(0.5, 20.5, "a")]), "whole samples"),
        (lambda m: m.fit_recording(GOOD, [(1, 3, "a")]), "event 1 is too short"),
        (lambda m: m.set_params(method="best").fit([GOOD], ["a"]), "method is 'best'"),
        (lambda m: m.predict([GOOD]), "not fitted"),
        (lambda m: m.fit([GOOD], ["hook"]).assess(GOOD, "hok"), "did you mean hook"),
    ],
)
def test_a_mistake_in_use_is_explained(call, cause):
    with pytest.raises(PlccError, match=cause):
        call(MoveRecognizer())
