"""Walks a diagram like a maze, to link each element to its neighbours and to find the rungs."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from plcc.diagnostics import Code, Place, PlccError, error, suggest
from plcc.frontend.ladder.diagram import Diagram, Element, Link, Pin, Shape


class Port(NamedTuple):
    """An element's output."""

    element: Element
    pin: Pin


# All left rails carry the same power, so they are one port.
RAIL = Port(Element("", Shape.LEFT_RAIL), Pin())


@dataclass
class Rung:
    """Elements that wires join, rails apart, in the order in which they are drawn."""

    elements: list[Element]
    number: int = 0


@dataclass
class Maze:
    rungs: list[Rung] = field(default_factory=list)
    left: dict[Pin, list[Port]] = field(default_factory=dict)
    right: dict[Element, list[Element]] = field(default_factory=dict)
    wired: set[Pin] = field(default_factory=set)  # outputs that feed something
    broken: dict[Element, PlccError] = field(default_factory=dict)

    def is_fed(self, element: Element) -> bool:
        return any(self.left[pin] for pin in element.inputs)

    def is_pulled(self, source: Element) -> bool:
        """Whether `source` runs as soon as something needs it, rather than in its own turn."""
        has_turn = source.shape is Shape.VARIABLE or (source.shape is Shape.BLOCK and source.order)
        return not has_turn


def walk(diagram: Diagram) -> Maze:
    maze = _link(diagram)
    drawn = sorted(maze.right, key=lambda element: (element.y, element.x))  # stable: file order
    rung_of: dict[Element, Rung] = {}
    on_rail = [e for e in drawn if any(RAIL in maze.left[pin] for pin in e.inputs)]
    for entrance in (*on_rail, *drawn):
        if entrance not in rung_of:
            _explore(maze, entrance, rung_of)
    for element in drawn:
        rung = rung_of[element]
        if not rung.elements:
            maze.rungs.append(rung)
        rung.elements.append(element)
    for index, (above, rung) in enumerate(pairwise(list(maze.rungs))):
        label = rung.elements[0]
        if label.shape is Shape.LABEL and label.y < above.elements[-1].y:  # it stands beside that
            maze.rungs[index : index + 2] = maze.rungs[index + 1], maze.rungs[index]
    numbered = (rung for rung in maze.rungs if rung.elements[0].shape is not Shape.LABEL)
    for number, rung in enumerate(numbered, 1):
        rung.number = number
    return maze


def _explore(maze: Maze, entrance: Element, rung_of: dict[Element, Rung]) -> None:
    """Take each untried way on, right before left, and back up when there is none."""
    rung = rung_of[entrance] = Rung([])
    trail = [_ways(maze, entrance)]
    while trail:
        step = next((way for way in trail[-1] if way not in rung_of), None)
        if step is None:
            trail.pop()
        else:
            rung_of[step] = rung
            trail.append(_ways(maze, step))


def _ways(maze: Maze, element: Element) -> Iterator[Element]:
    yield from maze.right[element]
    for pin in element.inputs:
        yield from (port.element for port in maze.left[pin] if port is not RAIL)


def _link(diagram: Diagram) -> Maze:
    """The file names only left neighbours, by id. Wires into a right rail carry nothing."""
    rails = (Shape.LEFT_RAIL, Shape.RIGHT_RAIL)
    maze = Maze(right={e: [] for e in diagram.elements if e.shape not in rails})
    by_id: dict[str, Element] = {}
    connectors: dict[str, Element] = {}
    for element in diagram.elements:
        if by_id.setdefault(element.id, element) is not element:
            cause = f"the {element} and the {by_id[element.id]} both have localId {element.id}"
            raise error(Code.DUPLICATE, Place(line=element.line), cause, "draw one of them again")
        is_connector = element.shape is Shape.CONNECTOR
        if is_connector and connectors.setdefault(element.text.upper(), element) is not element:
            maze.broken[element] = _bad_wire(f"there is another {element}", "rename one")
    for element in maze.right:
        for pin in element.inputs:
            maze.left[pin] = []
            try:
                links = pin.links
                if element.shape is Shape.CONTINUATION:
                    links = [_continued(element, connectors)]
                ports = dict.fromkeys(_port(element, link, by_id) for link in links)
                maze.left[pin] = sorted(ports, key=lambda port: (port.element.y, port.element.x))
            except PlccError as failure:
                maze.broken[element] = failure
            for port in maze.left[pin]:
                if port is not RAIL:
                    maze.right[port.element].append(element)
                    maze.wired.add(port.pin)
    return maze


def _continued(continuation: Element, connectors: dict[str, Element]) -> Link:
    if continuation.text.upper() not in connectors:
        known = (connector.text for connector in connectors.values())
        remedy = suggest(continuation.text, known, "draw a connector with that name")
        raise _bad_wire(f"the {continuation} has no connector", remedy)
    return Link(connectors[continuation.text.upper()].id)


def _port(target: Element, link: Link, by_id: dict[str, Element]) -> Port:
    source = by_id.get(link.element)
    if source is None:
        raise _bad_wire(f"a wire into the {target} starts at {link.element}, which is no element")
    if source.shape is Shape.LEFT_RAIL:
        return RAIL
    pins = source.outputs
    if source.shape is Shape.BLOCK and link.pin:
        pins = [pin for pin in pins if pin.name.upper() == link.pin.upper()]
    elif len(pins) > 1:
        pins = [pin for pin in pins if pin.name.upper() != "ENO" and not pin.in_out]
    if len(pins) != 1:
        which = f"its missing output {link.pin}" if link.pin else "no single output"
        raise _bad_wire(f"a wire into the {target} starts at the {source}, from {which}")
    return Port(source, pins[0])


def _bad_wire(cause: str, remedy: str = "delete the wire and draw it again") -> PlccError:
    return error(Code.WIRE, Place(), cause, remedy)
