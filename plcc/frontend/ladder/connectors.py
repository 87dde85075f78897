"""A connector and its continuations are one wire."""

from __future__ import annotations

from collections import Counter
from dataclasses import replace
from graphlib import CycleError, TopologicalSorter

from plcc.frontend.ladder.diagram import Diagram, Element, Link, Shape


def splice(diagram: Diagram) -> Diagram:
    """Draws that wire. A pair that is loose, or runs in a circle, is left to be reported."""
    connectors = [each for each in diagram.elements if each.shape is Shape.CONNECTOR]
    if not connectors:
        return diagram
    drawn = Counter(each.text.upper() for each in connectors)
    sources = {
        each.text.upper(): each.inputs[0].links
        for each in connectors
        if each.inputs[0].links and drawn[each.text.upper()] == 1
    }
    names = {
        each.id: each.text.upper() for each in diagram.elements if each.shape is Shape.CONTINUATION
    }
    spliced: dict[str, list[Link]] = {}

    def through(links: list[Link]) -> list[Link]:
        ends = (spliced.get(names.get(link.element, ""), [link]) for link in links)
        return list(dict.fromkeys(end for each in ends for end in each))

    for name in _feeders_first(sources, names):
        spliced[name] = through(sources[name])
    used = spliced.keys() & names.values()

    def rewired(element: Element) -> Element:
        if not any(link.element in names for pin in element.inputs for link in pin.links):
            return element
        return replace(
            element, inputs=[replace(pin, links=through(pin.links)) for pin in element.inputs]
        )

    pairs = (Shape.CONNECTOR, Shape.CONTINUATION)
    kept = (e for e in diagram.elements if e.shape not in pairs or e.text.upper() not in used)
    return diagram._replace(elements=list(map(rewired, kept)))


def _feeders_first(sources: dict[str, list[Link]], names: dict[str, str]) -> list[str]:
    feeders = {
        name: {names[link.element] for link in links if link.element in names}
        for name, links in sources.items()
    }
    try:
        return [name for name in TopologicalSorter(feeders).static_order() if name in sources]
    except CycleError:
        return []
