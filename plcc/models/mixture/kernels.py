"""The E and M steps, compiled. They share one file, since numba's cache watches only that.

With a `profile`, each component is a blend of Gaussians with one mean and one shape: the profile
holds the weight of each of the `SCALES` of its covariance. The empty profile is `GAUSSIAN`.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar, cast

import numba
import numpy as np

from plcc.models.checks import Floats

F = TypeVar("F", bound=Callable[..., Any])

GAUSSIAN = np.zeros(0)
SCALES = 32.0 / 2 ** np.arange(12)

_TILE = 256  # points that are worked on together, as columns, in the first-level cache
_NEGLIGIBLE = -36.0  # the log of a share that is lost in rounding
_EXP_SERIES = tuple(1 / math.factorial(n) for n in range(12, -1, -1))
_LOG_SERIES = tuple(2 / n for n in range(21, 0, -2))


class Components(NamedTuple):
    weights: Floats
    means: Floats
    covariances: Floats


class Statistics(NamedTuple):
    """Sums over points. Offsets are taken from each component's mean, which keeps their digits."""

    log_likelihood: float
    counts: Floats
    pulls: (
        Floats  # the counts, with points far out in a profile weighing less, as in the sums below
    )
    offsets: Floats
    squares: Floats


class Prior(NamedTuple):
    """Each covariance is drawn to `shape`, as if by `strength` points, and gains `floor`."""

    floor: Floats
    shape: Floats
    strength: float
    profile: Floats


def _compiled(function: F) -> F:
    fast = {"reassoc", "contract", "nsz", "arcp"}
    jit = numba.njit(cache=True, nogil=True, error_model="numpy", fastmath=fast)
    return cast(F, jit(function))


@_compiled
def _factor(components: Components) -> tuple[Floats, Floats]:
    """Cholesky factors, and the log of each weighted density at its mean."""
    count, d = components.means.shape
    roots, peaks = np.zeros((count, d, d)), np.empty(count)
    for k in range(count):
        root, covariance = roots[k], components.covariances[k]
        peaks[k] = math.log(components.weights[k]) - d / 2 * math.log(2 * math.pi)
        for i in range(d):
            for j in range(i + 1):
                rest = covariance[i, j]
                for m in range(j):
                    rest -= root[i, m] * root[j, m]
                root[i, j] = rest / root[j, j] if j < i else math.sqrt(rest)
            peaks[k] -= math.log(root[i, i])
    return roots, peaks


@_compiled
def _measure(tile: Floats, means: Floats, roots: Floats, work: Floats, distances: Floats) -> None:
    """Fills in the squared Mahalanobis distances, and leaves the tile's columns in `work[0]`."""
    n, d = tile.shape
    columns, whitened = work[0], work[1]
    for p in range(n):
        for i in range(d):
            columns[i, p] = tile[p, i]
    for k in range(len(means)):
        out = distances[k]
        for p in range(n):
            out[p] = 0.0
        for i in range(d):
            z, x, mean, scale = whitened[i], columns[i], means[k, i], 1 / roots[k, i, i]
            for p in range(n):
                z[p] = x[p] - mean
            for j in range(i):
                earlier, factor = whitened[j], roots[k, i, j]
                for p in range(n):
                    z[p] -= factor * earlier[p]
            for p in range(n):
                z[p] *= scale
                out[p] += z[p] * z[p]


@_compiled
def _exp(x: float) -> float:
    """exp(x) for x <= 0, as a polynomial, so that the loop around it is vectorised."""
    small, value = max(x, _NEGLIGIBLE) / 64, 0.0
    for coefficient in _EXP_SERIES:
        value = value * small + coefficient
    for _ in range(6):
        value *= value
    return value if x > _NEGLIGIBLE else 0.0


@_compiled
def _log(x: float) -> float:
    """log(x) for x >= 1, likewise: its binary exponent, and a series for the rest."""
    bits = np.float64(x).view(np.int64)
    exponent = (bits - 0x3FE6A09E667F3BCD) >> 52  # leaves a factor between 1/√2 and √2
    rest = np.int64(bits - (exponent << 52)).view(np.float64)
    ratio, value = (rest - 1) / (rest + 1), 0.0
    for coefficient in _LOG_SERIES:
        value = value * ratio * ratio + coefficient
    return float(value * ratio + exponent * math.log(2))


@_compiled
def _blend(distances: Floats, peak: float, profile: Floats, d: int, logs: Floats) -> None:
    """Fills in one component's log densities, and puts pulls in place of its `distances`.

    Each scale is half the last, so its exponential is the square of the last one.
    """
    n = len(logs)
    widest, terms, totals, pulls = np.empty(n), np.ones(n), np.ones(n), np.ones(n)
    for p in range(n):
        distances[p] *= -0.5 / SCALES[0]
        widest[p] = _exp(distances[p])
    height, growth = 1 / profile[0], 2 ** (d / 2)
    for rung in range(1, len(profile)):
        height *= growth
        weight, precision = profile[rung] * height, SCALES[0] / SCALES[rung]
        for p in range(n):
            terms[p] = terms[p] * terms[p] * widest[p] if terms[p] > 1e-100 else 0.0
            totals[p] += weight * terms[p]
            pulls[p] += weight * precision * terms[p]
    peak += math.log(profile[0]) - d / 2 * math.log(SCALES[0])
    for p in range(n):
        logs[p] = peak + distances[p] + _log(totals[p])
        distances[p] = pulls[p] / totals[p] / SCALES[0]


@_compiled
def _share(
    distances: Floats, peaks: Floats, profile: Floats, d: int, shares: Floats, densities: Floats
) -> None:
    """Fills `shares` with responsibilities, and `densities` with the log of the mixture's."""
    n = len(densities)
    totals = np.zeros(n)
    for p in range(n):
        densities[p] = -math.inf
    for k in range(len(shares)):
        row, distance, peak = shares[k], distances[k], peaks[k]
        if len(profile):
            _blend(distance, peak, profile, d, row[:n])
        else:
            for p in range(n):
                row[p] = peak - distance[p] / 2
        for p in range(n):
            densities[p] = max(densities[p], row[p])
    for k in range(len(shares)):
        row = shares[k]
        for p in range(n):
            row[p] = _exp(row[p] - densities[p])
            totals[p] += row[p]
    for k in range(len(shares)):
        row = shares[k]
        for p in range(n):
            row[p] /= totals[p]
    for p in range(n):
        densities[p] += _log(totals[p])


@_compiled
def posterior(points: Floats, components: Components, profile: Floats) -> tuple[Floats, Floats]:
    """The log density at each point, and the responsibilities, one row for each component."""
    count, d = components.means.shape
    roots, peaks = _factor(components)
    work, tile_shares = np.empty((2, d, _TILE)), np.empty((count, _TILE))
    distances = np.empty((count, _TILE))
    densities, shares = np.empty(len(points)), np.empty((count, len(points)))
    for start in range(0, len(points), _TILE):
        tile = points[start : start + _TILE]
        _measure(tile, components.means, roots, work, distances)
        _share(distances, peaks, profile, d, tile_shares, densities[start : start + _TILE])
        for k in range(count):
            row = shares[k, start:]
            for p in range(len(tile)):
                row[p] = tile_shares[k, p]
    return densities, shares


@_compiled
def expect(points: Floats, masses: Floats, components: Components, profile: Floats) -> Statistics:
    """The E step, over points that each count as much as their mass."""
    count, d = components.means.shape
    roots, peaks = _factor(components)
    work, tile_shares = np.empty((2, d, _TILE)), np.empty((count, _TILE))
    distances, densities, weighted = np.empty((count, _TILE)), np.empty(_TILE), np.empty(_TILE)
    counts, offsets, squares = np.zeros(count), np.zeros((count, d)), np.zeros((count, d, d))
    log_likelihood, pulls = 0.0, np.zeros(count)
    for start in range(0, len(points), _TILE):
        tile, mass = points[start : start + _TILE], masses[start:]
        n = len(tile)
        _measure(tile, components.means, roots, work, distances)
        _share(distances, peaks, profile, d, tile_shares, densities[:n])
        for p in range(n):
            log_likelihood += mass[p] * densities[p]
        for k in range(count):
            shares, total = tile_shares[k], 0.0
            for p in range(n):
                shares[p] *= mass[p]
                total += shares[p]
            counts[k] += total
            if len(profile):
                pull, total = distances[k], 0.0
                for p in range(n):
                    shares[p] *= pull[p]
                    total += shares[p]
            pulls[k] += total
            for i in range(d if total else 0):
                x, offset, mean, total = work[0, i], work[1, i], components.means[k, i], 0.0
                for p in range(n):
                    offset[p] = x[p] - mean
                    weighted[p] = shares[p] * offset[p]
                    total += weighted[p]
                offsets[k, i] += total
                for j in range(i + 1):
                    other, total = work[1, j], 0.0
                    for p in range(n):
                        total += weighted[p] * other[p]
                    squares[k, i, j] += total
                    squares[k, j, i] = squares[k, i, j]
    return Statistics(log_likelihood, counts, pulls, offsets, squares)


@_compiled
def maximise(components: Components, sums: Statistics, prior: Prior, held: int) -> Components:
    """The M step. The first `held` components keep their shapes and their relative weights."""
    count, d = components.means.shape
    weights, means = components.weights.copy(), components.means.copy()
    covariances = components.covariances.copy()
    total, held_weight, held_count = 0.0, 0.0, 0.0
    for k in range(count):
        total += sums.counts[k] + 1e-10
        if k < held:
            held_weight += weights[k]
            held_count += sums.counts[k] + 1e-10
    for k in range(count):
        n, pull, offset = sums.counts[k] + 1e-10, sums.pulls[k] + 1e-10, sums.offsets[k]
        weights[k] = (weights[k] * held_count / held_weight if k < held else n) / total
        for i in range(d if k >= held else 0):
            means[k, i] += offset[i] / pull
            for j in range(d):
                scatter = sums.squares[k, i, j] - offset[i] * offset[j] / pull
                if i == j:  # the margin keeps the matrix positive in spite of rounding
                    scatter += n * prior.floor[i] + 1e-12 * sums.squares[k, i, i]
                scatter += prior.strength * prior.shape[i, j]
                covariances[k, i, j] = scatter / (n + prior.strength)
    return Components(weights, means, covariances)


@_compiled
def climb(
    points: Floats, masses: Floats, components: Components, prior: Prior, held: int, steps: int
) -> tuple[Components, float]:
    """Some steps of EM on a few points, and the log likelihood before the last M step."""
    reached = -math.inf
    for _ in range(steps):
        sums = expect(points, masses, components, prior.profile)
        components = maximise(components, sums, prior, held)
        gain, reached = sums.log_likelihood - reached, sums.log_likelihood
        if abs(gain) < 0.02:
            break
    return components, reached
