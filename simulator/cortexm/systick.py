"""The SysTick timer. It is brought up to date when needed, not stepped."""

from __future__ import annotations

from simulator.cortexm.state import NEVER, SYSTICK, Core, SysTick, pend
from simulator.jit import inline
from simulator.thumb.bounds import SIGNAL_CYCLES

ENABLE, INTERRUPT, CORE_CLOCK, COUNTED = 1, 2, 4, 1 << 16


@inline
def _clock_shift(timer: SysTick) -> int:
    return 0 if timer.control & CORE_CLOCK else 3  # an STM32F1's other clock is HCLK / 8


@inline
def next_zero(timer: SysTick) -> int:
    """The cycle at which the count next goes from 1 to 0."""
    if not timer.control & ENABLE or timer.value == timer.reload == 0:
        return NEVER
    shift = _clock_shift(timer)
    return (timer.updated >> shift) + (timer.value if timer.value else timer.reload + 1) << shift


@inline
def update_systick(core: Core) -> None:
    timer = core.systick
    zero = next_zero(timer)
    if core.cycle >= zero:
        timer.control |= COUNTED
        if timer.control & INTERRUPT:
            pend(core, SYSTICK)
            core.heard = max(core.heard, zero + SIGNAL_CYCLES)
    if timer.control & ENABLE:
        shift = _clock_shift(timer)
        timer.value -= (core.cycle >> shift) - (timer.updated >> shift)
        if timer.value < 0:
            timer.value %= timer.reload + 1
    timer.updated = core.cycle
