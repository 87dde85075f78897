"""Markov chains as lists of edges, with the forward-backward and Viterbi recursions.

Scores are logarithms, so no path is lost to underflow, however far it falls behind.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numba
import numpy as np
from numpy.typing import NDArray

from plcc.models.storage import stored

Array = NDArray[Any]

# A probability that is too small to multiply by, and the log of one that is nothing beside it.
FAINT, NEGLIGIBLE = 1e-100, -280.0


def log(probabilities: Array) -> Array:
    with np.errstate(divide="ignore"):
        return np.asarray(np.log(probabilities))


@stored
@dataclass(frozen=True)
class Chain:
    """Log weights of starting and ending in each state, and of each edge. Targets ascend."""

    start: Array
    end: Array
    source: Array
    target: Array
    weight: Array

    def __post_init__(self) -> None:
        """The kernels check no index, and a chain may come from a file."""
        states = np.concatenate([self.source, self.target])
        edges = self.source.shape == self.target.shape == self.weight.shape
        if not (edges and 0 <= states.min() <= states.max() < len(self.start) == len(self.end)):
            raise ValueError("the edges do not fit the states")

    @classmethod
    def of(cls, start: Array, transitions: Array, end: Array | None = None) -> Chain:
        """From probabilities. Without `end`, a sequence may end in any state."""
        target, source = (np.ascontiguousarray(index) for index in np.nonzero(transitions.T))
        ends = np.zeros(len(start)) if end is None else log(end)
        return cls(log(start), ends, source, target, log(transitions[source, target]))

    @classmethod
    def side_by_side(cls, chains: Sequence[Chain]) -> Chain:
        """One chain whose unconnected parts are the given ones."""
        offsets = np.cumsum([0, *(len(chain.start) for chain in chains[:-1])])
        parts = [
            (chain.start, chain.end, chain.source + offset, chain.target + offset, chain.weight)
            for chain, offset in zip(chains, offsets, strict=True)
        ]
        return cls(*map(np.concatenate, zip(*parts, strict=True)))

    @cached_property
    def _edges(self) -> tuple[Array, Array, Array]:
        first = np.searchsorted(self.target, np.arange(len(self.start) + 1))
        return first.astype(np.uint32), self.source.astype(np.uint32), self.weight

    def expect(self, emitted: Array, offsets: Array) -> tuple[float, Array, Array]:
        """Log likelihood, state probabilities and edge counts of sequences laid end to end."""
        states = len(self.start)
        transitions, counts = np.zeros((2, states, states))
        transitions[self.source, self.target] = np.exp(self.weight)
        forward, shares, reach, occupancy = np.zeros((4, *emitted.shape))
        tables = (emitted, forward, shares, reach, occupancy)
        _forward(self.start, transitions, *self._edges, offsets, *tables[:4])
        ending = forward[offsets[1:] - 1] + self.end
        totals = np.logaddexp.reduce(ending, axis=1, keepdims=True)
        occupancy[offsets[1:] - 1] = np.exp(ending - totals)
        _backward(transitions.T.copy(), *self._edges, offsets, *tables, counts)
        counts += transitions * (shares.T @ reach)
        return float(totals.sum()), occupancy, counts[self.source, self.target]

    def advance(self, emitted: Array, scores: Array | None = None) -> tuple[Array, Array]:
        """Viterbi: the best score of each last state, and each frame's best predecessors.

        Given the `scores` of an earlier call, it goes on from there.
        """
        rows = np.empty((2, len(self.start)))
        rows[1] = self.start if scores is None else scores
        back = np.empty(emitted.shape, np.uint32)
        emitted = emitted.reshape(len(emitted), len(self.start))  # raises if they differ
        _advance(*self._edges, emitted, scores is None, rows, back)
        return rows[(len(emitted) - 1) % 2], back

    def decode(self, emitted: Array) -> tuple[float, Array]:
        """The likeliest state sequence, after its log probability."""
        scores, back = self.advance(emitted)
        scores += self.end
        last = int(scores.argmax())
        return float(scores[last]), trace(back, last)


def trace(back: Array, last: int) -> Array:
    """The states that lead to state `last`, from the predecessors that `advance` gave."""
    path = np.empty(len(back), np.int64)
    _trace(back, last, path)
    return path


def kernel(function: Callable[..., None]) -> Callable[..., None]:
    """Compiled code that cannot allocate or raise, which keeps the first compilation short."""
    compiled: Callable[..., None] = numba.njit(
        function, cache=True, error_model="numpy", _nrt=False
    )
    return compiled


@kernel
def _advance(
    first: Array,
    source: Array,
    weight: Array,
    emitted: Array,
    fresh: bool,
    rows: Array,
    back: Array,
) -> None:
    for frame in range(len(emitted)):
        before, after = rows[1 - frame % 2], rows[frame % 2]
        for state in range(len(after)):
            best, origin = -np.inf, np.uint32(state)
            if fresh and frame == 0:
                best = before[state]
            else:
                for edge in range(first[state], first[state + 1]):
                    score = before[source[edge]] + weight[edge]
                    origin = source[edge] if score > best else origin
                    best = score if score > best else best
            after[state] = best + emitted[frame, state]
            back[frame, state] = origin


@kernel
def _trace(back: Array, state: int, path: Array) -> None:
    for frame in range(len(back) - 1, -1, -1):
        path[frame] = state
        state = back[frame, state]


@kernel
def _forward(
    start: Array,
    transitions: Array,
    first: Array,
    source: Array,
    weight: Array,
    offsets: Array,
    emitted: Array,
    forward: Array,
    shares: Array,
    reach: Array,
) -> None:
    """Fills `forward` with log probabilities.

    `shares` is the frame before, relative to its best state, and `reach` is that times the
    transitions. A state whose reach is `FAINT` is summed in logarithms instead.
    """
    states = len(start)
    for sequence in range(len(offsets) - 1):
        for state in range(states):
            forward[offsets[sequence], state] = start[state] + emitted[offsets[sequence], state]
        for frame in range(offsets[sequence] + 1, offsets[sequence + 1]):
            before, best = forward[frame - 1], -np.inf
            for state in range(states):
                best = before[state] if before[state] > best else best
            for origin in range(states):
                if before[origin] - best > NEGLIGIBLE:
                    share = shares[frame, origin] = math.exp(before[origin] - best)
                    for state in range(states):
                        reach[frame, state] += share * transitions[origin, state]
            for state in range(states):
                if reach[frame, state] > FAINT:
                    arriving = best + math.log(reach[frame, state])
                else:
                    arriving = -np.inf
                    for edge in range(first[state], first[state + 1]):
                        arriving = np.logaddexp(arriving, before[source[edge]] + weight[edge])
                forward[frame, state] = arriving + emitted[frame, state]


@kernel
def _backward(
    arrivals: Array,
    first: Array,
    source: Array,
    weight: Array,
    offsets: Array,
    emitted: Array,
    forward: Array,
    shares: Array,
    reach: Array,
    occupancy: Array,
    counts: Array,
) -> None:
    """Hands each state's occupancy back to its predecessors, as they contributed to it.

    `reach` becomes occupancy over reach. The edges into faint states are added to `counts`.
    """
    states = len(arrivals)
    for sequence in range(len(offsets) - 1):
        for frame in range(offsets[sequence + 1] - 1, offsets[sequence], -1):
            for state in range(states):
                here, reached = occupancy[frame, state], reach[frame, state]
                reach[frame, state] = 0.0
                if here > FAINT and reached > FAINT:
                    ratio = reach[frame, state] = here / reached
                    for origin in range(states):
                        flow = ratio * arrivals[state, origin] * shares[frame, origin]
                        occupancy[frame - 1, origin] += flow
                elif here > FAINT:
                    arriving = forward[frame, state] - emitted[frame, state]
                    for edge in range(first[state], first[state + 1]):
                        along = forward[frame - 1, source[edge]] + weight[edge]
                        flow = here * math.exp(along - arriving)
                        occupancy[frame - 1, source[edge]] += flow
                        counts[source[edge], state] += flow
