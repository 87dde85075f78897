"""Finds the components that a mixture could do without, and those that form one cluster."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from scipy.special import entr, ndtr

from plcc.models.checks import Floats
from plcc.models.mixture.components import joined, merged, pick, weighted, without
from plcc.models.mixture.kernels import GAUSSIAN, Components, posterior
from plcc.models.mixture.profile import as_gaussians, cores

_DEEP_VALLEY = 0.25
_ALIKE, _CROSSING = 0.15, 0.6  # logs of the ratio of two components' widths
_APART = 2.3  # standard deviations between the means
_CLEAR_LOSS = 0.25  # of log likelihood for each point, beyond the confusion that a merge ends
_EDGES = np.array([0.1, 0.2, 0.35])[:, None]  # a plateau's blur, in standard deviations


class Merge(NamedTuple):
    loss: float  # of log likelihood, before EM makes up for some
    pair: tuple[int, int]
    confusion: float  # the entropy of telling the two apart
    points: Floats
    masses: Floats  # the pair's share of each of those points

    def apply(self, components: Components) -> Components:
        return joined(without(components, self.pair), merged(pick(components, self.pair)))


def merges(points: Floats, components: Components, profile: Floats) -> list[Merge]:
    """Each component with the one that shares most of its points. The cheapest come first."""
    densities, shares = posterior(points, components, profile)
    overlaps = shares @ shares.T
    np.fill_diagonal(overlaps, -1)
    pairs = {(min(k, int(m)), max(k, int(m))) for k, m in enumerate(overlaps.argmax(axis=1))}
    found = []
    for a, b in pairs:
        near = np.flatnonzero(shares[a] + shares[b] > 1e-3)
        first, second, own = shares[a, near], shares[b, near], points[near]
        both = first + second
        one = posterior(own, merged(pick(components, (a, b))), profile)[0] - densities[near]
        loss = -np.logaddexp(np.log(np.maximum(1 - both, 1e-300)), one).sum()
        confusion = (entr(first) + entr(second) - entr(both)).sum()
        found.append(Merge(loss, (a, b), confusion, own, both))
    return sorted(found, key=lambda merge: (merge.loss, merge.pair))


def cheapest_removal(points: Floats, components: Components, profile: Floats) -> Components:
    """Drops the component whose points the others explain best."""
    shares = posterior(points, components, profile)[1]
    kept = np.log(np.maximum(1 - shares, 1e-16)).sum(axis=1)
    kept -= len(points) * np.log(np.maximum(1 - components.weights, 1e-16))
    return weighted(without(components, [int(kept.argmax())]), 1)


def clusters(points: Floats, components: Components, profile: Floats) -> Components:
    """Merges the components that only describe the shape of one cluster.

    No EM follows, since it would pull a component away to describe that shape again.
    """
    while len(components.weights) > 1:
        for merge in merges(points, components, profile):
            if _is_one_cluster(merge, weighted(pick(components, merge.pair), 1), profile):
                components = merge.apply(components)
                break
        else:
            break
    return components


def _is_one_cluster(merge: Merge, pair: Components, profile: Floats) -> bool:
    """One peak is one cluster, unless the two are twins, or cross, or lie well apart."""
    valley = _valley(cores(pair, profile))
    widths = np.log(np.abs(np.linalg.eigvals(np.linalg.solve(*pair.covariances))) + 1e-300) / 2
    twins, crossing = np.abs(widths).max() < _ALIKE, min(widths.max(), -widths.min()) > _CROSSING
    apart = _axis(as_gaussians(pair, profile)) @ (pair.means[0] - pair.means[1]) > _APART**2
    if valley < 0.999 or twins or crossing or apart:
        return valley > _DEEP_VALLEY and _is_plateau(merge, pair, profile)
    return bool(merge.loss <= merge.confusion + _CLEAR_LOSS * merge.masses.sum())


def _valley(pair: Components) -> float:
    """The density at the pass between two peaks over that at the lower peak; 1 with one peak.

    All peaks and passes lie on one curve, the ridgeline.
    """
    precisions = np.linalg.inv(pair.covariances)
    along = 1 / (1 + np.exp(np.linspace(10, -10, 101)))[:, None, None]
    pull = precisions[1] @ (pair.means[1] - pair.means[0])[:, None]
    steps = np.linalg.solve((1 - along) * precisions[0] + along * precisions[1], along * pull)
    heights = posterior(pair.means[0] + steps[:, :, 0], pair, GAUSSIAN)[0]
    rims = np.minimum(np.maximum.accumulate(heights), np.maximum.accumulate(heights[::-1])[::-1])
    return float(np.exp((heights - rims).min()))


def _axis(pair: Components) -> Floats:
    """The direction that parts the two best."""
    axis: Floats = np.linalg.solve(pair.covariances.mean(axis=0), pair.means[0] - pair.means[1])
    return axis


def _is_plateau(merge: Merge, pair: Components, profile: Floats) -> bool:
    """Whether, along the line that parts the two, a flat top fits better than their two humps."""
    axis = _axis(pair)
    if not axis.any():
        return True
    means, variances = pair.means @ axis, pair.covariances @ axis @ axis
    humps = Components(pair.weights, means[:, None], variances[:, None, None])
    places, whole = merge.points @ axis, merged(humps)
    deviation, reach = np.sqrt(whole.covariances.item()), np.sqrt(3 * (1 - _EDGES**2))
    out = np.abs(places - whole.means.item()) / deviation
    flat = (ndtr((reach - out) / _EDGES) - ndtr((-reach - out) / _EDGES)) / (2 * reach * deviation)
    gains = np.log(flat + 1e-300) - posterior(places[:, None].copy(), humps, profile)[0]
    return bool((gains @ merge.masses).max() > 0)
