"""What a fault's handler finds: which one runs, the status registers and the stacked frame."""

import pytest

from simulator.cortexm import CoreError
from tests.cortexm.firmware import DONE, STACK, firmware, log_of

HARD, MEMORY, BUS, USAGE = 3, 4, 5, 6
FORCED = 1 << 30
HOLE = 0x3000_0000
ENABLE = "put SHCSR, 7 << 16"
STATUS = "mrs r2, ipsr; log r2; log_from CFSR; log_from HFSR"
AT_CULPRIT = "ldr r2, [sp, #24]; ldr r3, =culprit; subs r2, r3; log r2"
CLEAR = "put CFSR, -1; put HFSR, -1"


def everywhere(handler):
    return dict.fromkeys(("hard", "memory", "bus", "usage"), f"{handler}; b done")


@pytest.mark.parametrize("enabled", [False, True])
@pytest.mark.parametrize(
    ("main", "handler", "status"),
    [
        ("culprit: udf 0", USAGE, 1 << 16),
        ("ldr r2, =2f; bx r2; .set culprit, 2f; 2: nop", USAGE, 1 << 17),
        ("culprit: .hword 0xEE30, 0x0A00", USAGE, 1 << 19),
        ("add r2, r11, #2; culprit: ldm r2, {r3, r4}", USAGE, 1 << 24),
        ("add r2, r11, #2; culprit: strd r3, r4, [r2]", USAGE, 1 << 24),
        ("put CCR, 0x10; movs r2, #0; culprit: sdiv r3, r1, r2", USAGE, 1 << 25),
        (f"mov r2, #{HOLE}; culprit: ldr r3, [r2]", BUS, 0x8200),
        (f"mov r2, #{HOLE}; culprit: strb r3, [r2]", BUS, 0x8200),
        (f".set culprit, {HOLE}; ldr pc, =culprit + 1", BUS, 1 << 8),
        (".set culprit, 0x40000000; ldr pc, =culprit + 1", MEMORY, 1),
    ],
)
def test_a_fault_escalates_unless_enabled_and_stacks_the_culprit(
    logged, main, handler, status, enabled
):
    log = logged(f"{ENABLE if enabled else ''}; {main}", **everywhere(f"{STATUS}; {AT_CULPRIT}"))
    assert log == ([handler, status, 0, 0] if enabled else [HARD, status, FORCED, 0])


def test_a_fault_in_a_handler_as_urgent_as_its_own_escalates(logged):
    def handler(priority):
        main = f"{ENABLE}; put SHPR, 0x400000; put IPR, {priority}; put ISER, 1; put ISPR, 1"
        return logged(main, irq0="udf 0", **everywhere(STATUS))[0]

    assert (handler(0x40), handler(0x80)) == (HARD, USAGE)


def test_a_masked_svc_is_a_hard_fault_that_returns_after_it(logged):
    main = "cpsid i; svc 0; culprit: nop"
    assert logged(main, hard=f"{STATUS}; {AT_CULPRIT}") == [HARD, 0, FORCED, 0]


def test_a_bus_fault_gives_the_address_and_its_status_is_cleared_by_writing_ones(logged):
    clear_byte = "ldr r2, =CFSR; movs r3, #0x80; strb r3, [r2, #1]"
    handler = f"log_from BFAR; {clear_byte}; log_from CFSR; {CLEAR}; {STATUS}; b done"
    log = logged(f"mov r2, #{HOLE}; ldrh r3, [r2, #6]", hard=handler)
    assert log == [HOLE + 6, 0x200, HARD, 0, 0]


@pytest.mark.parametrize(
    "access", ["ldreq r5, [r4], #4", "ldrdeq r5, r6, [r4], #4", "ldmeq r4!, {r5}"]
)
def test_a_handler_can_mend_the_address_and_retry_within_an_it_block(logged, access):
    main = f"mov r4, #{HOLE}; movs r7, #0; ite eq; {access}; movne r7, #1; log r4; log r7"
    log = logged(main, hard=f"log r4; ldr r4, ={STACK - 256}")
    assert log == [HOLE, STACK - 252, 0]


def test_a_division_that_traps_leaves_its_destination_alone(logged):
    main = "put CCR, 0x10; movs r5, #7; movs r4, #0; isb; udiv r5, r5, r4"
    assert logged(main, hard="log r5; b done") == [7]


def test_a_jump_without_the_thumb_bit_stacks_that_bit_clear(logged):
    handler = "ldr r2, [sp, #28]; ubfx r2, r2, #24, #1; log r2; b done"
    assert [logged(main, hard=handler) for main in ("udf 0", "bx r11")] == [[1], [0]]


def test_a_bad_return_chains_into_the_fault_without_a_second_frame(logged):
    log = logged("svc 0", svc="mvn lr, #10", hard=f"{STATUS}; log sp; log lr; b done")
    assert log == [HARD, 1 << 18, FORCED, STACK - 32, 0xFFFF_FFF5]


@pytest.mark.parametrize(
    ("main", "svc", "status"),
    [
        (f"mov r2, #{HOLE}; mov sp, r2; svc 0", "", 1 << 12),
        ("svc 0", f"mov r2, #{HOLE}; mov sp, r2", 1 << 11),
        (f"mov r2, #{HOLE}; mov sp, r2; push {{r0}}", "", 1 << 12 | 0x8200),
    ],
)
def test_a_fault_handler_runs_even_without_a_stack(logged, main, svc, status):
    assert logged(main, svc=svc, hard=f"{STATUS}; b done") == [HARD, status, FORCED]


def test_a_fault_stops_the_core_until_it_is_taken():
    cpu = firmware("udf 0", hard="log #1; b done")
    with pytest.raises(CoreError, match="undefined"):
        cpu.run(until=DONE)
    cpu.take_fault()
    assert log_of(cpu) == [1]


def test_a_fault_in_the_hard_fault_handler_locks_the_core_up():
    cpu = firmware("udf 0", hard="bkpt; b done")
    for message in ("undefined", "breakpoint", "breakpoint"):
        with pytest.raises(CoreError, match=message):
            cpu.run(until=DONE)
        cpu.take_fault()
