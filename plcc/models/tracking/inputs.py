"""Checks of the frames and the first box that the tracker is given."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike

from plcc.models.checks import bad_data
from plcc.models.tracking.picture import Array, Box, Picture

MIN_SIDE = 4  # pixels
MAX_SIDE = 16_384  # of a frame; OpenCV's warps count pixels in 16 bits
MIN_CONTRAST = 0.5  # grey levels
MIN_IN_VIEW = 0.5  # of the first box


def checked_frame(frame: ArrayLike, shape: tuple[int, ...] | None = None) -> Array:
    """The frame as grey or as three channels, and of that shape if one is given."""
    pixels = np.asarray(frame)
    if pixels.dtype != np.uint8:
        held = "is None" if frame is None else f"holds {pixels.dtype} values"
        raise bad_data(f"the frame {held}", "give an array of uint8, as OpenCV reads it")
    if pixels.ndim == 3 and pixels.shape[2] in (1, 3, 4):
        pixels = pixels[..., 0] if pixels.shape[2] == 1 else pixels[..., :3]
    elif pixels.ndim != 2:
        remedy = "give rows x columns, or rows x columns x 3"
        raise bad_data(f"the frame has the shape {pixels.shape}", remedy)
    if not all(MIN_SIDE <= side <= MAX_SIDE for side in pixels.shape[:2]):
        cause = f"the frame has {pixels.shape[1]} x {pixels.shape[0]} pixels"
        raise bad_data(cause, f"give from {MIN_SIDE} to {MAX_SIDE} a side")
    if shape and pixels.shape != shape:
        cause = f"the frame has the shape {pixels.shape}, but the first had {shape}"
        raise bad_data(cause, "give frames of one size and kind, or call init again")
    return np.ascontiguousarray(pixels)


def checked_box(given: ArrayLike, picture: Picture) -> Box:
    frame = picture.bounds
    remedy = "give x and y of the top left corner, then width and height, in pixels"
    try:
        box = Box(*np.asarray(given, float).ravel().tolist())
    except (TypeError, ValueError):
        raise bad_data(f"the box {given!r} is not four numbers", remedy) from None
    name = f"the box {','.join(f'{value:g}' for value in box)}"
    if not np.isfinite(box).all():
        raise bad_data(f"{name} is not four finite numbers", remedy)
    if min(box.width, box.height) < MIN_SIDE:
        raise bad_data(f"{name} is less than {MIN_SIDE} pixels wide or high", remedy)
    if box.shared(frame) < MIN_IN_VIEW:
        cause = f"{name} lies mostly outside the frame of {frame.width} x {frame.height} pixels"
        raise bad_data(cause, remedy)
    if picture.patch(box.scaled(1.5), 48, 48).std((0, 1)).max() < MIN_CONTRAST:
        raise bad_data(f"{name} is blank in the first frame", "start where the target shows")
    return box
