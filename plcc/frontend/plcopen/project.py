"""A PLCopen project's types, POUs and configuration. CODESYS keeps many of them in `addData`."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from plcc.diagnostics import Code, Place, error
from plcc.frontend import syntax as s
from plcc.frontend.plcopen import xml
from plcc.frontend.plcopen.declarations import (
    read_declaration,
    read_duration,
    read_expression,
    read_variables,
)
from plcc.frontend.plcopen.pous import read_pou
from plcc.frontend.plcopen.xml import Node
from plcc.frontend.report import Report

_PARTS = ("dataType", "pou", "globalVars", "task", "pouInstance", "configVars")


def read_project(data: bytes, file: str, report: Report) -> s.Source:
    root = xml.parse_xml(data, file)
    if xml.tag(root) != "project":
        cause = f"the file holds <{xml.tag(root)}>, not a PLCopen <project>"
        raise error(Code.XML, Place(file, xml.line(root)), cause, "export it as PLCopen XML")
    is_codesys = _is_codesys(root)
    recorded = xml.text(xml.child(root, "addData", "data", "plccDialect")).strip()
    source = s.Source(file, recorded or ("codesys" if is_codesys else "openplc"))
    for node in root.iter(*("{*}" + kind for kind in _PARTS)):
        kind, parent = xml.tag(node), node.getparent()
        holder = "" if parent is None else xml.tag(parent)
        with report.at(Place(file, xml.line(node), node.get("name", "") if kind == "pou" else "")):
            if kind == "dataType":
                source.types.append(read_declaration(node, "baseType"))
            elif kind == "pou":
                source.pous.append(read_pou(node, report, is_codesys))
            elif kind == "globalVars" and holder not in ("interface", "MixedAttrsVarList"):
                source.globals += _globals(node, report)
            elif kind == "task" and _only_draws(node):
                cause = f"task {node.get('name')} runs the editor's visualisation, and is left out"
                report.warn(Code.NO_EFFECT, cause, "delete it to silence this")
            elif kind == "task":
                _add_task(source, node, is_codesys)
            elif kind == "pouInstance" and holder != "task":
                source.instances.append(_instance(node, ""))
            elif kind == "configVars" and xml.child(node, "configVariable") is not None:
                raise xml.unsupported(node, "VAR_CONFIG")
    configurations = root.iter("{*}configuration")
    running = [each for each in configurations if each.find(".//{*}pouInstance") is not None]
    with report.at(Place(file)):
        if running[1:]:
            raise xml.unsupported(running[1], "a second configuration, which is another PLC,")
    source.globals = _told_apart(source.globals)
    return source


def _is_codesys(root: Node) -> bool:
    product = "".join(each.get("productName", "") for each in xml.children(root, "fileHeader"))
    vendors = "".join(data.get("name", "") for data in root.iter("{*}data"))
    return any(
        name in (product + vendors).upper() for name in ("CODESYS", "TWINCAT", "3S-SOFTWARE")
    )


def _globals(node: Node, report: Report) -> Iterator[s.Declaration]:
    group = node.get("name", "").strip()
    attributes = (each for data in xml.vendor_data(node, "attributes") for each in data)
    qualified = any(each.get("Name") == "qualified_only" for each in attributes)
    sections = [each for mixed in xml.vendor_data(node, "mixedattrsvarlist") for each in mixed]
    for declaration in (
        each for part in sections or [node] for each in read_variables(part, report)
    ):
        name = f"{group}.{declaration.name}" if group and qualified else declaration.name
        yield declaration._replace(name=name, group="" if qualified else group)


def _told_apart(globals: list[s.Declaration]) -> list[s.Declaration]:
    """A name that is in two lists is known only with its list's."""
    uses = Counter(each.name.upper() for each in globals)
    return [
        each._replace(name=f"{each.group}.{each.name}", group="")
        if each.group and uses[each.name.upper()] > 1
        else each
        for each in globals
    ]


def _only_draws(task: Node) -> bool:
    names = [each.get("name", "") for each in xml.children(task, "pouInstance")]
    return bool(names) and all(name.startswith("VisuElems.") for name in names)


def _add_task(source: s.Source, node: Node, is_codesys: bool) -> None:
    """OpenPLC runs tasks in the order in which they are declared, whatever their priorities."""
    name, interval = xml.required(node, "name"), node.get("interval", "").strip()
    kind = "Cyclic"
    for vendor in xml.vendor_data(node, "tasksettings"):  # the standard attribute is often PT0S
        kind, interval = vendor.get("KindOfTask", kind), vendor.get("Interval", interval).strip()
        interval += vendor.get("IntervalUnit", "ms") * interval.isdigit()
    settings = {"SINGLE": read_expression(node, "single")}
    settings["INTERVAL"] = read_duration(interval) if interval and kind == "Cyclic" else None
    settings["PRIORITY"] = read_expression(node, "priority") if is_codesys else None
    if kind == "Freewheeling":
        name = ""
    elif kind == "Cyclic" or (kind == "Event" and settings["SINGLE"]):
        source.add_task(s.Task(xml.line(node), name, {k: v for k, v in settings.items() if v}))
    else:
        raise xml.unsupported(node, f"a task of kind {kind}")
    source.instances += (_instance(each, name) for each in xml.children(node, "pouInstance"))


def _instance(node: Node, task: str) -> s.Instance:
    name = xml.required(node, "name")
    program = node.get("typeName", "").strip() or node.get("type", "").strip() or name
    return s.Instance(xml.line(node), name, program, task)
