"""What DMA makes a timer put out: a pattern of PWM duties, or a counted train of steps."""

from __future__ import annotations

from typing import Any

from simulator.cortexm import Core
from simulator.cortexm.state import MAX_FLASH
from simulator.jit import inline, inner, jit
from simulator.plant import take_pulses
from simulator.stm32 import dma, gpio, timers
from simulator.stm32.state import Cable, Chip, Problem, Unit, get, put, refuse_mode, report
from simulator.stm32.timers import ARR, CCR1, CEN, CR1, DBA, DBL, DCR, DMAR, OPM, UDE

CHANNELS = 4


@jit(_nrt=False)
def read_patterns(chip: Chip, core: Core) -> None:
    """Add up the compare values that each timer goes round, for its mean duties."""
    for n in range(chip.timer_count):
        timer = chip.units[chip.timers[n]]
        timer.pattern_periods = 0
        if not (get(timer, UDE) and dma.is_ready(chip, timer)) or timer.makes_steps:
            continue
        start = dma.locate(chip, core, timer, DMAR, 2, True)
        periods, odd = divmod(dma.setting(chip, timer, dma.CNDTR1), CHANNELS)
        if odd or get(timer, DBA) != CCR1 or get(timer, DBL) != CHANNELS - 1:
            refuse_mode(chip, timer, DCR)
        timer.pattern_periods = periods
        for channel in range(CHANNELS):
            total = 0
            for at in range(start + 2 * channel, start + 2 * CHANNELS * periods, 2 * CHANNELS):
                total += min(core.memory[at] + 256 * core.memory[at + 1], timer.registers[ARR] + 1)
            timer.pattern_highs[channel] = total


@inner
def send_steps(chip: Chip, core: Core, cable: Cable, axis: Any) -> None:
    """Give the drive the pulses that have ended by now. Call it before anything can change."""
    reverse = gpio.level(chip, cable.direction) > 0.5
    if reverse != cable.seen_reverse:
        cable.seen_reverse, cable.seen_turn_cycle = reverse, cable.seen_cycle
    cable.seen_cycle = core.cycle
    if not gpio.is_peripherals(chip, cable.step):
        return
    for n in range(chip.timer_count):
        timer = chip.units[chip.timers[n]]
        for channel in range(CHANNELS):
            if timer.channel_pins[channel] == cable.step and timers.drives(timer, channel):
                timer.makes_steps = True
                _run_train(chip, core, timer, channel, cable, axis)


@inline
def _run_train(chip: Chip, core: Core, timer: Unit, channel: int, cable: Cable, axis: Any) -> None:
    period, low = timer.registers[ARR] + 1, timer.registers[CCR1 + channel]
    if get(timer, CEN) and not timers.makes_late_pulse(chip, timer, channel):
        refuse_mode(chip, timer, timers.CCMR1 + channel // 2)
    while get(timer, CEN) and timer.period_start + period <= core.cycle and not chip.problem:
        set_up = timer.period_start + low - cable.seen_turn_cycle
        hz = chip.clock_hz
        take_pulses(
            axis, -1 if cable.seen_reverse else 1, (period - low) / hz, low / hz, set_up / hz
        )
        timer.period_start += period
        if get(timer, OPM):
            put(timer, CEN, 0)
        if get(timer, UDE) and dma.is_ready(chip, timer):
            start = dma.locate(chip, core, timer, CR1, 1, False)
            stalled = chip.flash.start_cycle <= timer.period_start < core.flash_ready - period
            if stalled and start < MAX_FLASH:
                report(chip, Problem.DMA_STALLED, timer.address + 4 * CR1, 0)
            timer.registers[CR1] = core.memory[start + dma.advance(chip, timer)]
