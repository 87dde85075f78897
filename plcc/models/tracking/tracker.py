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

# Confidence is a sighting's strength over the usual strength. These are levels of it.
LOST = 0.3  # below it, the target is lost
DOUBT = 0.45  # below it, the detector looks for a better place; a lost target needs it to resume
REGAIN = 0.6  # what a place that the detector found needs
SURE = 0.7  # from here, a view is learned in full, and the recogniser learns too

LEAD_NEAR, LEAD_FAR = -0.05, 0.05  # the recogniser's lead, to resume and to regain
STRANGE = 0.25  # a doubtful view with less likeness is something else
RESIZE_AFTER, RESIZE_PROOF = 10, 0.4  # frames lost; more confidence for each e-fold of size
FIRST_USUAL = 0.5  # of the strength on the first frame, which no later frame reaches
USUAL_RATE = 0.05
SURVEY_EVERY = 10  # frames
APART = 0.2  # a box that shares less with the target's holds something else
IN_VIEW = 0.4  # a box with less of it inside the frame has left


class BoostingTracker:
    """Follows one target, says when it is lost, and finds it again. Used as OpenCV's trackers are.

    `method` "plain" follows with the boosted classifier alone. After each frame, `box` is the last
    known place and `confidence` is from 0 to 1.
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
        self.box, self._shape = checked_box(box, picture), pixels.shape
        self._booster = Booster(picture, self.box, np.random.default_rng(self.seed))
        self._detector = Detector(self._booster)
        self._recognizer = Recognizer(picture, self.box)
        self._follower = (
            BoostedFollower(self._booster, self._recognizer)
            if self.method == "plain"
            else FilterFollower(picture, self.box)
        )
        self._lost_for, self._lessons, self.confidence = 0, 0, 1.0
        self._usual = FIRST_USUAL * self._follower.locate(picture, self.box).strength + 1e-6
        self._survey(picture)

    def update(self, frame: ArrayLike) -> tuple[bool, Box]:
        """Whether the target is in the next frame, and its box: the last known one if it is not."""
        if self._shape is None:
            raise bad_model("the tracker has no target yet", "call init(frame, box) first")
        picture = Picture(checked_frame(frame, self._shape))
        sighting = self._follower.locate(picture, self.box)
        confidence = self._rate(picture, sighting)
        found = self._holds(picture, sighting.box, confidence)
        if (not found or confidence < DOUBT) and (other := self._search(picture, found)):
            sighting, confidence, found = other, self._rate(picture, other), True
        self.confidence = min(confidence, 1.0)
        self._lost_for = 0 if found else self._lost_for + 1
        if found:
            self._accept(picture, sighting)
        return found, self.box

    def _holds(self, picture: Picture, box: Box, confidence: float) -> bool:
        """Whether a box near the last one holds the target. In doubt, the recogniser decides."""
        if self._lost_for:
            return confidence >= DOUBT and self._lead(picture, box) > LEAD_NEAR
        if LOST <= confidence < DOUBT:
            return self._recognizer.likeness(describe(picture, box)) >= STRANGE
        return confidence >= DOUBT

    def _rate(self, picture: Picture, sighting: Sighting) -> float:
        in_view = sighting.box.shared(picture.bounds) >= IN_VIEW
        return max(sighting.strength, 0) / self._usual if in_view else 0.0

    def _lead(self, picture: Picture, box: Box) -> float:
        return self._recognizer.lead(describe(picture, box))

    def _search(self, picture: Picture, found: bool) -> Sighting | None:
        """The target elsewhere. To differ in size, or to displace a sighting, takes more proof."""
        boxes = self._detector.propose(picture, self.box, self._lost_for >= RESIZE_AFTER)
        best = max(boxes, key=lambda box: self._lead(picture, box))
        sighting = self._follower.locate(picture, best)
        needed = (SURE if found else REGAIN) + RESIZE_PROOF * abs(np.log(best.side / self.box.side))
        proven = self._rate(picture, sighting) >= needed
        return sighting if proven and self._lead(picture, sighting.box) > LEAD_FAR else None

    def _accept(self, picture: Picture, sighting: Sighting) -> None:
        trust = min(self.confidence / SURE, 1)
        box = sighting.accept(trust)
        fits = MIN_SIDE <= box.side <= picture.bounds.side
        self.box = box if fits else sighting.box
        rate = max(USUAL_RATE, 1 / (self._lessons + 2))  # at first, a plain mean
        self._usual += rate * trust * (sighting.strength - self._usual)
        self._lessons += 1
        if self._lessons % self._follower.lesson_every == 0:
            self._booster.learn(picture, self.box, trust)
            if self.confidence >= SURE:
                self._recognizer.learn_target(describe(picture, self.box))
        if self._lessons % SURVEY_EVERY == 0 and self.confidence >= SURE:
            self._survey(picture)

    def _survey(self, picture: Picture) -> None:
        """While the target's place is known, whatever else the detector proposes is not it."""
        for box in self._detector.propose(picture, self.box, any_size=True):
            if box.shared(self.box) < APART:
                self._recognizer.learn_other(describe(picture, box))
