"""The decoder and the cycle bounds that static analysis uses, against the core."""

import random
import subprocess
import sys

import pytest

from simulator.cortexm import FLASH, SRAM
from simulator.thumb import LR, Data, Op, decode_at, max_cycles, max_exception_cycles
from tests.cortexm.firmware import DONE, firmware
from tests.cortexm.tools import assemble, core_with, run_to

# r0 points into SRAM and r1 into flash, r2 is 0, and r8 and r9 point to odd addresses in each.
POINTERS = {"r0": SRAM, "r1": FLASH, "r2": 0, "r8": SRAM + 1, "r9": FLASH + 1, "r10": 0x4000_0000}
IN_SRAM = """
    adds r3, #1 | add.w r3, r3, r4 | add.w r4, r3, r4 | nop | nop.w | cmp r3, r4 | muls r3, r4
    mla r3, r4, r5, r3 | smull r3, r4, r5, r6 | smlal r3, r4, r5, r6 | sdiv r3, r5, r6 | adds r0, #0
    ldr r3, [r0] | ldr.w r3, [r0] | str r3, [r0] | str.w r3, [r0] | str r3, [r0, r2] | isb
    str r3, [r0], #4 | ldr r3, [r0], #4 | ldrd r3, r4, [r0] | push {r3, r4}; pop {r3, r4}
    ldr r3, [pc] | ldr.w r3, [pc] | ldrd r3, r4, [pc] | it eq; addeq r3, #1 | it vs; bvs 1f; 1:
    it ne; ldrne.w r3, [pc] | ite eq; ldreq.w r3, [r0]; strne.w r3, [r0] | it ne; ldrne r3, [r0]
    b 1f; GAP; 1: | beq 1f; GAP; 1: | bne.w 1f; GAP; 1: | bvs 1f; 1: | cbz r2, 1f; nop; GAP; 1:
    bl 1f; b 2f; GAP; 1: bx lr; 2: | bl 1f; b 2f; 1: push {lr}; pop {pc}; GAP; 2:
    bl 1f; b 2f; 1: it eq; bxeq lr; mov pc, lr; 2: | tbb [pc, r2]; .byte (1f - .) / 2, 0; GAP; 1:
"""
ANYWHERE = f"""{IN_SRAM.rstrip()}
    ldr r3, [r1] | ldrb.w r3, [r1] | ldm.w r1, {{r3-r4}} | ldr r3, [r8] | str r3, [r8]
    ldr r3, [r9] | ldr r3, [r10] | ldr.w r3, [pc, #1] | adds r1, #0
"""


def programs(pieces, count):
    """Each repeats a few pieces, so that any shortfall of a bound adds up."""
    generator = random.Random(0)
    pieces = pieces.strip().replace("\n", "|").split("|")
    bodies = []
    for _ in range(count):
        text = "; ".join(generator.choices(pieces, k=generator.randint(1, 5)))
        text = text.replace("GAP", "nop; " * generator.randrange(4))
        lead = "nop; " * generator.randrange(4)
        bodies.append(f".balign 512; {lead} .rept 5; {text}; .endr; udf 0")
    code = assemble("\n".join(bodies))
    return [(body, code[512 * n : 512 * n + 512]) for n, body in enumerate(bodies)]


def run_and_bound(code, wait_states, data):
    """The cycles taken, and the bound, after each instruction."""
    cpu = core_with(code, POINTERS | {"r5": 1 << 31, "r6": 0xFFFF_FFFF})
    cpu.core.wait_states = wait_states
    bound, previous = 3 + wait_states, None  # the first fetch
    while (inst := decode_at(code, FLASH, cpu.regs["pc"])).op != Op.UNDEFINED:
        cpu.step()
        ways = [True] if cpu.regs["pc"] != inst.address + inst.length else {False, inst.branches}
        bound += max(max_cycles(inst, wait_states, taken, previous, data) for taken in ways)
        previous = inst
        yield cpu.cycles, bound


@pytest.mark.parametrize(
    ("pieces", "data"), [(IN_SRAM, Data.SRAM), (ANYWHERE, Data.UNKNOWN)], ids=["sram", "unknown"]
)
def test_the_bound_of_a_path_is_never_below_its_cycles(pieces, data):
    for text, code in programs(pieces, 600):
        for wait_states in range(3):
            counts = run_and_bound(code, wait_states, data)
            assert all(cycles <= bound for cycles, bound in counts), (wait_states, text)


@pytest.mark.parametrize("wait_states", range(3))
def test_an_interrupt_adds_no_more_than_its_bound(wait_states):
    def run(period):
        work = "1: udiv r3, r4, r5; it al; ldmal r7, {r0-r3, r8-r12}; subs r5, #1; bne 1b"
        main = f"put RVR, {period}; put CSR, 7; mvn r4, #0; movs r5, #200; movs r7, #0; {work}"
        cpu = firmware(main, systick="adds r6, #1")
        cpu.core.wait_states = wait_states
        return run_to(cpu, DONE)

    quiet, busy = run(100_000), run(101)
    each = max_exception_cycles(wait_states) + 2
    assert 0 < busy.cycles - quiet.cycles <= busy.regs["r6"] * each


def test_targets_literals_and_it_blocks_are_read_from_the_code():
    code = assemble(
        "1: bl 2f; cbz r0, 2f; ldr r1, 3f; itte eq; 2: nopeq; nopeq; bne 1b; 3: .word 0"
    )
    call, test, load, it, back = (decode_at(code, 0x100, 0x100 + at) for at in (0, 4, 6, 8, 14))
    assert (call.target, call.d, call.length) == (0x10A, LR, 4)
    assert (test.target, load.literal, it.it_length, back.target) == (0x10A, 0x110, 3, 0x100)


@pytest.mark.parametrize("address", [-2, 1, 2, 4])
def test_an_instruction_that_is_not_all_in_the_code_is_refused(address):
    with pytest.raises(ValueError, match="no instruction"):
        decode_at(bytes.fromhex("00bf 00f0"), 0, address)


def test_reading_code_loads_neither_numba_nor_numpy():
    check = "import sys, simulator.thumb; sys.exit(bool({'numba', 'numpy'} & set(sys.modules)))"
    subprocess.run([sys.executable, "-c", check], check=True)
