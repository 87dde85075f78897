"""Runs the core, its peripherals and the plant together."""

from __future__ import annotations

from typing import Any

from simulator.cortexm import Stop, resume
from simulator.jit import jit
from simulator.stm32.bus import serve
from simulator.stm32.cables import STEPS_PER_SECOND, sense_plant, step_plant


@jit()
def run(chips: Any, cores: Any, plant: Any, until_cycle: int, until_address: int) -> int:
    """Returns why the core stopped. `chip.problem` is to be checked first."""
    chip, core = chips[0], cores[0]
    sense_plant(chip, plant)  # a test may have moved it
    while True:
        stop = resume(core, min(until_cycle, chip.plant_cycle), until_address)
        if core.cycle >= chip.plant_cycle:
            step_plant(chip, plant)
            chip.plant_cycle += chip.clock_hz // STEPS_PER_SECOND
        if stop == Stop.READ or stop == Stop.WRITE:
            serve(chip, core, stop == Stop.WRITE)
        elif stop != Stop.CYCLE or core.cycle >= until_cycle:
            return stop
        if chip.problem:
            return stop
