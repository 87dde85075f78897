"""Telling that a signal is in other units than the training takes."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from plcc.models.checks import bad_data
from plcc.models.moves.chain import Array
from plcc.models.moves.signals import by_sensor, sizes

FACTOR = 5  # beyond how people differ, and short of m/s² over g
REMEDY = "convert it to the units of the training takes: 1 g is 9.81 m/s², and 1 rad/s is 57.3°/s"


@dataclass(frozen=True)
class Units:
    """A signal's level is the lower quartile of its acceleration's size.

    That stays near 1 g in any activity, unless the sensor has taken gravity out.
    """

    usual: float
    least: float
    most: float
    turning: tuple[float, float]  # the range of the gyro's spread over the acceleration's

    @classmethod
    def of(cls, takes: Sequence[Array]) -> Units:
        levels, turning = np.array([(_level(take), _turning(take)) for take in takes]).T
        usual, span = float(np.quantile(levels, 0.5, method="lower")), (min(turning), max(turning))
        is_steady = np.isclose(levels, usual, rtol=0.25, atol=0).mean() >= 0.4
        pulls = [sizes(take[:, :3].mean(0)) > 0.3 * sizes(take[:, :3]).mean() for take in takes]
        if is_steady and np.mean(pulls) > 0.5:
            return cls(usual, usual / FACTOR, usual * FACTOR, span)
        peak = max(sizes(take[:, :3]).max() for take in takes)
        return cls(usual, 0, max(levels.max() * FACTOR, peak), span)

    def match(self, samples: Array) -> bool:
        return not (level := _level(samples)) or self.least <= level <= self.most

    def check(self, samples: Array) -> None:
        if not self.match(samples):
            cause = f"the acceleration is {_times(_level(samples) / self.usual)} in training"
            raise bad_data(f"{cause}, so it is in another unit", REMEDY)

    def gyro_doubt(self, samples: Array) -> str | None:
        """No proof, since a slow change of posture hardly shows on a gyro either."""
        (least, most), turning = self.turning, _turning(samples)
        if not most or least / FACTOR <= turning <= most * FACTOR:
            return None
        if not turning:
            return "the gyro never changes"
        return f"the gyro is {_times(2 * turning / (least + most))} in training"


def _level(samples: Array) -> float:
    """Without the zeros that a sensor gives before it is ready."""
    felt = (all_sizes := sizes(samples[:, :3]))[all_sizes > 0]
    return float(np.partition(felt, len(felt) // 4)[len(felt) // 4]) if len(felt) else 0.0


def _turning(samples: Array) -> float:
    acceleration, *gyro = by_sensor(samples.var(0)).sum(1)
    return float(np.sqrt(gyro[0] / acceleration)) if gyro and acceleration else 0.0


def _times(ratio: float) -> str:
    rounded = float(f"{max(ratio, 1 / ratio):.2g}")
    return f"about {rounded:g} times {'larger' if ratio > 1 else 'smaller'} than"
