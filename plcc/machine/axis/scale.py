"""The fixed-point numbers of the motion library."""

import math

from plcc.machine.axis.model import TICK

Values = dict[str, int | float | bool]

POSITION, RATE, GAIN, EFFORT = 2**16, 2**48, 2**16, 2**32  # what 1 is, in each fixed-point format


class Scale:
    """From mm and s to counts and ticks, in fixed point."""

    def __init__(self, counts_per_mm: float) -> None:
        self.counts_per_mm = counts_per_mm

    def position(self, mm: float) -> int:
        return round(mm * (self.counts_per_mm * POSITION))

    def velocity(self, mm_per_s: float) -> int:
        return round(mm_per_s * self.counts_per_mm * TICK * RATE)

    def acceleration(self, mm_per_s2: float) -> int:
        """Rounded up to the 16 fraction bits with which the soft limit's guard reckons."""
        coarse = round(mm_per_s2 * self.counts_per_mm * TICK**2 * POSITION, 6)
        return math.ceil(coarse) * (RATE // POSITION)


def ticks(seconds: float) -> int:
    return math.ceil(round(seconds / TICK, 6))
