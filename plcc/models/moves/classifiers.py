"""The three methods of naming a move. Each takes batches: moves x `POINTS` x channels, scaled.

`judge` gives each move's score for each class, and a confidence from about 0 to about 1.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Generic

import numpy as np
from sklearn.linear_model import Ridge
from sklearn.utils.class_weight import compute_sample_weight

from plcc.models.moves import features
from plcc.models.moves.chain import Array
from plcc.models.moves.examples import decoys, varied
from plcc.models.moves.hmm import Gaussians, Hmm, States, Symbols, Training, left_to_right
from plcc.models.moves.signals import Scale, clustered, nearest
from plcc.models.storage import stored

META_ACTIONS, SYMBOLS, DISCRETE_STATES, SYMBOL_FLOOR = 20, 64, 5, 0.05
GAUSSIAN_STATES, VARIANCE_FLOOR = 20, 0.25
PENALTY, KERNEL_WEIGHT, HMM_WEIGHT = 0.3, 0.6, 0.3
MOST_VARIATIONS, ENOUGH_EXAMPLES = 7, 3000
BATCH = 128  # moves whose features are held at once


def batches(moves: Array) -> list[Array]:
    return [moves[at : at + BATCH] for at in range(0, len(moves), BATCH)]


@dataclass(frozen=True)
class Lesson:
    """What a method learns from."""

    moves: Array
    classes: Array  # numbered from 0
    background: Array  # stretches that are no move; there may be none
    training: Training
    random: np.random.Generator

    def with_variations(self) -> tuple[Array, Array]:
        count = min(MOST_VARIATIONS, ENOUGH_EXAMPLES // len(self.moves))
        moves = [self.moves, *(varied(self.moves, self.random) for _ in range(count))]
        return np.concatenate(moves), np.tile(self.classes, len(moves))


@stored
@dataclass(frozen=True)
class Bank(Generic[States]):
    """One left-to-right HMM a move, scored by Viterbi."""

    models: Hmm[States]
    usual: Array  # each class's median score of its own takes

    @staticmethod
    def fit(
        frames: Array, classes: Array, count: int, kind: type[States], floor: float, how: Training
    ) -> Bank[States]:
        groups = [list(frames[classes == number]) for number in range(classes.max() + 1)]
        models = [left_to_right(group, count, kind, floor, how) for group in groups]
        usual = [
            np.median([model.viterbi_of_parts(move) / len(move) for move in group])
            for model, group in zip(models, groups, strict=True)
        ]
        return Bank(Hmm.side_by_side(models), np.array(usual))

    def judge(self, frames: Array, per: float) -> tuple[Array, Array]:
        """Log probabilities a frame, over `per`. Confidence is the likelihood over the usual."""
        scores = np.array([self.models.viterbi_of_parts(move) / len(move) for move in frames])
        return scores / per, np.exp((scores - self.usual) / per)


@stored
@dataclass(frozen=True)
class Plain:
    """Discrete HMMs on the k-means symbols of meta-actions, from acceleration alone."""

    scale: Scale
    codebook: Array
    bank: Bank[Symbols]

    @classmethod
    def fit(cls, lesson: Lesson) -> Plain:
        described = _meta_actions(lesson.moves)
        scale = Scale.of_columns(np.concatenate(described))
        codebook = clustered(scale(np.concatenate(described)), SYMBOLS, lesson.random)
        symbols = nearest(scale(described), codebook)
        settings = (DISCRETE_STATES, Symbols, SYMBOL_FLOOR, lesson.training)
        return cls(scale, codebook, Bank.fit(symbols, lesson.classes, *settings))

    def judge(self, moves: Array) -> tuple[Array, Array]:
        return self.bank.judge(nearest(self.scale(_meta_actions(moves)), self.codebook), per=1)


def _meta_actions(moves: Array) -> Array:
    """Equal slices of each move, as the mean and the spread of each axis."""
    slices = moves[..., :3].reshape(len(moves), META_ACTIONS, -1, 3)
    return np.concatenate([slices.mean(2), slices.std(2)], axis=2)


@stored
@dataclass(frozen=True)
class Gaussian:
    """Gaussian HMMs on every sensor, with deltas."""

    scale: Scale
    bank: Bank[Gaussians]

    @classmethod
    def fit(cls, lesson: Lesson) -> Gaussian:
        moves, classes = lesson.with_variations()
        frames = features.frames(features.channels(moves)).astype(float)
        scale = Scale.of_columns(np.concatenate(frames))
        settings = (GAUSSIAN_STATES, Gaussians, VARIANCE_FLOOR, lesson.training)
        return cls(scale, Bank.fit(scale(frames), classes, *settings))

    def judge(self, moves: Array) -> tuple[Array, Array]:
        scores, likeness = self.judge_channels(features.channels(moves))
        return scores, likeness**3

    def judge_channels(self, channels: Array) -> tuple[Array, Array]:
        frames = self.scale(features.frames(channels))
        return self.bank.judge(frames, per=frames.shape[2])


@stored
@dataclass(frozen=True)
class Combined:
    """The Gaussian HMMs and a discriminative stage: ridge regression on whole-move features.

    The regression learns 1 for a move's class and 0 for the others, and all 0 for decoys and
    background. So its output is also the confidence, less what other classes claim beyond 1.
    """

    hmms: Gaussian
    kernels: features.Kernels
    scale: Scale
    weights: Array
    bias: Array

    @classmethod
    def fit(cls, lesson: Lesson) -> Combined:
        moves, classes = lesson.with_variations()
        others = np.concatenate([decoys(lesson.moves, lesson.random), lesson.background])
        count = classes.max() + 1
        classes = np.concatenate([classes, np.full(len(others), count)])
        sample = features.channels(lesson.random.permutation(moves)[:BATCH])
        kernels = features.Kernels.drawn(sample, lesson.random)
        parts = batches(np.concatenate([moves, others]))
        rows = np.vstack([_describe(features.channels(part), kernels) for part in parts])

        # Each of the two families of features weighs as a whole, however many it has.
        scale, split = Scale.of_columns(rows), -kernels.thresholds.size
        scale.unit[:split] *= np.sqrt(rows.shape[1] + split)
        scale.unit[split:] *= np.sqrt(-split) / KERNEL_WEIGHT
        targets = np.eye(count + 1, dtype=np.float32)[classes]
        ridge = Ridge(PENALTY, copy_X=False).fit(scale(rows), targets, _balanced(classes))
        return cls(Gaussian.fit(lesson), kernels, scale, ridge.coef_[:-1], ridge.intercept_[:-1])

    def judge(self, moves: Array) -> tuple[Array, Array]:
        channels = features.channels(moves)
        outputs = self.scale(_describe(channels, self.kernels)) @ self.weights.T + self.bias
        claimed = outputs.clip(0).sum(1, keepdims=True).clip(1)
        return outputs + HMM_WEIGHT * self.hmms.judge_channels(channels)[0], outputs / claimed


def _describe(channels: Array, kernels: features.Kernels) -> Array:
    return np.hstack([features.correlations(channels), kernels(channels)])


def _balanced(classes: Array) -> Array:
    """Weights by which each move counts the same, however many takes it has. Non-moves get 1."""
    weights, moves = np.ones(len(classes), np.float32), classes < classes.max()
    weights[moves] = compute_sample_weight("balanced", classes[moves])
    return weights
