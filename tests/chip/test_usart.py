"""USART1 and its line. Numbers are from ST's manual."""

import pytest

from simulator.cortexm import SRAM
from tests.chip.bench import Bench, chip_with
from tests.cortexm.firmware import image, logged_so_far

APB2ENR, GPIOA_CRH = 0x4002_1018, 0x4001_0804
SR, DR, BRR, CR1, CR2 = range(0x4001_3800, 0x4001_3814, 4)
PE, FE, NE, ORE, IDLE, RXNE, TC, TXE = (1 << bit for bit in range(8))
ON, EVEN, ODD = 0x200C, 0x1400, 0x1600
BAUD = 10_000
BYTE = 10 / BAUD
SET_UP = {
    "clock": (APB2ENR, 0x4004),
    "pins": (GPIOA_CRH, 0x4444_44A4),
    "rate": (BRR, 8_000_000 // BAUD),
    "enable": (CR1, ON),
}
TEXT = b"\x01\x03 plain text \x00\xff"


def bench_at(baud=BAUD, parity="N", *steps):
    bench = Bench(*SET_UP.values(), *steps)
    bench.chip.set_serial(baud, parity)
    bench.chip.run(1.3 * BYTE)  # the idle frame
    return bench


def heard(bench, data):
    """The bytes that polling gets, and all their error flags."""
    bench.chip.serial_send(data)
    words, flags = bytearray(), 0
    for _ in range(12 * len(data)):
        bench.chip.run(BYTE / 4)
        if (status := bench.read(SR)) & RXNE:
            words.append(bench.read(DR) & 0xFF)
            flags |= status & (PE | FE | NE | ORE)
    return words, flags


def said(bench, data):
    for byte in data:
        while not bench.read(SR) & TXE:
            bench.chip.run(BYTE / 4)
        bench.write(DR, byte)
    bench.chip.run(4 * BYTE)
    return bench.chip.serial_receive()


def test_a_byte_arrives_in_the_middle_of_its_stop_bit_and_the_line_is_idle_a_frame_later():
    bench = bench_at()
    bench.chip.serial_send(b"A")
    for bytes_later, flags in ((0.93, 0), (0.04, RXNE), (0.97, RXNE), (0.06, RXNE | IDLE)):
        bench.chip.run(bytes_later * BYTE)
        assert bench.read(SR) == TC | TXE | flags
    assert bench.read(DR) == ord("A")
    bench.chip.run(5 * BYTE)
    assert bench.read(SR) == TC | TXE


def test_a_second_byte_waits_for_the_shift_register_and_tc_waits_for_both():
    bench = bench_at()
    bench.read(SR)
    bench.write(DR, 1)
    assert bench.read(SR) == TXE
    bench.write(DR, 2)
    for bytes_later, flags, sent in ((0.9, 0, b""), (0.1, TXE, b"\1"), (1, TXE | TC, b"\2")):
        bench.chip.run(bytes_later * BYTE)
        assert (bench.read(SR), bench.chip.serial_receive()) == (flags, sent)


def test_an_overrun_keeps_the_first_byte_and_is_cleared_only_by_reading_sr_then_dr():
    bench = bench_at()
    bench.chip.serial_send(b"AB")
    bench.chip.run(2 * BYTE)
    assert bench.read(DR) == ord("A")
    assert bench.read(SR) & (ORE | RXNE) == ORE
    bench.read(DR)
    assert not bench.read(SR) & ORE


@pytest.mark.parametrize(
    ("baud", "parity", "mode"),
    [(BAUD, "N", 0), (9_700, "N", 0), (10_300, "N", 0), (BAUD, "E", EVEN), (BAUD, "O", ODD)],
)
def test_bytes_cross_both_ways_when_the_ends_agree_to_three_percent(baud, parity, mode):
    bench = bench_at(baud, parity, (CR1, ON | mode))
    assert heard(bench, TEXT) == (TEXT, 0)
    assert said(bench, TEXT) == TEXT


@pytest.mark.parametrize("baud", [5_000, 9_000, 11_500, 20_000])
def test_another_baud_rate_garbles_both_ways(baud):
    bench = bench_at(baud)
    words, flags = heard(bench, TEXT)
    assert words != TEXT and flags & FE
    assert said(bench, TEXT) != TEXT


@pytest.mark.parametrize(
    ("baud", "parity", "mode", "flag"),
    [(BAUD, "E", 0, FE), (BAUD, "O", EVEN, PE), (BAUD, "N", EVEN, FE), (10_550, "N", 0, NE)],
)
def test_a_mismatch_sets_its_flag(baud, parity, mode, flag):
    assert heard(bench_at(baud, parity, (CR1, ON | mode)), TEXT)[1] & flag


@pytest.mark.parametrize("step", ["clock", "pins", "enable"])
def test_nothing_is_sent_if_one_step_of_the_set_up_is_missing(step):
    bench = Bench(*(each for name, each in SET_UP.items() if name != step), (DR, 65))
    bench.chip.run(3 * BYTE)
    assert bench.chip.serial_receive() == b""


def test_bytes_sent_while_the_receiver_is_off_are_lost():
    bench = bench_at(BAUD, "N", (CR1, 0))
    bench.chip.serial_send(b"lost")
    bench.chip.run(5 * BYTE)
    bench.write(CR1, ON)
    assert heard(bench, b"kept") == (b"kept", 0)


def test_a_reset_cuts_off_the_byte_that_is_being_sent():
    bench = bench_at()
    bench.write(DR, 0)
    bench.write(DR, 0)
    bench.chip.run(BYTE / 2)
    bench.chip.reset()
    bench.chip.run(3 * BYTE)
    assert bench.chip.serial_receive() == b"\xf0"


def on_interrupt(main, usart, **handlers):
    steps = [*SET_UP.values(), (CR1, ON | RXNE), (0xE000_E104, 1 << 5)]
    start = "; ".join(f"put {address}, {value}" for address, value in steps)
    chip = chip_with(image(f"{start}; {main}; 9: wfi; b 9b", usart1=usart, **handlers))
    chip.set_serial(BAUD, "N")
    chip.run(2 * BYTE)
    return chip


ECHO = f"ldr r0, ={DR}; ldr r1, [r0]; str r1, [r0]"


def test_the_interrupt_wakes_the_core_for_each_of_more_bytes_than_a_wire_holds():
    chip, data = on_interrupt("", ECHO), bytes(range(251)) * 80
    chip.serial_send(data)
    start = chip.seconds
    assert chip.run(60, received=len(data))
    assert chip.serial_receive() == data
    assert chip.seconds - start == pytest.approx((len(data) + 0.9) * BYTE, abs=BYTE / 10)


@pytest.mark.parametrize(("priority", "echoed"), [(0x10, b"hi"), (0, b"")])
def test_the_interrupt_pre_empts_systick_only_if_that_has_a_lower_priority(priority, echoed):
    chip = on_interrupt(f"put SHPR + 8, {priority << 24}; put ICSR, 1 << 26", ECHO, systick="b .")
    chip.serial_send(b"hi")
    chip.run(5 * BYTE)
    assert chip.serial_receive() == echoed


def test_a_handler_runs_again_until_it_clears_the_flag():
    chip = on_interrupt(
        "", f"log #7; ldr r0, ={SRAM + 12}; cmp r11, r0; it eq; ldreq r0, ={DR}; ldr r0, [r0]"
    )
    chip.serial_send(b"x")
    chip.run(3 * BYTE)
    assert logged_so_far(chip.cpu) == [7, 7, 7]


@pytest.mark.parametrize(("control", "log"), [(0x10, [1]), (0, [])])
def test_a_masked_interrupt_ends_wfe_only_under_sevonpend(control, log):
    chip = on_interrupt(f"cpsid f; put 0xE000ED10, {control}; wfe; log #1", ECHO)
    assert logged_so_far(chip.cpu) == []
    chip.serial_send(b"x")
    chip.run(2 * BYTE)
    assert logged_so_far(chip.cpu) == log


@pytest.mark.parametrize(("release", "log"), [("nop", []), ("put SHCSR, 0", [1])])
def test_an_exception_that_is_still_active_does_not_end_wfe(release, log):
    sleep = f"{release}; sev; wfe; wfe; log #1; b ."
    chip = on_interrupt(
        "put 0xE000ED10, 0x10; put RVR, 999; put CSR, 7", ECHO, systick=f"cpsid i; {sleep}"
    )
    assert logged_so_far(chip.cpu) == log
