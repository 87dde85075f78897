"""A diagram as a column of drawn rungs."""

from __future__ import annotations

import textwrap
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

from plcc.frontend.drawing.drawable import drawn_id
from plcc.frontend.drawing.layout import Note, Picture, Spot, Style, lay_out
from plcc.frontend.drawing.sheet import Cell
from plcc.frontend.ladder.connectors import splice
from plcc.frontend.ladder.diagram import Diagram, Element, Shape
from plcc.frontend.ladder.maze import RAIL, Port, walk
from plcc.view.ladder import symbols
from plcc.view.ladder.marks import (
    GUTTER,
    ROW,
    Mark,
    Point,
    Signal,
    circle,
    columns,
    lines,
    words,
    x_of,
)

LEAST_COLUMNS = 60  # so that comments have room

_PADDING = 10


class Rung(NamedTuple):
    """Its marks lie from `top` down to `top + height`."""

    picture: Picture
    marks: list[Mark]
    top: float
    width: float
    height: float

    @property
    def signals(self) -> list[Signal]:
        return list(dict.fromkeys(mark.shows for mark in self.marks if mark.shows))


def draw_rungs(
    diagram: Diagram, notes: Iterable[Note], width: Callable[[Element], int] = symbols.width
) -> list[Rung]:
    """Rungs have the numbers that diagnostics give them."""
    pictures = lay_out(diagram, notes, Style(width, runnable=False, least_width=LEAST_COLUMNS))
    numbers = {
        drawn_id(element): element.network or rung.number
        for rung in walk(splice(diagram)).rungs
        for element in rung.elements
    }
    has_rails = any(element.shape is Shape.LEFT_RAIL for element in diagram.elements)
    rungs, previous = [], 0
    for picture in pictures:
        drawn = (*picture.spots, *picture.idle)
        number = min(filter(None, (numbers.get(each.id) for each in drawn)), default=previous)
        rungs.append(_rung(picture, number * (number != previous), has_rails))
        previous = number
    return rungs


def title_of(name: str) -> str:
    """The reader of a chart makes up names for its transitions and inline actions."""
    pou, _, number = name.partition("._Chart")
    return f"{pou}, part {number} of its chart" if number else name


def _rung(picture: Picture, number: int, has_rails: bool) -> Rung:
    _line_up(picture)
    notes = [line for note in _notes(picture) for line in _wrapped(note, picture.width - 3)]
    first_row = min((_first_row(*each) for each in picture.spots.items()), default=1)
    start = ROW * (first_row - len(notes)) - 4 * bool(notes)
    top, bottom = start - 2 * _PADDING + 2, ROW * (picture.height - 1) + 2 * _PADDING
    marks = [
        words("note", x_of(1.5), start + ROW * row, line, "start") for row, line in enumerate(notes)
    ]
    if number:
        marks.append(words("number", GUTTER - 8, start, str(number), "end"))
    marks += _wiring(picture)
    if has_rails:
        marks.append(lines("rail", [((GUTTER, top), (GUTTER, bottom))])._replace(shows=RAIL))
        marks.append(lines("rail", [((x_of(picture.width), y) for y in (top, bottom))]))
    marks += (mark for each in picture.spots.items() for mark in symbols.symbol(*each))
    return Rung(picture, marks, top, x_of(picture.width + 2), bottom - top)


def _line_up(picture: Picture) -> None:
    """Contacts that stand above one another get one width, and so one middle. Coils too."""
    stacks: dict[tuple[Shape, int], list[Element]] = defaultdict(list)
    for element, spot in picture.spots.items():
        if element.shape is Shape.CONTACT or element in picture.last_coils:
            stacks[element.shape, spot.column].append(element)
    for stack in stacks.values():
        widest = max(picture.spots[each].width for each in stack)
        picture.spots |= {each: picture.spots[each]._replace(width=widest) for each in stack}


def _first_row(element: Element, spot: Spot) -> int:
    """Names and values stand in the row above."""
    return spot.row - (element.shape is not Shape.BLOCK or bool(element.instance))


def _notes(picture: Picture) -> Iterator[str]:
    yield from picture.notes
    if picture.idle:
        yield f"Not drawn, as it does nothing: {', '.join(map(str, picture.idle))}"
    for element in picture.spots:
        if element.code:
            yield f"The {element} runs the ST at line {element.line} of its file."


def _wrapped(note: str, most: int) -> Iterator[str]:
    for line in note.splitlines():
        is_wide = columns(line) > len(line)
        yield from textwrap.wrap(line, most // (1 + is_wide))


def _wiring(picture: Picture) -> Iterator[Mark]:
    """Wires overlap where they join, so those that have power are drawn again, on top."""
    spots = picture.spots
    starts = {pin: symbols.ends(each, spots[each])[0] for each in spots for pin in each.inputs}
    runs: dict[Port, list[list[Point]]] = defaultdict(list)
    for source, target, corners in picture.routes:
        points: list[Point] = [(x_of(column), ROW * row) for row, column in corners]
        if source is not RAIL:
            points[0] = symbols.ends(source.element, spots[source.element])[1], points[0][1]
        runs[source].append([*points[:-1], (starts[target], points[-1][1])])
    for coil in picture.last_coils:
        ends = symbols.ends(coil, spots[coil])[1], x_of(picture.width)
        runs[Port(coil, coil.outputs[0])].append([(x, ROW * spots[coil].row) for x in ends])
    if runs:
        yield lines("wire", (run for each in runs.values() for run in each))
    yield from (circle("joint", x_of(column), ROW * row, 2.5) for row, column in _joints(picture))
    yield from (lines("power", each)._replace(shows=port) for port, each in runs.items())


def _joints(picture: Picture) -> list[Cell]:
    """Corners from which wires go three ways or more. Wires that only cross have no dot."""
    ways: dict[Cell, set[Cell]] = {
        corner: set() for route in picture.routes for corner in route.corners[1:-1]
    }
    for stretch in {each for route in picture.routes for each in pairwise(route.corners)}:
        start, end = sorted(stretch)
        rows, across = range(start.row, end.row + 1), range(start.column, end.column + 1)
        for step in pairwise(Cell(row, column) for row in rows for column in across):
            for here, there in (step, step[::-1]):
                ways.get(here, set()).add(there)
    return [corner for corner, neighbours in ways.items() if len(neighbours) > 2]
