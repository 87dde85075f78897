"""An STM32F1: the Cortex-M3 core, its clock, pins and timers, and the axes wired to the pins.

The plant sees only what the registers would put on the pins. Whatever is not modelled stops the
run with a `ChipError` that names the register.
"""

from simulator.stm32.chip import Model, Stm32
from simulator.stm32.laps import Laps
from simulator.stm32.problems import ChipError, WatchdogError

__all__ = ["ChipError", "Laps", "Model", "Stm32", "WatchdogError"]
