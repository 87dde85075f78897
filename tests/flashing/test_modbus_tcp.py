"""plcc run --modbus, with clients that we did not write."""

import re
import signal
import socket
import subprocess
import sys

import pytest
from pymodbus.client import ModbusTcpClient

from plcc.diagnostics import PlccError
from tests.cli.test_commands import ROOT
from tests.support import needs, program

VARIABLES = """Go AT %IX0.3 : BOOL; Lamp AT %QX0.1 : BOOL; Switch AT %MX0.0 : BOOL;
Level AT %IW2 : INT; Asked AT %MW0 : INT; Twice AT %QW1 : INT; Small AT %MB0 : USINT;
Flow AT %MD1 : REAL := 1.5; Up AT %MD4 : DINT; Down AT %MD5 : DINT;
A AT %MW4 : INT; B AT %MW5 : INT; Torn AT %MW6 : INT;"""
BODY = """Lamp := Switch; Twice := 2 * Asked; Up := Up + 65537; Down := -Up;
IF A <> B THEN Torn := Torn + 1; END_IF;"""
UP = 2048 + 2 * 4


def start(*options):
    line = [sys.executable, "-m", "plcc", "run", program(VARIABLES, BODY), "--modbus", "0"]
    process = subprocess.Popen([*line, *options], stdout=subprocess.PIPE, text=True, cwd=ROOT)
    host, process.port = process.stdout.readline().split()[-1].split(":")
    assert host == "127.0.0.1"
    return process


@pytest.fixture(scope="module")
def port(tmp_path_factory):
    (inputs := tmp_path_factory.mktemp("modbus") / "in.csv").write_text("scan,Go,Level\n0,1,1234")
    with start("--inputs", inputs) as process:
        yield process.port
        process.terminate()


@pytest.fixture
def client(port):
    with ModbusTcpClient("127.0.0.1", port=int(port), timeout=30) as client:
        yield client


def await_scan(client):
    before = client.read_holding_registers(UP, count=2).registers
    assert any(client.read_holding_registers(UP, count=2).registers != before for _ in range(9999))


def test_pymodbus_reads_and_writes_every_table(client):
    assert client.read_discrete_inputs(0, count=8).bits == [n == 3 for n in range(8)]
    assert client.read_input_registers(2, device_id=255).registers == [1234]
    assert client.read_holding_registers(2050, count=2).registers == [0x3FC0, 0]
    client.write_coil(8192, True)
    client.write_register(1024, 0x10000 - 21)
    await_scan(client)
    assert client.read_holding_registers(1).registers == [0x10000 - 42]
    assert client.read_coils(1).bits[0]


def test_the_exceptions_are_those_of_a_board_and_change_nothing(client):
    assert client.read_holding_registers(500, count=3).exception_code == 2
    assert client.write_registers(1024, [77, 1]).exception_code == 2
    assert client.write_register(2050, 1).exception_code == 2
    assert client.write_registers(2051, [1]).exception_code == 2
    assert client.write_coil(0, True).exception_code == 2
    assert client.write_register(8192, 256).exception_code == 3
    assert client.read_holding_registers(1024).registers != [77]
    assert client.read_holding_registers(2050, count=2).registers == [0x3FC0, 0]


def test_no_request_sees_half_a_scan_and_no_scan_half_a_request(client):
    seen = set()
    while len(seen) < 20:
        client.write_registers(1028, [len(seen)] * 2)
        words = client.read_holding_registers(UP, count=4).registers
        up, down = client.convert_from_registers(words, client.DATATYPE.INT32)
        assert up == -down and words[0] == words[1]
        seen.add(up)
    assert client.read_holding_registers(1030).registers == [0]


@needs("mbpoll")
def test_mbpoll_reads_and_writes_every_table(port, client):
    def mbpoll(table, number, *values):
        line = f"mbpoll -p {port} -0 -1 -B -o 10 -t {table} -r {number} 127.0.0.1"
        done = subprocess.run([*line.split(), *values], capture_output=True, check=True, text=True)
        return re.findall(r"\]:\s+(\S+)", done.stdout)

    assert (mbpoll(1, 3), mbpoll(3, 2), mbpoll("4:float", 2050)) == (["1"], ["1234"], ["1.5"])
    mbpoll(0, 8192, "1")
    mbpoll(4, 1024, "21")
    await_scan(client)
    assert (mbpoll(0, 1), mbpoll(4, 1)) == (["1"], ["42"])


def test_ctrl_c_ends_the_run_with_its_trace_and_its_values(tmp_path):
    with start("--trace", tmp_path / "trace.csv") as process:
        process.send_signal(signal.SIGINT)
        assert "Main.Flow = 1.5" in process.stdout.read()
    assert process.returncode == 0 and "Main.Up" in (tmp_path / "trace.csv").read_text()


def test_a_port_in_use_is_explained(command):
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(PlccError, match="in use"):
        command("run", program(VARIABLES, BODY), "--modbus", taken.getsockname()[1])
