"""A file on its way from one format to the other: its source, and what only people read."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field

from plcc.diagnostics import Code, Place, PlccError, error
from plcc.frontend import syntax as s
from plcc.frontend.drawing.layout import Note, Picture
from plcc.frontend.text.parser import parse_expression
from plcc.il.spelling import spell_time
from plcc.il.types import Number

# A comment's owner: a kind ("type", "pou", "global", "task"), then names from the outside in.
Path = tuple[str, ...]

_LITERAL = re.compile(
    r"""'(?:\$.|[^'$\n])*+'|"(?:\$.|[^"$\n])*+"|\b(?:TRUE|FALSE)\b
    | \b\w++\#[-+]?(?:[\w\#]|\.(?=[0-9])|(?<=[0-9])[-:](?=[0-9])|(?<=[0-9]e)[-+])++
    | \b[0-9][0-9_]*+(?:\.[0-9][0-9_]*+)?(?:e[-+]?[0-9]++)?""",
    re.VERBOSE | re.IGNORECASE,
)
_SIGNS = {"ADD": "+", "SUB": "-", "MUL": "*", "DIV": "/", "EXPT": "**", "EQ": "=", "NE": "<>"}
_SIGNS |= {"LT": "<", "GT": ">", "LE": "<=", "GE": ">="}


@dataclass
class Document:
    source: s.Source
    configuration: str = "Config0"
    resource: str = "Res0"
    comments: dict[Path, str] = field(default_factory=dict)  # () is the whole file
    statements: dict[str, str] = field(default_factory=dict)  # ST bodies as typed, by POU
    notes: dict[str, list[Note]] = field(default_factory=dict)  # among rungs, by POU or POU.action
    access_paths: list[int] = field(default_factory=list)  # their lines
    pictures: dict[str, list[Picture]] = field(default_factory=dict)
    spellings: dict[tuple[int, str], str] = field(default_factory=dict)

    def comment(self, path: Path, text: str) -> None:
        if text.strip():
            self.comments[path] = f"{self.comments.get(path, '')}\n{text.strip()}".strip()

    def learn_spellings(self, lines: Iterable[tuple[int, str]]) -> None:
        """Parsing keeps only a literal's value, and 16#FF should not come back as 255."""
        for line, text in lines:
            for spelling in _LITERAL.findall(text):
                with suppress(PlccError):
                    value = repr(parse_expression(spelling))
                    self.spellings.setdefault((line, value), spelling)
                    self.spellings.setdefault((0, value), spelling)

    def spell(self, value: s.Initial | s.Range | None, line: int) -> str:
        """A value in the declaration at `line`, as ST."""

        def part(inner: s.Initial | s.Range | None) -> str:
            text = self.spell(inner, line)
            is_operand = isinstance(value, s.Unary | s.Binary)
            return f"({text})" if is_operand and isinstance(inner, s.Binary) else text

        match value:
            case None:
                return ""
            case s.Constant(number, type):
                typed = self.spellings.get(
                    (line, repr(value)), self.spellings.get((0, repr(value)))
                )
                return typed or _literal(number, type)
            case s.Name(text):
                return text
            case s.Member(whole, name):
                return f"{part(whole)}.{name}"
            case s.Element(array, position):
                return f"{part(array)}[{part(position)}]"
            case s.Unary(operator, operand):
                return f"{operator}{' ' * operator.isalpha()}{part(operand)}"
            case s.Binary(operator, left, right):
                return f"{part(left)} {_SIGNS.get(operator, operator)} {part(right)}"
            case s.Invocation(_, callee, arguments):
                given = (f"{a.name and a.name + ' := '}{part(a.value)}" for a in arguments)
                return f"{part(callee)}({', '.join(given)})"
            case s.Range(low, high):
                return f"{part(low)}..{part(high)}"
            case s.ArrayValue(runs):
                items = (
                    part(item)
                    if item and times == s.Constant(1)
                    else f"{part(times)}({part(item)})"
                    for times, item in runs
                )
                return f"[{', '.join(items)}]"
            case s.StructValue(members):
                return f"({', '.join(f'{name} := {part(item)}' for name, item in members)})"

    def refuse(self, what: str, line: int, remedy: str = "") -> PlccError:
        remedy = remedy or "move it to a file of its own, and build the files together"
        place = Place(self.source.file, line)
        return error(Code.UNSUPPORTED, place, f"{what} cannot be converted", remedy)


def _literal(value: Number | str, type: str) -> str:
    """For those that XML spells in ways of its own."""
    if type in ("STRING", "WSTRING"):
        quote = "'" if type == "STRING" else '"'
        return quote + str(value).replace("$", "$$").replace(quote, f"${quote}") + quote
    return spell_time(int(value)) if type == "TIME" else f"{type}#{value}".lstrip("#")


def declared(source: s.Source) -> Iterator[tuple[Path, int]]:
    """Everything that can have a comment, and its line."""

    def within(path: Path, declarations: list[s.Declaration]) -> Iterator[tuple[Path, int]]:
        for each in declarations:
            yield (*path, each.name), each.line
            if isinstance(each.type, s.StructOf):
                yield from within((*path, each.name), each.type.members)

    yield from within(("type",), source.types)
    yield from within(("global",), source.globals)
    yield from ((("task", task.name), task.line) for task in source.tasks)
    for pou in source.pous:
        yield ("pou", pou.name), pou.line
        yield from within(("pou", pou.name), pou.variables)


def priority(task: s.Task) -> int | None:
    """None if it takes a compiler to work it out."""
    match task.settings.get("PRIORITY", s.Constant(0)):
        case s.Constant(int(number)):
            return number
    return None
