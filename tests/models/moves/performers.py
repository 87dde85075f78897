"""Synthetic takes: each move is a random smooth curve, and each take bends it a little."""

import numpy as np
from scipy.spatial.transform import Rotation

MOVES = ("hook", "jab", "uppercut")
GRAVITY = np.array([0, 0, 1, 0, 0, 0])
IN_METRES = np.repeat([9.81, 1], 3)  # from g
NOISE = 0.03


def perform(move, random, length=80, channels=6):
    shape = np.random.default_rng(list(move.encode())).normal(size=(7, 6))
    time = np.linspace(0, 1, round(length * random.uniform(0.8, 1.2))) ** random.uniform(0.9, 1.1)
    waves = np.sin(np.pi * np.outer(time, np.arange(1, 8))) @ (
        shape + random.normal(0, 0.1, (7, 6))
    )
    motion = 0.6 * random.uniform(0.85, 1.15) * np.sin(np.pi * time)[:, None] * waves
    tilt = Rotation.from_rotvec(random.normal(0, 0.05, 3)).as_matrix()
    tilted = (motion.reshape(-1, 2, 3) @ tilt).reshape(-1, 6)
    return tilted[:, :channels] + rest(len(time), random, channels)


def rest(length, random, channels=6):
    return (GRAVITY + random.normal(0, NOISE, (length, 6)))[:, :channels]


def session(repeats, seed, moves=MOVES, **how):
    """Takes, and their labels."""
    random, labels = np.random.default_rng(seed), list(moves) * repeats
    return [perform(move, random, **how) for move in labels], labels


def recording(moves, seed, pause=(60, 140), **how):
    """One signal with pauses around the moves, and its events."""
    random, pieces, events = np.random.default_rng(seed), [], []
    for move in moves:
        take = perform(move, random, **how)
        pieces += [rest(random.integers(*pause), random, take.shape[1]), take]
        end = sum(map(len, pieces))
        events.append((end - len(take), end, move))
    return np.concatenate([*pieces, rest(pause[1], random, take.shape[1])]), events
