"""The elements of an LD or FBD body."""

from __future__ import annotations

import math

from plcc.diagnostics import Code, Place, error
from plcc.frontend.ladder.diagram import Diagram, Element, Link, Pin, Shape
from plcc.frontend.plcopen import xml
from plcc.frontend.plcopen.xml import Node

_NOT_LOGIC = ("comment", "addData", "documentation")


def read_diagram(body: Node) -> Diagram:
    return Diagram([_element(node) for node in body if xml.tag(node) not in _NOT_LOGIC])


def _element(node: Node) -> Element:
    element = _shape(node, xml.required(node, "localId"))
    element.line, element.order = xml.line(node), int(_number(node, "executionOrderId"))
    if (position := xml.child(node, "position")) is not None:
        element.x, element.y = _number(position, "x"), _number(position, "y")
    return element


def _shape(node: Node, id: str) -> Element:
    def text(name: str) -> str:
        return xml.text(xml.child(node, name)).strip()

    def plain_input() -> list[Pin]:
        return [Pin(links=_links(node))]

    match xml.tag(node):
        case "leftPowerRail":
            return Element(id, Shape.LEFT_RAIL)
        case "rightPowerRail":
            return Element(id, Shape.RIGHT_RAIL)
        case "contact":
            return Element(id, Shape.CONTACT, text("variable"), plain_input(), [_output(node)])
        case "coil":
            return Element(id, Shape.COIL, text("variable"), [_input(node)], [Pin()])
        case "inVariable":
            return Element(id, Shape.VARIABLE, text("expression"), [], [_output(node)])
        case "outVariable":
            return Element(id, Shape.VARIABLE, text("expression"), [_input(node)])
        case "inOutVariable":
            pins = [_input(node, "In")], [_output(node, "Out")]
            return Element(id, Shape.VARIABLE, text("expression"), *pins)
        case "block":
            return _block(node, id)
        case "connector":
            return Element(id, Shape.CONNECTOR, xml.required(node, "name"), plain_input(), [Pin()])
        case "continuation":
            return Element(id, Shape.CONTINUATION, xml.required(node, "name"), [Pin()], [Pin()])
        case "label":
            return Element(id, Shape.LABEL, xml.required(node, "label"))
        case "jump":
            return Element(id, Shape.JUMP, xml.required(node, "label"), plain_input())
        case "return":
            return Element(id, Shape.RETURN, "", plain_input())
        case other:
            cause, remedy = f"a diagram cannot hold <{other}>", "redraw it with standard elements"
            raise error(Code.UNSUPPORTED, Place(line=xml.line(node)), cause, remedy)


def _block(node: Node, id: str) -> Element:
    block = Element(id, Shape.BLOCK, xml.required(node, "typeName"))
    block.instance = node.get("instanceName", "").strip()
    block.inputs += map(_input, xml.children(node, "inputVariables", "variable"))
    block.outputs += map(_output, xml.children(node, "outputVariables", "variable"))
    for variable in xml.children(node, "inOutVariables", "variable"):
        block.inputs.append(_input(variable))
        block.outputs.append(Pin(block.inputs[-1].name, in_out=True))
    for assigned in xml.children(node, "*", "variable", "connectionPointOut", "expression"):
        if xml.text(assigned).strip():
            raise xml.malformed(assigned, "assigns a block's output without a wire")
    return block


def _input(node: Node, suffix: str = "") -> Pin:
    pin = _output(node, suffix)
    pin.links = _links(node)
    return pin


def _output(node: Node, suffix: str = "") -> Pin:
    return Pin(
        node.get("formalParameter", "").strip(),
        negated=xml.flag(node, "negated" + suffix),
        edge=xml.choice(node, "edge" + suffix, ("none", "rising", "falling")).replace("none", ""),
        storage=xml.choice(node, "storage" + suffix, ("none", "set", "reset")).replace("none", ""),
    )


def _links(node: Node) -> list[Link]:
    links = []
    for part in xml.children(node, "connectionPointIn", "*"):
        if xml.tag(part) == "connection":
            source = xml.required(part, "refLocalId")
            links.append(Link(source, part.get("formalParameter", "").strip()))
        elif xml.tag(part) == "expression" and xml.text(part).strip():
            raise xml.malformed(part, "feeds an input without a wire")
    return links


def _number(node: Node, name: str) -> float:
    try:
        if math.isfinite(number := float(node.get(name) or 0)):
            return number
    except ValueError:
        pass
    raise xml.malformed(node, f'has {name}="{node.get(name)}", which is not a number')
