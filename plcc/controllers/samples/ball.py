"""Synthetic video of a patterned ball that drifts across a mottled wall."""

from __future__ import annotations

from collections.abc import Iterator

import cv2
import numpy as np

from plcc.models.video import Frame

RATE, SECONDS = 25.0, 12
WIDTH, HEIGHT, RADIUS = 320, 240, 20


def centre(time: float) -> tuple[float, float]:
    """In pixels. It starts from rest in the middle."""
    angle = 2 * np.pi * (time - np.tanh(time)) / (SECONDS - 1)
    return WIDTH / 2 + 115 * np.sin(angle), HEIGHT / 2 - 70 * np.sin(2 * angle)


def first_box() -> tuple[float, float, float, float]:
    return WIDTH / 2 - RADIUS, HEIGHT / 2 - RADIUS, 2 * RADIUS, 2 * RADIUS


def frames() -> Iterator[Frame]:
    dice = np.random.default_rng(1)
    patches = dice.integers(120, 190, (12, 16, 1), np.uint8) + dice.integers(0, 25, (12, 16, 3))
    wall = cv2.resize(patches.astype(np.uint8), (WIDTH, HEIGHT), interpolation=cv2.INTER_CUBIC)
    for number in range(round(SECONDS * RATE)):
        frame = wall.copy()
        x, y = (round(16 * each) for each in centre(number / RATE))
        for part, colour in enumerate([(40, 60, 220), (245, 245, 245), (150, 70, 20)] * 2):
            start = 60 * part + 0.3 * number
            size = (16 * RADIUS, 16 * RADIUS)
            cv2.ellipse(frame, (x, y), size, start, 0, 60, colour, -1, cv2.LINE_AA, shift=4)
        yield cv2.add(frame, dice.integers(0, 8, frame.shape, np.uint8))
