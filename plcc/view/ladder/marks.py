"""What pictures are made of: SVG shapes, some of which show something live."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from plcc.frontend.drawing.sheet import cells
from plcc.frontend.ladder.diagram import Element, Pin
from plcc.frontend.ladder.maze import Port

COLUMN, ROW = 7, 15  # a cell of the layout, in pixels. No character of ladder.css is wider.
GUTTER = 38  # left of the rail, for the rung's number

Point = tuple[float, float]


@dataclass(frozen=True)
class Closed:
    """Whether a contact conducts."""

    element: Element


@dataclass(frozen=True)
class Held:
    """The value of the variable that an element names, or with `pin`, of a block's output."""

    element: Element
    pin: Pin | None = None


@dataclass(frozen=True)
class Named:
    """Which variable an element names, so that the page can mark a force on it."""

    element: Element


Signal = Port | Closed | Held | Named  # a port stands for the power that leaves it


class Mark(NamedTuple):
    tag: str
    attributes: dict[str, object]
    text: str = ""
    shows: Signal | None = None


def x_of(column: float) -> float:
    return GUTTER + COLUMN * column


def columns(text: str) -> int:
    return len(cells(text))


def legible(text: str) -> str:
    """One line, with no character that XML refuses or that turns the text around."""
    return "".join(c if c.isprintable() else " " for c in text)


def words(kind: str, x: float, y: float, text: str, anchor: str = "middle") -> Mark:
    """`y` is the middle of the line."""
    return Mark("text", {"class": kind, "x": x, "y": y + 4, "text-anchor": anchor}, legible(text))


def lines(kind: str, runs: Iterable[Iterable[Point]]) -> Mark:
    return path(kind, "".join("M" + "L".join(f"{x} {y}" for x, y in run) for run in runs))


def path(kind: str, steps: str) -> Mark:
    return Mark("path", {"class": kind, "d": steps})


def rectangle(kind: str, x: float, y: float, width: float, height: float) -> Mark:
    return Mark("rect", {"class": kind, "x": x, "y": y, "width": width, "height": height, "rx": 3})


def circle(kind: str, x: float, y: float, radius: float) -> Mark:
    return Mark("circle", {"class": kind, "cx": x, "cy": y, "r": radius})
