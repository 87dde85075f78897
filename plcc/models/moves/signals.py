"""Sensor signals: wavelet denoising, net acceleration, and a scale that is free of units."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pywt
from numpy.typing import ArrayLike
from sklearn.cluster import KMeans

from plcc.models.checks import matrix
from plcc.models.moves.chain import Array
from plcc.models.storage import stored

POINTS = 100  # that each move is resampled to
MIN_SAMPLES, MAX_SAMPLES = 8, 20_000  # of one take
WAVELET, LEVELS = "db4", 3
MAD_OF_NORMAL = 0.6745
LARGEST_BIAS = 6.0  # in spreads. Gravity stays below it; the zero level of raw counts does not.
KNEE = 0.5  # in spreads: where compression turns from linear to logarithmic


@dataclass(frozen=True)
class Denoised:
    signal: Array
    snr_db: float  # the power that was kept, over the power that was removed
    mse: float  # between the take and `signal`, in the take's units squared


def denoise(take: ArrayLike) -> Denoised:
    """Three levels of wavelets, with each channel's details shrunk by the universal threshold."""
    noisy = matrix(take, "the take")
    smooth, levels = noisy, []
    for _ in range(LEVELS):
        length = len(smooth)
        smooth, details = pywt.dwt(smooth, WAVELET, axis=0)
        levels.append((length, details))
    noise = np.median(np.abs(levels[0][1]), axis=0) / MAD_OF_NORMAL
    threshold = noise * np.sqrt(2 * np.log(len(noisy)))
    for length, details in reversed(levels):
        kept = details - details.clip(-threshold, threshold)
        smooth = pywt.idwt(smooth, kept, WAVELET, axis=0)[:length]
    mse, tiny = float(np.mean((noisy - smooth) ** 2)), np.finfo(float).tiny
    snr_db = 10 * (np.log10(np.mean(smooth**2) + tiny) - np.log10(mse + tiny))
    return Denoised(smooth, float(snr_db), mse)


def trailing_mean(series: Array, width: int) -> Array:
    """The mean of each row and those just before it. The first row has always been there."""
    sums = np.concatenate([np.repeat(series[:1], width, axis=0), series]).cumsum(0)
    return np.asarray((sums[width:] - sums[:-width]) / width)


def net_acceleration(samples: Array, width: int) -> Array:
    """The size of acceleration without gravity, which is taken as the mean of `width` samples."""
    acceleration = samples[:, :3]
    return np.asarray(np.linalg.norm(acceleration - trailing_mean(acceleration, width), axis=1))


def by_sensor(samples: Array) -> Array:
    """The last axis as sensors x 3."""
    return samples.reshape(*samples.shape[:-1], -1, 3)


def sizes(vectors: Array) -> Array:
    return np.asarray(np.sqrt(np.einsum("...i,...i", vectors, vectors)))


def compress(samples: Array) -> Array:
    """Shrink long vectors and keep their direction, so that one impact does not outweigh a move."""
    vectors = by_sensor(samples)
    size = sizes(vectors)[..., None] / KNEE + 1e-9
    return np.asarray(vectors * (np.arcsinh(size) / size)).reshape(samples.shape)


@stored
@dataclass(frozen=True)
class Scale:
    """Subtracts and divides, by column."""

    zero: Array
    unit: Array

    @classmethod
    def of_sensors(cls, takes: Sequence[Array]) -> Scale:
        """One unit for the three axes of a sensor, so that directions are kept."""
        vectors = by_sensor(np.concatenate(takes))
        mean, spread = vectors.mean(0), np.sqrt(vectors.var(0).mean(1))
        spread[np.ptp(vectors, axis=0).max(1) == 0] = np.inf  # a dead sensor is ignored
        biased = sizes(mean) > LARGEST_BIAS * spread
        return cls((mean * biased[:, None]).ravel(), spread.repeat(3))

    @classmethod
    def of_columns(cls, rows: Array) -> Scale:
        """Standardises, but does not blow up a column that hardly varies."""
        spread = rows.std(0)
        return cls(rows.mean(0), spread + 0.1 * np.median(spread) + 1e-3)

    def __call__(self, rows: Array) -> Array:
        return np.asarray((rows - self.zero) / self.unit)


def clustered(rows: Array, count: int, random: np.random.Generator) -> Array:
    """k-means of standardised rows: `count` centres, or as many as there are different rows."""
    rows = np.unique(random.permutation(rows)[:20_000].round(3), axis=0)
    means = KMeans(min(count, len(rows)), n_init=1, random_state=random.integers(2**31))
    return np.asarray(means.fit(rows).cluster_centers_)


def nearest(rows: Array, centres: Array) -> Array:
    """For each row, a 1 at its nearest centre and 0 at the others."""
    distances = (centres**2).sum(1) - 2 * rows @ centres.T
    return np.asarray(np.eye(len(centres))[distances.argmin(-1)])
