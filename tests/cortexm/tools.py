"""Assembly for the tests, and Unicorn as a second opinion."""

import tempfile
from pathlib import Path

import unicorn
from unicorn import arm_const

from benchmarks.core import LAYOUT
from plcc.backend.firmware.zig import run_zig
from simulator.cortexm import FLASH, SRAM, CortexM3, Stop

MEMORY = 16 * 1024
END = FLASH + MEMORY - 4
TARGET = ("-target", "thumbv7m-unknown-none-eabi", "-mcpu=cortex-m3")
REGISTERS = [*(f"r{number}" for number in range(13)), "sp", "lr", "apsr"]


def assemble(source, *objects):
    """An image for the start of flash. A semicolon also ends a line."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "code.s").write_text(
            f".syntax unified\n.thumb\n.global start\nstart:\n{source}\n"
        )
        (folder / "layout.ld").write_text(LAYOUT)
        run_zig("clang", *TARGET, "-w", "-c", "code.s", folder=folder)
        options = ("-Tlayout.ld", "--gc-sections", "--entry=start", "--oformat=binary")
        run_zig("ld.lld", *options, "code.o", *objects, "-o", "code", folder=folder)
        return (folder / "code").read_bytes()


def core_with(code, registers=(), **options):
    cpu = CortexM3(flash_size=MEMORY, sram_size=MEMORY, **options)
    cpu.write(FLASH, code)
    for name, value in dict(registers).items():
        cpu.regs[name] = value
    return cpu


def run_to(cpu, address):
    assert cpu.run(until=address, max_cycles=1_000_000) == Stop.ADDRESS
    return cpu


def run(source, **registers):
    """A bare core that has run to the end of `source`."""
    code = assemble(source)
    return run_to(core_with(code, registers), FLASH + len(code))


def state_of(cpu):
    return {name: cpu.regs[name] for name in [*REGISTERS, "pc"]}, bytes(cpu.sram)


class Oracle:
    """Unicorn's Cortex-M3."""

    def __init__(self):
        self.machine = unicorn.Uc(unicorn.UC_ARCH_ARM, unicorn.UC_MODE_THUMB)
        self.machine.ctl_set_cpu_model(arm_const.UC_CPU_ARM_CORTEX_M3)
        for base in (0, FLASH, SRAM):
            self.machine.mem_map(base, MEMORY)

    def run(self, code, registers, sram, until):
        """The same pair as `state_of`."""
        machine = self.machine
        numbers = {x: getattr(arm_const, f"UC_ARM_REG_{x.upper()}") for x in [*REGISTERS, "pc"]}
        for base in (0, FLASH):
            machine.mem_write(base, code.ljust(MEMORY, b"\xff"))
        machine.ctl_remove_cache(FLASH, FLASH + MEMORY)
        machine.mem_write(SRAM, sram)
        for name, value in registers.items():
            machine.reg_write(numbers[name], value)
        machine.emu_start(FLASH | 1, until)
        after = {name: machine.reg_read(number) for name, number in numbers.items()}
        after["apsr"] &= 0xF800_0000
        after["sp"] &= ~3  # Unicorn can keep two bits here that the architecture does not have
        return after, bytes(machine.mem_read(SRAM, MEMORY))
