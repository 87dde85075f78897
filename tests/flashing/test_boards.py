"""A user's own board file, analogue pins, and the commands that list boards and ports."""

import shutil
from pathlib import Path

import pytest
from serial.tools.list_ports_common import ListPortInfo

import plcc
from plcc.boards import parse_board
from plcc.diagnostics import Code, PlccError
from tests.support import program

OWN_BOARD = Path(__file__).with_name("own_board_v1.toml")
CHIP = 'chip = "STM32F103RB"\ncrystal_mhz = 8\n'


def board(text):
    return parse_board(text, Path("mine.toml"))


@pytest.fixture
def source():
    path = program("In AT %IX0.0 : BOOL; Out AT %QX0.0 : BOOL; Level AT %IW0 : INT;", "Out := In;")
    shutil.copy(OWN_BOARD, path.with_name("relays.toml"))
    return path


def test_the_part_number_gives_memory_pages_pins_and_timers():
    own = board(OWN_BOARD.read_text())
    assert (own.flash_kib, own.ram_kib, own.page_bytes, own.chip_id) == (256, 48, 2048, 0x414)
    assert (len(own.pins), own.analog["PC5"], "TIM8" in own.timers) == (51, 15, True)
    assert own.clocks_mhz == [12, 24, 36, 48, 60, 72]


def test_a_slow_crystal_gives_only_clocks_that_the_pll_can_make():
    clocks = board('chip = "stm32f103c8"\ncrystal_mhz = 4').clocks_mhz
    assert clocks == [4, *range(16, 65, 4)]


def test_a_board_based_on_another_keeps_its_pins_and_adds_to_its_limits():
    own = board('based_on = "bluepill"\nchip = "STM32F103CB"\n[input_only]\npc13 = "the LED"')
    assert (own.flash_kib, own.default_pins["%QX0.0"]) == (128, "PB0")
    assert {"PA12", "PC13", "PB3"} <= own.input_only.keys()


MISTAKES = [
    ("", "lacks chip, crystal_mhz"),
    ('chip = "STM32F407VG"\ncrystal_mhz = 8', "does not run on the chip 'STM32F407VG'"),
    ('chip = "STM32F103CE"\ncrystal_mhz = 8', "does not run on the chip"),
    ('chip = "STM32F103RB"\ncrystal_mhz = 25', "crystal_mhz: expected a whole number <= 16"),
    ('chip = "STM32F103RB"\ncrystal_mhz = 11.0592', "expected a whole number"),
    ('chip = "STM32F103RB"\ncrystal = 8', "did you mean crystal_mhz?"),
    ('based_on = "blue_pill"', "did you mean bluepill?"),
    ('based_on = "mine.toml"', "no board called"),
    ('based_on = "stm32f103vc"\nchip = "STM32F103RC"', "is on 'PE0', but mine has no such pin"),
    (CHIP + "version = 2", "install a newer plcc"),
    (CHIP + '[reserved]\nPE1 = "the LED"', "the STM32F103RB has no such pin"),
    (CHIP + '[reserved]\nbased_on = "bluepill"', "move it above"),
    (CHIP + '[default_pins]\n"%QX0.0" = "PA9"', "belongs to the serial port"),
    (CHIP + '[default_pins]\n"%QX0.0" = "PB4"', "no safe output"),
    (CHIP + '[default_pins]\n"%QX0.0" = "PA0"\n"%IX0.0" = "PA0"', "are both on PA0"),
    (CHIP + '[default_pins]\n"%IW0" = "PA0"', "move it to [pins] in machine.toml"),
    (CHIP + '[default_pins]\n%QX0.0 = "PA0"', "mine.toml:4"),
]


@pytest.mark.parametrize(("text", "words"), MISTAKES, ids=[words for _, words in MISTAKES])
def test_a_mistake_in_a_board_file_is_refused_in_plain_words(text, words):
    with pytest.raises(PlccError) as refusal:
        board(text)
    (only,) = refusal.value.diagnostics
    assert (only.code, only.place.file) == (Code.BOARD, "mine.toml")
    assert words in str(only)


def test_a_board_file_beside_machine_toml_runs_on_the_simulated_chip(source):
    source.with_name("machine.toml").write_text('board = "relays.toml"')
    plc = plcc.load(source, engine="arm")
    plc["In"] = True
    plc.scan(2)
    assert plc["Out"]
    assert plc.machine.wired(plc.program) == {"%IX0.0": "PC13", "%QX0.0": "PC6"}


def test_an_analogue_input_takes_its_pin_from_the_default_bit(source):
    source.with_name("machine.toml").write_text('[pins]\n"%iw0" = "pa0"\n"%IW1" = "PA1"')
    plc = plcc.load(source)
    assert plc.machine.analog(plc.program) == {"%IW0": "PA0"}
    assert plc.machine.unwired(plc.program) == ["%IX0.0"]


@pytest.mark.parametrize("named_by", ["option", "machine"])
def test_a_plcb_carries_its_board_file(source, named_by, command, tmp_path):
    option = ["--board", source.with_name("relays.toml")] * (named_by == "option")
    source.with_name("machine.toml").write_text('board = "relays.toml"' * (not option))
    command("build", source, "-o", tmp_path / "alone.plcb", *option)
    built_for = plcc.load(tmp_path / "alone.plcb").machine.board
    shutil.rmtree(source.parent)
    assert plcc.load(tmp_path / "alone.plcb").machine.board == built_for
    assert (built_for.name, built_for.crystal_mhz) == ("relays", 12)
    assert plcc.load(tmp_path / "alone.plcb", board="bluepill").machine.board.name == "bluepill"


def test_a_machine_toml_beside_a_plcb_may_name_another_board(source, command):
    source.with_name("machine.toml").write_text('board = "relays.toml"')
    command("build", source)
    source.with_name("machine.toml").write_text('board = "other.toml"')
    with pytest.raises(PlccError, match=r"other\.toml"):
        plcc.load(source.with_suffix(".plcb"))


def test_plcc_boards_lists_the_boards_and_prints_a_pin_map(command):
    assert "stm32vldiscovery STM32F100RB 128 KiB 8 KiB" in " ".join(command("boards").split())
    rows = [" ".join(line.split()) for line in command("boards", OWN_BOARD).splitlines()]
    assert {"PC6 %QX0.0 TIM8 channel 1", "PB6 reserved for the EEPROM", "PC0 yes"} <= set(rows)


def test_plcc_ports_puts_usb_adapters_first(command, monkeypatch):
    built_in, adapter = ListPortInfo("COM1", True), ListPortInfo("COM7", True)
    adapter.vid, adapter.pid, adapter.product = 0x1A86, 0x7523, "USB Serial"
    adapter.apply_usb_info()
    monkeypatch.setattr("serial.tools.list_ports.comports", lambda: [built_in, adapter])
    _, first, second = command("ports").splitlines()
    assert (first.split(), second) == (
        ["COM7", "USB", "Serial", "USB", "VID:PID=1A86:7523"],
        "COM1",
    )
