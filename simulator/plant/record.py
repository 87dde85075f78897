"""Everything about one axis, as a numpy record. Lengths are in mm, the rest in SI units."""

from typing import Any, TypeAlias

import numpy as np

from simulator.plant.faults import Fault

Record: TypeAlias = Any  # one element of an AXIS array, in numpy or in numba

TICK = 1e-3  # the drive takes a new duty, and the sensors are read, this often
MAX_PROBE_MARKS = 8

SWITCHES = ("home", "limit1_negative", "limit1_positive", "limit2_negative", "limit2_positive")
HOME, LIMIT1_NEGATIVE, LIMIT1_POSITIVE, LIMIT2_NEGATIVE, LIMIT2_POSITIVE = range(len(SWITCHES))


def _fields(kind: Any, names: str) -> list[tuple[str, Any]]:
    return [(name, kind) for name in names.split()]


def _per_switch(kind: Any) -> np.dtype[Any]:
    return np.dtype((kind, len(SWITCHES)))


_TERMINALS = [
    # Written by the controller; duty is 0 to 1
    *_fields(float, "duty"),
    *_fields(bool, "reverse enable brake_open"),
    # Read by it. A limit switch is normally closed: True until it trips.
    *_fields(np.int64, "count index_pulses index_count probe_pulses probe_count"),
    *_fields(bool, " ".join(SWITCHES) + " release alarm"),
]
_DESIGN = [
    *_fields(float, "supply current_limit dead_duty"),
    *_fields(np.int64, "steps_per_turn"),  # 0 for a PWM drive
    *_fields(float, "pulse_width direction_setup lag alarm_distance"),
    *_fields(bool, "limit2_shorts"),
    *_fields(float, "resistance inductance torque_constant rotor_inertia"),
    *_fields(float, "friction_torque viscous_torque"),  # the latter per rpm
    *_fields(float, "lead screw_inertia mass friction breakaway backlash load"),
    *_fields(float, "brake_torque brake_delay stop_negative stop_positive"),
    *_fields(np.int64, "counts_per_turn"),
    *_fields(float, "index hysteresis bounce scatter"),
    *_fields(float, "cam_period"),  # after which the home cam comes round again, or 0
    *_fields(_per_switch(float), "cam_from cam_to"),
]
_STATE = [
    *_fields(float, "modulation current screw_position screw_velocity position velocity"),
    *_fields(float, "brake_travel"),  # how long the brake has been on its way to its other state
    *_fields(bool, "brake_released touched_stop overloaded"),
    *_fields(float, "impact_speed"),  # the hardest so far
    *_fields(np.int64, "ticks encoder_line"),
    *_fields(float, "counts_dropped"),  # the fraction that has not yet cost a whole count
    # A step drive's net pulses, those that broke its timing, and the state of its own loop
    *_fields(np.int64, "pulses pulses_obeyed bad_pulses"),
    *_fields(float, "target holding_force"),
    *_fields(np.int64, "probe_marks_left"),
    ("probe_marks", np.dtype((float, MAX_PROBE_MARKS))),
    *_fields(np.uint64, "random"),
    *_fields(_per_switch(np.uint8), "pressed"),  # numba has no arrays of bool in a record
    *_fields(_per_switch(float), "edge_shift bounce_left"),
]
_FAULTS = [
    # Each fault's share now, and the share that it will have after so many ticks or at a position
    *_fields(np.dtype((float, len(Fault))), "faults waiting due_ticks due_position"),
    *_fields(bool, "any_waiting"),
]

AXIS = np.dtype(_TERMINALS + _DESIGN + _STATE + _FAULTS, align=True)
