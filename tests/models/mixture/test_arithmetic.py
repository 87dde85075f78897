"""The compiled steps against scikit-learn and SciPy."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import logsumexp
from scipy.stats import multivariate_normal
from sklearn.mixture import GaussianMixture

from plcc.models import GreedyGaussianMixture
from plcc.models.mixture import Dataset, passes
from plcc.models.mixture.components import floor_only
from plcc.models.mixture.insertion import second_order
from plcc.models.mixture.kernels import GAUSSIAN, SCALES, Components, maximise, posterior
from tests.models.mixture.support import grid


def drawn(n, d, k):
    random = np.random.default_rng([n, d, k])
    roots = random.normal(size=(k, d, d))
    covariances = roots @ roots.mT / d + np.eye(d)
    mixture = Components(random.dirichlet([5] * k), random.normal(size=(k, d)), covariances)
    return 2 * random.normal(size=(n, d)), mixture


def test_likelihoods_at_equal_parameters_are_scikit_learns():
    points, _ = grid(5, 200, d=4, apart=3)
    ours, theirs = GreedyGaussianMixture(5).fit(points), GaussianMixture(5)
    theirs.weights_, theirs.means_ = ours.weights_, ours.means_
    theirs.precisions_cholesky_ = np.linalg.inv(np.linalg.cholesky(ours.covariances_)).mT
    points = np.concatenate([points, 100 * points])
    assert ours.score_samples(points) == pytest.approx(theirs.score_samples(points), rel=1e-11)
    assert ours.predict_proba(points) == pytest.approx(theirs.predict_proba(points), abs=1e-10)
    assert ours.bic(points) == pytest.approx(theirs.bic(points), rel=1e-11)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize(("n", "d", "k"), [(255, 1, 1), (256, 2, 3), (1025, 7, 4), (600, 30, 2)])
def test_an_em_step_over_uneven_pieces_is_scikit_learns(n, d, k):
    points, start = drawn(n, d, k)
    sums = passes.e_step(Dataset(np.split(points, [1, 1, 100])), start, GAUSSIAN)
    ours = maximise(start, sums, floor_only(np.full(d, 1e-6)), 0)
    theirs = GaussianMixture(k, max_iter=1, weights_init=start.weights, means_init=start.means)
    theirs.set_params(precisions_init=np.linalg.inv(start.covariances)).fit(points)
    assert sums.log_likelihood / n == pytest.approx(theirs.lower_bound_, rel=1e-11)
    for mine, peer in zip(ours, (theirs.weights_, theirs.means_, theirs.covariances_), strict=True):
        assert mine == pytest.approx(peer, abs=1e-9)


@given(st.integers(1, 300), st.sampled_from([1, 2, 9, 40]), st.sampled_from([0.01, 1, 30]))
def test_a_profile_is_a_blend_of_scaled_gaussians(n, d, spread):
    points, mixture = drawn(n, d, 2)
    points, profile = points * spread, np.random.default_rng(n).dirichlet(np.ones(len(SCALES)))
    terms = [
        np.log(weight * share) + multivariate_normal(mean, scale * covariance).logpdf(points)
        for weight, mean, covariance in zip(*mixture, strict=True)
        for share, scale in zip(profile, SCALES, strict=True)
    ]
    assert posterior(points, mixture, profile)[0] == pytest.approx(logsumexp(terms, axis=0))


def test_partial_em_keeps_the_held_components_and_their_ratio():
    points, start = drawn(300, 2, 3)
    after = maximise(
        start, passes.e_step(Dataset([points]), start, GAUSSIAN), floor_only(np.zeros(2)), 2
    )
    assert np.array_equal(after.means[:2], start.means[:2])
    assert not np.allclose(after.means[2], start.means[2])
    assert after.weights[0] / after.weights[1] == pytest.approx(start.weights[0] / start.weights[1])
    assert after.weights.sum() == pytest.approx(1)


def test_the_second_order_weight_is_near_the_best_one():
    random = np.random.default_rng(0)
    points = np.concatenate([random.normal(0, 1, 700), random.normal(3, 1, 300)])
    old, new = (multivariate_normal(mean).logpdf(points) for mean in (0, 3))
    weights = np.linspace(0.01, 0.99, 99)[:, None]
    exact = np.logaddexp(np.log(1 - weights) + old, np.log(weights) + new).sum(axis=1)
    weight, likelihood = second_order(old, new, np.ones(1000))
    assert weight == pytest.approx(weights[exact.argmax(), 0], abs=0.02)
    assert likelihood == pytest.approx(exact.max(), abs=5)
