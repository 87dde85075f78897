"""Collects a project's diagnostics, so that one run lists them all."""

from __future__ import annotations

import html
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cache

from plcc.diagnostics import Code, Diagnostic, Place, PlccError, error, suggest

MAX_NESTING = 64
MAX_EXCERPT = 100
MAX_SUGGESTIONS = 50

_MARKUP = re.compile(r"<!\[CDATA\[|\]\]>|</?(xhtml|ST|IL|STCode)\b[^>]*>")


def problem(code: Code, cause: str, remedy: str) -> PlccError:
    """An error that takes its place from the `Report.at` around it."""
    return error(code, Place(), cause, remedy)


def already_reported() -> PlccError:
    """Abandons a use of something whose declaration has an error."""
    return PlccError()


class Report:
    def __init__(self) -> None:
        self.place = Place()
        self.errors = 0  # abandoned steps count too
        self.tolerable = 0
        self.files: dict[str, bytes] = {}  # to quote from
        self._quote: object = None
        self._diagnostics: dict[Diagnostic, None] = {}
        self._depth = 0

    @property
    def diagnostics(self) -> list[Diagnostic]:
        """Warnings come first, so that the errors are what is left on the screen."""
        lines = cache(lambda file: self.files.get(file, b"").splitlines())
        quoted = (
            replace(each, excerpt=each.excerpt or _excerpt(lines(each.place.file), each.place))
            for each in self._diagnostics
        )
        return sorted(quoted, key=lambda each: (each.severity == "error", each.place))

    @contextmanager
    def at(self, place: Place, quote: object = None) -> Iterator[None]:
        """An error inside is recorded at `place`, and work goes on after the block.

        The excerpt is `str(quote)`, or else that line of the file.
        """
        outer, self.place, self._quote = (self.place, self._quote), place, quote
        try:
            yield
        except PlccError as failure:
            self._record(failure)
        except RecursionError:
            self._record(_too_deep())
        finally:
            self.place, self._quote = outer

    def suggest(self, name: str, known: Iterable[str], otherwise: str) -> str:
        """Searching is slow, so a project with very many errors gets it only for the first."""
        close = suggest(name, known if self.errors < MAX_SUGGESTIONS else (), "")
        return f"{close} If not, {otherwise}" if close else otherwise

    @contextmanager
    def nested(self) -> Iterator[None]:
        if self._depth >= MAX_NESTING:
            raise _too_deep()
        self._depth += 1
        try:
            yield
        finally:
            self._depth -= 1

    @contextmanager
    def tolerated(self) -> Iterator[None]:
        """An error inside leaves a project that can still be checked for others."""
        try:
            yield
        except PlccError:
            self.tolerable += 1
            raise

    def warn(self, code: Code, cause: str, remedy: str, place: Place | None = None) -> None:
        excerpt = "" if place else str(self._quote or "")
        warning = Diagnostic(code, place or self.place, cause, remedy, "warning", excerpt)
        self._diagnostics[warning] = None

    def raise_errors(self) -> None:
        if self.errors:
            raise PlccError(*self.diagnostics)

    def _record(self, failure: PlccError) -> None:
        self.errors += 1
        for diagnostic in failure.diagnostics:
            own = diagnostic.place
            place = own if own.file else self.place._replace(line=own.line or self.place.line)
            excerpt = diagnostic.excerpt or str(self._quote or "")
            self._diagnostics[replace(diagnostic, place=place, excerpt=excerpt)] = None


def _excerpt(lines: list[bytes], place: Place) -> str:
    if not 0 < place.line <= len(lines):
        return ""
    line = lines[place.line - 1][:4000].decode("utf-8-sig", "replace").strip()
    if place.file.lower().endswith(".xml"):  # code is shown without the markup around it
        line = html.unescape(_MARKUP.sub("", line)).strip() or line
    shown = "".join(
        character if character.isprintable() else " " for character in line[: MAX_EXCERPT + 1]
    )
    return shown if len(shown) <= MAX_EXCERPT else shown[: MAX_EXCERPT - 3] + "..."


def _too_deep() -> PlccError:
    cause = f"expressions, statements and blocks nest more than {MAX_NESTING} deep"
    return problem(Code.LIMIT, cause, "move the inner part into a variable or a function")
