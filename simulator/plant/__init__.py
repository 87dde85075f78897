"""A servo axis behind its terminals: drive, motor, screw, carriage, encoder and switches."""

from simulator.plant.axis import advance, place
from simulator.plant.faults import FAULTS, set_fault
from simulator.plant.record import AXIS, SWITCHES, Record

__all__ = ["AXIS", "FAULTS", "SWITCHES", "Record", "advance", "place", "set_fault"]
