"""What can be made to go wrong, by name."""

from simulator.plant.record import AXIS_FAULTS, SWITCHES, WIRE_FAULTS, Record
from simulator.plant.sensors import read_switches

_WIRES = {
    f"{switch}_{fault}": (fault, index)
    for index, switch in enumerate(SWITCHES)
    for fault in WIRE_FAULTS
}
FAULTS = (*AXIS_FAULTS, *_WIRES)


def set_fault(axis: Record, name: str, present: bool) -> None:
    if name in _WIRES:
        fault, switch = _WIRES[name]
        axis[fault][switch] = present
        read_switches(axis)
    else:
        axis[name] = present
