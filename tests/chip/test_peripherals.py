"""The simulated chip does what its registers say, and no more. Numbers are from ST's manual."""

import pytest

from simulator.stm32 import ChipError
from tests.chip.bench import LDR, STR, STRB, Bench

RCC_CR, RCC_CFGR, APB2ENR, APB1ENR = 0x4002_1000, 0x4002_1004, 0x4002_1018, 0x4002_101C
FLASH_ACR, AFIO_MAPR = 0x4002_2000, 0x4001_0004
GPIOA, GPIOB, TIM1, TIM4 = 0x4001_0800, 0x4001_0C00, 0x4001_2C00, 0x4000_0800
CRL, CRH, IDR, ODR, BSRR = range(0, 20, 4)
CR1, SMCR, DIER, SR, CCMR1, CCMR2, CCER = 0x00, 0x08, 0x0C, 0x10, 0x18, 0x1C, 0x20
CNT, ARR, CCR1, CCR3, BDTR = 0x24, 0x2C, 0x34, 0x3C, 0x44

# Each step is needed for a quarter duty on PA8, with the drive enabled and the brake open.
DRIVE = {
    "clocks": (APB2ENR, 0x80C),
    "period": (TIM1 + ARR, 399),
    "compare": (TIM1 + CCR1, 100),
    "pwm mode": (TIM1 + CCMR1, 0x68),
    "channel enable": (TIM1 + CCER, 1),
    "main output enable": (TIM1 + BDTR, 0x8000),
    "counter enable": (TIM1 + CR1, 1),
    "pwm pin": (GPIOA + CRH, 0x4444_444A),
    "plain pins": (GPIOB + CRH, 0x4222_4444),
    "levels": (GPIOB + BSRR, 0x6000),
}
ENCODER = {
    "clock": (APB1ENR, 4),
    "top": (TIM4 + ARR, 0xFFFF),
    "inputs": (TIM4 + CCMR1, 0x0101),
    "index input": (TIM4 + CCMR2, 1),
    "capture enable": (TIM4 + CCER, 0x100),
    "quadrature": (TIM4 + SMCR, 3),
    "counter enable": (TIM4 + CR1, 1),
}


def without(steps, name):
    return [step for key, step in steps.items() if key != name]


def test_a_configured_timer_and_pins_move_the_axis():
    bench = Bench(*DRIVE.values())
    assert bench.move() > 5
    assert bench.terminals["duty"] == 0.25


@pytest.mark.parametrize(
    "step", ["clocks", "compare", "channel enable", "main output enable", "pwm pin", "plain pins"]
)
def test_the_axis_stays_still_if_one_step_of_the_set_up_is_missing(step):
    assert Bench(*without(DRIVE, step)).move() == 0


@pytest.mark.parametrize(
    ("step", "register"), [("period", "ARR"), ("pwm mode", "CCMR1"), ("counter enable", "CR1")]
)
def test_a_pin_on_a_timer_that_makes_no_pwm_is_an_error(step, register):
    with pytest.raises(ChipError, match=f"TIM1_{register} .* not modelled"):
        Bench(*without(DRIVE, step)).move()


def test_a_timer_that_is_yet_to_start_keeps_its_pin_low_if_its_compare_value_is_0():
    assert Bench(*without(DRIVE, "counter enable"), (TIM1 + CCR1, 0)).move() == 0


@pytest.mark.parametrize(
    ("change", "level"),
    [
        ((TIM1 + CCER, 3), 0.75),
        ((TIM1 + CCMR1, 0x78), 0.75),
        ((TIM1 + CCR1, 500), 1),
        ((GPIOA + CRH, 0x4444_444E), 0),
    ],
    ids=["inverted", "mode 2", "compare beyond the period", "open drain"],
)
def test_the_pwm_level_follows_polarity_mode_and_pin(change, level):
    assert Bench(*DRIVE.values(), change).chip.level("PA8") == level


def test_the_counter_follows_the_encoder_and_captures_the_index():
    bench = Bench(*DRIVE.values(), *ENCODER.values())
    bench.move()
    assert bench.read(TIM4 + CNT) == bench.terminals["count"] > 5000
    assert bench.read(TIM4 + SR) & 8
    assert bench.read(TIM4 + CCR3) == bench.terminals["index_count"] > 0
    assert not bench.read(TIM4 + SR) & 8


@pytest.mark.parametrize(
    "change", [(GPIOB + BSRR, 0x1000), (TIM4 + CCER, 2)], ids=["moving back", "inverted input"]
)
def test_counting_down_wraps_the_counter(change):
    bench = Bench(*DRIVE.values(), *ENCODER.values(), change)
    bench.move()
    assert bench.read(TIM4 + CNT) == 0x10000 - abs(bench.terminals["count"])
    assert bench.read(TIM4 + CR1) & 0x10 and bench.read(TIM4 + SR) & 1


@pytest.mark.parametrize("step", ["clock", "top", "inputs", "counter enable"])
def test_nothing_is_counted_if_one_step_of_the_set_up_is_missing(step):
    bench = Bench(*DRIVE.values(), *without(ENCODER, step))
    assert bench.move() > 5
    assert bench.read(TIM4 + CNT) == 0


def test_no_index_is_captured_without_its_enable():
    bench = Bench(*DRIVE.values(), *without(ENCODER, "capture enable"))
    bench.move()
    assert bench.terminals["index_pulses"] and not bench.read(TIM4 + SR) & 8


def test_an_open_switch_reads_low_only_with_a_pull_down():
    bench = Bench((APB2ENR, 4), (GPIOA + CRL, 0x4444_8884), (GPIOA + ODR, 0b0100))
    bench.chip.set_switch("PA3", True)
    assert bench.read(GPIOA + IDR) & 0xF == 0b1101  # closed, pulled up, pulled down, floating


def test_a_jtag_pin_is_an_output_only_once_jtag_is_off():
    bench = Bench((APB2ENR, 9), (GPIOB + CRL, 0x4444_2444), (GPIOB + BSRR, 8))
    assert bench.chip.level("PB3") == 0
    bench.write(AFIO_MAPR, 2 << 24)
    assert bench.chip.level("PB3") == 1


def start_pll(cfgr, wait_states):
    bench = Bench((FLASH_ACR, 0x10 | wait_states), (RCC_CFGR, cfgr), (RCC_CR, 0x0101_0083))
    assert not bench.read(RCC_CR) & 0x0202_0000
    bench.chip.run(0.003)
    bench.write(RCC_CFGR, cfgr | 2)
    return bench


def test_time_follows_the_clock_that_was_set():
    chip = start_pll(0x0011_0400, wait_states=1).chip  # the crystal, times 6
    cycles, seconds = chip.cpu.cycles, chip.seconds
    chip.run(0.001)
    assert chip.cpu.cycles - cycles == pytest.approx(48_000, abs=10)
    assert (seconds, chip.seconds) == pytest.approx((0.003, 0.004), rel=0.01)


@pytest.mark.parametrize(
    ("cfgr", "wait_states", "words"),
    [
        (0x001D_0400, 1, "FLASH_ACR .* too few wait states"),
        (0x001D_0000, 2, "too fast for the chip or its APB1 bus"),
        (0x0021_0400, 2, "80,000,000 Hz"),
    ],
)
def test_a_clock_beyond_the_data_sheet_is_an_error(cfgr, wait_states, words):
    with pytest.raises(ChipError, match=words):
        start_pll(cfgr, wait_states)


@pytest.mark.parametrize(
    ("routine", "address", "value", "words"),
    [
        (LDR, 0x4000_4400, 0, "USART2 at 0x40004400 is not modelled"),
        (LDR, 0x4001_1808, 0, "0x40011808 is not modelled"),  # a Blue Pill has no port E
        (LDR, 0x5000_0000, 0, "0x50000000 is not modelled"),
        (STR, TIM1 + DIER, 1, "bits 0x1 of TIM1_DIER at 0x40012c0c are not modelled"),
        (STR, AFIO_MAPR, 0x40, "bits 0x40 of AFIO_MAPR"),
        (STR, TIM1 + SMCR, 6, "TIM1_SMCR at 0x40012c08 holds 0x6"),
        (LDR, TIM1 + CNT, 0, "TIM1_CNT"),
        (STRB, GPIOA + ODR, 1, "1 bytes to GPIOA_ODR"),
    ],
)
def test_what_is_not_modelled_is_an_error_that_names_it(routine, address, value, words):
    bench = Bench((APB2ENR, 0x805), (TIM1 + CR1, 1))
    with pytest.raises(ChipError, match=words):
        bench.access(routine, address, value)
