"""Turns a diagram into rungs that can be drawn from left to right, and that behave the same."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import count
from math import inf

from plcc.diagnostics import Code, Place, PlccError, error
from plcc.frontend.drawing.boxes import pair_in_outs, standard_pins
from plcc.frontend.drawing.symbols import PATH
from plcc.frontend.drawing.wires import RAIL as RAIL_LINK
from plcc.frontend.ladder.diagram import Diagram, Element, Link, Pin, Shape
from plcc.frontend.ladder.maze import RAIL, Maze, Port, Rung, walk
from plcc.frontend.ladder.rungs import actions_of

MAX_RUNG = 500  # elements


@dataclass
class Drawable:
    """Copies of a rung's elements. Their `y` counts them, and their wires run in no circle."""

    elements: list[Element] = field(default_factory=list)
    idle: list[Element] = field(default_factory=list)  # these do nothing, and are left out
    bottom: tuple[float, float] = (0, 0)  # of the rung as it was drawn, then its last line


def drawable_rungs(diagram: Diagram, runnable: bool) -> Iterator[Drawable]:
    maze = walk(diagram)
    for element, failure in maze.broken.items():
        found = failure.diagnostics[0]
        raise PlccError(replace(found, place=Place(line=element.line)))
    taken = {element.text.upper() for element in diagram.elements}
    names = (name for n in count(1) if (name := f"Back{n}").upper() not in taken)
    for rung in maze.rungs:
        if len(rung.elements) > MAX_RUNG:
            cause = f"a rung has more than {MAX_RUNG} elements, too many to lay out"
            raise error(Code.LIMIT, Place(line=rung.elements[0].line), cause, "split it")
        yield _drawable(maze, rung, names, runnable)


def on_rail(elements: list[Element]) -> Diagram:
    return Diagram([Element(RAIL_LINK.element, Shape.LEFT_RAIL), *elements])


def _drawable(maze: Maze, rung: Rung, names: Iterator[str], runnable: bool) -> Drawable:
    live, backward = _search(maze, rung)
    result = Drawable(bottom=max((e.y, e.line if e.network else inf) for e in rung.elements))
    for element in rung.elements:
        if element not in live:
            result.idle.append(element)
            continue
        copy = _copy(maze, element)
        for pin, original in zip(copy.inputs, element.inputs, strict=True):
            if original in backward:
                ports = maze.left[original]
                result.elements += _bridge(pin, ports, element, next(names), runnable)
        if copy.shape is Shape.BLOCK:
            pair_in_outs(copy)
        result.elements.append(copy)
    used = {link for each in result.elements for pin in each.inputs for link in pin.links}
    for number, element in enumerate(result.elements):
        element.x, element.y = 0, number
        _simplify(element, used)
    return result


def _search(maze: Maze, rung: Rung) -> tuple[set[Element], set[Pin]]:
    """The elements that some action needs, and the pins whose wires close a circle."""
    live: set[Element] = set()
    backward: set[Pin] = set()
    actions = sorted(actions_of(maze, rung.elements), key=lambda e: (not e.order, e.order))
    trail: dict[Element | None, Iterator[tuple[Pin, Element]]]
    trail = {None: ((Pin(), action) for action in actions)}
    while trail:
        pin, source = next(next(reversed(trail.values())), (Pin(), None))
        if source is None:
            trail.popitem()
        elif source in trail:
            backward.add(pin)
        elif source not in live:
            live.add(source)
            if source.shape is Shape.CONTINUATION:  # no wire is drawn to its connector
                actions += (connector for _, connector in _sources(maze, source))
            else:
                trail[source] = _sources(maze, source)
    return live, backward


def _sources(maze: Maze, element: Element) -> Iterator[tuple[Pin, Element]]:
    for pin in element.inputs:
        yield from ((pin, port.element) for port in maze.left[pin] if port is not RAIL)


def _copy(maze: Maze, element: Element) -> Element:
    copy = replace(element, id=drawn_id(element), text=_one_line(element.text))
    copy.inputs = [replace(pin, links=list(map(_link, maze.left[pin]))) for pin in element.inputs]
    copy.outputs = [
        replace(pin, name=drawn_name(element, pin), by_position=False) for pin in element.outputs
    ]
    unnamed = [pin for pin in copy.inputs if pin.by_position]
    for pin, name in zip(unnamed, standard_pins(copy.text, len(unnamed)), strict=False):
        pin.name, pin.by_position = name, False
    fed = any(pin.links for pin in copy.inputs)
    match element.shape:
        case Shape.CONTINUATION:
            copy.inputs = [Pin()]
        case Shape.VARIABLE if not fed:
            copy.inputs = []
        case Shape.CONTACT | Shape.COIL | Shape.CONNECTOR if not fed:
            raise cannot_draw(element, "nothing feeds it, but it feeds something", "wire it")
    if not actions_of(maze, [element]):
        copy.order = 0
    return copy


def _simplify(element: Element, used: set[Link]) -> None:
    """Leaves off what has no effect without a wire, and spells a negated variable with NOT."""
    unwired = [pin for pin in element.outputs if Link(element.id, pin.name) not in used]
    if element.shape is Shape.BLOCK:
        for pin in (*unwired, *(pin for pin in element.inputs if not pin.links)):
            pin.negated = False
    elif element.shape is Shape.VARIABLE and unwired:
        element.outputs = []
    elif element.shape is Shape.VARIABLE and not element.inputs and element.outputs[0].negated:
        text = element.text if PATH.fullmatch(element.text) else f"({element.text})"
        element.text, element.outputs[0].negated = f"NOT {text}", False


def _bridge(
    pin: Pin, ports: list[Port], owner: Element, name: str, runnable: bool
) -> list[Element]:
    """Replaces a wire that runs back: a variable is named again, and a block gets a connector."""
    source, output = ports[0]
    shape = source.shape if len(ports) == 1 and pin.links else None
    if runnable and shape not in (Shape.VARIABLE, Shape.BLOCK):
        raise cannot_draw(owner, "a wire runs back into it", "feed back through a variable")
    inputs, pin.links = [Pin(links=pin.links)], [Link(name)]
    if shape is Shape.VARIABLE:
        return [Element(name, Shape.VARIABLE, _one_line(source.text), [], [replace(output)])]
    return [
        Element(f"to {name}", Shape.CONNECTOR, name, inputs, [Pin()]),
        Element(name, Shape.CONTINUATION, name, [Pin()], [Pin()]),
    ]


def cannot_draw(element: Element, reason: str, remedy: str) -> PlccError:
    cause = f"the {element} cannot be laid out: {reason}"
    return error(Code.UNSUPPORTED, Place(line=element.line), cause, remedy)


def drawn_id(element: Element) -> str:
    return f"#{element.id}"


def drawn_name(element: Element, pin: Pin) -> str:
    if element.shape is not Shape.BLOCK:
        return ""
    return pin.name if pin.name and not pin.by_position else "OUT"


def _link(port: Port) -> Link:
    return RAIL_LINK if port is RAIL else Link(drawn_id(port.element), drawn_name(*port))


def _one_line(text: str) -> str:
    return text if "'" in text or '"' in text or "//" in text else " ".join(text.split())
