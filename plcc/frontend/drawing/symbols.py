"""Splits a row of a drawing into wires, symbols and text."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto

from plcc.frontend.drawing.sheet import Cell, characters
from plcc.frontend.ladder.diagram import Element, Pin, Shape


class Kind(Enum):
    DASHES = auto()
    PLUS = auto()
    BAR = auto()
    TEXT = auto()
    SYMBOL = auto()  # an element, or one row of a box


@dataclass(eq=False, slots=True)
class Token:
    kind: Kind
    at: Cell
    end: int
    text: str = ""
    element: Element | None = None
    input: Pin | None = None  # what a wire on its left goes into
    output: Pin | None = None


# A mark, and the attribute of a pin that it sets.
MARKS: dict[str, tuple[str, str | bool]] = {
    "/": ("negated", True),
    "P": ("edge", "rising"),
    "N": ("edge", "falling"),
    "S": ("storage", "set"),
    "R": ("storage", "reset"),
}
NAME = r"[^\W\d][\w\0]*+"
PATH = re.compile(rf"(?:{NAME}|%\w++)(?:\.[\w\0]++|\[(?:[^\[\]]|\[[^\[\]]*+\])*+\])*+")

_STRING = r"""'(?:\$.|[^'$])*+'?|"(?:\$.|[^"$])*+"?"""
_WORD = rf"(?:{_STRING}|[^ |+-])++"
_TOKEN = re.compile(
    rf"""
      (?<=-) \| (?:(?P<contact_mark>[/PN]) \| (?!-))?
        (?P<contact>(?!-) (?:{_STRING}|(?!--)[^|])++) (?<!-) \| (?=-)
    | (?<=-) \( (?:(?P<coil_mark>[/PNSR]) \) (?=[ ]*+[%\w][^()|-]*+\)))?
        (?P<coil>(?:[^()|]|\([^()|]*+\))*+) \)
    | \[ (?P<store_mark>[/PNSR])? := (?P<store>(?:[^\[\]]|\[[^\[\]]*+\])++) \]
    | >> [ ]? (?P<jump>{NAME} (?:[ ]\{{[0-9]+\}})?)
    | < [ ]? RETURN (?P<return>(?:[ ]\{{[0-9]+\}})?) [ ]? >
    | > [ ]? (?P<connector>{NAME}) [ ]? >
    | (?P<TEXT>(?:(?<![^ ])-)? {_WORD} (?:(?:[ ][-+][ ]-|[ ]?[-+][ ]?|[ ]) {_WORD})*+)
    | (?P<DASHES>-++) | (?P<PLUS>\+) | (?P<BAR>\|)
    """,
    re.VERBOSE | re.IGNORECASE,
)
_ORDER = re.compile(r"\{([0-9]{1,18})\}$")


def split_row(line: str, row: int, start: int, end: int) -> Iterator[Token]:
    for found in _TOKEN.finditer(line, start, end):
        group = found.lastgroup or ""
        token = Token(Kind.SYMBOL, Cell(row, found.start()), found.end(), found[0])
        if group in Kind.__members__:
            token.kind = Kind[group]
        else:
            _read_symbol(token, group, found)
        yield token


def become(token: Token, shape: Shape, text: str, takes: bool, gives: bool) -> Element:
    """Makes `token` an element, with a pin on the sides that it has."""
    element = Element(f"{token.at.row}:{token.at.column}", shape, y=token.at.row, x=token.at.column)
    set_text(element, text)
    token.kind, token.element = Kind.SYMBOL, element
    token.input, token.output = Pin() if takes else None, Pin() if gives else None
    element.inputs += filter(None, [token.input])
    element.outputs += filter(None, [token.output])
    return element


def set_text(element: Element, text: str) -> None:
    """`{3}` at the end is the element's place in the order of evaluation."""
    text = characters(text).strip()
    if order := _ORDER.search(text):
        text, element.order = text[: order.start()].strip(), int(order[1])
    element.text = text


def mark(pin: Pin, sign: str) -> None:
    if sign:
        setattr(pin, *MARKS[sign.upper()])


def _read_symbol(token: Token, group: str, found: re.Match[str]) -> None:
    text = found[group]
    match group:
        case "contact":
            sign, text = _marked(found["contact_mark"], text, "/PN")
            mark(become(token, Shape.CONTACT, text, True, True).outputs[0], sign)
        case "coil":
            sign, text = _marked(found["coil_mark"], text, "/PNSR")
            mark(become(token, Shape.COIL, text, True, True).inputs[0], sign)
        case "store":
            gives = found.string.startswith("-", token.end)
            mark(become(token, Shape.VARIABLE, text, True, gives).inputs[0], found["store_mark"])
        case "connector" if found.string.endswith("-", 0, token.at.column):
            become(token, Shape.CONNECTOR, text, True, False).outputs.append(Pin())
        case "connector":
            become(token, Shape.CONTINUATION, text, False, True).inputs.append(Pin())
        case _:
            become(token, Shape(group), text, True, False)


def _marked(sign: str | None, inside: str, signs: str) -> tuple[str, str]:
    """`(S)` and `(S Motor)` set. `( S )` is the coil of a variable S."""
    text = inside.strip()
    if sign:
        return sign, text
    if len(inside) == 1 and inside.upper() in signs:
        return inside, ""
    if text.startswith("/"):
        return "/", text[1:]
    first, _, rest = text.partition(" ")
    if len(first) == 1 and first.upper() in signs and PATH.fullmatch(_ORDER.sub("", rest).strip()):
        return first, rest
    return "", text
