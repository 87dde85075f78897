"""Segmentation by a model: live Viterbi decoding of a loop of every move and the background.

State 0 is the background, a mixture of Gaussians. Each move is a track of positions that share
its HMM's Gaussians. A frame advances 1 to `FASTEST` positions, so a move can neither be rushed
nor linger for ever, and its end is reported within a fixed time.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from plcc.models.moves.chain import Array, Chain, trace
from plcc.models.moves.hmm import Gaussians, left_to_right
from plcc.models.moves.signals import (
    Scale,
    by_sensor,
    clustered,
    compress,
    nearest,
    sizes,
    trailing_mean,
)
from plcc.models.moves.windows import Search, Span
from plcc.models.storage import stored

FRAMES, FEWEST_FRAMES, MOST_FRAMES = 50, 20, 200  # of a usual move, the shortest and the longest
STATES, BACKGROUND_STATES, VARIANCE_FLOOR = 16, 16, 0.2
USUAL_STEP, FASTEST = 2.5, 6
ENTRY_COST = 20.0  # log likelihood by which a move must beat the background
# Log density taken from the background for each feature: it fits anyone, and a move does not.
HANDICAP = 0.15
HOP, PATIENCE = 3, 6  # frames between decisions, and frames that a move's end must stand


@stored
@dataclass(frozen=True)
class Spotter:
    stride: int  # samples a frame
    scale: Scale
    background: Gaussians
    states: Gaussians  # of all the moves
    state_at: Array  # each position's Gaussian, counted from 1
    chain: Chain
    longest: int  # frames

    @classmethod
    def fit(
        cls,
        takes: Sequence[Sequence[Array]],
        background: Sequence[Array],
        random: np.random.Generator,
    ) -> Spotter:
        """From the takes of each move, and stretches without one."""
        lengths = [np.median([len(take) for take in group]) for group in takes]
        wanted = min(np.median(lengths) / FRAMES, min(lengths) / FEWEST_FRAMES)
        stride = round(max(wanted, max(lengths) / MOST_FRAMES, 1))
        moves = [[_frames(take, stride) for take in group] for group in takes]
        inside = np.concatenate([frames for group in moves for frames in group])
        scale = Scale.of_columns(inside)
        # The moves' own frames, in any order, stand for all motion that was not demonstrated.
        mixtures = [_mixture(scale(inside), random)]
        if background:
            between = np.concatenate([_frames(gap, stride) for gap in background])
            mixtures.append(_mixture(scale(between), random))
        states, tracks = zip(*(_track(list(map(scale, group))) for group in moves), strict=True)
        firsts = np.cumsum([1, *(len(each.means) for each in states[:-1])])
        state_at = np.concatenate([[0], *map(np.add, firsts, tracks)])
        chain = _loop([len(track) for track in tracks])
        longest = max(map(len, tracks))
        return cls(stride, scale, _joined(mixtures), _joined(states), state_at, chain, longest)

    @property
    def hop(self) -> int:
        return HOP * self.stride

    @property
    def memory(self) -> int:
        return (self.longest + 4 * PATIENCE) * self.stride

    def measure(self, samples: Array) -> Array:
        """Each frame's log density under the background, then under each Gaussian."""
        frames = self.scale(_frames(samples, self.stride))
        mixed = self.background.log_density(frames)
        background = np.logaddexp.reduce(mixed, axis=1) - np.log(mixed.shape[1])
        return np.column_stack(
            [background - HANDICAP * frames.shape[1], self.states.log_density(frames)]
        )

    def search(self) -> Search:
        kept = self.memory // self.stride
        back = np.zeros((2 * kept, len(self.state_at)), np.uint32)  # the past is background
        scores, row, now, reported = self.chain.start, kept, 0, 0
        found: list[Span] = []
        while True:
            emitted = (yield found).take(self.state_at, axis=1)
            if row + HOP > len(back):
                back[:kept], row = back[row - kept : row], kept
            scores, back[row : row + HOP] = self.chain.advance(emitted, scores - scores.max())
            row, now, found = row + HOP, now + HOP, []
            moving = trace(back[row - kept : row], int(scores.argmax())) > 0
            borders = np.flatnonzero(moving[1:] != moving[:-1])[int(moving[0]) :] + now - kept + 1
            for start, end in zip(borders[::2], borders[1::2], strict=False):
                if end <= now - PATIENCE and start + end > 2 * reported:
                    found.append((max(start, reported) * self.stride, end * self.stride))
                    reported = end


def _frames(samples: Array, stride: int) -> Array:
    """Level, delta and roughness of each axis and size. They look only at the past."""
    axes = compress(samples)
    signals = np.hstack([axes, sizes(by_sensor(axes))])
    level = trailing_mean(signals, stride + 1)
    delta = level - trailing_mean(level, 2 * stride + 1)
    roughness = np.log(trailing_mean(np.abs(signals - level), 3 * stride) + 0.03)
    return np.hstack([level, delta, roughness])[::stride]


def _mixture(frames: Array, random: np.random.Generator) -> Gaussians:
    """A Gaussian for each cluster, and one for all of them."""
    members = nearest(frames, clustered(frames, BACKGROUND_STATES, random))
    return Gaussians.estimate(frames, np.c_[members, np.ones(len(frames))], VARIANCE_FLOOR)


def _track(takes: Sequence[Array]) -> tuple[Gaussians, Array]:
    """A move's Gaussians, and which of them holds at each position."""
    count = min(STATES, int(np.median([len(take) for take in takes])))
    takes = [take for take in takes if len(take) >= count]
    model = left_to_right(takes, count, Gaussians, VARIANCE_FLOOR, "pooled")
    visited = np.sort(np.concatenate([model.viterbi(take)[1] for take in takes]))
    positions = round(USUAL_STEP * len(visited) / len(takes))
    return model.states, visited[np.linspace(0, len(visited) - 1, positions).astype(int)]


def _loop(lengths: Sequence[int]) -> Chain:
    """From the background along any track, and back."""
    steps = range(1, FASTEST + 1)
    chance = np.exp(-2 * np.log(np.divide(steps, USUAL_STEP)) ** 2)
    costs = np.log(chance / chance.sum())
    edges, first = [(0, 0, 0.0)], 1
    for length in lengths:
        track = range(first, first + length)
        edges += [(at, 0, -ENTRY_COST) for at in track[:2]] + [(0, at, 0.0) for at in track[-2:]]
        for step, cost in zip(steps, costs, strict=True):
            edges += [(at + step, at, cost) for at in track[:-step]]
        first += length
    target, source, weight = map(np.array, zip(*sorted(edges), strict=True))
    anywhere = np.zeros(first)
    return Chain(np.where(np.arange(first), -np.inf, 0), anywhere, source, target, weight)


def _joined(parts: Sequence[Gaussians]) -> Gaussians:
    return Gaussians(np.vstack([p.means for p in parts]), np.vstack([p.variances for p in parts]))
