"""The STM32F1 chips that the firmware runs on. A part number says all that plcc needs."""

from __future__ import annotations

from typing import NamedTuple

Channels = tuple[str, str, str, str]

_TIMERS: dict[str, Channels] = {
    "TIM1": ("PA8", "PA9", "PA10", "PA11"),
    "TIM2": ("PA0", "PA1", "PA2", "PA3"),
    "TIM3": ("PA6", "PA7", "PB0", "PB1"),
    "TIM4": ("PB6", "PB7", "PB8", "PB9"),
    "TIM5": ("PA0", "PA1", "PA2", "PA3"),
    "TIM8": ("PC6", "PC7", "PC8", "PC9"),
}
_ADC_CHANNELS = (*(f"PA{n}" for n in range(8)), "PB0", "PB1", *(f"PC{n}" for n in range(6)))


class Die(NamedTuple):
    chip_id: int  # as the ROM bootloader tells it
    line: str
    ram_kib: dict[str, int]  # by the part number's last character
    page_bytes: int
    max_clock_mhz: int
    timers: int  # how many of _TIMERS it has


_DIES = (
    Die(0x420, "STM32F100", {"8": 8, "B": 8}, 1024, 24, 4),
    Die(0x428, "STM32F100", {"C": 24, "D": 32, "E": 32}, 2048, 24, 5),
    Die(0x412, "STM32F103", {"6": 10}, 1024, 72, 3),
    Die(0x410, "STM32F103", {"8": 20, "B": 20}, 1024, 72, 4),
    Die(0x414, "STM32F103", {"C": 48, "D": 64, "E": 64}, 2048, 72, 6),
)
_FLASH_KIB = {"6": 32, "8": 64, "B": 128, "C": 256, "D": 384, "E": 512}


class Package(NamedTuple):
    sizes: str  # the flash sizes that are sold in it
    ports: dict[str, range]
    crystal_pins: tuple[str, ...]  # those that the crystal shares with a port


_WHOLE = range(16)
_PACKAGES = {
    "C": Package(
        "68B", {"A": _WHOLE, "B": _WHOLE, "C": range(13, 16), "D": range(2)}, ("PD0", "PD1")
    ),
    "R": Package("68BCDE", {"A": _WHOLE, "B": _WHOLE, "C": _WHOLE, "D": range(3)}, ("PD0", "PD1")),
    "V": Package("8BCDE", dict.fromkeys("ABCDE", _WHOLE), ()),
}


class Chip(NamedTuple):
    die: Die
    package: Package
    flash_kib: int
    ram_kib: int

    @property
    def pins(self) -> list[str]:
        return [f"P{port}{n}" for port, numbers in self.package.ports.items() for n in numbers]

    @property
    def timers(self) -> dict[str, Channels]:
        return dict(list(_TIMERS.items())[: self.die.timers])

    @property
    def analog(self) -> dict[str, int]:
        return {pin: channel for channel, pin in enumerate(_ADC_CHANNELS) if pin in self.pins}

    @property
    def reserved(self) -> dict[str, str]:
        return {
            **dict.fromkeys(("PA9", "PA10"), "the serial port"),
            **dict.fromkeys(("PA13", "PA14"), "the debug port"),
            "PB2": "the boot mode setting",
            **dict.fromkeys(self.package.crystal_pins, "the crystal"),
        }

    @property
    def input_only(self) -> dict[str, str]:
        return {
            **dict.fromkeys(("PA15", "PB4"), "the chip pulls it high during reset"),
            "PB3": "the JTAG port may drive it during reset",
        }


CHIPS = {
    f"{die.line}{letter}{size}": Chip(die, package, _FLASH_KIB[size], ram_kib)
    for die in _DIES
    for letter, package in _PACKAGES.items()
    for size, ram_kib in die.ram_kib.items()
    if size in package.sizes
}


def chips_with_id(chip_id: int) -> str:
    """In ST's shorthand, such as STM32F103x8/B, or "" if plcc supports none of them."""
    return "".join(f"{d.line}x{'/'.join(d.ram_kib)}" for d in _DIES if d.chip_id == chip_id)
