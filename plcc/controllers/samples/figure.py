"""Synthetic video of a drawn figure that exercises in front of a fixed camera."""

from __future__ import annotations

from collections.abc import Callable, Iterator

import cv2
import numpy as np

from plcc.models.checks import Floats
from plcc.models.video import Frame

RATE = 25.0
WIDTH, HEIGHT = 240, 180
LESSON = ("wave", "kick", "punch")

# Each limb's root in pixels, and the length of its two parts.
_LIMBS = {
    "right arm": ((130, 68), 22),
    "left arm": ((110, 68), 22),
    "right leg": ((125, 110), 28),
    "left leg": ((115, 110), 28),
}
_AT_EASE = {"right arm": (12, 8), "left arm": (-12, -8), "right leg": (5, 2), "left leg": (-5, -2)}
# The limb that moves, and the angles of its two parts from straight down, as effort goes to 1.
MOVES: dict[str, tuple[str, Callable[[float], tuple[float, float]]]] = {
    "wave": ("right arm", lambda e: (12 + 135 * e, 8 + 155 * e)),
    "kick": ("left leg", lambda e: (-5 - 85 * e, -2 - 85 * e**2)),
    "punch": ("left arm", lambda e: (-12 - 78 * e, -8 - 82 * e**0.5)),
}


def room() -> Frame:
    """The empty scene."""
    wall = np.linspace((226, 218, 206), (198, 188, 176), HEIGHT)[:, None].repeat(WIDTH, 1)
    wall[150:] = (140, 170, 196)
    wall[30:80, 14:48] = (238, 214, 170)
    return wall.astype(np.uint8)


def tip(label: str, effort: float) -> Floats:
    """Where the moving hand or foot is, in pixels."""
    limb, angles = MOVES[label]
    return np.asarray(_joints(limb, angles(effort))[-1])


def demonstrations() -> Iterator[tuple[list[Frame], str]]:
    dice = np.random.default_rng(1)
    for label in [*MOVES] * 4:
        yield list(_take(label, dice)), label


def lesson() -> Iterator[Frame]:
    dice = np.random.default_rng(2)
    for label in LESSON:
        yield from (_draw(label, 0, dice) for _ in range(round(RATE)))
        yield from _take(label, dice)


def _take(label: str, dice: np.random.Generator) -> Iterator[Frame]:
    """Twice out and back."""
    reach, count = dice.uniform(0.92, 1.05), round(RATE * dice.uniform(2.0, 2.4))
    for angle in np.linspace(0, 2 * np.pi, count):
        yield _draw(label, reach * np.sin(angle) ** 2, dice)


def _joints(limb: str, angles: tuple[float, float]) -> Floats:
    root, length = _LIMBS[limb]
    turned = np.radians(angles)
    return np.cumsum([root, *length * np.column_stack([np.sin(turned), np.cos(turned)])], axis=0)


def _draw(label: str, effort: float, dice: np.random.Generator) -> Frame:
    frame, colour = room(), (110, 60, 30)
    moving, angles = MOVES[label]
    cv2.circle(frame, (120, 48), 10, colour, -1, cv2.LINE_AA)
    cv2.line(frame, (120, 70), (120, 106), colour, 20, cv2.LINE_AA)
    for limb, bend in {**_AT_EASE, moving: angles(effort)}.items():
        line = (16 * _joints(limb, bend)).astype(np.int32)
        cv2.polylines(frame, [line], False, colour, 7, cv2.LINE_AA, shift=4)
    return cv2.add(frame, dice.integers(0, 6, frame.shape, np.uint8))
