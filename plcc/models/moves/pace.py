"""Telling, without a clock, that a recording has another sample rate than the training takes."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np
from scipy.ndimage import zoom

from plcc.models.checks import bad_data
from plcc.models.moves.chain import Array

RATIOS = (1 / 6, 1 / 3, 3, 6, 12)  # a search itself covers half to twice the rate
TRIED = 100  # lengths of a move
SURE = 0.6  # the confidence at which moves leave no doubt about the rate


def check_rate(samples: Array, length: int, search: Callable[[Array], Array]) -> None:
    """Refuses samples that hold clear moves mostly when they are stretched or squeezed.

    A usual move has `length` samples. `search` gives the confidence of each move that it finds.
    """
    start = samples[: TRIED * length]
    confidences = search(start)
    if len(confidences) and np.median(confidences) >= SURE:
        return

    def evidence(ratio: float) -> float:
        if len(start) < length * ratio:
            return 0
        return float(np.sum(search(zoom(start, (1 / ratio, 1), order=1, mode="nearest")) ** 2))

    most, ratio = max((evidence(ratio), ratio) for ratio in RATIOS)
    if most > 1 + 2 * np.sum(confidences**2):
        times = f"{max(ratio, 1 / ratio):g} times {'more' if ratio > 1 else 'fewer'}"
        cause = f"the recording's moves have roughly {times} samples than the taught ones"
        raise bad_data(cause, "record at the training rate, or train at this one")
