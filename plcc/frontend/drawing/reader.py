"""Reads a drawing into a diagram: its boxes, symbols, names and wires, in that order."""

from __future__ import annotations

import re
from bisect import bisect_right
from itertools import pairwise

from plcc.diagnostics import Place, PlccError
from plcc.frontend.drawing.boxes import find_boxes
from plcc.frontend.drawing.sheet import Cell, Sheet, characters
from plcc.frontend.drawing.symbols import NAME, PATH, Kind, Token, become, set_text, split_row
from plcc.frontend.drawing.wires import RAIL, connect
from plcc.frontend.ladder.diagram import Diagram, Element, Shape
from plcc.frontend.text.parser import parse_expression

Row = list[Token]

_LABEL = re.compile(rf"[ |]*+({NAME}(?: \{{[0-9]+\}})?) ?:[ |]*+")
_NAMED_ABOVE = (Shape.CONTACT, Shape.COIL)


def read_drawing(text: str, start: Place) -> Diagram:
    """`text` has its comments blanked out, and begins at `start`."""
    sheet = Sheet(text, start)
    boxes = find_boxes(sheet)
    rows = [_split(sheet, row, boxes.get(row, [])) for row in range(len(sheet.rows))]
    for row in rows:
        _find_variables(sheet, row)
    sheet.raise_faults()
    _take_names_from_above(sheet, rows)
    sheet.raise_faults()
    first: dict[Element, Token] = {}
    for token in (token for row in rows for token in row):
        if token.element and first.setdefault(token.element, token) is token:
            token.element.line = sheet.line(token.at.row)
            _check_text(sheet, token.element, token.at)
    connect(sheet, [[token for token in row if _conducts(token)] for row in rows])
    return Diagram([Element(RAIL.element, Shape.LEFT_RAIL), *first])


def _conducts(token: Token) -> bool:
    return not (token.element and token.element.shape is Shape.LABEL)


def _split(sheet: Sheet, row: int, boxes: Row) -> Row:
    line, tokens, start = sheet.rows[row], [], 0
    for box in boxes:
        tokens += [*split_row(line, row, start, box.at.column), box]
        start = box.end
    if not boxes and (found := _LABEL.fullmatch(line)):
        label = Token(Kind.TEXT, Cell(row, found.start(1)), found.end(1))
        become(label, Shape.LABEL, found[1], False, False)
        return [label]
    return [*tokens, *split_row(line, row, start, len(line))]


def _find_variables(sheet: Sheet, row: Row) -> None:
    """Text at a wire's start is read, and text at its end is written. A space may part them."""
    for index, token in enumerate(row):
        if token.kind is not Kind.TEXT:
            continue
        before = row[index - 1] if index else token
        after = row[index + 1] if index + 1 < len(row) else token
        takes = before.kind is Kind.DASHES and token.at.column - before.end <= 1
        gives = after.kind is Kind.DASHES and after.at.column - token.end <= 1
        text = characters(token.text)
        if takes and gives:
            remedy = "write a contact as --| X |-- and a coil as --( X )--"
            sheet.fault(token.at, f"`{text}` stands in a wire, but is no symbol", remedy)
        elif takes or gives:
            variable = become(token, Shape.VARIABLE, text, takes, gives)
            if takes and not PATH.fullmatch(variable.text):
                cause = f"a wire ends at `{text}`, which is neither a variable nor a symbol"
                sheet.fault(token.at, cause, "end it with ( Coil ), >>Label, <RETURN> or a name")
            elif takes:
                token.at = token.at._replace(column=before.end)
            else:
                token.end = after.at.column


def _take_names_from_above(sheet: Sheet, rows: list[Row]) -> None:
    used: set[Token] = set()
    for above, row in pairwise([[], *rows]):
        texts = [token for token in above if token.kind is Kind.TEXT]
        ends = [text.end for text in texts]
        for token in row:
            if not (element := token.element) or not _is_named_above(element, token):
                continue
            first = bisect_right(ends, token.at.column)
            names = [text for text in texts[first : first + 2] if text.at.column < token.end]
            if len(names) > 1 or used.intersection(names):
                cause = f"it is not clear which name belongs to this {element.shape.value}"
                sheet.fault(token.at, cause, "put one name above it, and above nothing else")
            elif names and element.shape is Shape.BLOCK:
                element.instance = characters(names[0].text)
            elif names:
                set_text(element, names[0].text)
            elif element.shape is not Shape.BLOCK:
                remedy = "write its variable inside it, or in the line right above it"
                sheet.fault(token.at, f"the {element} `{token.text}` has no variable", remedy)
            used.update(names)
    for row in rows:
        for token in row:
            if token.kind is Kind.TEXT and token not in used:
                cause = f"`{characters(token.text)[:40]}` belongs to nothing"
                remedy = (
                    "put it right above a symbol that has no name, wire it, or make it a comment"
                )
                sheet.fault(token.at, cause, remedy)
        row[:] = (token for token in row if token.kind is not Kind.TEXT)


def _is_named_above(element: Element, token: Token) -> bool:
    if element.shape is Shape.BLOCK:
        return token.at.row == int(element.y)
    return element.shape in _NAMED_ABOVE and not element.text


def _check_text(sheet: Sheet, element: Element, at: Cell) -> None:
    """The compiler would find these too, but could not give the column."""
    if element.shape in (*_NAMED_ABOVE, Shape.VARIABLE) or element.instance:
        try:
            parse_expression(element.instance or element.text)
        except PlccError as failure:
            found = failure.diagnostics[0]
            sheet.fault(at, found.cause, found.remedy, found.code)
