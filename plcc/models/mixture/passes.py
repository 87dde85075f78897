"""The passes over a whole dataset: a map over its pieces, then a reduce in their order."""

from __future__ import annotations

import operator
from collections.abc import Iterator
from functools import partial, reduce

import numpy as np
from scipy.special import chdtri

from plcc.models.checks import Floats, bad_data
from plcc.models.mixture.components import log_determinants
from plcc.models.mixture.dataset import Dataset
from plcc.models.mixture.kernels import GAUSSIAN, SCALES, Components, Statistics, expect, posterior

MOST_STRAYS = 500

_MOST_SHARES = 1_000_000  # responsibilities in memory at once


def e_step(data: Dataset, components: Components, profile: Floats) -> Statistics:
    return reduce(_add, data.map(partial(_statistics, components, profile)))


def strays(data: Dataset, components: Components, profile: Floats) -> Floats:
    """Some of the points that lie too far out to have come from any component."""
    d = components.means.shape[1]
    widest = SCALES[np.argmax(profile > 1e-3)] if len(profile) else 1
    wide = components._replace(covariances=components.covariances * widest)
    peaks = np.log(wide.weights) - (log_determinants(wide.covariances) + d * np.log(2 * np.pi)) / 2
    least = peaks.min() - chdtri(d, 0.01 / len(data)) / 2
    return _thinned(np.concatenate(list(data.map(partial(_below, least, wide)))))


def labels(components: Components, points: Floats) -> np.ndarray:
    kind = np.min_scalar_type(len(components.weights))
    return np.concatenate([s.argmax(axis=0).astype(kind) for _, s in _batches(components, points)])


def log_densities(components: Components, points: Floats) -> Floats:
    return np.concatenate([densities for densities, _ in _batches(components, points)])


def responsibilities(components: Components, points: Floats) -> Floats:
    return np.concatenate([shares.T for _, shares in _batches(components, points)])


def _batches(components: Components, points: Floats) -> Iterator[tuple[Floats, Floats]]:
    if (given := points.shape[1]) != (fitted := components.means.shape[1]):
        cause = f"the data has {given} columns, but the model has {fitted}"
        raise bad_data(cause, "give the columns that it was fitted to, in the same order")
    for batch in np.array_split(points, 1 + len(points) * len(components.weights) // _MOST_SHARES):
        yield posterior(batch, components, GAUSSIAN)


def _statistics(components: Components, profile: Floats, points: Floats) -> Statistics:
    return expect(points, np.ones(len(points)), components, profile)


def _add(first: Statistics, second: Statistics) -> Statistics:
    return Statistics._make(map(operator.add, first, second))


def _below(least: float, components: Components, points: Floats) -> Floats:
    return _thinned(points[log_densities(components, points) < least])


def _thinned(points: Floats) -> Floats:
    return points[:: 1 + len(points) // MOST_STRAYS].copy()
