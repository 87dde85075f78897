"""Learns how density falls away from a cluster's centre, for peaked or heavy-tailed clusters."""

from __future__ import annotations

import numpy as np

from plcc.models.checks import Floats
from plcc.models.mixture.kernels import SCALES, Components, Prior, posterior

PARAMETERS = 3  # about as many as a profile has in effect

_LEAST_WEIGHT = 1e-6
_BINS_AN_OCTAVE = 16


def learn_profile(points: Floats, components: Components, prior: Prior) -> Floats:
    """The weights of the scales under which the points' distances are most likely."""
    radii, masses = _distances(points, components, prior.profile)
    logs = -(radii[:, None] / SCALES + points.shape[1] * np.log(SCALES)) / 2
    logs[:, _finest(components, prior.floor) > SCALES] = -np.inf
    densities = np.exp(logs - logs.max(axis=1, keepdims=True))
    weights = np.full(len(SCALES), 1 / len(SCALES))
    for _ in range(100):
        weights *= masses / (densities @ weights) @ densities
    weights[0] = max(weights[0], _LEAST_WEIGHT)
    return weights


def broad_profile(components: Components, floor: Floats) -> Floats:
    """Peaked and heavy at once: a start from which no cluster needs a second component."""
    weights = np.minimum(SCALES**0.5, SCALES**-2.0) * (_finest(components, floor) <= SCALES)
    normalised: Floats = weights / weights.sum()
    return normalised


def as_gaussians(components: Components, profile: Floats) -> Components:
    """Gaussians with the same means and covariances."""
    scale = profile @ SCALES if len(profile) else 1
    return components._replace(covariances=components.covariances * scale)


def cores(components: Components, profile: Floats) -> Components:
    """Gaussians of the profile's typical scale, with neither its spike nor its tail."""
    return components._replace(
        covariances=components.covariances * np.exp(profile @ np.log(SCALES[: len(profile)]))
    )


def _finest(components: Components, floor: Floats) -> float:
    """The least scale that keeps a typical component above the floor."""
    precisions = np.linalg.inv(components.covariances).diagonal(axis1=1, axis2=2)
    return min(float(np.median(precisions @ floor)), 1.0)


def _distances(points: Floats, components: Components, profile: Floats) -> tuple[Floats, Floats]:
    """A histogram of the squared Mahalanobis distances of points from their components."""
    found, masses = [], []
    shares = posterior(points, components, profile)[1]
    for share, mean, covariance in zip(shares, *components[1:], strict=True):
        own = np.flatnonzero(share > 1e-3)
        white = (points[own] - mean) @ np.linalg.inv(np.linalg.cholesky(covariance)).T
        found.append(np.square(white).sum(axis=1))
        masses.append(share[own])
    octaves = np.log2(np.clip(np.concatenate(found), 2.0**-10, 2.0**16)) + 10
    counts = np.bincount(np.rint(octaves * _BINS_AN_OCTAVE).astype(int), np.concatenate(masses))
    return 2.0 ** (np.arange(len(counts)) / _BINS_AN_OCTAVE - 10), counts / counts.sum()
