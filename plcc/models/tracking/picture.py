"""Boxes, and patches cut from a frame at any place and scale."""

from __future__ import annotations

import math
from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


class Box(NamedTuple):
    """In pixels, with x and y at the top left corner."""

    x: float
    y: float
    width: float
    height: float

    @property
    def centre(self) -> tuple[float, float]:
        return self.x + self.width / 2, self.y + self.height / 2

    @property
    def side(self) -> float:
        """Of the square with the same area."""
        return math.sqrt(self.width * self.height)

    def moved(self, right: float, down: float) -> Box:
        return Box(self.x + float(right), self.y + float(down), self.width, self.height)

    def padded(self, across: float, down: float) -> Box:
        """Wider by `across` and higher by `down`, about the same centre."""
        return Box(self.x - across / 2, self.y - down / 2, self.width + across, self.height + down)

    def scaled(self, factor: float) -> Box:
        return self.padded(self.width * (factor - 1), self.height * (factor - 1))

    def shared(self, other: Box) -> float:
        """The part of this box that lies within the other."""
        width = min(self.x + self.width, other.x + other.width) - max(self.x, other.x)
        height = min(self.y + self.height, other.y + other.height) - max(self.y, other.y)
        return max(width, 0) * max(height, 0) / (self.width * self.height)


class Picture:
    """A frame, with halved copies made as they are needed, so that patches are not aliased."""

    def __init__(self, frame: Array) -> None:
        self.bounds = Box(0, 0, frame.shape[1], frame.shape[0])
        self._levels = [frame]
        self._grey = self if frame.ndim == 2 else None

    @property
    def grey(self) -> Picture:
        self._grey = self._grey or Picture(cv2.cvtColor(self._levels[0], cv2.COLOR_BGR2GRAY))
        return self._grey

    def patch(self, box: Box, columns: int, rows: int, angle: float = 0) -> Array:
        """The box, turned about its centre and resampled. Beyond the frame, its edge repeats."""
        across, down = box.width / columns, box.height / rows
        level = max(0, math.floor(math.log2(across * down) / 2 + 0.25))
        while len(self._levels) <= level and min(self._levels[-1].shape[:2]) > 1:
            last = self._levels[-1]
            self._levels.append(
                cv2.resize(last, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
            )
        level = min(level, len(self._levels) - 1)
        cos, sin = math.cos(angle), math.sin(angle)
        source = np.array([[across * cos, -down * sin, 0], [across * sin, down * cos, 0]])
        source[:, 2] = box.centre - source @ ((columns - 1) / 2, (rows - 1) / 2, 0)
        source /= 2**level
        source[:, 2] -= 0.5
        return cv2.warpAffine(
            self._levels[level],
            source,
            (columns, rows),
            flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
            borderMode=cv2.BORDER_REPLICATE,
        )


def vertex(before: float, at: float, after: float) -> float:
    """Where the parabola through three evenly spaced values peaks, from the middle one."""
    bend = 2 * at - before - after
    return min(max(float((after - before) / (2 * bend)), -0.5), 0.5) if bend > 0 else 0.0


def summit(scores: Array) -> tuple[float, float]:
    """The column and row of the highest score inside the rim, interpolated between cells."""
    inner = scores[1:-1, 1:-1]
    row, column = divmod(int(inner.argmax()), inner.shape[1])
    around = scores[row : row + 3, column : column + 3]
    return column + 1 + vertex(*around[1]), row + 1 + vertex(*around[:, 1])
