"""A POU with its body, actions and transitions."""

from __future__ import annotations

import re

from plcc.frontend import syntax as s
from plcc.frontend.ladder.diagram import Diagram
from plcc.frontend.plcopen import xml
from plcc.frontend.plcopen.charts import read_chart
from plcc.frontend.plcopen.conditions import Conditions
from plcc.frontend.plcopen.declarations import read_type, read_variables
from plcc.frontend.plcopen.diagrams import read_code, read_diagram
from plcc.frontend.plcopen.xml import Node
from plcc.frontend.report import Report
from plcc.frontend.text.parser import parse_expression

_KINDS = {"program": "PROGRAM", "functionblock": "FUNCTION_BLOCK", "function": "FUNCTION"}
_COMMENTS = re.compile(r"\(\*.*?\*\)|//[^\n]*", re.DOTALL)
_OBJECT_ORIENTED = {
    "method": "a METHOD",
    "property": "a PROPERTY",
    "pouinheritance": "EXTENDS or IMPLEMENTS",
}


def read_pou(node: Node, report: Report, is_codesys: bool) -> s.Pou:
    kind = _KINDS[xml.choice(node, "pouType", tuple(_KINDS))]
    for holder in (node, *xml.children(node, "interface")):
        for name, what in _OBJECT_ORIENTED.items():
            for found in xml.vendor_data(holder, name):
                if len(found):
                    raise xml.unsupported(found, what)
    groups = xml.children(node, "interface", "*")
    variables = [each for group in groups for each in read_variables(group, report)]
    result = xml.child(node, "interface", "returnType")
    reader = PouReader(node, report, is_codesys)
    for action in xml.children(node, "actions", "action"):
        reader.add_action(xml.required(action, "name"), reader.language(action, "body"))
    body = reader.body(reader.language(node, "body"))
    result_type = None if result is None else read_type(result)
    name, variables = xml.required(node, "name"), variables + reader.variables
    return s.Pou(xml.line(node), name, kind, result_type, variables, body, reader.actions)


class PouReader:
    """Charts add actions and variables of their own, whose names start with an underscore."""

    def __init__(self, node: Node, report: Report, is_codesys: bool) -> None:
        self.report, self.is_codesys = report, is_codesys
        self.actions: list[s.Action] = []
        self.variables: list[s.Declaration] = []
        named = xml.children(node, "transitions", "transition")
        self.transitions = {xml.required(each, "name").upper(): each for each in named}

    def language(self, node: Node, *path: str) -> Node:
        found = xml.children(node, *path, "*")
        bodies = [each for each in found if xml.tag(each) not in ("addData", "documentation")]
        if len(bodies) != 1:
            raise xml.malformed(node, f"has {len(bodies)} bodies, not one")
        for data in xml.children(node, *path, "addData", "data"):  # CFC hides behind an empty ST
            language = data.get("name", "").rpartition("/")[2].upper()
            is_decoy = xml.tag(bodies[0]) == "ST" and not xml.text(bodies[0]).strip()
            if language == "CFC" or (is_decoy and data.get("handleUnknown") == "implementation"):
                raise xml.unsupported(data, f"a body in {language}")
        return bodies[0]

    def body(self, node: Node) -> s.Body:
        """A body that cannot be read is reported and left empty, so that the rest is checked."""
        body: s.Body = s.Statements([])
        with (
            self.report.at(self.report.place._replace(line=xml.line(node))),
            self.report.tolerated(),
        ):
            match xml.tag(node):
                case "LD" | "FBD":
                    body = read_diagram(list(node), self.report.place, self.is_codesys)
                case "ST" | "IL":
                    body = read_code(node, self.report.place)
                case "SFC":
                    body = read_chart(node, self)
                case other:
                    raise xml.unsupported(node, f"a body in {other}")
        return body

    def add_action(self, name: str, node: Node) -> None:
        self.actions.append(s.Action(xml.line(node), name, self.body(node)))

    def fresh_name(self) -> str:
        return f"_Chart{len(self.actions) + len(self.variables)}"

    def condition(self, node: Node, name: str, conditions: Conditions) -> s.Expression:
        """The value of a transition's body, which may store it under the transition's `name`."""
        if xml.tag(node) == "ST":
            text = _COMMENTS.sub(" ", xml.code(node)).strip().removesuffix(";")
            text = re.sub(rf"^({re.escape(name)})?\s*:=", "", text, flags=re.IGNORECASE)
            if ";" not in text:  # else it is statements, which assign to its name
                with self.report.at(self.report.place._replace(line=xml.line(node))):
                    return parse_expression(text)
                return s.TRUE  # the error stops the build
        result, body = conditions.variable(xml.line(node), name), self.body(node)
        if isinstance(body, Diagram):
            if not any(each.inputs and each.text.upper() == name.upper() for each in body.elements):
                raise xml.malformed(node, f"has no coil or variable {name} to give the condition")
            conditions.add_diagram(body.elements)
        elif isinstance(body, s.Instructions) and body.items:
            store = s.Line(body.items[-1].line, "ST", [result])
            conditions.add_code(xml.line(node), body._replace(items=[*body.items, store]))
        else:
            conditions.add_code(xml.line(node), body)
        return result
