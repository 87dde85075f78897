"""The tracker controller."""

from __future__ import annotations

from itertools import chain
from pathlib import Path
from typing import Annotated

import numpy as np

from plcc import models
from plcc.controllers.interface import Decision, Display, Pose, Rig
from plcc.controllers.samples import SYNTHETIC, ball
from plcc.controllers.shipped.feeds import Recording, feed_of, open_video
from plcc.controllers.shipped.geometry import facing, scene_centre, travel
from plcc.diagnostics import Code, error
from plcc.models.video import Frame

Box = tuple[float, float, float, float]

SCENE_SCALE = 2.0  # the picture spans this many times the travel, and the head makes up the rest


class Tracker:
    """Keep the rig's head on a target in a video, or before a fixed camera."""

    def __init__(
        self,
        video: Annotated[Path | None, "A video file. Default: a synthetic one."] = None,
        camera: Annotated[int | None, "A camera's number, from 0."] = None,
        box: Annotated[
            Box | None,
            "The target in the first frame: left, top, width and height in pixels. "
            "For a camera, the default is the middle of the picture.",
        ] = None,
    ) -> None:
        source = open_video(video, camera)
        frames = iter(source or ball.frames())
        first = next(frames)
        if not box and source and not source.live:
            remedy = "give --box LEFT,TOP,WIDTH,HEIGHT, in pixels of the first frame"
            raise error(Code.CONTROLLER, source.place, "no target is marked", remedy)
        box = box or (_middle(first) if source else ball.first_box())
        self._tracker = models.BoostingTracker()
        self._tracker.init(first, box)
        self._tracker.update(first)  # compiles on first use, which a step has no time for
        frames = chain([first], frames)
        self._feed = feed_of(source, frames) if source else Recording(frames, ball.RATE, SYNTHETIC)
        self._time = 0.0
        self._mark: Box | None = box

    def step(self, rig: Rig) -> Decision:
        frames = self._feed.advance(rig.time - self._time)
        self._time = rig.time
        if not frames:
            return Decision(done=self._feed.ended)
        for frame in frames[-1:] if self._feed.live else frames:
            if self._mark:  # again, as a camera has settled and moved on while the rig homed
                self._tracker.init(frame, self._mark)
                self._mark = None
            found, box = self._tracker.update(frame)
        name = self._feed.name
        if not found:
            return Decision(display=Display("the target is lost", name, frame=frame))
        display = Display(f"on the target in {name}", name, frame=frame, box=box)
        return Decision(_aimed(box, frame, rig), display)

    def close(self) -> None:
        self._feed.close()


def _middle(frame: Frame) -> Box:
    height, width = frame.shape[:2]
    side = min(width, height) / 4
    return (width - side) / 2, (height - side) / 2, side, side


def _aimed(box: Box, frame: Frame, rig: Rig) -> Pose:
    """The picture stands upright before the rig. The carriage goes towards the target in it."""
    (left, top, wide, high), (height, width) = box, frame.shape[:2]
    mm_per_pixel = min(travel(rig)[[0, 2]] / (width, height))
    offset = mm_per_pixel * np.array([left + (wide - width) / 2, 0, (height - high) / 2 - top])
    position = np.clip(rig.centre[:3] + offset, rig.low[:3], rig.high[:3])
    return facing(position, scene_centre(rig) + SCENE_SCALE * offset)
