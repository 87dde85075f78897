"""Synthetic acceleration of a boxer's wrist, in m/s², from made-up paths of the hand."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from plcc.models.checks import Floats

RATE = 100.0
CHANNELS = ("ax", "ay", "az")
GRAVITY = np.array([0, 0, 9.81])

# Metres to the right, ahead and up, as an angle makes one turn.
PATHS: dict[str, Callable[[Floats], tuple[Floats, Floats, Floats]]] = {
    "jab": lambda a: (0.02 * np.sin(a), 0.25 * (1 - np.cos(a)), 0.04 * (1 - np.cos(a))),
    "hook": lambda a: (0.22 * np.sin(a), 0.17 * (1 - np.cos(a)), 0.03 * (1 - np.cos(a))),
    "uppercut": lambda a: (0 * a, 0.15 * np.sin(a), 0.22 * (1 - np.cos(a))),
    "parry": lambda a: (-0.2 * np.sin(a), 0 * a, 0.09 * np.sin(2 * a)),
}
# The learner's moves, and how far each strays from its path.
LESSON = (("hook", 0.01), ("jab", 0.01), ("parry", 0.01), ("uppercut", 0.035))


def eased(count: int) -> Floats:
    """From 0 to 1 with the least jerk, as hands move."""
    t = np.linspace(0, 1, count)
    return t**3 * (10 - 15 * t + 6 * t**2)


def path(label: str, count: int = 100) -> Floats:
    return np.column_stack(PATHS[label](2 * np.pi * eased(count)))


def demonstrations() -> tuple[Floats, list[tuple[int, int, str]]]:
    """One recording with eight of each move, and each move's start, end and name."""
    return _recording([(label, 0.01) for label in PATHS] * 8, seed=1)


def lesson() -> Floats:
    return _recording(list(LESSON), seed=2)[0]


def _recording(
    moves: list[tuple[str, float]], seed: int
) -> tuple[Floats, list[tuple[int, int, str]]]:
    dice = np.random.default_rng(seed)
    pieces, events = [np.zeros((round(RATE), 3))], []
    for label, stray in moves:
        count, start = round(RATE * dice.uniform(0.9, 1.15)), sum(map(len, pieces))
        waves = np.sin(np.pi * np.outer(eased(count), [1, 2, 3]))
        hand = path(label, count) * dice.uniform(0.9, 1.1) + waves @ dice.normal(0, stray, (3, 3))
        pieces.append(np.gradient(np.gradient(hand, axis=0), axis=0) * RATE**2)
        pieces.append(np.zeros((round(RATE * dice.uniform(1.2, 1.8)), 3)))
        events.append((start, start + count, label))
    signal = np.concatenate(pieces)
    return signal + GRAVITY + dice.normal(0, 0.15, signal.shape), events
