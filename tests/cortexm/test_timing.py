"""Cycle counts, read from DWT_CYCCNT around each sequence as they would be on a chip."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from simulator.cortexm import FLASH, SRAM, CortexM3, Stop
from simulator.cortexm.state import STATES
from tests.cortexm.fragments import fragment
from tests.cortexm.tools import MEMORY, assemble, core_with, run_to, state_of

POINTERS = {"r0": SRAM, "r1": SRAM + 64, "r2": 0, "r7": FLASH, "sp": SRAM + 1024}


def cost(source, wait_states=0, before="", **registers):
    """The cycles that `source` adds between two reads of the counter, starting word-aligned."""
    code = assemble(f"{before}; .balign 8; isb; ldr.w r10, [r12]; {source}; ldr.w r11, [r12]")
    cpu = core_with(code, POINTERS | registers | {"r12": 0xE000_1004})
    cpu.core.wait_states = wait_states
    run_to(cpu, FLASH + len(code))
    return cpu.regs["r11"] - cpu.regs["r10"] - 2


@pytest.mark.parametrize(
    ("source", "cycles"),
    [
        ("adds r3, #1", 1),
        ("add.w r3, r3, r4, lsl #2; mul r3, r4, r5", 2),
        ("mla r3, r4, r5, r6", 2),
        ("ldr r3, [r0]", 2),
        ("ldr r3, [r0]; ldr r4, [r0, #4]; ldr r5, [r1]", 4),
        ("ldr r3, [r0]; nop", 2),
        ("ldr r3, [r0]; str r3, [r1]; adds r4, #1", 3),
        ("ldr r3, [r0]; ldr r4, [r1], #4", 4),
        ("ldr r3, [r0]; ldr r4, [r7]", 4),
        ("ldr r3, [r0, #2]", 3),
        ("ldr r3, [r0, #1]", 4),
        ("ldrh r3, [r0, #1]", 3),
        ("str r3, [r0]; adds r4, #1", 2),
        ("str r3, [r0, r2]; adds r4, #1", 3),
        ("str r3, [r0]; ldr r4, [r1]", 4),
        ("str r3, [r0]; str r3, [r1]; adds r4, #1", 3),
        ("str r3, [r0], #4; str r3, [r1]; adds r4, #1", 3),
        ("str r3, [r0], #4; str r3, [r0]; adds r4, #1", 4),
        ("ldrd r3, r4, [r0]", 3),
        ("push {r3, r4, r5}; pop {r3, r4, r5}", 8),
    ],
)
def test_straight_code_takes_the_cycles_of_its_pipelined_accesses(source, cycles):
    assert cost(source) == cycles


@pytest.mark.parametrize(
    ("dependent", "independent"),
    [
        ("adds r0, #4; ldr r3, [r0]", "adds r1, #4; ldr r3, [r0]"),
        ("movs r2, #4; str r3, [r0, r2]", "movs r3, #4; str r3, [r0, r2]"),
        ("ldr r2, [r0]; ldr r3, [r1, r2]", "ldr r4, [r0]; ldr r3, [r1, r2]"),
        ("ldm r0!, {r1, r2}; ldr r3, [r0, r2]", "ldm r0!, {r2, r3}; ldr r3, [r0, r2]"),
    ],
)
def test_an_address_from_the_instruction_before_costs_a_cycle(dependent, independent):
    assert cost(dependent) == cost(independent) + 1


def test_four_literals_in_a_row_starve_the_prefetch_queue_but_three_do_not():
    assert [cost(f".rept {count}; ldr.w r3, [pc]; .endr") for count in (3, 4)] == [4, 7]


@pytest.mark.parametrize(
    ("source", "cycles"),
    [
        ("b 1f", 2),
        ("bl 1f", 2),
        ("bx lr", 2),
        ("mov lr, r6; bx lr", 1 + 3),
        ("bx r6", 3),
        ("cbz r2, 1f", 3),
        ("push {r6}; pop {pc}", 2 + 5),
        ("tbb [pc, r2]; .byte (1f - .) / 2, 0", 6),
    ],
)
def test_a_branch_costs_more_the_later_it_knows_its_target(source, cycles):
    before = "adr.w r6, 1f + 1; mov lr, r6"
    assert cost(f"{source}; .space 16; .balign 4; 1:", before=before) == cycles


def test_a_wide_instruction_across_two_words_delays_the_branch_to_it():
    assert cost("adds r3, #1; b 1f; .space 16; .balign 4; nop; 1:") == 1 + 3


def test_a_branch_behind_a_divide_has_time_to_fetch_both_words_of_its_target():
    assert cost("udiv r3, r0, r1; b 1f; .space 16; .balign 4; nop; 1:") == 5 + 2


def test_a_literal_at_the_target_of_a_branch_has_no_address_stall():
    assert cost("b 1f; .space 16; .balign 4; 1: ldr r3, [pc]") == 2 + 2


def test_a_branch_not_taken_costs_a_cycle():
    assert cost("beq 1f; adds r3, #1; 1:") == 2


@pytest.mark.parametrize(
    ("first", "cycles"),
    [("cmp r2, #0", 2), ("add sp, #4", 2), ("cmp.w r2, #0", 3), ("muls r3, r4", 3)],
)
def test_it_folds_only_onto_a_plain_narrow_instruction(first, cycles):
    assert cost(f"{first}; it ne; addne r3, #1") == cycles


@pytest.mark.parametrize(
    ("operation", "n", "m", "cycles"),
    [
        ("umull r3, r4,", 0, 0xFFFF_FFFF, 3),
        ("umull r3, r4,", 0x1234, 0x1234_0000, 4),
        ("umull r3, r4,", 0x1234_5678, 0x1234_5678, 5),
        ("smull r3, r4,", 5, -5, 5),
        ("umlal r3, r4,", 0x1234_5678, 0x1234_5678, 7),
        ("udiv r3,", 7, 0, 2),
        ("udiv r3,", 7, 100, 3),
        ("udiv r3,", 0xFFFF_FFFF, 1, 12),
        ("sdiv r3,", 64, 8, 5),
        ("sdiv r3,", 64, -8, 6),
    ],
)
def test_multiply_and_divide_end_early_on_short_operands(operation, n, m, cycles):
    assert cost(f"{operation} r5, r6", r5=n, r6=m) == cycles


def test_mla_onto_the_high_word_of_a_long_multiply_overlaps_it():
    onto = [cost(f"umull r3, r4, r5, r6; mla r8, r5, r6, {word}") for word in ("r4", "r3")]
    assert onto == [4, 5]


def test_two_wait_states_slow_wide_code_to_a_line_in_three_cycles_but_not_narrow_code():
    def per_hundred(instruction):
        short, long = (cost(f".rept {n}; {instruction}; .endr", wait_states=2) for n in (20, 120))
        return long - short

    assert (per_hundred("adds r3, #1"), per_hundred("add.w r3, r3, #1")) == (100, 150)


def test_with_wait_states_a_branch_waits_for_the_line_being_read_and_then_for_its_own():
    def loop(wait_states):
        return cost("1: subs r3, #1; bne 1b", wait_states, r3=1000)

    assert [loop(0), loop(2)] == pytest.approx([3 * 1000, 6 * 1000], abs=5)


def test_code_in_sram_is_fetched_more_slowly_whatever_the_wait_states():
    code = assemble("movw r3, #1000; 1: subs r3, #1; bne 1b")
    cycles = set()
    for wait_states in (0, 2):
        cpu = core_with(b"", {"pc": SRAM})
        cpu.core.wait_states = wait_states
        cpu.write(SRAM, code)
        cycles.add(run_to(cpu, SRAM + len(code)).cycles)
    assert len(cycles) == 1
    assert cycles.pop() > 4 * 1000


@pytest.mark.parametrize(
    ("mask", "body", "cycles"),
    [
        ("ittee ne", "strne.w R; ldrne.w R; streq.w R; streq.w R", 6),
        ("ittte ne", "strne.w R; strne.w R; ldrne.w R; streq.w R", 7),
        ("itttt eq", "streq.w R; streq.w R; streq.w R; streq.w R", 6),
    ],
)
def test_a_skipped_access_hides_in_the_one_before_only_if_fetched_in_time(mask, body, cycles):
    assert cost(f"{mask}; {body.replace('R', 'r3, [r0]')}") == cycles


def test_a_branch_not_taken_keeps_slow_flash_busy():
    def ten(instruction):
        return cost(f".rept 10; {instruction}; 1: add.w r3, r3, #1; .endr", wait_states=2)

    assert ten("beq.w 1f") >= ten("add.w r4, r4, #1") + 10 * 2


@pytest.mark.parametrize(
    ("instruction", "cycles"), [("adds r3, #1", 1), ("add.w r3, r3, #1", 2), ("str.w r3, [r0]", 3)]
)
def test_code_in_sram_shares_its_bus_with_data(instruction, cycles):
    def total(count):
        code = assemble(f".rept {count}; {instruction}; .endr")
        cpu = core_with(b"", {"pc": SRAM, "r0": SRAM + 4096})
        cpu.write(SRAM, code)
        return run_to(cpu, SRAM + len(code)).cycles

    assert total(120) - total(20) == 100 * cycles


@pytest.mark.parametrize("base", [FLASH, SRAM])
def test_code_that_is_rewritten_is_timed_as_in_a_new_core(base):
    def time_on(cpu, source):
        cpu.write(base, assemble(source))
        cpu.regs["pc"], before = base, cpu.cycles
        return run_to(cpu, base + 8).cycles - before

    dependent, independent = (
        f"adds {x}, #4; ldr r3, [r0]; adds r3, #1; adds r3, #1" for x in ("r0", "r1")
    )
    used, new = (core_with(b"", {"r0": FLASH + 64}) for _ in range(2))
    assert time_on(used, dependent) > time_on(used, independent) == time_on(new, independent)


def test_a_change_of_wait_states_applies_to_code_that_has_run():
    cpu, turns = core_with(assemble("1: adds r3, #1; b 1b")), []
    for wait_states in (0, 2, 0):
        cpu.core.wait_states, cpu.regs["r3"] = wait_states, 0
        cpu.run(max_cycles=6000)
        turns.append(cpu.regs["r3"])
    assert turns == pytest.approx([2000, 1000, 2000], abs=2)


def test_a_loop_too_long_for_its_timing_to_be_remembered_takes_the_same_cycles_each_time():
    pairs = STATES * 3 // 4
    cpu = CortexM3()
    cpu.regs["r0"] = SRAM
    cpu.write(FLASH, assemble(f"1: .rept {pairs}; adds r0, #0; ldr r3, [r0]; .endr; b.w 1b"))
    laps = []
    for _ in range(4):
        cpu.step()
        laps.append(run_to(cpu, FLASH).cycles)
    assert np.diff(laps).tolist() == [4 * pairs + 2] * 3


@settings(max_examples=25)
@given(
    st.lists(st.randoms(use_true_random=True).map(fragment), min_size=10, max_size=30),
    st.integers(1, 9),
    st.integers(0, 2),
)
def test_stopping_never_changes_timing(fragments, stride, wait_states):
    code = assemble("\n".join(fragments))
    end = FLASH + len(code)
    whole, sliced, stepped = (core_with(code, {"sp": SRAM + MEMORY - 2048}) for _ in range(3))
    for cpu in (whole, sliced, stepped):
        cpu.core.wait_states = wait_states
    run_to(whole, end)
    while sliced.run(until=end, max_cycles=stride) == Stop.CYCLE:
        pass
    while stepped.regs["pc"] != end:
        stepped.step()
    for cpu in (sliced, stepped):
        assert (cpu.cycles, state_of(cpu)) == (whole.cycles, state_of(whole))
