"""Scoring a learner's take against the demonstrators', and naming the phase that differs.

The demonstrations are warped in time onto the take, and the nearer half are averaged. What is
left over is measured in units of what each demonstrator leaves over against the others.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[Any]  # of 16, 32 or 64 bits

PHASES = ("opening", "build-up", "middle", "follow-through", "finish")
STEPS = 50  # points that a take is resampled to
SLACK = 8  # steps by which a take may lead or lag
MOST_DEMONSTRATIONS = 30
HALF_SCORE = 1.8  # the deviation that scores 50
# Demonstrators are taken to vary by at least this share of the move's own variance.
LEAST_SPREAD, LONE_SPREAD = 0.01, 0.15


@dataclass(frozen=True)
class Phase:
    """One fifth of the learner's take."""

    name: str
    start: int  # samples or frames of the take
    end: int
    deviation: float  # 1 is as far off as a usual demonstrator
    score: float
    part: str  # the channel or part of the body that is furthest off


@dataclass(frozen=True)
class Assessment:
    label: str
    score: float  # 0 to 100; a usual demonstrator gets about 90
    phases: tuple[Phase, ...]

    @property
    def worst(self) -> Phase:
        return max(self.phases, key=lambda phase: phase.deviation)

    @property
    def phase(self) -> str:
        """The name of the phase that differs most."""
        return self.worst.name

    def __str__(self) -> str:
        return (
            f"{self.label}: {self.score:.0f} of 100; "
            f"the {self.phase} differs most ({self.worst.part})"
        )


def assess(
    label: str,
    take: Floats,
    demonstrations: Sequence[Floats],
    parts: Sequence[str] | None = None,
    start: int = 0,
) -> Assessment:
    """Compare series of any length (time x columns), whose columns are in like units.

    `parts` names each column, and columns may share a name. `start` is where `take` begins in
    what the learner recorded.
    """
    shown = _resampled(demonstrations)[spaced(len(demonstrations))]
    names = np.array(parts or [f"channel {n + 1}" for n in range(take.shape[1])])
    learner = resample(take, STEPS)
    excess = _by_phase(_residual(learner, shown))
    usual = _usual_residual(shown)
    deviations = np.sqrt(excess.sum(1) / usual.sum(1)) * _timidity(learner, shown)
    edges = start + np.linspace(0, len(take), len(PHASES) + 1).round().astype(int)
    phases = tuple(
        Phase(name, int(a), int(b), float(deviation), _score(deviation), _largest(over, names))
        for name, a, b, deviation, over in zip(
            PHASES, edges[:-1], edges[1:], deviations, excess - usual, strict=True
        )
    )
    return Assessment(str(label), _score(np.sqrt(np.mean(deviations**2))), phases)


def most_typical(demonstrations: Sequence[Floats]) -> int:
    """The index of the demonstration that is nearest to all the others."""
    chosen = spaced(len(demonstrations))
    shown = _resampled(demonstrations)[chosen]
    return int(chosen[np.argmin([np.sqrt(_warp(one, shown)[1]).sum() for one in shown])])


def resample(series: Floats, points: int) -> Floats:
    """`series` at `points` even steps along its first axis, each the mean of what it covers."""
    edges = np.linspace(0, len(series), points + 1)
    width = max(edges[1], 1.0)  # a window of one sample interpolates linearly
    middles, samples = (edges[:-1] + edges[1:])[:, None] / 2, np.arange(len(series))
    covered = np.minimum(middles + width / 2, samples + 1) - np.maximum(
        middles - width / 2, samples
    )
    weights = covered.clip(0).astype(np.result_type(series.dtype, np.float32))
    return np.tensordot(weights / weights.sum(1, keepdims=True), series, 1)


def _resampled(demonstrations: Sequence[Floats]) -> Floats:
    return np.stack([resample(series, STEPS) for series in demonstrations])


def spaced(count: int, most: int = MOST_DEMONSTRATIONS) -> NDArray[np.intp]:
    """Up to `most` indices below `count`, at even steps."""
    return np.linspace(0, count - 1, min(count, most)).astype(np.intp)


def _warp(take: Floats, shown: Floats) -> tuple[Floats, Floats]:
    """Dynamic time warping: each of `shown` on the take's time axis, and its squared distance."""
    steps, each = np.arange(STEPS), np.arange(len(shown))
    squares = (take**2).sum(1)[:, None] + (shown**2).sum(2)[:, None] - 2 * take @ shown.mT
    costs = np.where(abs(steps[:, None] - steps) <= SLACK, squares.clip(0), np.inf)
    advances = np.zeros(costs.shape, int)  # a step of the take covers 0, 1 or 2 of theirs
    total = np.full((len(shown), STEPS + 2), np.inf)
    total[:, 2:] = costs[:, 0]
    for step in steps[1:]:
        options = np.stack([total[:, 2:], total[:, 1:-1], total[:, :-2]])
        advances[:, step] = options.argmin(0)
        total[:, 2:] = options.min(0) + costs[:, step]
    at, warped = total[:, 2:].argmin(1), np.empty_like(shown)
    for step in steps[::-1]:
        warped[:, step] = shown[each, at]
        at = at - advances[each, step, at]
    return warped, total.min(1)


def _residual(take: Floats, shown: Floats) -> Floats:
    warped, distances = _warp(take, shown)
    nearer = np.argsort(distances)[: (len(shown) + 1) // 2]
    return np.asarray((take - warped[nearer].mean(0)) ** 2)


def _usual_residual(shown: Floats) -> Floats:
    """What a demonstrator leaves over against the others, by phase and column."""
    variance = shown.var(1).mean(0) + 1e-12
    if len(shown) == 1:
        return np.tile(LONE_SPREAD * variance, (len(PHASES), 1))
    left = [_by_phase(_residual(one, np.delete(shown, n, 0))) for n, one in enumerate(shown)]
    sizes = np.sum(left, axis=(1, 2))  # by their median, so that one odd take excuses nobody
    usual = np.mean(left, axis=0) * np.median(sizes) / (sizes.mean() + 1e-30)
    # Halfway to the mean of all phases, or a twitch in a still phase would outweigh the move.
    return np.asarray((usual + usual.mean(0)) / 2).clip(LEAST_SPREAD * variance)


def _timidity(take: Floats, shown: Floats) -> float:
    """Above 1 for a take that hardly moves, which lies near every demonstration of a small move."""
    ranges = np.sqrt(shown.var(1).sum(1))
    least = min(ranges.min(), 0.7 * np.median(ranges))
    return float(max(1, least / (np.sqrt(take.var(0).sum()) + 0.01 * least + 1e-12)))


def _by_phase(residual: Floats) -> Floats:
    return np.asarray(residual.reshape(len(PHASES), -1, residual.shape[1]).mean(1))


def _largest(values: Floats, names: NDArray[np.str_]) -> str:
    return str(max(np.unique(names), key=lambda name: values[names == name].sum()))


def _score(deviation: float) -> float:
    return float(100 / (1 + (deviation / HALF_SCORE) ** 4))
