"""How each element is typed. A layout takes its sizes from here."""

from __future__ import annotations

from plcc.frontend.drawing.boxes import SIDES
from plcc.frontend.drawing.sheet import cells
from plcc.frontend.drawing.symbols import MARKS
from plcc.frontend.ladder.diagram import Element, Pin, Shape

HEAD_ROWS = 2  # of a box: its top edge and its type
PITCH = 2  # rows from one pin, or one branch, to the next

_SIDE = {edge: side for side, edge in SIDES.items()}


def symbol(element: Element) -> str:
    """The cells of anything but a block."""
    text = _title(element)
    sign = _sign(element.inputs[0]) if element.inputs else ""
    match element.shape:
        case Shape.CONTACT:
            sign = _sign(element.outputs[0])
            return f"|{sign}| {text} |" if sign else f"| {text} |"
        case Shape.COIL:
            return f"({sign} {text} )"
        case Shape.VARIABLE if sign or (element.inputs and element.outputs):
            return f"[{sign}:= {text} ]"
        case Shape.CONNECTOR | Shape.CONTINUATION:
            return f">{text}>"
        case Shape.JUMP:
            return f">>{text}"
        case Shape.RETURN:
            return f"<RETURN{text}>"
        case Shape.LABEL:
            return f"{text}:"
        case _:
            return text


def box(block: Element) -> list[str]:
    """The rows of a block, from its top edge to its bottom edge."""
    count = max(len(block.inputs), len(block.outputs), 1)
    inputs, outputs = (
        [*pins, *[Pin()] * (count - len(pins))] for pins in (block.inputs, block.outputs)
    )
    names = [(cells(a.name), cells(b.name)) for a, b in zip(inputs, outputs, strict=True)]
    widest = max(len(left + right) for left, right in names)
    width = max(widest + 3, len(_title(block)) + 2, len(cells(block.instance)) - 2)
    edge, blank = f"+{'-' * width}+", f"|{'':{width}}|"
    rows = [edge, f"|{_title(block):^{width}}|"]
    for input, output, (left, right) in zip(inputs, outputs, names, strict=True):
        rows += f"{_SIDE[input.edge]}{left}{right:>{width - len(left)}}{_SIDE[output.edge]}", blank
    return [*rows[:-1], edge]


def _title(element: Element) -> str:
    return cells(element.text) + (f" {{{element.order}}}" if element.order else "")


def _sign(pin: Pin) -> str:
    return next((sign for sign, (name, value) in MARKS.items() if getattr(pin, name) == value), "")
