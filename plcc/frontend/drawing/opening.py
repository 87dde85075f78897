"""Opens a .lad file or a PLCopen project as a document, with its comments and spellings."""

from __future__ import annotations

import pathlib
import re
import textwrap
from bisect import bisect_left, bisect_right
from collections.abc import Iterator

from plcc.files import read_bytes, read_text
from plcc.frontend import syntax as s
from plcc.frontend.drawing.document import Document, Path, declared
from plcc.frontend.drawing.layout import Note
from plcc.frontend.drawing.source import Comment, read_lad
from plcc.frontend.ladder.diagram import Diagram
from plcc.frontend.plcopen import xml
from plcc.frontend.plcopen.diagrams import read_number
from plcc.frontend.plcopen.project import read_project
from plcc.frontend.plcopen.xml import Node
from plcc.frontend.report import Report

_OWNERS = {"pou": "pou", "dataType": "type", "task": "task"}
_VALUES = ("value", "lower", "upper", "length", "interval", "repetitionValue")


def open_document(file: pathlib.Path) -> Document:
    if file.suffix.lower() == ".lad":
        return open_lad(read_text(file), str(file), Report())
    return open_xml(read_bytes(file), str(file), Report())


def open_lad(text: str, file: str, report: Report) -> Document:
    lad = read_lad(text, file, report)
    report.raise_errors()
    document = Document(lad.source)
    document.source.dialect = lad.source.dialect or "standard"
    if found := re.search(r"\bCONFIGURATION\s++(\w+)", lad.code, re.IGNORECASE):
        document.configuration = found[1]
    if found := re.search(r"\bRESOURCE\s++(\w+)\s++ON\b", lad.code, re.IGNORECASE):
        document.resource = found[1]
    document.learn_spellings(enumerate(lad.code.split("\n"), 1))
    comments = _paragraphs(lad.comments)
    lines = [comment.line for comment in comments]
    in_bodies: set[Comment] = set()
    for pou, body in zip(lad.source.pous, lad.bodies, strict=True):
        inside = comments[bisect_left(lines, body.first_line) : bisect_right(lines, body.last_line)]
        if isinstance(pou.body, Diagram):
            inside = [each for each in inside if not body.start or each.line > body.first_line]
            document.notes[pou.name] = [Note(c.line - body.first_line, c.text) for c in inside]
        else:
            inside = [each for each in inside if each.line < body.last_line]
            document.statements[pou.name] = _trimmed(text[body.start : body.end])
        in_bodies.update(inside)
    owners = sorted(declared(lad.source), key=lambda owner: owner[1])
    owners_lines = [line for _, line in owners]
    for comment in comments:
        if comment not in in_bodies:
            index = bisect_left(owners_lines, comment.line)
            owned = index < len(owners) and (comment.alone or owners_lines[index] == comment.line)
            document.comment(owners[index][0] if owned else (), comment.text)
    return document


def _paragraphs(comments: list[Comment]) -> list[Comment]:
    """Comments that fill one line after another are one comment."""
    groups: list[list[Comment]] = []
    for comment in comments:
        last = groups[-1][-1] if groups else None
        if last and last.alone and comment.alone and comment.line == last.line + 1:
            groups[-1].append(comment)
        else:
            groups.append([comment])
    return [group[0]._replace(text="\n".join(each.text for each in group)) for group in groups]


def open_xml(data: bytes, file: str, report: Report) -> Document:
    document = Document(read_project(data, file, report))
    report.raise_errors()
    root = xml.parse_xml(data, file)
    document.access_paths = [xml.line(node) for node in root.iter("{*}accessVariable")]
    for part in ("configuration", "resource"):
        if (name := next((n.get("name", "") for n in root.iter("{*}" + part)), "")).isidentifier():
            setattr(document, part, name)
    document.learn_spellings(_values(root))
    document.comment((), xml.text(xml.child(root, "contentHeader", "Comment")))
    for header in xml.children(root, "fileHeader"):
        document.comment((), header.get("contentDescription", ""))
    known = {path for path, _ in declared(document.source)}
    for node in root.iter("{*}documentation", "{*}comment"):
        _keep_comment(document, node, known)
    for pou in root.iter("{*}pou"):
        if (body := xml.child(pou, "body", "ST")) is not None:
            text = xml.text(body[0] if len(body) == 1 else body)
            document.statements[xml.required(pou, "name")] = _trimmed(text)
    _keep_priorities(document, root)
    return document


def _values(root: Node) -> Iterator[tuple[int, str]]:
    for holder in root.iter("{*}variable", "{*}dataType", "{*}task"):
        for node in holder.iter("{*}*"):
            yield from ((xml.line(holder), text) for name in _VALUES if (text := node.get(name)))


def _keep_comment(document: Document, node: Node, known: set[Path]) -> None:
    is_box = xml.tag(node) == "comment"
    text = xml.text(xml.child(node, "content") if is_box else node).strip()
    path: Path = ()
    y, action = None, ""
    for holder in (node, *node.iterancestors()):
        tag, name = xml.tag(holder), holder.get("name", "").strip()
        if (position := xml.child(holder, "position")) is not None:
            y = read_number(position, "y")
        elif tag in _OWNERS:
            path = (_OWNERS[tag], name, *path)
            break
        elif tag in ("action", "transition") and name:
            action = f".{name}"
        elif tag == "variable" and name:
            path = (name, *path)
    else:
        path = ("global", *path)
    if y is not None and path[0] == "pou" and text:
        document.notes.setdefault(path[1] + action, []).append(Note(y, text, xml.line(node)))
    else:
        document.comment(path if path in known else (), text)


def _keep_priorities(document: Document, root: Node) -> None:
    """OpenPLC runs tasks as written, and text by priority, so priorities stay if they agree."""
    tasks = document.source.tasks
    given = {
        node.get("name", "").strip(): node.get("priority", "") for node in root.iter("{*}task")
    }
    numbers = [int(text) for task in tasks if (text := given.get(task.name, "")[:5]).isdecimal()]
    if any("PRIORITY" in task.settings for task in tasks) or len(numbers) < len(tasks):
        return
    for task, number in zip(tasks, numbers, strict=True):
        if numbers == sorted(numbers):
            task.settings["PRIORITY"] = s.Constant(number)
        else:
            document.comment(("task", task.name), f"Had priority {number}, but runs in this order.")


def _trimmed(statements: str) -> str:
    return textwrap.dedent(statements).strip("\n").rstrip()
