"""An axis behind its terminals: drive, motor, screw, carriage, encoder, switches and probe."""

from simulator.plant.axis import advance, place
from simulator.plant.drive import take_pulses
from simulator.plant.faults import FAULTS, Fault, any_has, take_fault
from simulator.plant.record import AXIS, SWITCHES, TICK, Record

__all__ = [
    "AXIS",
    "FAULTS",
    "SWITCHES",
    "TICK",
    "Fault",
    "Record",
    "advance",
    "any_has",
    "place",
    "take_fault",
    "take_pulses",
]
