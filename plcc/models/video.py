"""Frames from a video file or a camera, and frames to a video file."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Self

import cv2
import numpy as np
from numpy.typing import NDArray

from plcc.diagnostics import Code, Place, PlccError, error
from plcc.files import replacing

Frame = NDArray[Any]  # 8 bits a value: rows x columns, then blue, green and red if in colour

CODECS = {".mp4": "mp4v", ".mov": "mp4v", ".mkv": "mp4v", ".avi": "MJPG"}
MAX_PIXELS = 4096 * 2304
MAX_KEPT_BYTES = 2_000_000_000
USUAL_FPS = 25.0
# A header's length is an estimate, which a sound track or a trimmed start makes a little too long.
WHOLE = 0.9

os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")  # our diagnostics say it instead


class Video:
    """A video file, or the camera with that number. Iterate over it for colour frames.

    `length` is the number of frames that the file's header states, or None. `seconds` is the time
    in the file of the frame last given.
    """

    def __init__(self, source: str | Path | int) -> None:
        self.live = isinstance(source, int)
        self.place = Place(f"camera {source}" if self.live else str(source))
        with _quietly():
            self._capture = (
                cv2.VideoCapture(source) if isinstance(source, int) else _open(Path(source))
            )
        self._first = self._capture.read()[1]
        is_text = self._capture.get(cv2.CAP_PROP_FOURCC) == cv2.VideoWriter.fourcc(*"ansi")
        if self._first is None or is_text:  # FFmpeg would draw a .txt file
            if self.live:
                raise self._refuse("the camera gives no picture", "check its number and cable")
            raise self._refuse("this is not a video that can be read", "save it as MP4 or AVI")
        self.height, self.width = self._first.shape[:2]
        if self.width * self.height > MAX_PIXELS:
            cause = f"frames of {self.width} x {self.height} pixels are larger than 4K"
            raise self._refuse(cause, "scale the video down", Code.LIMIT)
        fps, length = map(self._capture.get, (cv2.CAP_PROP_FPS, cv2.CAP_PROP_FRAME_COUNT))
        self.fps = fps if fps > 0 else USUAL_FPS
        self.seconds = 0.0
        self.length = int(length) if length > 0 and not self.live else None

    def __iter__(self) -> Iterator[Frame]:
        frame, count = self._first, 0
        while frame is not None:
            count, self.seconds = count + 1, self._capture.get(cv2.CAP_PROP_POS_MSEC) / 1000
            yield frame
            frame = self._capture.read()[1]
        if self.live:
            raise self._refuse("the camera stopped giving pictures", "check its cable")
        # The time counts too: at a variable frame rate, a whole file has fewer frames than stated.
        if self.length and max(count, self.seconds * self.fps) + 1 < WHOLE * self.length:
            cause = f"the video breaks off after {count} of its {self.length} frames"
            raise self._refuse(cause, "copy or export it again")

    def close(self) -> None:
        self._capture.release()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _refuse(self, cause: str, remedy: str, code: Code = Code.FILE) -> PlccError:
        self.close()
        return error(code, self.place, cause, remedy)


def read_frames(path: str | Path) -> list[Frame]:
    """All the frames of a short video file."""
    frames = []
    with Video(path) as video:
        for frame in video:
            frames.append(frame)
            if max(len(frames), video.length or 0) * frame.nbytes > MAX_KEPT_BYTES:
                cause = f"the frames take more than {MAX_KEPT_BYTES // 10**9} GB of memory"
                raise error(Code.LIMIT, video.place, cause, "shorten the video or scale it down")
    return frames


@contextmanager
def writing(path: str | Path, fps: float = USUAL_FPS) -> Iterator[Callable[[Frame], None]]:
    """Yield a function that adds a frame. The file appears, whole, when the block ends."""
    path = Path(path)
    place, ending = Place(str(path)), path.suffix.lower()
    if ending not in CODECS:
        cause = "the name does not end like a video's"
        raise error(Code.FILE, place, cause, f"end it in one of {', '.join(CODECS)}")
    writer, shapes = cv2.VideoWriter(), list[tuple[int, ...]]()

    def add(frame: Frame) -> None:
        if frame.ndim == 2:
            frame = cv2.cvtColor(frame, cv2.COLOR_GRAY2BGR)
        if shapes and frame.shape != shapes[0]:
            cause = f"frame {len(shapes)} differs in size from the first"
            raise error(Code.FILE, place, cause, "give frames of one size")
        # The codecs need even sides, and would cut the last row and column off.
        even = np.pad(frame, [(0, frame.shape[0] % 2), (0, frame.shape[1] % 2), (0, 0)], "edge")
        with _quietly():
            if not shapes:
                codec = cv2.VideoWriter.fourcc(*CODECS[ending])
                writer.open(str(named), cv2.CAP_FFMPEG, codec, fps, even.shape[1::-1])
            writer.write(even)
        shapes.append(frame.shape)

    with replacing(path) as scratch:
        named = scratch.absolute().with_suffix(ending)  # FFmpeg takes the format from the ending
        named.touch()
        try:
            yield add
            writer.release()
            with _quietly():  # OpenCV's writer reports no failure, so read the file back
                if _open(named).get(cv2.CAP_PROP_FRAME_COUNT) < max(len(shapes) - 1, 1):
                    cause = "the video could not be written"
                    raise error(Code.FILE, place, cause, "check that the disk has room")
            named.replace(scratch)
        finally:
            writer.release()
            named.unlink(missing_ok=True)


def _open(path: Path) -> cv2.VideoCapture:
    try:
        path.open("rb").close()
    except OSError as problem:
        cause = f"cannot read the file: {problem.strerror}"
        raise error(Code.FILE, Place(str(path)), cause, "check its path and rights") from None
    # An absolute path is never taken for a network address.
    return cv2.VideoCapture(str(path.absolute()), cv2.CAP_FFMPEG)


@contextmanager
def _quietly() -> Iterator[None]:
    level = cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)
    try:
        yield
    finally:
        cv2.utils.logging.setLogLevel(level)
