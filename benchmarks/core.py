"""Speed of the fully busy core, beside Unicorn with a Python hook on every block.

Such a hook is the least that a cycle counter built on Unicorn needs. Times are process CPU time.
"""

from __future__ import annotations

import argparse
import tempfile
import time
from pathlib import Path

import unicorn
from unicorn import arm_const

from plcc.backend.firmware.zig import C_FLAGS, run_zig
from simulator.cortexm import FLASH, SRAM, CortexM3

WORKLOAD = Path(__file__).with_name("core_workload.c").absolute()
MEMORY = 64 * 1024
END = FLASH + MEMORY - 4
LAYOUT = """SECTIONS {
    .text 0x08000000 : { *(.text.first) *(.text* .rodata*) }
    /DISCARD/ : { *(.ARM.*) }
}"""


def build() -> bytes:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "layout.ld").write_text(LAYOUT)
        run_zig("clang", *C_FLAGS, "-O2", "-c", WORKLOAD, "-o", "code.o", folder=folder)
        run_zig("ld.lld", "-Tlayout.ld", "--oformat=binary", "code.o", "-o", "code", folder=folder)
        return (folder / "code").read_bytes()


def on_core(code: bytes, rounds: int, wait_states: int = 0) -> tuple[CortexM3, float]:
    cpu = CortexM3(sram_size=MEMORY)
    cpu.write(FLASH, code)
    cpu.core.wait_states = wait_states
    cpu.regs["r0"], cpu.regs["lr"] = rounds, END | 1
    start = time.process_time()
    cpu.run(until=END)
    return cpu, time.process_time() - start


def on_unicorn(code: bytes, rounds: int) -> tuple[int, float]:
    machine = unicorn.Uc(unicorn.UC_ARCH_ARM, unicorn.UC_MODE_THUMB | unicorn.UC_MODE_MCLASS)
    machine.mem_map(FLASH, MEMORY)
    machine.mem_map(SRAM, MEMORY)
    machine.mem_write(FLASH, code)
    machine.reg_write(arm_const.UC_ARM_REG_R0, rounds)
    machine.reg_write(arm_const.UC_ARM_REG_SP, SRAM + MEMORY)
    machine.reg_write(arm_const.UC_ARM_REG_LR, END | 1)
    machine.hook_add(unicorn.UC_HOOK_BLOCK, lambda *_: None)
    start = time.process_time()
    machine.emu_start(FLASH | 1, END)
    return machine.reg_read(arm_const.UC_ARM_REG_R0), time.process_time() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=500)
    rounds = parser.parse_args().rounds
    code = build()
    expected, unicorn_seconds = on_unicorn(code, rounds)
    for wait_states in (0, 2):
        cpu, seconds = on_core(code, rounds, wait_states)
        if cpu.regs["r0"] != expected:
            raise SystemExit(f"the core computed {cpu.regs['r0']:#x}, and Unicorn {expected:#x}")
        print(
            f"{wait_states} wait states  {cpu.instructions / 1e6 / seconds:6.1f} million"
            f" instructions and {cpu.cycles / 1e6 / seconds:.1f} million cycles a second,"
            f" {unicorn_seconds / seconds:.1f} times Unicorn"
        )
    millions = cpu.instructions / 1e6
    print(f"Unicorn        {millions / unicorn_seconds:6.1f} million instructions a second")
    print(f"All computed {expected:#010x} in {millions:.1f} million instructions.")


if __name__ == "__main__":
    main()
