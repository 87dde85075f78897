"""Adds nodes to a PLCopen XML tree."""

from __future__ import annotations

import re
from typing import Any

from lxml import etree

from plcc.diagnostics import Code
from plcc.frontend.plcopen.xml import Node
from plcc.frontend.report import problem

TC6 = "http://www.plcopen.org/xml/tc6_0201"
XHTML = "http://www.w3.org/1999/xhtml"
NAMESPACES: dict[Any, str] = {None: TC6, "xhtml": XHTML}

_NOT_XML = re.compile("[^\t\n\r -\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]")


def add(parent: Node, tag: str, text: str | None = None, /, **attributes: object) -> Node:
    """Attributes that are empty or False are left out."""
    node = etree.SubElement(parent, f"{{{TC6}}}{tag}")
    for name, value in attributes.items():
        if value is not False and value != "":
            node.set(name, "true" if value is True else _checked(str(value)))
    node.text = text and _checked(text)
    return node


def add_text(parent: Node, tag: str, text: str) -> None:
    """Formatted text, as OpenPLC Editor and Beremiz write it."""
    paragraph = etree.SubElement(add(parent, tag), f"{{{XHTML}}}p")
    content: Any = _checked(text) if "]]>" in text else etree.CDATA(_checked(text))
    paragraph.text = content


def _checked(text: str) -> str:
    if found := _NOT_XML.search(text):
        cause = f"XML cannot hold the character U+{ord(found[0]):04X} in {text[:40]!r}"
        raise problem(Code.UNSUPPORTED, cause, "delete it")
    return text
