"""How much the target has grown: a correlation filter along a row of its views at many scales."""

from __future__ import annotations

import cv2
import numpy as np
from scipy import fft

from plcc.models.tracking.features import gradients
from plcc.models.tracking.kernels import CELL
from plcc.models.tracking.picture import Array, Box, Picture, vertex

SCALES, STEP = 17, 1.04
AREA = 600  # of one view, in pixels
RATE = 0.025
PEAK_WIDTH = 1.0  # in steps
FINER = 8  # the response is interpolated between steps
CONTEXT = 1.0

_STEPS = np.arange(SCALES) - SCALES // 2
_TAPER = np.hanning(SCALES + 2)[1:-1, None].astype(np.float32)
_FREQUENCIES = fft.rfftfreq(SCALES)
_WANTED = fft.rfft(np.exp(-0.5 * (fft.ifftshift(_STEPS) / PEAK_WIDTH) ** 2)).real


class ScaleFilter:
    def __init__(self, picture: Picture, box: Box) -> None:
        cells = np.array([box.width, box.height]) * AREA**0.5 / box.side / CELL
        columns, rows = np.clip(np.rint(cells), 3, 12).astype(int) * CELL
        # All views come from one patch, which has room for the largest, and lie one below another.
        self._reach = 1.5 * CONTEXT
        self._patch = int(columns * 2), int(rows * 2)
        zooms = STEP ** _STEPS[:, None, None] * CONTEXT / self._reach
        down, across = (np.mgrid[:rows, :columns] + 0.5) * 2
        self._x, self._y = [
            ((place - middle) * zooms + middle - 0.5).reshape(-1, columns).astype(np.float32)
            for place, middle in ((across, columns), (down, rows))
        ]
        self._model = self._look(picture, box)
        self._power, self._first = _power(self._model), self._model.copy()

    def follow(self, picture: Picture, box: Box, trust: float) -> float:
        """The factor by which the target is larger than the box. Learns the view."""
        spectra = self._look(picture, box)
        spectrum = (
            _WANTED
            * np.vecdot(self._model + HOLD * (self._first - self._model), spectra)
            / (self._power + 0.01)
        )
        response = fft.fftshift(fft.irfft(spectrum, SCALES * FINER))
        best = int(response[1:-1].argmax()) + 1
        steps = (best + vertex(*response[best - 1 : best + 2]) - len(response) // 2) / FINER
        if response[best] <= 0:
            return 1.0
        steps *= GAIN * trust**TP
        centred = spectra * np.exp(2j * np.pi * steps * _FREQUENCIES)[:, None].astype(np.complex64)
        self._model += RATE * trust * (centred - self._model)
        self._power += RATE * trust * (_power(centred) - self._power)
        return float(STEP**steps)

    def _look(self, picture: Picture, box: Box) -> Array:
        patch = picture.grey.patch(box.scaled(self._reach), *self._patch)
        views = cv2.remap(cv2.GaussianBlur(patch, (3, 3), 0.6), self._x, self._y, cv2.INTER_LINEAR)
        channels = gradients(views)
        by_scale = channels.reshape(len(channels), SCALES, -1).swapaxes(0, 1).reshape(SCALES, -1)
        return np.asarray(fft.rfft(by_scale * _TAPER, axis=0))


def _power(spectra: Array) -> Array:
    return np.asarray(np.vecdot(spectra, spectra).real)


GAIN, TP, HOLD = 1.0, 0, 0.0
