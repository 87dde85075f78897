"""How much the target has grown or turned: a correlation filter along a row of views of it."""

from __future__ import annotations

import cv2
import numpy as np
from scipy import fft

from plcc.models.tracking.features import gradients
from plcc.models.tracking.kernels import CELL
from plcc.models.tracking.picture import Array, Box, Picture, vertex

VIEWS = 17
AREA = 900  # of one view, in pixels
REACH = 1.5  # all views are cut from one patch, of that many target sizes
RATE = 0.015
PEAK_WIDTH = 1.0  # in steps
FINER = 8  # the response is interpolated between steps

_STEPS = np.arange(VIEWS) - VIEWS // 2
_TAPER = np.hanning(VIEWS + 2)[1:-1, None].astype(np.float32)
_WANTED = fft.rfft(np.exp(-0.5 * (fft.ifftshift(_STEPS) / PEAK_WIDTH) ** 2)).real
_FREQUENCIES = fft.rfftfreq(VIEWS)[:, None]


class PoseFilter:
    """Each view is the last one times the complex number `step`: zoomed, or turned."""

    def __init__(self, picture: Picture, box: Box, step: complex) -> None:
        cells = np.array([box.width, box.height]) * AREA**0.5 / box.side / CELL
        columns, rows = np.clip(np.rint(cells), 3, 12).astype(int) * CELL
        self._patch = int(2 * columns), int(2 * rows)
        down, across = np.mgrid[:rows, :columns] + 0.5
        points = (across / columns - 0.5) * box.width + 1j * (down / rows - 0.5) * box.height
        points = (points * step ** _STEPS[:, None, None] / REACH).reshape(-1, columns)
        self._x = np.asarray((points.real / box.width + 0.5) * 2 * columns - 0.5, np.float32)
        self._y = np.asarray((points.imag / box.height + 0.5) * 2 * rows - 0.5, np.float32)
        self._model = self._look(picture, box, 0)
        self._power = _power(self._model)

    def follow(self, picture: Picture, box: Box, angle: float, trust: float) -> float:
        """By how many steps the target differs from the turned box. Learns the view."""
        spectra = self._look(picture, box, angle)
        spectrum = _WANTED * np.vecdot(self._model, spectra) / (self._power + 0.01)
        response = fft.fftshift(fft.irfft(spectrum, VIEWS * FINER))
        best = int(response[1:-1].argmax()) + 1
        if response[best] <= 0:
            return 0.0
        steps = (best + vertex(*response[best - 1 : best + 2]) - len(response) // 2) / FINER
        centred = spectra * np.exp(2j * np.pi * steps * _FREQUENCIES).astype(np.complex64)
        self._model += RATE * trust * (centred - self._model)
        self._power += RATE * trust * (_power(centred) - self._power)
        return steps

    def _look(self, picture: Picture, box: Box, angle: float) -> Array:
        patch = picture.grey.patch(box.scaled(REACH), *self._patch, angle)
        patch = cv2.GaussianBlur(patch, (3, 3), 0.6)
        views = cv2.remap(patch, self._x, self._y, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE)
        channels = gradients(views)
        by_view = channels.reshape(len(channels), VIEWS, -1).swapaxes(0, 1).reshape(VIEWS, -1)
        return np.asarray(fft.rfft(by_view * _TAPER, axis=0))


def _power(spectra: Array) -> Array:
    return np.asarray(np.vecdot(spectra, spectra).real)
