"""Resets, power cuts and changes of clock. Numbers are from ST's manual."""

import pytest

from simulator.cortexm import SRAM, CoreError
from simulator.stm32 import WatchdogError
from tests.chip.bench import Bench, chip_with
from tests.chip.test_peripherals import DRIVE, RCC_CFGR, RCC_CR, start_pll

AIRCR, RCC_CSR, IWDG_KR = 0xE000_ED0C, 0x4002_1024, 0x4000_3000
RMVF, PIN, POWER, SOFTWARE, WATCHDOG = 1 << 24, 1 << 26, 1 << 27, 1 << 28, 1 << 29
AT_72_MHZ = 0x001D_0400


def test_a_system_reset_keeps_ram_and_frees_the_pins():
    bench = Bench(*DRIVE.values(), (SRAM + 100, 42), (AIRCR, 0x05FA_0004))
    assert bench.read(SRAM + 100) == 42
    assert bench.chip.level("PA8") == bench.move() == 0


def test_reset_flags_add_up_until_they_are_removed_or_the_power_is_cut():
    bench = Bench((RCC_CSR, RMVF), (AIRCR, 0x05FA_0004))
    assert bench.read(RCC_CSR) == PIN | SOFTWARE
    bench.write(IWDG_KR, 0xCCCC)
    with pytest.raises(WatchdogError) as bitten:
        bench.chip.run(1)
    bench.chip.carry_on(bitten.value)
    assert bench.read(RCC_CSR) == PIN | SOFTWARE | WATCHDOG
    bench.chip.power_cycle()
    assert bench.read(RCC_CSR) == PIN | POWER


def test_without_power_an_axis_runs_out_and_ram_is_lost():
    bench = Bench(*DRIVE.values(), (SRAM + 100, 42))
    bench.move()
    bench.chip.power_off(seed=1)
    bench.chip.run(1)
    assert bench.axis.velocity == 0 and not bench.axis.enabled
    bench.chip.power_on()
    assert bench.read(SRAM + 100) != 42


def test_a_blank_chip_locks_up_and_time_goes_on():
    chip = chip_with(b"")
    for _ in range(2):
        with pytest.raises(CoreError, match="jump to 0xfffffffe") as fault:
            chip.run(1)
        chip.carry_on(fault.value)
    chip.run(1)
    assert chip.seconds == pytest.approx(1, abs=1e-3)


def test_the_pll_and_crystal_can_be_stopped_only_once_the_clock_has_left_them():
    bench = start_pll(AT_72_MHZ, wait_states=2)
    bench.write(RCC_CR, 0x83)
    assert (bench.read(RCC_CR), bench.chip.clock_hz) == (0x0303_0083, 72_000_000)
    bench.write(RCC_CFGR, AT_72_MHZ)
    bench.write(RCC_CR, 0x83)
    bench.write(RCC_CFGR, 0)
    assert (bench.read(RCC_CR), bench.read(RCC_CFGR), bench.chip.clock_hz) == (0x83, 0, 8_000_000)


def test_a_run_lasts_its_time_though_a_reset_slows_the_clock():
    bench = start_pll(AT_72_MHZ, wait_states=2)
    start = bench.chip.seconds
    bench.write(AIRCR, 0x05FA_0004)
    assert bench.chip.clock_hz == 8_000_000
    assert bench.chip.seconds - start == pytest.approx(2e-6, abs=0.5e-6)


def test_a_dead_crystal_never_becomes_ready():
    bench = Bench()
    bench.chip.stop_crystal()
    bench.write(RCC_CR, 0x1_0083)
    bench.chip.run(0.2)
    assert bench.read(RCC_CR) == 0x1_0083
