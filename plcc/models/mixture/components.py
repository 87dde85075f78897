"""Arithmetic on sets of Gaussian components."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from plcc.models.checks import Floats
from plcc.models.mixture.kernels import GAUSSIAN, Components, Prior, expect, maximise


def floor_only(floor: Floats, profile: Floats = GAUSSIAN) -> Prior:
    return Prior(floor, np.diag(floor), 0.0, profile)


def gaussian_of(points: Floats, masses: Floats, prior: Prior) -> Components:
    """The one component that fits these points best."""
    mean = masses @ points / masses.sum()
    start = Components(np.ones(1), mean[None], np.diag(prior.floor)[None])
    return maximise(start, expect(points, masses, start, GAUSSIAN), prior, 0)


def pick(components: Components, chosen: Sequence[int]) -> Components:
    """Their weights stay as they were."""
    return Components(*(field[list(chosen)] for field in components))


def without(components: Components, dropped: Sequence[int]) -> Components:
    return Components(*(np.delete(field, list(dropped), axis=0) for field in components))


def weighted(components: Components, total: float) -> Components:
    return components._replace(weights=components.weights * (total / components.weights.sum()))


def joined(*parts: Components) -> Components:
    return Components(*map(np.concatenate, zip(*parts, strict=True)))


def merged(components: Components) -> Components:
    """The one component with their total weight, mean and covariance."""
    shares = components.weights / components.weights.sum()
    mean = shares @ components.means
    offsets = components.means - mean
    spreads = components.covariances + offsets[:, :, None] * offsets[:, None, :]
    covariance = (shares[:, None, None] * spreads).sum(axis=0)
    covariance *= 1 + 1e-12 * np.eye(len(mean))  # stays positive in spite of rounding
    return Components(components.weights.sum(keepdims=True), mean[None], covariance[None])


def log_determinants(matrices: Floats) -> Floats:
    logs: Floats = np.linalg.slogdet(matrices)[1]
    return logs


def free_parameters(count: int, d: int) -> int:
    return count * (1 + d + d * (d + 1) // 2) - 1
