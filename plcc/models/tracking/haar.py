"""Haar-like features: the contrast between two rectangles of a window, from an integral image."""

from __future__ import annotations

import cv2
import numpy as np

from plcc.models.tracking.kernels import weigh_corners
from plcc.models.tracking.picture import Array, Box, Picture

SIDE = 24  # the target is resampled to about this many pixels a side, whatever its scale
POOL = 200
_SIGNS = np.array([1, -1, -1, 1])


class HaarPool:
    """Random edges, bars, spots and distant pairs, in a window shaped like the box."""

    def __init__(self, box: Box, random: np.random.Generator) -> None:
        shape = np.array([box.width, box.height]) * SIDE / box.side
        self.size = np.clip(np.rint(shape), 8, 3 * SIDE).astype(int)  # columns, rows
        # Axes: feature, rectangle, near or far corner, x or y.
        pairs = np.array([self._pair(random) for _ in range(POOL)])
        self.x = pairs[:, :, [0, 1, 0, 1], 0].reshape(POOL, 8)
        self.y = pairs[:, :, [0, 0, 1, 1], 1].reshape(POOL, 8)
        areas = (pairs[:, :, 1] - pairs[:, :, 0]).prod(-1)
        self.weights = (((1, -1) / areas)[..., None] * _SIGNS).reshape(POOL, 8)

    def _pair(self, random: np.random.Generator) -> tuple[Array, Array]:
        def rectangle() -> Array:
            extent = random.integers(4, self.size * 3 // 4, endpoint=True)
            near = random.integers(0, self.size - extent, endpoint=True)
            return np.array([near, near + extent])

        whole = rectangle()
        extent, axis = whole[1] - whole[0], np.eye(2, dtype=int)[random.integers(2)]
        edge = whole - np.outer((0, 1), axis * extent // 2)
        bar = whole + np.outer((1, -1), axis * extent // 3)
        spot = whole + np.outer((1, -1), extent // 4)
        return whole, (edge, bar, spot, rectangle())[random.integers(4)]


class Windows:
    """Boxes of one size, moved from `box` by whole pixels of the resampled target."""

    def __init__(self, picture: Picture, pool: HaarPool, box: Box, moves: Array) -> None:
        self._pool, self._box, self._moves = pool, box, moves
        self._pixel = np.array([box.width, box.height]) / pool.size
        first = np.array([moves[:, 0].min(), moves[:, 1].min()])
        shape = np.array([moves[:, 0].max(), moves[:, 1].max()]) - first + pool.size
        region = Box(*((box.x, box.y) + first * self._pixel), *(shape * self._pixel))
        patch = picture.grey.patch(region, *shape.tolist())
        sums, squares = cv2.integral2(patch, sdepth=cv2.CV_64F, sqdepth=cv2.CV_64F)
        self._sums, self._stride = sums.ravel(), sums.shape[1]
        self._starts = moves[:, 0] - first[0] + (moves[:, 1] - first[1]) * self._stride

        width, height = pool.size[0], pool.size[1] * self._stride
        whole = np.array([[0, width, height, width + height]]), _SIGNS[None] / pool.size.prod()
        mean, square = (_weigh(table.ravel(), self._starts, *whole)[0] for table in (sums, squares))
        self._gain = (1 / np.sqrt(square - mean**2 + 4)).astype(np.float32)

    def features(
        self, chosen: Array | slice = slice(None), of: Array | slice = slice(None)
    ) -> Array:
        """Features x windows, in units of each window's contrast, so that lighting drops out."""
        corners = self._pool.x[chosen] + self._pool.y[chosen] * self._stride
        values = _weigh(self._sums, self._starts[of], corners, self._pool.weights[chosen])
        return np.asarray(values * self._gain[of])

    def box(self, index: int, nudge: tuple[float, float] = (0, 0)) -> Box:
        return self._box.moved(*((self._moves[index] + nudge) * self._pixel))

    def apart(self, ranked: Array, count: int) -> list[Box]:
        """The first boxes of a ranking that lie half their size or more from each other."""
        boxes: list[Box] = []
        while len(ranked) and len(boxes) < count:
            boxes.append(self.box(ranked[0]))
            gaps = np.abs(self._moves[ranked] - self._moves[ranked[0]])
            ranked = ranked[(2 * gaps >= self._pool.size).any(1)]
        return boxes


def grid(across: Array, down: Array) -> Array:
    """Every move with those parts, row by row."""
    return np.stack(np.meshgrid(across, down), axis=-1).reshape(-1, 2)


def _weigh(table: Array, starts: Array, corners: Array, weights: Array) -> Array:
    sums = np.empty((len(corners), len(starts)), np.float32)
    weigh_corners(table, starts.astype(np.uint32), corners.astype(np.uint32, "C"), weights, sums)
    return sums
