"""Hidden Markov models with Gaussian or discrete states, and the three ways to train them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Generic, Literal, TypeVar

import numpy as np

from plcc.models.moves.chain import Array, Chain, log
from plcc.models.storage import stored

Training = Literal["pooled", "single", "mean", "frequency"]
PSEUDO_COUNT = 0.01  # keeps what the training takes never did from being impossible


@stored
@dataclass(frozen=True)
class Gaussians:
    """One Gaussian a state, with a diagonal covariance."""

    means: Array
    variances: Array

    @cached_property
    def _polynomial(self) -> tuple[Array, Array]:
        precision = 1 / self.variances
        constant = -0.5 * (np.log(2 * np.pi * self.variances) + self.means**2 * precision).sum(1)
        return np.vstack([(self.means * precision).T, -0.5 * precision.T]), constant

    def log_density(self, frames: Array) -> Array:
        factors, constant = self._polynomial
        density: Array = np.hstack([frames, frames * frames]) @ factors
        density += constant
        return density

    @staticmethod
    def estimate(frames: Array, occupancy: Array, floor: float) -> Gaussians:
        shares = occupancy + 1e-12  # a state that is never visited takes the overall spread
        shares /= shares.sum(0)
        means = shares.T @ frames
        return Gaussians(means, np.maximum(shares.T @ frames**2 - means**2, 0) + floor)


@stored
@dataclass(frozen=True)
class Symbols:
    """Each state's probability of each symbol. A frame is a row with a 1 at its symbol."""

    probabilities: Array

    def log_density(self, frames: Array) -> Array:
        return log(frames @ self.probabilities.T)

    @staticmethod
    def estimate(frames: Array, occupancy: Array, floor: float) -> Symbols:
        counts = occupancy.T @ frames + floor
        return Symbols(counts / counts.sum(1, keepdims=True))


States = TypeVar("States", Gaussians, Symbols)


@stored
@dataclass(frozen=True)
class Hmm(Generic[States]):
    chain: Chain
    states: States

    @staticmethod
    def side_by_side(models: Sequence[Hmm[States]]) -> Hmm[States]:
        """All the models as one, so that one Viterbi pass scores them all."""
        states = type(models[0].states)(*map(np.concatenate, _parameters(models)))
        return Hmm(Chain.side_by_side([model.chain for model in models]), states)

    def log_likelihood(self, frames: Array) -> float:
        return self.chain.expect(self.states.log_density(frames), np.array([0, len(frames)]))[0]

    def viterbi(self, frames: Array) -> tuple[float, Array]:
        return self.chain.decode(self.states.log_density(frames))

    def viterbi_of_parts(self, frames: Array) -> Array:
        """The Viterbi score of each of the left-to-right models that were put side by side."""
        scores, _ = self.chain.advance(self.states.log_density(frames))
        return np.asarray(scores[np.isfinite(self.chain.end)])

    def baum_welch(
        self,
        sequences: Sequence[Array],
        floor: float,
        iterations: int = 6,
        pseudo_count: float = PSEUDO_COUNT,
    ) -> Hmm[States]:
        """Re-estimate from all the sequences. `floor` is added to variances or symbol counts."""
        frames, offsets = np.concatenate(sequences), np.cumsum([0, *map(len, sequences)])
        chain, states = self.chain, self.states
        for _ in range(iterations):
            _, occupancy, counts = chain.expect(states.log_density(frames), offsets)
            starts = occupancy[offsets[:-1]].sum(0) + pseudo_count * np.isfinite(chain.start)
            chain = _reweighted(chain, starts, counts + pseudo_count)
            states = states.estimate(frames, occupancy, floor)
        return Hmm(chain, states)

    def train(self, sequences: Sequence[Array], floor: float, training: Training) -> Hmm[States]:
        """Baum-Welch from this model, in one of four ways.

        pooled: each iteration sums the expected counts of all the takes.
        single: on one take, the one whose model explains the others best.
        mean: a model for each take, and their parameters are averaged.
        frequency: as mean, but each state of a take's model weighs as often as it was visited.
        """
        if training == "pooled":
            return self.baum_welch(sequences, floor)
        models = [self.baum_welch([sequence], floor) for sequence in sequences]
        if training == "single":
            return max(models, key=lambda model: sum(map(model.log_likelihood, sequences)))
        weights = np.ones((len(models), len(self.chain.start)))
        if training == "frequency":
            for row, model, frames in zip(weights, models, sequences, strict=True):
                emitted = model.states.log_density(frames)
                row[:] = model.chain.expect(emitted, np.array([0, len(frames)]))[1].sum(0) + 1e-9
        return _average(models, weights / weights.sum(0))


def left_to_right(
    sequences: Sequence[Array], count: int, kind: type[States], floor: float, training: Training
) -> Hmm[States]:
    """A model that passes through `count` states in order, trained from an even split in time."""
    parts = np.concatenate([np.arange(len(s)) * count // len(s) for s in sequences])
    states = kind.estimate(np.concatenate(sequences), np.eye(count)[parts], floor)
    leave = min(count * len(sequences) / len(parts), 0.9)
    transitions = (1 - leave) * np.eye(count) + leave * np.eye(count, k=1)
    transitions[-1, -1] = 1
    chain = Chain.of(np.eye(count)[0], transitions, np.eye(count)[-1])
    return Hmm(chain, states).train(sequences, floor, training)


def _parameters(models: Sequence[Hmm[States]]) -> list[list[Array]]:
    names = [field.name for field in fields(models[0].states)]
    return [[getattr(model.states, name) for model in models] for name in names]


def _reweighted(chain: Chain, starts: Array, counts: Array) -> Chain:
    leaving = np.bincount(chain.source, counts)[chain.source]
    return replace(chain, start=log(starts / starts.sum()), weight=log(counts / leaving))


def _average(models: Sequence[Hmm[States]], weights: Array) -> Hmm[States]:
    chain = models[0].chain
    starts = np.exp([model.chain.start for model in models]).mean(0)
    edges = (np.exp([model.chain.weight for model in models]) * weights[:, chain.source]).sum(0)
    averaged = [np.einsum("ms,msk->sk", weights, values) for values in _parameters(models)]
    states = type(models[0].states)(*averaged)
    if isinstance(states, Gaussians):  # the takes' means differ, and that is variance too
        spread = np.einsum("ms,msk->sk", weights, (_parameters(models)[0] - states.means) ** 2)
        states = Gaussians(states.means, states.variances + spread)
    return Hmm(_reweighted(chain, starts, edges), states)
