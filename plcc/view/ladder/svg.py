"""The diagrams of some source files as one SVG document."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from importlib.resources import files
from pathlib import Path

from lxml import etree

from plcc.diagnostics import Code, Place, error
from plcc.frontend.drawing.document import Document
from plcc.frontend.drawing.opening import open_document
from plcc.frontend.ladder.diagram import Diagram
from plcc.frontend.report import Report
from plcc.view.ladder.marks import COLUMN, GUTTER, Mark, columns, words
from plcc.view.ladder.sheet import Rung, draw_rungs, title_of

SVG = "http://www.w3.org/2000/svg"

_TITLE_HEIGHT = 44
_LIVE_ONLY = ("power", "value", "core")


def draw(paths: Sequence[Path], pou: str = "") -> bytes:
    """With `pou`, only that one and its actions. A project need not compile to be drawn."""
    report, sheets = Report(), []
    for path in paths:
        with report.at(Place(str(path))):
            document = open_document(path)
            for name, diagram in _diagrams(document, pou):
                with report.at(Place(str(path), pou=name)):
                    sheets.append((name, draw_rungs(diagram, document.notes.get(name, ()))))
    report.raise_errors()
    if not sheets:
        cause = f"there is no ladder or block diagram {f'named {pou} ' * bool(pou)}to draw"
        raise error(Code.NO_PROGRAM, Place(str(paths[0])), cause, "name a POU or file that has one")
    return _document(sheets)


def _diagrams(document: Document, wanted: str) -> Iterator[tuple[str, Diagram]]:
    for pou in document.source.pous:
        bodies = {pou.name: pou.body, **{f"{pou.name}.{a.name}": a.body for a in pou.actions}}
        if wanted.upper() in ("", pou.name.upper()):
            yield from ((k, v) for k, v in bodies.items() if isinstance(v, Diagram))


def _document(sheets: list[tuple[str, list[Rung]]]) -> bytes:
    root = etree.fromstring(f'<svg xmlns="{SVG}" class="ladder"/>')
    _add(root, Mark("style", {}, files("plcc.view").joinpath("static/ladder.css").read_text()))
    _add(root, Mark("rect", {"class": "paper", "width": "100%", "height": "100%"}))
    width, y = 0.0, 0.0
    for name, rungs in sheets:
        title = title_of(name)
        _add(root, words("title", GUTTER, y + _TITLE_HEIGHT - 16, title, "start"))
        width, y = max(width, 2 * GUTTER + 1.5 * COLUMN * columns(title)), y + _TITLE_HEIGHT
        for rung in rungs:
            shift = f"translate(0 {y - rung.top})"
            group = _add(root, Mark("g", {"class": "rung", "transform": shift}))
            for mark in rung.marks:
                if mark.attributes["class"] not in _LIVE_ONLY:
                    _add(group, mark)
            width, y = max(width, rung.width), y + rung.height
    size = f"{width + 10:.0f}", f"{y + 20:.0f}"
    root.attrib.update({"width": size[0], "height": size[1], "viewBox": " ".join(("0 0", *size))})
    return etree.tostring(root, encoding="utf-8", xml_declaration=True, pretty_print=True)


def _add(parent: etree._Element, mark: Mark) -> etree._Element:
    attributes = {name: str(value) for name, value in mark.attributes.items()}
    node = etree.SubElement(parent, f"{{{SVG}}}{mark.tag}", attributes)
    node.text = mark.text or None
    return node
