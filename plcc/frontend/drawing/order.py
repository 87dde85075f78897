"""What the positions of a diagram's elements decide: the order in which they read and act."""

from __future__ import annotations

from collections.abc import Iterator

from plcc.frontend.ladder.diagram import Element
from plcc.frontend.ladder.fold import Branch, Fork, Wire, fold
from plcc.frontend.ladder.maze import RAIL, Maze
from plcc.frontend.ladder.rungs import actions_of, in_order

# An element that acts, and the contacts that were read since the one before it.
Step = tuple[str, frozenset[str]]


def steps(maze: Maze, rungs: list[list[Element]]) -> list[Step]:
    """Two drawings of the same wiring behave alike if their steps are the same."""
    wires = {pin: wire for rung in rungs for pin, wire in fold(maze, rung).items()}

    def needs(node: Element | Wire | Branch) -> Iterator[Element | Wire | Branch]:
        if isinstance(node, Element):
            yield from (wires[pin] for pin in node.inputs)
        elif isinstance(node, Branch):
            yield node.left
        else:
            for feed in node.feeds:
                if isinstance(feed, Branch):
                    yield feed
                elif feed is not RAIL and maze.is_pulled(feed.element):
                    yield feed.element

    actions = in_order([action for rung in rungs for action in actions_of(maze, rung)])
    result: list[Step] = []
    read: list[str] = []
    seen: set[Element | Wire | Branch] = set()
    trail: list[tuple[object, Iterator[Element | Wire | Branch]]] = [(None, iter(actions))]
    while trail:
        node, unmet = trail[-1]
        if need := next((each for each in unmet if each not in seen), None):
            seen.add(need)
            trail.append((need, needs(need)))
            continue
        trail.pop()
        if isinstance(node, Branch):
            read += _contacts(node)
        elif isinstance(node, Element):
            result.append((node.id, frozenset(read)))
            read = []
    return result


def _contacts(branch: Branch) -> Iterator[str]:
    trees = [branch.tree]
    for tree in trees:
        if isinstance(tree, Fork):
            trees += tree.first, tree.second
        else:
            yield tree.id
