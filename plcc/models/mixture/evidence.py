"""Judges a mixture by its Bayesian evidence, under a prior on covariances that is learned too.

Covariances are taken to come from one inverse Wishart distribution. Where clusters look alike,
it is narrow: they lend each other their shape, and one more costs little. Where they differ, it
is wide and has no effect.
"""

from __future__ import annotations

import math

import numpy as np
from scipy.special import gammaln

from plcc.models.checks import Floats
from plcc.models.mixture.components import floor_only, log_determinants, merged
from plcc.models.mixture.kernels import Components, Prior, Statistics, maximise

_STRENGTHS = 2.0 ** np.arange(11)  # beyond the least that d dimensions allow


def learn_prior(components: Components, sums: Statistics, prior: Prior) -> Prior:
    """The shape and strength under which the components' scatters are most likely."""
    _, freedom, scatters = _scatters(components, sums, prior.floor)
    strengths = _STRENGTHS + len(prior.floor) - 1
    nu, n = strengths[:, None, None, None], freedom[:, None, None]
    shapes = (scatters / (nu + n)).sum(axis=1) / (n / (nu + n)).sum(axis=1)
    for _ in range(3):  # EM on the shape, which makes one wide component count for little
        precisions = (nu + n) * np.linalg.inv(nu * shapes[:, None] + scatters)
        shapes = np.linalg.inv(precisions.mean(axis=1))
    best = _log_marginals(freedom, scatters, shapes, strengths).argmax()
    return prior._replace(
        shape=(shapes[best] + shapes[best].T) / 2, strength=float(strengths[best])
    )


def log_evidence(components: Components, sums: Statistics, prior: Prior) -> float:
    """Cheeseman and Stutz's estimate: the likelihood, less what the parameters cost if each
    point's component were known."""
    fitted, freedom, scatters = _scatters(components, sums, prior.floor)
    counts, (k, d) = freedom + 1, components.means.shape
    covariances = _log_marginals(freedom, scatters, prior.shape[None], np.array([prior.strength]))
    means = _log_prior_of_means(fitted.means, merged(components)) - d / 2 * np.log(counts)
    weights = gammaln(k) + gammaln(counts + 1).sum() - gammaln(counts.sum() + k)
    # The k! orders of the components cancel against a Poisson prior on k.
    marginal = covariances[0] + means.sum() + weights

    squares = sums.squares + sums.counts[:, None, None] * np.diag(prior.floor)
    distances = np.linalg.solve(components.covariances, squares).trace(axis1=1, axis2=2)
    volumes = log_determinants(components.covariances) + d * math.log(2 * math.pi)
    complete = sums.counts @ (np.log(components.weights) - volumes / 2) - distances.sum() / 2
    return float(sums.log_likelihood + marginal - complete)


def _log_prior_of_means(means: Floats, whole: Components) -> Floats:
    """Student's t over all the data, under which a far cluster is not out of the question."""
    nu, d, offsets = 4, means.shape[1], means - whole.means
    distances = (offsets.T * np.linalg.solve(whole.covariances[0], offsets.T)).sum(axis=0)
    volume = (log_determinants(whole.covariances) + d * math.log(nu * math.pi)) / 2
    peak = math.lgamma((nu + d) / 2) - math.lgamma(nu / 2) - volume
    logs: Floats = peak - (nu + d) / 2 * np.log1p(np.abs(distances) / nu)
    return logs


def _scatters(
    components: Components, sums: Statistics, floor: Floats
) -> tuple[Components, Floats, Floats]:
    """The best fit to these sums, with its degrees of freedom and scatter matrices."""
    fitted = maximise(components, sums, floor_only(floor), 0)
    freedom = np.maximum(sums.counts - 1, 1e-3)
    return fitted, freedom, fitted.covariances * (freedom + 1)[:, None, None]


def _log_marginals(freedom: Floats, scatters: Floats, shapes: Floats, strengths: Floats) -> Floats:
    """For each shape and strength, the likelihood of the scatters with covariances summed out."""
    d = scatters.shape[-1]
    nu, scales, steps = strengths[:, None], strengths[:, None, None] * shapes, np.arange(d) / 2
    gammas = gammaln((nu + freedom)[..., None] / 2 - steps) - gammaln(nu[..., None] / 2 - steps)
    before = nu * log_determinants(scales)[:, None]
    after = (nu + freedom) * log_determinants(scales[:, None] + scatters)
    each = gammas.sum(axis=2) + (before - after - freedom * d * math.log(math.pi)) / 2
    total: Floats = each.sum(axis=1)
    return total
