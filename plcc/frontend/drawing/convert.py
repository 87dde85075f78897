"""Converts between .lad and PLCopen XML, and reads the result back to see that nothing changed."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from itertools import zip_longest
from pathlib import Path

from plcc.diagnostics import Code, Diagnostic, Place, PlccError
from plcc.frontend import syntax as s
from plcc.frontend.drawing.document import Document, priority
from plcc.frontend.drawing.layout import Picture, as_drawn, lay_out
from plcc.frontend.drawing.opening import open_document
from plcc.frontend.drawing.source import read_lad
from plcc.frontend.drawing.writer import write_lad
from plcc.frontend.ladder.diagram import Diagram, Pin, Shape
from plcc.frontend.ladder.maze import RAIL, walk
from plcc.frontend.plcopen.project import read_project
from plcc.frontend.plcopen.write_project import write_project
from plcc.frontend.project import check_sources
from plcc.frontend.report import Report, problem
from plcc.frontend.text.parser import parse_expression

SUFFIXES = (".lad", ".xml")

_HAS_EXPRESSION = (Shape.CONTACT, Shape.COIL, Shape.VARIABLE)
_PLACES = ("line", "line_offset")

Fact = tuple[str, int, object]  # what it is about, its line, and what must stay the same


def convert(path: Path, target: Path) -> tuple[bytes, list[Diagnostic]]:
    """What to write to `target`, and warnings. Each file's suffix gives its format."""
    report, file, data = Report(), str(path), b""
    with report.at(Place(file)):
        document = open_document(path)
        for line in document.access_paths:
            raise document.refuse("an access path", line, "delete it")
        if document.source == s.Source(file, document.source.dialect):
            raise problem(Code.NO_PROGRAM, "the file declares and draws nothing", "name another")
        for each in document.source.globals:
            if named := each.group or each.name.rpartition(".")[0]:
                raise document.refuse(f"the named list of globals {named}", each.line)
        for pou in document.source.pous:
            with report.at(Place(file, pou.line, pou.name)):
                _lay_out_body(document, pou, report)
        if not report.errors:
            data = _write(document, target)
    report.raise_errors()
    return data, report.diagnostics


def _lay_out_body(document: Document, pou: s.Pou, report: Report) -> None:
    if pou.name in document.pictures:
        raise problem(Code.DUPLICATE, f"there are two POUs {pou.name}", "rename one")
    if isinstance(pou.body, s.Instructions | s.Chart):
        language = "IL" if isinstance(pou.body, s.Instructions) else "SFC"
        raise document.refuse(f"the {language} body of {pou.name}", pou.line)
    for action in pou.actions:
        raise document.refuse(f"action {action.name} of {pou.name}", action.line)
    if isinstance(pou.body, s.Statements):
        return
    for element in pou.body.elements:
        if element.code:
            raise document.refuse(f"the ST in the {element}", element.line, "make it a function")
        if element.shape in _HAS_EXPRESSION and element.text:
            with report.at(report.place._replace(line=element.line)):
                parse_expression(element.text)
    pictures = document.pictures[pou.name] = lay_out(pou.body, document.notes.get(pou.name, ()))
    for picture in pictures:
        for element in picture.idle:
            cause = f"the {element} does nothing, so it is kept only as a comment"
            place = report.place._replace(line=element.line)
            report.warn(Code.NO_EFFECT, cause, "wire it or delete it", place)
            picture.notes.append(f"Left out, as it did nothing: {element}")


def _write(document: Document, target: Path) -> bytes:
    report, result = Report(), s.Source("")
    is_text = target.suffix.lower() == ".lad"
    data = write_lad(document).encode() if is_text else write_project(document, target.stem)
    with report.at(Place(str(target))):
        if is_text:
            result = read_lad(data.decode(), str(target), report).source
        else:
            result = read_project(data, str(target), report)
    for found in (each for each in report.diagnostics if each.severity == "error"):
        text = data.split(b"\n")[found.place.line - 1].decode().strip()[:100]
        cause = f"`{text}` cannot be converted, as it would not read back: {found.cause}"
        raise problem(Code.UNSUPPORTED, cause, "rename or simplify it")
    wanted, got = _facts(document.source, document.pictures), _facts(result, {})
    for before, after in zip_longest(wanted, got):
        if not (before and after and before[2] == after[2]):
            what, line, _ = before or after
            remedy = f"simplify it: {target.suffix} cannot say the same"
            raise document.refuse(what, line if before else 0, remedy)
    if errors := _wiring_errors(result):
        if own := _wiring_errors(document.source):
            raise PlccError(*own)
        first = errors[0]
        cause = f"POU {first.place.pou} cannot be converted, as it would not build: {first.cause}"
        raise problem(Code.UNSUPPORTED, cause, first.remedy)
    return data


def _wiring_errors(source: s.Source) -> list[Diagnostic]:
    """Other errors may go when the file is built with the rest of its project."""
    report = Report()
    with suppress(PlccError):
        check_sources([source], report)
    return [each for each in report.diagnostics if each.code is Code.WIRE]


def _facts(source: s.Source, pictures: dict[str, list[Picture]]) -> Iterator[Fact]:
    """All that the compiler takes from a source."""
    yield "the dialect", 0, source.dialect
    for each in (*source.types, *source.globals):
        yield each.name, each.line, _flat(each)
    for task in sorted(source.tasks, key=lambda task: priority(task) or 0):
        settings = sorted((k, _flat(v)) for k, v in task.settings.items() if k != "PRIORITY")
        yield f"task {task.name}", task.line, (task.name, settings)
    for instance in sorted(source.instances, key=lambda each: each.task.upper()):
        yield f"program instance {instance.name}", instance.line, _flat(instance)
    for pou in source.pous:
        yield from ((each.name, each.line, _flat(each)) for each in pou.variables)
        yield pou.name, pou.line, _flat((pou.name, pou.kind, pou.result))
        body = as_drawn(pictures[pou.name]) if pou.name in pictures else pou.body
        if isinstance(body, Diagram):
            yield from _wiring(body)
        elif not isinstance(body, s.Statements) or body.items:  # no rungs reads as no statements
            yield f"the body of {pou.name}", pou.line, _flat(body)


def _wiring(diagram: Diagram) -> Iterator[Fact]:
    def marks(pin: Pin) -> tuple[object, ...]:
        return pin.name, pin.negated, pin.edge, pin.storage, pin.in_out, pin.by_position

    maze = walk(diagram)
    elements = sorted(maze.right, key=lambda element: (element.y, element.x))
    numbers = {element: n for n, element in enumerate(elements)} | {RAIL.element: -1}
    for each in elements:
        text = _flat(parse_expression(each.text)) if each.shape in _HAS_EXPRESSION else each.text
        inputs = [
            (marks(pin), {(numbers[port.element], port.pin.name) for port in maze.left[pin]})
            for pin in each.inputs
        ]
        outputs = [marks(pin) for pin in each.outputs]
        yield (
            f"the {each}",
            each.line,
            (each.shape, text, each.instance, each.order, inputs, outputs),
        )


def _flat(node: object) -> list[object]:
    """A syntax tree with no line numbers. Names keep their meaning in either case."""
    result: list[object] = []
    waiting = [node]
    while waiting:
        match waiting.pop():
            case s.Constant() as constant:
                result.append(repr(constant))
            case tuple() | list() as parts:
                names = getattr(parts, "_fields", ())
                result.append((type(parts).__name__ if names else "", len(parts)))
                waiting += (part for name, part in zip_longest(names, parts) if name not in _PLACES)
            case leaf:
                result.append(leaf.upper() if isinstance(leaf, str) else leaf)
    return result
