"""Puts a diagram's rungs and elements in order, and reports those that are badly wired."""

from __future__ import annotations

from plcc.diagnostics import Code, Place
from plcc.frontend.check.scope import Scope
from plcc.frontend.ladder.connectors import splice
from plcc.frontend.ladder.diagram import Diagram, Element, Shape, Sketch
from plcc.frontend.ladder.fold import fold
from plcc.frontend.ladder.maze import Maze, Rung, walk
from plcc.frontend.ladder.power import PowerFlow
from plcc.frontend.report import problem

_PASSIVE = (Shape.CONTACT, Shape.CONNECTOR, Shape.CONTINUATION)
# Within a rung: coils and output variables, then blocks that feed nothing, then jumps.
TURN = {Shape.LABEL: 0, Shape.COIL: 1, Shape.VARIABLE: 1, Shape.BLOCK: 2}
TURN |= {Shape.JUMP: 3, Shape.RETURN: 3}


def compile_diagram(scope: Scope, diagram: Diagram) -> None:
    maze, report = walk(splice(diagram)), scope.report
    places = {
        element: report.place._replace(line=element.line, rung=element.network or rung.number)
        for rung in maze.rungs
        for element in rung.elements
    }
    probes = scope.names.probes
    flow = probes.flow(scope, diagram, maze, places) if probes else PowerFlow(scope, maze, places)
    actions: list[Element] = []
    for rung in maze.rungs:
        errors = report.errors
        elements = _working_elements(scope, maze, rung, places)
        if report.errors == errors:
            flow.wires |= fold(maze, elements)
            actions += actions_of(maze, elements)
    for element in in_order(actions):
        flow.run(element)
    flow.finish()
    _warn_of_repeats(scope, actions, places)


def in_order(actions: list[Element]) -> list[Element]:
    """By executionOrderId, which a label without one shares with what follows it."""
    if all(element.network for element in actions):  # a jump ends its whole network
        actions = sorted(actions, key=lambda element: (element.network, _turn(element)))
    orders, following = {}, 0
    for element in reversed(actions):
        inherited = following if element.shape is Shape.LABEL else 0
        following = orders[element] = element.order or inherited
    return sorted(actions, key=lambda element: (not orders[element], orders[element]))


def _turn(element: Element) -> int:
    """A CODESYS network lists its elements as they run."""
    return TURN[Shape.COIL if element.network and element.shape is Shape.BLOCK else element.shape]


def actions_of(maze: Maze, elements: list[Element]) -> list[Element]:
    """Those of a rung's elements that do something, in their turns."""
    acting = (e for e in elements if e.shape in TURN and not _only_read(maze, e))
    return sorted(acting, key=_turn)


def _only_read(maze: Maze, element: Element) -> bool:
    return element.shape not in (Shape.BLOCK, Shape.LABEL) and not maze.is_fed(element)


def _working_elements(
    scope: Scope, maze: Maze, rung: Rung, places: dict[Element, Place]
) -> list[Element]:
    """The rung without its dead ends."""
    dead = _dead_ends(maze, rung)
    for element in rung.elements:
        fed, feeds = maze.is_fed(element), bool(maze.right[element])
        if (
            element not in maze.broken
            and element not in dead
            and (fed or element.shape is Shape.BLOCK)
        ):
            continue
        with scope.report.at(places[element], Sketch(element)):
            if element in maze.broken:
                raise maze.broken[element]
            if element.shape in (*_PASSIVE, Shape.COIL) and feeds and not fed:
                cause = f"nothing feeds the {element}, but it feeds the {maze.right[element][0]}"
                code = Code.UNFED_CONTACT if element.shape is Shape.CONTACT else Code.WIRE
                raise problem(code, cause, "wire its left side to the rail or to another element")
            if element.shape is Shape.LABEL or (element.shape is Shape.VARIABLE and feeds):
                continue
            lacks = "leads nowhere" if fed else "is not wired to anything"
            scope.report.warn(Code.NO_EFFECT, f"the {element} {lacks}", "wire it or delete it")
    return [element for element in rung.elements if element not in dead]


def _dead_ends(maze: Maze, rung: Rung) -> set[Element]:
    """Contacts that lead to no coil or block, found by backing up from where each path ends."""
    ways_on = {e: len(maze.right[e]) for e in rung.elements if e.shape in _PASSIVE}
    dead = [element for element, count in ways_on.items() if not count]
    for element in dead:
        for port in maze.left[element.inputs[0]]:
            if port.element in ways_on:
                ways_on[port.element] -= 1
                if not ways_on[port.element]:
                    dead.append(port.element)
    return set(dead)


def _warn_of_repeats(scope: Scope, actions: list[Element], places: dict[Element, Place]) -> None:
    first: dict[str, Element] = {}
    for element in actions:
        is_coil = element.shape is Shape.COIL and not element.inputs[0].storage
        name = element.text if is_coil else element.instance
        variable = scope.owner.variables.checked.get(name.upper())
        key = (variable and variable.address) or name.upper()
        if not name or (earlier := first.setdefault(key, element)) is element:
            continue
        other = f"rung {places[earlier].rung}"
        with scope.report.at(places[element], Sketch(element)):
            if is_coil:
                cause = f"{name} also has a coil in {other}; the last wins"
                remedy = "join the conditions in one rung, or use set and reset coils"
                scope.report.warn(Code.DOUBLE_COIL, cause, remedy)
            else:
                cause = f"{name} is also called in {other}; each call acts on the same state"
                scope.report.warn(Code.CALLED_TWICE, cause, "give each its own instance")
