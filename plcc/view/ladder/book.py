"""All the diagrams of a running project. Each is drawn once, however many instances it has."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from plcc.diagnostics import PlccError
from plcc.frontend.drawing.layout import Note
from plcc.frontend.drawing.opening import open_document
from plcc.frontend.ladder.diagram import Diagram, Element, Pin
from plcc.frontend.ladder.probes import ProbedDiagram
from plcc.il.types import UDINT, Area
from plcc.runtime.plc import Plc
from plcc.runtime.power_flow import live_diagrams
from plcc.toolchain import Project
from plcc.view.ladder import symbols
from plcc.view.ladder.live import Instance, LiveRung, Values
from plcc.view.ladder.sheet import Rung, draw_rungs, title_of
from plcc.view.variables import Variables, scans_per_round

_PROGRESS = {"TON": "ET", "TOF": "ET", "TP": "ET", "CTU": "CV", "CTD": "CV", "CTUD": "CV"}


class Sheet(NamedTuple):
    rungs: list[Rung]
    problem: str = ""  # why it could not be drawn


class Book:
    """`probed` is the project compiled with probes, which `plc` may or may not be running."""

    def __init__(self, plc: Plc, probed: Project, variables: Variables) -> None:
        self.has_probes = plc.program is probed.configured
        self._probed, self._document = probed, cache(open_document)
        self._memory = plc.engine.memory if self.has_probes else memoryview(b"")
        found = [each for each in live_diagrams(probed, self._memory) if each.diagram.places]
        found.sort(
            key=lambda live: (not live.instance, live.instance.count("."), "." in live.diagram.name)
        )
        self._instances = [Instance(live, probed.program, variables) for live in found]
        self._sheets: dict[ProbedDiagram, Sheet] = {}
        for instance in self._instances:
            if instance.live.diagram not in self._sheets:
                self._sheets[instance.live.diagram] = self._draw(instance)
        self._rung = cache(self._live_rung)

    def describe(self) -> dict[str, Any]:
        numbers = {diagram: number for number, diagram in enumerate(self._sheets)}
        return {
            "probed": self.has_probes,
            "sheets": [
                {"rungs": list(map(_described, rungs)), "problem": problem}
                for rungs, problem in self._sheets.values()
            ],
            "instances": [
                {"title": _title(each), "sheet": numbers[each.live.diagram]}
                for each in self._instances
            ],
        }

    def rungs(self, instance: int, numbers: Iterable[int]) -> dict[int, LiveRung]:
        """Those of them that exist."""
        if instance >= len(self._instances):
            return {}
        count = len(self._sheets[self._instances[instance].live.diagram].rungs)
        return {number: self._rung(instance, number) for number in numbers if number < count}

    def states(
        self, rungs: dict[int, LiveRung], values: Values, running: bool
    ) -> dict[int, tuple[bool, list[object]]]:
        """Whether each rung runs, and what its signals show."""
        recent, result = self._recent_scan(), {}
        for number, rung in rungs.items():
            runs = running and (recent is None or rung.ran_since(recent))
            result[number] = runs, rung.states(values, runs)
        return result

    def _recent_scan(self) -> int | None:
        """Every cyclic task has run since this one, as the probes count them."""
        program, probes = self._probed.program, self._probed.probes
        if not (self.has_probes and probes and probes.clock):
            return None
        now = UDINT.unpack(self._memory, program.bases[Area.GLOBAL] + probes.clock.root.offset)
        return max(int(now) - scans_per_round(program) + 1, 1)

    def _live_rung(self, number: int, rung: int) -> LiveRung:
        instance = self._instances[number]
        return LiveRung(instance, self._sheets[instance.live.diagram].rungs[rung], self.has_probes)

    def _draw(self, instance: Instance) -> Sheet:
        diagram = instance.live.diagram
        width = cache(lambda element: symbols.width(element, instance.valued(element)))
        try:
            return Sheet(draw_rungs(_with_progress(diagram.drawn), self._notes(diagram), width))
        except PlccError as failure:
            return Sheet([], str(failure))

    def _notes(self, diagram: ProbedDiagram) -> list[Note]:
        file = Path(next(iter(diagram.places.values())).file)
        return self._document(file).notes.get(diagram.name, [])


def _with_progress(diagram: Diagram) -> Diagram:
    """Gives timers their ET and counters their CV, unless a wire names no pin of theirs."""
    links = (link for each in diagram.elements for pin in each.inputs for link in pin.links)
    vague = {link.element for link in links if not link.pin}

    def completed(block: Element) -> Element:
        name = _PROGRESS.get(block.text.upper()) if block.instance else None
        if not name or block.id in vague or name in (pin.name.upper() for pin in block.outputs):
            return block
        return replace(block, outputs=[*block.outputs, Pin(name)])

    return Diagram(list(map(completed, diagram.elements)))


def _title(instance: Instance) -> str:
    name, title = instance.live.instance, title_of(instance.live.diagram.name)
    return f"{name} : {title}" if name and name != title else title


def _described(rung: Rung) -> dict[str, Any]:
    """A mark's last item is the number of its signal."""
    numbers = {signal: number for number, signal in enumerate(rung.signals)}
    marks = [(*mark[:-1], mark.shows and numbers[mark.shows]) for mark in rung.marks]
    return {"top": rung.top, "width": rung.width, "height": rung.height, "marks": marks}
