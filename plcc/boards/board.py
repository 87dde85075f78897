"""A board: its chip's memory, pins and timers, and what the circuit around the chip adds."""

from __future__ import annotations

from dataclasses import dataclass

from plcc.boards.chips import Channels

PLL_MIN_MHZ, PLL_MAX_FACTOR = 16, 16


@dataclass(frozen=True)
class Board:
    name: str
    chip: str
    chip_id: int
    flash_kib: int
    page_bytes: int
    ram_kib: int
    crystal_mhz: int
    max_clock_mhz: int
    ports: dict[str, range]  # port letter -> the pin numbers that the package has
    pins: list[str]
    reserved: dict[str, str]  # pin -> what it belongs to
    input_only: dict[str, str]  # pin -> why it is no safe output
    timers: dict[str, Channels]  # timer -> the pins of channels 1 to 4
    analog: dict[str, int]  # pin -> ADC channel
    default_pins: dict[str, str]  # address -> pin

    @property
    def clocks_mhz(self) -> list[int]:
        """The crystal itself, and its multiples through the PLL."""
        multiples = (self.crystal_mhz * factor for factor in range(2, PLL_MAX_FACTOR + 1))
        return [self.crystal_mhz, *(n for n in multiples if PLL_MIN_MHZ <= n <= self.max_clock_mhz)]
