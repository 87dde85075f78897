"""The image on a machine that we did not write. It has no crystal, pins or flash programming."""

import random
import re
import subprocess

import pytest

import plcc
from plcc.backend.firmware import link
from plcc.diagnostics import Code
from plcc.toolchain import open_project
from tests.support import Ladder, needs

QEMU, BOARD = "qemu-system-arm", "stm32vldiscovery"
pytestmark = needs(QEMU)
INPUTS = ("%IX0.0", "%IX0.1")


def starter():
    """A seal-in, a delay, a count of starts, and arithmetic on reals."""
    ladder = Ladder(
        "Start AT %IX0.0 : BOOL; Halt AT %IX0.1 : BOOL; Motor AT %QX0.0 : BOOL; "
        "Fan AT %QX0.1 : BOOL; Delay : TON; Starts : CTU; Heat : REAL := 1.0"
    )
    held = [ladder.contact(name, ladder.rail) for name in ("Start", "Motor")]
    ladder.coil("Motor", ladder.contact("Halt", *held, negated=True))
    motor = ladder.contact("Motor", ladder.rail)
    delay = ladder.block("TON", {"IN": motor, "PT": "T#40ms"}, "Q ET", instance="Delay")
    ladder.coil("Fan", (delay, "Q"))
    ladder.block("CTU", {"CU": motor, "PV": "5"}, "Q CV", instance="Starts")
    ladder.write("Heat", (ladder.block("MUL", {"IN1": "Heat", "IN2": "1.01"}), "OUT"))
    return ladder.save()


@pytest.fixture
def booted(tmp_path):
    """The ladder, and the serial port of a QEMU that runs it."""
    source = starter()
    project = open_project([source], BOARD)
    (tmp_path / "image.elf").write_bytes(link(project.configured, project.machine).elf)
    command = [QEMU, "-M", BOARD, "-kernel", tmp_path / "image.elf", "-serial", "pty"]
    command += ["-display", "none", "-monitor", "none"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as qemu:
        try:
            yield source, re.search(r"/dev/\S+", qemu.stdout.readline().decode())[0]
        finally:
            qemu.kill()


def test_a_ladder_gives_the_simulators_values_scan_for_scan(booted):
    source, port = booted
    simulated, rng, fans = plcc.load(source, engine="arm", board=BOARD), random.Random(1), set()
    names = [cell.name for cell in simulated.program.variables] + ["Delay.ET", "Starts.CV"]
    with plcc.connect(port, source, board=BOARD, stepped=True) as board:
        for _ in range(60):
            levels = {name: rng.random() < 0.12 for name in INPUTS}
            for plc in (simulated, board):
                plc.update(levels)
                plc.scan()
            assert board.read(names) == simulated.read(names)
            fans.add(board["Fan"])
        assert (board.scans, fans) == (60, {False, True})
        assert [notice.code for notice in board.notices] == [Code.CLOCK]
