import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from vcd.reader import TokenKind, tokenize

from tests.support import Ladder, program

ROOT = Path(__file__).parents[2]


def plcc(*arguments, python=()):
    command = [sys.executable, *python, "-m", "plcc", *map(str, arguments)]
    alone = {**os.environ, "PATH": "", "PYTHONPATH": str(ROOT)}  # so no gcc can be found
    done = subprocess.run(command, capture_output=True, text=True, env=alone)
    assert "Traceback" not in done.stderr
    return done


@pytest.fixture
def delay():
    variables = "Go AT %IX0.0 : BOOL; Lamp AT %QX0.0 : BOOL; Far AT %QW9 : INT;"
    variables += "Timer : TON; Waited : TIME; Gain : REAL := 0.1;"
    return program(variables, "Timer(IN := Go, PT := T#15500us, Q => Lamp, ET => Waited);")


def files_beside(path):
    return sorted(each.name for each in path.parent.iterdir())


def test_the_example_builds_and_its_plcb_homes_on_the_chip_with_nothing_beside_it(tmp_path):
    shutil.copytree(ROOT / "examples/homing", tmp_path / "source")
    built = plcc("build", tmp_path / "source/ladder.xml", "-o", tmp_path / "ladder.plcb")
    assert (built.returncode, "warning" in built.stderr) == (0, False)
    shutil.rmtree(tmp_path / "source")
    (tmp_path / "home.csv").write_text("scan,%IX0.0\n0,1\n")
    options = "--engine", "arm", "--for", "15s", "--inputs", tmp_path / "home.csv"
    assert "Homed = TRUE" in plcc("run", tmp_path / "ladder.plcb", *options).stdout


def test_build_writes_both_files_lists_unwired_addresses_and_loads_no_numba(delay):
    done = plcc("build", delay, python=["-X", "importtime"])
    assert files_beside(delay) == ["project.hex", "project.plcb", "project.st"]
    assert "no pin   %QW9" in done.stdout
    assert "numba" not in done.stderr and "numpy" not in done.stderr


@pytest.mark.parametrize(
    ("emit", "said"),
    [("il", "CAL   Timer(IN := Go"), ("words", "input+0 (Main.Go)"), ("asm", "ldrb")],
)
def test_listings_are_readable(delay, emit, said):
    assert said in plcc("build", delay, "--emit", emit).stdout


def unfed_contact():
    ladder = Ladder("A, Y : BOOL")
    ladder.coil("Y", ladder.contact("A"))
    return ladder.save()


@pytest.mark.parametrize(
    ("source", "said"),
    [
        (unfed_contact, "error[UNFED_CONTACT]"),
        (lambda: program("Log : ARRAY[1..9000] OF DINT;", "Log[1] := 1;"), "Main.Log, with 36,000"),
    ],
)
def test_check_and_build_refuse_alike_and_write_nothing(source, said):
    path = source()
    checked, built = plcc("check", path), plcc("build", path)
    assert (checked.returncode, built.returncode) == (1, 1)
    assert said in built.stderr and built.stderr == checked.stderr
    assert files_beside(path) == [path.name]


def test_a_failed_write_leaves_no_file(delay):
    delay.with_suffix(".hex").mkdir()
    assert "error[FILE]" in plcc("build", delay).stderr
    assert files_beside(delay) == ["project.hex", "project.st"]


@pytest.mark.parametrize("options", [["--engine", "z80"], ["--for", "soon"], ["--stats", "s.json"]])
def test_wrong_usage_exits_2(delay, options):
    assert plcc("run", delay, *options).returncode == 2


def test_a_trace_has_a_row_for_each_change(delay, tmp_path, engine):
    (tmp_path / "in.csv").write_text("scan,go\n0,0\n2,1\n9,0\n")
    options = "--engine", engine, "--scans", 12, "--inputs", tmp_path / "in.csv"
    assert plcc("run", delay, *options, "--trace", tmp_path / "out.csv").returncode == 0
    assert (tmp_path / "out.csv").read_text().splitlines() == [
        "scan,Main.Go,Main.Lamp,Main.Far,Main.Waited,Main.Gain",
        *("0,0,0,0,0,0.1", "2,1,0,0,0,0.1", "3,1,0,0,10,0.1"),
        *("4,1,1,0,15.5,0.1", "9,0,0,0,0,0.1"),
    ]


def test_a_vcd_trace_and_cycle_counts_are_written(delay, tmp_path):
    (tmp_path / "in.csv").write_text("scan,go\n3,1\n")
    files = "--inputs", tmp_path / "in.csv", "--trace", tmp_path / "t.vcd"
    plcc("run", delay, "--engine", "arm", *files, "--stats", tmp_path / "s.json")
    with (tmp_path / "t.vcd").open("rb") as file:
        times = [token.data for token in tokenize(file) if token.kind is TokenKind.CHANGE_TIME]
    assert times == [0, 30_000, 40_000, 50_000]
    stats = json.loads((tmp_path / "s.json").read_text())
    assert 0 < stats["scan_instructions"]["mean"] < stats["scan_cycles"]["mean"]


def test_run_says_that_an_axis_ended_in_a_fault(tmp_path):
    (inputs := tmp_path / "jog.csv").write_text("scan,%IX0.1\n10,1\n")
    done = plcc("run", ROOT / "examples/homing/ladder.xml", "--inputs", inputs, "--for", "5s")
    assert "mm, in ErrorStop with ErrorID 16#0312" in done.stdout


@pytest.mark.parametrize("name", ["machine.toml", "project.st", "trace.csv"])
def test_an_output_of_run_never_replaces_another_file_of_the_command(delay, name):
    delay.with_name("machine.toml").write_text('board = "bluepill"')
    before = {path: path.read_bytes() for path in delay.parent.iterdir()}
    outputs = "--trace", delay.with_name("trace.csv"), "--stats", delay.with_name(name)
    done = plcc("run", delay, "--engine", "arm", *outputs)
    assert done.returncode == 1 and "would replace" in done.stderr
    assert {path: path.read_bytes() for path in delay.parent.iterdir()} == before
