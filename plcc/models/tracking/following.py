"""Tracking: from the last box to the next, by the boosted classifier or by correlation filters."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from plcc.models.tracking.boosting import Booster
from plcc.models.tracking.correlation import CorrelationFilter
from plcc.models.tracking.haar import SIDE, Windows, grid
from plcc.models.tracking.picture import Box, Picture, summit, vertex
from plcc.models.tracking.pose import PoseFilter
from plcc.models.tracking.recognition import Recognizer, describe

REACH = 2 * SIDE // 3  # of the plain search, in pixels of the resampled target
ZOOM, ZOOM_RATE = 1.06, 0.5  # the plain method tries that step each way, and takes a part of it
GROWTH, TURN = 1.04, 0.07  # between the views of the pose filters; radians
UPRIGHT = 0.98  # of the angle is kept at each look, so that errors fade, and so does a lost pose
RELOOK = 0.75  # a box that keeps less of its last place has moved far

_MOVES = grid(*[np.arange(-REACH, REACH + 1)] * 2)


class Sighting(NamedTuple):
    box: Box
    strength: float  # about 1 on the first frame
    accept: Callable[[float], Box]  # learns the view with that trust, and gives the box its size


class BoostedFollower:
    """The plain method: the window that the online classifier scores highest, sized by likeness."""

    lesson_every = 1

    def __init__(self, booster: Booster, recognizer: Recognizer) -> None:
        self._pool, self._classifier, self._recognizer = booster.pool, booster.online, recognizer

    def locate(self, picture: Picture, near: Box) -> Sighting:
        windows = Windows(picture, self._pool, near, _MOVES)
        scores = self._classifier.score(windows.features(self._classifier.chosen))
        box = windows.box(0, summit(scores.reshape(2 * REACH + 1, -1)))

        def likeness(zoom: float) -> float:
            return self._recognizer.likeness(describe(picture, box.scaled(zoom)))

        def accept(_trust: float) -> Box:
            steps = vertex(likeness(1 / ZOOM), here, likeness(ZOOM))
            return box.scaled(ZOOM ** (ZOOM_RATE * steps))

        here = likeness(1)
        return Sighting(box, max(here, 0) ** 2, accept)


class FilterFollower:
    """The default: filters for place, angle and scale. The boosted classifiers only detect."""

    lesson_every = 4

    def __init__(self, picture: Picture, box: Box) -> None:
        self._place, self._angle = CorrelationFilter(picture, box), 0.0
        self._scale = PoseFilter(picture, box, GROWTH)
        self._turn = PoseFilter(picture, box, np.exp(1j * TURN))

    def locate(self, picture: Picture, near: Box) -> Sighting:
        self._angle *= UPRIGHT
        match = self._place.locate(picture, near, self._angle)
        if match.box.shared(near) < RELOOK:  # the window fades towards its edge, so look again
            match = self._place.locate(picture, match.box, self._angle)

        def accept(trust: float) -> Box:
            self._place.learn(match, trust)
            self._angle += TURN * self._turn.follow(picture, match.box, self._angle, trust)
            steps = self._scale.follow(picture, match.box, self._angle, trust)
            return match.box.scaled(GROWTH**steps)

        return Sighting(match.box, match.peak, accept)
