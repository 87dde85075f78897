"""Variables, data types and their initial values."""

from __future__ import annotations

import re
from collections.abc import Iterator

from plcc.frontend import syntax as s
from plcc.frontend.plcopen import xml
from plcc.frontend.plcopen.xml import Node
from plcc.frontend.report import Report
from plcc.frontend.text.parser import parse_expression
from plcc.il.types import Section

_CLOCK_TIME = re.compile(r"([0-9]+):([0-9]+):([0-9.]+)")
_ISO_DURATION = re.compile(r"P([0-9]+D)?T?((?:[0-9.]+[HMS])*)")
SECTIONS = {
    "inputVars": Section.INPUT,
    "outputVars": Section.OUTPUT,
    "inOutVars": Section.IN_OUT,
    "localVars": Section.VAR,
    "tempVars": Section.TEMP,
    "externalVars": Section.EXTERNAL,
    "globalVars": Section.GLOBAL,
}


def read_variables(group: Node, report: Report) -> Iterator[s.Declaration]:
    for node in xml.children(group, "variable"):
        with report.at(report.place._replace(line=xml.line(node))):
            if xml.tag(group) not in SECTIONS:
                raise xml.unsupported(group, f"<{xml.tag(group)}>")
            yield read_declaration(node)._replace(
                section=SECTIONS[xml.tag(group)],
                constant=xml.flag(group, "constant"),
                retain=_retain(group),
            )


def _retain(group: Node) -> bool | None:
    retain = xml.flag(group, "retain") or xml.flag(group, "persistent")
    return retain if retain or xml.flag(group, "nonretain") else None


def read_declaration(node: Node, type_tag: str = "type") -> s.Declaration:
    type = xml.child(node, type_tag)
    if type is None:
        raise xml.malformed(node, f"has no <{type_tag}>")
    name, address = xml.required(node, "name"), node.get("address", "").strip()
    spec, value = read_type(type), xml.child(node, "initialValue", "*")
    family = spec.family if isinstance(spec, s.StringOf) else spec
    text = "" if value is None else value.get("value", "")
    if family in ("STRING", "WSTRING") and text and text[0] not in "'\"":
        return s.Declaration(xml.line(node), name, spec, s.Constant(text, str(family)), address)
    return s.Declaration(xml.line(node), name, spec, _initial(value), address)


def read_type(holder: Node | None) -> s.TypeSpec:
    node = None if holder is None else xml.child(holder, "*")
    if node is None:
        return s.Unsupported("a variable with no type")
    match xml.tag(node):
        case "derived":
            return xml.required(node, "name")
        case "array":
            bounds = [_range(dimension) for dimension in xml.children(node, "dimension")]
            return s.ArrayOf(bounds, read_type(xml.child(node, "baseType")))
        case "struct":
            return s.StructOf(
                [read_declaration(member) for member in xml.children(node, "variable")]
            )
        case "enum":
            values = xml.children(node, "values", "value")
            base = xml.child(node, "baseType", "*")
            named = [
                (xml.required(value, "name"), read_expression(value, "value")) for value in values
            ]
            return s.EnumerationOf("INT" if base is None else xml.tag(base), named)
        case "subrangeSigned" | "subrangeUnsigned":
            base, limits = xml.child(node, "baseType", "*"), xml.child(node, "range")
            if base is None or limits is None:
                raise xml.malformed(node, "lacks its range or its base type")
            return s.SubrangeOf(xml.tag(base), _range(limits))
        case "string" | "wstring" as family if length := read_expression(node, "length"):
            return s.StringOf(family.upper(), length)
        case name:
            return name.upper()


def _range(node: Node) -> s.Range:
    return s.Range(*(parse_expression(xml.required(node, end)) for end in ("lower", "upper")))


def _initial(node: Node | None) -> s.Initial | None:
    if node is None:
        return None
    values = [(value, _initial(xml.child(value, "*"))) for value in xml.children(node, "value")]
    match xml.tag(node):
        case "simpleValue":
            return read_expression(node, "value")
        case "arrayValue":
            once = s.Constant(1)
            return s.ArrayValue(
                [(read_expression(v, "repetitionValue") or once, i) for v, i in values]
            )
        case "structValue":
            return s.StructValue([(xml.required(v, "member"), i) for v, i in values if i])
        case _:
            raise xml.malformed(node, "is not an initial value")


def read_expression(node: Node, name: str) -> s.Expression | None:
    text = node.get(name, "").strip()
    return parse_expression(text) if text else None


def read_duration(text: str) -> s.Expression:
    """Durations are also saved as `00:00:00.1`, `PT0.1S` and `100ms`."""
    if clock := _CLOCK_TIME.fullmatch(text):
        text = "{}h{}m{}s".format(*clock.groups())
    elif (iso := _ISO_DURATION.fullmatch(text)) and any(iso.groups()):
        text = "".join(iso.groups(""))
    return parse_expression(f"T#{text}" if text[0].isdigit() else text)
