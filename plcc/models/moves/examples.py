"""Made-up training examples: variations of the takes, and decoys that are no move at all."""

from __future__ import annotations

import numpy as np
from scipy.spatial.transform import Rotation

from plcc.models.moves.chain import Array
from plcc.models.moves.signals import POINTS, by_sensor

# How much people differ, as standard deviations.
TILT_DEGREES, LOG_FORCE, TIMING = 12, 0.15, 0.04
DECOYS = 100  # of each kind


def varied(batch: Array, random: np.random.Generator) -> Array:
    """The moves as someone else might do them: sensor tilted, other force, other timing."""
    count = len(batch)
    tilts = Rotation.from_rotvec(random.normal(0, TILT_DEGREES, (count, 3)), degrees=True)
    tilted = _turned(batch, tilts)
    mean = tilted.mean(1, keepdims=True)
    forced = mean + (tilted - mean) * random.lognormal(0, LOG_FORCE, (count, 1, 1))
    knots, points = np.linspace(0, POINTS - 1, 4), np.arange(POINTS)
    moved = knots + random.normal(0, TIMING * POINTS, (count, len(knots)))
    times = np.array([np.interp(points, knots, row) for row in moved]).clip(0, POINTS - 1.001)
    each, before, share = np.arange(count)[:, None], times.astype(int), times[..., None] % 1
    return np.asarray(forced[each, before] * (1 - share) + forced[each, before + 1] * share)


def decoys(batch: Array, random: np.random.Generator) -> Array:
    """In the moves' postures: noise, moves with scrambled timing, and moves in other directions."""
    moves = batch[random.integers(len(batch), size=DECOYS)]
    posture = moves.mean(1, keepdims=True)
    spectrum = np.fft.rfft(moves - posture, axis=1)
    cutoff = np.exp(random.uniform(0.5, 4, (DECOYS, 1, 1)))
    colour = np.exp(-0.5 * (np.arange(spectrum.shape[1])[:, None] / cutoff) ** 2)
    white = np.fft.rfft(random.normal(size=moves.shape), axis=1)
    noise = np.fft.irfft(white * colour, axis=1)
    noise *= np.exp(random.uniform(-4, 1, cutoff.shape)) / noise.std((1, 2), keepdims=True)
    noise *= moves.any(1, keepdims=True)  # a dead sensor has none
    scrambled = np.fft.irfft(spectrum * np.exp(2j * np.pi * random.random(spectrum.shape)), axis=1)
    turned = _turned(moves - posture, Rotation.from_quat(random.normal(size=(DECOYS, 4))))
    return np.concatenate([posture + motion for motion in (noise, scrambled, turned)])


def _turned(batch: Array, rotations: Rotation) -> Array:
    return np.asarray(by_sensor(batch) @ rotations.as_matrix()[:, None]).reshape(batch.shape)
