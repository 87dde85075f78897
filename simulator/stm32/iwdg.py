"""The independent watchdog, with its oscillator at the typical speed."""

from __future__ import annotations

from simulator.cortexm import NEVER, Core
from simulator.jit import inline
from simulator.stm32.state import Chip, Design, Kind, Unit

ADDRESS = 0x4000_3000
OSCILLATOR_HZ = 40_000

KR, PR, RLR = range(3)
START, UNLOCK, FEED = 0xCCCC, 0x5555, 0xAAAA

DESIGN = Design(
    Kind.WATCHDOG,
    names=["KR", "PR", "RLR", "SR"],
    modelled={KR: 0xFFFF, PR: 0x7, RLR: 0xFFF},
    reset={RLR: 0xFFF},
)


@inline
def write(chip: Chip, core: Core, watchdog: Unit, register: int, value: int) -> None:
    if register != KR:
        if chip.watchdog_unlocked:
            watchdog.registers[register] = value
        return
    chip.watchdog_unlocked = value == UNLOCK
    if value == START or (value == FEED and chip.watchdog_cycle != NEVER):
        beats = (watchdog.registers[RLR] + 1) * 4 << min(watchdog.registers[PR], 6)
        chip.watchdog_cycle = core.cycle + beats * chip.clock_hz // OSCILLATOR_HZ
