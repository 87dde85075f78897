"""What a controller is given, and what it gives back."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple, Protocol

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


class Pose(NamedTuple):
    """In mm and degrees. At pan 0 and tilt 0 the head looks along y."""

    x: float  # to the right
    y: float  # away from the viewer
    z: float  # up
    pan: float = 0.0  # to the right
    tilt: float = 0.0  # up


@dataclass(frozen=True)
class Rig:
    """The rig as the PLC last reported it."""

    time: float  # the PLC's seconds since the first step
    pose: Pose
    low: Pose  # the PLC keeps every target between these two
    high: Pose

    @property
    def centre(self) -> Pose:
        return Pose(*((low + high) / 2 for low, high in zip(self.low, self.high, strict=True)))

    def is_at(self, target: Pose, within: float = 0.05) -> bool:
        """Whether every axis is that close to the target, or to the limit that bars it."""
        return all(
            abs(min(max(wanted, low), high) - actual) <= within
            for wanted, actual, low, high in zip(
                target, self.pose, self.low, self.high, strict=True
            )
        )


@dataclass(frozen=True, eq=False)
class Display:
    """What the page shows of a controller. The terminal prints each new status."""

    status: str = ""
    source: str = ""  # where the signal or the video comes from
    signal: NDArray[np.float64] | None = None  # the latest samples x channels
    channels: tuple[str, ...] = ()
    frame: NDArray[np.uint8] | None = None  # grey, or BGR as OpenCV has it
    box: tuple[float, float, float, float] | None = None  # left, top, width, height in the frame
    move: str = ""  # the latest one recognised
    score: float | None = None  # of that move, from 0 to 100
    advice: str = ""  # the phase of it that differs most from the demonstrators'


@dataclass(frozen=True)
class Decision:
    """A target or a display that is left out stays as it was."""

    target: Pose | None = None
    display: Display | None = None
    done: bool = False  # the rig goes to its last target, and the run ends


class Controller(Protocol):
    """The constructor's parameters are the options of `plcc drive`. Slow work belongs there.

    It may also have a `close()`, called at the end, and a `patience`: the seconds that a step
    may take before it counts as hung.
    """

    def step(self, rig: Rig) -> Decision:
        """Called once a scan, or as often as the serial line allows."""
