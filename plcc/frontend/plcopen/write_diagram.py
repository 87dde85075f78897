"""Writes laid-out rungs as the elements of an LD body, with their positions and wire points."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

from plcc.frontend.drawing.layout import Picture, Route, Spot, pin_row
from plcc.frontend.ladder.diagram import Element, Pin, Shape
from plcc.frontend.ladder.maze import RAIL
from plcc.frontend.plcopen.write_xml import add, add_text
from plcc.frontend.plcopen.xml import Node

COLUMN, ROW = 10, 20  # a cell, in pixels

_MARGIN = 40
_RAIL_WIDTH = 10
_SYMBOL_WIDTH = 30  # of a contact or a coil, whose name the editor writes above it


class Point(NamedTuple):
    x: int
    y: int


class Frame(NamedTuple):
    id: int
    x: int
    y: int
    width: int
    height: int


def write_diagram(body: Node, pictures: list[Picture]) -> None:
    ids, top = count(1), _MARGIN
    for picture in pictures:
        for note in picture.notes:
            lines = note.split("\n")
            width, height = COLUMN * (max(map(len, lines)) + 4), ROW * (len(lines) + 1)
            node = _add_framed(body, "comment", Frame(next(ids), _MARGIN, top, width, height))
            add_text(node, "content", note)
            top += height + ROW
        if picture.spots:
            _Rung(body, picture, top + ROW, ids).write()
            top += ROW * (picture.height + 3)


def _add_framed(body: Node, tag: str, frame: Frame, **attributes: object) -> Node:
    node = add(body, tag, localId=frame.id, **attributes, width=frame.width, height=frame.height)
    add(node, "position", x=frame.x, y=frame.y)
    return node


def _add_point(parent: Node, tag: str, frame: Frame, at: Point, **attributes: object) -> Node:
    node = add(parent, tag, **attributes)
    add(node, "relPosition", x=at.x - frame.x, y=at.y - frame.y)
    return node


def _add_wire(point: Node, source: Frame, pin: str, corners: list[Point]) -> None:
    connection = add(point, "connection", refLocalId=source.id, formalParameter=pin)
    for corner in reversed(corners):
        add(connection, "position", x=corner.x, y=corner.y)


def _marks(pin: Pin, suffix: str = "") -> dict[str, object]:
    marks = {"negated": pin.negated, "edge": pin.edge, "storage": pin.storage}
    return {name + suffix: value for name, value in marks.items()}


class _Rung:
    def __init__(self, body: Node, picture: Picture, top: int, ids: Iterator[int]) -> None:
        self.body, self.picture, self.top = body, picture, top
        self.routes: dict[Pin, list[Route]] = defaultdict(list)
        for route in picture.routes:
            self.routes[route.target].append(route)
        self.spots = dict(sorted(picture.spots.items(), key=lambda item: item[1]))
        height = ROW * (picture.height + 1)
        rail = Frame(next(ids), _MARGIN - _RAIL_WIDTH, top - ROW, _RAIL_WIDTH, height)
        self.frames = {RAIL.element: rail}
        self.frames |= {e: self.frame(e, spot, next(ids)) for e, spot in self.spots.items()}
        self.right_rail = rail._replace(id=next(ids), x=self.point(0, picture.width).x)

    def point(self, row: int, column: int) -> Point:
        return Point(_MARGIN + COLUMN * column, self.top + ROW * row)

    def frame(self, element: Element, spot: Spot, id: int) -> Frame:
        """Frames keep the order of their cells, from the top down and from the left."""
        (x, y), width = self.point(spot.row, spot.column), COLUMN * spot.width
        if element.shape is Shape.BLOCK:
            return Frame(id, x, y, width, ROW * (spot.height - 1))
        if element.shape in (Shape.CONTACT, Shape.COIL):
            x, width = x + COLUMN * (spot.width // 2 - 1), _SYMBOL_WIDTH
        elif element.shape is Shape.VARIABLE:
            x, width = x - COLUMN, width + 2 * COLUMN
        return Frame(id, x, y - ROW // 2, width, ROW)

    def terminal(self, element: Element, pin: Pin) -> Point:
        frame, is_input = self.frames[element], pin in element.inputs
        index = (element.inputs if is_input else element.outputs).index(pin)
        y = self.point(pin_row(self.spots[element], index), 0).y
        return Point(frame.x + frame.width * (not is_input), y)

    def write(self) -> None:
        starts = {route.corners[0] for route in self.picture.routes if route.source is RAIL}
        if starts:
            frame = self.frames[RAIL.element]
            rail = _add_framed(self.body, "leftPowerRail", frame)
            for cell in sorted(starts):
                point = _add_point(rail, "connectionPointOut", frame, self.point(*cell))
                point.set("formalParameter", "")
        for element in self.spots:
            self.element(element)
        if self.picture.last_coils:
            rail = _add_framed(self.body, "rightPowerRail", self.right_rail)
            for coil in sorted(self.picture.last_coils, key=self.spots.__getitem__):
                start = self.terminal(coil, coil.outputs[0])
                end = start._replace(x=self.right_rail.x)
                point = _add_point(rail, "connectionPointIn", self.right_rail, end)
                _add_wire(point, self.frames[coil], "", [start, end])

    def element(self, element: Element) -> None:
        inputs, outputs, text = element.inputs, element.outputs, element.text
        tag, content, attributes = element.shape.value, "", dict[str, object]()
        match element.shape:
            case Shape.BLOCK:
                return self.block(element)
            case Shape.CONTACT:
                content, attributes = "variable", _marks(outputs[0])
            case Shape.COIL:
                content, attributes = "variable", _marks(inputs[0])
            case Shape.VARIABLE if inputs and outputs:
                tag, content = "inOutVariable", "expression"
                attributes = _marks(inputs[0], "In") | _marks(outputs[0], "Out")
            case Shape.VARIABLE:
                tag, content = "outVariable" if inputs else "inVariable", "expression"
                attributes = _marks((inputs or outputs)[0])
            case Shape.CONNECTOR:
                outputs, attributes = [], {"name": text}
            case Shape.CONTINUATION:
                inputs, attributes = [], {"name": text}
            case _:
                attributes = {"label": text}
        node = self.framed(element, tag, **attributes)
        self.terminals(node, element, [*inputs, *outputs])
        if content:
            add(node, content, text)

    def block(self, block: Element) -> None:
        node = self.framed(block, "block", typeName=block.text, instanceName=block.instance)
        inputs, in_outs, outputs = (
            add(node, f"{k}Variables") for k in ("input", "inOut", "output")
        )
        passed = {pin.name.upper(): pin for pin in block.outputs if pin.in_out}
        for pin in (*block.inputs, *block.outputs):
            twin = passed.get(pin.name.upper())
            if pin is not twin:
                holder = in_outs if twin else inputs if pin in block.inputs else outputs
                variable = add(holder, "variable", formalParameter=pin.name, **_marks(pin))
                self.terminals(variable, block, [pin, twin] if twin else [pin])

    def framed(self, element: Element, tag: str, **attributes: object) -> Node:
        order = element.order or ""
        return _add_framed(
            self.body, tag, self.frames[element], **attributes, executionOrderId=order
        )

    def terminals(self, node: Node, element: Element, pins: list[Pin]) -> None:
        for pin in pins:
            tag = "connectionPointIn" if pin in element.inputs else "connectionPointOut"
            end = self.terminal(element, pin)
            point = _add_point(node, tag, self.frames[element], end)
            for source, _, cells in self.routes.get(pin, ()):
                corners = [self.point(*cell) for cell in cells[:-1]]
                if source is not RAIL:
                    corners[0] = self.terminal(*source)
                _add_wire(point, self.frames[source.element], source.pin.name, [*corners, end])
