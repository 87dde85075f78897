"""A frame with the tracker's answer drawn on it."""

from __future__ import annotations

import cv2

from plcc.models.tracking.picture import Array, Box

GREEN, RED, BLACK = (80, 255, 80), (80, 80, 255), (0, 0, 0)


def annotate(frame: Array, box: Box | None, confidence: float) -> Array:
    """A copy of a colour frame, with the box and the confidence, or with the word "lost"."""
    drawn, pen = frame.copy(), max(1, len(frame) // 360)
    text, ink = (f"found {confidence:.2f}", GREEN) if box else ("lost", RED)
    if box:
        cv2.rectangle(drawn, [round(value) for value in box], ink, 2 * pen)
    (width, height), below = cv2.getTextSize(text, cv2.FONT_HERSHEY_SIMPLEX, pen / 2, pen)
    cv2.rectangle(drawn, (0, 0, width + 8, height + below + 4), BLACK, cv2.FILLED)
    cv2.putText(drawn, text, (4, height + 2), cv2.FONT_HERSHEY_SIMPLEX, pen / 2, ink, pen)
    return drawn
