"""How wide each element is, and how it is drawn in the cells that the layout gives it."""

from __future__ import annotations

from collections.abc import Container, Iterator
from itertools import zip_longest

from plcc.frontend.drawing.layout import Spot, pin_row
from plcc.frontend.ladder.diagram import Element, Pin, Shape
from plcc.frontend.ladder.maze import Port
from plcc.view.ladder.marks import (
    COLUMN,
    ROW,
    Closed,
    Held,
    Mark,
    Named,
    circle,
    columns,
    lines,
    path,
    rectangle,
    words,
    x_of,
)

VALUE_COLUMNS = 9  # kept free for a live value

_HALF = 7  # of a contact's height, and of its width
_ABOVE = 14  # from a wire to the middle of the name over it
_LEAST_COLUMNS = {Shape.CONTACT: 7, Shape.COIL: 11}  # so that most stand in line
_LETTERS = {"": "", "rising": "P", "falling": "N", "set": "S", "reset": "R"}


def width(element: Element, valued: Container[str] = ()) -> int:
    """`valued` names the outputs that need room for a live value; a variable's own is ""."""
    if element.shape is Shape.BLOCK:
        rows = (
            columns(_pin_label(left) + _pin_label(right))
            + VALUE_COLUMNS * (right.name.upper() in valued)
            for left, right in zip_longest(element.inputs, element.outputs, fillvalue=Pin())
        )
        return max(
            max(rows, default=0) + 4, columns(_label(element)) + 3, columns(element.instance)
        )
    if element.shape in _LEAST_COLUMNS:
        return max(columns(_label(element)), _LEAST_COLUMNS[element.shape])
    return max(columns(_label(element)), VALUE_COLUMNS * ("" in valued)) + 2


def ends(element: Element, spot: Spot) -> tuple[float, float]:
    """Where wires meet it, on the left and on the right."""
    left, right = x_of(spot.column), x_of(spot.column + spot.width)
    if element.shape in (Shape.CONTACT, Shape.COIL):
        middle, reach = (left + right) // 2, _HALF + 3 * (element.shape is Shape.COIL)
        return middle - reach, middle + reach
    if element.shape is Shape.VARIABLE:  # its room for a value may be wider than it is
        own = COLUMN * width(element)
        return (left, left + own) if element.inputs else (right - own, right)
    return left, right


def symbol(element: Element, spot: Spot) -> Iterator[Mark]:
    (left, right), y = ends(element, spot), ROW * spot.row
    middle, label = (left + right) / 2, _label(element)
    match element.shape:
        case Shape.BLOCK:
            yield from _block(element, spot)
        case Shape.CONTACT | Shape.COIL:
            yield from _relay(element, left, right, y)
            yield words("name", middle, y - _ABOVE, label)._replace(shows=Named(element))
        case Shape.VARIABLE:
            yield rectangle("tag", left, y - 8, right - left, 16)._replace(shows=Held(element))
            yield words("name", middle, y, label)._replace(shows=Named(element))
            x, anchor = (left + 4, "start") if element.inputs else (right - 4, "end")
            yield words("value", x, y - _ABOVE - 1, "", anchor)._replace(shows=Held(element))
        case Shape.LABEL:
            yield words("label", left, y, label, "start")
        case _:
            yield path("flag", f"M{left} {y - 8}H{right - 6}l6 8l-6 8H{left}z")
            yield words("name", middle - 2, y, label)


def _relay(element: Element, left: float, right: float, y: float) -> Iterator[Mark]:
    top, middle, is_coil = y - _HALF, (left + right) / 2, element.shape is Shape.COIL
    pin = element.inputs[0] if is_coil else element.outputs[0]
    if is_coil:
        arcs = f"M{left + 4} {top}q-8 7 0 14", f"{right - 4} {y + _HALF}q8 -7 0 -14"
        yield path("core", "L".join(arcs) + "z")._replace(shows=Held(element))
        yield path("symbol", "M".join(arcs))._replace(shows=Held(element))
    else:
        yield path("core", f"M{left} {top}H{right}v14H{left}z")._replace(shows=Closed(element))
        yield path("symbol", f"M{left} {top}v14M{right} {top}v14")._replace(shows=Closed(element))
    if letter := _LETTERS[pin.edge or pin.storage]:
        yield words("letter", middle, y - 0.5, letter)
    if pin.negated:
        yield lines("slash", [((middle - 4, y + 5), (middle + 4, y - 5))])


def _block(block: Element, spot: Spot) -> Iterator[Mark]:
    left, right = ends(block, spot)
    middle, head = (left + right) / 2, ROW * pin_row(spot, 0) - 29
    bottom = ROW * (spot.row + spot.height - 2) + 9
    yield rectangle("box", left, head, right - left, bottom - head)
    yield lines("rule", [((left, head + 18), (right, head + 18))])
    yield words("type", middle, head + 9, _label(block))
    if block.instance:
        yield words("name", middle, head - 9, block.instance)
    for index, pin in enumerate(block.inputs):
        y = ROW * pin_row(spot, index)
        yield words("pin", left + 5, y, _pin_label(pin), "start")
        if pin.negated:
            yield circle("not", left - 4, y, 3.5)
    for index, pin in enumerate(block.outputs):
        y, label = ROW * pin_row(spot, index), _pin_label(pin)
        yield words("pin", right - 5, y, label, "end")._replace(shows=Port(block, pin))
        x = right - 5 - COLUMN * (columns(label) + 1)
        yield words("value", x, y, "", "end")._replace(shows=Held(block, pin))
        if pin.negated:
            yield circle("not", right + 4, y, 3.5)


def _label(element: Element) -> str:
    text = element.text
    match element.shape:
        case Shape.JUMP:
            text = f"jump {text}"
        case Shape.RETURN:
            text = "return"
        case Shape.LABEL:
            text += ":"
        case Shape.VARIABLE:
            before, after = (_modifiers(pins) for pins in (element.inputs, element.outputs))
            text = " ".join(filter(None, (before, text, after)))
    return f"{text} #{element.order}" if element.order else text


def _modifiers(pins: list[Pin]) -> str:
    marks = "".join("/" * pin.negated + _LETTERS[pin.edge] + _LETTERS[pin.storage] for pin in pins)
    return marks and f"({marks})"


def _pin_label(pin: Pin) -> str:
    return pin.name + {"": "", "rising": "↑", "falling": "↓"}[pin.edge]
