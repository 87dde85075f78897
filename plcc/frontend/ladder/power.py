"""Evaluates a folded diagram into IL: each element after its sources, and each only once."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import AbstractContextManager
from functools import reduce

from plcc.diagnostics import Code, Place
from plcc.frontend.check.scope import Scope
from plcc.frontend.check.values import Checked, Untyped, Value, coerce, of, truth
from plcc.frontend.ladder.blocks import Ran, instance_output, run_block
from plcc.frontend.ladder.diagram import Element, Pin, Shape, Sketch
from plcc.frontend.ladder.emitter import Emitter
from plcc.frontend.ladder.fold import Branch, Fork, Wire
from plcc.frontend.ladder.maze import RAIL, Maze, Port
from plcc.frontend.ladder.tree import Term, Tree, map_leaves, traverse
from plcc.frontend.report import already_reported, problem
from plcc.il.code import Access, Jump, Label
from plcc.il.types import BOOL, Elementary, Kind

Node = Element | Port | Wire | Branch
Signal = Checked | Tree  # a tree is power that has not been worked out yet

_NAMES = re.compile(r"[%\w]+")


class PowerFlow:
    def __init__(self, scope: Scope, maze: Maze, places: dict[Element, Place]) -> None:
        self.scope, self.maze, self.places = scope, maze, places
        self.out = Emitter(scope)
        self.wires: dict[Pin, Wire] = {}
        self.labels = {e.text.upper(): scope.label() for e in places if e.shape is Shape.LABEL}
        self.placed: set[str] = set()
        self.seen: set[Node] = {RAIL}
        self.signals: dict[Node, Signal] = {RAIL: truth(True)}
        self.blocks: dict[Element, Ran] = {}
        self.open: dict[Node, int] = {}  # nodes under way, and how many memories lie before each
        self.due: dict[str, list[Element]] = {}  # stores of blocks whose ENO is in use, by variable
        self.feedback: dict[Node, Access] = {}

    def run(self, action: Element) -> None:
        """Depth first through whatever `action` needs, with a trail in place of recursion."""
        trail: list[tuple[Node, Iterator[Node], Element, int]] = []

        def enter(node: Node, owner: Element, memories: int) -> None:
            self.seen.add(node)
            self.open[node] = memories
            if isinstance(node, Element):
                owner, memories = node, memories + (node.shape in (Shape.BLOCK, Shape.VARIABLE))
            trail.append((node, self.needs(node), owner, memories))

        if action not in self.seen:
            enter(action, action, 0)
        while trail:
            node, needs, owner, memories = trail[-1]
            need = next(needs, None)
            if need is None:
                with self.at(owner):
                    self.evaluate(node)
                del self.open[trail.pop()[0]]
            elif need not in self.seen:
                enter(need, owner, memories)
            elif self.open.get(need) == memories and not _stores(need):
                with self.at(owner):
                    cause = f"the wires before the {owner} run in a circle"
                    raise problem(Code.WIRE, cause, "feed back through a variable instead")

    def at(self, element: Element) -> AbstractContextManager[None]:
        return self.scope.report.at(self.places[element], Sketch(element))

    def finish(self) -> None:
        self.out.finish()

    def source(self, wire: Wire) -> Node:
        """A wire from one output is just that output."""
        only = next(iter(wire.feeds)) if len(wire.feeds) == 1 else None
        return only if isinstance(only, Port) else wire

    def needs(self, node: Node) -> Iterator[Node]:
        match node:
            case Element():
                yield from (self.source(self.wires[pin]) for pin in node.inputs)
            case Wire():
                yield from node.feeds
            case Branch():
                yield self.source(node.left)
            case Port(element) if self.maze.is_pulled(element):
                yield element

    def read(self, element: Element) -> Checked:
        """Stores wait for their turn, unless what a block enables reads one of its results."""
        if self.due:
            for name in _NAMES.findall(element.text.upper()):
                for store in self.due.pop(name, ()):
                    self.run(store)
        return self.out.read(element)

    def enables(self, port: Port) -> bool:
        pins = (pin for target in self.maze.right[port.element] for pin in target.inputs)
        return any(pin.name.upper() == "EN" and port in self.maze.left[pin] for pin in pins)

    def note_due_stores(self, block: Element) -> None:
        for target in self.maze.right[block]:
            if target.shape is Shape.VARIABLE and not target.order and self.stored_from(target):
                for name in _NAMES.findall(target.text.upper())[:1]:
                    self.due.setdefault(name, []).append(target)

    def stored_from(self, variable: Element) -> Element | None:
        """The block whose output, other than ENO, is wired straight to `variable`."""
        match self.maze.left[variable.inputs[0]]:
            case [Port(block, pin)] if block.shape is Shape.BLOCK and pin.name.upper() != "ENO":
                return block
        return None

    def evaluate(self, node: Node) -> None:
        match node:
            case Element():
                return self.act(node)
            case Port(element) if element.shape is Shape.VARIABLE:
                takers = self.maze.right[element]
                is_power = any(each.shape in (Shape.CONTACT, Shape.COIL) for each in takers)
                if node.pin.edge or (is_power and len(takers) > 1):
                    self.signals[node] = self.out.kept(
                        self.out.modified(node.pin, self.read(element))
                    )
                return None  # otherwise it is read afresh by each taker
            case Port():
                signal = self.output(node)
            case Wire():
                feeds = (self.power(feed) for feed in node.feeds)
                tree = reduce(lambda a, b: Fork("OR", a, b), feeds) if node.feeds else truth(False)
                signal = self.shared(tree, len(node.takers))
            case Branch():
                tree = map_leaves(node.tree, self.contact)
                if self.source(node.left) is not RAIL:
                    tree = Fork("AND", self.power(self.source(node.left)), tree)
                signal = self.shared(tree, len(node.right))
        if node in self.feedback:
            signal = self.out.kept(_value(signal))
            self.out.emit(self.scope.assign(of(self.feedback[node]), signal))
        self.signals[node] = signal

    def shared(self, signal: Signal, takers: int) -> Signal:
        """Power that fans out is worked out once, into a temporary."""
        return self.out.kept(_value(signal)) if takers > 1 else signal

    def signal(self, node: Node) -> Signal:
        if node in self.signals:
            return self.signals[node]
        if isinstance(node, Port) and node.element.shape is Shape.VARIABLE and not node.pin.edge:
            return self.out.modified(node.pin, self.read(node.element))
        if node not in self.open:
            raise already_reported()
        return self.earlier(node)

    def earlier(self, node: Node) -> Checked:
        """A wire that runs back carries what its source gave the time before."""
        if isinstance(node, Port) and node.element.instance:
            return self.out.modified(node.pin, instance_output(self.scope, *node))

        def remember(type: Elementary) -> Value:
            if node not in self.feedback:
                self.feedback[node] = self.scope.remembered(type)
            return coerce(of(self.feedback[node]), type)

        return Untyped(Kind.VALUE, remember)

    def power(self, node: Node) -> Tree:
        signal = self.signal(node)
        return signal if isinstance(signal, Fork | Term) else Term(coerce(signal, BOOL))

    def taken(self, pin: Pin) -> Checked | None:
        wire = self.wires[pin]
        return _value(self.signal(self.source(wire))) if wire.feeds else None

    def contact(self, contact: Element) -> Term:
        term, pin = Term(truth(False)), contact.outputs[0]
        with self.at(contact):
            term = Term(self.out.edge(pin, coerce(self.read(contact), BOOL)), pin.negated)
        return term

    def output(self, port: Port) -> Signal:
        element, pin = port
        if element.shape is not Shape.BLOCK:
            return self.signal(element)
        if element not in self.blocks:
            if element in self.seen and element not in self.open:
                raise already_reported()
            value: Checked = instance_output(self.scope, element, pin)
        else:
            value = self.blocks[element].outputs[pin]
            if pin.name.upper() == "ENO" or self.enables(port):
                self.note_due_stores(element)
        changed = self.out.modified(pin, value)
        return changed if changed is value else self.out.kept(changed)

    def act(self, element: Element) -> None:
        out, shape = self.out, element.shape
        if shape is Shape.BLOCK:
            inputs = {pin: self.taken(pin) for pin in element.inputs}
            wired = [pin for pin in element.outputs if pin in self.maze.wired]
            self.blocks[element] = run_block(out, element, inputs, wired)
            return
        if shape is Shape.LABEL:
            if element.text.upper() in self.placed:
                raise problem(Code.DUPLICATE, f"there is another {element}", "rename one")
            self.placed.add(element.text.upper())
            return out.emit([Label(self.labels[element.text.upper()])])
        value = self.taken(element.inputs[0])
        if shape in (Shape.COIL, Shape.CONNECTOR, Shape.CONTINUATION) and self.maze.right[element]:
            passed = self.signals[element] = out.kept(value or truth(False))
            value = value and passed
        if value is None:
            return
        if shape is Shape.COIL:
            out.store(element, coerce(value, BOOL))
        elif shape is Shape.VARIABLE:
            block = self.stored_from(element)
            ran = self.blocks.get(block) if block else None
            out.store(element, value, only_if=ran and ran.enabled)
        elif shape in (Shape.JUMP, Shape.RETURN):
            if shape is Shape.JUMP and element.text.upper() not in self.labels:
                raise problem(Code.UNKNOWN_NAME, f"there is no label {element.text}", "add it")
            out.emit(
                [*coerce(value, BOOL).load(), Jump("JMPC", self.labels.get(element.text.upper()))]
            )


def _stores(node: Node) -> bool:
    return isinstance(node, Element) and node.shape in (Shape.BLOCK, Shape.VARIABLE)


def _value(signal: Signal) -> Checked:
    if isinstance(signal, Term) and not signal.negated:
        return signal.value
    return traverse(signal) if isinstance(signal, Fork | Term) else signal
