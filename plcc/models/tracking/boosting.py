"""Online boosting: a classifier of target against background that is picked anew at each lesson."""

from __future__ import annotations

from copy import deepcopy

import numpy as np

from plcc.models.tracking.haar import POOL, SIDE, HaarPool, Windows, grid
from plcc.models.tracking.picture import Array, Box, Picture

SELECTED = 40
RATE = 0.15
PRIOR_SHARE = 0.3  # of a sample's label; the rest comes from where the tracker put the box
SHARPNESS = 4.0  # turns a score, -1..1, into half the log odds
NEGATIVES = 80

_ORDER = np.exp(-np.arange(SELECTED, dtype=np.float32) / SELECTED)
ORDER_WEIGHTS = _ORDER / _ORDER.sum()  # an earlier choice has more say

_MOVES = grid(*[np.arange(-3 * SIDE // 2, 3 * SIDE // 2 + 1)] * 2)
_DISTANCES = np.hypot(*_MOVES.T)
_NEAR = _MOVES[np.argsort(_DISTANCES)[:13]]  # the box itself first
_FAR = _MOVES[_DISTANCES >= SIDE / 5]
_FAR_ODDS = (1 / np.hypot(*_FAR.T) ** 1.5).cumsum()  # near misses teach the most


class Classifier:
    """A weak classifier compares two Gaussians of one feature. A few of them, weighted, vote."""

    def __init__(self) -> None:
        self._means = np.zeros((2, POOL, 1), np.float32)  # target, background
        self._variances = np.ones((2, POOL, 1), np.float32)
        self.chosen = np.arange(SELECTED)

    def score(self, values: Array) -> Array:
        """-1..1 for each column of `values`, whose rows are the first of the chosen features."""
        count = len(values)
        return np.asarray(ORDER_WEIGHTS[:count] @ self._votes(values, self.chosen[:count]))

    def learn(self, values: Array, labels: Array, weights: Array, rate: float) -> None:
        """Learn from all features x samples, with labels anywhere from -1 to 1."""
        for side, sign in enumerate((1, -1)):
            share = weights * np.maximum(sign * labels, 0)
            share = (share / share.sum()).astype(np.float32)[:, None]
            mean = values @ share
            step = mean - self._means[side]
            spread = (values - mean) ** 2 @ share + (1 - rate) * step**2 + 0.01
            self._means[side] += rate * step
            self._variances[side] += rate * (spread - self._variances[side])
        self._select(self._votes(values, slice(None)), labels, weights)

    def _votes(self, values: Array, features: Array | slice) -> Array:
        variances = self._variances[:, features]
        surprise = (values - self._means[:, features]) ** 2 / variances + np.log(variances)
        return np.asarray(np.tanh((surprise[1] - surprise[0]) / 4))

    def _select(self, votes: Array, labels: Array, weights: Array) -> None:
        """Greedily add the weak classifier that best fits what those before it get wrong."""
        weighted = votes * weights.astype(np.float32)
        gains, margin = weighted @ labels.astype(np.float32), np.zeros(len(labels), np.float32)
        for rank, say in enumerate(SHARPNESS * ORDER_WEIGHTS):
            best = self.chosen[rank] = (gains - weighted @ np.tanh(margin)).argmax()
            margin += say * votes[best]
            gains[best] = -np.inf


class Booster:
    """An online classifier, held to a prior: the classifier of the first frame, the only sure one.

    Later frames have no true labels. Their samples count as far as the prior bears them out.
    """

    def __init__(self, picture: Picture, box: Box, random: np.random.Generator) -> None:
        self.pool, self._random = HaarPool(box, random), random
        self.online = Classifier()
        self.online.learn(*self._samples(picture, box, 5 * NEGATIVES), rate=1)
        self.prior = deepcopy(self.online)

    def learn(self, picture: Picture, box: Box, trust: float) -> None:
        values, labels, weights = self._samples(picture, box, NEGATIVES)
        belief = np.tanh(SHARPNESS * self.prior.score(values[self.prior.chosen]))
        self.online.learn(values, labels + PRIOR_SHARE * (belief - labels), weights, RATE * trust)

    def _samples(self, picture: Picture, box: Box, negatives: int) -> tuple[Array, Array, Array]:
        far = _FAR[_FAR_ODDS.searchsorted(self._random.uniform(0, _FAR_ODDS[-1], negatives))]
        values = Windows(picture, self.pool, box, np.vstack([_NEAR, far])).features()
        unlike = ((values[:, : len(_NEAR)] - values[:, :1]) ** 2).mean(0)
        likeness = np.exp(-unlike / (unlike.mean() + 1e-9))
        weights = np.concatenate([likeness / likeness.sum(), np.full(negatives, 1 / negatives)])
        return values, np.repeat([1.0, -1.0], [len(_NEAR), negatives]), weights
