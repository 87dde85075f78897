"""Writes a document as PLCopen XML that is valid against the TC6 2.01 schema."""

from __future__ import annotations

from datetime import datetime
from itertools import groupby

from lxml import etree

from plcc.frontend import syntax as s
from plcc.frontend.drawing.document import Document, Path, priority
from plcc.frontend.plcopen.declarations import SECTIONS
from plcc.frontend.plcopen.write_diagram import write_diagram
from plcc.frontend.plcopen.write_xml import NAMESPACES, TC6, add, add_text
from plcc.frontend.plcopen.xml import Node
from plcc.il.types import ELEMENTARY

_DIALECT_DATA = "urn:plcc:dialect"
_KINDS = {"PROGRAM": "program", "FUNCTION_BLOCK": "functionBlock", "FUNCTION": "function"}
_TAGS = {section: tag for tag, section in SECTIONS.items()}
_NOT_IN_SCHEMA = ("LTIME", "TIME_OF_DAY", "DATE_AND_TIME", "BIT", "CHAR", "WCHAR")


def write_project(document: Document, name: str) -> bytes:
    source, now = document.source, datetime.now().isoformat(timespec="seconds")
    root = etree.Element(f"{{{TC6}}}project", nsmap=NAMESPACES)
    product = {"companyName": "Unknown", "productName": name, "productVersion": 1}
    add(root, "fileHeader", **product, creationDateTime=now)
    coordinates = add(add(root, "contentHeader", name=name), "coordinateInfo")
    for language in ("fbd", "ld", "sfc"):
        add(add(coordinates, language), "scaling", x=10, y=10)
    types = add(root, "types")
    data_types, pous = add(types, "dataTypes"), add(types, "pous")
    for each in source.types:
        _declare(document, data_types, ("type",), each, "dataType", "baseType")
    for pou in source.pous:
        _pou(document, add(pous, "pou", name=pou.name, pouType=_KINDS[pou.kind]), pou)
    configurations = add(add(root, "instances"), "configurations")
    if source.globals or source.tasks or source.instances:
        _configure(document, add(configurations, "configuration", name=document.configuration))
    data = add(add(root, "addData"), "data", name=_DIALECT_DATA, handleUnknown="preserve")
    etree.SubElement(data, f"{{{_DIALECT_DATA}}}plccDialect").text = source.dialect
    _describe(document, root, ())
    return etree.tostring(root, xml_declaration=True, encoding="utf-8", pretty_print=True)


def _describe(document: Document, node: Node, path: Path) -> None:
    if path in document.comments:
        add_text(node, "documentation", document.comments[path])


def _pou(document: Document, node: Node, pou: s.Pou) -> None:
    path, interface = ("pou", pou.name), add(node, "interface")
    if pou.result:
        _type(document, add(interface, "returnType"), path, pou.result, pou.line)
    _sections(document, interface, path, pou.variables)
    body = add(node, "body")
    if pou.name in document.pictures:
        write_diagram(add(body, "LD"), document.pictures[pou.name])
    else:
        add_text(body, "ST", document.statements[pou.name])
    _describe(document, node, path)


def _sections(document: Document, node: Node, path: Path, variables: list[s.Declaration]) -> None:
    """Other compilers want located variables in lists of their own."""
    for (section, constant, retain, _), group in groupby(
        variables, lambda each: (each.section, each.constant, each.retain, bool(each.address))
    ):
        holder = add(
            node, _TAGS[section], constant=constant, retain=bool(retain), nonretain=retain is False
        )
        for each in group:
            _declare(document, holder, path, each)


def _declare(
    document: Document,
    parent: Node,
    path: Path,
    each: s.Declaration,
    tag: str = "variable",
    type_tag: str = "type",
) -> None:
    node, path = add(parent, tag, name=each.name, address=each.address), (*path, each.name)
    _type(document, add(node, type_tag), path, each.type, each.line)
    if each.initial:
        _value(document, add(node, "initialValue"), each.initial, each.line)
    _describe(document, node, path)


def _type(document: Document, holder: Node, path: Path, type: s.TypeSpec, line: int) -> None:
    def add_range(node: Node, tag: str, ends: s.Range) -> None:
        add(node, tag, lower=document.spell(ends.low, line), upper=document.spell(ends.high, line))

    match type:
        case str() if type.upper() in ("STRING", "WSTRING"):
            add(holder, type.lower())
        case str() if type.upper() in ELEMENTARY and type.upper() not in _NOT_IN_SCHEMA:
            add(holder, type.upper())
        case str():
            add(holder, "derived", name=type)
        case s.StringOf(family, capacity):
            add(holder, family.lower(), length=document.spell(capacity, line))
        case s.SubrangeOf(base, bounds):
            node = add(holder, "subrangeUnsigned" if base[0] in "Uu" else "subrangeSigned")
            add_range(node, "range", bounds)
            _type(document, add(node, "baseType"), path, base, line)
        case s.ArrayOf(dimensions, element):
            node = add(holder, "array")
            for dimension in dimensions:
                add_range(node, "dimension", dimension)
            _type(document, add(node, "baseType"), path, element, line)
        case s.StructOf(members):
            node = add(holder, "struct")
            for member in members:
                _declare(document, node, path, member)
        case s.EnumerationOf(base, values):
            listed = add(node := add(holder, "enum"), "values")
            for name, value in values:
                add(listed, "value", name=name, value=document.spell(value, line))
            if base.upper() != "INT":
                _type(document, add(node, "baseType"), path, base, line)
        case s.Unsupported(what):
            raise document.refuse(what, line)


def _value(document: Document, holder: Node, value: s.Initial | None, line: int) -> None:
    match value:
        case s.ArrayValue(runs):
            node = add(holder, "arrayValue")
            for times, item in runs:
                repeats = "" if times == s.Constant(1) else document.spell(times, line)
                _value(document, add(node, "value", repetitionValue=repeats), item, line)
        case s.StructValue(members):
            node = add(holder, "structValue")
            for name, item in members:
                _value(document, add(node, "value", member=name), item, line)
        case _:
            add(holder, "simpleValue", value=document.spell(value, line))


def _configure(document: Document, configuration: Node) -> None:
    """OpenPLC runs tasks in the order written, so they are written by priority."""
    source, resource = document.source, add(configuration, "resource", name=document.resource)
    holders = {"": resource}
    for task in sorted(source.tasks, key=lambda task: priority(task) or 0):
        if priority(task) is None:
            raise document.refuse(f"the priority of {task.name}", task.line, "write a number")
        settings = {
            name.lower(): document.spell(task.settings.get(name), task.line)
            for name in ("INTERVAL", "SINGLE")
        }
        node = add(resource, "task", name=task.name, priority=priority(task), **settings)
        holders[task.name.upper()] = node
    for each in source.instances:
        if each.task.upper() not in holders:
            what = f"{each.name}, whose task {each.task} is not in this file,"
            raise document.refuse(what, each.line, "declare the task beside it")
        add(holders[each.task.upper()], "pouInstance", name=each.name, typeName=each.program)
    for task in source.tasks:
        _describe(document, holders[task.name.upper()], ("task", task.name))
    _sections(document, configuration, ("global",), source.globals)
