"""From paths and points to poses of the rig."""

from __future__ import annotations

import math
from collections.abc import Iterable

import numpy as np
from scipy.ndimage import gaussian_filter1d, maximum_filter1d

from plcc.controllers.interface import Pose, Rig
from plcc.models.checks import Floats

REACH = 400.0  # mm from the middle of the travel to the scene that the head looks at
STROKE_SHARE = 0.7  # of the travel
STROKE_SPEED, STROKE_ACCELERATION = 150.0, 400.0  # at which the example rig keeps the shape


def facing(position: Iterable[float], point: Iterable[float]) -> Pose:
    """The carriage at `position`, with its head turned to `point`."""
    x, y, z = map(float, position)
    right, ahead, up = (to - at for to, at in zip(point, (x, y, z), strict=True))
    pan, tilt = math.atan2(right, ahead), math.atan2(up, math.hypot(right, ahead))
    return Pose(x, y, z, math.degrees(pan), math.degrees(tilt))


def scene_centre(rig: Rig) -> Floats:
    return np.add(rig.centre[:3], (0, REACH, 0))


def travel(rig: Rig) -> Floats:
    return np.subtract(rig.high, rig.low)


class Stroke:
    """A path (points x 3, in any unit) as the rig traces it: centred, to scale and slowed down."""

    def __init__(self, path: Floats, rate: float, rig: Rig) -> None:
        middle = (path.min(0) + path.max(0)) / 2
        size = (np.ptp(path, axis=0) / travel(rig)[:3]).max()
        self._points = rig.centre[:3] + (path - middle) * (STROKE_SHARE / size if size else 0)
        self._times = _slowed(self._points, rate)
        self._started: float | None = None
        self.finished = False

    def target(self, rig: Rig) -> Pose:
        """Its first point until the rig is there, and then onwards with time."""
        since = 0 if self._started is None else rig.time - self._started
        position = (np.interp(since, self._times, axis) for axis in self._points.T)
        pose = facing(position, scene_centre(rig))
        if rig.is_at(pose, within=0.5):
            self._started = rig.time if self._started is None else self._started
            self.finished = since >= self._times[-1]
        return pose


def _slowed(points: Floats, rate: float) -> Floats:
    """When to be at each point. Time is stretched only where the rig could not keep up."""
    velocity = np.diff(points, axis=0, prepend=points[:1]) * rate
    acceleration = np.diff(velocity, axis=0, prepend=velocity[:1]) * rate
    stretch = np.maximum(
        np.abs(velocity).max(1) / STROKE_SPEED,
        np.sqrt(np.abs(acceleration).max(1) / STROKE_ACCELERATION),
    )
    eased: Floats = gaussian_filter1d(maximum_filter1d(stretch.clip(1), 3), 1)
    return np.cumsum(eased) / rate
