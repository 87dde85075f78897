"""ADC1. Numbers are from ST's manual."""

import pytest

from simulator.stm32 import ChipError
from tests.chip.bench import Bench
from tests.chip.test_peripherals import APB2ENR, CRL, GPIOB, RCC_CFGR, start_pll

SR, _, CR2, _, SMPR2 = range(0x4001_2400, 0x4001_2414, 4)
SQR3, DR = 0x4001_2434, 0x4001_244C
ON, CAL, LEFT, START, EOC = 0x1E_0001, 4, 0x800, 1 << 22, 2
SET_UP = (RCC_CFGR, 3 << 14), (APB2ENR, 0x208), (GPIOB + CRL, 0x4444_4404), (SQR3, 9), (CR2, ON)


def calibrated():
    """The ADC's clock is 1 MHz, and PB1 is at 1234."""
    bench = Bench(*SET_UP, (SMPR2, 7 << 27), (CR2, ON | CAL))
    bench.chip.set_analog("PB1", 1234)
    assert bench.read(CR2) & CAL
    bench.chip.run(83e-6)
    assert bench.read(CR2) == ON
    return bench


@pytest.mark.parametrize(
    ("start", "result"),
    [(ON | START, 1234), (ON, 1234), (ON | START | LEFT, 1234 << 4)],
    ids=["SWSTART", "ADON again", "aligned left"],
)
def test_a_conversion_takes_its_sample_time_and_twelve_and_a_half_clocks(start, result):
    bench = calibrated()
    bench.write(CR2, start)
    bench.chip.run(245e-6)
    assert not bench.read(SR) & EOC
    bench.chip.run(5e-6)
    assert bench.read(SR) & EOC
    assert bench.read(DR) == result
    assert not bench.read(SR) & EOC


def test_swstart_does_nothing_unless_it_is_the_chosen_trigger():
    bench = calibrated()
    bench.write(CR2, 1 | START)
    bench.chip.run(1e-3)
    assert bench.read(SR) == 0


def test_a_conversion_without_calibration_is_an_error():
    with pytest.raises(ChipError, match=r"ADC1_CR2 .* calibrated"):
        Bench(*SET_UP, (CR2, ON | START))


def test_a_conversion_of_a_pin_with_a_pull_is_an_error():
    bench = calibrated()
    bench.write(GPIOB + CRL, 0x4444_4484)
    with pytest.raises(ChipError, match="ADC1_SQR3"):
        bench.write(CR2, ON | START)


def test_a_clock_above_14_mhz_is_an_error():
    bench = start_pll(0x001D_4400, wait_states=2)
    bench.write(APB2ENR, 0x200)
    with pytest.raises(ChipError, match="18,000,000 Hz"):
        bench.write(CR2, ON)
