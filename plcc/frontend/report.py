"""Collects a project's diagnostics, so that one run lists them all."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from plcc.diagnostics import Code, Diagnostic, Place, PlccError, error

MAX_NESTING = 64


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
        self._diagnostics: dict[Diagnostic, None] = {}
        self._depth = 0

    @property
    def diagnostics(self) -> list[Diagnostic]:
        return sorted(self._diagnostics, key=lambda d: (d.severity == "error", d.place))

    @contextmanager
    def at(self, place: Place) -> Iterator[None]:
        """An error inside is recorded at `place`, and work goes on after the block."""
        outer, self.place = self.place, place
        try:
            yield
        except PlccError as failure:
            self._record(failure)
        except RecursionError:
            self._record(_too_deep())
        finally:
            self.place = outer

    @contextmanager
    def nested(self) -> Iterator[None]:
        if self._depth >= MAX_NESTING:
            raise _too_deep()
        self._depth += 1
        try:
            yield
        finally:
            self._depth -= 1

    def warn(self, code: Code, cause: str, remedy: str, place: Place | None = None) -> None:
        self._diagnostics[Diagnostic(code, place or self.place, cause, remedy, "warning")] = None

    def raise_errors(self) -> None:
        if self.errors:
            raise PlccError(*self.diagnostics)

    def _record(self, failure: PlccError) -> None:
        self.errors += 1
        for diagnostic in failure.diagnostics:
            own = diagnostic.place
            place = own if own.file else self.place._replace(line=own.line or self.place.line)
            self._diagnostics[replace(diagnostic, place=place)] = None


def _too_deep() -> PlccError:
    cause = f"expressions, statements and blocks nest more than {MAX_NESTING} deep"
    return problem(Code.LIMIT, cause, "move the inner part into a variable or a function")
