"""Folds series and parallel contacts into binary AND/OR trees, in linear time.

A rung of contacts alone becomes one tree. Where power fans out, or crosses a bridge, several trees
are left, joined by wires.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Generic, NamedTuple, TypeVar

from plcc.frontend.ladder.diagram import Element, Pin, Shape
from plcc.frontend.ladder.maze import Maze, Port

Leaf = TypeVar("Leaf")


@dataclass(eq=False, slots=True)
class Fork(Generic[Leaf]):
    operator: str  # AND or OR
    first: Fork[Leaf] | Leaf
    second: Fork[Leaf] | Leaf


@dataclass(eq=False, slots=True)
class Wire:
    """The pins that have the same left neighbours. Its power is the OR of `feeds`."""

    feeds: dict[Branch | Port, None] = field(default_factory=dict)
    takers: dict[Branch | Pin, None] = field(default_factory=dict)


@dataclass(eq=False, slots=True)
class Branch:
    """Contacts with one way in and one way out."""

    tree: Fork[Element] | Element
    left: Wire
    right: frozenset[Wire] = frozenset()


class _Ends(NamedTuple):
    left: Wire
    right: frozenset[Wire]


def fold(maze: Maze, elements: list[Element]) -> dict[Pin, Wire]:
    """The wire into each pin of the elements that are not contacts."""
    wires, branches = _wire_up(maze, elements)
    between: dict[_Ends, Branch] = {}
    pending = branches[::-1]
    while pending:
        branch = pending.pop()
        if branch not in branch.left.takers:
            continue  # already folded into another
        while earlier := _in_series_before(branch):
            between.pop(_Ends(branch.left, branch.right), None)
            between.pop(_Ends(earlier.left, earlier.right), None)
            branch.tree, branch.left = Fork("AND", earlier.tree, branch.tree), earlier.left
            del branch.left.takers[earlier]
            branch.left.takers[branch] = None
        twin = between.setdefault(_Ends(branch.left, branch.right), branch)
        if twin is not branch:
            twin.tree = Fork("OR", twin.tree, branch.tree)
            del branch.left.takers[branch]
            for wire in branch.right:
                del wire.feeds[branch]
            pending += (*_in_series_after(twin), twin)
    return wires


def _in_series_before(branch: Branch) -> Branch | None:
    wire = branch.left
    if len(wire.feeds) == len(wire.takers) == 1:
        (earlier,) = wire.feeds
        if isinstance(earlier, Branch) and len(earlier.right) == 1 and earlier is not branch:
            return earlier
    return None


def _in_series_after(branch: Branch) -> list[Branch]:
    if len(branch.right) == 1:
        (wire,) = branch.right
        if len(wire.takers) == 1:
            return [taker for taker in wire.takers if isinstance(taker, Branch)]
    return []


def _wire_up(maze: Maze, elements: list[Element]) -> tuple[dict[Pin, Wire], list[Branch]]:
    by_neighbours: dict[frozenset[Port], tuple[Wire, list[Port]]] = {}
    wires: dict[Pin, Wire] = {}
    branches: dict[Element, Branch] = {}
    for element in elements:
        for pin in element.inputs:
            wire, _ = by_neighbours.setdefault(frozenset(maze.left[pin]), (Wire(), maze.left[pin]))
            if element.shape is Shape.CONTACT:
                branch = branches[element] = Branch(element, wire)
                wire.takers[branch] = None
            else:
                wires[pin] = wire
                wire.takers[pin] = None
    fed: dict[Branch, list[Wire]] = {branch: [] for branch in branches.values()}
    for wire, ports in by_neighbours.values():
        for port in ports:
            feed = branches.get(port.element, port)
            wire.feeds[feed] = None
            if isinstance(feed, Branch):
                fed[feed].append(wire)
    # Equal sets are made one object, so that comparing them takes constant time.
    shared: dict[frozenset[Wire], frozenset[Wire]] = {}
    for branch, right in fed.items():
        branch.right = shared.setdefault(frozenset(right), frozenset(right))
    return wires, list(fed)
