"""A simulated Blue Pill for the tests of its peripherals."""

import struct

from plcc.machine import parse_machine
from plcc.runtime.arm import model_of
from plcc.runtime.axis import Axis
from plcc.runtime.plant import build_plant
from simulator.cortexm import FLASH, SRAM
from simulator.stm32 import Stm32
from tests.chip.machines import AXIS_PINS, reference

BLUE_PILL = model_of(parse_machine("", "").board)
STR, LDR, STRB, STRH = ROUTINES = 0x6001, 0x6801, 0x7001, 0x8001  # r1, [r0]
SPIN = 0xE7FE  # a branch to itself


def chip_with(image, **options):
    return Stm32(BLUE_PILL, image, build_plant([]), [], **options)


class Bench:
    """A Blue Pill with the reference axis, whose core makes the accesses that a test asks for."""

    def __init__(self, *steps, pins=AXIS_PINS):
        image = struct.pack("<II", SRAM + 64, FLASH + 11)
        image += b"".join(struct.pack("<HH", routine, SPIN) for routine in ROUTINES)
        plant = build_plant([reference()])
        self.chip = Stm32(BLUE_PILL, image, plant, [pins])
        self.axis, self.terminals = Axis(plant, 0), plant[0]
        for address, value in steps:
            self.access(STR, address, value)

    def access(self, routine, address, value=0):
        regs = self.chip.cpu.regs
        regs["r0"], regs["r1"], regs["pc"] = address, value, FLASH + 8 + 4 * ROUTINES.index(routine)
        self.chip.run(2e-6)
        return regs["r1"]

    def read(self, address):
        return self.access(LDR, address)

    def write(self, address, value):
        self.access(STR, address, value)

    def move(self, seconds=0.1):
        self.chip.start_plant()
        self.chip.run(seconds)
        return self.axis.position - 150
