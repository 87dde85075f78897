"""Writing and erasing the flash from the core. Numbers are from ST's manual and data sheet."""

import struct

import pytest

from simulator.cortexm import FLASH, SRAM, CoreError
from simulator.stm32 import ChipError
from tests.chip.bench import STR, STRH, Bench, chip_with
from tests.cortexm.firmware import image, logged_so_far
from tests.cortexm.tools import assemble

KEYR, _, SR, CR, AR = range(0x4002_2004, 0x4002_2018, 4)
UNLOCK = (KEYR, 0x4567_0123), (KEYR, 0xCDEF_89AB)
BSY, PGERR, WRPRTERR, EOP = 1, 4, 0x10, 0x20
PG, PER, STRT, LOCK = 1, 2, 0x40, 0x80
PAGE, IN_RAM = FLASH + 8 * 1024, SRAM + 0x400
ERASE_CYCLES = 320_000  # 40 ms at 8 MHz


def puts(*steps):
    return "; ".join(f"put {address}, {value}" for address, value in steps)


def program(bench, value, address=PAGE):
    bench.write(CR, PG)
    bench.access(STRH, address, value)
    bench.chip.run(100e-6)
    return bench.read(SR), struct.unpack("<H", bench.chip.cpu.read(address, 2))[0]


def test_a_half_word_can_be_written_once_and_then_only_cleared():
    bench = Bench(*UNLOCK)
    assert program(bench, 0x1234) == (EOP, 0x1234)
    bench.write(SR, EOP)
    assert program(bench, 0x1230) == (PGERR, 0x1234)
    bench.write(SR, PGERR)
    assert program(bench, 0) == (EOP, 0)


def test_an_erase_clears_one_page_and_is_counted():
    bench = Bench(*UNLOCK, (CR, PER), (AR, PAGE + 500))
    bench.chip.cpu.write(PAGE - 1, bytes(1026))
    bench.write(CR, PER | STRT)
    bench.chip.run(0.041)
    assert bench.chip.cpu.read(PAGE - 1, 1026) == b"\0" + b"\xff" * 1024 + b"\0"
    assert bench.chip.erase_counts == [0] * 8 + [1] + [0] * 55
    assert (bench.read(SR), bench.read(CR)) == (EOP, PER)


@pytest.mark.parametrize(
    ("steps", "routine"),
    [([(CR, PG)], STRH), ([*UNLOCK, (CR, LOCK), (CR, PG)], STRH), ([*UNLOCK, (CR, PG)], STR)],
    ids=["never unlocked", "locked again", "a whole word"],
)
def test_any_other_write_to_the_flash_is_a_bus_fault(steps, routine):
    with pytest.raises(CoreError, match="write to 0x08002000"):
        Bench(*steps).access(routine, PAGE, 0)


def test_keys_in_the_wrong_order_are_an_error():
    with pytest.raises(ChipError, match=r"FLASH_KEYR .* wrong key"):
        Bench(*reversed(UNLOCK))


def test_a_write_protected_page_is_left_alone_with_an_error_flag():
    bench = Bench()
    bench.chip.cells.set_options(b"\xa5\xff\xff\xff\xfb\xff\xff\xff")
    bench.chip.reset()
    for step in UNLOCK:
        bench.write(*step)
    assert program(bench, 1) == (WRPRTERR, 0xFFFF)
    assert program(bench, 1, PAGE - 2)[1] == 1


def cycles_after_starting_an_erase(code, in_ram, main="", **handlers):
    timed = f"ldr r2, [r10]; str r1, [r0]; {code}; ldr r3, [r10]; bx lr"
    start = puts((0xE000_EDFC, 1 << 24), (0xE000_1000, 1), *UNLOCK, (CR, PER), (AR, PAGE))
    call = (
        f"ldr r0, ={CR}; movs r1, #{PER | STRT}; ldr r4, ={(IN_RAM if in_ram else PAGE - 64) + 1}"
    )
    chip = chip_with(
        image(f"{start}; {main}; {call}; blx r4; subs r3, r2; log r3; b .", **handlers)
    )
    chip.cpu.write(IN_RAM if in_ram else PAGE - 64, assemble(timed))
    chip.run(0.05)
    return logged_so_far(chip.cpu)[-1]


@pytest.mark.parametrize(
    ("code", "in_ram", "stalls"),
    [
        ("nop", False, True),
        ("nop", True, False),
        ("ldr r1, [r0, #-4]", True, False),
        ("1: ldr r1, [r0, #-4]; lsls r1, #31; bne 1b", True, True),
        (f"mov r0, #{FLASH}; ldr r1, [r0], #4", True, True),
        (f"mov r0, #{FLASH}; ldm r0, {{r0, r1}}", True, True),
    ],
    ids=["a fetch", "code in RAM", "reading SR", "polling BSY", "a load", "a load of its base"],
)
def test_an_erase_holds_up_only_what_needs_the_flash(code, in_ram, stalls):
    cycles = cycles_after_starting_an_erase(code, in_ram)
    assert 0 < cycles - stalls * ERASE_CYCLES < 30


def test_an_interrupt_with_its_vector_in_flash_holds_up_code_in_ram():
    ticks, wait = "put RVR, 2000; put CSR, 7", "movw r1, #2000; 1: subs r1, #1; bne 1b"
    assert cycles_after_starting_an_erase(wait, True, ticks, systick="") > ERASE_CYCLES


def test_code_that_has_run_is_replaced_by_what_the_core_writes_over_it():
    call = f"ldr r4, ={PAGE + 1}; blx r4; log r2"
    erase = puts(*UNLOCK, (CR, PER), (AR, PAGE), (CR, PER | STRT), (CR, PG))
    write = f"ldr r0, ={PAGE}; movw r1, #0x2202; strh r1, [r0]; movw r1, #0x4770; strh r1, [r0, #2]"
    chip = chip_with(image(f"{call}; {erase}; {write}; {call}; b ."))
    chip.cpu.write(PAGE, assemble("movs r2, #1; bx lr"))
    chip.run(0.05)
    assert logged_so_far(chip.cpu) == [1, 2]


def write_during_steps(script):
    """TIM2 sends 100 steps on PA0, 10 us apart. DMA feeds it from `script`."""
    timer, dma = 0x4000_0000, 0x4002_001C
    clocks = (0x4002_1014, 0x15), (0x4002_1018, 4), (0x4002_101C, 1)
    pulses = (timer + 0x2C, 79), (timer + 0x34, 40), (timer + 0x18, 0x70), (timer + 0x20, 1)
    feed = (dma + 4, 100), (dma + 8, timer), (dma + 12, script), (dma, 0x291), (timer + 12, 0x100)
    bench = Bench(
        *clocks, *pulses, *feed, (0x4001_0800, 0x4444_444A), *UNLOCK, pins={"step": "PA0"}
    )
    bench.chip.cpu.write(script, b"\1" * 100)
    bench.write(timer, 1)
    return program(bench, 5)


def test_a_write_is_an_error_if_it_holds_up_the_dma_that_counts_steps():
    assert write_during_steps(IN_RAM) == (EOP, 5)
    with pytest.raises(ChipError, match=r"TIM2_CR1 .* waits for the busy flash"):
        write_during_steps(FLASH + 1024)


def after_a_cut(seed, seconds, start):
    bench = Bench(*UNLOCK, (AR, PAGE))
    bench.chip.cpu.write(PAGE + 2, b"\x0f" * 1024)
    start(bench)
    bench.chip.run(seconds)
    bench.chip.power_cycle(seed)
    return bench.chip.cpu.read(PAGE, 1026)


def write_00ff(bench):
    bench.write(CR, PG)
    bench.access(STRH, PAGE, 0x00FF)


def test_a_power_cut_leaves_any_of_the_bits_of_a_write_and_changes_no_others():
    pages = {after_a_cut(seed, 30e-6, write_00ff) for seed in range(25)}
    assert {page[1] for page in pages} > {0, 0xFF}
    assert {page[:1] + page[2:] for page in pages} == {b"\xff" + b"\x0f" * 1024}
    assert {after_a_cut(seed, 71e-6, write_00ff)[1] for seed in range(5)} == {0}


def test_a_power_cut_leaves_a_page_partly_erased_in_a_way_that_the_seed_decides():
    pages = [after_a_cut(n % 5, 0.02, lambda bench: bench.write(CR, PER | STRT)) for n in range(6)]
    assert len(set(pages)) == 5 and pages[0] == pages[5]
    assert all(page[-2:] == b"\x0f\x0f" and {byte & 15 for byte in page} == {15} for page in pages)
