"""The moves controller."""

from __future__ import annotations

import math
import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import numpy as np
from scipy.integrate import cumulative_trapezoid

from plcc import models
from plcc.controllers.samples import SYNTHETIC, wrist
from plcc.controllers.shipped.coach import Coach, check_paired
from plcc.controllers.shipped.feeds import Live, Recording, names_in
from plcc.diagnostics import Place
from plcc.models.assessment import Assessment
from plcc.models.checks import Floats, bad_data
from plcc.models.labels import UNKNOWN
from plcc.models.moves import MoveRecognizer
from plcc.models.moves.signals import MAX_SAMPLES
from plcc.models.takes.readers import Sensor, blaming

CHANNELS = ("ax", "ay", "az", "gx", "gy", "gz")
SHOWN_SECONDS = 4
LIKELY_RATE = 100.0  # also that of a file with no clock
STANDARD_INPUT = "standard input"


class Moves(Coach[Floats]):
    """Name each move in a worn sensor's signal, score it, and trace the demonstrator's stroke."""

    def __init__(
        self,
        model: Annotated[Path | None, "From plcc train. Default: a synthetic boxer's."] = None,
        recording: Annotated[
            Path | None, "The learner's CSV file, or - for live rows on standard input."
        ] = None,
        columns: Annotated[str, "Its channels, like ax,ay,az. Default: as in training."] = "",
    ) -> None:
        check_paired(model, recording, "--recording")
        if model:
            self._model = models.load(model, MoveRecognizer)
        else:
            self._model = MoveRecognizer().fit_recording(*wrist.demonstrations())
        shown = self._model.demonstration(self._model.classes_[0])
        self._model.find(shown)  # compiles on first use, which a step has no time for
        self._stream = self._model.stream(unknown=True)
        self._recent, self._count = shown[:0], 0
        super().__init__(_feed(recording, names_in(columns), self._model))

    def watch(self, items: list[Floats]) -> list[Assessment | None]:
        events = self._stream.push(items) + (self._stream.finish() if self.feed.ended else [])
        if items:
            self._recent = np.vstack([self._recent[-2 * MAX_SAMPLES :], items])
            self._count += len(items)
            shown = self._recent[-round(SHOWN_SECONDS * self.feed.rate) :]
            self.display = replace(self.display, signal=shown, channels=CHANNELS[: shown.shape[1]])
        first = self._count - len(self._recent)
        return [
            None
            if label == UNKNOWN
            else self._model.assess(self._recent[start - first : end - first], label)
            for start, end, label in events
        ]

    def path_of(self, label: str) -> Floats:
        """A move starts and ends at rest, so its mean acceleration is gravity and bias."""
        acceleration = self._model.demonstration(label)[:, :3]
        velocity = cumulative_trapezoid(acceleration - acceleration.mean(0), axis=0, initial=0)
        return np.asarray(cumulative_trapezoid(velocity, axis=0, initial=0))


def _feed(path: Path | None, columns: list[str], model: MoveRecognizer) -> Recording[Floats]:
    if not path:
        return Recording(wrist.lesson(), wrist.RATE, SYNTHETIC)
    names, interval = getattr(model, "columns_", None), getattr(model, "interval_", None)
    if str(path) == "-":
        return Live(_typed(model.n_channels_), _rate(interval), STANDARD_INPUT, lossless=True)
    sensor = Sensor(columns or names, model.n_channels_, interval, by_name=bool(columns))
    recording = sensor.recording(path)
    with blaming(path):
        sensor.check_rate(recording)
        model.checked(recording.samples)
    return Recording(recording.samples, _rate(sensor.interval), str(path))


def _rate(interval: float | None) -> float:
    """Samples a second. A clock counts in s, ms, µs or ns, and only one gives a likely rate."""
    thousands = math.log(interval * LIKELY_RATE, 1000) if interval else 0
    return LIKELY_RATE / math.pow(1000, math.remainder(thousands, 1))


def _typed(width: int) -> Iterator[Floats]:
    # A stream of its own: at exit, Python waits for the lock of sys.stdin, which a read holds.
    with open(sys.stdin.fileno(), errors="replace", closefd=False) as lines:
        for number, line in enumerate(lines, 1):
            try:
                row = np.array(line.split(","), float).reshape(width)
            except ValueError:
                cause = f"the row {line.strip()[:60]!r} is not {width} numbers"
                remedy = "send one sample a line, with commas between its channels and no header"
                raise bad_data(cause, remedy, Place(STANDARD_INPUT, number)) from None
            yield row
