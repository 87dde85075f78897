"""What a controller shows, as the page takes it."""

from __future__ import annotations

import io
import math
from typing import Any

import numpy as np
from PIL import Image

from plcc.controllers.interface import Display

MOST_POINTS, MOST_CHANNELS = 600, 8
MOST_PIXELS = 480  # along a frame's longer side


def describe_display(display: Display) -> dict[str, Any]:
    """A plug-in's mistake in what it shows must not end the page that can stop the machine."""
    try:
        return _described(display)
    except (TypeError, ValueError, IndexError) as problem:
        return _described(Display(f"the controller's display cannot be shown: {problem}"))


def _described(display: Display) -> dict[str, Any]:
    texts = ("status", "source", "move", "advice")
    result: dict[str, Any] = {name: str(getattr(display, name)) for name in texts}
    result["score"] = None if display.score is None else float(display.score)
    if display.signal is not None and len(display.signal):
        signal = np.asarray(display.signal, float).reshape(len(display.signal), -1)
        every = math.ceil(len(signal) / MOST_POINTS)
        result["signal"] = signal[::every, :MOST_CHANNELS].T.round(4).tolist()
        result["channels"] = list(map(str, display.channels))
    if display.frame is not None:
        frame = np.asarray(display.frame, np.uint8)
        image = Image.fromarray(frame[..., 2::-1] if frame.ndim == 3 else frame)
        if display.box is not None:  # as shares of the frame
            result["box"] = (np.asarray(display.box, float) / (image.size * 2)).tolist()
        image.thumbnail((MOST_PIXELS, MOST_PIXELS), Image.Resampling.BILINEAR)
        image.save(jpeg := io.BytesIO(), "JPEG", quality=80)
        result["jpeg"] = jpeg.getvalue()
    return result
