"""Transition conditions that are drawn, or written in IL. Each is worked out into a variable."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from plcc.frontend import syntax as s
from plcc.frontend.ladder.diagram import Diagram, Element, Link, Pin, Shape

if TYPE_CHECKING:
    from plcc.frontend.plcopen.pous import PouReader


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

    def add_code(self, line: int, body: s.Body, into: list[str] | None = None) -> None:
        name = self.pou.fresh_name()
        self.pou.actions.append(s.Action(line, name, body))
        (self.before_transitions if into is None else into).append(name)

    def add_diagram(self, elements: list[Element]) -> None:
        """OpenPLC runs the blocks among the actions, so a condition sees them one scan later."""
        blocks = [each for each in elements if each.shape is Shape.BLOCK]
        if self.pou.is_codesys or not blocks:
            return self.add_code(elements[0].line, Diagram(elements)) if elements else None
        by_id = {each.id: each for each in elements}
        stores = [
            each for each in elements if each.shape in (Shape.COIL, Shape.VARIABLE) and each.inputs
        ]
        own = {each.name.upper() for each in self.pou.variables}
        results = [each for each in stores if each.text.upper() in own]
        early = [
            each for each in _upstream(results, by_id, past_blocks=False) if each not in blocks
        ]
        late = _upstream(blocks + [each for each in stores if each not in results], by_id)
        ends: dict[Link, Link] = {}  # from a block's output to the variable that stands for it
        for link in (link for each in early for pin in each.inputs for link in pin.links):
            if (block := by_id.get(link.element)) in blocks and block and link not in ends:
                name = self.variable(block.line).text
                coil = Element(
                    name, Shape.COIL, name, [Pin(links=[link])], [Pin()], line=block.line
                )
                late.append(replace(coil, x=block.x, y=block.y))
                ends[link] = Link(name)
        early = [_rewired(each, ends) for each in early]
        early += (
            Element(end.element, Shape.VARIABLE, end.element, [], [Pin()]) for end in ends.values()
        )
        self.add_code(elements[0].line, Diagram(early))
        return self.add_code(elements[0].line, Diagram(late), self.with_actions)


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
