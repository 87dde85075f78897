"""What instructions compute, against Unicorn and the host's own arithmetic."""

import random
import struct

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks import core as benchmark
from plcc.backend.firmware.zig import support_object
from simulator.cortexm import FLASH, SRAM, CoreError, Stop
from simulator.thumb.encodings import ROWS
from simulator.thumb.instruction import PC, Op
from tests.cortexm.fragments import fragment, word
from tests.cortexm.tools import (
    END,
    MEMORY,
    REGISTERS,
    Oracle,
    assemble,
    core_with,
    run_to,
    state_of,
)

NOISE = random.Random(0).randbytes(MEMORY)
SNAPSHOT = "push {r0-r12, lr}; mrs r12, apsr; push {r12}"  # so that no result is overwritten unseen
RANDOMS = st.randoms(use_true_random=True)


def both_states(code, registers, oracle):
    cpu = core_with(code, registers)
    cpu.write(SRAM, NOISE)
    run_to(cpu, FLASH + len(code))
    return state_of(cpu), oracle.run(code, registers, NOISE, FLASH + len(code))


@settings(max_examples=150)
@given(st.lists(RANDOMS.map(fragment), min_size=30, max_size=60), RANDOMS)
def test_random_programs_give_unicorns_registers_flags_and_memory(fragments, random):
    code = assemble("\n".join(f"{text}; {SNAPSHOT}" for text in fragments))
    registers = {name: word(random) for name in REGISTERS} | {"sp": SRAM + MEMORY - 2048}
    registers["apsr"] &= 0xF800_0000
    ours, theirs = both_states(code, registers, Oracle())
    assert ours == theirs


def test_random_operand_bits_in_every_data_and_memory_encoding_give_unicorns_result():
    generator, oracle = random.Random(1), Oracle()
    for pattern, op, fixed in ROWS:
        if op > Op.STORE_MULTIPLE or Op.LOAD_EXCLUSIVE <= op <= Op.TABLE_BRANCH:
            continue
        compared = 0
        for _ in range(40):
            bits = "".join(x if x in "01" else generator.choice("01") for x in pattern)
            halves = [int(bits[at : at + 16], 2) for at in range(0, len(bits), 16)]
            code = struct.pack(f"<{len(halves)}H", *halves)
            registers = {name: word(generator) for name in REGISTERS}
            if op >= Op.LOAD:
                places = (SRAM + 4096, SRAM + 4096, 0)
                registers = {x: generator.choice(places) + (y & 0xFC) for x, y in registers.items()}
            registers["sp"], registers["apsr"] = SRAM + 8192, generator.getrandbits(5) << 27
            cpu = core_with(code, registers, on_board=True)
            cpu.write(SRAM, NOISE)
            try:
                stop = cpu.step()
            except CoreError:  # forbidden operands or a wild address
                continue
            if stop == Stop.STEPPED and cpu.regs["pc"] == FLASH + len(code):
                assert state_of(cpu) == oracle.run(code, registers, NOISE, cpu.regs["pc"]), bits
                compared += 1
        stores_to_flash = op == Op.STORE and fixed.get("n") == PC
        assert compared or stores_to_flash or fixed.get("registers") == 1 << PC, pattern


def test_compiled_c_gives_unicorns_result():
    code = benchmark.build()
    assert benchmark.on_core(code, 2)[0].regs["r0"] == benchmark.on_unicorn(code, 2)[0]


@pytest.mark.parametrize(
    ("routine", "kind", "operation"),
    [
        ("__aeabi_fadd", "<f4", np.add),
        ("__aeabi_fmul", "<f4", np.multiply),
        ("__aeabi_fdiv", "<f4", np.divide),
        ("__aeabi_dadd", "<f8", np.add),
        ("__aeabi_dmul", "<f8", np.multiply),
        ("__aeabi_ddiv", "<f8", np.divide),
        ("__aeabi_uldivmod", "<u8", np.floor_divide),
    ],
)
def test_library_routines_give_the_hosts_result(routine, kind, operation):
    cpu = core_with(assemble(f"b.w {routine}", support_object()))
    generator = np.random.default_rng(0)
    for pair in (2 ** generator.uniform(0, 60, (100, 2))).astype(kind):
        for number, value in enumerate(pair.view("<u4")):
            cpu.regs[f"r{number}"] = int(value)
        cpu.regs["pc"], cpu.regs["lr"] = FLASH, END | 1
        run_to(cpu, END)
        result = struct.pack("<2I", cpu.regs["r0"], cpu.regs["r1"])
        assert np.frombuffer(result, kind)[0] == operation(*pair)
