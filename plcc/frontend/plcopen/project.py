"""A PLCopen project's types, POUs and configuration."""

from __future__ import annotations

import re
from collections.abc import Iterator

from plcc.diagnostics import Code, Place, PlccError, error
from plcc.frontend import syntax as s
from plcc.frontend.plcopen import xml
from plcc.frontend.plcopen.diagrams import read_diagram
from plcc.frontend.plcopen.xml import Node
from plcc.frontend.report import Report, problem
from plcc.frontend.text.parser import parse_body, parse_expression
from plcc.il.types import Section

_KINDS = {"program": "PROGRAM", "functionblock": "FUNCTION_BLOCK", "function": "FUNCTION"}
_SECTIONS = {
    "inputVars": Section.INPUT,
    "outputVars": Section.OUTPUT,
    "inOutVars": Section.IN_OUT,
    "localVars": Section.VAR,
    "tempVars": Section.TEMP,
    "externalVars": Section.EXTERNAL,
    "globalVars": Section.GLOBAL,
}
_CLOCK_TIME = re.compile(r"([0-9]+):([0-9]+):([0-9.]+)")


def read_project(data: bytes, file: str, report: Report) -> s.Source:
    root = xml.parse_xml(data, file)
    if xml.tag(root) != "project":
        cause = f"the file holds <{xml.tag(root)}>, not a PLCopen <project>"
        raise error(Code.XML, Place(file, xml.line(root)), cause, "export it as PLCopen XML")
    if _is_codesys(root):
        cause = "CODESYS and TwinCAT projects are not supported"
        raise error(Code.UNSUPPORTED, Place(file), cause, "save it from OpenPLC Editor or Beremiz")
    source = s.Source(file, "openplc")
    for node in xml.children(root, "types", "dataTypes", "dataType"):
        with report.at(Place(file, xml.line(node))):
            source.types.append(_declaration(node, "baseType"))
    for node in xml.children(root, "types", "pous", "pou"):
        with report.at(Place(file, xml.line(node), node.get("name", ""))):
            source.pous.append(_pou(node, report))
    for node in xml.children(root, "instances", "configurations", "configuration"):
        for holder in (node, *xml.children(node, "resource")):
            with report.at(Place(file, xml.line(holder))):
                _configure(source, holder, report)
    return source


def _is_codesys(root: Node) -> bool:
    names = (data.get("name", "") for data in root.iter("{*}data"))
    return any("3s-software.com" in name for name in names)


def _pou(node: Node, report: Report) -> s.Pou:
    kind = _KINDS[xml.choice(node, "pouType", tuple(_KINDS))]
    for part in ("actions", "transitions"):
        if xml.child(node, part, "*") is not None:
            raise _unsupported(f"a POU with {part}")
    variables = [
        v for group in xml.children(node, "interface", "*") for v in _variables(group, report)
    ]
    result = xml.child(node, "interface", "returnType")
    result_type = None if result is None else _type(result)
    body = _body(node, report.place)
    return s.Pou(xml.line(node), xml.required(node, "name"), kind, result_type, variables, body)


def _body(pou: Node, place: Place) -> s.Body:
    bodies = xml.children(pou, "body", "*")
    bodies_with_logic = [b for b in bodies if xml.tag(b) not in ("addData", "documentation")]
    if len(bodies_with_logic) != 1:
        raise xml.malformed(pou, f"has {len(bodies_with_logic)} bodies, not one")
    (body,) = bodies_with_logic
    match xml.tag(body):
        case "LD" | "FBD":
            return read_diagram(body)
        case "ST" | "IL" as language:
            start = place._replace(line=xml.line(body))
            return parse_body(xml.text(body), "st" if language == "ST" else "il", start)
        case other:
            raise _unsupported(f"a body in {other}")


def _variables(group: Node, report: Report) -> Iterator[s.Declaration]:
    for node in xml.children(group, "variable"):
        with report.at(report.place._replace(line=xml.line(node))):
            if xml.tag(group) not in _SECTIONS:
                raise _unsupported(f"<{xml.tag(group)}>")
            yield _declaration(node)._replace(
                section=_SECTIONS[xml.tag(group)],
                constant=xml.flag(group, "constant"),
                retain=xml.flag(group, "retain") or xml.flag(group, "persistent"),
            )


def _declaration(node: Node, type_tag: str = "type") -> s.Declaration:
    type = xml.child(node, type_tag)
    if type is None:
        raise xml.malformed(node, f"has no <{type_tag}>")
    name, address = xml.required(node, "name"), node.get("address", "").strip()
    initial = _initial(xml.child(node, "initialValue", "*"))
    return s.Declaration(xml.line(node), name, _type(type), initial, address)


def _type(holder: Node | None) -> s.TypeSpec:
    node = None if holder is None else xml.child(holder, "*")
    if node is None:
        return s.Unsupported("a variable with no type")
    match xml.tag(node):
        case "derived":
            return xml.required(node, "name")
        case "array":
            bounds = [
                s.Range(*(parse_expression(xml.required(d, end)) for end in ("lower", "upper")))
                for d in xml.children(node, "dimension")
            ]
            return s.ArrayOf(bounds, _type(xml.child(node, "baseType")))
        case "struct":
            return s.StructOf([_declaration(member) for member in xml.children(node, "variable")])
        case "enum":
            values = xml.children(node, "values", "value")
            base = xml.child(node, "baseType", "*")
            named = [(xml.required(value, "name"), _expression(value, "value")) for value in values]
            return s.EnumerationOf("INT" if base is None else xml.tag(base), named)
        case "subrangeSigned" | "subrangeUnsigned":
            return s.Unsupported("a subrange")
        case name:
            return name.upper()


def _initial(node: Node | None) -> s.Initial | None:
    if node is None:
        return None
    values = [(value, _initial(xml.child(value, "*"))) for value in xml.children(node, "value")]
    match xml.tag(node):
        case "simpleValue":
            return _expression(node, "value")
        case "arrayValue":
            once = s.Constant(1)
            return s.ArrayValue([(_expression(v, "repetitionValue") or once, i) for v, i in values])
        case "structValue":
            return s.StructValue([(xml.required(v, "member"), i) for v, i in values if i])
        case _:
            raise xml.malformed(node, "is not an initial value")


def _expression(node: Node, name: str) -> s.Expression | None:
    text = node.get(name, "").strip()
    return parse_expression(text) if text else None


def _configure(source: s.Source, holder: Node, report: Report) -> None:
    for group in xml.children(holder, "globalVars"):
        source.globals += _variables(group, report)
    if xml.child(holder, "configVars", "*") is not None:
        raise _unsupported("<configVars>")
    for node in xml.children(holder, "task"):
        with report.at(Place(source.file, xml.line(node))):
            source.tasks.append(_task(node))
            source.instances += _instances(node, source.tasks[-1].name)
    source.instances += _instances(holder, "")


def _task(node: Node) -> s.Task:
    """OpenPLC runs tasks in the order in which they are declared, so priorities are left out."""
    settings = {}
    if interval := node.get("interval", "").strip():
        settings["INTERVAL"] = parse_expression(_duration(interval))
    if single := _expression(node, "single"):
        settings["SINGLE"] = single
    return s.Task(xml.line(node), xml.required(node, "name"), settings)


def _duration(text: str) -> str:
    """Intervals are also saved as `00:00:00.1` and `10ms`."""
    if clock := _CLOCK_TIME.fullmatch(text):
        return "T#{}h{}m{}s".format(*clock.groups())
    return f"T#{text}" if text[0].isdigit() else text


def _instances(holder: Node, task: str) -> Iterator[s.Instance]:
    for node in xml.children(holder, "pouInstance"):
        name, program = xml.required(node, "name"), xml.required(node, "typeName")
        yield s.Instance(xml.line(node), name, program, task)


def _unsupported(what: str) -> PlccError:
    return problem(Code.UNSUPPORTED, f"{what} is not supported", "write it in LD, FBD, ST or IL")
