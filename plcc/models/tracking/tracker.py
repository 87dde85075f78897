"""The tracker: it decides, frame by frame, between following, doubting and searching."""

from __future__ import annotations

from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from plcc.models.checks import bad_model, in_range, one_of
from plcc.models.tracking.boosting import Booster
from plcc.models.tracking.detection import Detector
from plcc.models.tracking.following import BoostedFollower, FilterFollower, Sighting
from plcc.models.tracking.inputs import MIN_SIDE, checked_box, checked_frame
from plcc.models.tracking.picture import Box, Picture
from plcc.models.tracking.recognition import Recognizer, describe

# Confidence is a sighting's strength over the usual strength.
LOST, DOUBT, SURE = 0.3, 0.45, 0.7
RESUME, REGAIN = 0.45, 0.6
LEAD, LEAD_NEAR = 0.05, -0.05
USUAL_RATE = 0.05
SURVEY_EVERY = 10
IN_VIEW = 0.4
FIRST = 0.5


class BoostingTracker:
    """Follows one target, says when it is lost, and finds it again. Used as OpenCV's trackers are.

    `method` "plain" follows with the boosted classifier alone. After each frame, `confidence` is
    from 0 to 1.
    """

    def __init__(
        self, method: Literal["correlation", "plain"] = "correlation", seed: int = 0
    ) -> None:
        one_of("method", method, ("correlation", "plain"))
        in_range("seed", seed, 0, whole=True)
        self.method, self.seed = method, seed
        self.confidence = 0.0
        self._shape: tuple[int, ...] | None = None

    def init(self, frame: ArrayLike, box: ArrayLike) -> None:
        """Start on the target in `box`: x and y of its top left corner, width and height."""
        pixels = checked_frame(frame)
        picture = Picture(pixels)
        self._box, self._shape = checked_box(box, picture.bounds), pixels.shape
        self._booster = Booster(picture, self._box, np.random.default_rng(self.seed))
        self._detector = Detector(self._booster)
        self._recognizer = Recognizer(picture, self._box)
        self._follower = (
            BoostedFollower(self._booster, self._recognizer)
            if self.method == "plain"
            else FilterFollower(picture, self._box)
        )
        self._found, self._lessons, self.confidence = True, 0, 1.0
        self._usual = FIRST * self._follower.locate(picture, self._box).strength + 1e-6
        self._survey(picture)

    def update(self, frame: ArrayLike) -> tuple[bool, Box]:
        """Whether the target is in the next frame, and its box: the last known one if it is not."""
        if self._shape is None:
            raise bad_model("the tracker has no target yet", "call init(frame, box) first")
        picture = Picture(checked_frame(frame, self._shape))
        sighting = self._follower.locate(picture, self._box)
        confidence = self._rate(picture, sighting)
        if self._found:
            self._found = confidence >= LOST
        else:
            self._found = confidence >= RESUME and self._lead(picture, sighting.box) > LEAD_NEAR
        other = self._search(picture) if not self._found or confidence < DOUBT else None
        if other and self._rate(picture, other) >= REGAIN:
            sighting, confidence, self._found = other, self._rate(picture, other), True
        self.confidence = min(confidence, 1.0)
        if self._found:
            self._accept(picture, sighting)
        return self._found, self._box

    def _rate(self, picture: Picture, sighting: Sighting) -> float:
        in_view = sighting.box.shared(picture.bounds) >= IN_VIEW
        return max(sighting.strength, 0) / self._usual if in_view else 0.0

    def _lead(self, picture: Picture, box: Box) -> float:
        return self._recognizer.lead(describe(picture, box))

    def _search(self, picture: Picture) -> Sighting | None:
        boxes = self._detector.propose(picture, self._box)
        best = max(boxes, key=lambda box: self._lead(picture, box))
        sighting = self._follower.locate(picture, best)
        return sighting if self._lead(picture, sighting.box) > LEAD else None

    def _accept(self, picture: Picture, sighting: Sighting) -> None:
        trust = min(self.confidence / SURE, 1) ** POWER
        box = sighting.accept(trust)
        fits = MIN_SIDE <= box.side <= picture.bounds.side
        self._box = box if fits else sighting.box
        self._usual += (
            max(USUAL_RATE, 1 / (self._lessons + 2)) * trust * (sighting.strength - self._usual)
        )
        self._lessons += 1
        if self._lessons % self._follower.lesson_every == 0:
            self._booster.learn(picture, self._box, trust)
            if self.confidence >= SURE:
                self._recognizer.learn_target(describe(picture, self._box))
        if self._lessons % SURVEY_EVERY == 0 and self.confidence >= SURE:
            self._survey(picture)

    def _survey(self, picture: Picture) -> None:
        """While the target's place is known, whatever else the detector proposes is not it."""
        for box in self._detector.propose(picture, self._box):
            if box.shared(self._box) < 0.2:
                self._recognizer.learn_other(describe(picture, box))


POWER = 1
