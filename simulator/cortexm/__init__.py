"""A Cortex-M3 core that counts cycles.

`CortexM3()` alone is a bare core, driven from Python. A chip drives one from its own jitted loop:

    cpu = CortexM3(flash_size=64 * 1024, sram_size=20 * 1024, on_board=True)
    cpu.write(FLASH, image)
    cpu.reset()

    @jit()
    def run_chip(cores, until_cycle):       # cores is cpu.state
        core = cores[0]
        while True:
            stop = resume(core, until_cycle, NOWHERE)
            if stop == Stop.READ:           # of core.bus.size bytes, at core.cycle
                core.bus.value = read_peripheral(core.bus.address)
            elif stop == Stop.WRITE:
                write_peripheral(core.bus.address, core.bus.value)
            else:
                return stop                 # from Stop.UNDEFINED up: cpu.error(), cpu.take_fault()

`resume` calls the core by address, so the core is compiled once and on its own. Between calls the
chip may `pend_interrupt` or `set_interrupt_line`, set `core.wait_states` and `core.flash_ready`,
and read the counters of `Core`.
"""

from simulator.cortexm.cpu import CoreError, CortexM3
from simulator.cortexm.loop import pend_interrupt, resume, set_interrupt_line
from simulator.cortexm.state import FLASH, HARD_FAULT, NEVER, NMI, NOWHERE, SRAM, Core, Stop
from simulator.thumb.instruction import LR, SP

__all__ = [
    "FLASH",
    "HARD_FAULT",
    "LR",
    "NEVER",
    "NMI",
    "NOWHERE",
    "SP",
    "SRAM",
    "Core",
    "CoreError",
    "CortexM3",
    "Stop",
    "pend_interrupt",
    "resume",
    "set_interrupt_line",
]
