"""Clients that we did not write, on the virtual board's serial port in real time."""

import re
import subprocess

import pytest
from pymodbus.client import ModbusSerialClient

import plcc
from plcc.runtime.virtual_board import VirtualBoard
from tests.online.test_modbus import PLANT, WIRING
from tests.support import needs


@pytest.fixture
def board(source):
    with VirtualBoard(source(*PLANT, machine=WIRING)) as board:
        board.set_input("%IX0.3", True)
        board.set_analog("%IW2", 1234)
        board.run(0.1)
        yield board


def test_pymodbus_reads_and_writes_every_table(board, source):
    with ModbusSerialClient(board.port, baudrate=115200, timeout=10) as client:
        assert client.read_discrete_inputs(0, count=8).bits[3]
        assert client.read_input_registers(2).registers == [1234]
        client.write_coil(1, True)
        client.write_register(1024, 21)
        client.write_registers(2050, client.convert_to_registers(-2.25, client.DATATYPE.FLOAT32))
        assert client.write_register(1025, 1).exception_code == 2
        board.run(0.03)
        assert client.read_holding_registers(1).registers == [42]
        assert (client.read_coils(1).bits[0], board.level("%QX0.1")) == (True, 1)
    with plcc.connect(board.port, source(*PLANT, machine=WIRING)) as plc:
        assert plc["Flow"] == -2.25


@needs("mbpoll")
def test_mbpoll_reads_and_writes_every_table(board):
    def mbpoll(table, number, *values):
        line = f"mbpoll -m rtu -b 115200 -P none -0 -1 -B -o 10 -t {table} -r {number}"
        run = subprocess.run([*line.split(), board.port, *values], capture_output=True, check=True)
        return re.findall(r"\]:\s+(\S+)", run.stdout.decode())

    assert (mbpoll(1, 3), mbpoll(3, 2), mbpoll("4:float", 2050)) == (["1"], ["1234"], ["1.5"])
    mbpoll(0, 1, "1")
    mbpoll(4, 1024, "21")
    board.run(0.03)
    assert (mbpoll(0, 1), mbpoll(4, 1), board.level("%QX0.1")) == (["1"], ["42"], 1)
