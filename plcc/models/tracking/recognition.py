"""Recognition: whether a box holds this target, and not merely something of its kind."""

from __future__ import annotations

from collections import deque

import numpy as np

from plcc.models.tracking.features import gradients, tones
from plcc.models.tracking.kernels import CELL
from plcc.models.tracking.picture import Array, Box, Picture

CELLS = 8
MAX_VIEWS = 60
NOVEL = 0.85  # a view is kept if none that is known is more like it
NOVEL_OTHER = 0.95  # finer, since a look-alike differs little from the target


class Recognizer:
    """Views of the target, of which the first is never forgotten, and views of other things."""

    def __init__(self, picture: Picture, box: Box) -> None:
        self._first = describe(picture, box)
        self._views: deque[Array] = deque(maxlen=MAX_VIEWS)
        self._others: deque[Array] = deque(maxlen=MAX_VIEWS)

    def likeness(self, view: Array) -> float:
        """The correlation with the nearest view of the target."""
        return _nearest([self._first, *self._views], view)

    def lead(self, view: Array) -> float:
        """By how much the view is more like the target than like anything seen beside it."""
        return self.likeness(view) - _nearest([np.zeros_like(view), *self._others], view)

    def learn_target(self, view: Array) -> None:
        if self.likeness(view) < NOVEL:
            self._views.append(view)

    def learn_other(self, view: Array) -> None:
        if _nearest([np.zeros_like(view), *self._others], view) < NOVEL_OTHER:
            self._others.append(view)


def describe(picture: Picture, box: Box) -> Array:
    edges = gradients(picture.grey.patch(box, CELLS * CELL, CELLS * CELL))
    edges[0] -= edges[0].mean()
    view = np.concatenate([edges, tones(picture.patch(box, CELLS, CELLS))]).ravel()
    return np.asarray(view / (np.linalg.norm(view) + 1e-3))


def _nearest(views: list[Array], view: Array) -> float:
    return float((np.array(views) @ view).max())
