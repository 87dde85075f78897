"""The tracker's inner loops. They write into their last argument, which keeps compiling short."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np

from plcc.models.tracking.picture import Array

F = TypeVar("F", bound=Callable[..., Any])

CELL = 4  # pixels a side
BINS = 18  # directions of a gradient


def _kernel(function: F) -> F:
    return cast(F, numba.njit(cache=True, fastmath=True, error_model="numpy")(function))


@_kernel
def vote(strength: Array, angle: Array, cells: Array) -> None:
    """Add each gradient to its direction in the four nearest cells; `cells` has a rim of one."""
    for y in range(strength.shape[0]):
        row = np.uint32((y + CELL // 2) // CELL)
        low = np.float32(((y + CELL // 2) % CELL + 0.5) / CELL)
        for x in range(strength.shape[1]):
            column = np.uint32((x + CELL // 2) // CELL)
            right = strength[y, x] * np.float32(((x + CELL // 2) % CELL + 0.5) / CELL)
            left = strength[y, x] - right
            way = np.uint32(angle[y, x] * np.float32(BINS / (2 * np.pi)) + np.float32(0.5))
            way = way if way < BINS else np.uint32(0)
            cells[way, row, column] += left - left * low
            cells[way, row, column + 1] += right - right * low
            cells[way, row + 1, column] += left * low
            cells[way, row + 1, column + 1] += right * low


@_kernel
def saturate(cells: Array, gains: Array, total: Array) -> None:
    """Scale each cell by the gains of its four blocks, cap each result, and add them up."""
    cap = np.float32(0.2)
    for way in range(cells.shape[0]):
        for k in range(cells.shape[1]):
            value = cells[way, k]
            total[way, k] = (
                min(value * gains[0, k], cap)
                + min(value * gains[1, k], cap)
                + min(value * gains[2, k], cap)
                + min(value * gains[3, k], cap)
            )


@_kernel
def accumulate(spectra: Array, keep: np.float32, pairs: Array) -> None:
    """Fade `pairs`, and add each product of two channels: the lower half of a Hermitian matrix."""
    pair = 0
    for i in range(spectra.shape[0]):
        for j in range(i + 1):
            for f in range(spectra.shape[1]):
                a, b = spectra[i, f], spectra[j, f]
                pairs[pair, 0, f] = keep * pairs[pair, 0, f] + a.real * b.real + a.imag * b.imag
                pairs[pair, 1, f] = keep * pairs[pair, 1, f] + a.real * b.imag - a.imag * b.real
            pair += 1


@_kernel
def multiply(pairs: Array, vector: Array, product: Array) -> None:
    """Add that matrix times `vector` at each frequency. The middle axes are real and imaginary."""
    pair = 0
    for i in range(vector.shape[0]):
        for j in range(i + 1):
            for f in range(vector.shape[2]):
                real, imaginary = pairs[pair, 0, f], pairs[pair, 1, f]
                product[i, 0, f] += real * vector[j, 0, f] - imaginary * vector[j, 1, f]
                product[i, 1, f] += real * vector[j, 1, f] + imaginary * vector[j, 0, f]
            for f in range(vector.shape[2] if j < i else 0):
                real, imaginary = pairs[pair, 0, f], pairs[pair, 1, f]
                product[j, 0, f] += real * vector[i, 0, f] + imaginary * vector[i, 1, f]
                product[j, 1, f] += real * vector[i, 1, f] - imaginary * vector[i, 0, f]
            pair += 1


@_kernel
def weigh_corners(
    integral: Array, windows: Array, corners: Array, weights: Array, sums: Array
) -> None:
    """Each feature in each window. Places are offsets into the flattened integral image."""
    for feature in range(corners.shape[0]):
        for k in range(windows.shape[0]):
            total = 0.0
            for c in range(corners.shape[1]):
                total += weights[feature, c] * integral[windows[k] + corners[feature, c]]
            sums[feature, k] = total
