"""Checks of the takes, labels and events that the recogniser is given."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from numpy.typing import ArrayLike

from plcc.models import labels
from plcc.models.checks import bad_data, matrix
from plcc.models.moves.chain import Array
from plcc.models.moves.signals import MAX_SAMPLES, MIN_SAMPLES

MAX_TAKES, MAX_MOVES = 10_000, 200


def signal(
    values: ArrayLike, what: str, channels: int | None, shortest: int = MIN_SAMPLES
) -> Array:
    samples = matrix(values, what, columns=channels)
    if samples.shape[1] not in (3, 6):
        remedy = "give a row for each sample: acceleration x, y, z, then gyro x, y, z if any"
        raise bad_data(f"{what} has {samples.shape[1]} channels, not 3 or 6", remedy)
    return matrix(samples, what, min_rows=shortest) if len(samples) < shortest else samples


def take(values: ArrayLike, what: str, channels: int | None) -> Array:
    samples = signal(values, what, channels)
    if len(samples) > MAX_SAMPLES:
        cause = f"{what} has {len(samples)} samples, and one move may have {MAX_SAMPLES}"
        raise bad_data(cause, "give a recording of several moves to fit_recording or find")
    return samples


def takes(values: Iterable[ArrayLike], channels: int | None = None) -> list[Array]:
    if not isinstance(values, Iterable) or getattr(values, "ndim", 0) == 2:
        raise bad_data("a list of takes is expected", "put a single take in a list: [take]")
    checked: list[Array] = []
    for number, each in enumerate(values, 1):
        checked.append(take(each, f"take {number}", channels))
        channels = checked[0].shape[1]
    if not checked:
        raise bad_data("there are no takes", "give at least one take")
    return checked


def classes(given: Iterable[Any], count: int) -> tuple[Array, Array]:
    names, indices = labels.classes(given, count)
    if count > MAX_TAKES or len(names) > MAX_MOVES:
        cause = f"there are {count} takes of {len(names)} moves"
        raise bad_data(cause, f"train on at most {MAX_TAKES} takes of {MAX_MOVES} moves")
    return names, indices


def events(values: Iterable[Any], length: int) -> list[tuple[int, int, Any]]:
    """In order of time."""
    checked = []
    for number, event in enumerate(values, 1):
        try:
            start, end, label = event
            inside = start == int(start) and end == int(end) and 0 <= start < end <= length
        except (TypeError, ValueError, OverflowError):
            inside = False
        if not inside:
            remedy = f"give (start, end, label) in whole samples, with 0 <= start < end <= {length}"
            raise bad_data(f"event {number} is not a stretch of the recording", remedy)
        if end - start < MIN_SAMPLES:
            cause = f"event {number} is too short: it has {end - start} samples"
            raise bad_data(cause, f"mark at least {MIN_SAMPLES}, and count in samples, not seconds")
        checked.append((int(start), int(end), label))
    if not checked:
        raise bad_data("the recording has no events", "mark each move as (start, end, label)")
    return sorted(checked, key=lambda event: event[:2])
