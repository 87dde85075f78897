"""The silhouettes controller."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import cv2
import numpy as np
from scipy.ndimage import distance_transform_edt, gaussian_filter1d

from plcc import models
from plcc.controllers.samples import SYNTHETIC, figure
from plcc.controllers.shipped.coach import Coach, check_paired
from plcc.controllers.shipped.feeds import Recording, feed_of, open_video
from plcc.models.assessment import Assessment
from plcc.models.checks import Floats
from plcc.models.labels import UNKNOWN
from plcc.models.silhouettes.background import MOST_PIXELS
from plcc.models.silhouettes.figure import MIN_FRAMES, Masks
from plcc.models.takes.readers import at_usual_rate
from plcc.models.video import Frame, Video

PAUSE, SHORTEST_TAKE, LONGEST_TAKE = 0.6, 0.5, 8.0  # s
CONTRAST, STIR = 20, 0.0005  # a frame stirs if that share of it changes by that many grey levels
TRUNK = 0.8  # a pixel that is covered in this share of a take's frames
LOYALTY = 0.6  # the reach that a pixel must gain for each pixel that it lies from the last tip


class Silhouettes(Coach[Frame]):
    """Name each move before a fixed camera, score it, and trace the demonstrator's stroke."""

    def __init__(
        self,
        model: Annotated[Path | None, "From plcc train. Default: a synthetic figure's."] = None,
        video: Annotated[Path | None, "The learner's video, with a pause between moves."] = None,
        camera: Annotated[int | None, "A camera's number, from 0."] = None,
        background: Annotated[Path | None, "A picture or a video of the empty scene."] = None,
    ) -> None:
        check_paired(model, video or camera, "--video or --camera")
        if model:
            self._model = models.load(model, models.SilhouetteRecognizer)
        else:
            takes, labels = zip(*figure.demonstrations(), strict=True)
            masks = [models.silhouettes_of(take, figure.room()) for take in takes]
            self._model = models.SilhouetteRecognizer().fit(masks, labels)
        self._background = None if model else figure.room()
        if background:
            with Video(background) as empty:
                self._background = _shrunk(next(iter(empty)))
        source = open_video(video, camera)
        super().__init__(
            feed_of(source, map(_shrunk, source))
            if source
            else Recording(figure.lesson(), figure.RATE, SYNTHETIC)
        )
        self._takes = _Takes(self.feed.rate)

    def watch(self, items: list[Frame]) -> list[Assessment | None]:
        if items:
            self.display = replace(self.display, frame=items[-1])
        takes = [*map(self._takes.add, items), self._takes.cut() if self.feed.ended else []]
        return [self._assess(take) for take in takes if take]

    def path_of(self, label: str) -> Floats:
        """As the camera sees it."""
        rows, columns = gaussian_filter1d(limb_tips(self._model.demonstration(label)), 1, axis=0).T
        return np.column_stack([columns, 0 * rows, -rows])

    def _assess(self, take: list[Frame]) -> Assessment | None:
        masks = models.silhouettes_of(at_usual_rate(take, self.feed.rate), self._background)
        if masks.any((1, 2)).sum() < MIN_FRAMES:
            return None
        (label,) = self._model.predict([masks], reject=True)
        return None if label == UNKNOWN else self._model.assess(masks, label)


class _Takes:
    """Cuts a video into takes where nothing stirs."""

    def __init__(self, rate: float) -> None:
        self._rate = rate
        self._frames: list[Frame] = []
        self._stirred = 0  # frames up to the last that stirred
        self._reference: Frame | None = None  # that frame, so that slow motion adds up

    def add(self, frame: Frame) -> list[Frame]:
        """The take that this frame ends, or an empty one."""
        grey = cv2.blur(cv2.cvtColor(frame, cv2.COLOR_BGR2GRAY), (3, 3))
        reference = self._reference = grey if self._reference is None else self._reference
        self._frames.append(frame)
        if (cv2.absdiff(grey, reference) > CONTRAST).mean() > STIR:
            self._reference, self._stirred = grey, len(self._frames)
        if not self._stirred:
            del self._frames[:-1]
        paused = len(self._frames) - self._stirred >= PAUSE * self._rate
        return self.cut() if paused or len(self._frames) >= LONGEST_TAKE * self._rate else []

    def cut(self) -> list[Frame]:
        take, self._frames, self._stirred = self._frames[: self._stirred], [], 0
        return take if len(take) >= SHORTEST_TAKE * self._rate else []


def limb_tips(masks: Masks) -> Floats:
    """Row and column of the hand or foot that reaches furthest, or the middle of one who walks."""
    masks = masks[masks.any((1, 2))]
    pixels = [np.argwhere(mask) for mask in masks]
    trunk = masks.mean(0) >= TRUNK
    if trunk.sum() < 0.25 * masks.sum((1, 2)).mean():
        return np.array([each.mean(0) for each in pixels])
    from_trunk = distance_transform_edt(~trunk)
    reaches = [from_trunk[mask] for mask in masks]
    furthest = int(np.argmax([reach.max() for reach in reaches]))
    tips = np.tile(pixels[furthest][reaches[furthest].argmax()], (len(masks), 1))
    for way, end in ((1, len(masks)), (-1, -1)):
        for n in range(furthest + way, end, way):
            jumps = np.linalg.norm(pixels[n] - tips[n - way], axis=1)
            tips[n] = pixels[n][np.argmax(reaches[n] - LOYALTY * jumps)]
    return tips.astype(float)


def _shrunk(frame: Frame) -> Frame:
    """To the size that background subtraction works at."""
    scale = min((MOST_PIXELS / frame[..., 0].size) ** 0.5, 1)
    return cv2.resize(frame, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
