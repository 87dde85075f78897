"""Declarations that are each checked when first named, so that their order does not matter."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Generic, TypeVar

from plcc.diagnostics import Code, Place
from plcc.frontend import syntax as s
from plcc.frontend.report import Report, already_reported, problem

Node = TypeVar("Node", s.Declaration, s.Pou, s.Action)
Result = TypeVar("Result")


class Table(Generic[Node, Result]):
    def __init__(self, report: Report, check: Callable[[Node], Result]) -> None:
        self.report = report
        self.check: Callable[[Node], Result] = check
        self.declared: dict[str, tuple[Place, Node]] = {}
        self.checked: dict[str, Result] = {}  # what each needs comes before it
        self._started: dict[str, bool] = {}  # whether it has also ended

    def add(self, place: Place, node: Node) -> None:
        first, found = self.declared.setdefault(node.name.upper(), (place, node))
        if found is not node:
            with self.report.at(place):
                cause = f"{node.name} is declared twice; the first is at {first}"
                raise problem(
                    Code.DUPLICATE, cause, "rename one; upper and lower case are the same"
                )

    def names(self) -> Iterator[str]:
        return (node.name for _, node in self.declared.values())

    def get(self, name: str) -> Result | None:
        key = name.upper()
        if key in self.checked or key not in self.declared:
            return self.checked.get(key)
        if key not in self._started:
            place, node = self.declared[key]
            self._started[key] = False
            with self.report.at(place), self.report.nested():
                self.checked[key] = self.check(node)
            self._started[key] = True
        if key not in self.checked:
            if self._started[key]:
                raise already_reported()
            remedy = "break the cycle; the standard allows no recursion"
            raise problem(
                Code.RECURSION,
                f"{self.declared[key][1].name} is defined in terms of itself",
                remedy,
            )
        return self.checked[key]

    def check_all(self) -> bool:
        """Whether all of them are sound."""
        for key in list(self.declared):
            with self.report.at(Place()):
                self.get(key)
        return len(self.checked) == len(self.declared)
