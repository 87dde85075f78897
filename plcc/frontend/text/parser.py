"""Parses ST and IL. lark is loaded, and its tables read from the cache, only when needed."""

from __future__ import annotations

from dataclasses import replace
from functools import cache, lru_cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from plcc.cache import cached
from plcc.diagnostics import Code, Place, PlccError, error
from plcc.frontend import syntax as s

if TYPE_CHECKING:
    from lark import Lark, UnexpectedInput

Language = Literal["st", "il"]

_DESCRIPTIONS = {"NAME": "a name", "NUMBER": "a number", "ADDRESS": "an address"}
_DESCRIPTIONS |= {"_END": "the end of the line", "$END": "the end of the text"}


def parse_source(text: str, file: str, language: Language) -> s.Source:
    source: s.Source = _parse(text + "\n", language, "file", Place(file, 1))
    source.file = file
    return source


def parse_body(text: str, language: Language, start: Place) -> s.Statements | s.Instructions:
    body: s.Statements | s.Instructions = _parse(text + "\n", language, "body", start)
    return body._replace(line_offset=start.line - 1)


@lru_cache(maxsize=4096)
def parse_expression(text: str) -> s.Expression:
    text = text.strip()
    if text.isidentifier() and text.upper() not in ("TRUE", "FALSE"):
        return s.Name(text)
    expression: s.Expression = _parse(text, "st", "expression", Place())
    return expression


def _parse(text: str, language: Language, rule: str, start: Place) -> Any:
    from lark import UnexpectedInput

    parser = _parser(language)
    try:
        return parser.parse(text, start=rule)
    except UnexpectedInput as failure:
        found = _explain(failure, text, parser).diagnostics[0]
    except PlccError as failure:
        found = failure.diagnostics[0]
    line = start.line and start.line + found.place.line - 1
    raise PlccError(replace(found, place=start._replace(line=line)))


def _explain(failure: UnexpectedInput, text: str, parser: Lark) -> PlccError:
    token = getattr(failure, "token", None)
    if token is None:
        found = repr(text[failure.pos_in_stream or 0])
    else:
        found = _DESCRIPTIONS[token.type] if token.type in ("_END", "$END") else repr(str(token))
    spellings = {
        t.name: f"'{t.pattern.value}'" for t in parser.terminals if t.pattern.type == "str"
    }
    spellings |= _DESCRIPTIONS
    names = getattr(failure, "accepts", None) or getattr(failure, "allowed", None) or ()
    expected = sorted({spellings[name] for name in names if name in spellings})
    line = max(failure.line, 1)
    excerpt = text.split("\n")[line - 1].strip()[:100]
    if (
        "';'" in expected
        and (len(expected) > 6 or expected[0] == "';'")
        and "a name" not in expected
    ):
        remedy = "end the statement before it with ';'"
    elif 0 < len(expected) <= 6:
        remedy = "write " + " or ".join(expected)
    else:
        remedy = "look for a missing value, bracket or END_ keyword before it"
    return error(Code.SYNTAX, Place(line=line), f"did not expect {found} in `{excerpt}`", remedy)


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
