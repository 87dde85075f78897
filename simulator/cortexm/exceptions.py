"""Priorities, the special registers, and exception entry and return."""

from __future__ import annotations

from simulator.cortexm.memory import UNMAPPED, peek, poke, readable_offset, sram_offset
from simulator.cortexm.state import EXCEPTIONS, NMI, SRAM, SVCALL, USAGE_FAULT, Core, Stop, fail
from simulator.jit import inline, inner
from simulator.thumb.bits import WORD
from simulator.thumb.instruction import LR, PC, SP

PRIORITY_BITS = 0xF0  # an STM32F1 implements four
ALIGN_STACK = 1 << 9  # CCR.STKALIGN, and the bit of a stacked xPSR that records the padding
STACKING_ERROR = 1 << 12  # in CFSR
RETURN_TO_HANDLER, RETURN_TO_MAIN, RETURN_TO_PROCESS = 0xFFFF_FFF1, 0xFFFF_FFF9, 0xFFFF_FFFD

_THREAD_PRIORITY = 256
_PROCESS_STACK = 2  # CONTROL.SPSEL
_THUMB = 1 << 24
_FRAME = (0, 1, 2, 3, 12, LR, PC)  # and then xPSR
_MSP, _PSP, _PRIMASK, _BASEPRI, _BASEPRI_MAX, _FAULTMASK, _CONTROL = 8, 9, 16, 17, 18, 19, 20


@inline
def _group(core: Core, priority: int) -> int:
    """The part of a priority that decides pre-emption."""
    return priority if priority < 0 else priority & -2 << core.priority_group


@inner
def most_urgent(core: Core) -> int:
    """The pending, enabled exception to take first, or 0."""
    best, best_priority = 0, _THREAD_PRIORITY
    for number in range(EXCEPTIONS):
        if core.pending[number] and core.enabled[number] and core.priority[number] < best_priority:
            best, best_priority = number, core.priority[number]
    return best


@inner
def preempts(core: Core, number: int, primask: int) -> bool:
    running = _group(core, core.basepri) if core.basepri else _THREAD_PRIORITY
    if primask or core.faultmask:
        running = -core.faultmask
    for other in range(EXCEPTIONS):
        if core.active[other]:
            running = min(running, _group(core, core.priority[other]))
    return _group(core, core.priority[number]) < running


@inline
def call_supervisor(core: Core) -> None:
    if preempts(core, SVCALL, core.primask):
        core.pending[SVCALL], core.heard = True, 0
    else:
        fail(core, Stop.MASKED_SVC, core.current)


@inline
def _select_stack(core: Core, selection: int) -> None:
    if selection != core.control:
        core.r[SP], core.other_sp, core.control = core.other_sp, core.r[SP], selection


@inline
def _set_flags(core: Core, status: int) -> None:
    core.flags, core.saturated = status >> 28, status >> 27 & 1


@inner
def read_special(core: Core, register: int) -> int:
    if register < _MSP:
        flags = 0 if register & 4 else core.flags << 28 | core.saturated << 27
        return flags | (core.exception if register & 1 else 0)
    if register <= _PSP:
        in_use = (register == _PSP) == (core.control == _PROCESS_STACK)
        return core.r[SP] if in_use else core.other_sp
    if not _PRIMASK <= register <= _CONTROL:
        fail(core, Stop.UNDEFINED, core.current)
        return 0
    values = core.primask, core.basepri, core.basepri, core.faultmask, core.control
    return values[register - _PRIMASK]


@inner
def write_special(core: Core, register: int, value: int) -> None:
    priority = value & PRIORITY_BITS
    if register < _MSP:
        if not register & 4:
            _set_flags(core, value)
    elif register <= _PSP:
        if (register == _PSP) == (core.control == _PROCESS_STACK):
            core.r[SP] = value & ~3
        else:
            core.other_sp = value & ~3
    elif register == _PRIMASK:
        core.primask = value & 1
    elif register == _BASEPRI:
        core.basepri = priority
    elif register == _BASEPRI_MAX:
        if priority and (priority < core.basepri or not core.basepri):
            core.basepri = priority
    elif register == _FAULTMASK:
        core.faultmask = value & 1
    elif register != _CONTROL:
        fail(core, Stop.UNDEFINED, core.current)
    elif value & 1:  # unprivileged execution
        fail(core, Stop.NOT_MODELLED, core.current)
    elif not core.exception:
        _select_stack(core, value & _PROCESS_STACK)


@inner
def push_frame(core: Core, number: int) -> None:
    """Save the running code's registers, and note the way back."""
    r = core.r
    padding = r[SP] & 4 if core.configuration & ALIGN_STACK else 0
    top = r[SP] - padding - 32 & WORD
    frame = sram_offset(core, top, 32)
    if frame != UNMAPPED:
        r[PC] = core.pc
        for slot in range(len(_FRAME)):
            poke(core, frame + 4 * slot, 4, r[_FRAME[slot]])
        status = core.flags << 28 | core.saturated << 27 | padding << 7 | core.exception
        status |= (core.it_state & 3) << 25 | core.it_state >> 2 << 10 | core.continuation << 12
        poke(core, frame + 28, 4, status if core.arm_state else status | _THUMB)
    elif number > USAGE_FAULT:  # the handlers of faults and NMI run even without a stack
        fail(core, Stop.BAD_PUSH, top)
    else:
        core.fault_status |= STACKING_ERROR
    r[SP] = top
    to_thread = RETURN_TO_PROCESS if core.control else RETURN_TO_MAIN
    core.way_back = RETURN_TO_HANDLER if core.exception else to_thread
    _select_stack(core, 0)


@inner
def enter_handler(core: Core, number: int) -> None:
    vector = core.vector_table + 4 * number
    offset = readable_offset(core, vector, 4)
    if offset == UNMAPPED:
        fail(core, Stop.BAD_VECTOR, vector)
        return
    handler, core.stalled = peek(core, offset, 4), vector < SRAM
    if not handler & 1:
        fail(core, Stop.ARM_STATE, handler)
    core.pending[number], core.active[number] = False, True
    core.exception, core.pc, core.it_state, core.exclusive = number, handler & ~1, 0, False
    core.r[LR], core.way_back, core.continuation, core.arm_state = core.way_back, 0, 0, False


@inline
def leave_handler(core: Core) -> None:
    core.way_back, core.exception_return = core.exception_return, 0
    core.active[core.exception] = False
    core.pending[core.exception] |= core.asserted[core.exception]
    core.exclusive, core.event = False, True
    if core.exception != NMI:
        core.faultmask = 0


@inner
def pop_frame(core: Core) -> None:
    r, way_back = core.r, core.way_back
    top = core.other_sp if way_back == RETURN_TO_PROCESS else r[SP]
    frame = sram_offset(core, top, 32)
    if frame == UNMAPPED:
        fail(core, Stop.BAD_POP, top)
        return
    status = peek(core, frame + 28, 4)
    resumed = status & 0x1FF
    if way_back == RETURN_TO_HANDLER:
        valid = resumed < EXCEPTIONS and core.active[resumed]
    else:
        valid = resumed == 0 and way_back | 4 == RETURN_TO_PROCESS
    if not valid:
        fail(core, Stop.BAD_RETURN, way_back)
        return
    _select_stack(core, _PROCESS_STACK if way_back == RETURN_TO_PROCESS else 0)
    for slot in range(len(_FRAME)):
        r[_FRAME[slot]] = peek(core, frame + 4 * slot, 4)
    r[SP] += 36 if status & core.configuration & ALIGN_STACK else 32
    _set_flags(core, status)
    core.pc, core.exception, core.way_back = r[PC] & ~1, resumed, 0
    state = status >> 25 & 3 | status >> 8 & 0xFC
    core.it_state, core.continuation = (state, 0) if state & 15 else (0, state >> 4)
    if not status & _THUMB:
        fail(core, Stop.ARM_STATE, core.pc)
