"""Interrupts, SysTick and sleep, in small firmware that logs what ran."""

import numpy as np
import pytest

from simulator.cortexm import SRAM, CoreError, Stop, pend_interrupt
from tests.cortexm.firmware import DONE, STACK, firmware, log_of, logged_so_far
from tests.cortexm.tools import run_to, state_of


def test_a_pended_interrupt_waits_until_it_is_enabled(logged):
    assert logged("put ISPR, 1; log #1; put ISER, 1; log #3", irq0="log #2") == [1, 2, 3]


def test_a_disabled_interrupt_stays_pending(logged):
    assert logged(
        "put ISER, 3; put ICER, 1; put ISPR, 1; log_from ISPR; log_from ISER", irq0="udf 0"
    ) == [1, 2]


@pytest.mark.parametrize(
    ("priorities", "grouping", "order"),
    [
        (0x1020, 0, [1, 2, 3]),
        (0x2010, 0, [1, 3, 2]),
        (0x1010, 0, [1, 3, 2]),
        (0x1020, 5, [1, 3, 2]),
    ],
)
def test_only_a_more_urgent_group_preempts_a_handler(logged, priorities, grouping, order):
    setup = f"put AIRCR, {0x05FA_0000 | grouping << 8}; put IPR, {priorities}; put ISER, 3"
    assert (
        logged(f"{setup}; put ISPR, 1", irq0="log #1; put ISPR, 2; log #3", irq1="log #2") == order
    )


@pytest.mark.parametrize(("priorities", "order"), [(0x1020, [17, 16]), (0x1F10, [16, 17])])
def test_of_two_pending_the_priority_then_the_number_decides(logged, priorities, order):
    report = "mrs r2, ipsr; log r2"
    assert (
        logged(f"put IPR, {priorities}; put ISER, 3; put ISPR, 3", irq0=report, irq1=report)
        == order
    )


@pytest.mark.parametrize(
    ("mask", "unmask"),
    [
        ("cpsid i", "cpsie i"),
        ("cpsid f", "cpsie f"),
        ("movs r2, #0x40; msr basepri, r2", "movs r2, #0x50; msr basepri, r2"),
    ],
)
def test_a_masked_interrupt_runs_once_unmasked(logged, mask, unmask):
    main = f"put IPR, 0x40; put ISER, 1; {mask}; put ISPR, 1; log #1; {unmask}; log #3"
    assert logged(main, irq0="log #2") == [1, 2, 3]


PEND_AND_COUNT = """ldr r4, =ISPR; movs r5, #{}; .balign 8; isb; ldr.w r0, [r10]
    str.w r5, [r4]; .rept 8; adds r7, #1; .endr; ldr.w r8, [r10]; mov r1, r0; log r1; log r8"""


@pytest.mark.parametrize(
    ("way_out", "cycles"),
    [
        ("bx lr", 19),
        ("mov r1, lr; bx r1", 20),
        ("push.w {lr}; pop.w {pc}", 23),
        ("mov.w r1, lr; push.w {r1, lr}; pop.w {r1, pc}", 26),
    ],
)
def test_entry_and_return_take_the_cycles_measured_on_silicon(way_out, cycles):
    main = f"put ISER, 1; {PEND_AND_COUNT.format(1)}"
    cpu = firmware(main, irq0=f"ldr.w r6, [r10]; mov.w r9, r7; {way_out}")
    before, after = log_of(cpu)
    inside, added_first = cpu.regs["r6"], cpu.regs["r9"]
    assert (added_first, inside - before, after - inside) == (2, 16, cycles)


def test_a_tail_chain_takes_the_cycles_measured_on_silicon():
    first, second = (f"ldr.w {register}, [r10]; add.w r7, r7, #1" for register in ("r6", "r9"))
    cpu = firmware(f"put ISER, 3; {PEND_AND_COUNT.format(3)}", irq0=first, irq1=second)
    before, after = log_of(cpu)
    assert np.diff([before, cpu.regs["r6"], cpu.regs["r9"], after]).tolist() == [16, 10, 19]


SLOW = {
    "divide": "udiv r5, r4, r6",
    "load": "ldm r7, {r0-r3, r5, r8, r9, r12}",
    "push and pop": "push {r0-r9}; pop {r0-r9}",
}


@pytest.mark.parametrize("slow", SLOW.values(), ids=SLOW)
def test_an_interrupt_does_not_wait_for_a_slow_instruction(slow):
    def longest_wait(work):
        main = f"mvn r4, #0; movs r6, #1; mov r7, r11; put RVR, 100; put CSR, 7; 1: {work}; b 1b"
        cpu = firmware(main, systick="ldr r0, =CVR; ldr r0, [r0]; log r0")
        cpu.run(max_cycles=20_000)
        return 100 - min(logged_so_far(cpu))

    assert longest_wait(slow) <= longest_wait("adds r5, #1") + 1


@pytest.mark.parametrize("wait_states", [0, 2])
@pytest.mark.parametrize("period", range(56, 62))
def test_instructions_that_are_cut_short_give_the_same_result(period, wait_states):
    work = """ldr r12, =0x08000000; add r7, r11, #1024; mvn r4, #0; mov r8, #60
        1: ldm r12!, {r0-r3, r5}; udiv r4, r4, r8; push {r0-r5}; sub r4, r4, r2; stm r7!, {r0-r5}
        stmdb r7, {r1, r3, r4}; add r7, #64; stmdb r7!, {r0, r2-r5}; ldmdb r7!, {r0-r3}
        mov r1, sp; ldm r1, {r0-r3}; cmp r0, r1; itt ne; stmne r7!, {r0-r4}; udivne r4, r1, r8
        pop {r0-r3, r5, r9}; add r4, r9; subs r8, #1; bne 1b"""
    spoil = "push {r4-r7}; pop {r4-r7}; movs r0, #0; movs r2, #0; adds r6, #1"
    results = []
    for interrupt in (0, 2):
        cpu = firmware(
            f"put RVR, {period + 12 * wait_states}; ldr r0, =CSR; str r6, [r0]; {work}",
            systick=spoil,
        )
        cpu.core.wait_states, cpu.regs["r6"] = wait_states, 5 | interrupt
        run_to(cpu, DONE)
        registers = [cpu.regs[name] for name in ("r0", "r2", "r3", "r4", "r5", "r7", "r12", "sp")]
        results.append((registers, cpu.read(SRAM, 6 * 1024), cpu.core.thread_instructions))
    assert cpu.regs["r6"] > 100
    assert results[0] == results[1]


@pytest.mark.parametrize("period", range(41, 48))
def test_interrupts_at_any_point_leave_flags_it_blocks_and_registers_alone(period):
    work = """movs r4, #200; 1: lsrs r2, r4, #1; itete cs; addcs r5, r4; eorcc r5, r3
              addcs.w r12, r5, r12, ror #3; subcc r3, r12; subs r4, #1; bne 1b"""
    spoil = "movs r2, #0; movs r3, #0; mov r12, r2; adds r6, #1"
    quiet, busy = (
        run_to(firmware(f"put RVR, {period}; put CSR, {on}; {work}", systick=spoil), DONE)
        for on in (0, 7)
    )
    assert busy.regs["r6"] > 50
    assert all(busy.regs[name] == quiet.regs[name] for name in ("r3", "r5", "r12", "sp"))


@pytest.mark.parametrize(("configuration", "depth"), [(0, 36), (0x200, 40)])
def test_the_frame_is_padded_to_eight_bytes_when_configured(logged, configuration, depth):
    assert logged(f"put CCR, {configuration}; push {{r0}}; svc 0; log sp", svc="log sp") == [
        STACK - depth,
        STACK - 4,
    ]


def test_a_thread_on_the_process_stack_is_handled_on_the_main_stack(logged):
    main = f"ldr r2, ={STACK - 512}; msr psp, r2; movs r2, #2; msr control, r2; svc 0; log sp"
    assert logged(main, svc="log sp; log lr; mrs r2, psp; log r2") == [
        STACK,
        0xFFFF_FFFD,
        STACK - 512 - 32,
        STACK - 512,
    ]


def test_pendsv_follows_the_handler_that_asked_for_it(logged):
    assert logged("svc 0; log #3", svc="put ICSR, 1 << 28; log #1", pendsv="log #2") == [1, 2, 3]


def test_vectors_come_from_where_vtor_points(logged):
    table = SRAM + 0x400
    assert logged(
        f"put {table + 64}, irq1 + 1; put VTOR, {table}; put ISER, 1; put ISPR, 1", irq1="log #1"
    ) == [1]


@pytest.mark.parametrize(("control", "period"), [(7, 1000), (3, 8000)])
def test_systick_wakes_a_sleeping_core_once_a_period(control, period):
    cpu = firmware(
        f"put RVR, 999; put CSR, {control}; wfi; wfi; wfi", systick="ldr r0, [r10]; log r0"
    )
    assert np.diff(log_of(cpu)).tolist() == [period, period]


def test_systick_counts_down_and_reading_clears_its_flag():
    wait = "movs r4, #100; 1: subs r4, #1; bne 1b"
    reads = "log_from CSR; log_from CSR; ldr r0, =CVR; ldr r4, [r0]; adds r6, #1; ldr r5, [r0]"
    cpu = firmware(f"put RVR, 199; put CSR, 5; {wait}; {reads}; subs r4, r5; log r4")
    assert log_of(cpu) == [0x1_0005, 5, 3]


def test_a_masked_interrupt_ends_sleep_without_running():
    main = "cpsid i; put RVR, 999; put CSR, 7; wfi; log_from ICSR; put ICSR, 1 << 25; cpsie i"
    assert log_of(firmware(main, systick="udf 0")) == [1 << 26 | 15 << 12]


def test_wfe_returns_at_once_after_sev_and_otherwise_sleeps():
    cpu = firmware("sev; wfe; log #1; wfe; log #2")
    assert cpu.run(max_cycles=1000) == Stop.CYCLE
    assert cpu.regs["r11"] == SRAM + 4


def test_sleep_skips_ahead_until_the_chip_pends_an_interrupt():
    cpu = firmware("put ISER, 2; wfi; log #2", irq1="log #1")
    assert (cpu.run(max_cycles=10**15), cpu.cycles) == (Stop.CYCLE, 10**15)
    pend_interrupt(cpu.core, 1)
    assert log_of(cpu) == [1, 2]


def test_thread_counts_leave_out_handlers_and_sleep():
    main = "put RVR, 99; put CSR, 7; wfi; movw r4, #1000; 1: subs r4, #1; bne 1b"
    cpu = run_to(firmware(main, systick="adds r6, #1"), DONE)
    assert (
        cpu.core.thread_instructions == 2 + 10 + 2000 + 1 == cpu.instructions - 2 * cpu.regs["r6"]
    )
    assert cpu.core.thread_cycles == pytest.approx(3000, abs=30)
    assert cpu.cycles > 3900


def test_stepping_through_interrupts_and_sleep_takes_the_same_cycles_as_running():
    main = "put RVR, 60; put CSR, 7; wfi; movs r4, #99; 1: ldm r11, {r0-r3}; subs r4, #1; bne 1b"
    whole, stepped = (firmware(main, systick="ldr r0, [r10]; log r0") for _ in range(2))
    run_to(whole, DONE)
    while stepped.instructions < whole.instructions:
        stepped.step()
    assert (stepped.cycles, state_of(stepped)) == (whole.cycles, state_of(whole))


def test_a_reset_forgets_interrupts():
    cpu = firmware("log_from ISER; put ISER, 1")
    log_of(cpu)
    cpu.reset()
    assert log_of(cpu) == [0]


@pytest.mark.parametrize(
    ("main", "handler", "message"),
    [
        ("svc 0", "mvn lr, #14", "return by 0xfffffff1 does not fit the stacked frame"),
        ("cpsid i; svc 0", "", "SVC at a priority that masks it"),
        (f"mov r0, #{SRAM}; mov sp, r0; svc 0", "", "exception frame at 0x1fffffe0"),
        ("put ISER, 1; put ISPR, 1", "", "jump to 0x00000000, which lacks the Thumb bit"),
        ("put AIRCR, 0x05FA0004", "", "asked for a reset"),
        ("put CCR, 0x10; udiv r0, r0, r5", "", "division by zero"),
        ("wfi", "", "sleep that nothing will end"),
    ],
)
def test_what_would_fault_or_hang_a_chip_is_an_error(main, handler, message):
    with pytest.raises(CoreError, match=message):
        firmware(main, svc=handler).run(until=DONE)
