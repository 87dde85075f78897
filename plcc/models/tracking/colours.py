"""Which colours are the target's. Unlike gradients, they stay the same as it bends and blurs."""

from __future__ import annotations

import cv2
import numpy as np

from plcc.models.tracking.picture import Array

LEVELS = 16  # a channel
RATE = 0.04
INNER, OUTER = 0.8, 2.0  # the parts sampled for the target and its surroundings, in target sizes


class Colours:
    """Histograms of the target and its surroundings, in square patches of which it fills `part`."""

    def __init__(self, patch: Array, part: tuple[float, float]) -> None:
        self._size = np.array(part) * len(patch)
        self._shares = self._count(patch, 0, 0)

    def learn(self, patch: Array, right: float, down: float, trust: float) -> None:
        self._shares += RATE * trust * (self._count(patch, right, down) - self._shares)

    def response(self, patch: Array) -> Array:
        """For a target about each pixel's top left corner, the mean chance that a pixel is its."""
        inside, outside = self._shares
        chance = (inside / (inside + outside + 1e-4))[_bins(patch)]
        width, height = np.maximum(np.rint(self._size / 2), 1).astype(int) * 2
        return np.asarray(cv2.blur(chance, (width, height)))

    def _count(self, patch: Array, right: float, down: float) -> Array:
        bins, centre = _bins(patch), (np.array([right, down]) + 0.5) * len(patch)

        def within(factor: float) -> Array:
            x, y = np.maximum(centre - self._size * factor / 2, 0).astype(int)
            far_x, far_y = np.ceil(centre + self._size * factor / 2).astype(int)
            return np.bincount(bins[y:far_y, x:far_x].ravel(), minlength=LEVELS**3)

        counts = np.array([within(INNER), within(OUTER) - within(1)], np.float32)
        return np.asarray(counts / np.maximum(counts.sum(1, keepdims=True), 1))


def _bins(patch: Array) -> Array:
    levels = (patch // (256 // LEVELS)).astype(np.intp)
    if patch.ndim == 2:
        return levels
    return (levels[..., 0] * LEVELS + levels[..., 1]) * LEVELS + levels[..., 2]
