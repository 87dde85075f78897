"""The longest path through a function's blocks, with its loops taken as often as they can be."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from typing import NamedTuple

EXIT = -1  # where a return goes; blocks are numbers from 0 up

Graph = Mapping[int, Collection[int]]  # each block's successors
Costs = dict[int, float]


class Limit(NamedTuple):
    """Edges that a path within a loop takes at most `turns` times in all; that may be infinite."""

    edges: Collection[tuple[int, int]]
    turns: float


# Given a loop's own graph, the blocks at which it is entered, and how many loops it is within.
Limiter = Callable[[Graph, set[int], int], Limit]


class Region:
    """A function, or a loop with its limited edges cut. Any cycle that is left is a loop within."""

    def __init__(self, graph: Graph, entries: set[int], limiter: Limiter, depth: int = 0) -> None:
        edges, self._turns = limiter(graph, entries, depth - 1) if depth else Limit((), 0)
        self._restarts = {target for _, target in edges}
        # A cut edge leads out, to the one stand-in that this depth has.
        self._again = EXIT - depth - 1
        self._graph = {
            block: [self._again if (block, each) in edges else each for each in successors]
            for block, successors in graph.items()
        }
        self._parts: list[int | Region] = []
        entries, before = entries | self._restarts, _reversed(self._graph)
        for group in _components(self._graph, before):
            first = min(group)
            if len(group) == 1 and first not in self._graph[first]:
                self._parts.append(first)
            else:
                doors = {b for b in group if b in entries or not group.issuperset(before[b])}
                inner = {block: self._graph[block] for block in group}
                self._parts.append(Region(inner, doors, limiter, depth + 1))

    def exits(self, arrivals: Costs, weights: Mapping[int, float]) -> Costs:
        """From the costs of arriving at blocks, the most that it can cost to leave by each way."""
        exits = self._once(arrivals, weights)
        if not self._turns:
            exits.pop(self._again, None)
        elif self._again in exits:
            later = self._once(dict.fromkeys(self._restarts, 0), weights)
            turn, more = later.pop(self._again, 0), self._turns - 1
            spent = exits.pop(self._again) + (turn and more and turn * more)
            for target, cost in (later or {EXIT: 0}).items():  # it counts even with no way out
                _raise(exits, target, spent + cost)
        return exits

    def _once(self, arrivals: Costs, weights: Mapping[int, float]) -> Costs:
        costs = dict(arrivals)
        for part in self._parts:
            if isinstance(part, Region):
                inside = {block: costs.pop(block) for block in list(costs) if block in part._graph}
                for target, cost in part.exits(inside, weights).items():
                    _raise(costs, target, cost)
            elif part in costs:
                cost = costs.pop(part) + weights.get(part, 0)
                for target in self._graph[part]:
                    _raise(costs, target, cost)
        return costs


def _raise(costs: Costs, block: int, cost: float) -> None:
    if cost > costs.get(block, -1):
        costs[block] = cost


def _reversed(graph: Graph) -> Graph:
    before: dict[int, list[int]] = {block: [] for block in graph}
    for block, successors in graph.items():
        for successor in successors:
            if successor in before:
                before[successor].append(block)
    return before


def _components(graph: Graph, before: Graph) -> Iterator[set[int]]:
    """The strongly connected components, each before those that it leads to (Kosaraju)."""
    unplaced = set(graph)
    for block in reversed(list(_postorder(graph, graph, set(graph)))):
        if block in unplaced:
            yield set(_postorder(before, [block], unplaced))


def _postorder(graph: Graph, roots: Iterable[int], unseen: set[int]) -> Iterator[int]:
    stack = [(EXIT, iter(roots))]
    while stack:
        for block in stack[-1][1]:
            if block in unseen:
                unseen.remove(block)
                stack.append((block, iter(graph[block])))
                break
        else:
            if (finished := stack.pop()[0]) != EXIT:
                yield finished
