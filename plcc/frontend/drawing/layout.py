"""Lays a diagram out on a grid of cells, keeping its order of evaluation.

A cell is a character of a .lad file. Other pictures scale it; the left rail is column 0.
"""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import NamedTuple

from plcc.frontend.drawing.boxes import TOP_OFFSET
from plcc.frontend.drawing.drawable import cannot_draw, drawable_rungs, on_rail
from plcc.frontend.drawing.lanes import Lanes
from plcc.frontend.drawing.network import Junction, Network, Part, drawn_inputs
from plcc.frontend.drawing.order import Step, steps
from plcc.frontend.drawing.sheet import Cell
from plcc.frontend.drawing.spelling import HEAD_ROWS, PITCH, box, symbol
from plcc.frontend.ladder.diagram import Diagram, Element, Pin, Shape
from plcc.frontend.ladder.maze import RAIL, Port, walk
from plcc.frontend.ladder.rungs import actions_of

PAGE = 100  # rungs narrower than this share one right rail

_LEAD = 2  # the shortest wire


class Note(NamedTuple):
    """A comment, and how far down the diagram it stood."""

    y: float
    text: str
    line: int = 0  # which tells that, where the editor keeps no positions


def typed_width(element: Element) -> int:
    return len(box(element)[0] if element.shape is Shape.BLOCK else symbol(element))


class Style(NamedTuple):
    width: Callable[[Element], int] = typed_width  # in cells
    runnable: bool = True  # else it is only looked at, and need not compile to the same code
    least_width: int = 0


class Spot(NamedTuple):
    row: int
    column: int
    width: int
    height: int = 1


class Route(NamedTuple):
    source: Port
    target: Pin
    corners: list[Cell]  # from the source's last cell to the target's first


@dataclass
class Picture:
    """One rung. Its rows count from 0."""

    notes: list[str] = field(default_factory=list)
    idle: list[Element] = field(default_factory=list)  # not drawn, as they do nothing
    spots: dict[Element, Spot] = field(default_factory=dict)
    routes: list[Route] = field(default_factory=list)
    last_coils: list[Element] = field(default_factory=list)  # wired to the right rail
    height: int = 0
    width: int = 0  # the right rail's column


AS_TEXT = Style()


def lay_out(diagram: Diagram, notes: Iterable[Note] = (), style: Style = AS_TEXT) -> list[Picture]:
    """Each note goes above the first rung that reached down to it."""
    pictures, waiting = [], deque(sorted(notes, key=lambda note: note.y))
    for rung in drawable_rungs(diagram, style.runnable):
        picture = _lay_out_rung(rung.elements, style) if rung.elements else Picture()
        picture.idle = rung.idle
        while waiting and (waiting[0].y, waiting[0].line) <= rung.bottom:
            picture.notes.append(waiting.popleft().text)
        pictures.append(picture)
    if waiting:
        pictures.append(Picture([note.text for note in waiting]))
    usual = max((picture.width for picture in pictures if picture.width <= PAGE), default=0)
    for picture in pictures:
        _align_coils(picture, max(usual, picture.width, style.least_width))
    return pictures


def as_drawn(pictures: list[Picture]) -> Diagram:
    """The diagram that the pictures show, one below the other."""
    elements, top = [], 0
    for picture in pictures:
        for element, spot in picture.spots.items():
            y = top + spot.row + TOP_OFFSET * (element.shape is Shape.BLOCK)
            elements.append(replace(element, x=spot.column, y=y, network=0))
        top += picture.height
    return on_rail(elements)


def pin_row(spot: Spot, index: int) -> int:
    return spot.row + (HEAD_ROWS + PITCH * index if spot.height > 1 else 0)


def _lay_out_rung(elements: list[Element], style: Style) -> Picture:
    """The tidiest arrangement that evaluates as the original does."""
    maze = walk(on_rail(elements))
    wanted = steps(maze, [elements])
    for writes_at_pins, arrange in ((True, Lanes.pack), (False, Lanes.pack), (False, Lanes.stack)):
        lanes = Lanes(Network(maze, elements, writes_at_pins))
        arrange(lanes, elements)
        picture = _draw(lanes, style)
        drawn = walk(as_drawn([picture]))
        if steps(drawn, [rung.elements for rung in drawn.rungs]) == wanted:
            return picture
        if not style.runnable:
            _number(actions_of(maze, elements), wanted)
            return _draw(lanes, style)
    reason = "no drawing of its rung keeps the order of evaluation"
    raise cannot_draw(elements[0], reason, "split the rung")


def _number(actions: list[Element], order: list[Step]) -> None:
    """Says by numbers what the positions do not."""
    turns = {id: turn for turn, (id, _) in enumerate(order)}
    if len(actions) > 1 and not any(action.order for action in actions):
        for number, action in enumerate(sorted(actions, key=lambda each: turns[each.id]), 1):
            action.order = number


def _draw(lanes: Lanes, style: Style) -> Picture:
    network, picture = lanes.network, Picture()
    top = min(_rows(part)[0] for part in network.parts)
    picture.height = max(_rows(part)[-1] for part in network.parts) - top + 1
    by_slot: dict[int, list[Part]] = defaultdict(list)
    for part in network.parts:
        by_slot[part.slot].append(part)
    links: dict[int, list[Junction]] = defaultdict(list)
    for junction in network.junctions.values():
        links[junction.slot].append(junction)
    column, last_slot = 1 + _LEAD, max(by_slot)
    for slot in range(1, last_slot + 1, 2):
        ends = [_put(picture, part, column, top, style) for part in by_slot[slot] if part.element]
        column = _space_links(links[slot + 1], max(ends, default=column - _LEAD) + _LEAD)
    picture.width = column
    for element, part in network.part_of.items():
        is_last = element.shape is Shape.COIL and not part.outputs
        if is_last and lanes.is_clear(part.lane, range(part.slot + 1, last_slot + 1)):
            picture.last_coils.append(element)
    picture.routes = [
        _route(network, picture, port, element, pin, top)
        for element in picture.spots
        for pin in drawn_inputs(element)
        for port in network.maze.left[pin]
    ]
    return picture


def _rows(part: Part) -> range:
    """From the name above a box to its bottom edge."""
    row = PITCH * part.lane
    if not part.element or part.element.shape is not Shape.BLOCK:
        return range(row, row + 1)
    return range(row - HEAD_ROWS - bool(part.element.instance), row + PITCH * part.lanes.stop)


def _put(picture: Picture, part: Part, column: int, top: int, style: Style) -> int:
    """Places an element and the variables at its pins. Gives the first column after them."""
    assert part.element
    row = PITCH * part.lane - top
    if part.element.shape is not Shape.BLOCK:
        spot = picture.spots[part.element] = Spot(row, column, style.width(part.element))
        return column + spot.width
    height, lead = len(box(part.element)), _LEAD + 1  # room for the o of a negated pin
    left = column + max((style.width(each) + lead for each in part.reads.values()), default=0)
    end = right = left + style.width(part.element)
    picture.spots[part.element] = Spot(row - HEAD_ROWS, left, right - left, height)
    for index, variable in part.reads.items():
        width = style.width(variable)
        picture.spots[variable] = Spot(row + PITCH * index, left - lead - width, width)
    for index, variable in part.writes.items():
        picture.spots[variable] = Spot(row + PITCH * index, right + lead, style.width(variable))
        end = max(end, right + lead + style.width(variable))
    return end


def _space_links(junctions: list[Junction], column: int) -> int:
    """Vertical links share a column unless they overlap. Gives the first column after them."""
    spans = {}
    for junction in junctions:
        lanes = [terminal.lane for terminal in (*junction.feeds, *junction.takers)]
        spans[junction] = min(lanes), max(lanes)
    bottoms: list[int] = []
    for junction, (first, last) in sorted(spans.items(), key=lambda item: item[1]):
        if first < last:
            free = next((n for n, bottom in enumerate(bottoms) if bottom < first), len(bottoms))
            bottoms[free : free + 1] = [last]
            junction.column = column + free * (1 + _LEAD)
    return column + len(bottoms) * (1 + _LEAD)


def _route(
    network: Network, picture: Picture, source: Port, element: Element, pin: Pin, top: int
) -> Route:
    spot = picture.spots[element]
    end = Cell(pin_row(spot, element.inputs.index(pin)), spot.column)
    junction = network.junctions.get(frozenset(network.maze.left[pin]))
    turns = [(junction.column, end.row)] if junction else []  # where it changes row, and to which
    if junction and (bridge := network.bridges.get((source, junction))):
        turns.insert(0, (bridge.inputs[0].column, PITCH * bridge.lane - top))
    if source is RAIL:
        corners = [Cell(turns[0][1], 0)]
    else:
        origin = picture.spots[source.element]
        row = pin_row(origin, source.element.outputs.index(source.pin))
        corners = [Cell(row, origin.column + origin.width - 1)]
    for column, row in turns:
        if row != corners[-1].row:
            corners += Cell(corners[-1].row, column), Cell(row, column)
    return Route(source, pin, [*corners, end])


def _align_coils(picture: Picture, width: int) -> None:
    """Moves the coils that end their rows up to the right rail, unless a link is in the way."""
    picture.width = width
    widest = max((picture.spots[coil].width for coil in picture.last_coils), default=0)
    column, moved = width - _LEAD - widest, {}
    crossed = {
        row
        for route in picture.routes
        for start, end in pairwise(route.corners)
        if start.column > column - _LEAD - 1
        for row in range(min(start.row, end.row), max(start.row, end.row))
    }
    for coil in picture.last_coils:
        spot = picture.spots[coil]
        if spot.column < column and spot.row not in crossed:
            moved[coil.inputs[0]], picture.spots[coil] = column, spot._replace(column=column)
    for route in picture.routes:
        if route.target in moved:
            route.corners[-1] = route.corners[-1]._replace(column=moved[route.target])
