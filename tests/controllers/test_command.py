"""plcc drive as a user runs it, with the commands and the code of its two pages."""

import csv
import os
import re
import shlex
import shutil
import subprocess
import sys
import urllib.request
from pathlib import Path

import pytest

from plcc.cli import main
from plcc.controllers import rig_program
from plcc.controllers.samples import poses
from plcc.runtime.virtual_board import VirtualBoard
from tests.cli.test_commands import ROOT
from tests.cli.test_docs import blocks
from tests.controllers.runs import true_pose

UNHURRIED = ["--speed", "inf", "--patience", "600"]


def commands(block):
    return [shlex.split(line)[1:] for line in block.splitlines() if line]


CIRCLE, CIRCLE_TEST = blocks("docs/controllers.md", "python")
FIRST, OTHERS, OWN_DATA, ON_A_BOARD = map(commands, blocks("docs/rig.md", "sh"))


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("sys.path", [*sys.path])
    monkeypatch.setenv("PYTHONPATH", str(ROOT), prepend=os.pathsep)
    Path("circle.py").write_text(CIRCLE)


@pytest.fixture
def plcc(monkeypatch, capsys):
    """Gives what the command printed."""

    def run(*words, exits=0):
        unhurried = UNHURRIED if words[0] == "drive" else []
        monkeypatch.setattr("sys.argv", ["plcc", words[0], *unhurried, *words[1:]])
        with pytest.raises(SystemExit) as end:
            main()
        said = "".join(capsys.readouterr())
        assert end.value.code == exits, said
        return said

    return run


def start(*words, **options):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    return subprocess.Popen([sys.executable, "-m", "plcc", *map(str, words)], **pipes, **options)


def finish(*words, exits=0, input=None):
    with start(*words, stdin=subprocess.PIPE) as process:
        said = process.communicate(input)[0]
    assert process.returncode == exits, said
    return said


def save_controller(body, arguments=""):
    head = "from pathlib import Path\nfrom typing import *\nfrom plcc.controllers import *\n"
    kind = f"class Mine:\n def __init__(self, {arguments}):\n  self.given = dict(locals())\n"
    Path("mine.py").write_text(f"{head}{kind} def step(self, rig):\n  {body}\n")
    return "mine.py:Mine"


def test_the_tutorials_first_run_prints_what_the_page_shows(plcc):
    said = plcc(*FIRST[0])
    for line in blocks("docs/rig.md", "text")[0].replace("...\n", "").splitlines():
        assert line.partition(":")[0] in said


@pytest.mark.parametrize("words", OTHERS[1:], ids=" ".join)
def test_each_controller_runs_on_a_sample_that_it_calls_synthetic(plcc, words):
    said = plcc(*words, "--for", "1s")
    assert "a synthetic sample" in said and "done" in said.splitlines()


def test_the_tutorial_trains_and_drives_on_files(plcc):
    said = "".join(plcc(*words) for words in OWN_DATA)
    moves = ["hook", "jab", "parry", "uppercut", "wave", "kick", "punch"]
    assert re.findall(r"move \d is (\w+)", said) == moves
    assert "on the target in samples/ball.avi" in said and "lost" not in said
    assert f"pose {len(poses.KEY_POSES)} of {len(poses.KEY_POSES)} in" in said
    assert "FILE" in plcc(*OWN_DATA[0], exits=1)  # the samples are not overwritten

    rows = Path("samples/learner.csv").read_text().splitlines()[1:]
    piped = "".join(row.partition(",")[2] + "\n" for row in rows)
    live = ["drive", "moves", "--model", "boxing.model", "--recording", "-", *UNHURRIED]
    assert re.findall(r"move \d is (\w+)", finish(*live, input=piped)) == moves[:4]


def test_the_page_is_served_while_the_tutorials_controller_runs():
    with start(*OTHERS[0], *UNHURRIED[2:]) as process:
        try:
            url = next(line for line in process.stdout if line.startswith("http")).strip()
            assert "homing\n" in process.stdout
            opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
            assert b"<html" in opener.open(url).read()
        finally:
            process.terminate()
    assert process.returncode == 0


def test_the_tutorials_commands_flash_and_drive_a_board_through_its_port():
    shutil.copytree(rig_program().parent, "examples/rig")
    program = Path("examples/rig/main.lad")  # a busy computer may miss the usual heartbeat
    program.write_text(program.read_text().replace("T#500ms", "T#9000s"))
    with VirtualBoard(machine="examples/rig/machine.toml") as board:
        flash, drive = ([w.replace("/dev/ttyUSB0", board.port) for w in c] for c in ON_A_BOARD)
        finish(*flash)
        assert finish(*drive, "--for", "2s", *UNHURRIED[2:]).endswith("done\n")
        x, y, z, pan, tilt = true_pose(board)
    assert min(x, z) > 170 and y == pytest.approx(150, abs=0.1) and min(pan, tilt) > 2


def test_the_circle_has_at_most_20_lines_and_its_test_passes():
    assert len(CIRCLE.splitlines()) <= 20
    sys.path.append(str(Path.cwd()))
    exec(CIRCLE_TEST, names := {})
    del sys.modules["circle"]
    names["test_the_carriage_stays_on_the_circle"]()


def test_a_controller_in_a_file_takes_its_own_options(plcc):
    run, ask = commands(blocks("docs/controllers.md", "sh")[0])
    assert "turn 1 of 2\nturn 2 of 2\ndone\n" in plcc(*run, "--trace", "run.csv")
    with Path("run.csv").open() as trace:
        *_, last = csv.DictReader(trace)
    assert float(last["x"]) == pytest.approx(210, abs=0.05)
    assert re.search(r"Draw upright circles.*--radius FLOAT +\[default: 80.0]", plcc(*ask), re.S)


def test_a_plug_in_in_a_package_of_its_own_is_found_by_name(tmp_path, monkeypatch):
    Path("pyproject.toml").write_text(blocks("docs/controllers.md", "toml")[0])
    install, run = commands(blocks("docs/controllers.md", "sh")[1])
    offline = ["--no-index", "--no-build-isolation", "--target", tmp_path / "site"]
    subprocess.run([sys.executable, "-m", "pip", *install, "-q", *offline], check=True)
    Path("circle.py").unlink()
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "site"), prepend=os.pathsep)
    assert finish(*run, *UNHURRIED).endswith("turn 1 of 1\ndone\n")
    assert "circle, mixture, moves, silhouettes, tracker\n" in finish("drive", "--help")


def test_every_kind_of_parameter_becomes_an_option(plcc):
    mine = save_controller(
        "return Decision(display=Display(repr([*self.given.values()][1:])), done=True)",
        "file: Path, top_speed=3, mirror=True, at: tuple[float, int] | None = None, "
        "pace: Annotated[Literal['slow', 'fast'], 'How.'] = 'slow', hook: Callable = None",
    )
    said = plcc("drive", mine, "--file", "a", "--top-speed", "-4", "--no-mirror", "--at", "1,2")
    assert "Path('a'), -4, False, (1.0, 2), 'slow', None]" in said
    assert "Missing option '--file'" in plcc("drive", mine, exits=2)
    assert "give 2 numbers" in plcc("drive", mine, "--file", "a", "--at", "1", exits=2)


@pytest.mark.parametrize(
    ("words", "exits", "said"),
    [
        ("", 2, "name a controller first: mixture, moves, silhouettes, tracker"),
        ("traker", 1, "did you mean tracker?"),
        ("circle.py", 1, "name the class too"),
        ("circle.py:Cirle", 1, "did you mean Circle?"),
        ("circle.py:Pose", 1, "not a class with a step method"),
        ("square.py:Square", 1, "cannot read the file"),
        ("circle.py:Circle --raduis 3", 2, "--radius"),
        ("circle.py:Circle --speed nan", 2, "above 0"),
        ("circle.py:Circle --port nowhere", 2, "not for --port"),
        ("tracker --video a.avi --camera 0", 1, "two sources"),
        ("mixture --recording a.csv --trace a.csv", 1, "would replace"),
    ],
)
def test_a_mistake_on_the_command_line_is_named(plcc, words, exits, said):
    assert said in plcc("drive", *words.split(), exits=exits)


@pytest.mark.parametrize(
    ("body", "arguments", "said"),
    [
        ("return (", "", r"raised SyntaxError.*\n  at mine.py:8"),
        ("pass", "a=open('absent')", r"raised FileNotFoundError.*\n  at mine.py:5"),
        ("pass", "speed=1", "plcc drive takes --speed"),
        ("pass", "table: dict", "cannot be an option"),
        ("return {}['key']", "", r"stopping\n.*Mine raised KeyError: 'key'\n  at mine.py:8"),
    ],
)
def test_a_mistake_in_a_controller_is_named(plcc, body, arguments, said):
    assert re.search(said, plcc("drive", save_controller(body, arguments), exits=1))


def test_a_step_that_holds_up_the_interpreter_ends_the_command_with_its_line():
    mine = save_controller("import re; re.match('(a+)+b', 'a' * 99)")
    said = finish("drive", mine, "--speed", "inf", "--patience", "0.5", exits=1)
    assert re.search(r'mine.py(", line |:)8', said)
