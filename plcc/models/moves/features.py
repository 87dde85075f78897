"""What the default method sees of moves. A batch is moves x `POINTS` x channels, scaled."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy.ndimage import gaussian_filter1d

from plcc.models.moves.chain import Array
from plcc.models.moves.signals import POINTS, by_sensor, compress, sizes
from plcc.models.storage import stored

KERNELS, TAPS, THRESHOLDS = 64, 9, 4
DILATIONS = np.array([1, 2, 3, 5, 8, 12])

# Linear filters along time, as matrices.
_SAME = np.eye(POINTS, dtype=np.float32)
_SMOOTH = gaussian_filter1d(_SAME, 1, axis=0)
_SLOPE = np.gradient(_SMOOTH, axis=0)
_INTEGRAL = (_SAME - 1 / POINTS).cumsum(0)
_LEVEL_SLOPE_INTEGRAL = np.stack([_SAME, 3 * _SLOPE, _INTEGRAL / 10], axis=1).reshape(-1, POINTS)
# Half of the mean is posture, which tells moves apart, and half is how the sensor is worn.
_LEVEL_SLOPE = np.stack([_SMOOTH - 0.5 / POINTS, _SLOPE], axis=1)[::2].reshape(-1, POINTS)

# Weights in time: the whole move, and a bell over each third.
_THIRDS = np.exp(-2 * (np.linspace(0, 3, POINTS) - np.c_[[0.5, 1.5, 2.5]]) ** 2)
_WINDOWS = np.vstack([np.ones(POINTS), _THIRDS]).astype(np.float32)
_WINDOWS /= _WINDOWS.sum(1, keepdims=True)

# Dilations x taps x places: the points that a kernel reads.
_REACH = DILATIONS[:, None, None] * (np.arange(TAPS) - TAPS // 2)[:, None]
_TAPPED = (_REACH + np.arange(0, POINTS, 2)).clip(0, POINTS - 1)


def channels(batch: Array) -> Array:
    """The compressed axes and their sizes, then more that do not depend on the sensor's tilt."""
    axes = compress(batch).astype(np.float32)
    vectors = by_sensor(axes)
    mean = vectors.mean(1, keepdims=True)
    down = mean[:, :, :1] / np.sqrt(sizes(mean[:, :, :1, None]) ** 2 + 0.05)
    vertical = np.einsum("...i,...i", vectors, down)
    twist = np.einsum("...i,...i", vectors[:, :, 1:], vectors[:, :, :1]) / 2
    return np.concatenate([axes, sizes(vectors), sizes(vectors - mean), vertical, twist], axis=2)


def frames(signals: Array) -> Array:
    """For the HMMs: the axes and sizes among `channels`, and their deltas, at every other point."""
    sensors = signals.shape[2] // 6
    filtered: Array = _LEVEL_SLOPE @ signals[..., : 4 * sensors]
    return filtered.reshape(len(signals), POINTS // 2, -1)


def correlations(signals: Array) -> Array:
    """How the channels, their slopes and their integrals vary together, in each window."""
    series = (_LEVEL_SLOPE_INTEGRAL @ signals).reshape(len(signals), POINTS, -1)
    centred = series[:, None] - (_WINDOWS @ series)[:, :, None]
    covariance = (centred * _WINDOWS[..., None]).mT @ centred
    spread = np.sqrt(covariance.diagonal(axis1=2, axis2=3)) + 0.02
    covariance /= spread[..., None] * spread[..., None, :]
    pairs = covariance.reshape(*spread.shape[:2], -1).take(_pairs(series.shape[2]), axis=2)
    return np.concatenate([pairs, np.log(spread)], axis=2).reshape(len(signals), -1)


@cache
def _pairs(count: int) -> Array:
    return np.flatnonzero(~np.tri(count, dtype=bool))


@stored
@dataclass(frozen=True)
class Kernels:
    """Random dilated convolutions. A feature is the share of a move spent above a threshold."""

    weights: Array  # dilations x kernels x (taps x channels)
    thresholds: Array  # thresholds x dilations x kernels

    @classmethod
    def drawn(cls, signals: Array, random: np.random.Generator) -> Kernels:
        """Each kernel mixes up to four channels. Its thresholds are outputs that it really gave."""
        shape, width = (len(DILATIONS), KERNELS), signals.shape[2]
        taps = random.normal(size=(*shape, TAPS, 1))
        taps -= taps.mean(2, keepdims=True) * (random.random((*shape, 1, 1)) < 0.7)
        used = random.random((*shape, 1, width)).argsort() < random.integers(1, 5, (*shape, 1, 1))
        weights = (taps * used * random.normal(size=used.shape)).reshape(*shape, -1)
        outputs = _convolve(weights.astype(np.float32), signals)
        moves, places = (random.integers(n, size=(THRESHOLDS, *shape)) for n in outputs.shape[:2])
        dilation, kernel = np.indices(shape)
        # The margin keeps rounding from deciding on which side a still stretch falls.
        return cls(weights.astype(np.float32), outputs[moves, places, dilation, kernel] + 1e-3)

    def __call__(self, signals: Array) -> Array:
        above = _convolve(self.weights, signals)[:, :, None] > self.thresholds
        counts = above.view(np.uint8).sum(1, dtype=np.uint8)
        return np.asarray(counts.reshape(len(signals), -1), np.float32)


def _convolve(weights: Array, signals: Array) -> Array:
    """Moves x places x dilations x kernels."""
    tapped = signals.take(_TAPPED.mT, axis=1)
    outputs = tapped.reshape(*tapped.shape[:3], -1) @ weights.mT
    return np.ascontiguousarray(outputs.swapaxes(1, 2))
