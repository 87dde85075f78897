"""From a take's masks to pictures of one size, and to descriptions of shape and motion."""

from __future__ import annotations

from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

from plcc.models.assessment import Floats
from plcc.models.checks import bad_data

Masks = NDArray[np.bool_]  # frames x rows x columns

MIN_FRAMES, MAX_FRAMES = 8, 3000
HEIGHT, WIDTH = 64, 56  # of a picture
STATURE, GROUND = 0.68, 0.94  # as shares of HEIGHT; there is room for raised arms
TRAVEL = 0.75  # statures that a figure must cover for the picture to follow it
CELL, DIRECTIONS = 8, 8


class Figure(NamedTuple):
    pictures: Floats  # 0 to 1
    heading: float  # 1 if it travels to the right, -1 to the left, 0 if it stays


def checked(take: ArrayLike, what: str) -> tuple[Masks, int]:
    """The masks from the first frame with a figure to the last, and that first frame's number."""
    remedy = "give frames x rows x columns of true and false, as silhouettes_of(frames) does"
    try:
        given = np.asarray(take)
    except ValueError:
        raise bad_data(f"the frames of {what} differ in size", remedy) from None
    if not given.size:
        raise bad_data(f"{what} is empty", remedy)
    if given.ndim != 3 or given.dtype.kind not in "buif":
        raise bad_data(f"{what} is not masks: it is {given.dtype} of shape {given.shape}", remedy)
    if len(given) > MAX_FRAMES:
        raise bad_data(f"{what} has more than {MAX_FRAMES} frames", "cut it to one move")
    masks = given.astype(bool, copy=False)
    if given.dtype != bool and not np.array_equal(given, masks * given.max()):
        kind = "NaN" if np.isnan(given).any() else "grey levels"
        raise bad_data(f"{what} holds {kind}, so it is not masks", remedy)
    seen = np.flatnonzero(masks.any((1, 2)))
    if len(seen) < MIN_FRAMES:
        cause = f"{what} is too short: {len(seen)} frames show a figure, and {MIN_FRAMES} must"
        raise bad_data(cause, "record the whole move, with a fixed camera")
    # A frame in which the figure was missed repeats the one before.
    latest = np.searchsorted(seen, np.arange(seen[0], seen[-1] + 1), side="right") - 1
    return masks if len(seen) == len(masks) else masks[seen[latest]], int(seen[0])


def boxes(masks: Masks) -> NDArray[np.intp]:
    """Left, top, width and height in each frame."""
    return np.array([cv2.boundingRect(np.ascontiguousarray(m).view(np.uint8)) for m in masks])


def boxed(masks: Masks) -> Floats:
    """Each frame's bounding box, stretched to fill a picture of half the usual size."""
    crops = (m[y : y + h, x : x + w] for m, (x, y, w, h) in zip(masks, boxes(masks), strict=True))
    return np.stack([_shrunk(crop.astype(np.float32), 2) for crop in crops])


def steadied(masks: Masks) -> Figure:
    """One scale and one ground line for the whole take, so that crouching and jumping show.

    A figure that travels is followed, and mirrored if need be so that it travels to the right.
    """
    rows, columns = masks.sum(2, dtype=np.int32), masks.sum(1, dtype=np.int32)
    above = rows.cumsum(1) / rows.sum(1, keepdims=True)
    top, bottom = (above < 0.03).sum(1), (above < 0.99).sum(1)
    stature = max(np.percentile(bottom - top, 75), 1.0)
    x = columns @ np.arange(columns.shape[1]) / columns.sum(1)
    if np.ptp(x) > TRAVEL * stature:
        heading, ground = np.sign(x[-1] - x[0]), _trend(bottom)
        x = _trend(x) + smoothing(len(x), 3.0) @ (x - _trend(x))
    else:
        heading, ground, x = 0.0, np.zeros(len(x)), np.full(len(x), np.median(x))
    ground += np.percentile(bottom - ground, 80)
    down = stature / (STATURE * 2 * HEIGHT)  # pixels of the mask to one of a double-size picture
    across = down * (heading or 1)
    corners = zip(
        masks, x - across * (WIDTH - 0.5), ground - down * 2 * HEIGHT * GROUND, strict=True
    )
    pictures = [_cut(mask, [[across, 0, left], [0, down, up]]) for mask, left, up in corners]
    return Figure(np.stack(pictures).astype(np.float32) / 255, float(heading))


def outline_and_flow(pictures: Floats) -> tuple[Floats, Floats]:
    """For each frame, cell and direction: how much outline faces that way, and moves that way."""
    blurred = smoothing(HEIGHT, 1.0) @ pictures @ smoothing(WIDTH, 1.0).T
    change, down, across = (np.asarray(slope) for slope in np.gradient(blurred))
    steepness = np.sqrt(down**2 + across**2)
    frame, row, column = edge = np.nonzero(steepness > 0.01)
    facing = np.arctan2(down[edge], across[edge]) / (2 * np.pi) * DIRECTIONS
    fine = (len(pictures), DIRECTIONS, HEIGHT // 2, WIDTH // 2)

    def histogram(direction: Floats, weight: Floats) -> Floats:
        lower = np.floor(direction).astype(int)
        bins = np.ravel_multi_index(
            (frame, [lower, lower + 1], row // 2, column // 2), fine, "wrap"
        )
        shares = weight * np.stack([lower + 1 - direction, direction - lower])
        sums = np.bincount(np.ravel(bins), shares.ravel(), np.prod(fine)).astype(np.float32)
        cells = _cells(HEIGHT // 2) @ sums.reshape(fine) @ _cells(WIDTH // 2).T
        return np.asarray(np.sqrt(cells).reshape(len(pictures), -1))

    moving = facing + (change[edge] < 0) * (DIRECTIONS / 2)
    return histogram(facing, steepness[edge]), histogram(moving, abs(change[edge]))


def smoothing(length: int, sigma: float) -> Floats:
    """The matrix of a Gaussian filter."""
    at = np.arange(length, dtype=np.float32)
    weights = np.exp(-0.5 * ((at[:, None] - at) / sigma).clip(-8, 8) ** 2)
    return np.asarray(weights / weights.sum(1, keepdims=True))


def _cells(length: int) -> Floats:
    """The matrix that shares each pair of pixels between the two nearest cells."""
    at = (np.arange(length, dtype=np.float32) + 0.5) * 2 / CELL - 0.5
    centres = np.arange(2 * length // CELL, dtype=np.float32)[:, None]
    return np.asarray((1 - abs(at - centres)).clip(0) / CELL)


def _trend(values: NDArray[Any]) -> Floats:
    frames = np.arange(len(values))
    return np.asarray(np.polyval(np.polyfit(frames, values, 1), frames))


def _cut(mask: Masks, picture_to_mask: list[list[float]]) -> NDArray[np.generic]:
    flags, size = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP, (2 * WIDTH, 2 * HEIGHT)
    double = cv2.warpAffine(mask * np.uint8(255), np.array(picture_to_mask), size, flags=flags)
    return _shrunk(double)


def _shrunk(image: cv2.typing.MatLike, times: int = 1) -> cv2.typing.MatLike:
    return cv2.resize(image, (WIDTH // times, HEIGHT // times), interpolation=cv2.INTER_AREA)
