"""Segmentation on net acceleration alone: event windows and sliding windows."""

from __future__ import annotations

from collections.abc import Generator, Sequence
from dataclasses import dataclass

import numpy as np

from plcc.models.moves.chain import Array
from plcc.models.moves.signals import net_acceleration, trailing_mean
from plcc.models.storage import stored

Span = tuple[int, int]
# Is sent the measures of one hop after another, and answers with the spans that are now certain.
Search = Generator[list[Span], Array, None]

THRESHOLD = 0.35  # of a weak move's peak


@stored
@dataclass(frozen=True)
class Windows:
    """All lengths are in samples, and come from the training takes."""

    sliding: bool
    length: int  # of a usual move
    longest: int
    threshold: float
    lead: int  # how long a usual take runs before its activity passes the threshold
    tail: int  # and after it has fallen below

    @classmethod
    def fit(cls, takes: Sequence[Array], sliding: bool) -> Windows:
        length = int(np.median([len(take) for take in takes]))
        activities = [_activity(take, length) for take in takes]
        threshold = THRESHOLD * float(np.percentile([each.max() for each in activities], 20))
        active = [each > threshold for each in activities]
        lead, tail = np.median([(each.argmax(), each[::-1].argmax()) for each in active], axis=0)
        return cls(sliding, length, 2 * max(map(len, takes)), threshold, int(lead), int(tail))

    @property
    def hop(self) -> int:
        return max(self.length // 16, 1)

    @property
    def memory(self) -> int:
        return self.longest + 3 * self.length

    def measure(self, samples: Array) -> Array:
        return _activity(samples, self.length)

    def search(self) -> Search:
        return self._slide() if self.sliding else self._events()

    def _events(self) -> Search:
        """A window opens when the activity passes the threshold, and closes after a quiet spell."""
        now, opened, last_active = 0, None, 0
        found: list[Span] = []
        while True:
            active = np.flatnonzero((yield found) > self.threshold) + now
            now, found = now + self.hop, []
            if len(active):
                opened, last_active = active[0] if opened is None else opened, active[-1] + 1
            elif opened is not None and now - last_active >= max(self.tail, self.length // 8):
                if self.length // 8 <= last_active - opened <= self.longest:
                    found = [(opened - self.lead, last_active + self.tail)]
                opened = None

    def _slide(self) -> Search:
        """Windows of a usual move's length. One counts if it holds more than those overlapping."""
        bell = np.hanning(self.length + 2)[1:-1]  # prefers the window with the move in its middle
        window, now, best, best_end, free_from = np.zeros(self.length), 0, 0.0, 0, 0
        found: list[Span] = []
        while True:
            window = np.concatenate([window[self.hop :], (yield found)])
            now, found, held = now + self.hop, [], float(window @ bell)
            busy = (window > self.threshold).mean() >= 1 / 8
            if busy and held > best and now >= free_from:
                best, best_end = held, now
            elif best and now - best_end >= self.length // 2:
                found = [(best_end - self.length, best_end)]
                best, free_from = 0.0, best_end + self.length


def _activity(samples: Array, length: int) -> Array:
    return trailing_mean(net_acceleration(samples, max(length // 4, 2)), max(length // 8, 1))
