"""The names of moves, as both recognisers take and answer them."""

from __future__ import annotations

from collections.abc import Iterable
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from plcc.diagnostics import suggest
from plcc.models.checks import bad_data

UNKNOWN = "unknown"


def classes(labels: Iterable[Any], count: int) -> tuple[NDArray[Any], NDArray[np.intp]]:
    """The different labels of `count` takes in order, and each take's index among them."""
    given = list(labels) if isinstance(labels, Iterable) else []
    if len(given) != count:
        raise bad_data(f"there are {count} takes and {len(given)} labels", "label each take once")
    texts = all(isinstance(label, str) and label.strip() for label in given)
    if not texts and not all(isinstance(label, Real) and label == label for label in given):
        raise bad_data("the labels are not all names or all numbers", "give each take a label")
    if UNKNOWN in given:
        cause = f"the label {UNKNOWN!r} is the answer for moves that were not taught"
        raise bad_data(cause, "rename that move")
    return np.unique(given, return_inverse=True)


def index_of(label: object, taught: Iterable[object]) -> int:
    names = [str(name) for name in taught]
    if str(label) not in names:
        remedy = suggest(str(label), names, f"choose from {', '.join(names)}")
        raise bad_data(f"no move is called {str(label)!r}", remedy)
    return names.index(str(label))


def or_unknown(labels: NDArray[Any], known: NDArray[np.bool_]) -> NDArray[Any]:
    return labels if known.all() else np.where(known, labels.astype(object), UNKNOWN)
