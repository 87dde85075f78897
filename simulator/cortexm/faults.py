"""Faults in words, and what a chip does about them. Plain Python, for a core that has stopped."""

from __future__ import annotations

from typing import NamedTuple

from simulator.cortexm.exceptions import STACKING_ERROR, preempts
from simulator.cortexm.execute import advance_it
from simulator.cortexm.state import (
    BUS_FAULT,
    HARD_FAULT,
    MEM_MANAGE,
    PERIPHERALS,
    PERIPHERALS_END,
    USAGE_FAULT,
    Core,
    Stop,
)


class Fault(NamedTuple):
    cause: str
    exception: int = HARD_FAULT
    status: int = 0  # for CFSR, or for HFSR if it is a HardFault from the start


_IACCVIOL, _IBUSERR, _PRECISERR, _UNSTKERR, _BFARVALID = (1 << bit for bit in (0, 8, 9, 11, 15))
_UNDEFINSTR, _INVSTATE, _INVPC, _NOCP = (1 << bit for bit in range(16, 20))
_UNALIGNED, _DIVBYZERO = 1 << 24, 1 << 25
_VECTTBL, _FORCED, _DEBUGEVT = 1 << 1, 1 << 30, 1 << 31
_BAD_DATA = BUS_FAULT, _PRECISERR | _BFARVALID
_BAD_FRAME = "exception frame at {:#010x}, where there is no RAM"
_DEVICES = 0xA000_0000  # like the peripherals, these cannot hold code
_COPROCESSOR = 0xEC00

FAULTS = {
    Stop.UNDEFINED: Fault("undefined or unpredictable instruction", USAGE_FAULT, _UNDEFINSTR),
    Stop.BREAKPOINT: Fault("breakpoint", HARD_FAULT, _DEBUGEVT),
    Stop.BAD_FETCH: Fault("jump to {:#010x}, where there is no memory", BUS_FAULT, _IBUSERR),
    Stop.BAD_READ: Fault("read of {:#010x}, where there is no memory", *_BAD_DATA),
    Stop.BAD_WRITE: Fault("write to {:#010x}, where there is no RAM", *_BAD_DATA),
    Stop.UNALIGNED: Fault("unaligned access to {:#010x}", USAGE_FAULT, _UNALIGNED),
    Stop.ARM_STATE: Fault("jump to {:#010x}, which lacks the Thumb bit", USAGE_FAULT, _INVSTATE),
    Stop.DIVISION_BY_ZERO: Fault("division by zero", USAGE_FAULT, _DIVBYZERO),
    Stop.BAD_PUSH: Fault(_BAD_FRAME, BUS_FAULT, STACKING_ERROR),
    Stop.BAD_POP: Fault(_BAD_FRAME, BUS_FAULT, _UNSTKERR),
    Stop.BAD_VECTOR: Fault("vector at {:#010x}, where there is no memory", HARD_FAULT, _VECTTBL),
    Stop.BAD_RETURN: Fault(
        "return by {:#010x} does not fit the stacked frame", USAGE_FAULT, _INVPC
    ),
    Stop.MASKED_SVC: Fault("SVC at a priority that masks it", HARD_FAULT, _FORCED),
    # A chip has no fault for these.
    Stop.NOT_MODELLED: Fault("use of {:#010x} in a way that is not modelled"),
    Stop.RESET_REQUEST: Fault("the program asked for a reset"),
    Stop.ENDLESS_SLEEP: Fault("sleep that nothing will end"),
}


def locks_up(core: Core) -> bool:
    """Whether a fault now finds no handler that may run."""
    return not preempts(core, HARD_FAULT, core.primask)


def record_fault(core: Core, halfword: int) -> int:
    """Set the status registers and the return address, and choose the handler.

    `halfword` is the start of the latest instruction.
    """
    stop, address = Stop(core.error), core.error_address
    _, exception, status = FAULTS[stop]
    if stop == Stop.UNDEFINED and halfword & _COPROCESSOR == _COPROCESSOR:
        status = _NOCP
    elif stop == Stop.MASKED_SVC:
        core.pc += 2
        advance_it(core)
    elif stop in (Stop.BAD_FETCH, Stop.ARM_STATE):
        core.pc, core.it_state, core.arm_state = address, 0, stop == Stop.ARM_STATE
        if not core.arm_state and (PERIPHERALS <= address < PERIPHERALS_END or address >= _DEVICES):
            exception, status = MEM_MANAGE, _IACCVIOL

    if exception == HARD_FAULT:
        core.hard_fault_status |= status
        return HARD_FAULT
    core.fault_status |= status
    if status & _BFARVALID:
        core.fault_address = address
    enabled = core.fault_enables >> 16 + exception - MEM_MANAGE & 1
    if enabled and preempts(core, exception, core.primask):
        return exception
    core.hard_fault_status |= _FORCED
    return HARD_FAULT
