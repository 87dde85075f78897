"""Says which rungs drive a variable, and which contacts decided what they did."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from plcc.binary.symbols import Cell
from plcc.frontend.ladder.diagram import Element, Pin, Shape
from plcc.frontend.ladder.maze import RAIL, Port
from plcc.il.types import Area, Scalar, Section, Struct
from plcc.runtime.motion_errors import error_in_words
from plcc.runtime.plc import Plc
from plcc.runtime.power_flow import LiveDiagram, Reading

MOST_ELEMENTS = 8  # explained for one variable
MOST_CONTACTS = 6  # listed for one pin


class Driver(NamedTuple):
    """A coil, an output box or a block, in one instance of its diagram."""

    live: LiveDiagram
    element: Element


def name_of(element: Element) -> str:
    """Such as `negated contact Stop` or `set coil Latch`."""
    if element.shape is Shape.VARIABLE:
        return f"box {element.text}"
    if element.shape is Shape.BLOCK:
        return f"block {element.instance} ({element.text})" if element.instance else str(element)
    pin = (element.outputs if element.shape is Shape.CONTACT else element.inputs or [Pin()])[0]
    kinds = ("negated" * pin.negated, pin.edge and f"{pin.edge}-edge", pin.storage)
    return " ".join(filter(None, (*kinds, str(element))))


class Explainer:
    """Each element is explained once, however many variables lead to it."""

    def __init__(self, plc: Plc, diagrams: list[LiveDiagram]) -> None:
        self.plc, self.diagrams = plc, diagrams
        self._told: set[Driver] = set()
        self._allowance = 0

    def explain(self, name: str) -> list[str]:
        cell = self.plc.program.cell(name)
        bits = range(8 * cell.offset, 8 * (cell.offset + cell.size))
        self._allowance = MOST_ELEMENTS
        if drivers := self._drivers(bits):
            return list(self._follow(drivers)) or ["see above"]
        if cell.offset < self.plc.program.bases[Area.OUTPUT]:
            return ["it is an input"]
        return ["no coil or block in a diagram names it"] if self.diagrams else []

    def _drivers(self, bits: range) -> list[Driver]:
        """What writes these bits, or else the blocks that take them as an in-out."""
        named = [
            Driver(live, element)
            for live in self.diagrams
            for element in live.diagram.operands
            if _overlap(live.bits(element), bits)
        ]
        if writers := [each for each in named if each.element in each.live.diagram.records]:
            return sorted(writers, key=_drawn_order)
        blocks = dict.fromkeys(
            Driver(live, block)
            for live, element in named
            for block in live.diagram.maze.right[element]
            if any(_is_in_out(live, block, pin, element) for pin in block.inputs)
        )
        return sorted((each for each in blocks if self._bears_on(each, bits)), key=_drawn_order)

    def _bears_on(self, block: Driver, bits: range) -> bool:
        """Only MC_Home homes an axis, and its own report tells more of a fault than its blocks."""
        for axis in self.plc.program.axes:
            for member, kind in (("Homed", "MC_HOME"), ("Fault", ""), ("ErrorID", "")):
                if 8 * self.plc.program.cell(f"{axis}.{member}").offset == bits.start:
                    return block.element.text.upper() == kind
        return True

    def _follow(self, drivers: list[Driver]) -> Iterator[str]:
        """The allowance goes to these before anything further back."""
        fresh = [driver for driver in drivers if driver not in self._told]
        shown = fresh[: max(self._allowance, 0)]
        self._told.update(shown)
        self._allowance -= len(shown)
        for driver in shown:
            yield from self._element(driver)
        if shown and (others := len(fresh) - len(shown)):
            yield f"and {others} more"

    def _element(self, driver: Driver) -> Iterator[str]:
        live, element = driver
        head, ran_at = f"{_place(driver)}: {name_of(element)}", live.reading(element).ran_at
        if not ran_at:
            yield f"{head} never ran"
            return
        if ran_at < self.plc.scans:
            head += f", which last ran at {self._time(ran_at)},"
        if element.shape is Shape.BLOCK:
            yield from self._block(driver, head, ran_at)
            return
        pin = element.inputs[0]
        if (reading := live.reading(pin)).ran_at == ran_at:
            yield f"{head} {self._power(reading)}{_overwritten(driver, reading)}"
            yield from _indented(self._deciders(live, pin))
        else:  # it takes a number, or its block was not enabled
            sources = live.diagram.maze.left[pin]
            yield f"{head} is wired to {' and '.join(name_of(port.element) for port in sources)}"
            for port in sources:
                yield from _indented(self._behind(live, port))

    def _behind(self, live: LiveDiagram, port: Port) -> Iterator[str]:
        if port.element.shape is Shape.BLOCK:
            return self._follow([Driver(live, port.element)])
        return self._follow(self._drivers(live.bits(port.element)))

    def _block(self, driver: Driver, head: str, ran_at: int) -> Iterator[str]:
        live, block = driver
        pins = [pin for pin in block.inputs if live.reading(pin).ran_at == ran_at]
        enables = [pin for pin in pins if pin.name.upper() == "EN"]
        disabled = [pin for pin in enables if not (live.reading(pin).state or pin.negated)]
        outputs = ", ".join(self._outputs(driver))
        yield f"{head} {'was not enabled' if disabled else 'ran'}{outputs and f'; now {outputs}'}"
        for pin in disabled or pins:
            if not all(map(_is_always_on, live.diagram.maze.left[pin])):
                yield f"  its input {pin.name} {self._power(live.reading(pin))}"
                yield from _indented(_indented(self._deciders(live, pin)))
        for pin in () if disabled or block.instance else block.inputs:  # a function's numbers
            for port in live.diagram.maze.left[pin] if pin not in pins else ():
                yield f"  its input {pin.name} is wired to {name_of(port.element)}"
                yield from _indented(_indented(self._behind(live, port)))

    def _outputs(self, driver: Driver) -> Iterator[str]:
        """Those of an instance that are not FALSE or 0."""
        live, block = driver
        bits, operand = live.bits(block), live.diagram.operands.get(block)
        if bits and operand and isinstance(operand.type, Struct):
            for member in operand.type.stored_members:
                if member.section is Section.OUTPUT and isinstance(member.type, Scalar):
                    cell = Cell(member.name, member.type, bits.start // 8 + member.offset)
                    if value := cell.unpack(live.memory):
                        is_motion = member.name == "ErrorID" and block.text.upper()[:3] == "MC_"
                        words = error_in_words(value) if is_motion else cell.show(live.memory)
                        yield f"{member.name} = {words}"

    def _deciders(self, live: LiveDiagram, pin: Pin) -> Iterator[str]:
        reading, ports = live.reading(pin), live.deciders(pin)
        for port in ports[:MOST_CONTACTS]:
            words = _gate(live, port)
            if not reading.state and port.element.shape is Shape.CONTACT:
                at = live.closed(port.element).true_at
                words += f" (last closed at {self._time(at)})" if at else " (never closed)"
            yield f"{'through' if reading.state else 'blocked by'} {words}"
            yield from _indented(self._behind(live, port))
        if len(ports) > MOST_CONTACTS:
            yield f"and {len(ports) - MOST_CONTACTS} more"

    def _power(self, reading: Reading) -> str:
        if reading.state and reading.false_at:
            return f"had power (last off at {self._time(reading.false_at)})"
        if reading.true_at and not reading.state:
            return f"had no power (last on at {self._time(reading.true_at)})"
        return "always had power" if reading.state else "never had power"

    def _time(self, scan: int) -> str:
        return f"{(scan - 1) * self.plc.program.period_us / 1e6:.10g} s"


def _gate(live: LiveDiagram, port: Port) -> str:
    element, pin = port
    state = live.reading(pin).state
    if element.shape is Shape.BLOCK:
        return f"{'negated ' * pin.negated}output {pin.name} of {name_of(element)}"
    if element.shape is not Shape.CONTACT:
        return f"{'negated ' * pin.negated}{name_of(element)}"
    seen = ("saw an edge" if state else "saw no edge") if pin.edge else f"read {str(state).upper()}"
    return f"{name_of(element)}, which {seen}"


def _overwritten(driver: Driver, reading: Reading) -> str:
    live, element = driver
    pin, bits = element.inputs[0], live.bits(element)
    acts = reading.state != pin.negated
    if pin.edge or not bits or (pin.storage and not acts):
        return ""
    wrote = pin.storage == "set" if pin.storage else acts
    if bool(live.memory[bits.start // 8] >> bits.start % 8 & 1) == wrote:
        return ""
    return f"; the {str(wrote).upper()} that it wrote was overwritten"


def _is_always_on(port: Port) -> bool:
    return port is RAIL or (port.element.text.upper() == "TRUE" and not port.pin.negated)


def _is_in_out(live: LiveDiagram, block: Element, pin: Pin, variable: Element) -> bool:
    instance = live.diagram.operands.get(block)
    members = instance.type.members if instance and isinstance(instance.type, Struct) else {}
    declared = members.get(pin.name.upper())
    in_out = declared.section is Section.IN_OUT if declared else pin.in_out
    return in_out and any(port.element is variable for port in live.diagram.maze.left[pin])


def _place(driver: Driver) -> str:
    live, element = driver
    place, holder = live.diagram.places[element], live.diagram.holder
    instance = f" in {live.instance}" if holder and holder.kind != "PROGRAM" else ""
    return f"{place.pou} rung {place.rung}{instance} ({Path(place.file).name}:{place.line})"


def _drawn_order(driver: Driver) -> tuple[str, int]:
    return driver.live.instance, driver.live.diagram.places[driver.element].rung


def _overlap(first: range, second: range) -> bool:
    return max(first.start, second.start) < min(first.stop, second.stop)


def _indented(lines: Iterator[str]) -> Iterator[str]:
    return (f"  {line}" for line in lines)
