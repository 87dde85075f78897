"""What the moves and silhouettes controllers share: watch a learner, then act the move out."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Sequence
from dataclasses import replace
from typing import Generic

from plcc.controllers.interface import Decision, Display, Rig
from plcc.controllers.shipped.feeds import Item, Recording
from plcc.controllers.shipped.geometry import Stroke
from plcc.diagnostics import Code, Place, error
from plcc.models.assessment import Assessment
from plcc.models.checks import Floats
from plcc.models.labels import UNKNOWN


class Coach(ABC, Generic[Item]):
    """A file waits while the rig traces. A live source goes on, and its latest move is next."""

    patience = 20.0  # naming and scoring a long take is one step

    def __init__(self, feed: Recording[Item]) -> None:
        self.feed = feed
        self.display = Display(f"watching {feed.name}", feed.name)
        self._unshown = deque[Assessment | None]()
        self._next: str | None = None
        self._stroke: Stroke | None = None
        self._time, self._seen = 0.0, 0

    @abstractmethod
    def watch(self, items: list[Item]) -> Sequence[Assessment | None]:
        """Show the items, and assess the moves that they end. None is an unknown move."""

    @abstractmethod
    def path_of(self, label: str) -> Floats:
        """The demonstrator's stroke, as x, y and z at the feed's rate."""

    def step(self, rig: Rig) -> Decision:
        seconds, self._time = rig.time - self._time, rig.time
        if self._stroke and self._stroke.finished:
            self._stroke = None
        if self.feed.live or not self._stroke:
            if not (self._unshown or self.feed.ended):
                self._unshown.extend(self.watch(self.feed.advance(seconds)))
            if self._unshown:
                self._show(self._unshown.popleft())
        if self._next is not None and not self._stroke:
            self._stroke, self._next = Stroke(self.path_of(self._next), self.feed.rate, rig), None
        done = self.feed.ended and not (self._stroke or self._unshown)
        if done and not self._seen:
            self.display = replace(self.display, status=f"no move was found in {self.feed.name}")
        return Decision(self._stroke.target(rig) if self._stroke else None, self.display, done)

    def close(self) -> None:
        self.feed.close()

    def _show(self, found: Assessment | None) -> None:
        self._seen += 1
        status = f"move {self._seen} is {found or UNKNOWN}"
        self.display = replace(self.display, status=status, move=UNKNOWN, score=None, advice="")
        if found:
            advice = f"the {found.phase} differs most ({found.worst.part})"
            self.display = replace(self.display, move=found.label, score=found.score, advice=advice)
            self._next = found.label


def check_paired(model: object, source: object, options: str) -> None:
    """The sample model would name anything, and wrongly."""
    if (model is None) != (source is None):
        cause = "the synthetic sample and its model go only with each other"
        raise error(Code.CONTROLLER, Place(), cause, f"give both --model and {options}, or neither")
