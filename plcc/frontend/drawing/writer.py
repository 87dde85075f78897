"""Writes a document as the text of a .lad file."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import groupby

from plcc.frontend import syntax as s
from plcc.frontend.drawing.document import Document, Path
from plcc.frontend.drawing.typeset import comment_lines, typeset

_INDENT = "    "
_COMMENT_BESIDE = 60  # a longer comment goes above what it describes


def write_lad(document: Document) -> str:
    source = document.source
    parts: list[Iterable[str]] = [
        [f"{{attribute 'dialect' := '{source.dialect}'}}"],
        comment_lines(document.comments.get((), "")),
    ]
    if source.types:
        parts.append(["TYPE", *_declarations(document, ("type",), source.types), "END_TYPE"])
    parts += (_pou(document, pou) for pou in source.pous)
    if source.tasks or source.instances:
        parts.append(_configuration(document))
    else:
        parts.append(_sections(document, ("global",), source.globals))
    return "\n\n".join(filter(None, map("\n".join, parts))) + "\n"


def _pou(document: Document, pou: s.Pou) -> Iterator[str]:
    path = ("pou", pou.name)
    yield from comment_lines(document.comments.get(path, ""))
    result = f" : {_type(document, path, pou.result, pou.line)}" if pou.result else ""
    yield f"{pou.kind} {pou.name}{result}"
    yield from _sections(document, path, pou.variables)
    if pou.name in document.pictures:
        yield from (*typeset(document.pictures[pou.name]), "")
    else:
        yield document.statements[pou.name]
    yield f"END_{pou.kind}"


def _sections(document: Document, path: Path, variables: list[s.Declaration]) -> Iterator[str]:
    def head(each: s.Declaration) -> str:
        retain = {True: " RETAIN", False: " NON_RETAIN", None: ""}[each.retain]
        return each.section.value + " CONSTANT" * each.constant + retain

    for keywords, group in groupby(variables, head):
        yield from (keywords, *_declarations(document, path, list(group)), "END_VAR")


def _declarations(document: Document, path: Path, group: list[s.Declaration]) -> Iterator[str]:
    names = [each.name + (each.address and f" AT {each.address}") for each in group]
    width = max(map(len, names), default=0)
    for name, each in zip(names, group, strict=True):
        own = (*path, each.name)
        initial = f" := {document.spell(each.initial, each.line)}" if each.initial else ""
        text = f"{name:{width}} : {_type(document, own, each.type, each.line)}{initial};"
        yield from _indented(_commented(document, own, text))


def _commented(document: Document, path: Path, text: str) -> list[str]:
    comment, lines = comment_lines(document.comments.get(path, "")), text.split("\n")
    if len(comment) == len(lines) == 1 and len(comment[0]) <= _COMMENT_BESIDE:
        return [f"{text}  {comment[0]}"]
    return comment + lines


def _type(document: Document, path: Path, type: s.TypeSpec, line: int) -> str:
    match type:
        case str():
            return type
        case s.SubrangeOf(base, bounds):
            return f"{base}({document.spell(bounds, line)})"
        case s.StringOf(family, capacity):
            return f"{family}[{document.spell(capacity, line)}]"
        case s.ArrayOf(ranges, element):
            spelled = ", ".join(document.spell(each, line) for each in ranges)
            return f"ARRAY[{spelled}] OF {_type(document, path, element, line)}"
        case s.StructOf(members):
            return "\n".join(["STRUCT", *_declarations(document, path, members), "END_STRUCT"])
        case s.EnumerationOf(base, values):
            named = (f"{n} := {document.spell(v, line)}" if v else n for n, v in values)
            return f"{'' if base == 'INT' else base + ' '}({', '.join(named)})"
        case s.Unsupported(what):
            raise document.refuse(what, line)


def _configuration(document: Document) -> Iterator[str]:
    source, inside = document.source, []
    for task in source.tasks:
        settings = (f"{k} := {document.spell(v, task.line)}" for k, v in task.settings.items())
        text = f"TASK {task.name}({', '.join(settings)});"
        inside += _commented(document, ("task", task.name), text)
    for each in source.instances:
        inside.append(f"PROGRAM {each.name}{each.task and ' WITH ' + each.task} : {each.program};")
    yield f"CONFIGURATION {document.configuration}"
    yield from _indented(_sections(document, ("global",), source.globals))
    yield from _indented(
        [f"RESOURCE {document.resource} ON PLC", *_indented(inside), "END_RESOURCE"]
    )
    yield "END_CONFIGURATION"


def _indented(lines: Iterable[str]) -> Iterator[str]:
    return (_INDENT + line for line in lines)
