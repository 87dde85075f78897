"""The address map, errors, and a chip's side of the bus."""

import contextlib

import pytest

from simulator.cortexm import FLASH, NEVER, NOWHERE, SRAM, CoreError, CortexM3, Stop, resume
from simulator.jit import announcing, jit
from tests.cortexm.tools import MEMORY, assemble, core_with, run, run_to

PERIPHERAL = 0x4001_0800


@pytest.mark.parametrize(
    ("source", "r0", "message"),
    [
        ("udf 0", 0, "undefined or unpredictable instruction"),
        (".hword 0xFA80, 0xF000", 0, "undefined"),  # SADD8, which only a Cortex-M4 has
        (".hword 0xEE30, 0x0A00", 0, "undefined"),  # VADD
        (".hword 0xFB00, 0xFF00", 0, "unpredictable"),  # MUL into PC
        ("", 0, "undefined"),  # erased flash
        ("bkpt", 0, "breakpoint"),
        ("ldr r1, [r0]", SRAM + MEMORY - 2, "read of 0x20003ffe, where there is no memory"),
        ("ldr r1, [r0]", FLASH + MEMORY, "read of 0x08004000"),
        ("strb r1, [r0]", SRAM - 1, "write to 0x1fffffff, where there is no RAM"),
        ("str r1, [r0]", FLASH, "write to 0x08000000"),
        ("ldm r0!, {r1, r2}", SRAM + 2, "unaligned access to 0x20000002"),
        ("strd r1, r2, [r0]", SRAM + 1, "unaligned"),
        ("ldr r1, [r0]", PERIPHERAL + 2, "unaligned"),
        ("bx r0", FLASH, "jump to 0x08000000, which lacks the Thumb bit"),
        ("bx r0", 0x3000_0001, "jump to 0x30000000, where there is no memory"),
        ("ldr r1, [r0]", 0xE000_ED90, "0xe000ed90 in a way that is not modelled"),  # the MPU
        ("str r0, [r0]", 0xE000_ED10, "not modelled"),  # SCR: sleep on exit and kin
    ],
)
def test_a_bad_instruction_stops_the_core_there_for_good(source, r0, message):
    cpu = core_with(assemble(f"nop; {source}"), {"r0": r0}, on_board=True)
    for _ in range(2):
        with pytest.raises(CoreError, match=f"{message}.*pc 0x08000002"):
            cpu.run(max_cycles=100)
        assert cpu.regs["pc"] == FLASH + 2


@pytest.mark.parametrize("address", [PERIPHERAL, 0xE000_ED90])
def test_on_a_bare_core_other_registers_read_zero(address):
    assert run("str r1, [r0]; ldr r1, [r0]", r0=address, r1=5).regs["r1"] == 0


def test_on_a_board_the_cycle_counter_runs_only_once_enabled():
    code = assemble(
        "ldr r3, [r0, #4]; str r4, [r1]; str r2, [r0]; ldr r4, [r0, #4]; ldr r5, [r0, #4]"
    )
    registers = {"r0": 0xE000_1000, "r1": 0xE000_EDFC, "r2": 1, "r4": 1 << 24}
    cpu = run_to(core_with(code, registers, on_board=True), FLASH + len(code))
    assert (cpu.regs["r3"], cpu.regs["r5"] - cpu.regs["r4"]) == (0, 1)


def test_flash_is_also_at_address_zero():
    cpu = core_with(assemble("adr r0, 1f; ldr r1, 1f; 1: .word 77"), {"pc": 0})
    run_to(cpu, 4)
    assert (cpu.regs["r0"], cpu.regs["r1"], cpu.read(4, 1)) == (4, 77, bytes([77]))


@pytest.mark.parametrize("base", [FLASH, SRAM])
def test_code_that_has_run_and_is_then_rewritten_runs_as_rewritten(base):
    cpu = CortexM3()
    cpu.write(base, assemble("movw r0, #1"))
    for expected in (1, 2):
        cpu.regs["pc"] = base
        cpu.step()
        assert cpu.regs["r0"] == expected
        cpu.write(base + 2, bytes([2]))


def test_run_stops_before_the_instruction_asked_for_even_if_it_is_next():
    cpu = core_with(assemble("movs r0, #1; movs r0, #2"))
    for _ in range(2):
        assert (cpu.run(until=FLASH + 2), cpu.regs["r0"]) == (Stop.ADDRESS, 1)


def test_a_write_beyond_memory_is_refused_whole():
    cpu = CortexM3(sram_size=1024)
    with pytest.raises(CoreError, match="not 4 bytes of flash or SRAM at 0x200003fe"):
        cpu.write(SRAM + 1022, b"abcd")
    assert not any(cpu.sram)


def test_peripheral_accesses_are_handed_over_in_order_and_answers_are_widened():
    code = assemble("strh r1, [r0]; ldrsb r2, [r0, #1]; ldrd r3, r4, [r0, #8]")
    cpu = core_with(code, {"r0": PERIPHERAL, "r1": 0x1234_5678}, on_board=True)
    bus, seen = cpu.core.bus, []
    while (stop := cpu.run(until=FLASH + len(code))) != Stop.ADDRESS:
        seen.append((stop, bus["address"] - PERIPHERAL, bus["size"], bus["value"]))
        bus["value"] = 0x180 + len(seen)
    reads = [(Stop.READ, 1, 1, 0), (Stop.READ, 8, 4, 0), (Stop.READ, 12, 4, 0)]
    assert seen == [(Stop.WRITE, 0, 2, 0x5678), *reads]
    assert [cpu.regs[name] for name in ("r2", "r3", "r4")] == [0xFFFF_FF82, 0x183, 0x184]


def test_jitted_code_can_drive_the_core_and_its_compilation_is_announced_once():
    @jit(cache=False)
    def sum_writes(cores):
        core, total = cores[0], 0
        while resume(core, NEVER, NOWHERE) == Stop.WRITE:
            total += core.bus.value
        return total

    code, announced = assemble("1: str r1, [r0]; subs r1, #1; bne 1b; bkpt"), []
    for _ in range(2):
        cpu = core_with(code, {"r0": PERIPHERAL, "r1": 100}, on_board=True)
        with announcing(lambda: contextlib.nullcontext(announced.append(True))):
            assert sum_writes(cpu.state) == 5050
    assert announced == [True]
