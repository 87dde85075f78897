"""What can be made to go wrong, and when."""

from enum import IntEnum
from typing import Any

from simulator.jit import inline, inner


class Fault(IntEnum):
    # A group of five is in the order of SWITCHES.
    HOME_CUT = 0
    LIMIT1_NEGATIVE_CUT = 1
    LIMIT1_POSITIVE_CUT = 2
    LIMIT2_NEGATIVE_CUT = 3
    LIMIT2_POSITIVE_CUT = 4
    HOME_BRIDGED = 5
    LIMIT1_NEGATIVE_BRIDGED = 6
    LIMIT1_POSITIVE_BRIDGED = 7
    LIMIT2_NEGATIVE_BRIDGED = 8
    LIMIT2_POSITIVE_BRIDGED = 9
    HOME_NOISY = 10
    LIMIT1_NEGATIVE_NOISY = 11
    LIMIT1_POSITIVE_NOISY = 12
    LIMIT2_NEGATIVE_NOISY = 13
    LIMIT2_POSITIVE_NOISY = 14
    LIMIT1_SWAPPED = 15
    LIMIT2_SWAPPED = 16
    ENCODER_FROZEN = 17
    ENCODER_REVERSED = 18
    ENCODER_DROPPING = 19
    INDEX_MISSING = 20
    INDEX_DOUBLED = 21
    JAM = 22
    LOST_STEPS = 23
    DRIVE_ALARM = 24
    SUPPLY_SAG = 25
    SUPPLY_LOSS = 26
    BRAKE_FAILURE = 27
    LIMIT2_COASTING = 28  # its circuit switches off, but fails to short the winding
    # These strike the controller. The axis only says when, and the engine acts them out.
    LATE_TICK = 29
    PROGRAM_HUNG = 30
    FIRMWARE_HUNG = 31


FAULTS = tuple(fault.name.lower() for fault in Fault)
# The faults that come in degrees: the share of readings, counts, pulses or volts that they take.
USUAL_SHARES = {
    **{fault: 0.05 for fault in Fault if fault.name.endswith("_NOISY")},
    Fault.ENCODER_DROPPING: 0.01,
    Fault.LOST_STEPS: 0.05,
    Fault.SUPPLY_SAG: 0.75,
}


@inline
def share(axis: Any, fault: Fault, switch: int = 0) -> float:
    """0 while the fault is absent. With `switch`, name the first fault of its group."""
    present: float = axis.faults[fault.value + switch]
    return present


@inline
def has(axis: Any, fault: Fault, switch: int = 0) -> bool:
    return share(axis, fault, switch) > 0.0


@inner
def any_has(plant: Any, fault: Fault) -> bool:
    found = False
    for n in range(len(plant)):
        found |= has(plant[n], fault)
    return found


@inner
def take_fault(plant: Any, fault: Fault) -> bool:
    """Whether any axis has a fault that strikes once, which is then over."""
    found = any_has(plant, fault)
    for n in range(len(plant)):
        plant[n].faults[fault.value] = 0.0
    return found


@inline
def passed(mark: float, start: float, end: float) -> bool:
    """Never, if `mark` is NaN."""
    return min(start, end) <= mark <= max(start, end)


@inner
def strike_when_due(axis: Any, start: float) -> None:
    """At the end of a tick in which the carriage has come from `start`."""
    if not axis.any_waiting:
        return
    axis.any_waiting = False
    for fault in range(len(axis.faults)):
        if not axis.waiting[fault]:
            continue
        axis.due_ticks[fault] -= 1
        if axis.due_ticks[fault] <= 0 or passed(axis.due_position[fault], start, axis.position):
            axis.faults[fault], axis.waiting[fault] = axis.waiting[fault], 0.0
        else:
            axis.any_waiting = True
