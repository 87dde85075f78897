"""Interrupts, SysTick and sleep, in small firmware that logs what ran."""

import numpy as np
import pytest

from simulator.cortexm import FLASH, HARD_FAULT, SRAM, CoreError, Stop, pend_interrupt
from tests.cortexm.tools import MEMORY, assemble, core_with, run_to, state_of

STACK = SRAM + MEMORY
DONE = FLASH + 0x80
VECTORS = {"fault": 3, "svc": 11, "pendsv": 14, "systick": 15, "irq0": 16, "irq1": 17}
PRELUDE = r"""
.equ CSR, 0xE000E010; .equ RVR, 0xE000E014; .equ CVR, 0xE000E018
.equ ISER, 0xE000E100; .equ ICER, 0xE000E180; .equ ISPR, 0xE000E200; .equ IPR, 0xE000E400
.equ ICSR, 0xE000ED04; .equ VTOR, 0xE000ED08; .equ AIRCR, 0xE000ED0C; .equ CCR, 0xE000ED14
.macro put address, value
    ldr r0, =\address; ldr r1, =\value; str r1, [r0]
.endm
.macro log value
    mov r0, \value; str r0, [r11], #4
.endm
.macro log_from address
    ldr r0, =\address; ldr r0, [r0]; log r0
.endm
"""


def firmware(main, **handlers):
    """A core just out of reset. r11 points at the log, and r10 at the cycle counter."""
    table = [f".org 4 * {VECTORS[x]}; .word {x} + 1" for x in sorted(handlers, key=VECTORS.get)]
    bodies = [f".balign 4; {name}: {body}; bx lr" for name, body in handlers.items()]
    start = f".org {DONE - FLASH}; done: b done; main: {main}; b done"
    cpu = core_with(
        assemble("\n".join([PRELUDE, f".word {STACK}, main + 1", *table, start, *bodies]))
    )
    cpu.reset()
    cpu.regs["r11"], cpu.regs["r10"] = SRAM, 0xE000_1004
    return cpu


def log_of(cpu):
    run_to(cpu, DONE)
    return np.frombuffer(cpu.read(SRAM, cpu.regs["r11"] - SRAM), "<u4").tolist()


def test_a_pended_interrupt_waits_until_it_is_enabled():
    assert log_of(firmware("put ISPR, 1; log #1; put ISER, 1; log #3", irq0="log #2")) == [1, 2, 3]


def test_a_disabled_interrupt_stays_pending():
    cpu = firmware(
        "put ISER, 3; put ICER, 1; put ISPR, 1; log_from ISPR; log_from ISER", irq0="udf 0"
    )
    assert log_of(cpu) == [1, 2]


@pytest.mark.parametrize(
    ("priorities", "grouping", "order"),
    [
        (0x1020, 0, [1, 2, 3]),
        (0x2010, 0, [1, 3, 2]),
        (0x1010, 0, [1, 3, 2]),
        (0x1020, 5, [1, 3, 2]),
    ],
)
def test_only_a_more_urgent_group_preempts_a_handler(priorities, grouping, order):
    setup = f"put AIRCR, {0x05FA_0000 | grouping << 8}; put IPR, {priorities}; put ISER, 3"
    cpu = firmware(f"{setup}; put ISPR, 1", irq0="log #1; put ISPR, 2; log #3", irq1="log #2")
    assert log_of(cpu) == order


@pytest.mark.parametrize(("priorities", "order"), [(0x1020, [17, 16]), (0x1F10, [16, 17])])
def test_of_two_pending_the_priority_then_the_number_decides(priorities, order):
    report = "mrs r2, ipsr; log r2"
    cpu = firmware(f"put IPR, {priorities}; put ISER, 3; put ISPR, 3", irq0=report, irq1=report)
    assert log_of(cpu) == order


@pytest.mark.parametrize(
    ("mask", "unmask"),
    [
        ("cpsid i", "cpsie i"),
        ("cpsid f", "cpsie f"),
        ("movs r2, #0x40; msr basepri, r2", "movs r2, #0x50; msr basepri, r2"),
    ],
)
def test_a_masked_interrupt_runs_once_unmasked(mask, unmask):
    main = f"put IPR, 0x40; put ISER, 1; {mask}; put ISPR, 1; log #1; {unmask}; log #3"
    assert log_of(firmware(main, irq0="log #2")) == [1, 2, 3]


def test_entry_takes_twelve_cycles_a_tail_chain_six_and_return_ten():
    stamp = "ldr r0, [r10]; log r0"  # 4 cycles, and 1 for the BX after it
    pend = "cpsid i; put ISER, 3; put ISPR, 3; .balign 4; adds r4, #0"
    main = f"{pend}; ldr r4, [r10]; cpsie i; ldr r5, [r10]; log r4; log r5"
    first, second, before, after = log_of(firmware(main, irq0=stamp, irq1=stamp))
    assert (first - before - 3, second - first - 5, after - second - 4) == (12, 6, 10)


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
def test_the_frame_is_padded_to_eight_bytes_when_configured(configuration, depth):
    cpu = firmware(f"put CCR, {configuration}; push {{r0}}; svc 0; log sp", svc="log sp")
    assert log_of(cpu) == [STACK - depth, STACK - 4]


def test_a_thread_on_the_process_stack_is_handled_on_the_main_stack():
    main = f"ldr r2, ={STACK - 512}; msr psp, r2; movs r2, #2; msr control, r2; svc 0; log sp"
    cpu = firmware(main, svc="log sp; log lr; mrs r2, psp; log r2")
    assert log_of(cpu) == [STACK, 0xFFFF_FFFD, STACK - 512 - 32, STACK - 512]


def test_pendsv_follows_the_handler_that_asked_for_it():
    cpu = firmware("svc 0; log #3", svc="put ICSR, 1 << 28; log #1", pendsv="log #2")
    assert log_of(cpu) == [1, 2, 3]


def test_vectors_come_from_where_vtor_points():
    table = SRAM + 0x400
    cpu = firmware(
        f"put {table + 64}, irq1 + 1; put VTOR, {table}; put ISER, 1; put ISPR, 1", irq1="log #1"
    )
    assert log_of(cpu) == [1]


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
    assert cpu.core.thread_instructions == 8 + 2000 + 1 == cpu.instructions - 2 * cpu.regs["r6"]
    assert cpu.core.thread_cycles == pytest.approx(3000, abs=30)
    assert cpu.cycles > 3900


def test_stepping_through_interrupts_and_sleep_takes_the_same_cycles_as_running():
    main = "put RVR, 60; put CSR, 7; wfi; movs r4, #99; 1: ldr r2, [r11]; subs r4, #1; bne 1b"
    whole, stepped = (firmware(main, systick="ldr r0, [r10]; log r0") for _ in range(2))
    run_to(whole, DONE)
    while stepped.instructions < whole.instructions:
        stepped.step()
    assert (stepped.cycles, state_of(stepped)) == (whole.cycles, state_of(whole))


def test_after_a_stack_overflow_the_fault_handler_can_still_be_entered():
    cpu = firmware("1: push {r0}; b 1b", fault="mrs r7, ipsr; b done")
    with pytest.raises(CoreError, match="write to 0x1ffffffc"):
        cpu.run()
    cpu.enter_handler(HARD_FAULT)
    assert run_to(cpu, DONE).regs["r7"] == HARD_FAULT


def test_a_reset_forgets_interrupts_and_keeps_memory():
    cpu = firmware("log_from ISER; put ISER, 1")
    log_of(cpu)
    cpu.reset()
    assert log_of(cpu) == [0, 0]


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
