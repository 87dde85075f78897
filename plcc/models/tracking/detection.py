"""Detection: the places in a whole frame where the boosted classifiers think the target may be."""

from __future__ import annotations

from itertools import cycle

import numpy as np

from plcc.models.tracking.boosting import Booster
from plcc.models.tracking.haar import Windows, grid
from plcc.models.tracking.picture import Array, Box, Picture

ZOOMS = (1, 0.8, 1.25, 1, 0.64, 1.56, 1)
STRIDE = 2
MAX_WINDOWS = 20_000  # a frame; a larger search is spread over frames, a band of rows in each
SCREENING, SURVIVORS = 10, 300  # the first weak classifiers pass that many windows to the rest
PROPOSALS = 4


class Detector:
    """Each call tries one scale and one classifier, in turn, which bounds the time of a frame."""

    def __init__(self, booster: Booster) -> None:
        self._pool = booster.pool
        self._zooms, self._classifiers = cycle(ZOOMS), cycle([booster.online, booster.prior])
        self._band = 0.0

    def propose(self, picture: Picture, size: Box, any_size: bool) -> list[Box]:
        """Boxes as large as `size` or, in turn, near it: apart, and the likeliest first."""
        zoom, classifier = next(self._zooms) if any_size else 1, next(self._classifiers)
        corner = Box(0, 0, size.width * zoom, size.height * zoom)
        windows = Windows(picture, self._pool, corner, self._moves(picture.bounds, corner))
        rough = classifier.score(windows.features(classifier.chosen[:SCREENING]))
        passed = np.argpartition(-rough, min(SURVIVORS, len(rough) - 1))[:SURVIVORS]
        scores = classifier.score(windows.features(classifier.chosen, passed))
        return windows.apart(passed[np.argsort(-scores)], PROPOSALS)

    def _moves(self, frame: Box, corner: Box) -> Array:
        columns, rows = self._pool.size
        across = np.arange(0, max(frame.width / corner.width - 1, 0) * columns + STRIDE, STRIDE)
        down = np.arange(0, max(frame.height / corner.height - 1, 0) * rows + STRIDE, STRIDE)
        bands = np.array_split(down, min(len(across) * len(down) // MAX_WINDOWS + 1, len(down)))
        self._band = (self._band + 0.618) % 1  # the golden ratio never falls in step with the zooms
        return grid(across.astype(int), bands[int(self._band * len(bands))].astype(int))
