"""An STM32F1: the Cortex-M3 core, its peripherals, its bootloader, and the axes wired to its pins.

The plant sees only what the registers would put on the pins. Whatever is not modelled stops the
run with a `ChipError` that names the register.
"""

from simulator.stm32.chip import Stm32
from simulator.stm32.fitting import Model
from simulator.stm32.laps import Laps
from simulator.stm32.problems import ChipError, WatchdogError

__all__ = ["ChipError", "Laps", "Model", "Stm32", "WatchdogError"]
