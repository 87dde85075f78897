"""Samples or frames as they fall due: from a recording at its own rate, or from a live source."""

from __future__ import annotations

import threading
import time
from collections import deque
from collections.abc import Iterable
from itertools import islice
from pathlib import Path
from typing import Generic, TypeVar

from plcc.diagnostics import Code, Place, error
from plcc.models.video import Frame, Video

Item = TypeVar("Item")

LONGEST_STEP = 0.2  # s; a recording slows down for a controller that cannot keep up
LIVE_BACKLOG = 2.0  # s; of a live source, no more waits for the controller


class Recording(Generic[Item]):
    live = False

    def __init__(self, items: Iterable[Item], rate: float, name: str) -> None:
        self.rate, self.name, self.ended = rate, name, False
        self._items, self._due = iter(items), 0.0

    def advance(self, seconds: float) -> list[Item]:
        count, self._due = divmod(self._due + min(seconds, LONGEST_STEP) * self.rate, 1)
        items = list(islice(self._items, int(count)))
        self.ended |= len(items) < count
        return items

    def close(self) -> None:
        """A camera or a file is let go of when nothing refers to it."""
        self._items = iter(())


class Live(Recording[Item]):
    """A thread reads the source, so that a step never waits for it.

    If the controller falls behind, a `lossless` source is held up. Any other loses its oldest.
    """

    live = True

    def __init__(
        self, items: Iterable[Item], rate: float, name: str, lossless: bool = False
    ) -> None:
        super().__init__(items, rate, name)
        self._lossless = lossless
        self._arrived = deque[Item](maxlen=max(round(LIVE_BACKLOG * rate), 1))
        self._failure: Exception | None = None
        self._closed = False
        self._reader = threading.Thread(target=self._read, name=name, daemon=True)
        self._reader.start()

    def advance(self, seconds: float) -> list[Item]:
        self.ended = not self._reader.is_alive()
        if self._failure:
            raise self._failure
        return [self._arrived.popleft() for _ in range(len(self._arrived))]

    def close(self) -> None:
        self._closed = True
        self._reader.join(LONGEST_STEP)
        super().close()

    def _read(self) -> None:
        try:
            for item in self._items:
                while self._lossless and len(self._arrived) == self._arrived.maxlen:
                    time.sleep(0.01)
                self._arrived.append(item)
                if self._closed:
                    break
        except Exception as failure:
            self._failure = failure


def open_video(file: Path | None, camera: int | None) -> Video | None:
    if file and camera is not None:
        raise error(Code.CONTROLLER, Place(), "there are two sources", "give --video or --camera")
    source = file or camera
    return None if source is None else Video(source)


def feed_of(video: Video, frames: Iterable[Frame]) -> Recording[Frame]:
    return (Live if video.live else Recording)(frames, video.fps, str(video.place))


def names_in(option: str) -> list[str]:
    return [name.strip() for name in option.split(",") if name.strip()]
