"""XML, read safely and without regard to its namespace."""

from __future__ import annotations

from collections.abc import Iterator

from lxml import etree

from plcc.diagnostics import Code, Place, PlccError, error

Node = etree._Element


def parse_xml(data: bytes, file: str) -> Node:
    """Editors leave the xhtml prefix undeclared. That is let through, and no other fault."""
    parser = etree.XMLParser(
        recover=True, resolve_entities=False, remove_comments=True, remove_pis=True
    )
    try:
        root = etree.fromstring(data, parser)
    except etree.XMLSyntaxError:
        root = None
    faults = [
        fault
        for fault in parser.error_log
        if fault.level_name != "WARNING" and fault.type_name != "NS_ERR_UNDEFINED_NAMESPACE"
    ]
    if root is None or faults:
        line, reason = (faults[0].line, faults[0].message.strip()) if faults else (1, "it is empty")
        cause = f"the file is not well-formed XML: {reason}"
        raise error(Code.XML, Place(file, line), cause, "save or export it again from the editor")
    if root.getroottree().docinfo.internalDTD is not None:
        cause = "the file has a DOCTYPE, which could expand entities or read other files"
        raise error(Code.XML, Place(file, 1), cause, "remove the DOCTYPE; PLCopen XML has none")
    return root


def tag(node: Node) -> str:
    return node.tag.rpartition("}")[2].rpartition(":")[2]


def line(node: Node) -> int:
    number: object = node.sourceline
    return number if isinstance(number, int) else 0


def children(node: Node, *path: str) -> Iterator[Node]:
    """The nodes at the end of a path of tags."""
    for found in node.iterchildren("{*}" + path[0]):
        yield from children(found, *path[1:]) if path[1:] else (found,)


def child(node: Node, *path: str) -> Node | None:
    return next(children(node, *path), None)


def text(node: Node | None) -> str:
    return "" if node is None else "".join(map(str, node.itertext()))


def code(node: Node) -> str:
    """Its text, in which XHTML's line breaks and paragraphs end lines."""
    for part in node.iterdescendants():
        ends_line = tag(part) in ("br", "p", "div") and part.getnext() is not None
        if (ends_line or tag(part) == "br") and "\n" not in (part.tail or "")[:2]:
            part.tail = "\n" + (part.tail or "")
    return text(node)


def flag(node: Node, name: str) -> bool:
    return choice(node, name, ("false", "0", "true", "1")) in ("true", "1")


def choice(node: Node, name: str, allowed: tuple[str, ...]) -> str:
    """The first of `allowed` is the default."""
    value = node.get(name, "").strip().lower() or allowed[0]
    if value not in allowed:
        raise malformed(node, f'has {name}="{value}", not one of {", ".join(allowed)}')
    return value


def required(node: Node, name: str) -> str:
    if value := node.get(name, "").strip():
        return value
    raise malformed(node, f"has no {name}")


def malformed(node: Node, fault: str) -> PlccError:
    remedy = "correct it in the editor and save again"
    return error(Code.XML, Place(line=line(node)), f"<{tag(node)}> {fault}", remedy)


def unsupported(node: Node, what: str) -> PlccError:
    remedy = "write it with standard IEC 61131-3 elements"
    return error(Code.UNSUPPORTED, Place(line=line(node)), f"{what} is not supported", remedy)


def vendor_data(node: Node, name: str) -> Iterator[Node]:
    """The contents of each `addData` entry whose name ends in `name`."""
    for data in children(node, "addData", "data"):
        if data.get("name", "").lower().endswith(f"/{name}"):
            yield from data
