"""Types laid-out rungs as the lines of a drawing."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise

from plcc.frontend.drawing.layout import Picture, pin_row
from plcc.frontend.drawing.sheet import cells, characters
from plcc.frontend.drawing.spelling import box, symbol
from plcc.frontend.ladder.diagram import Shape


def typeset(pictures: list[Picture]) -> Iterator[str]:
    for picture in pictures:
        yield ""
        for note in picture.notes:
            yield from comment_lines(note)
        yield from _rung(picture)


def comment_lines(text: str) -> list[str]:
    return [f"// {line}".rstrip() for line in text.strip().splitlines()]


def _rung(picture: Picture) -> list[str]:
    if labels := [element for element in picture.spots if element.shape is Shape.LABEL]:
        return [characters(symbol(label)) for label in labels]
    right_rail = "|" if picture.last_coils else " "
    grid = [["|", *" " * (picture.width - 1), right_rail] for _ in range(picture.height)]

    def write(row: int, column: int, text: str) -> None:
        grid[row][column : column + len(text)] = text

    for coil in picture.last_coils:
        spot = picture.spots[coil]
        write(spot.row, spot.column, "-" * (picture.width - spot.column))
    stretches = {stretch for route in picture.routes for stretch in pairwise(route.corners)}
    for start, end in stretches:
        write(start.row, start.column + 1, "-" * (end.column - start.column - 1))
    for start, end in stretches:
        for row in range(min(start.row, end.row) + 1, max(start.row, end.row)):
            write(row, start.column, "|")
    for route in picture.routes:
        for corner in route.corners[1:-1]:
            write(*corner, "+")
    for element, spot in picture.spots.items():
        if element.shape is not Shape.BLOCK:
            write(spot.row, spot.column, symbol(element))
            continue
        for row, text in enumerate(box(element), spot.row):
            write(row, spot.column, text)
        if element.instance:
            write(spot.row - 1, spot.column, cells(element.instance).center(spot.width))
        for pins, column, outwards in (
            (element.inputs, spot.column - 1, -1),
            (element.outputs, spot.column + spot.width, 1),
        ):
            for index, pin in enumerate(pins):
                if pin.negated and grid[pin_row(spot, index)][column + outwards] == "-":
                    write(pin_row(spot, index), column, "o")
    return [characters("".join(row)).rstrip() for row in grid]
