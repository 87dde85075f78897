"""The core's own registers: SysTick, NVIC, SCB and the DWT cycle counter."""

from __future__ import annotations

from simulator.cortexm.alu import TRAP_DIVISION
from simulator.cortexm.exceptions import ALIGN_STACK, PRIORITY_BITS, most_urgent
from simulator.cortexm.state import (
    BUS_FAULT,
    EXCEPTIONS,
    IRQ0,
    MEM_MANAGE,
    NMI,
    PENDSV,
    SVCALL,
    SYSTICK,
    USAGE_FAULT,
    Core,
    Stop,
    Transfer,
    fail,
    pend,
)
from simulator.cortexm.systick import COUNTED
from simulator.jit import inline, inner
from simulator.thumb.bits import WORD

DWT_CTRL, DWT_CYCCNT = 0xE000_1000, 0xE000_1004
SYST_CSR, SYST_RVR, SYST_CVR, SYST_CALIB = range(0xE000_E010, 0xE000_E020, 4)
NVIC_ISER, NVIC_ICER, NVIC_ISPR, NVIC_ICPR, NVIC_IABR = range(0xE000_E100, 0xE000_E380, 0x80)
NVIC_IPR = 0xE000_E400
CPUID, ICSR, VTOR, AIRCR, SCR, CCR, SHPR = range(0xE000_ED00, 0xE000_ED1C, 4)
SHCSR, CFSR, HFSR, _, MMFAR, BFAR = range(0xE000_ED24, 0xE000_ED3C, 4)
DEMCR, STIR = 0xE000_EDFC, 0xE000_EF00

TRACE_ENABLE = 1 << 24  # DEMCR.TRCENA
_IRQS = EXCEPTIONS - IRQ0
_HAS_PRIORITY = 0b111 << 4 | 0b11 << SVCALL | 0b11 << PENDSV  # among the system exceptions
_FAULT_ENABLES = 7 << 16
_ACTIVE_BITS = (
    (MEM_MANAGE, 0),
    (BUS_FAULT, 1),
    (USAGE_FAULT, 3),
    (SVCALL, 7),
    (PENDSV, 10),
    (SYSTICK, 11),
)
_EVENT_ON_PEND = 1 << 4  # SCR.SEVONPEND
_ABSENT = -1
_WRITE_CYCLES = 2  # until the core acts on a write


@inline
def _counting(core: Core) -> int:
    """What to add to `core.cycle_count` for the value of DWT_CYCCNT."""
    return core.cycle if core.trace_control and core.debug_control else 0


@inline
def _prioritised(address: int) -> int:
    """The exception whose priority is the byte at `address`, or 0."""
    if NVIC_IPR <= address < NVIC_IPR + _IRQS:
        return IRQ0 + address - NVIC_IPR
    return 4 + address - SHPR if SHPR <= address < SHCSR else 0


@inline
def _first_irq(address: int) -> int:
    """The exception at bit 0 of this NVIC register, or 0."""
    first = 8 * (address & 0x7F)
    return IRQ0 + first if NVIC_ISER <= address < NVIC_IABR + 0x80 and first < _IRQS else 0


@inline
def _interrupt_state(core: Core) -> int:
    active = waiting = 0
    for number in range(EXCEPTIONS):
        active += core.active[number]
        if number >= IRQ0 and core.pending[number]:
            waiting = 1
    pending = core.pending
    state = pending[NMI] << 31 | pending[PENDSV] << 28 | pending[SYSTICK] << 26 | waiting << 22
    return state | most_urgent(core) << 12 | (active == 1) << 11 | core.exception


@inner
def _read(core: Core, address: int) -> int:
    timer, first, value = core.systick, _first_irq(address), 0
    if first:
        bits = core.enabled if address < NVIC_ISPR else core.pending
        for bit in range(32):
            value |= (core.active if address >= NVIC_IABR else bits)[first + bit] << bit
    elif _prioritised(address):
        for byte in range(4):
            value |= core.priority[_prioritised(address) + byte] << 8 * byte
    elif address == DWT_CYCCNT:
        value = core.cycle_count + _counting(core) & WORD
    elif address == DWT_CTRL:
        value = 4 << 28 | core.trace_control
    elif address == DEMCR:
        value = core.debug_control
    elif address == SYST_CSR:
        value, timer.control = timer.control, timer.control & ~COUNTED
    elif address == SYST_RVR:
        value = timer.reload
    elif address == SYST_CVR:
        value = timer.value
    elif address == SYST_CALIB:
        value = 9000
    elif address == CPUID:
        value = 0x411F_C231  # r1p1
    elif address == ICSR:
        value = _interrupt_state(core)
    elif address == VTOR:
        value = core.vector_table
    elif address == AIRCR:
        value = 0xFA05 << 16 | core.priority_group << 8
    elif address == CCR:
        value = core.configuration
    elif address == SHCSR:
        value = core.fault_enables | core.pending[SVCALL] << 15
        for number, bit in _ACTIVE_BITS:
            value |= core.active[number] << bit
    elif address == CFSR:
        value = core.fault_status
    elif address == HFSR:
        value = core.hard_fault_status
    elif address in (BFAR, MMFAR):  # one register on this core
        value = core.fault_address
    elif address == SCR:
        value = core.sleep_control
    else:
        value = _ABSENT
    return value


@inner
def _write(core: Core, address: int, value: int) -> bool:
    """False if the register, or the feature that `value` turns on, is not modelled."""
    timer, first = core.systick, _first_irq(address)
    count = core.cycle_count + _counting(core)
    if first and address < NVIC_IABR:
        bits = core.enabled if address < NVIC_ISPR else core.pending
        for bit in range(32):
            if value >> bit & 1:
                bits[first + bit] = not address & 0x80
                if core.asserted[first + bit] and not core.active[first + bit]:
                    pend(core, first + bit)
    elif address == STIR and value < _IRQS:
        pend(core, IRQ0 + value)
    elif address == DWT_CYCCNT:
        count = value
    elif address == DWT_CTRL and not value & 0x0FFF_FFFE:
        core.trace_control = value & 1
    elif address == DEMCR and not value & ~TRACE_ENABLE:
        core.debug_control = value
    elif address == SYST_CSR:
        timer.control = timer.control & COUNTED | value & 7
    elif address == SYST_RVR:
        timer.reload = value & 0xFF_FFFF
    elif address == SYST_CVR:
        timer.value, timer.control = 0, timer.control & ~COUNTED
    elif address == ICSR:
        for number, bit in ((NMI, 31), (PENDSV, 28), (SYSTICK, 26)):
            if value >> bit & 1:
                pend(core, number)
            elif value >> bit - 1 & 1 and number != NMI:
                core.pending[number] = False
    elif address == VTOR:
        core.vector_table = value & 0x3FFF_FF80
    elif address == AIRCR:
        if value >> 16 == 0x05FA:
            core.priority_group = value >> 8 & 7
            if value & 5:
                fail(core, Stop.RESET_REQUEST, address)
    elif address == CCR and not value & ~(ALIGN_STACK | TRAP_DIVISION):
        core.configuration = value
    elif address == SHCSR and not value & ~_FAULT_ENABLES:
        core.fault_enables = value
        for number, _ in _ACTIVE_BITS:
            core.active[number] = False
    elif address == HFSR:
        core.hard_fault_status &= ~value
    elif address == SCR and not value & ~_EVENT_ON_PEND:
        core.sleep_control = value
    else:
        return False
    core.cycle_count = count - _counting(core)
    return True


@inner
def access_system(core: Core, transfer: Transfer) -> bool:
    """Carry out an aligned transfer. False if it is not modelled."""
    address, size = transfer.address, transfer.size
    if transfer.register >= 0:
        word = _read(core, address & ~3)
        if word != _ABSENT:
            transfer.value = word >> 8 * (address & 3)
        return word != _ABSENT
    if address & ~3 == CFSR:
        core.fault_status &= ~(transfer.value << 8 * (address & 3))
        return True
    if address >= NVIC_ISER:
        core.heard = core.cycle + _WRITE_CYCLES
    first = _prioritised(address)
    if not first:
        return size == 4 and _write(core, address, transfer.value)
    for byte in range(size):
        if first >= IRQ0 or _HAS_PRIORITY >> first + byte & 1:
            core.priority[first + byte] = transfer.value >> 8 * byte & PRIORITY_BITS
    return True
