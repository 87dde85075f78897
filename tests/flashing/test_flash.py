"""Flashing a simulated board whose ROM minds parity, baud rate and the first byte that it sees."""

import pytest

from plcc.diagnostics import PlccError
from plcc.link.bootloader import Bootloader
from plcc.machine.machine import SerialSettings
from plcc.runtime.board import BoardPlc
from plcc.runtime.virtual_board import SimulatedPort
from tests.chip.machines import axis_table
from tests.chip.test_stopping import BODY, VARIABLES
from tests.flashing.bench import Bench, build

CLOCK = "clock_mhz = 8\n"


@pytest.fixture
def running():
    board = Bench(build(0))
    board.connect(build(0))["Total"] = 1234
    return board


def test_a_blank_board_is_flashed_and_runs_with_its_jumper_still_set():
    board = Bench()
    board.boot0 = True
    status = board.flash_with(build(0))
    assert (status.running, status.build) == (True, build(0).firmware.build)
    assert board.holds(build(0)) and board.lit == ["%QX0.0"]
    assert "set it back to 0" in board.notes["jumper"]


@pytest.mark.parametrize("name", ["stm32f103vc", "stm32vldiscovery"])
def test_the_other_boards_are_flashed_twice(name):
    board = Bench(board=name)
    board.flash_with(build(0, f'board = "{name}"'))
    board.flash_with(build(1, f'board = "{name}"'), stop=True)
    assert board.lit == ["%QX0.1"]


def test_a_running_machine_is_refused_and_runs_on(running):
    with pytest.raises(PlccError, match="add --stop"):
        running.flash_with(build(1))
    assert running.connect(build(0)).running and running.lit == ["%QX0.0"]


def test_a_second_flash_needs_no_jumper_spares_the_loader_and_keeps_retained_values(running):
    running.flash_with(build(1), stop=True)
    assert (running.lit, running.chip.erase_counts[0]) == (["%QX0.1"], 0)
    assert running.connect(build(1))["Total"] == 1234
    assert "jumper" not in running.notes and "retries" not in running.notes


def test_a_stopped_plc_needs_no_option(running):
    running.connect(build(0)).stop()
    assert running.flash_with(build(1)).running


def test_clear_retained_starts_them_afresh(running):
    running.flash_with(build(1), stop=True, clear_retained=True)
    assert running.connect(build(1))["Total"] == 0


def test_a_moving_axis_is_at_rest_before_anything_is_erased(source):
    path = source(VARIABLES, BODY, axes=["X"], machine=axis_table())
    board = Bench(program=path)
    board.run(0.5)
    assert board.axis("X").velocity < -35
    in_the_rom = set()

    def look():
        if board.in_bootloader:
            in_the_rom.add((round(board.axis("X").velocity), board.axis("X").enabled))

    board.every(0.002, look)
    board.flash_with(build(0), stop=True)
    assert in_the_rom == {(0, False)}


@pytest.mark.parametrize(
    ("chip", "built_for", "words"),
    [
        ("STM32F103VC", "STM32F103C8", r"is STM32F103xC/D/E \(ID 0x414\)"),
        ("STM32F103C8", "STM32F103CB", "has 64 KiB of flash, not 128"),
    ],
)
def test_the_wrong_chip_is_refused_before_anything_is_erased(chip, built_for, words, tmp_path):
    for part in (chip, built_for):
        (tmp_path / f"{part}.toml").write_text(f'chip = "{part}"\ncrystal_mhz = 8')
    board = Bench(board=str(tmp_path / f"{chip}.toml"))
    with pytest.raises(PlccError, match=words):
        board.flash_with(build(0, f"board = '{tmp_path / built_for}.toml'"))
    assert not any(board.chip.erase_counts)


def test_silence_is_explained_within_seconds():
    board = Bench()
    board.power_off()
    with pytest.raises(PlccError, match=r"(?s)nothing answers.*PA10.*BOOT0.*permission"):
        board.flash_with(build(0))
    assert board.time < 5


@pytest.mark.parametrize(
    "sent",
    ["", "31", "31ce", "31ce 0800", "31ce 080004000c", "31ce 080004000c ff00", "43bc", "43bc 0105"],
)
def test_a_bootloader_left_awake_in_any_command_is_taken_up_and_erases_nothing_else(sent, tmp_path):
    (tmp_path / "big.toml").write_text('based_on = "bluepill"\nchip = "STM32F103CB"')
    board = Bench(board=str(tmp_path / "big.toml"))
    board.port.parity = "E"
    assert Bootloader(board.port).wake()
    for part in sent.split():
        board.port.write(bytes.fromhex(part))
        board.run(0.01)
    assert board.flash_with(build(0)).running
    assert not any(board.chip.erase_counts[len(build(0).firmware.flash) // 1024 + 1 : 56])
    assert not any(board.chip.erase_counts[64:])


@pytest.mark.parametrize("kind", ["reading", "writing"])
def test_a_protected_chip_is_refused_until_told_to_unprotect(kind):
    board = Bench(build(0))
    board.boot0 = True
    board.protect(**{kind: True})
    with pytest.raises(PlccError, match=f"{kind[:4]}e?-protected(?s:.*)--unprotect"):
        board.flash_with(build(1))
    assert board.holds(build(0))
    board.flash_with(build(1), unprotect=True)
    assert board.lit == ["%QX0.1"]


def test_a_new_unit_and_speed_are_reached_from_the_old_ones(running):
    new = build(1, CLOCK + "[serial]\nunit = 7\nbaud = 19200")
    with pytest.raises(PlccError, match="--unit and --baud"):
        running.flash_with(new, stop=True)
    running.flash_with(new, stop=True, old_line=SerialSettings())
    assert BoardPlc(new.project, SimulatedPort(running, baudrate=19200))["Version"] == 1


def test_a_bit_that_will_not_hold_fails_verification_and_nothing_runs(running):
    def spoil():
        if running.in_bootloader:
            running.chip.cpu.write(0x0800_0800, bytes(4))

    running.connect(build(0)).stop()
    running.every(0.05, spoil)
    with pytest.raises(PlccError, match=r"0x08000800 does not keep.*only if it is whole"):
        running.flash_with(build(1))
    running.power_cycle()
    running.run(0.3)
    assert running.in_bootloader and not running.lit
