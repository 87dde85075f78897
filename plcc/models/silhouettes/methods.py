"""What each method makes of a take: rows for kernel PCA, then features of the whole take."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from plcc.models.assessment import Floats
from plcc.models.silhouettes.figure import Masks, boxed, outline_and_flow, steadied
from plcc.models.silhouettes.neighbours import Classes, Discriminant, Euclidean
from plcc.models.silhouettes.period import period_of

SEGMENTS = (1, 3, 5)  # a take is pooled whole, in thirds and in fifths


class Plain:
    """The boxed silhouettes of one period, and their mean sparse code."""

    def __init__(self, masks: Masks) -> None:
        period = period_of(masks) or len(masks)
        start = (len(masks) - period) // 2
        self.frames = boxed(masks[start : start + period]).reshape(period, -1)

    def views(self, series: Floats, codes: Floats) -> list[Floats]:
        return [abs(codes).mean(0)]

    @staticmethod
    def space(views: Sequence[Floats], classes: Classes) -> tuple[Euclidean, Floats]:
        return Euclidean.fit(views)


class Ordered:
    """How outline and motion depart from the take's usual pose, pooled in their order in time."""

    SHARES = (1.0, 1.0, 1.0, 0.3, 0.03)  # of the views

    def __init__(self, masks: Masks) -> None:
        figure = steadied(masks)
        outline, flow = outline_and_flow(figure.pictures)
        motion = (flow**2).sum(1)
        self.effort = (motion - np.percentile(motion, 10)).clip(0) + 0.05 * motion.mean() + 1e-9
        self.heading, self.pose = figure.heading, outline.mean(0)
        # The median holds the person's build and clothes.
        self.frames = np.hstack(
            [flow - np.median(flow, 0), 0.6 * (outline - np.median(outline, 0))]
        )

    def views(self, series: Floats, codes: Floats) -> list[Floats]:
        """The series is timed by effort, so that waiting before or after a move does not count."""
        clock, flow = np.ones(len(series)), self.frames[:, : len(self.pose)]
        return [
            _pooled(codes, clock),
            _pooled(_by_sign(flow), clock),
            _pooled(_by_sign(series), self.effort),
            self.pose,
            np.array([self.heading]),
        ]

    @classmethod
    def space(cls, views: Sequence[Floats], classes: Classes) -> tuple[Discriminant, Floats]:
        return Discriminant.fit(views, cls.SHARES, classes)


METHODS: dict[str, type[Plain | Ordered]] = {"ordered": Ordered, "plain": Plain}


def _by_sign(rows: Floats) -> Floats:
    return np.hstack([rows.clip(0), rows.clip(max=0)])


def _pooled(rows: Floats, durations: Floats) -> Floats:
    """The root mean square of each column, in overlapping segments of time."""
    when = (durations.cumsum() - durations / 2) / durations.sum()
    counts = np.repeat(SEGMENTS, SEGMENTS)[:, None]
    places = np.concatenate([np.arange(count) + 0.5 for count in SEGMENTS])[:, None]
    weights = np.exp(-2 * (when * counts - places) ** 2) * durations
    weights /= weights.sum(1, keepdims=True) * counts
    return np.ravel(np.sqrt(weights.astype(np.float32) @ rows**2))
