"""Gives each part of a network a lane: a row that it has to itself between its junctions."""

from __future__ import annotations

from collections.abc import Generator, Iterator

from plcc.frontend.drawing.network import Junction, Network, Part
from plcc.frontend.ladder.diagram import Element
from plcc.frontend.ladder.rungs import TURN, actions_of

Owner = Part | Junction
# Asks for parts to be placed at or below a lane, and is told the lowest lane that each took.
Placing = Generator[tuple[Part, int], int, int]


class Lanes:
    def __init__(self, network: Network) -> None:
        self.network = network
        self.owners: dict[tuple[int, int], Owner] = {}  # by lane and slot
        self.placed: set[Part] = set()
        self.latest: dict[int, Part] = {}  # the last action of each turn
        self.bottom = -1

    def pack(self, elements: list[Element]) -> None:
        """As a person would: each part in line with what feeds it, each branch below the last."""
        part_of = self.network.part_of
        actions = [part_of[e] for e in actions_of(self.network.maze, elements) if e in part_of]
        for root in (*actions, *self.network.parts):
            trail = [] if root in self.placed else [self._place(root, self.bottom + 1, True)]
            lowest = None
            while trail:
                try:
                    part, floor = next(trail[-1]) if lowest is None else trail[-1].send(lowest)
                    trail.append(self._place(part, floor, False))
                    lowest = None
                except StopIteration as done:
                    trail.pop()
                    lowest = done.value

    def stack(self, elements: list[Element]) -> None:
        """Each element below the one before. It is tall, but it keeps any order."""
        parts = [self.network.part_of[e] for e in elements if e in self.network.part_of]
        for part in parts:
            self._settle(part, self.bottom + 1 - part.lanes.start)
        for bridge in self.network.bridges.values():
            self._settle(bridge, min(taker.lane for taker in bridge.outputs[0].takers))

    def is_clear(self, lane: int, slots: range) -> bool:
        return not any((lane, slot) in self.owners for slot in slots)

    def _place(self, part: Part, floor: int, is_root: bool) -> Placing:
        lowest, lane = floor - 1, None
        for index, junction in part.inputs.items():
            for feed in junction.feeds:
                if feed.part not in self.placed:
                    level = floor if lane is None else lane + index
                    if junction.feeds[1:] or not self._only_branches_off(feed.part):
                        level = max(level, lowest + 1)
                    lowest = max(lowest, (yield feed.part, level))
            if lane is None and junction.feeds:
                lane = min(feed.lane for feed in junction.feeds) - index
        if lane is None or not is_root:
            lane = floor if lane is None else max(lane, floor)
        if part.element and (is_root or TURN.get(part.element.shape) == 1) and part.inputs:
            turn = TURN.get(part.element.shape, 0)
            if earlier := self.latest.get(turn):
                lane = max(lane, earlier.lane + (earlier.slot >= part.slot))
            self.latest[turn] = part
        self._settle(part, lane)
        return max(lowest, part.lane + part.lanes[-1])

    def _only_branches_off(self, part: Part) -> bool:
        """Whether all that feeds `part` is in place, so that it needs no room of its own."""
        feeds = [feed.part for junction in part.inputs.values() for feed in junction.feeds]
        return bool(feeds) and self.placed.issuperset(feeds)

    def _settle(self, part: Part, lane: int) -> None:
        claims = list(_claims(part))
        while any(self.owners.get((lane + n, slot), own) is not own for n, slot, own in claims):
            lane += 1
        self.owners |= {(lane + n, slot): owner for n, slot, owner in claims}
        part.lane = lane
        self.placed.add(part)
        self.bottom = max(self.bottom, lane + part.lanes[-1])


def _claims(part: Part) -> Iterator[tuple[int, int, Owner]]:
    """Its own cells and its wires'. Only parts that meet at a junction may share that cell."""
    yield from ((lane, part.slot, part) for lane in part.lanes)
    for index, junction in (*part.inputs.items(), *part.outputs.items()):
        yield index, junction.slot, junction
        low, high = sorted((junction.slot, part.slot))
        yield from ((index, slot, part) for slot in range(low + 1, high))
