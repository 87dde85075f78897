"""A rung as parts that lie between junctions, each in a slot counted from the rail.

Junctions take the even slots and parts the odd ones, so a vertical link never runs through a part.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from graphlib import TopologicalSorter
from typing import NamedTuple

from plcc.frontend.ladder.diagram import Element, Pin, Shape
from plcc.frontend.ladder.maze import RAIL, Maze, Port


class Terminal(NamedTuple):
    part: Part
    pin: int  # its index, which is also how many lanes it lies below the part's first

    @property
    def lane(self) -> int:
        return self.part.lane + self.pin


@dataclass(eq=False)
class Junction:
    feeds: list[Terminal] = field(default_factory=list)
    takers: list[Terminal] = field(default_factory=list)
    slot: int = 0
    column: int = 0


@dataclass(eq=False)
class Part:
    """An element, or with none, a bare wire from one junction to another."""

    element: Element | None
    inputs: dict[int, Junction] = field(default_factory=dict)
    outputs: dict[int, Junction] = field(default_factory=dict)
    reads: dict[int, Element] = field(default_factory=dict)  # variables written at a block's pins
    writes: dict[int, Element] = field(default_factory=dict)
    slot: int = 1
    lane: int = 0

    @property
    def lanes(self) -> range:
        """Those that it covers, from its first pin's. A box has its head and its name above."""
        if not self.element or self.element.shape is not Shape.BLOCK:
            return range(1)
        pins = max(len(self.element.inputs), len(self.element.outputs), 1)
        return range(-1 - bool(self.element.instance), pins)


class Network:
    def __init__(self, maze: Maze, elements: list[Element], writes_at_pins: bool) -> None:
        self.maze, self.rail = maze, Junction()
        self.part_of = {element: Part(element) for element in elements}
        self.junctions = {frozenset([RAIL]): self.rail}
        self.bridges: dict[tuple[Port, Junction], Part] = {}
        self.takers: dict[Port, list[tuple[Element, Pin]]] = {}
        for element in elements:
            for pin in drawn_inputs(element):
                for port in maze.left[pin]:
                    self.takers.setdefault(port, []).append((element, pin))
        self._tuck_in_variables(writes_at_pins)
        self._join()
        self.parts = [*self.part_of.values(), *self.bridges.values()]
        self._number_slots()

    def _tuck_in_variables(self, writes_too: bool) -> None:
        for (source, output), takers in self.takers.items():
            taker, input = takers[0]
            if len(takers) > 1 or len(self.maze.left[input]) > 1:
                continue
            match source.shape, taker.shape:
                case Shape.VARIABLE, Shape.BLOCK if not source.inputs:
                    self.part_of[taker].reads[taker.inputs.index(input)] = source
                    del self.part_of[source]
                case Shape.BLOCK, Shape.VARIABLE if writes_too and not taker.outputs:
                    self.part_of[source].writes[source.outputs.index(output)] = taker
                    del self.part_of[taker]

    def _join(self) -> None:
        """Pins with the same sources share a junction."""
        sources: dict[Junction, list[Port]] = {}
        for element, part in self.part_of.items():
            for index, pin in enumerate(drawn_inputs(element)):
                if (ports := self.maze.left[pin]) and index not in part.reads:
                    junction = self.junctions.setdefault(frozenset(ports), Junction())
                    sources[junction] = ports
                    _take(part, index, junction)
        sources.pop(self.rail, None)
        fed: dict[Port, list[Junction]] = {}
        for junction, ports in sources.items():
            for port in ports:
                fed.setdefault(port, []).append(junction)
        for junction, ports in sources.items():
            for port in ports:
                if port is not RAIL and len(fed[port]) == 1:
                    self._feed(port, junction)
                    continue
                # Power that also goes elsewhere comes by a wire of its own, so none flows back.
                fan = self.junctions.setdefault(frozenset([port]), Junction())
                if port is not RAIL and not fan.feeds:
                    self._feed(port, fan)
                if fan is not junction:
                    bridge = self.bridges[port, junction] = Part(None)
                    _take(bridge, 0, fan)
                    _give(bridge, 0, junction)

    def _feed(self, port: Port, junction: Junction) -> None:
        _give(self.part_of[port.element], port.element.outputs.index(port.pin), junction)

    def _number_slots(self) -> None:
        """Each lies as far left as it can, but what has no inputs keeps close to its takers."""
        before: dict[Part | Junction, list[Part | Junction]] = {}
        before |= {part: [*part.inputs.values()] for part in self.parts}
        before |= {each: [feed.part for feed in each.feeds] for each in self.junctions.values()}
        for node in TopologicalSorter(before).static_order():
            node.slot = max((each.slot + 1 for each in before[node]), default=node.slot)
        for junction in self.junctions.values():
            feeds = [feed.part for feed in junction.feeds]
            if feeds and all(not part.inputs and len(part.outputs) == 1 for part in feeds):
                junction.slot = min(taker.part.slot for taker in junction.takers) - 1
                for part in feeds:
                    part.slot = junction.slot - 1


def drawn_inputs(element: Element) -> list[Pin]:
    return [] if element.shape is Shape.CONTINUATION else element.inputs


def _take(part: Part, index: int, junction: Junction) -> None:
    part.inputs[index] = junction
    junction.takers.append(Terminal(part, index))


def _give(part: Part, index: int, junction: Junction) -> None:
    part.outputs[index] = junction
    junction.feeds.append(Terminal(part, index))
