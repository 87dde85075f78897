"""The file that says where the moves are in a long recording."""

from __future__ import annotations

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from plcc.diagnostics import Place
from plcc.models.checks import Floats, bad_data
from plcc.models.tables import open_table

Stretch = tuple[int, int, str]  # the first sample, the one after the last, and the move

_HEADS = {
    "start": r"start|begin|from|onset",
    "end": r"end|stop|to\b|offset",
    "label": r"label|move|class|action|gesture|name",
}
_UNITS = {"samples": r"sample|frame|row|index", "time": r"time|sec|[\W_]m?s\b"}


@dataclass(frozen=True)
class Events:
    place: Place
    edges: Floats  # a start and an end in each row
    labels: list[str]
    unit: str | None  # "samples" or "time", if it is known

    @classmethod
    def read(cls, path: Path, unit: str | None = None) -> Self:
        table, place = open_table(path), Place(str(path))
        if table.layout.has_header:
            found = [
                next((name for name in table.names if re.match(head, name, re.IGNORECASE)), "")
                for head in _HEADS.values()
            ]
        else:
            found = [*table.numeric[:2], *(n for n in table.names if n not in table.numeric[:2])]
        if len(found) != len(_HEADS) or not all(found):
            cause = f"the events have the columns {', '.join(table.names)}"
            raise bad_data(cause, f"head three columns {', '.join(_HEADS)}", place)
        named = (u for u, word in _UNITS.items() if re.search(word, found[0], re.IGNORECASE))
        events = cls(
            place, table.numbers(found[:2]), table.text(found[2]), unit or next(named, None)
        )
        for number, ((start, end), label) in enumerate(
            zip(events.edges, events.labels, strict=True), 1
        ):
            is_named = bool(label) and not re.search(r"[\x00-\x1f]", label)
            if not is_named or end <= start:
                cause = "does not end after it starts" if is_named else "has no label in plain text"
                raise bad_data(f"event {number} {cause}", "correct or remove its row", place)
        return events

    def stretches(self, length: int, times: Floats | None) -> list[Stretch]:
        """In order, in a recording of `length` samples, taken at `times` if it has a clock."""
        readings: dict[str, tuple[NDArray[Any], float, float]] = {}
        if self.unit != "time" and not (self.edges % 1).any():
            readings["samples"] = self.edges, 0, length
        if self.unit != "samples" and times is not None:
            step = np.ptp(times) / max(length - 1, 1)
            at = np.searchsorted(times, self.edges - step / 2)
            readings["time"] = at, times[0] - step / 2, times[-1] + 1.5 * step
        fits = [
            at
            for at, low, high in readings.values()
            if low <= self.edges.min() and self.edges.max() <= high
        ]
        if not fits:
            cause = f"the events run from {self.edges.min():.12g} to {self.edges.max():.12g}"
            clock = "" if times is None else f", or times from {times[0]:.12g} to {times[-1]:.12g}"
            raise bad_data(cause, f"give whole samples from 0 to {length}{clock}", self.place)
        if not np.array_equal(fits[0], fits[-1]):
            cause = "the events could be counted in samples or in time"
            raise bad_data(cause, "add --events-in samples or --events-in time", self.place)
        found = sorted(
            (int(a), int(b), label) for (a, b), label in zip(fits[0], self.labels, strict=True)
        )
        if len({stretch[:2] for stretch in found}) < len(found):
            raise bad_data("two events mark the same stretch", "remove one", self.place)
        return found
