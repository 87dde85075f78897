"""Finds the boxes of functions and blocks in a drawing, and reads their pins."""

from __future__ import annotations

import re
from collections import defaultdict
from typing import NamedTuple

from plcc.frontend.check.functions import STANDARD
from plcc.frontend.drawing.sheet import Cell, Sheet, characters
from plcc.frontend.drawing.symbols import NAME, Kind, Token, set_text
from plcc.frontend.ladder.diagram import Element, Pin, Shape

SIDES = {"|": "", ">": "rising", "<": "falling"}
TOP_OFFSET = 0.5  # a box starts in the middle of its top row, and other symbols fill theirs

_TOP = re.compile(rf"(?<![-+])\+-++(?: ?({NAME}) ?-++)?\+(?![-+])")
_TYPE_ROW = re.compile(r" *+(?:(\w++) ++(?=\S++ ++\w))?(\S++(?: \{[0-9]+\})?) *+(?(1)\w++ *+)")
_PIN_ROW = re.compile(rf" *+(?:({NAME})[ -]*+({NAME})?)? *+")
_OPERATORS = {"+": "ADD", "-": "SUB", "*": "MUL", "/": "DIV", "&": "AND", ">=1": "OR", ":=": "MOVE"}
_OPERATORS |= {"=": "EQ", "<>": "NE", "<": "LT", ">": "GT", "<=": "LE", ">=": "GE"}


class Outline(NamedTuple):
    top: int
    bottom: int
    left: int
    right: int


def find_boxes(sheet: Sheet) -> dict[int, list[Token]]:
    """By row, a token for each box that the row cuts through."""
    slices: dict[int, list[Token]] = defaultdict(list)
    covered: dict[int, set[int]] = defaultdict(set)
    for row, line in enumerate(sheet.rows):
        for top in _TOP.finditer(line):
            if top.start() not in covered[row] and (box := _outline(sheet, row, top)):
                for token in _read_box(sheet, box, characters(top[1] or "")):
                    slices[token.at.row].append(token)
                    covered[token.at.row].update(range(token.at.column, token.end))
    sheet.raise_faults()
    return {row: sorted(tokens, key=lambda token: token.at) for row, tokens in slices.items()}


def pair_in_outs(block: Element) -> None:
    """A name on both sides is a VAR_IN_OUT. Those come last, as they do in PLCopen XML."""
    shared = {pin.name.upper() for pin in block.inputs}
    shared &= {pin.name.upper() for pin in block.outputs}
    block.inputs.sort(key=lambda pin: pin.name.upper() in shared)
    places = {pin.name.upper(): n for n, pin in enumerate(block.inputs)}
    block.outputs.sort(key=lambda pin: places.get(pin.name.upper(), -1))
    for pin in block.outputs:
        pin.in_out = pin.name.upper() in shared


def _outline(sheet: Sheet, row: int, top: re.Match[str]) -> Outline | None:
    """None if the edge turns out to be a wire."""
    left, right, bottom = top.start(), top.end() - 1, row + 1
    while sheet.at(bottom, left) in SIDES and sheet.at(bottom, right) in SIDES:
        bottom += 1
    edge = sheet.rows[bottom][left : right + 1] if bottom < len(sheet.rows) else ""
    if bottom > row + 1 and edge == f"+{'-' * (right - left - 1)}+":
        wired = "-" in (sheet.at(bottom, left - 1), sheet.at(bottom, right + 1))
        return None if wired else Outline(row, bottom, left, right)
    broken = [column for column in (left, right) if sheet.at(bottom, column) not in "+|<>"]
    if broken and not {sheet.at(row - 1, left), sheet.at(row - 1, right)} & {"+", "|"}:
        cause = f"the box that starts in line {sheet.line(row)} has a gap in its outline"
        remedy = "keep its sides under its corners, and close it with +---+"
        sheet.fault(Cell(min(bottom, len(sheet.rows) - 1), broken[0]), cause, remedy)
    return None


def _read_box(sheet: Sheet, box: Outline, type: str) -> list[Token]:
    block = Element(f"{box.top}:{box.left}", Shape.BLOCK, type, x=box.left, y=box.top + TOP_OFFSET)
    tokens = [
        Token(Kind.SYMBOL, Cell(row, box.left), box.right + 1, element=block)
        for row in range(box.top, box.bottom + 1)
    ]
    for token in tokens[1:-1]:
        inside = sheet.rows[token.at.row][box.left + 1 : box.right]
        if not block.text and (found := _TYPE_ROW.fullmatch(inside)):
            set_text(block, found[2])
            inside = inside[: found.start(2)] + " " * len(found[2]) + inside[found.end(2) :]
        _read_pins(sheet, token, inside)
        block.inputs += filter(None, [token.input])
        block.outputs += filter(None, [token.output])
    block.text = _OPERATORS.get(block.text, block.text)
    if block.text:
        _name_pins(sheet, block, tokens[0].at)
        pair_in_outs(block)
    else:
        sheet.fault(tokens[0].at, "a box has no type", "write it alone in the box's first row")
    return tokens


def _read_pins(sheet: Sheet, token: Token, inside: str) -> None:
    row, left, right = token.at.row, token.at.column, token.end - 1
    found = _PIN_ROW.fullmatch(inside)
    if not found:
        cause = "a row of a box holds something other than an input's name and an output's"
        return sheet.fault(token.at, cause, "write values outside, wired to the pin: 5--|PV")
    input, output = _side(sheet, row, left, -1), _side(sheet, row, right, 1)
    names = [characters(name or "") for name in found.groups()]
    if names[0] and not names[1]:
        before, after = found.start(1), len(inside) - found.end(1)
        if max(before, after) <= 1 and bool(input) != bool(output):
            before, after = int(not input), int(not output)
        if before == after or min(before, after) > 2:
            cause = f"pin {names[0]} could belong to either side of its box"
            return sheet.fault(Cell(row, left + 1 + before), cause, "move it up to its side")
        if after < before:
            names.reverse()
    token.input = input or (Pin(edge=SIDES[sheet.at(row, left)]) if names[0] else None)
    token.output = output or (Pin(edge=SIDES[sheet.at(row, right)]) if names[1] else None)
    for pin, name in zip((token.input, token.output), names, strict=True):
        if pin:
            pin.name = name
    token.at = Cell(row, left - bool(input and input.negated))
    token.end += bool(output and output.negated)


def _side(sheet: Sheet, row: int, column: int, outwards: int) -> Pin | None:
    """The pin that a wire meets here, with the marks on the box's side."""
    negated = sheet.at(row, column + outwards) in "oO"
    if sheet.at(row, column + outwards * (1 + negated)) != "-":
        return None
    return Pin(negated=negated, edge=SIDES[sheet.at(row, column)])


def _name_pins(sheet: Sheet, block: Element, at: Cell) -> None:
    """The standard leaves the names off the pins of standard functions."""
    operands = [pin for pin in block.inputs if pin.name.upper() != "EN"]
    if any(not pin.name for pin in operands):
        names = standard_pins(block.text, len(operands))
        if len(names) != len(operands) or any(pin.name for pin in operands):
            cause = f"a wire meets the {block} where it has no pin"
            return sheet.fault(at, cause, "write each input's name in the row of its wire")
        for pin, name in zip(operands, names, strict=True):
            pin.name = name
    for pin in block.outputs:
        pin.name = pin.name or "OUT"
    for pins in (block.inputs, block.outputs):
        if len({pin.name.upper() for pin in pins}) < len(pins):
            sheet.fault(at, f"the {block} has the same pin twice", "give each pin its own name")


def standard_pins(type: str, count: int) -> list[str]:
    function = STANDARD.get(type.upper())
    names = list(function.pins) if function else ["IN"]
    while function and function.extensible and len(names) < count:
        names.append(f"IN{int(names[-1].removeprefix('IN')) + 1}")
    return names
