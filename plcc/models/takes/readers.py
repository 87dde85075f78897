"""Takes from a worn sensor's CSV files, and from a fixed camera's videos."""

from __future__ import annotations

import itertools
import math
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from plcc.diagnostics import Place
from plcc.models.checks import Floats, ModelError, bad_data
from plcc.models.moves import inputs
from plcc.models.silhouettes import figure, silhouettes_of
from plcc.models.tables import Table, open_table
from plcc.models.takes.events import Events
from plcc.models.video import USUAL_FPS, Frame, Video

_TIME = re.compile(r"(t|m?s|millis|micros)\b|t_|.*(time|seconds|elapsed|epoch)", re.IGNORECASE)
_NO_CHANNEL = re.compile(r"(id|n|#|index|sample|row|label|class|move|subject)$", re.IGNORECASE)
_GYRO = re.compile(r".*(gyr|rot)|[gw][\W_]?[xyz]", re.IGNORECASE)


class Take(NamedTuple):
    name: str
    data: NDArray[Any]  # samples or masks
    label: str | None


class Recording(NamedTuple):
    samples: Floats
    times: Floats | None


@contextmanager
def blaming(path: Path | str) -> Iterator[None]:
    """Gives the file's name to problems in its data."""
    try:
        yield
    except ModelError as problem:
        found = problem.diagnostics[0]
        raise ModelError(
            replace(found, place=found.place if found.place.file else Place(str(path)))
        ) from None


@dataclass
class Sensor:
    """Reads CSV files. What is not given of their form is taken from the first."""

    columns: Sequence[str] | None = None
    channels: int | None = None
    interval: float | None = None  # between samples, in the time column's unit
    by_name: bool = False  # even in a file without a header

    def recording(self, path: Path) -> Recording:
        table = open_table(path)
        clock = _clock(table)
        with blaming(path):
            names = self._channels(table, clock)
            samples = inputs.signal(table.numbers(names), "the file", self.channels)
            times = table.numbers([clock])[:, 0] if clock else None
            if times is not None and (back := np.flatnonzero(np.diff(times) < 0)).size:
                cause = f"{clock} runs backwards after {times[back[0]]:.12g}"
                raise bad_data(cause, "sort the rows by time, and keep one recording in a file")
        recording = Recording(samples, times)
        self.channels, self.interval = len(names), self.interval or _interval(recording)
        self.columns = self.columns or (names if table.layout.has_header else None)
        return recording

    def take(self, path: Path) -> Floats:
        with blaming(path):
            return inputs.take(self.recording(path).samples, "the take", self.channels)

    def cut(self, path: Path, events: Events) -> Iterator[Take]:
        samples, times = self.recording(path)
        for start, end, label in events.stretches(len(samples), times):
            with blaming(Path(events.place.file)):
                data = inputs.take(samples[start:end], f"the event at sample {start}", None)
            yield Take(f"{path} {start}-{end}", data, label)

    def check_rate(self, recording: Recording) -> None:
        """A search needs the training rate. The clock may count in another unit, like ms."""
        if self.interval and (interval := _interval(recording)):
            ratio = 1000 ** math.remainder(math.log(self.interval / interval, 1000), 1)
            if not 0.8 < ratio < 1.25:
                cause = f"the recording has {ratio:.2g} times the sample rate of the training data"
                raise bad_data(cause, "record at that rate, or train at this one")

    def _channels(self, table: Table, clock: str | None) -> list[str]:
        if self.columns and (self.by_name or table.layout.has_header):
            if missing := [name for name in self.columns if not table.find(name)]:
                cause = f"the channels {', '.join(missing)} are not among {', '.join(table.names)}"
                raise bad_data(
                    cause, "give the same channels throughout, or name them in --columns"
                )
            return list(self.columns)
        names = [
            n
            for n in table.numeric
            if n != clock and not _NO_CHANNEL.match(n) and not _TIME.match(n)
        ]
        if len(names) not in ([self.channels] if self.channels else [3, 6]):
            cause = f"the file has {len(names)} channels, not {self.channels or '3 or 6'}"
            remedy = (
                "give acceleration x, y, z, then gyro x, y, z if any, or name them in --columns"
            )
            raise bad_data(f"{cause}: {', '.join(names)}", remedy)
        return sorted(names, key=lambda name: bool(_GYRO.match(name)))


@dataclass
class Camera:
    """Reads videos as masks."""

    background: Frame | None = None

    def take(self, path: Path) -> figure.Masks:
        with Video(path) as video, blaming(path):
            return self._masks(video, video.fps, "the video")

    def cut(self, path: Path, events: Events) -> Iterator[Take]:
        with Video(path) as video:
            length = video.length or _count_frames(path)
            frames, done = iter(video), 0
            for start, end, label in events.stretches(length, np.arange(length) / video.fps):
                if start < done:
                    raise bad_data(
                        f"two events overlap at frame {start}", "part them", events.place
                    )
                piece, done = itertools.islice(frames, start - done, end - done), end
                with blaming(path):
                    masks = self._masks(piece, video.fps, f"the event at frame {start}")
                yield Take(f"{path} {start}-{end}", masks, label)

    def _masks(self, frames: Iterable[Frame], fps: float, what: str) -> figure.Masks:
        return figure.checked(silhouettes_of(at_usual_rate(frames, fps), self.background), what)[0]


def at_usual_rate(frames: Iterable[Frame], fps: float) -> Iterator[Frame]:
    """Drops or repeats frames if the rate is far from 25 a second, since motion is per frame."""
    gain = 1 if 20 <= fps <= 35 else USUAL_FPS / fps
    for n, frame in enumerate(frames):
        yield from itertools.repeat(frame, math.ceil((n + 1) * gain) - math.ceil(n * gain))


def _clock(table: Table) -> str | None:
    """The column that is named as a time; without a header, a spare first one that only rises."""
    if table.layout.has_header or len(table.numeric) not in (4, 7):
        return next(filter(_TIME.match, table.numeric), None)
    rises = (np.diff(table.numbers(table.numeric[:1]), axis=0) >= 0).all()
    return table.numeric[0] if rises else None


def _interval(recording: Recording) -> float | None:
    return None if recording.times is None else float(np.diff(recording.times).mean())


def _count_frames(path: Path) -> int:
    with Video(path) as video:
        return sum(1 for _ in video)
