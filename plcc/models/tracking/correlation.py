"""The correlation-filter stage: where in its surroundings the target now is."""

from __future__ import annotations

from typing import NamedTuple

import cv2
import numpy as np
from scipy import fft

from plcc.models.tracking.colours import Colours
from plcc.models.tracking.features import gradients, tones
from plcc.models.tracking.kernels import CELL, accumulate, multiply
from plcc.models.tracking.picture import Array, Box, Picture, summit

CELLS = 40  # a side of the search window
FINE = 2 * CELLS  # a side of the interpolated response
PADDING = 3.0  # the search window, less the target, in target sides
PEAK_WIDTH = 1 / 12  # of the wanted response, in target sides
RATE = 0.012
PRIOR_SHARE = 0.15  # the first view is learned again at this share of the rate, against drift
EDGE_PENALTY = 0.5  # on a coefficient at the target's edge, over the energy of a channel
MAX_PENALTY = 20.0
FIRST_STEPS, STEPS, SOLVE_EVERY = 60, 4, 4  # of conjugate gradients
EARLY = 9  # each of the first lessons changes much, and is solved at once
COLOUR_WEIGHT = 0.6  # of the colour response, beside the filter's

_TAPER = np.outer(*[np.hanning(CELLS + 2)[1:-1]] * 2).astype(np.float32)
_COLOUR_SAY = COLOUR_WEIGHT * np.outer(*[np.hanning(FINE + 1)[:-1] ** 0.5] * 2).astype(np.float32)
_DOWN, _ACROSS = fft.fftfreq(CELLS)[:, None], fft.rfftfreq(CELLS)
_BELOW_NYQUIST = ((np.abs(_DOWN) < 0.5) & (_ACROSS < 0.5)).astype(np.float32)
_MIRRORED = np.where(_ACROSS > 0, 2, 1).astype(np.float32)  # columns that a half spectrum omits


class Match(NamedTuple):
    box: Box
    peak: float  # the filter's response there: about 1 on the first frame
    offset: tuple[float, float]  # from the middle of the search window, in its sides
    spectra: Array  # of its features
    patch: Array


class CorrelationFilter:
    """Least squares over all shifts of all past views, with coefficients off the target penalised.

    The normal equations are kept as one small matrix a frequency, so the cost does not grow with
    the number of views. They are solved by conjugate gradients, from the last solution.
    """

    def __init__(self, picture: Picture, box: Box) -> None:
        window, spectra, patch = _look(picture, box, 0)
        width, height = CELLS * box.width / window.width, CELLS * box.height / window.height
        spread = PEAK_WIDTH * np.sqrt(width * height)
        bell = 2 * np.pi * spread**2 * np.exp(-2 * (np.pi * spread) ** 2 * (_DOWN**2 + _ACROSS**2))
        self._wanted = (bell * _BELOW_NYQUIST * _shift(CELLS / 2, CELLS / 2)).astype(np.complex64)
        # Convolving with this filter moves the window's middle, between cells, to cell CELLS / 2.
        offsets = fft.fftfreq(CELLS, 1 / CELLS) - 0.5
        bowl = (2 * offsets[:, None] / height) ** 2 + (2 * offsets / width) ** 2
        energy = float((np.abs(spectra) ** 2 * _MIRRORED).sum()) / len(spectra) / CELLS**2
        penalty = np.minimum(EDGE_PENALTY * (bowl + 0.03) ** 2, MAX_PENALTY)
        self._penalty = (energy * penalty).astype(np.float32)
        self._usual_penalty = 4 * energy * EDGE_PENALTY

        pairs = len(spectra) * (len(spectra) + 1) // 2
        self._pairs = np.zeros((pairs, 2, spectra[0].size), np.float32)
        self._target, self._filter = np.zeros_like(spectra), np.zeros_like(spectra)
        self._first, self._lessons = spectra, 0
        self._remember(spectra, 1.0)
        self._solve(FIRST_STEPS)
        self._colours = Colours(patch, (width / CELLS, height / CELLS))

    def locate(self, picture: Picture, near: Box, angle: float) -> Match:
        window, spectra, patch = _look(picture, near, angle)
        spectrum = (spectra * self._filter).sum(0) * _BELOW_NYQUIST
        padded = np.zeros((FINE, FINE // 2 + 1), np.complex64)
        half = CELLS // 2
        padded[:half, : half + 1], padded[-half:, : half + 1] = spectrum[:half], spectrum[half:]
        response = fft.irfft2(padded) * (FINE / CELLS) ** 2
        column, row = summit(response + self._colours.response(patch) * _COLOUR_SAY)
        right, down = column / FINE - 0.5, row / FINE - 0.5
        move = complex(right * window.width, down * window.height) * np.exp(1j * angle)
        peak = float(response[round(row), round(column)])
        return Match(near.moved(move.real, move.imag), peak, (right, down), spectra, patch)

    def learn(self, match: Match, trust: float) -> None:
        right, down = match.offset
        centred = match.spectra * _shift(-right * CELLS, -down * CELLS)
        self._remember(centred, RATE * trust)
        self._colours.learn(match.patch, right, down, trust)
        self._lessons += 1
        if self._lessons % SOLVE_EVERY == 0 or self._lessons < EARLY:
            self._remember(self._first, PRIOR_SHARE * RATE * SOLVE_EVERY)
            self._solve(STEPS)

    def _remember(self, spectra: Array, rate: float) -> None:
        weighted = spectra.reshape(len(spectra), -1) * rate**0.5
        accumulate(weighted, np.float32(1 - rate), self._pairs)
        self._target += rate * (spectra.conj() * self._wanted - self._target)

    def _left_side(self, spectra: Array) -> Array:
        flat = spectra.reshape(len(spectra), -1)
        vector = np.stack([flat.real, flat.imag], axis=1)
        product = np.zeros_like(vector)
        multiply(self._pairs, vector, product)
        result: Array = fft.rfft2(fft.irfft2(spectra) * self._penalty)
        result.real += product[:, 0].reshape(spectra.shape)
        result.imag += product[:, 1].reshape(spectra.shape)
        return result

    def _solve(self, steps: int) -> None:
        diagonal = np.arange(1, len(self._filter) + 1).cumsum() - 1
        power = self._pairs[diagonal, 0].reshape(self._filter.shape)
        # The preconditioner: roughly the diagonal of the equations.
        easing = 1 / (0.75 * power + 0.25 * power.mean(0) + self._usual_penalty)
        residual = self._target - self._left_side(self._filter)
        direction, last = np.zeros_like(residual), 1.0
        for _ in range(steps):
            eased = residual * easing
            size = _dot(residual, eased)
            if size < 1e-12:
                return
            direction = eased + size / last * direction
            change = self._left_side(direction)
            step, last = size / _dot(direction, change), size
            self._filter += step * direction
            residual -= step * change


def _look(picture: Picture, box: Box, angle: float) -> tuple[Box, Array, Array]:
    """The search window about a box, the spectra of its features, and a small copy of it."""
    window = box.padded(PADDING * box.side, PADDING * box.side)
    edges = gradients(picture.grey.patch(window, CELLS * CELL, CELLS * CELL, angle))
    patch = picture.patch(window, FINE, FINE, angle)
    small = cv2.resize(patch, (CELLS, CELLS), interpolation=cv2.INTER_AREA)
    channels = np.concatenate([edges, tones(small)])
    channels[0] -= channels[0].mean()
    channels *= _TAPER
    channels *= 1 / np.sqrt(np.vdot(channels, channels) / channels.size + 1e-4)
    return window, fft.rfft2(channels), patch


def _shift(right: float, down: float) -> Array:
    """Multiplying a spectrum by this moves its picture by that many cells."""
    turn = np.exp(-2j * np.pi * down * _DOWN) * np.exp(-2j * np.pi * right * _ACROSS)
    return np.asarray(turn, np.complex64)


def _dot(a: Array, b: Array) -> float:
    """The inner product of two real pictures, from their half spectra."""
    return float(np.vdot(a * _MIRRORED, b).real)
