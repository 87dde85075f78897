"""The elements of an LD or FBD body."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import cast

from plcc.diagnostics import Code, Place, error
from plcc.frontend.ladder.diagram import Diagram, Element, Link, Pin, Shape
from plcc.frontend.plcopen import xml
from plcc.frontend.plcopen.xml import Node
from plcc.frontend.syntax import Instructions, Statements
from plcc.frontend.text.parser import parse_body

_NOT_LOGIC = ("comment", "addData", "documentation")


def read_diagram(nodes: list[Node], place: Place, is_codesys: bool = False) -> Diagram:
    """CODESYS saves no positions, but marks where each network starts."""
    elements: list[Element] = []
    titles = 0
    for node in nodes:
        if xml.tag(node) == "vendorElement":
            titles += _vendor_kind(node) == "networktitle"
        elif xml.tag(node) not in _NOT_LOGIC:
            element = _element(node)
            found = [element]
            if element.shape is Shape.BLOCK:
                for code in xml.vendor_data(node, "stcode"):
                    element.code = cast(Statements, read_code(code, place))
                found += _assigned_outputs(node, element)
            for each in found:
                each.network = (titles or _numbered_network(element)) if is_codesys else 0
            elements += found
    return Diagram(_as_codesys_means(elements) if is_codesys else elements)


def read_code(node: Node, place: Place) -> Statements | Instructions:
    start = place._replace(line=xml.line(node))
    return parse_body(xml.code(node), "il" if xml.tag(node) == "IL" else "st", start)


def _vendor_kind(node: Node) -> str:
    """Only vendor elements that hold no logic are let through."""
    if next(xml.vendor_data(node, "implementationattributes"), None) is not None:
        return "attributes"
    for branch in xml.vendor_data(node, "ldparallelbranch"):  # its wires are drawn as well
        if branch.get("mode") != "seq":
            cause = "a parallel branch that skips its boxes when another branch is TRUE"
            remedy = (
                "choose Toggle Parallel Mode on it in the editor, or enable the box by a contact"
            )
            raise error(
                Code.UNSUPPORTED, Place(line=xml.line(node)), f"{cause} is not supported", remedy
            )
        return "branch"
    kinds = (xml.text(each).strip() for each in xml.vendor_data(node, "fbdelementtype"))
    if (
        kind := next(kinds, xml.text(xml.child(node, "alternativeText")).strip())
    ) != "networktitle":
        raise xml.unsupported(node, f"the vendor's element {kind[:40]!r}")
    return kind


def _numbered_network(element: Element) -> int:
    """In FBD, the number stands above the last ten digits of each id."""
    return int(element.id[:-10]) if element.id[:-10].isdecimal() and len(element.id) < 20 else 0


def _assigned_outputs(node: Node, block: Element) -> Iterator[Element]:
    """A variable that is named at a block's output, with no wire."""
    for output in xml.children(node, "outputVariables", "variable"):
        if text := xml.text(xml.child(output, "connectionPointOut", "expression")).strip():
            pin = Pin(links=[Link(block.id, output.get("formalParameter", "").strip())])
            variable = Element(f"{block.id}.{pin.links[0].pin}", Shape.VARIABLE, text, [pin])
            yield replace(variable, x=block.x, y=block.y, order=block.order, line=xml.line(output))


def _as_codesys_means(elements: list[Element]) -> list[Element]:
    """An empty box is no wire, and a wire that names no pin starts at the block's first."""
    empty = {each.id for each in elements if each.shape is Shape.VARIABLE and not each.text}
    blocks = (each for each in elements if each.shape is Shape.BLOCK and each.outputs)
    outputs = {each.id: [pin.name for pin in each.outputs] for each in blocks}
    assigned = {"", *(each.text for each in elements if each.shape is Shape.COIL)}

    def meant(link: Link) -> Link:
        """The pin may also be given as the variable that is assigned from it."""
        names = outputs.get(link.element, [link.pin])
        return (
            link._replace(pin=names[0]) if link.pin not in names and link.pin in assigned else link
        )

    for pin in (pin for element in elements for pin in element.inputs):
        pin.links = [meant(link) for link in pin.links if link.element not in empty]
    return [each for each in elements if each.id not in empty]


def _element(node: Node) -> Element:
    element = _shape(node, xml.required(node, "localId"))
    element.line, element.order = xml.line(node), int(read_number(node, "executionOrderId"))
    if (position := xml.child(node, "position")) is not None:
        element.x, element.y = read_number(position, "x"), read_number(position, "y")
    return element


def _shape(node: Node, id: str) -> Element:
    def text(name: str) -> str:
        return xml.text(xml.child(node, name)).strip()

    def plain_input() -> list[Pin]:
        return [Pin(links=read_links(node))]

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
            raise xml.unsupported(node, f"<{other}> in a diagram")


def _block(node: Node, id: str) -> Element:
    block = Element(id, Shape.BLOCK, xml.required(node, "typeName"))
    block.instance = node.get("instanceName", "").strip()
    block.inputs += map(_input, xml.children(node, "inputVariables", "variable"))
    block.outputs += map(_output, xml.children(node, "outputVariables", "variable"))
    for variable in xml.children(node, "inOutVariables", "variable"):
        block.inputs.append(_input(variable))
        block.outputs.append(Pin(block.inputs[-1].name, in_out=True))
    if any(xml.text(each).strip() == "operator" for each in xml.vendor_data(node, "fbdcalltype")):
        for pin in (*block.inputs, *block.outputs):  # CODESYS calls them In1, In2, Out1
            pin.by_position = pin.name.upper() not in ("EN", "ENO")
    return block


def _input(node: Node, suffix: str = "") -> Pin:
    pin = _output(node, suffix)
    pin.links = read_links(node)
    return pin


def _output(node: Node, suffix: str = "") -> Pin:
    return Pin(
        node.get("formalParameter", "").strip(),
        negated=xml.flag(node, "negated" + suffix),
        edge=xml.choice(node, "edge" + suffix, ("none", "rising", "falling")).replace("none", ""),
        storage=xml.choice(node, "storage" + suffix, ("none", "set", "reset")).replace("none", ""),
    )


def read_links(node: Node) -> list[Link]:
    links = []
    for part in xml.children(node, "connectionPointIn", "*"):
        if xml.tag(part) == "connection":
            source = xml.required(part, "refLocalId")
            links.append(Link(source, part.get("formalParameter", "").strip()))
        elif xml.tag(part) == "expression" and xml.text(part).strip():
            raise xml.malformed(part, "feeds an input without a wire")
    return links


def read_number(node: Node, name: str) -> float:
    try:
        if math.isfinite(number := float(node.get(name) or 0)):
            return number
    except ValueError:
        pass
    raise xml.malformed(node, f'has {name}="{node.get(name)}", which is not a number')
