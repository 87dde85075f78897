"""DMA from memory to a timer, at the request of that timer's update event."""

from __future__ import annotations

from simulator.cortexm import FLASH, SRAM, Core
from simulator.cortexm.state import MAX_FLASH
from simulator.jit import inline, inner
from simulator.stm32.rcc import is_clocked
from simulator.stm32.state import Chip, Design, Field, Kind, Unit, bits, refuse_mode

ADDRESSES = {"DMA1": 0x4002_0000, "DMA2": 0x4002_0400}
# The controller and channel that each timer's update event is wired to.
REQUESTS = {
    "TIM1": ("DMA1", 5),
    "TIM2": ("DMA1", 2),
    "TIM3": ("DMA1", 3),
    "TIM4": ("DMA1", 7),
    "TIM5": ("DMA2", 2),
    "TIM8": ("DMA2", 1),
}

# The registers of channel 1. Those of later channels follow at even steps.
CCR1, CNDTR1, CPAR1, CMAR1 = range(2, 6)
CHANNELS, STRIDE = 7, 5
EN, DIR, CIRC, MINC = Field(CCR1, 0), Field(CCR1, 4), Field(CCR1, 5), Field(CCR1, 7)
PSIZE, MSIZE = Field(CCR1, 8, 2), Field(CCR1, 10, 2)

_NAMES = ("CCR{}", "CNDTR{}", "CPAR{}", "CMAR{}", "")
_MODELLED = {
    CCR1: bits(EN, DIR, CIRC, MINC, PSIZE, MSIZE),
    CNDTR1: 0xFFFF,
    CPAR1: 0xFFFF_FFFF,
    CMAR1: 0xFFFF_FFFF,
}
DESIGN = Design(
    Kind.DMA,
    names=["ISR", "IFCR", *(name.format(n + 1) for n in range(CHANNELS) for name in _NAMES)],
    modelled={
        register + STRIDE * n: mask for n in range(CHANNELS) for register, mask in _MODELLED.items()
    },
    reset={},
)

TO_TIMER = bits(DIR, MINC)


@inline
def setting(chip: Chip, timer: Unit, register: int) -> int:
    """Of the channel that serves the timer."""
    return chip.units[timer.dma_unit].registers[register + STRIDE * timer.dma_channel]


@inline
def option(chip: Chip, timer: Unit, field: Field) -> int:
    return setting(chip, timer, CCR1) >> field.shift & (1 << field.width) - 1


@inline
def write(dma: Unit, register: int, value: int) -> None:
    """A channel that is enabled keeps its count and addresses."""
    channel, first_like = divmod(register - CCR1, STRIDE)
    if not first_like or not dma.registers[CCR1 + STRIDE * channel] >> EN.shift & 1:
        dma.registers[register] = value
        if CCR1 + first_like == CNDTR1:
            dma.transfer_counts[channel] = value


@inline
def is_ready(chip: Chip, timer: Unit) -> bool:
    running = is_clocked(chip, chip.units[timer.dma_unit]) and option(chip, timer, EN) == 1
    return running and setting(chip, timer, CNDTR1) > 0


@inline
def refuse(chip: Chip, timer: Unit, register: int) -> None:
    refuse_mode(chip, chip.units[timer.dma_unit], register + STRIDE * timer.dma_channel)


@inner
def locate(chip: Chip, core: Core, timer: Unit, register: int, size: int, circular: bool) -> int:
    """Where the channel's items start in the core's memory, if it feeds this register so."""
    address = setting(chip, timer, CMAR1)
    end = address + size * chip.units[timer.dma_unit].transfer_counts[timer.dma_channel]
    kind = (1 << option(chip, timer, MSIZE), option(chip, timer, CIRC) == 1)
    wide = option(chip, timer, PSIZE) in (1, 2)
    if setting(chip, timer, CCR1) & TO_TIMER != TO_TIMER or kind != (size, circular) or not wide:
        refuse(chip, timer, CCR1)
    elif setting(chip, timer, CPAR1) != timer.address + 4 * register:
        refuse(chip, timer, CPAR1)
    elif address % size == 0 and address >= SRAM and end <= SRAM + core.sram_size:
        return MAX_FLASH + address - SRAM
    elif address % size == 0 and address >= FLASH and end <= FLASH + core.flash_size:
        return address - FLASH
    else:
        refuse(chip, timer, CMAR1)
    return 0


@inline
def advance(chip: Chip, timer: Unit) -> int:
    """Count one transfer, and give the number of those before it."""
    dma, count = chip.units[timer.dma_unit], CNDTR1 + STRIDE * timer.dma_channel
    dma.registers[count] -= 1
    return dma.transfer_counts[timer.dma_channel] - dma.registers[count] - 1
