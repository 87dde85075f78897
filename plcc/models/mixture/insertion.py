"""Finds the component whose insertion raises the likelihood most."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from plcc.models.checks import Floats
from plcc.models.mixture.components import (
    gaussian_of,
    joined,
    log_determinants,
    merged,
    pick,
    weighted,
)
from plcc.models.mixture.kernels import GAUSSIAN, Components, Prior, climb, posterior

_KERNELS = 200  # the points that the plain search tries as a new mean
_MOVED = 0.05  # of a component's points
_PATCHES = (4, 8, 16)  # each is this many times smaller than its parent


class Split(NamedTuple):
    gain: float
    pair: Components


def second_order(old: Floats, new: Floats, masses: Floats) -> tuple[float, float]:
    """The best weight for a new component, and the log likelihood that it gives, from the
    expansion of the likelihood about the weight 1/2. `old` and `new` are log densities."""
    contrast = np.tanh((old - new) / 2)
    slope, curvature = masses @ contrast, masses @ contrast**2 + 1e-12
    at_half = masses @ (np.maximum(old, new) - np.log1p(np.abs(contrast)))
    least = 1 / (masses.sum() + 2)
    weight = min(max(0.5 - slope / curvature / 2, least), 1 - least)
    return weight, at_half + slope**2 / curvature / 2


def insert_kernel(
    points: Floats, mixture: Components, prior: Prior, random: np.random.Generator
) -> Components:
    """The plain search: the best round kernel on a data point, then partial EM."""
    n, d = points.shape
    masses, old = np.ones(n), posterior(points, mixture, prior.profile)[0]
    spread = np.linalg.eigvalsh(merged(mixture).covariances[0])[-1] / 2
    covariance = spread * (4 / ((d + 2) * n)) ** (2 / (d + 4)) * np.eye(d)
    chosen = points[random.choice(n, min(n, _KERNELS), replace=False)]
    kernels = [Components(np.ones(1), mean[None], covariance[None]) for mean in chosen]
    trials = [
        second_order(old, posterior(points, kernel, prior.profile)[0], masses) for kernel in kernels
    ]
    best = max(range(len(trials)), key=lambda trial: trials[trial][1])
    return _partial_em(points, masses, mixture, kernels[best], trials[best][0], prior, 50)


class _Known(NamedTuple):
    shares: Floats  # of each point, in the component that was split
    volume: float
    split: Split


class Splitter:
    """Finds each component's best split, and keeps it for as long as the component stays put."""

    def __init__(self, points: Floats, random: np.random.Generator) -> None:
        self.points, self.random = points, random
        self._profile = GAUSSIAN
        self._known: list[_Known] = []

    def splits(self, components: Components, prior: Prior) -> list[Split]:
        shares = posterior(self.points, components, prior.profile)[1]
        volumes = log_determinants(components.covariances) / 2
        old = self._known if prior.profile is self._profile else []
        likest = (shares @ np.array([known.shares for known in old]).T).argmax(1) if old else []
        self._profile, self._known = prior.profile, []
        for k, share in enumerate(shares):
            if old and _is_unmoved(old[likest[k]], share, volumes[k]):
                self._known.append(old[likest[k]])
                continue
            if len(own := np.flatnonzero(share > 0.02)) > 1:
                split = _best_split(self.points[own], share[own], prior, self.random)
            else:
                split = Split(-np.inf, pick(components, [k, k]))
            self._known.append(_Known(share.copy(), volumes[k], split))
        return [known.split for known in self._known]


def _is_unmoved(known: _Known, shares: Floats, volume: float) -> bool:
    """The volume tells when a few far points have left."""
    moved = np.abs(shares - known.shares).sum() / (shares.sum() + 1e-9)
    return bool(moved < _MOVED and abs(volume - known.volume) < 2 * _MOVED)


def _best_split(points: Floats, masses: Floats, prior: Prior, random: np.random.Generator) -> Split:
    """Tries insertions among one component's points. After partial EM, the parent moves too."""
    alone, _ = climb(points, masses, gaussian_of(points, masses, prior), prior, 0, 10)
    old = posterior(points, alone, prior.profile)[0]
    trials = []
    for part in _parts(points, masses, alone, old, random):
        new = gaussian_of(points[part], masses[part], prior)
        weight, _ = second_order(old, posterior(points, new, prior.profile)[0], masses)
        pair = _partial_em(points, masses, alone, new, weight, prior, 2)
        trials.append(climb(points, masses, pair, prior, 0, 5))
    for half in _halves(points, masses, alone):
        if 0 < half.sum() < len(half):
            sides = (gaussian_of(points[side], masses[side], prior) for side in (half, ~half))
            trials.append(climb(points, masses, weighted(joined(*sides), 1), prior, 0, 6))
    pair, _ = max(trials, key=lambda trial: trial[1])
    pair, reached = climb(points, masses, pair, prior, 0, 20)
    return Split(float(reached - masses @ old), pair)


def _partial_em(
    points: Floats,
    masses: Floats,
    mixture: Components,
    new: Components,
    weight: float,
    prior: Prior,
    steps: int,
) -> Components:
    both = joined(weighted(mixture, 1 - weight), weighted(new, weight))
    return climb(points, masses, both, prior, len(mixture.weights), steps)[0]


def _parts(
    points: Floats, masses: Floats, alone: Components, old: Floats, random: np.random.Generator
) -> Iterator[np.ndarray]:
    """Patches about random points, then the point that is explained worst, and its patch."""
    scaled, worst = points / np.sqrt(alone.covariances[0].diagonal()), old.argmin()
    centres = random.choice(len(points), len(_PATCHES), p=masses / masses.sum())
    for centre, smaller in zip([*centres, worst], [*_PATCHES, 64], strict=True):
        distances = np.square(scaled - scaled[centre]).sum(axis=1)
        size = min(max(len(points) // smaller, 2), len(points) - 1)
        yield np.argpartition(distances, size)[: size + 1]
    yield np.array([worst])


def _halves(points: Floats, masses: Floats, alone: Components) -> Iterator[np.ndarray]:
    """Cuts across the longest axis, and across the direction of least kurtosis."""
    deviations = np.sqrt(alone.covariances[0].diagonal())
    scaled = (points - alone.means[0]) / deviations
    variances, axes = np.linalg.eigh(alone.covariances[0] / np.outer(deviations, deviations))
    white = scaled @ (axes / np.sqrt(np.maximum(variances, 1e-12)))
    yield white[:, -1] > 0
    fourth = (white.T * (masses * np.square(white).sum(axis=1))) @ white
    yield white @ np.linalg.eigh(fourth)[1][:, 0] > 0
