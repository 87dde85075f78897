"""What only a board does, judged by the simulated chip's pins and carriage."""

import itertools

import pytest

import plcc
from plcc.diagnostics import Code
from plcc.runtime.board import BoardPlc
from plcc.runtime.virtual_board import SimulatedPort
from plcc.toolchain import open_project
from tests.chip.machines import axis_table
from tests.chip.test_stopping import BODY, OUTPUT_PINS, VARIABLES
from tests.online.test_handle import LAMP, refusal

BLINK = "Wait : TON; Seconds : INT;", "Wait(IN := TRUE, PT := T#1s); %QX0.0 := Wait.Q;"


def test_a_forced_output_reaches_its_pin_and_outlasts_the_connection_but_not_the_power(bench):
    board = bench(*LAMP)
    with board.connect() as plc:
        plc.force("Lamp", True)
    board.run(3)
    assert board.chip.level("PB0") == 1
    assert board.connect().forces == {"Main.Lamp": True}
    board.power_cycle()
    board.run(0.1)
    assert (board.chip.level("PB0"), board.connect().forces) == (0, {})


@pytest.mark.parametrize("name", ["Button", "Remote"])
def test_an_input_that_was_set_is_undone_by_closing(bench, name):
    board = bench(*LAMP)
    with board.connect() as plc:
        plc[name] = True
        plc.scan()
        assert board.chip.level("PB0") == 1
    board.run(0.02)
    assert board.chip.level("PB0") == 0


@pytest.mark.parametrize("name", ["Button", "Remote"])
def test_a_pressed_button_lets_go_when_the_host_falls_silent(bench, name):
    board = bench(*LAMP)
    plc = board.connect()
    plc.press(name)
    plc.run(1.5)
    board.run(0.9)
    assert board.chip.level("PB0") == 1
    board.run(0.2)
    assert board.chip.level("PB0") == 0


def test_a_pause_holds_the_program_and_one_left_alone_stops_it(bench):
    board = bench(*LAMP)
    plc = board.connect()
    plc["Button"] = True
    plc.scan()
    plc.pause()
    held = plc["n"]
    board.run(9)
    assert (plc["n"], board.chip.level("PB0")) == (held, 1)
    board.run(10.1)
    assert (plc.fault.code, board.chip.level("PB0")) == (Code.STOPPED, 0)


def test_names_from_another_build_are_refused_even_after_connecting(bench, source):
    board = bench(*LAMP)
    plc, other = board.connect(), source("Extra : INT;" + LAMP[0], LAMP[1])
    assert refusal(BoardPlc, open_project([other]), SimulatedPort(board)).code is Code.OTHER_BUILD
    board.reflash(other)
    assert refusal(plc.update, {"Divisor": 0}).code is Code.OTHER_BUILD
    assert refusal(plc.read, ["n"]).code is Code.OTHER_BUILD


def test_a_board_that_restarts_or_goes_dark_is_reported(bench):
    board = bench(*LAMP)
    plc = board.connect()
    plc.scan(50)
    board.power_cycle()
    assert "has restarted" in refusal(plc.scan).cause
    plc.scan()
    board.power_off()
    assert refusal(plc.scan).code is Code.PORT


def test_a_restart_is_reported_however_long_ago_and_inputs_can_be_set_again(bench):
    board = bench(*LAMP)
    plc = board.connect()
    plc.force("Button", False)
    board.power_cycle()
    board.run(1)
    assert "has restarted" in refusal(plc.scan).cause
    plc["Button"] = True
    plc.scan()
    assert board.chip.level("PB0") == 1


def test_the_same_program_on_other_pins_is_another_build(bench, source):
    board = bench(*LAMP, machine='[pins]\n"%IX9.0" = "PB9"')
    rewired = open_project([source(*LAMP)])
    assert refusal(BoardPlc, rewired, SimulatedPort(board)).code is Code.OTHER_BUILD


def test_two_handles_that_write_in_turn_are_both_obeyed(bench):
    board = bench(*LAMP)
    first, second = board.connect(), board.connect()
    for n, plc in enumerate((second, second, first, second), 1):  # so that their tags meet
        plc[f"Row[{n}]"] = n
    assert [board.peek(f"Row[{n}]") for n in range(1, 5)] == [1, 2, 3, 4]


def test_a_write_whose_reply_is_lost_is_not_done_twice(bench, monkeypatch):
    board = bench("Add, Sum : INT;", "Sum := Sum + Add; Add := 0;")
    plc, read, lost = board.connect(), board.port.read, []

    def lose_first_reply(size):
        return read(size) if lost else lost.append(read(100)) or b""

    monkeypatch.setattr(board.port, "read", lose_first_reply)
    plc["Add"] = 5
    plc.scan(2)
    assert (bool(lost[0]), plc["Sum"]) == (True, 5)


def test_measured_cycles_are_the_simulators(bench, source):
    work = "i : INT; x : UDINT := 1;", "FOR i := 1 TO 4000 DO x := x * 3 XOR SHR(x, 1); END_FOR;"
    board, simulated = bench(*work).connect(), plcc.load(source(*work), engine="arm")
    for plc in (board, simulated):
        plc.scan(20)
    expected = simulated.stats()["scan_cycles"]["mean"]
    assert board.stats()["scan_cycles"]["mean"] == pytest.approx(expected, rel=0.01)


def test_a_stop_parks_a_moving_axis_before_it_is_reported_safe(bench):
    board = bench(VARIABLES, BODY, machine=axis_table(), axes="X")
    plc, carriage = board.connect(), board.axis("X")
    plc.run(0.4)
    assert carriage.velocity < -30
    assert refusal(plc.pause).code is Code.UNSUPPORTED
    plc.stop()
    assert not any(map(board.chip.level, OUTPUT_PINS))
    assert carriage.velocity == pytest.approx(0, abs=0.1)


def test_a_board_still_answers_after_a_processor_fault(bench):
    board = bench(*LAMP)
    board.chip.cpu.write(board.firmware.symbols["plc_scan"], b"\x00\xde")
    board.run(0.02)
    assert board.connect().fault.code is Code.CPU_FAULT


def test_a_crystal_that_stops_is_reported_at_the_right_baud_rate_and_timers_then_keep_time(bench):
    board = bench(*BLINK)
    plc = board.connect()
    board.chip.stop_crystal()
    board.run(0.01)
    assert plc.fault.code is Code.CLOCK
    plc.restart()
    assert [notice.code for notice in plc.notices] == [Code.CLOCK]
    elapsed = board.peek("Wait.ET") / 1e6
    board.run(0.97 - elapsed)
    assert board.chip.level("PB0") == 0
    board.run(0.06)
    assert board.chip.level("PB0") == 1


@pytest.mark.parametrize("offset", [0, 216, 3000, -1])
def test_an_image_with_one_wrong_bit_starts_the_bootloader_instead(bench, offset):
    board = bench("", "%QX0.0 := TRUE;")
    at = 1024 + offset if offset >= 0 else board.firmware.flash_bytes - 1
    board.put_in_flash(at, bytes([board.firmware.flash[at] ^ 4]))
    assert (board.chip.in_bootloader, board.chip.level("PB0")) == (True, 0)


def test_a_reply_that_has_lost_its_last_byte_is_never_taken_for_whole(bench, monkeypatch):
    board = bench("n : DINT := 16#01020304;", "n := n;")
    plc, read, calls = board.connect(), board.port.read, itertools.count()

    def cut_every_other_reply(size):
        return read(size)[: size - (size == 7 and next(calls) % 2)]

    monkeypatch.setattr(board.port, "read", cut_every_other_reply)
    for value in range(300):  # some of these replies end in a 0, which a CRC does not miss
        plc["n"] = value << 22
        assert plc["n"] == value << 22
