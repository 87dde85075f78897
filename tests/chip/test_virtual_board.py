"""The simulated board on its two kinds of port, and `plcc virtual-board`."""

import os
import select
import signal
import subprocess
import sys

import pytest
import serial

from plcc import PlccError
from plcc.cli.virtual_board import obey
from plcc.runtime.virtual_board import SimulatedBoard, SimulatedPort, VirtualBoard
from simulator.cortexm import FLASH
from tests.cli.test_commands import ROOT
from tests.cli.test_docs import BLOCK
from tests.cortexm.firmware import image

HOMING = ROOT / "examples/homing"
HELLO, ACK, GET_ID, ID = b"\x7f", b"\x79", b"\x02\xfd", b"\x79\x01\x04\x10\x79"
PATIENCE = 120  # s, for a loaded machine


@pytest.fixture
def lamp(source):
    return source("Button AT %IX0.0 : BOOL; Lamp AT %QX0.0 : BOOL;", "Lamp := Button;")


def running(main, **handlers):
    board = SimulatedBoard()
    board.chip.cpu.write(FLASH, image(main, **handlers))
    board.reset()
    return board


def test_an_output_follows_its_input_except_while_the_power_is_off(lamp):
    board, levels = SimulatedBoard(lamp), []
    for line in ("", "set %ix0.0 1", "power off", "power on", "boot0 1", "reset"):
        obey(board, line.split())
        board.run(0.1)
        levels.append(obey(board, ["show", "pb0"]))
    assert levels == [f"PB0={level}" for level in (0, 1, 0, 1, 1, 0)]
    assert board.in_bootloader and not board.events


def test_an_analogue_level_reaches_the_program_and_show_gives_inputs_too(source):
    variables = "Level AT %IW0 : INT; High AT %QX0.0 : BOOL;"
    board = SimulatedBoard(
        source(variables, "High := Level = 3000;", machine='pins."%IW0" = "PA4"')
    )
    obey(board, ["analog", "%iw0", "3000"])
    obey(board, ["set", "pa1", "on"])
    board.run(0.1)
    assert {"%IW0=3000", "%IX0.0=0", "%IX0.1=1", "%QX0.0=1"} < set(obey(board, ["show"]).split())


def test_a_client_at_the_wrong_speed_gets_no_answer_and_the_board_says_why(lamp):
    read_coil = bytes.fromhex("0101 0000 0001 fdca")
    with VirtualBoard(lamp) as board, serial.Serial(board.port, 19200, timeout=PATIENCE) as port:
        board.run(0.1)
        port.write(read_coil)
        while not board.events:
            board.run(0.01)
        board.run(0.1)
        assert not port.in_waiting
        port.baudrate = 115200
        port.write(read_coil)
        assert port.read(6) == bytes.fromhex("0101 0100 5188")
    assert list(board.events) == ["garbled: the client has 19200 baud, and the firmware 115200"]


@pytest.mark.parametrize("phase", [0, 0.0004, 0.0008])
def test_the_axis_homes_to_the_same_place_whenever_the_chip_starts(phase):
    board = SimulatedBoard(HOMING / "ladder.xml")
    board.axis("x").place(60)
    board.run(phase)
    board.power_cycle()
    board.run(0.5)
    board.set_input("%IX0.0", True)
    board.run(10)
    assert board.level("%QX0.0") == 1 and not board.events
    assert board.axis("X").position == pytest.approx(38, abs=0.03)


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("set PZ9 1", "no pin 'PZ9'"),
        ("set %IX9.0 1", "%IX9.0 has no pin"),
        ("set PB9 1", "belongs to axis X"),
        ("set PB0 1", "belongs to %QX0.0"),
        ("set PA9 1", "belongs to the serial port"),
        ("analog PA11 1", "no analogue input"),
        ("analog PA4 4096", "0 to 4095"),
        ("set PA0 2", "does not understand"),
    ],
)
def test_a_line_that_cannot_be_obeyed_says_why(line, words):
    with pytest.raises(PlccError, match=words):
        obey(SimulatedBoard(machine=HOMING / "machine.toml"), line.split())


@pytest.mark.parametrize(
    ("main", "event"),
    [
        ("put 0x40003000, 0xCCCC; b .", "reset: the watchdog was not fed"),
        ("udf #0", "CPU fault: undefined"),
        ("cpsid f; udf #0", "locked up until a reset: undefined"),
        ("put 0x40004400, 0", "locked up until a reset: USART2"),
    ],
)
def test_time_goes_on_through_what_goes_wrong_and_the_board_can_still_be_flashed(main, event):
    board = running(main, hard="b .")
    board.run(1)
    assert board.time == pytest.approx(1, abs=1e-3)
    assert [each[: len(event)] for each in board.events] == [event]
    board.boot0 = True
    board.reset()
    port = SimulatedPort(board, parity="E")
    port.write(HELLO)
    assert port.read() == ACK


def test_a_handler_that_returns_to_its_fault_counts_as_a_lockup():
    board = running("udf #0", hard="")
    board.run(10)
    assert board.events[-1].startswith("locked up")


def test_a_read_takes_simulated_time_until_its_bytes_or_its_timeout():
    board = SimulatedBoard()
    port = SimulatedPort(board, baudrate=1200, parity="E", timeout=30)
    port.write(HELLO)
    assert port.read() == ACK
    assert board.time == pytest.approx(21 / 1200, rel=0.01)
    assert port.read() == b""
    assert board.time == pytest.approx(30, abs=0.1)


def test_an_adapter_pulled_out_during_a_read_fails_until_it_is_opened_again():
    board = SimulatedBoard()
    port = SimulatedPort(board, parity="E", timeout=1)
    board.after(0.5, port.unplug)
    for attempt in (port.read, port.open):
        with pytest.raises(serial.SerialException, match="unplugged"):
            attempt()
    port.plug_in()
    port.open()
    port.write(HELLO)
    assert port.read() == ACK


def test_clients_come_and_go_and_none_gets_what_was_meant_for_another():
    with VirtualBoard() as board:
        client = os.open(board.port, os.O_RDWR | os.O_NOCTTY)
        os.write(client, b"noise" + HELLO)
        assert select.select([client], [], [], PATIENCE)[0]
        os.close(client)
        board.run(0.2)
        client = os.open(board.port, os.O_RDWR | os.O_NOCTTY)
        assert not select.select([client], [], [], 0)[0]
        os.close(client)
        for baud in (57600, 115200):
            with serial.Serial(board.port, baud, timeout=PATIENCE) as port:
                port.write(GET_ID)
                assert port.read(5) == ID


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM])
def test_the_command_names_its_port_outlives_its_input_and_ends_on_a_signal(ending):
    command = [sys.executable, "-m", "plcc", "virtual-board"]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    environment = os.environ | {"PYTHONPATH": str(ROOT)}
    with subprocess.Popen(command, cwd=HOMING, env=environment, text=True, **pipes) as process:
        try:
            name = process.stdout.readline().strip()
            process.stdin.write("nonsense\nSHOW\n")
            process.stdin.close()
            assert " X=150.000 " in process.stdout.readline()
            with serial.Serial(name, 115200, timeout=PATIENCE) as port:
                port.write(HELLO)
                assert port.read() == ACK
        finally:
            process.send_signal(ending)
        assert process.wait(PATIENCE) == 0
        assert "does not understand 'nonsense'" in process.stderr.read()


def test_the_manuals_example_runs(monkeypatch):
    monkeypatch.chdir(ROOT)
    names = {}
    exec(BLOCK.findall((ROOT / "docs/simulator.md").read_text())[1][1], names)
    assert names["board"].time > 10
