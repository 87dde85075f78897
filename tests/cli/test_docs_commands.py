"""The command lines in the docs are run, with a virtual board's port in place of an adapter's."""

import os
import re
import shlex
import shutil
import subprocess
import sys
import urllib.request
from contextlib import contextmanager
from pathlib import Path

import pytest
import serial
from click.testing import CliRunner

import plcc
from plcc.cli import SUMMARIES, commands
from plcc.runtime.virtual_board import VirtualBoard
from tests.chip.test_virtual_board import ACK, HELLO
from tests.cli.test_commands import ROOT
from tests.cli.test_docs import blocks
from tests.support import needs

ADAPTER = "/dev/ttyUSB0"


def lines(page):
    """Of all its sh blocks, but for installs."""
    found = "".join(blocks(page, "sh")).splitlines()
    return [line for line in found if not line.startswith("pip install")]


BUILD, FLASH, RUN, VIEW, NEW, BOARD, DRIVE = lines("README.md")
BLANK, FLASHED = lines("docs/simulator.md")
MONITOR, SERVE, POLL = lines("docs/flashing.md")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """A new project, with the examples in it."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(ROOT), prepend=os.pathsep)
    shutil.copytree(ROOT / "examples/homing", "examples/homing")
    run("plcc new .")


def run(line):
    assert ADAPTER not in line
    done = CliRunner().invoke(
        commands, shlex.split(line, comments=True)[1:], catch_exceptions=False
    )
    assert done.exit_code == 0, done.output
    return done.output


@contextmanager
def started(line):
    """Gives the first line that a command prints, and then ends it."""
    words = shlex.split(line, comments=True)
    words = [sys.executable, "-m", *words] if words[0] == "plcc" else words
    with subprocess.Popen(words, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE) as process:
        try:
            yield process.stdout.readline().decode().strip()
        finally:
            process.kill()


def assert_shows(said, example):
    """Each line of the example is there. Counts, addresses and column widths may move."""

    def shapes(text):
        numbers = r"\b\d[\d,.a-f]*"
        return [re.sub(numbers, "N", line).split() for line in text.splitlines()]

    found = shapes(said)
    assert not [line for line in shapes(example) if line not in found], said


def test_the_help_gives_every_summary_whole_on_one_line():
    said = [line.split(maxsplit=1) for line in run("plcc --help").splitlines()]
    for section in SUMMARIES.values():
        for command, summary in section.items():
            assert [command.name, summary] in said


def test_the_readmes_example_is_built_and_flashed_and_then_homed_from_python(monkeypatch):
    (code,) = blocks("docs/online.md", "python")
    run(BUILD)
    with VirtualBoard(machine="examples/homing/machine.toml") as board:
        board.axis("X").place(37)  # near the cam, since this board takes real time
        assert "is running" in run(FLASH.replace(ADAPTER, board.port))
        monkeypatch.chdir("examples/homing")
        exec(code.replace(ADAPTER, board.port), {})
        board.run(0.05)
        assert board.level("%QX0.0") == board.level("%QX0.1") == 1


def test_the_readme_runs_the_example_and_starts_a_project():
    assert "ran 100 scans (1 s) on arm" in run(RUN)
    run(NEW)
    assert Path("conveyor/test_main.py").exists()


@pytest.mark.parametrize("line", [VIEW, DRIVE], ids=["view", "drive"])
def test_the_readmes_pages_are_served(line):
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with started(line) as address, direct.open(address) as page:
        assert page.headers.get_content_type() == "text/html"


def test_the_view_pages_commands_draw_and_serve_a_board():
    draw, simulated, on_board, driven = lines("docs/view.md")
    assert [shlex.split(each, comments=True) for each in (simulated, driven)] == [
        shlex.split(each, comments=True) for each in (VIEW, DRIVE)
    ]
    run(draw)
    assert "HomeButton" in Path("homing.svg").read_text()
    with (
        VirtualBoard("examples/homing/ladder.xml") as board,
        started(on_board.replace(ADAPTER, board.port)) as address,
    ):
        assert address.startswith("http://127.0.0.1:")


def test_the_monitor_prints_what_its_page_shows():
    with VirtualBoard("main.lad") as board:
        said = run(MONITOR.replace(ADAPTER, board.port))
    assert_shows(said, *blocks("docs/flashing.md", "text"))


@needs("mbpoll")
def test_mbpoll_reads_the_motors_coil():
    with started(f"{SERVE} 0") as announced:  # any free port
        once = POLL.replace("5020", f"{announced.rpartition(':')[2]} -1 -o 10")
        assert re.search(r"\[0\]:\s+0", subprocess.check_output(once.split(), text=True))


@needs("qemu-system-arm")
def test_qemu_runs_a_new_projects_image():
    build, boot = lines("docs/online.md")
    run(build)
    with started(boot) as announced:
        port = re.search(r"/dev/\S+", announced)[0]
        with plcc.connect(port, "main.plcb", stepped=True) as plc:
            plc.update({"Start": True, "StopOk": True})
            plc.scan()
            assert plc["Motor"]


@pytest.mark.parametrize("blank", [BOARD, BLANK], ids=["readme", "page"])
def test_a_blank_virtual_board_waits_in_its_bootloader(blank):
    with started(blank) as port, serial.Serial(port, 115200, timeout=60) as line:
        line.write(HELLO)
        assert line.read() == ACK


def test_a_virtual_board_with_a_program_runs_it():
    with started(FLASHED) as port, plcc.connect(port, FLASHED.split()[2]) as plc:
        assert plc.running


def test_timing_and_the_listing_look_as_their_page_shows():
    Path("machine.toml").unlink()
    Path("tank.st").write_text(*blocks("docs/timing.md", "st"))
    timing, listed = lines("docs/timing.md")
    table, listing = blocks("docs/timing.md", "text")
    assert_shows(run(timing), table)
    run(listed)
    assert_shows(Path("listing.txt").read_text(), listing)
