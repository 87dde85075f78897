"""The period of a repeated move."""

from __future__ import annotations

import numpy as np

from plcc.models.silhouettes.figure import Masks, boxes, smoothing

SHORTEST = 5  # frames
LEAST_LIKENESS = 0.5  # the correlation from one cycle to the next
LEAST_SWING = 0.02  # of the aspect ratio; less is noise


def period_of(masks: Masks) -> int | None:
    """Frames to a cycle, by the autocorrelation of the smoothed aspect ratio; None if no repeat.

    A walk's two steps look alike from the side, so its period is one step.
    """
    _, _, width, height = boxes(masks).T
    ratio = smoothing(len(masks), 1.5) @ (width / height.clip(1))
    if ratio.std() <= LEAST_SWING * ratio.mean():
        return None
    ratio -= ratio.mean()
    lags = np.arange(int(0.6 * len(ratio)) + 2)
    energy = np.cumsum(ratio**2), np.cumsum(ratio[::-1] ** 2)
    overlap = np.sqrt(energy[0] * energy[1])[::-1][lags]
    likeness = np.correlate(ratio, ratio, "full")[len(ratio) - 1 + lags] / (overlap + 1e-12)
    peaks = [
        lag
        for lag in lags[SHORTEST:-1]
        if likeness[lag] >= max(likeness[lag - 1], likeness[lag + 1], LEAST_LIKENESS)
        and likeness[:lag].min() < 0
    ]
    # Multiples of the period correlate as well as it does, so take the first of the high peaks.
    return next((int(lag) for lag in peaks if likeness[lag] > 0.8 * likeness[peaks].max()), None)
