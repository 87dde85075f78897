"""What the correlation filters and the recogniser see of a patch: gradients and tones by cell."""

from __future__ import annotations

import cv2
import numpy as np

from plcc.models.tracking.kernels import BINS, CELL, saturate, vote
from plcc.models.tracking.picture import Array

LIGHT, HUE = 1.2, 1.5  # the weights of the tones, beside the gradients


def _harmonics() -> Array:
    """Takes 18 signed and 9 unsigned directions to their 13 lowest circular harmonics."""
    angles = np.arange(BINS + BINS // 2) * 2 * np.pi / BINS
    waves = [wave(k * angles) for k in (1, 2, 3, 4, 6, 8) for wave in (np.cos, np.sin)]
    basis = np.array([np.ones_like(angles), *waves])
    basis[np.abs(basis[:, 1] + basis[:, 1 + BINS // 2]) < 1e-9, BINS:] = 0  # odd ones need a sign
    return np.asarray(basis / np.linalg.norm(basis, axis=1, keepdims=True), np.float32)


_HARMONICS = _harmonics()
_NOISE = 4 * CELL**4  # the energy of a block with gradients of one grey level


def gradients(grey: Array) -> Array:
    """Felzenszwalb's histograms of oriented gradients, as 13 channels x rows x columns."""
    rows, columns = grey.shape[0] // CELL, grey.shape[1] // CELL
    across = cv2.Sobel(grey, cv2.CV_32F, 1, 0, ksize=1)
    down = cv2.Sobel(grey, cv2.CV_32F, 0, 1, ksize=1)
    cells = np.zeros((BINS + BINS // 2, rows + 2, columns + 2), np.float32)
    vote(*cv2.cartToPolar(across, down), cells)
    unsigned = np.add(cells[: BINS // 2], cells[BINS // 2 : BINS], out=cells[BINS:])
    energy = np.einsum("kyx,kyx->yx", unsigned, unsigned)
    gain = 1 / np.sqrt(cv2.boxFilter(energy, -1, (2, 2), normalize=False) + _NOISE).ravel()
    # Flattened, a cell's other three blocks lie at fixed offsets; only the rim wraps round.
    gain = np.concatenate([gain, gain[: columns + 3]])
    gains = np.array([gain[k : k + energy.size] for k in (0, 1, columns + 2, columns + 3)])
    flat = cells.reshape(len(cells), -1)
    total = np.empty_like(flat)
    saturate(flat, gains, total)
    channels: Array = (_HARMONICS @ total).reshape(-1, rows + 2, columns + 2)
    return channels[:, 1:-1, 1:-1]


def tones(small: Array) -> Array:
    """Brightness, and for a colour patch two channels of hue, as channels x rows x columns."""
    values = small.astype(np.float32)
    if small.ndim == 2:
        light, hues = values, []
    else:
        blue, green, red = values.transpose(2, 0, 1)
        light = (blue + green + red) / 3
        hues = [
            HUE * np.tanh(c / (light + 20)) for c in (3 * (red - green), red + green - 2 * blue)
        ]
    light = light - light.mean()
    return np.array([LIGHT * np.tanh(light / (1.5 * light.std() + 4)), *hues])
