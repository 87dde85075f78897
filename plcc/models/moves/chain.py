"""Markov chains as lists of edges, with the forward-backward and Viterbi recursions.

Everything is in logarithms, so no path underflows, and the cost follows the edges, not states².
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numba
import numpy as np
from numpy.typing import NDArray

from plcc.models.storage import stored

Array = NDArray[Any]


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
        occupancy, counts = np.zeros(emitted.shape), np.zeros(len(self.weight))
        shares = np.empty((np.diff(offsets).max(), len(self.weight)))
        rows = np.empty((2, len(self.start)))
        total = _expect(
            self.start, self.end, *self._edges, emitted, offsets, occupancy, counts, shares, rows
        )
        return total, occupancy, counts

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


# The kernels neither allocate nor call other files: both keep the first compilation short.
kernel: Any = numba.njit(cache=True, error_model="numpy", _nrt=False)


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
def _normalise(values: Array, low: int, high: int) -> float:
    """Turn `values[low:high]` from logarithms into shares, and give the log of their sum."""
    best, total = -np.inf, 0.0
    for at in range(low, high):
        best = values[at] if values[at] > best else best
    for at in range(low, high):
        gap = values[at] - best
        values[at] = 1.0 if gap == 0 else np.exp(gap) if gap > -40 else 0.0
        total += values[at]
    if total == 0 or total == 1:
        return best
    for at in range(low, high):
        values[at] /= total
    return float(best + np.log(total))


@kernel
def _expect(
    start: Array,
    end: Array,
    first: Array,
    source: Array,
    weight: Array,
    emitted: Array,
    offsets: Array,
    occupancy: Array,
    counts: Array,
    shares: Array,
    rows: Array,
) -> float:
    """The forward pass keeps each edge's share of its target, so the backward pass only adds."""
    total, states = 0.0, len(start)
    for sequence in range(len(offsets) - 1):
        begin, length = offsets[sequence], offsets[sequence + 1] - offsets[sequence]
        for state in range(states):
            rows[0, state] = start[state] + emitted[begin, state]
        for frame in range(1, length):
            before, after, share = rows[1 - frame % 2], rows[frame % 2], shares[frame]
            for edge in range(len(weight)):
                share[edge] = before[source[edge]] + weight[edge]
            for state in range(states):
                arriving = _normalise(share, np.int64(first[state]), np.int64(first[state + 1]))
                after[state] = arriving + emitted[begin + frame, state]
        last = occupancy[begin + length - 1]
        for state in range(states):
            last[state] = rows[(length - 1) % 2, state] + end[state]
        total += _normalise(last, np.int64(0), states)
        for frame in range(length - 1, 0, -1):
            for state in range(states):
                for edge in range(first[state], first[state + 1]):
                    flow = occupancy[begin + frame, state] * shares[frame, edge]
                    flow = flow if flow > 1e-100 else 0.0  # denormal numbers are slow
                    occupancy[begin + frame - 1, source[edge]] += flow
                    counts[edge] += flow
    return total
