"""Puts what stopped the chip into words."""

from __future__ import annotations

from simulator.stm32.state import UNIT_BYTES, Chip, Design, Problem

NOT_MODELLED_PERIPHERALS = {
    0x4000_1000: "TIM6",
    0x4000_1400: "TIM7",
    0x4000_2800: "RTC",
    0x4000_2C00: "WWDG",
    0x4000_3800: "SPI2",
    0x4000_4400: "USART2",
    0x4000_4800: "USART3",
    0x4000_5400: "I2C1",
    0x4000_5800: "I2C2",
    0x4000_5C00: "USB",
    0x4000_7000: "PWR",
    0x4000_7400: "DAC",
    0x4001_0400: "EXTI",
    0x4001_2800: "ADC2",
    0x4001_3000: "SPI1",
    0x4002_3000: "CRC",
}
WORDS = {
    Problem.REGISTER: "{register} is not modelled",
    Problem.SIZE: "an access of {value} bytes to {register} is not modelled",
    Problem.BITS: "bits {value:#x} of {register} are not modelled",
    Problem.MODE: "{register} holds {value:#x}, in a mode that is not modelled",
    Problem.WAIT_STATES: "{register} has too few wait states for a clock of {value:,} Hz",
    Problem.TOO_FAST: "{register} sets {value:,} Hz, too fast for the chip or its APB1 bus",
    Problem.WRONG_KEY: "{value:#x} in {register} is the wrong key, and locks the flash until reset",
    Problem.FLASH_BUSY: "{register} cannot be written while the flash is busy",
    Problem.ADC_TOO_FAST: "{register} gives the ADC a clock of {value:,} Hz, which is too fast",
    Problem.ADC_NOT_READY: "{register} starts the ADC before it is stable, idle and calibrated",
    Problem.DMA_STALLED: "{register} misses a step's DMA transfer, which waits for the busy flash",
}


class ChipError(Exception):
    """The firmware did something that is not modelled, or that the chip does not allow."""


class WatchdogError(ChipError):
    """The watchdog was not fed in time. `Stm32.reset_by_watchdog` goes on as silicon would."""


def describe(chip: Chip, peripherals: dict[int, tuple[str, Design]]) -> ChipError:
    if chip.problem == Problem.WATCHDOG:
        return WatchdogError("the watchdog was not fed in time")
    address = int(chip.problem_address)
    base, index = address - address % UNIT_BYTES, address % UNIT_BYTES // 4
    name = NOT_MODELLED_PERIPHERALS.get(base, "the register")
    if base in peripherals:
        name, design = peripherals[base]
        name = "_".join(filter(None, [name, *design.names[index : index + 1]]))
    register = f"{name} at {address:#010x}"
    return ChipError(
        WORDS[Problem(chip.problem)].format(register=register, value=chip.problem_value)
    )
