"""What one rung of one instance shows now.

With probes, each contact and output is as the rung saw it. Without them, power is worked out from
the variables after the scan, and is None wherever they cannot tell.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from plcc.binary.program import Program
from plcc.binary.symbols import Cell
from plcc.frontend.drawing.drawable import drawn_id, drawn_name
from plcc.frontend.ladder.diagram import Element, Pin, Shape
from plcc.frontend.ladder.maze import RAIL, Port
from plcc.il.types import BOOL, Scalar, String, Struct, Type
from plcc.runtime.power_flow import LiveDiagram
from plcc.view.ladder.marks import Closed, Held, Named, Signal
from plcc.view.ladder.sheet import Rung
from plcc.view.ladder.symbols import VALUE_COLUMNS
from plcc.view.variables import Variables, shown

Power = bool | None
Values = Mapping[str, Any]

_LITERALS = {"TRUE": True, "FALSE": False}


class Instance:
    """Leads from the elements that are drawn to those that were compiled, and their variables."""

    def __init__(self, live: LiveDiagram, probed: Program, variables: Variables) -> None:
        self.live, self._probed, self._variables = live, probed, variables
        elements = live.diagram.maze.right
        self._by_id = {drawn_id(element): element for element in elements}
        self._by_text = {e.text: e for e in elements if e.shape is Shape.VARIABLE}

    def compiled(self, element: Element) -> Element | None:
        """A variable that feeds back is drawn a second time, and connectors are not compiled."""
        again = self._by_text.get(element.text) if element.shape is Shape.VARIABLE else None
        return self._by_id.get(element.id, again)

    def probed_pin(self, port: Port) -> Pin | None:
        """Only a BOOL has a probe."""
        element, records = self.compiled(port.element), self.live.diagram.records
        pins = (pin for pin in element.outputs if pin in records) if element else ()
        return next((p for p in pins if drawn_name(port.element, p) == port.pin.name), None)

    def cell(self, element: Element, pin: Pin | None = None) -> Cell | None:
        """By its name, since probes move variables and the PLC may be running without them."""
        if not (found := self._locate(element, pin)):
            return None
        offset, type = found
        named = self._probed.cell_at(offset)  # the compiler's own variables have no names
        if named.name.startswith("byte ") or named.type != type:
            return None
        return self._variables.cell(named.name)

    def valued(self, element: Element) -> set[str]:
        """As `symbols.width` takes them."""
        pins = element.outputs if element.shape is Shape.BLOCK else [None]
        found = {pin.name.upper() if pin else "": self._locate(element, pin) for pin in pins}
        return {name for name, each in found.items() if each and each[1] is not BOOL}

    def _locate(self, element: Element, pin: Pin | None) -> tuple[int, Type] | None:
        """None unless it is one value, of whole bytes, that stays in one place."""
        compiled = self.compiled(element)
        if not compiled or len(bits := self.live.bits(compiled)) < 8:
            return None
        offset, type = bits.start // 8, self.live.diagram.operands[compiled].type
        if pin and isinstance(type, Struct):
            for member in type.stored_members:
                if member.name.upper() == pin.name.upper():
                    offset, type = offset + member.offset, member.type
        return (offset, type) if isinstance(type, Scalar | String) else None


class LiveRung:
    def __init__(self, instance: Instance, rung: Rung, has_probes: bool) -> None:
        self._live, self._has_probes = instance.live, has_probes
        self.signals = rung.signals
        spots = rung.picture.spots
        self._order = sorted(spots, key=lambda element: spots[element].column)
        self._feeds: dict[Pin, list[Port]] = {}
        for source, target, _ in rung.picture.routes:
            self._feeds.setdefault(target, []).append(source)
        self._connectors = {e.text.upper(): e for e in spots if e.shape is Shape.CONNECTOR}
        ports = [Port(element, pin) for element in spots for pin in element.outputs]
        self._pins = {port: instance.probed_pin(port) for port in ports}
        held = (each for each in self.signals if isinstance(each, Held))
        found = {each: instance.cell(each.element, each.pin) for each in (*held, *map(Held, spots))}
        self._cells = {each: cell for each, cell in found.items() if cell}
        self._compiled = list(filter(None, map(instance.compiled, spots)))
        self.names = [cell.name for cell in self._cells.values()]

    def ran_since(self, scan: int) -> bool:
        """Only probes can tell that a jump skipped it, or that its block was not called."""
        acting = [each for each in self._compiled if each in self._live.diagram.records]
        return not acting or any(self._live.reading(each).ran_at >= scan for each in acting)

    def states(self, values: Values, runs: bool) -> list[object]:
        """One for each of the rung's signals."""
        power: dict[Port, Power] = {RAIL: runs}
        for _ in range((1 + len(self._connectors)) * runs):  # a connector may lead back left
            for element in self._order:
                for pin in element.outputs:
                    power[Port(element, pin)] = self._power(Port(element, pin), power, values)
        return [self._state(signal, power, values, runs) for signal in self.signals]

    def _state(
        self, signal: Signal, power: dict[Port, Power], values: Values, runs: bool
    ) -> object:
        match signal:
            case Port(element, pin):  # an output with no wire has no probe
                own = self._value(Held(element, pin), values) is True and not self._pins[signal]
                return runs and (own or power.get(signal))
            case Closed(element):
                return runs and self._gate(Port(element, element.outputs[0]), values)
            case Named(element):
                return cell.name if (cell := self._cells.get(Held(element))) else ""
            case Held(element) if signal in self._cells:
                cell = self._cells[signal]
                return shown(cell, values[cell.name], VALUE_COLUMNS)
            case Held(element):
                is_plain_coil = element.shape is Shape.COIL and not _is_modified(element.inputs[0])
                return is_plain_coil and self._into(element.inputs[0], power) is True

    def _power(self, port: Port, power: dict[Port, Power], values: Values) -> Power:
        element = port.element
        match element.shape:
            case Shape.CONTACT:
                return _both(self._into(element.inputs[0], power), self._gate(port, values))
            case Shape.CONTINUATION:
                return self._into(self._connectors[element.text.upper()].inputs[0], power)
            case Shape.BLOCK | Shape.VARIABLE:
                return self._gate(port, values) if self._pins[port] else False
            case _:
                return self._into(element.inputs[0], power)

    def _into(self, pin: Pin, power: dict[Port, Power]) -> Power:
        feeds = [power.get(port) for port in self._feeds.get(pin, ())]
        return True in feeds or (None if None in feeds else False)

    def _gate(self, port: Port, values: Values) -> Power:
        """Whether a contact is closed, or a BOOL output is TRUE."""
        (element, pin), probed = port, self._pins[port]
        if self._has_probes and probed:  # a contact's probe lies before its negation
            return self._live.reading(probed).state != (
                pin.negated and element.shape is Shape.CONTACT
            )
        value = self._value(Held(element, pin if element.shape is Shape.BLOCK else None), values)
        value = _LITERALS.get(element.text.upper(), value)
        if pin.edge and value is not None:  # it lasts one scan, which polling cannot catch
            value = False
        return None if value is None else bool(value) != pin.negated

    def _value(self, held: Held, values: Values) -> Any:
        return values[self._cells[held].name] if held in self._cells else None


def _both(first: Power, second: Power) -> Power:
    return False if False in (first, second) else first and second


def _is_modified(pin: Pin) -> bool:
    return bool(pin.negated or pin.edge or pin.storage)
