"""plcc new and plcc convert, and the examples in their page of the manual."""

import json
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

import plcc
from plcc.cli import main
from tests.lad.tools import assert_logic, converted
from tests.support import errors, history, save

PAGE = (Path(__file__).parents[2] / "docs/ladder-text.md").read_text()
CONVEYOR, WIRES, PACKER = re.findall(r"```lad\n(.*?)```", PAGE, re.DOTALL)
WORKFLOW = Path("shop/.github/workflows/ci.yml")


@pytest.fixture
def command(tmp_path, monkeypatch):
    def run(line):
        monkeypatch.setattr(sys, "argv", shlex.split(line, comments=True))
        with pytest.raises(SystemExit) as stop:
            main()
        return stop.value.code

    monkeypatch.chdir(tmp_path)
    return run


def test_the_pages_commands_work(command):
    for line in re.search(r"```sh\n(.*?)```", PAGE, re.DOTALL)[1].splitlines():
        assert command(line) == 0
    assert "|--| Start |--+--| StopOk |--" in Path("conveyor/copy.lad").read_text()


def test_the_pages_conveyor_seals_in_and_sounds_its_horn():
    plc = plcc.load(save(CONVEYOR, ".lad"))
    assert history(plc, "Motor", Start="0100", Stop="0001") == "0110"
    assert plc["Horn"]
    plc.run(2.1)
    assert not plc["Horn"]


def test_the_pages_wires_do_what_their_coils_say():
    assert_logic(
        save(WIRES + "|--| D |--| E |--( Unused )", ".lad"),
        OnlyA=lambda a: a,
        OnlyC=lambda c: c,
        Either=lambda a, b: a or b,
        Neither=lambda a, b: not (a or b),
    )


def test_the_pages_packer_counts_down_from_twelve():
    plc = plcc.load(converted(save(PACKER, ".lad")))
    history(plc, "Full", Eye="010101", Running="111111")
    assert plc["Left"] == 9


def test_the_pages_mistake_gives_its_code():
    code, drawing = re.search(r"```lad (\w+)\n(.*?)```", PAGE, re.DOTALL).groups()
    assert errors(save(drawing, ".lad"))[0].code.name == code


def test_a_new_project_passes_its_own_tests(command, monkeypatch):
    assert command("plcc new shop") == 0
    monkeypatch.setenv("PYTHONPATH", str(Path(plcc.__file__).parents[1]))
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")  # plcc may or may not be installed
    step = re.search("run: (pytest.*)", WORKFLOW.read_text())[1].split()
    arguments = [sys.executable, "-m", *step, "-p", "plcc.testing.plugin"]
    done = subprocess.run(arguments, cwd="shop", capture_output=True, check=True)
    assert b"6 passed" in done.stdout


def test_new_writes_nothing_if_any_of_its_files_exists(command, capsys):
    Path("machine.toml").write_text("mine")
    assert command("plcc new .") == 1
    assert "already has machine.toml" in capsys.readouterr().err
    assert [path.read_text() for path in Path().iterdir()] == ["mine"]


GIT = {"vcs_info": {"vcs": "git", "commit_id": "abc"}}


@pytest.mark.parametrize(
    ("origin", "requirement"),
    [
        (
            {"url": "https://me:pw@example.org/plcc", **GIT},
            "plcc @ git+https://example.org/plcc@abc",
        ),
        ({"url": "https://example.org/plcc.whl"}, "plcc @ https://example.org/plcc.whl"),
        ({"url": "file:///home/me/plcc", **GIT}, ""),
        ({}, ""),
    ],
)
def test_the_workflow_installs_plcc_from_where_this_one_came_or_asks(
    command, monkeypatch, capsys, origin, requirement
):
    Path("site/plcc-0.1.0.dist-info").mkdir(parents=True)
    Path("site/plcc-0.1.0.dist-info/direct_url.json").write_text(json.dumps(origin))
    monkeypatch.syspath_prepend(Path("site").resolve())
    assert command("plcc new shop") == 0
    assert f'PLCC_REQUIREMENT: "{requirement}"' in WORKFLOW.read_text()
    assert ("fill in PLCC_REQUIREMENT" in capsys.readouterr().out) == (not requirement)


def test_convert_replaces_a_file_only_when_forced_and_only_with_a_good_one(command):
    Path("good.lad").write_text("|--| A |--( Y )")
    Path("bad.lad").write_text("|--| A |-- --( Y )")
    Path("out.xml").write_text("mine")
    assert command("plcc convert good.lad out.xml") == 1
    assert command("plcc convert bad.lad out.xml --force") == 1
    assert Path("out.xml").read_text() == "mine"
    assert command("plcc convert good.lad out.xml --force") == 0
    assert "<coil" in Path("out.xml").read_text()


@pytest.mark.parametrize("arguments", ["a.lad", "a.lad b.st", "a.st b.xml", "a.lad b.xml -o c.xml"])
def test_convert_needs_one_file_in_and_one_out(command, arguments):
    assert command(f"plcc convert {arguments}") == 2
