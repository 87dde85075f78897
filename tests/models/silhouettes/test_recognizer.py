from pathlib import Path

import numpy as np
import pytest
from sklearn.decomposition import KernelPCA
from sklearn.neighbors import KNeighborsClassifier

from plcc import models
from plcc.diagnostics import PlccError
from plcc.models.silhouettes.coding import KernelPca, sparse_codes, squared_distances
from plcc.models.silhouettes.neighbours import vote
from plcc.models.silhouettes.period import period_of
from tests.models.silhouettes.actors import MOVES, perform, troupe

STRANGERS = range(10, 13)


@pytest.fixture(scope="module")
def model():
    return models.SilhouetteRecognizer().fit(*troupe())


def test_strangers_moves_are_named(model):
    takes, labels = troupe(people=STRANGERS)
    assert list(model.predict(takes, reject=True)) == labels


def test_the_plain_method_names_most_moves():
    takes, labels = troupe(people=STRANGERS)
    assert (
        np.mean(models.SilhouetteRecognizer("plain").fit(*troupe()).predict(takes) == labels) > 0.8
    )


def test_moves_that_differ_only_in_order_are_told_apart():
    moves = ("left then right", "right then left")
    takes, labels = troupe(moves, STRANGERS)
    assert list(models.SilhouetteRecognizer().fit(*troupe(moves)).predict(takes)) == labels


def test_direction_size_and_missed_frames_do_not_change_the_answer(model):
    gappy = perform("jack", 11)
    gappy[[0, 1, 20, 47]] = False
    takes = [
        perform("walk", 10, leftwards=True),
        perform("wave", 12).repeat(3, 1).repeat(3, 2),
        gappy,
    ]
    assert list(model.predict(takes, reject=True)) == ["walk", "wave", "jack"]


def test_direction_counts_when_it_is_all_that_tells_two_moves_apart():
    def walks(people):
        return [perform("walk", seed, leftwards=way) for seed in people for way in (False, True)]

    model = models.SilhouetteRecognizer().fit(walks(range(3)), ["east", "west"] * 3)
    assert list(model.predict(walks(STRANGERS))) == ["east", "west"] * 3


def test_an_untaught_move_or_standing_still_is_unknown_only_when_asked(model):
    takes = [perform("left then right", 10, fault=range(10, 30)), perform("wave", 10)[[0] * 40]]
    assert list(model.predict(takes, reject=True)) == ["unknown"] * 2
    assert set(model.predict(takes)) <= set(MOVES)


def test_one_take_a_move_is_enough_and_numbers_may_be_labels():
    model = models.SilhouetteRecognizer().fit(troupe(people=[0])[0], [5, 6, 7, 8])
    assert list(model.predict(troupe(people=[1])[0])) == [5, 6, 7, 8]
    assert model.assess(perform("wave"), 5).score > 90


@pytest.mark.parametrize(("frames", "phase"), [(range(9), "opening"), (range(39, 48), "finish")])
def test_a_learners_fault_lowers_the_score_and_is_placed(model, frames, phase):
    good = model.assess(perform("squat", 10))
    bad = model.assess(perform("squat", 10, fault=frames), "squat")
    assert (good.label, bad.phase, bad.worst.part) == ("squat", phase, "lower right")
    assert good.score > 70 and bad.score < good.score - 20


def test_a_repeated_move_scores_well_from_any_start_and_for_any_count(model):
    assert model.assess(perform("jack", 10, frames=110, period=19)[7:], "jack").score > 70
    assert model.assess(perform("wave", 10), "jack").score < 30


def test_the_demonstration_is_one_of_the_takes(model):
    assert any(np.array_equal(model.demonstration("jack"), t) for t in troupe(["jack"])[0])
    with pytest.raises(PlccError, match="did you mean jack"):
        model.demonstration("jak")


@pytest.mark.parametrize("period", [9, 16, 25])
def test_the_period_of_a_repeated_move_is_found(period):
    assert period_of(perform("jack", frames=80, period=period)) == period


def test_a_single_move_has_no_period():
    assert period_of(perform("squat")) is None


def test_kernel_pca_agrees_with_scikit_learn():
    known, new = np.random.default_rng(0).normal(size=(2, 60, 5))
    ours = KernelPca.fit(known, 4)
    theirs = KernelPCA(4, kernel="rbf", gamma=ours.gamma).fit(known)
    assert abs(ours(new)) == pytest.approx(abs(theirs.transform(new)), abs=1e-4)


def test_the_vote_agrees_with_scikit_learn():
    known, new = np.random.default_rng(0).normal(size=(2, 60, 3))
    classes = np.arange(60) % 4
    theirs = KNeighborsClassifier(5, weights=lambda d: d**-2).fit(known, classes).predict(new)
    assert list(vote(squared_distances(new, known) ** 0.5, classes, 5)[0]) == list(theirs)


def test_sparse_coding_finds_the_atoms_that_a_frame_is_made_of():
    atoms = np.random.default_rng(0).normal(0, 0.1, (40, 100))
    codes = sparse_codes(atoms[[3]] + atoms[[17]], atoms, 2)
    assert list(np.flatnonzero(codes)) == [3, 17]


def test_a_saved_model_answers_as_before(model, tmp_path):
    model.save(tmp_path / "m")
    loaded, take = models.load(tmp_path / "m"), perform("jack", 10)
    assert loaded.nearest([take]) == model.nearest([take])
    assert loaded.assess(take) == model.assess(take)


def test_a_model_saved_in_version_1_still_names_moves():
    model = models.load(Path(__file__).with_name("version1.model"))
    assert list(model.predict([perform("wave", 10), perform("squat", 10)])) == ["wave", "squat"]


@pytest.mark.parametrize(
    ("take", "cause"),
    [
        ([], "take 0 is empty"),
        (np.ones((7, 9, 9)), "too short: 7 frames"),
        (np.zeros((20, 9, 9)), "too short: 0 frames"),
        (np.full((20, 9, 9), np.nan), "holds NaN"),
        (np.arange(1620).reshape(20, 9, 9), "holds grey levels"),
        (np.ones((20, 9, 9, 3)), "is not masks"),
        ([np.ones((9, 9)), np.ones((9, 8))], "differ in size"),
    ],
)
def test_a_bad_take_is_refused(model, take, cause):
    with pytest.raises(PlccError, match=cause):
        model.predict([take])


def test_bad_settings_labels_and_an_unfitted_model_are_refused():
    takes, labels = troupe(people=[0])
    with pytest.raises(PlccError, match="method is 'best'"):
        models.SilhouetteRecognizer("best").fit(takes, labels)
    with pytest.raises(PlccError, match="4 takes and 3 labels"):
        models.SilhouetteRecognizer().fit(takes, labels[1:])
    with pytest.raises(PlccError, match="not fitted"):
        models.SilhouetteRecognizer().predict(takes)
