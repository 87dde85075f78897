"""The distance-weighted nearest neighbours, and the space that the default seeks them in."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from plcc.models.assessment import Floats
from plcc.models.silhouettes.coding import TINY, squared_distances
from plcc.models.storage import stored

Classes = NDArray[np.intp]

RIDGE = 0.006


def vote(distances: Floats, classes: Classes, count: int) -> tuple[Classes, Floats]:
    """For each row of distances to the training takes: the winning class, and how far it is."""
    nearest = np.argsort(distances, kind="stable")[:, :count]
    weights = 1 / (np.take_along_axis(distances, nearest, 1) ** 2 + TINY)
    votes = np.zeros((len(distances), classes.max() + 1))
    np.add.at(votes, (np.arange(len(distances))[:, None], classes[nearest]), weights)
    winners = votes.argmax(1)
    return winners, np.where(classes == winners[:, None], distances, np.inf).min(1)


@stored
@dataclass(frozen=True)
class Euclidean:
    """Distances between the takes' features as they are."""

    least_radius: ClassVar[float] = 0.0

    features: Floats

    @classmethod
    def fit(cls, views: Sequence[Floats]) -> tuple[Self, Floats]:
        """Also the distances between the training takes."""
        space = cls(np.hstack(views))
        return space, space.distances(views)

    def distances(self, views: Sequence[Floats]) -> Floats:
        return np.sqrt(squared_distances(np.hstack(views), self.features))


@stored
@dataclass(frozen=True)
class Discriminant:
    """Distances after kernel ridge regression has moved each class to a corner of its own.

    What tells people apart is lost, and what tells moves apart stays. One more coordinate is
    the part of a take that no training take explains.
    """

    # Corners are 1.4 apart. Takes left out in training give too tight a radius for a new person.
    least_radius: ClassVar[float] = 0.7

    views: list[Floats]  # each describes all training takes in its own way
    gammas: Floats
    shares: Floats
    inverse: Floats  # of the kernel matrix
    corners: Floats

    @classmethod
    def fit(
        cls, views: Sequence[Floats], shares: Sequence[float], classes: Classes
    ) -> tuple[Self, Floats]:
        """Also the distances that each training take would have, had it been left out."""
        squares = [squared_distances(view, view).astype(float) for view in views]
        least = np.array([1e-3 * (view**2).sum(1).mean() + TINY for view in views])
        gammas = 0.5 / np.maximum([s.mean() for s in squares], least)
        weights, corners = np.divide(shares, sum(shares)), np.eye(classes.max() + 1)[classes]
        inverse = np.linalg.inv(_kernel(squares, gammas, weights) + RIDGE * np.eye(len(classes)))
        space = cls(list(views), gammas, weights, inverse, corners)
        unexplained = 1 / inverse.diagonal()
        left_out = corners - unexplained[:, None] * (inverse @ corners)
        return space, space._from(left_out, unexplained)

    def distances(self, views: Sequence[Floats]) -> Floats:
        squares = [squared_distances(a, b) for a, b in zip(views, self.views, strict=True)]
        kernel = _kernel(squares, self.gammas, self.shares)
        mix = kernel @ self.inverse
        return self._from(mix @ self.corners, 1 + RIDGE - (mix * kernel).sum(1))

    def _from(self, places: Floats, unexplained: Floats) -> Floats:
        fitted = self.corners - RIDGE * self.inverse @ self.corners
        return np.asarray((squared_distances(places, fitted) + unexplained.clip(0)[:, None]) ** 0.5)


def _kernel(squares: Sequence[Floats], gammas: Floats, shares: Floats) -> Floats:
    return np.tensordot(shares, np.exp(-gammas[:, None, None] * np.stack(squares)), 1)
