"""Parses ST and IL. lark is loaded, and its tables read from the cache, only when needed."""

from __future__ import annotations

import re
from dataclasses import replace
from functools import cache, lru_cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from plcc.cache import cached
from plcc.diagnostics import Code, Diagnostic, Place, PlccError
from plcc.frontend import syntax as s
from plcc.frontend.text.literals import parse_literal

if TYPE_CHECKING:
    from lark import Lark, UnexpectedInput

Language = Literal["st", "il"]

MAX_SYNTAX_ERRORS = 10

_DIALECT = re.compile(
    r"^[ \t]*\{\s*attribute\s+'dialect'\s*:=\s*'(\w*)'\s*\}", re.IGNORECASE | re.MULTILINE
)
_PLAIN_LITERAL = re.compile(r"TRUE|FALSE|[0-9]+(\.[0-9]+)?|T#\w+", re.IGNORECASE)
_FOREIGN = re.compile(
    r"\b(METHOD|PROPERTY|INTERFACE|EXTENDS|IMPLEMENTS|UNION|THIS|SUPER|REF_TO)\b(?!\s*[:,])"
    r"|\bVAR_(STAT|INST|CONFIG|ACCESS)\b|REF=|\^|ARRAY\s*\[\s*\*\s*\]",
    re.IGNORECASE,
)
_IL = re.compile(r"\s*LDN?\s+[\w%]", re.IGNORECASE)
_HABITS = (
    (r"==|!=", "compare with = and <>"),
    (r"[-+*/]=|^\s*[\w.]+\s*=[^>]", "assign with :=, as in N := N + 1"),
    (r"\bELSEIF\b", "write ELSIF"),
    (r"\(\*(?!.*\*\))", "close the comment with *)"),
)
_CLOSERS = re.compile(r"'(END_|ELS|UNTIL)|the end of", re.IGNORECASE)
_STRUCTURE = re.compile(
    r"\b(END_)?(PROGRAM|FUNCTION|VAR|TYPE|STRUCT|CASE|CONFIG|RESOURCE|TASK|STEP|ACTION|TRANSITION)",
    re.IGNORECASE,
)
_DESCRIPTIONS = {"NAME": "a name", "NUMBER": "a number", "ADDRESS": "an address"}
_DESCRIPTIONS |= {"_END": "the end of the line", "$END": "the end of the text"}


def parse_source(text: str, file: str, language: Language) -> s.Source:
    source: s.Source = _parse(text + "\n", language, "file", Place(file, 1))
    source.file = file
    if dialect := _DIALECT.search(text):
        source.dialect = dialect[1].lower()
    return source


def parse_body(text: str, language: Language, start: Place) -> s.Statements | s.Instructions:
    body: s.Statements | s.Instructions = _parse(text + "\n", language, "body", start)
    return body._replace(line_offset=start.line - 1)


@lru_cache(maxsize=4096)
def parse_expression(text: str) -> s.Expression:
    """Most diagrams hold only names and plain literals, and so are read without loading lark."""
    text = text.strip()
    if _PLAIN_LITERAL.fullmatch(text):
        return parse_literal(text)
    if text.isidentifier():
        return s.Name(text)
    try:
        expression: s.Expression = _parse(text, "st", "expression", Place())
    except PlccError as failure:
        found = failure.diagnostics[0]
        raise PlccError(replace(found, cause=f"{found.cause} in `{text[:60]}`")) from None
    return expression


def _parse(text: str, language: Language, rule: str, start: Place) -> Any:
    """After an error, its line is left out and the text is read again, to find the next."""
    from lark import UnexpectedInput

    parser, found = _parser(language), dict[int, Diagnostic]()
    while len(found) < MAX_SYNTAX_ERRORS:
        try:
            tree = parser.parse(text, start=rule)
        except UnexpectedInput as failure:
            problem = _explain(failure, text, parser)
        except PlccError as failure:
            problem = failure.diagnostics[0]
        else:
            if not found:
                return tree
            break
        lines, line = text.split("\n"), problem.place.line
        if line in found or (found and _CLOSERS.search(problem.cause)):
            break  # this one comes from leaving a line out
        place = start._replace(line=start.line and start.line + line - 1)
        found[line] = replace(problem, place=place)
        if problem.code is Code.UNSUPPORTED or _STRUCTURE.search(lines[line - 1]):
            break
        text = "\n".join([*lines[: line - 1], ";" * (language == "st"), *lines[line:]])
    raise PlccError(*found.values())


def _explain(failure: UnexpectedInput, text: str, parser: Lark) -> Diagnostic:
    token, place = getattr(failure, "token", None), Place(line=max(failure.line, 1))
    if token is None:
        found = repr(text[failure.pos_in_stream or 0])
    else:
        found = (
            _DESCRIPTIONS[token.type] if token.type in ("_END", "$END") else repr(str(token)[:40])
        )
    if found == "'{'":
        cause = "inline C and compiler directives in { } cannot be run"
        return Diagnostic(Code.UNSUPPORTED, place, cause, "write that part in ST")
    lines = text.split("\n")[max(place.line - 2, 0) : place.line]
    if foreign := _FOREIGN.search(" ".join(line.partition("//")[0] for line in lines)):
        cause = f"{'a pointer' if foreign[0] == '^' else foreign[0].upper()} is not supported"
        return Diagnostic(Code.UNSUPPORTED, place, cause, "write it with standard 2nd-edition ST")
    spellings = {
        t.name: f"'{t.pattern.value}'" for t in parser.terminals if t.pattern.type == "str"
    }
    spellings |= _DESCRIPTIONS
    names = getattr(failure, "accepts", None) or getattr(failure, "allowed", None) or ()
    expected = sorted({spellings[name] for name in names if name in spellings})
    if "_END" not in {terminal.name for terminal in parser.terminals} and _IL.match(lines[-1]):
        remedy = "this looks like IL, which belongs in a file that ends in .il"
    elif habit := next((fix for typed, fix in _HABITS if re.search(typed, lines[-1], re.I)), ""):
        remedy = habit
    elif "';'" in expected and "a name" not in expected:
        remedy = "end the statement before it with ';'"
    elif "'OR'" in expected and len(expected) <= 2:
        remedy = "remove it, or put an operator before it"
    elif 0 < len(expected) <= 6:
        remedy = "write " + " or ".join(expected)
    else:
        remedy = "look for a missing value, bracket or END_ keyword before it"
    return Diagnostic(Code.SYNTAX, place, f"did not expect {found}", remedy)


@cache
def _parser(language: Language) -> Lark:
    import lark

    from plcc.frontend.text.builder import Builder

    folder = Path(__file__).parent
    grammar = "".join((folder / f"{name}.lark").read_text() for name in ("common", language))
    make = partial(lark.Lark, grammar, parser="lalr", start=["file", "body", "expression"])
    key = [grammar.encode(), lark.__version__.encode()]
    tables = cached(f"{language}.tables", key, lambda path: make(cache=str(path)))
    return make(cache=str(tables), transformer=Builder())
