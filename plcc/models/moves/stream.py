"""Finding and naming moves in samples as they arrive."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from plcc.models.checks import bad_data, matrix
from plcc.models.moves.chain import Array
from plcc.models.moves.signals import MIN_SAMPLES, Scale
from plcc.models.moves.spotter import Spotter
from plcc.models.moves.units import Units
from plcc.models.moves.windows import Span, Windows

CHUNK = 4096  # samples measured at once
CONTEXT = 16  # hops: no measure looks further back


class Event(NamedTuple):
    """A move in samples `start` to `end - 1`, counted from the first of the stream."""

    start: int
    end: int
    label: Any


class MoveStream:
    """One live signal. Memory is bounded, and how the samples are grouped changes nothing."""

    def __init__(
        self,
        finder: Spotter | Windows,
        scale: Scale,
        units: Units,
        name: Callable[[Array], Any | None],
    ) -> None:
        """`name` gives the label of a stretch of samples, or None to leave it out."""
        self._finder, self._scale, self._name = finder, scale, name
        self._search = finder.search()
        next(self._search)
        self._held = np.empty((0, len(scale.unit)))
        self._units, self._opening = units, self._held
        self._first = self._searched = self._pushed = 0
        self._ended = False

    def push(self, samples: ArrayLike) -> list[Event]:
        """Add one sample or several, and get the moves that are now known to be over."""
        if self._ended:
            raise bad_data("the stream is finished", "start another with stream()")
        rows = self._checked(samples)
        self._check_opening(rows)
        self._pushed += len(rows)
        return [
            event for at in range(0, len(rows), CHUNK) for event in self._add(rows[at : at + CHUNK])
        ]

    def finish(self) -> list[Event]:
        """End the stream, and get the move that ran up to its end, if any."""
        ended, self._ended = self._ended, True
        if ended or not self._pushed:
            return []
        self._units.check(self._opening)
        return list(self._add(np.repeat(self._held[-1:], self._finder.memory, axis=0)))

    def _checked(self, samples: Any) -> Array:
        if hasattr(samples, "__len__") and not len(samples):
            return self._held[:0]  # a poll that brought nothing
        if isinstance(samples, list | tuple | np.ndarray) and np.isscalar(samples[0]):
            samples = [samples]
        return matrix(samples, "the signal", columns=self._held.shape[1])

    def _check_opening(self, rows: Array) -> None:
        """The unit is judged once, on the first samples that are not all zero."""
        if missing := self._finder.memory - len(self._opening):
            opening = np.concatenate([self._opening, rows[rows.any(1)][:missing]])
            if len(opening) == self._finder.memory:
                self._units.check(opening)
            self._opening = opening

    def _add(self, rows: Array) -> Iterator[Event]:
        self._held = np.concatenate([self._held, rows])
        hop = self._finder.hop
        for start, end in self._spans():
            start, end = int(max(start, self._first)), int(min(end, self._pushed))
            stretch = self._held[start - self._first : end - self._first]
            if end - start >= MIN_SAMPLES and (label := self._name(stretch)) is not None:
                yield Event(start, end, label)
        spent = max((self._searched - self._first - self._finder.memory) // hop, 0) * hop
        self._held, self._first = self._held[spent:], self._first + spent

    def _spans(self) -> list[Span]:
        hop = self._finder.hop
        done, whole = (self._searched - self._first) // hop, len(self._held) // hop
        if whole == done:
            return []
        begin = max(done - CONTEXT, 0)
        measures = self._finder.measure(self._scale(self._held[begin * hop : whole * hop]))
        hops = measures.reshape(whole - begin, -1, *measures.shape[1:])[done - begin :]
        self._searched = self._first + whole * hop
        return [span for each in hops for span in self._search.send(each)]
