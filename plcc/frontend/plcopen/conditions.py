"""Transition conditions that are drawn, or written in IL. Each is worked out into a variable."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from plcc.frontend import syntax as s
from plcc.frontend.ladder.diagram import Diagram, Element, Link, Pin, Shape

if TYPE_CHECKING:
    from plcc.frontend.plcopen.pous import PouReader

_TITLE = "transition's condition"


class Conditions:
    def __init__(self, pou: PouReader) -> None:
        self.pou = pou
        self.before_transitions: list[str] = []  # names of actions
        self.with_actions: list[str] = []

    def variable(self, line: int, name: str = "") -> s.Name:
        name = name or self.pou.fresh_name()
        if all(each.name.upper() != name.upper() for each in self.pou.variables):
            self.pou.variables.append(s.Declaration(line, name, "BOOL", hidden=True))
        return s.Name(name)

    def coil(self, line: int, links: list[Link]) -> Element:
        """Stores what these wires carry in a new variable."""
        name = self.variable(line).text
        return Element(name, Shape.COIL, name, [Pin(links=links)], [Pin()], line=line, title=_TITLE)

    def add_code(self, line: int, body: s.Body, into: list[str] | None = None) -> None:
        name = self.pou.fresh_name()
        self.pou.actions.append(s.Action(line, name, body))
        (self.before_transitions if into is None else into).append(name)

    def add_diagram(self, elements: list[Element]) -> None:
        """OpenPLC runs the blocks among the actions, so a condition sees them one scan later."""
        blocks = {each.id: each for each in elements if each.shape is Shape.BLOCK}
        if blocks and not self.pou.is_codesys:
            elements, late = self._split(elements, blocks)
            self.add_code(late[0].line, Diagram(late), self.with_actions)
        if elements:
            self.add_code(elements[0].line, Diagram(elements))

    def _split(
        self, elements: list[Element], blocks: dict[str, Element]
    ) -> tuple[list[Element], list[Element]]:
        """The conditions, and the blocks with their sources. Variables stand for wires between."""
        by_id = {each.id: each for each in elements}
        own = {each.name.upper() for each in self.pou.variables}
        stores = [e for e in elements if e.shape in (Shape.COIL, Shape.VARIABLE) and e.inputs]
        results = [each for each in stores if each.text.upper() in own]
        others = [each for each in stores if each.text.upper() not in own]
        early = [e for e in _upstream(results, by_id, past_blocks=False) if e.id not in blocks]
        late = _upstream([*blocks.values(), *others], by_id)
        links = dict.fromkeys(link for each in early for pin in each.inputs for link in pin.links)
        ends: dict[Link, Link] = {}
        for link in links:
            if block := blocks.get(link.element):
                coil = self.coil(block.line, [link])
                late.append(replace(coil, x=block.x, y=block.y))
                early.append(
                    Element(coil.id, Shape.VARIABLE, coil.text, [], [Pin()], title=str(block))
                )
                ends[link] = Link(coil.id)
        return [_rewired(each, ends) for each in early], late


def _upstream(
    ends: list[Element], by_id: dict[str, Element], past_blocks: bool = True
) -> list[Element]:
    connectors = {
        each.text.upper(): each for each in by_id.values() if each.shape is Shape.CONNECTOR
    }
    found, pending = set(ends), list(ends)
    while pending:
        element = pending.pop()
        sources = [by_id.get(link.element) for pin in element.inputs for link in pin.links]
        if element.shape is Shape.CONTINUATION:
            sources = [connectors.get(element.text.upper())]
        if past_blocks or element.shape is not Shape.BLOCK:
            pending += (each for each in sources if each and each not in found)
            found.update(filter(None, sources))
    return [each for each in by_id.values() if each in found]


def _rewired(element: Element, ends: dict[Link, Link]) -> Element:
    inputs = [
        replace(pin, links=[ends.get(link, link) for link in pin.links]) for pin in element.inputs
    ]
    return replace(element, inputs=inputs)
