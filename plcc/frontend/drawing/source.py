"""A .lad file: ST declarations, with drawings as the bodies of POUs."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from plcc.diagnostics import Code, Place, error
from plcc.frontend import syntax as s
from plcc.frontend.drawing.reader import read_drawing
from plcc.frontend.drawing.sheet import cells
from plcc.frontend.ladder.diagram import Diagram, Shape
from plcc.frontend.report import Report
from plcc.frontend.text.parser import parse_expression, parse_source

BARE_PROGRAM = "Main"

_PLAIN = r"(?!\(\*|\*\))."
_NESTED = rf"(?:{_PLAIN}|\(\*(?:{_PLAIN}|\(\*(?:{_PLAIN})*+\*\))*+\*\))*+"
_ASIDE = re.compile(
    rf"""(?P<string>'(?:\$[^\n]|[^'$\n])*+'?|"(?:\$[^\n]|[^"$\n])*+"?)
    | \(\*(?P<round>{_NESTED}|.*?)\*\) | /\*(?P<slashed>.*?)\*/ | //(?P<line>[^\n]*)
    | (?P<pragma>\{{\s*+[a-z][^{{}}]*+\}})
    | (?P<unclosed>[(/]\*)""",
    re.VERBOSE | re.IGNORECASE | re.DOTALL,
)
_KEYWORD = re.compile(
    r"\b(?:(?P<end>END_(?:PROGRAM|FUNCTION_BLOCK|FUNCTION))\b|END_VAR\b"
    r"|(?P<head>PROGRAM|FUNCTION_BLOCK|FUNCTION)\s++\w++(?:\s*+:\s*+\w++)?)",
    re.IGNORECASE,
)
_DRAWN = re.compile(r"\||^[ \t]*+\+--", re.MULTILINE)  # no ST looks like this
_DECLARES = re.compile(r"^\s*?(?:PROGRAM|FUNCTION|VAR|TYPE|CONFIGURATION)(?:_\w+)?(?:\s|$)", re.I)


class Comment(NamedTuple):
    line: int
    text: str
    alone: bool  # nothing comes before it in its line


class Span(NamedTuple):
    """Where a POU's body lies in the file."""

    start: int
    end: int
    first_line: int
    last_line: int


@dataclass
class LadFile:
    text: str
    source: s.Source
    code: str = ""  # the text without its comments
    comments: list[Comment] = field(default_factory=list)
    bodies: list[Span] = field(default_factory=list)  # one for each POU


def read_lad(text: str, file: str, report: Report, alone: bool = True) -> LadFile:
    """`alone` says that the project has no other file."""
    lad = LadFile(text, s.Source(file))
    grid, words = _set_aside(lad)
    lad.bodies = list(_bodies(words))
    if _DRAWN.search(words) and not any(map(_DECLARES.match, words.split("\n"))):
        lad.bodies = [Span(0, len(text), 1, text.count("\n") + 1)]
        lad.source.pous.append(_bare_program(read_drawing(grid, Place(file, 1)), file, alone))
        return lad
    drawn = [body for body in lad.bodies if _DRAWN.search(words, body.start, body.end)]
    outside = _blanked(words, drawn)
    if stray := _DRAWN.search(outside):
        place = Place(file, outside.count("\n", 0, stray.start()) + 1)
        remedy = "put rungs after the last END_VAR of a PROGRAM, and END_PROGRAM after them"
        raise error(Code.SYNTAX, place, "a drawing stands outside the body of any POU", remedy)
    declared = parse_source(_blanked(lad.code, drawn), file, "st")
    lad.source = replace(declared, dialect=lad.source.dialect)
    if len(lad.bodies) != len(lad.source.pous):
        cause = "a keyword that ends a POU is also used as a name"
        raise error(Code.SYNTAX, Place(file), cause, "rename it")
    rows, drawings = grid.split("\n"), set(drawn)
    for index, (pou, body) in enumerate(zip(lad.source.pous, lad.bodies, strict=True)):
        if body in drawings:
            with report.at(place := Place(file, body.first_line, pou.name)):
                _check_own_lines(words, body, place)
                drawing = "\n".join(["", *rows[body.first_line : body.last_line - 1]])
                lad.source.pous[index] = pou._replace(body=read_drawing(drawing, place))
    return lad


def _set_aside(lad: LadFile) -> tuple[str, str]:
    """Takes out comments and pragmas. Gives the text as a grid, and with no strings either."""
    text, file = lad.text, lad.source.file
    code: list[str] = []
    grid, words, pragmas = code[:], code[:], code[:]
    end, line, last_line, pragma_line = 0, 1, 0, 1
    for found in _ASIDE.finditer(text):
        kind, between = found.lastgroup or "", text[end : found.start()]
        line += between.count("\n")
        is_string = kind == "string"
        code += between, found[0] if is_string else _blank(found[0])
        grid += between, found[0] if is_string else _blank(cells(found[0]))
        words += between, _blank(found[0])
        if kind == "unclosed":
            raise error(Code.SYNTAX, Place(file, line), "a comment never ends", "close it")
        if kind == "pragma":
            pragmas += "\n" * (line - pragma_line), found[0]
            pragma_line = line + found[0].count("\n")
        elif not is_string:
            alone = line > last_line and not between.rpartition("\n")[2].strip()
            lad.comments.append(Comment(line, found[kind].strip(), alone))
        end, line = found.end(), line + found[0].count("\n")
        last_line = line
    if pragmas:
        lad.source = parse_source("".join(pragmas), file, "st")
    lad.code = "".join(code) + text[end:]
    return "".join(grid) + text[end:], "".join(words) + text[end:]


def _blank(text: str) -> str:
    """Keeps lines and tabs, so that what follows stays where it was."""
    return re.sub(r"[^\n\t]", " ", text)


def _blanked(text: str, spans: list[Span]) -> str:
    parts: list[str] = []
    end = 0
    for span in spans:
        parts += text[end : span.start], "\n" * (span.last_line - span.first_line) or " "
        end = span.end
    return "".join(parts) + text[end:]


def _bodies(words: str) -> Iterator[Span]:
    """A body lies between a POU's head or its last END_VAR, and its end."""
    start, line = 0, 1
    for keyword in _KEYWORD.finditer(words):
        last_line = line + words.count("\n", start, keyword.end())
        if keyword["end"]:
            yield Span(start, keyword.start(), line, last_line)
        start, line = keyword.end(), last_line


def _check_own_lines(words: str, body: Span, place: Place) -> None:
    lines = words[body.start : body.end].split("\n")
    for line, number in ((lines[0], body.first_line), (lines[-1], body.last_line)):
        if line.strip():
            cause = f"`{line.strip()[:40]}` shares a line with the declarations around a drawing"
            raise error(Code.SYNTAX, place._replace(line=number), cause, "give it its own line")


def _bare_program(diagram: Diagram, file: str, alone: bool) -> s.Pou:
    """Rungs with no declarations. A misspelt name would be a new variable that is always FALSE,
    so they may not both make up variables and reach anything outside themselves."""
    variables: dict[str, s.Declaration] = {}
    for element in diagram.elements:
        name, type = element.text, "BOOL"
        if element.instance:
            name, type = element.instance, element.text
        elif element.shape not in (Shape.CONTACT, Shape.COIL):
            continue
        if name.isidentifier() and isinstance(parse_expression(name), s.Name):
            variables.setdefault(name.upper(), s.Declaration(element.line, name, type))
    has_address = any("%" in element.text for element in diagram.elements)
    if variables and (has_address or not alone):
        first = next(iter(variables.values()))
        reach = "use addresses" if has_address else "are built with other files"
        cause = f"{first.name} is not declared, and rungs that {reach} must declare their names"
        remedy = "put PROGRAM Main VAR ... END_VAR before the rungs, and END_PROGRAM after them"
        raise error(Code.UNKNOWN_NAME, Place(file, first.line), cause, remedy)
    return s.Pou(1, BARE_PROGRAM, "PROGRAM", None, list(variables.values()), diagram)
