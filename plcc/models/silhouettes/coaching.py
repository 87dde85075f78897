"""The demonstrators' takes of one move, and a learner's take beside them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from plcc.models.assessment import (
    MOST_DEMONSTRATIONS,
    Assessment,
    Floats,
    assess,
    most_typical,
    resample,
)
from plcc.models.silhouettes.figure import HEIGHT, WIDTH, Masks, smoothing, steadied
from plcc.models.silhouettes.period import period_of
from plcc.models.storage import stored

GRID = 4  # pixels of a picture to one compared value
_LEVELS = np.repeat(["upper ", "middle ", "lower "], [7, 4, 5])
PARTS = _LEVELS[:, None] + np.repeat(["left", "right"], WIDTH // GRID // 2)  # as the camera sees
TEMPI = np.geomspace(0.6, 1.6, 9)  # lengths of a cycle that are tried, against the demonstrators'


@stored
@dataclass(frozen=True)
class Demonstrations:
    poses: list[Floats]  # of each take, or of one cycle if the move repeats
    cycle: Floats | None  # the one that all others are brought into step with
    typical: NDArray[np.uint8]  # one take's masks, eight pixels a byte
    width: int

    @classmethod
    def of(cls, takes: Sequence[Masks]) -> Self:
        takes = takes[:: -(-len(takes) // MOST_DEMONSTRATIONS)]
        poses = [_poses(steadied(masks).pictures) for masks in takes]
        cycle = _cycle(takes, poses)
        compared = [_compared(p, cycle)[0].astype(np.float16) for p in poses]
        typical = takes[most_typical([c.astype(np.float32) for c in compared])]
        return cls(list(compared), cycle, np.packbits(typical, axis=2), typical.shape[2])

    def masks(self) -> Masks:
        return np.unpackbits(self.typical, axis=2, count=self.width).astype(bool)

    def assess(self, label: str, masks: Masks, start: int) -> Assessment:
        figure = steadied(masks)
        take, offset = _compared(_poses(figure.pictures), self.cycle)
        parts = (PARTS[:, ::-1] if figure.heading < 0 else PARTS).ravel().tolist()
        return assess(label, take, self.poses, parts, start + offset)


def _poses(pictures: Floats) -> Floats:
    rows, columns = (smoothing(n, GRID / 2)[GRID // 2 :: GRID] for n in (HEIGHT, WIDTH))
    return np.asarray(rows @ pictures @ columns.T).reshape(len(pictures), -1)


def _cycle(takes: Sequence[Masks], poses: Sequence[Floats]) -> Floats | None:
    """If most takes repeat, a cycle of middling length. It starts at the narrowest pose."""
    lengths = [_cycle_length(*pair) for pair in zip(takes, poses, strict=True)]
    repeating = np.argsort(lengths, kind="stable")[lengths.count(0) :]
    if 2 * len(repeating) <= len(takes):
        return None
    chosen = repeating[len(repeating) // 2]
    length, outwards = lengths[chosen], np.linspace(-1, 1, PARTS.shape[1]) ** 2
    start = (poses[chosen][:-length] @ np.tile(outwards, len(PARTS))).argmin()
    return np.array(poses[chosen][start : start + length])


def _cycle_length(masks: Masks, poses: Floats) -> int:
    """The period or its double, if the whole pose comes back after it; otherwise 0."""
    period = period_of(masks) or len(masks)
    for lag in (period, 2 * period):
        if (
            lag < 0.6 * len(poses)
            and np.mean((poses[lag:] - poses[:-lag]) ** 2) < 0.8 * poses.var(0).mean()
        ):
            return lag
    return 0


def _compared(poses: Floats, cycle: Floats | None) -> tuple[Floats, int]:
    """The frames to compare, less most of the person's build, and the first one's number."""
    start = 0
    if cycle is not None:
        lengths = np.unique((TEMPI * len(cycle)).round().astype(int).clip(2, len(poses)))
        _, start, length = min((*_best_match(poses, resample(cycle, n)), n) for n in lengths)
        poses = poses[start : start + length]
    return poses - 0.7 * poses.mean(0), start


def _best_match(poses: Floats, pattern: Floats) -> tuple[float, int]:
    squares = (poses**2).sum(1)[:, None] + (pattern**2).sum(1) - 2 * poses @ pattern.T
    errors = [
        squares.trace(-start) / len(pattern) for start in range(len(poses) - len(pattern) + 1)
    ]
    return float(min(errors)), int(np.argmin(errors))
