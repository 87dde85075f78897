"""The pin that a user means by a name such as PA0 or %IX0.0."""

from __future__ import annotations

from plcc.diagnostics import Code, Place, PlccError, error
from plcc.il.address import parse_address
from plcc.machine import Machine


def any_pin(machine: Machine, name: str) -> str:
    if name.startswith("%"):
        address = parse_address(name, Place()).text
        if address not in machine.wiring.addresses:
            raise _refusal(f"{address} has no pin", "give it one under [pins] in machine.toml")
        return machine.wiring.addresses[address]
    if name.upper() not in machine.board.pins:
        cause = f"{machine.board.name} has no pin {name!r}"
        raise _refusal(cause, "name a pin like PA0, or an address like %IX0.0")
    return name.upper()


def switch_pin(machine: Machine, name: str) -> str:
    """One that nothing else drives."""
    pin, wiring = any_pin(machine, name), machine.wiring
    owners = {pin: at for at, pin in wiring.addresses.items() if at.startswith("%Q")}
    for axis, wires in wiring.axes.items():
        owners |= dict.fromkeys(wires.pins.values(), f"axis {axis}")
    if owner := (owners | machine.board.reserved).get(pin):
        raise _refusal(f"{pin} cannot be set, as it belongs to {owner}", "choose an input's pin")
    return pin


def analog_pin(machine: Machine, name: str) -> str:
    pin = switch_pin(machine, name)
    if pin not in machine.board.analog:
        remedy = f"choose one of {', '.join(machine.board.analog)}"
        raise _refusal(f"{pin} is no analogue input", remedy)
    return pin


def _refusal(cause: str, remedy: str) -> PlccError:
    return error(Code.PIN, Place(), cause, remedy)
