"""Runs the core, its peripherals and the plant together."""

from __future__ import annotations

from typing import Any

from simulator.cortexm import NEVER, Core, Stop, resume
from simulator.cortexm.systick import next_zero
from simulator.jit import inline, inner, jit
from simulator.plant import Fault, any_has, take_fault
from simulator.stm32 import iwdg, usart
from simulator.stm32.bus import serve
from simulator.stm32.cables import STEPS_PER_SECOND, sense_plant, step_plant
from simulator.stm32.pulses import read_patterns, send_steps
from simulator.stm32.state import NO_PIN, Chip, Problem, report
from simulator.stm32.wire import has_awaited


@jit(nogil=True)
def run(chips: Any, cores: Any, plant: Any, until_cycle: int, until_address: int) -> int:
    """Returns why the core stopped. `chip.problem` is to be checked first.

    It ends early, as if at `until_cycle`, when the clock changes or awaited bytes have come.
    """
    chip, core = chips[0], cores[0]
    serial, clock_hz = chip.serial, chip.clock_hz
    sense_plant(chip, plant)  # a test may have moved it
    while True:
        if core.cycle >= serial.cycle:
            usart.update(chip, core)
            if has_awaited(serial.to_host) or has_awaited(serial.to_chip):
                return Stop.CYCLE.value
        event = min(chip.plant_cycle, chip.watchdog_cycle, serial.cycle)
        stop = resume(core, min(until_cycle, event), until_address)
        for n in range(len(plant)):
            if chip.cables[n].step != NO_PIN:
                send_steps(chip, core, chip.cables[n], plant[n])
        if core.cycle >= chip.plant_cycle:
            read_patterns(chip, core)
            step_plant(chip, plant)
            _stall(chip, core, plant)
            _plan_step(chip, core)
        if core.cycle >= chip.watchdog_cycle:
            report(chip, Problem.WATCHDOG, iwdg.ADDRESS, 0)
        elif stop == Stop.READ or stop == Stop.WRITE:
            serve(chip, core, stop == Stop.WRITE)
        elif stop != Stop.CYCLE or core.cycle >= until_cycle:
            return stop
        if chip.problem:
            return stop
        if chip.clock_hz != clock_hz:
            return Stop.CYCLE.value


@inline
def _plan_step(chip: Chip, core: Core) -> None:
    """Steps fall in with a tick of the same length, so that each tick sees one fresh step."""
    cycles, tick = chip.clock_hz // STEPS_PER_SECOND, next_zero(core.systick)
    chip.plant_cycle += cycles
    if tick != NEVER and core.systick.reload + 1 == cycles:
        chip.plant_cycle += (tick - chip.plant_cycle + cycles // 2) % cycles - cycles // 2


@inner
def _stall(chip: Chip, core: Core, plant: Any) -> None:
    """For an injected fault, the plant and the watchdog go on while the core stands still."""
    if chip.watchdog_cycle == NEVER:
        return
    while take_fault(plant, Fault.LATE_TICK) or any_has(plant, Fault.FIRMWARE_HUNG):
        chip.watchdog_cycle -= chip.clock_hz // STEPS_PER_SECOND
        if core.cycle >= chip.watchdog_cycle:
            return
        chip.switch_nanoseconds += 10**9 // STEPS_PER_SECOND
        chip.serial.cycle = 0
        step_plant(chip, plant)
