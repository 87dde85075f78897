"""Finding clusters in synthetic data, and in Fisher's irises."""

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.datasets import load_iris
from sklearn.metrics import adjusted_rand_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from plcc.models import GreedyGaussianMixture
from tests.models.mixture.support import grid

POINTS, LABELS = grid(3, 200, d=3, apart=9)


def found(points, labels, **settings):
    model = GreedyGaussianMixture(**settings).fit(points)
    return model.n_components_, adjusted_rand_score(labels, model.predict(points))


def heavy(random, shape):
    return random.normal(size=shape) * np.sqrt(3 / random.chisquare(5, (shape[0], 1)))


def peaked(random, shape):
    return random.normal(size=shape) * random.uniform(0, 1.5, (shape[0], 1))


def skewed(random, shape):
    return (random.gamma(5, 1, shape) - 5) / 5**0.5


def test_iris_in_three_components_follows_the_species():
    count, agreement = found(*load_iris(return_X_y=True), n_components=3)
    assert count == 3 and agreement >= 0.90


@pytest.mark.parametrize(
    ("count", "each", "d"), [(1, 500, 3), (4, 60, 12), (9, 200, 2), (49, 80, 2)]
)
def test_the_count_of_gaussians_is_found(count, each, d):
    assert found(*grid(count, each, d)) == (count, pytest.approx(1, abs=0.02))


@pytest.mark.parametrize("draw", [heavy, peaked, skewed])
def test_clusters_that_are_not_gaussian_are_not_split(draw):
    points, labels = grid(4, 800, draw=draw)
    assert found(points, labels) == (4, pytest.approx(1, abs=0.04))
    assert found(points, labels, method="plain")[0] > 4


def test_the_plain_method_finds_clear_clusters():
    assert found(POINTS, LABELS, method="plain") == (3, 1)


def test_two_clusters_that_cross_stay_two():
    points = np.random.default_rng(0).normal(size=(1000, 2)) * np.tile([[5, 1], [1, 5]], (500, 1))
    assert GreedyGaussianMixture().fit(points).n_components_ == 2


def test_a_cluster_too_rare_for_the_sample_is_found():
    points, _ = grid(2, 50_000)
    rare = np.random.default_rng(0).normal([30, -20], 1, (10, 2))
    model = GreedyGaussianMixture(sample_size=1000).fit(np.concatenate([points, rare]))
    assert model.weights_ * 100_010 == pytest.approx([50_000, 50_000, 10], rel=0.01)


@pytest.mark.parametrize(
    "points",
    [
        POINTS + 1e12,
        POINTS * [1e-9, 1, 1e9],
        POINTS.round(),
        np.column_stack([POINTS, np.full(600, 7.1)]),
        np.column_stack([POINTS, POINTS @ [2, 1, 0]]),
        np.column_stack([POINTS, np.arange(600) % 2]),
    ],
    ids=["offset", "units", "rounded", "constant", "dependent", "binary"],
)
def test_awkward_columns_change_nothing(points):
    assert found(points, LABELS) == (3, 1)


def test_a_wild_value_takes_its_own_component():
    assert found([*POINTS, [1e9, 0, -1e9]], [*LABELS, 3]) == (4, 1)


@pytest.mark.parametrize("method", ["full", "plain"])
@pytest.mark.parametrize("points", [POINTS, POINTS[:5], np.ones((20, 2))], ids=len)
@pytest.mark.parametrize("count", [1, 2, 5])
def test_a_fixed_count_is_kept_whatever_the_data(points, count, method):
    model = GreedyGaussianMixture(count, method=method).fit(points)
    assert model.n_components_ == count and np.isfinite(model.score(points))
    assert model.weights_.sum() == pytest.approx(1)


def test_a_search_that_meets_its_limit_says_so():
    assert GreedyGaussianMixture(max_components=2).fit(POINTS).at_limit_
    assert not GreedyGaussianMixture().fit(POINTS).at_limit_


def test_it_can_be_cloned_into_a_pipeline_and_repeats_itself():
    pipeline = make_pipeline(StandardScaler(), GreedyGaussianMixture())
    assert np.array_equal(pipeline.fit_predict(POINTS), clone(pipeline).fit(POINTS).predict(POINTS))


@pytest.mark.parametrize(
    ("points", "settings", "cause"),
    [
        ([], {}, "empty"),
        ([1, 2, 3], {}, "reshape"),
        ([[1, 2]], {}, "too short"),
        ([[1, 2], [3]], {}, "not a table"),
        ([[1, 2j], [3, 4]], {}, "not a table"),
        ([[1, 2], [3, np.nan]], {}, r"nan at \[1, 1\]"),
        (np.eye(10), {}, "too few to find the number"),
        (np.ones((5, 101)), {}, "limit is 100"),
        (POINTS[:2], {"n_components": 3}, "too short"),
        (POINTS, {"n_components": 2.5}, "whole number"),
        (POINTS, {"method": "best"}, "'full', 'plain'"),
    ],
)
def test_bad_input_is_a_value_error_that_names_the_cause(points, settings, cause):
    with pytest.raises(ValueError, match=cause):
        GreedyGaussianMixture(**settings).fit(points)


def test_predicting_needs_a_fit_and_its_columns():
    with pytest.raises(ValueError, match="not fitted"):
        GreedyGaussianMixture().predict(POINTS)
    with pytest.raises(ValueError, match="2 columns, but the model has 3"):
        GreedyGaussianMixture().fit(POINTS).predict(POINTS[:, :2])
