"""Contact, coil and rung coverage: what there is to reach, and the report of what was missed."""

from __future__ import annotations

import math
import os
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

import pytest

from plcc.frontend.ladder.diagram import Element, Pin, Shape
from plcc.frontend.ladder.maze import RAIL, Rung
from plcc.frontend.ladder.probes import ProbedDiagram
from plcc.runtime.power_flow import LiveDiagram, live_diagrams
from plcc.testing.bench import Bench
from plcc.testing.rungs import name_of

KINDS = ("contacts", "coils", "rungs")
_ENDS = (Shape.COIL, Shape.JUMP, Shape.RETURN)


class Goal(NamedTuple):
    """One state of one contact, coil or rung. The order is that of the report."""

    file: str
    pou: str
    rung: int
    rung_line: int  # a chart's transitions each have a rung 1
    line: int  # 0 for the rung itself
    element: str  # its id
    name: str
    kind: str
    state: str


class Coverage:
    """A plugin. Goals travel on test reports, so those of pytest-xdist's workers add up."""

    def __init__(self, least: float | None) -> None:
        self.least = least
        self.goals: dict[Goal, bool] = {}
        self.left_out: list[str] = []

    def measure(self, bench: Bench, report: pytest.TestReport) -> None:
        goals: dict[Goal, bool] = {}
        agreed = True
        for plc in bench.plcs:
            project = plc.build.probed
            if project.probes and project.probes.diagrams:
                twin = plc.replay()
                agreed &= twin is not None
                instances = live_diagrams(project, twin.engine.memory) if twin else []
                for diagram in project.probes.diagrams:
                    own = [live for live in instances if live.diagram is diagram]
                    _merge(goals, _goals(diagram, own))
        vars(report)["plc_coverage"] = agreed, [(*goal, met) for goal, met in goals.items()]

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        agreed, rows = getattr(report, "plc_coverage", (True, ()))
        _merge(self.goals, ((Goal(*row[:-1]), row[-1]) for row in rows))
        self.left_out += [] if agreed else [report.nodeid]

    @property
    def percent(self) -> float:
        return 100 * sum(self.goals.values()) / max(len(self.goals), 1)

    @property
    def too_low(self) -> bool:
        return self.least is not None and self.percent < self.least

    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        ran = session.exitstatus == pytest.ExitCode.OK and not session.config.option.collectonly
        if ran and self.too_low and not hasattr(session.config, "workerinput"):
            session.exitstatus = pytest.ExitCode.TESTS_FAILED

    def pytest_terminal_summary(self, terminalreporter: pytest.TerminalReporter) -> None:
        if terminalreporter.config.option.collectonly:
            return
        terminalreporter.section("ladder coverage")
        for line in self._lines():
            terminalreporter.line(line)
        if self.too_low:
            verdict = f"FAILED: ladder coverage is under {self.least:g}%"
            terminalreporter.line(verdict, red=True, bold=True)

    def _lines(self) -> Iterator[str]:
        for (file, pou), group in groupby(sorted(self.goals), lambda goal: goal[:2]):
            goals = list(group)
            yield f"{os.path.relpath(file)}, POU {pou}: {self._tally(goals)}"
            missed = (goal for goal in goals if not self.goals[goal])
            for (rung, _), lacking in groupby(missed, lambda goal: (goal.rung, goal.rung_line)):
                yield from (f"  rung {rung}: {words}" for words in _missed(list(lacking)))
        for test in self.left_out:
            yield f"Left out, as its replay with probes ended differently: {test}"
        nothing = "No test loaded the source of a ladder diagram."
        yield f"Total: {self._tally(list(self.goals))}" if self.goals else nothing

    def _tally(self, goals: list[Goal]) -> str:
        met = {kind: [self.goals[goal] for goal in goals if goal.kind == kind] for kind in KINDS}
        counts = ", ".join(f"{kind} {sum(each)}/{len(each)}" for kind, each in met.items())
        tenths = math.floor(1000 * sum(map(sum, met.values())) / len(goals))  # 100% is all
        return f"{tenths / 10:g}% ({counts})"


def _merge(goals: dict[Goal, bool], more: Iterable[tuple[Goal, bool]]) -> None:
    for goal, met in more:
        goals[goal] = met or goals.get(goal, False)


def _missed(goals: list[Goal]) -> Iterator[str]:
    if any(goal.state == "run" for goal in goals):
        yield f"never run (line {goals[0].rung_line})"
        return
    for (line, _, name), same in groupby(goals, lambda goal: (goal.line, goal.element, goal.name)):
        states = " or ".join(goal.state for goal in same)
        yield f"{name} never {states} (line {line})" if name else f"never {states}"


def _goals(diagram: ProbedDiagram, instances: list[LiveDiagram]) -> Iterator[tuple[Goal, bool]]:
    """A goal is met if any instance met it."""

    def was_true(points: Iterable[Pin | Element]) -> bool:
        return any(live.reading(point).true_at for point in points for live in instances)

    def goal(rung: Rung, element: Element, kind: str, state: str) -> Goal:
        file, line, pou, number = diagram.places[element][:4]
        which = (0, element.id, "") if kind == "rungs" else (line, element.id, name_of(element))
        return Goal(os.path.realpath(file), pou, number, rung.elements[0].line, *which, kind, state)

    for rung in diagram.maze.rungs:
        if not (acting := [each for each in rung.elements if each in diagram.records]):
            continue
        yield goal(rung, acting[0], "rungs", "run"), was_true(acting)
        if ends := _ends(diagram, acting):
            yield goal(rung, acting[0], "rungs", "powered"), was_true(ends)
        for element in rung.elements:
            if element.shape is Shape.CONTACT and element.outputs[0] in diagram.records:
                readings = [live.closed(element) for live in instances]
                kind, on, off = "contacts", "closed", "open"
            elif element.shape is Shape.COIL and element.inputs[0] in diagram.records:
                readings = [live.reading(element.inputs[0]) for live in instances]
                kind, on, off = "coils", "on", "off"
            else:
                continue
            yield goal(rung, element, kind, on), any(each.true_at for each in readings)
            if diagram.maze.left[element.inputs[0]] != [RAIL] or kind == "contacts":
                yield goal(rung, element, kind, off), any(each.false_at for each in readings)


def _ends(diagram: ProbedDiagram, acting: list[Element]) -> list[Pin]:
    """Where a rung's power is bound: its coils and jumps, or else the pins that contacts feed."""
    pins = [
        (element, pin) for element in acting for pin in element.inputs if pin in diagram.records
    ]
    return [pin for element, pin in pins if element.shape in _ENDS] or [
        pin
        for _, pin in pins
        if any(
            port is RAIL or port.element.shape is Shape.CONTACT for port in diagram.maze.left[pin]
        )
    ]
