"""A diagram as it was drawn: elements, and the wires that come into them."""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import Enum
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from plcc.frontend.syntax import Statements


class Shape(Enum):
    LEFT_RAIL = "left rail"
    RIGHT_RAIL = "right rail"
    CONTACT = "contact"
    COIL = "coil"
    BLOCK = "block"
    VARIABLE = "variable"  # read if it has an output, written if it has an input
    CONNECTOR = "connector"
    CONTINUATION = "continuation"
    LABEL = "label"
    JUMP = "jump"
    RETURN = "return"


class Link(NamedTuple):
    """A wire's left end."""

    element: str  # its id
    pin: str = ""


@dataclass(eq=False, slots=True)
class Pin:
    """A contact's modifiers are on its output, and a coil's on its input."""

    name: str = ""
    links: list[Link] = field(default_factory=list)
    negated: bool = False
    edge: str = ""  # rising or falling
    storage: str = ""  # set or reset
    in_out: bool = False
    by_position: bool = False


@dataclass(eq=False, slots=True)
class Element:
    id: str
    shape: Shape
    text: str = ""  # the variable, the block's type, or the label
    inputs: list[Pin] = field(default_factory=list)
    outputs: list[Pin] = field(default_factory=list)
    instance: str = ""
    x: float = 0
    y: float = 0
    order: int = 0  # the executionOrderId
    line: int = 0
    network: int = 0  # its number, where the editor keeps networks and not positions
    code: Statements | None = None  # what an EXECUTE box runs
    title: str = ""  # what messages call an element that the user did not draw

    def __str__(self) -> str:
        return self.title or f"{self.shape.value} {self.instance or self.text}".strip()


class Sketch(NamedTuple):
    """An element as a diagnostic quotes it."""

    element: Element

    def __str__(self) -> str:
        element = self.element
        if element.title:
            return f"--[ {element.title} ]"
        if element.shape not in (Shape.CONTACT, Shape.COIL):
            return (
                f"--[ {' : '.join(filter(None, (element.instance, element.text))) or element} ]--"
            )
        is_coil = element.shape is Shape.COIL
        pin = element.inputs[0] if is_coil else element.outputs[0]
        mark = "/" * pin.negated + _MARKS[pin.edge] + _MARKS[pin.storage]
        left, right = "()" if is_coil else "||"
        return f"--{left}{mark and mark + '|' * (not is_coil)} {element.text} {right}--"


_MARKS = {"": "", "rising": "P", "falling": "N", "set": "S", "reset": "R"}


class Diagram(NamedTuple):
    elements: list[Element]  # in file order
