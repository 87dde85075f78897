"""Alternate-function control: which pins the debug port keeps. Remapping is not modelled."""

from __future__ import annotations

from simulator.jit import inline
from simulator.stm32.state import Chip, Design, Field, Kind, bits, get, unit_at

ADDRESS = 0x4001_0000
UNIT = unit_at(ADDRESS)

MAPR = 1
SWJ_CFG = Field(MAPR, 24, 3)

DESIGN = Design(
    Kind.PLAIN,
    names=["EVCR", "MAPR", "EXTICR1", "EXTICR2", "EXTICR3", "EXTICR4", "", "MAPR2"],
    modelled={MAPR: bits(SWJ_CFG)},
    reset={},
)

PA13, PA14, PA15, PB3, PB4 = 13, 14, 15, 19, 20
WITHOUT_TEST_RESET, WITHOUT_JTAG, WITHOUT_DEBUG = 1, 2, 4


@inline
def debug_port_keeps(chip: Chip, pin: int) -> bool:
    setting = get(chip.units[UNIT], SWJ_CFG)
    if pin == PB4:
        return setting < WITHOUT_TEST_RESET
    if pin in (PA15, PB3):
        return setting < WITHOUT_JTAG
    return pin in (PA13, PA14) and setting < WITHOUT_DEBUG
