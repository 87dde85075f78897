"""Checks of the data and settings that estimators are given."""

from __future__ import annotations

import math
from collections.abc import Collection
from numbers import Integral, Real

import numpy as np
from numpy.typing import ArrayLike, NDArray

from plcc.diagnostics import Code, Diagnostic, Place, PlccError

Floats = NDArray[np.float64]

LARGEST = 1e100  # sums of squares stay finite


class ModelError(PlccError, ValueError):
    """Also a ValueError, as users of scikit-learn expect."""


def bad_data(cause: str, remedy: str, place: Place = Place()) -> ModelError:
    return ModelError(Diagnostic(Code.DATA, place, cause, remedy))


def bad_model(cause: str, remedy: str, place: Place = Place()) -> ModelError:
    return ModelError(Diagnostic(Code.MODEL, place, cause, remedy))


def matrix(
    values: ArrayLike, what: str, *, min_rows: int = 1, columns: int | None = None
) -> Floats:
    """`values` as contiguous rows of finite numbers. `what` names them, like "take 3"."""
    try:
        given = np.asarray(values)
        if given.dtype.kind in "cmM" or np.ma.is_masked(values):
            raise TypeError
        rows = np.asarray(given, np.float64, order="C")
    except (TypeError, ValueError, OverflowError):
        cause = f"{what} is not a table of real numbers"
        raise bad_data(cause, "give full rows of equal length, without text") from None
    if not rows.size:
        raise bad_data(f"{what} is empty", "give one row for each sample")
    if rows.ndim != 2:
        remedy = "give one row for each sample; a single column is values.reshape(-1, 1)"
        raise bad_data(f"{what} has the shape {rows.shape}, not rows and columns", remedy)
    if columns is not None and rows.shape[1] != columns:
        cause = f"{what} has {rows.shape[1]} columns, but {columns} are expected"
        raise bad_data(cause, "give the same columns throughout, in the same order")
    if len(rows) < min_rows:
        cause = f"{what} is too short: it has {len(rows)} of the {min_rows} rows needed"
        raise bad_data(cause, "give more samples")
    if not -LARGEST <= rows.min() <= rows.max() <= LARGEST:
        row, column = np.argwhere(~(np.abs(rows) <= LARGEST))[0]
        cause = f"{what} has {rows[row, column]} at [{row}, {column}]"
        raise bad_data(cause, f"remove that row, or give a number within ±{LARGEST:g}")
    return rows


def one_of(name: str, value: object, choices: Collection[object]) -> None:
    if value not in list(choices):
        raise bad_model(f"{name} is {value!r}", f"choose from {', '.join(map(repr, choices))}")


def in_range(
    name: str, value: object, least: float, most: float = math.inf, *, whole: bool = False
) -> None:
    if not isinstance(value, Integral if whole else Real) or not least <= float(value) <= most:
        span = f"from {least:g} to {most:g}" if most < math.inf else f"of at least {least:g}"
        raise bad_model(f"{name} is {value!r}", f"give a {'whole ' * whole}number {span}")
