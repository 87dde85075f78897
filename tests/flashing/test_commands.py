"""plcc flash, plcc monitor and stm32flash on the virtual board's pseudo-terminal, in real time."""

import errno
import json
import os
import subprocess

import pytest

from plcc.diagnostics import PlccError
from plcc.link.port import open_port
from plcc.runtime.virtual_board import VirtualBoard
from tests.flashing.bench import build
from tests.support import Ladder, needs, program

PUMP = """Go AT %IX0.0 : BOOL; Pump AT %QX0.0 : BOOL; Level : INT := 7; Delay : TIME;
Label : STRING := '[red]x'; Gain : REAL;"""


@pytest.fixture
def monitor(command):
    path = program(PUMP, "Pump := Go;")
    with VirtualBoard(path) as board:

        def run(*arguments):
            return command("monitor", path, "--port", board.port, *arguments)

        run.board, run.data = (
            board,
            lambda *more: json.loads(run("--json", *more).split("\nstill")[0]),
        )
        yield run


def test_sources_and_then_a_plcb_are_flashed_with_no_jumper_the_second_time(command, tmp_path):
    command("build", build(1).path, "-o", tmp_path / "second.plcb")
    with VirtualBoard() as board:
        said = command("flash", build(0).path, "--port", board.port)
        assert "STM32F103x8/B with 64 KiB" in said and "verify" in said and "is running" in said
        board.boot0 = False
        with pytest.raises(PlccError, match="add --stop"):
            command("flash", tmp_path / "second.plcb", "--port", board.port)
        command("flash", tmp_path / "second.plcb", "--port", board.port, "--stop")
        assert (board.level("%QX0.0"), board.level("%QX0.1")) == (0, 1)


def test_a_program_that_faults_at_once_is_an_error_that_names_its_place(command):
    path = program("N : INT;", "N := 1 / N;")
    with VirtualBoard() as board, pytest.raises(PlccError, match=r"(?s)division by zero.*Main"):
        command("flash", path, "--port", board.port)


@needs("stm32flash")
def test_stm32flash_writes_and_verifies_our_image_and_the_program_then_runs(command, tmp_path):
    command("build", build(1).path, "-o", tmp_path / "main.plcb")
    with VirtualBoard() as board:
        line = "stm32flash", "-m", "8n1", "-b", "115200", "-v", "-g", "0", "-w", "main.hex"
        done = subprocess.run([*line, board.port], cwd=tmp_path, capture_output=True, check=True)
        assert b"Wrote and verified" in done.stdout
        said = command("monitor", tmp_path / "main.plcb", "--port", board.port, "--json")
        assert json.loads(said)["values"]["Main.Version"] == 1
        assert board.level("%QX0.1") == 1


def test_a_port_that_cannot_be_opened_is_explained(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    ends = os.openpty()
    with open_port(os.ttyname(ends[1]), 9600), pytest.raises(PlccError, match="another program"):
        open_port(os.ttyname(ends[1]), 9600)
    for end in ends:
        os.close(end)
    for name, words in (("absent", "no such port"), ("file", "does not work as a serial port")):
        with pytest.raises(PlccError, match=words):
            open_port(str(tmp_path / name), 9600)

    def forbidden(*_):
        raise PermissionError(errno.EACCES, "")

    with monkeypatch.context() as patch, pytest.raises(PlccError, match="dialout"):
        patch.setattr(os, "open", forbidden)
        open_port(str(tmp_path / "file"), 9600)


def test_the_monitor_shows_the_named_variables_and_the_cycles_that_were_predicted(monitor):
    state, measured, predicted, _, *values = monitor("level", "Label").splitlines()[-6:]
    assert state.split()[:2] == ["state", "RUN"]
    assert int(measured.split()[2]) == pytest.approx(int(predicted.split()[1]), abs=2)
    assert values == ["Main.Level = 7", "Main.Label = '[red]x'"]


def test_a_force_outlasts_the_monitor_and_is_shown_until_it_is_released(monitor):
    assert "still forced: Main.Go" in monitor("--force", "%IX0.0=TRUE", "--json")
    monitor.board.run(0.03)
    assert monitor.board.level("%QX0.0") == 1
    assert "FORCED   Main.Go = TRUE" in monitor("Level")
    assert monitor.data("--release", "Go")["forces"] == {}


def test_values_are_written_as_in_st(monitor):
    writes = "--write", "Level:=16#20", "--write", "Delay=T#1.5s", "--write", "Gain=inf"
    values = monitor.data(*writes, "Level", "Delay", "Gain")["values"]
    assert values == {"Main.Level": 32, "Main.Delay": 1500, "Main.Gain": "inf"}


@pytest.mark.parametrize(
    ("option", "words"),
    [
        (("--write", "Levle=1"), "did you mean Level"),
        (("--write", "Level=40000"), "cannot hold"),
        (("--write", "Go=1"), "use --force"),
        (("--release", "Nothing"), "no variable Nothing"),
    ],
)
def test_a_mistake_in_one_option_changes_nothing_on_the_board(monitor, option, words):
    with pytest.raises(PlccError, match=words):
        monitor("--force", "Pump=1", *option)
    assert monitor.data()["forces"] == {}


def test_a_write_that_a_force_would_undo_is_refused(monitor):
    monitor.data("--force", "Level=1")
    with pytest.raises(PlccError, match=r"--release Main\.Level"):
        monitor("--write", "Level=2")


def test_stop_turns_the_outputs_off_and_run_starts_afresh(monitor):
    monitor.data("--force", "Pump=1", "--write", "Level=9")
    assert monitor.data("--run")["values"]["Main.Level"] == 9
    assert not monitor.data("--stop")["running"] and monitor.board.level("%QX0.0") == 0
    after = monitor.data("--run")
    assert (after["running"], after["forces"], after["values"]["Main.Level"]) == (True, {}, 7)


def test_a_fault_is_shown_with_its_rung_and_another_build_is_refused(command):
    ladder = Ladder("Lamp : BOOL; N : INT")
    ladder.coil("Lamp", ladder.rail)
    ladder.write("N", (ladder.block("DIV", {"IN1": "1", "IN2": "N"}), "OUT"))
    with VirtualBoard(path := ladder.save()) as board:
        board.run(0.1)
        said = command("monitor", path, "--port", board.port)
        assert "FAULT" in said and "division by zero" in said and "rung 2" in said
        with pytest.raises(PlccError, match="OTHER_BUILD"):
            command("monitor", build(0).path, "--port", board.port)
