"""--plc-port: a user's tests on the virtual board."""

import pytest

import plcc
from plcc.runtime.virtual_board import VirtualBoard
from tests.chip.machines import axis_table
from tests.chip.test_stopping import BODY, VARIABLES
from tests.testing.conftest import run

__all__ = ["run"]

COUNTER = """PROGRAM Main
VAR Go AT %IX0.0 : BOOL; Lamp AT %QX0.0 : BOOL; Wait : TON; END_VAR
VAR RETAIN Total : DINT := 5; Log : ARRAY[1..200] OF INT; END_VAR
Wait(IN := Go, PT := T#50ms, Q => Lamp);
IF Go THEN Total := Total + 1; Log[200] := 1; END_IF;
END_PROGRAM"""
COUNTER_TESTS = """
import pytest

@pytest.mark.parametrize("again", [1, 2])
def test_counts_scan_for_scan(plc, again):
    assert (plc["Total"], plc["Log[200]"], plc.time) == (5, 0, 0)
    plc["Go"] = True
    plc.run_until(lambda: plc["Lamp"])
    assert (plc["Total"], plc.scans) == (11, 6)

@pytest.mark.plc(engines=["board"])
def test_fails_with_the_lamp_forced_on(plc):
    plc.force("Lamp", True)
    plc.scan()
    assert not plc.live
"""
AXIS_TESTS = """
import pytest

def test_jogs(plc):
    plc.run_until(lambda: plc["X.Position"] < -2, timeout=5)

def test_the_carriage(plc):
    plc.axis("X").place(10)

@pytest.mark.plc(impact=True)
def test_a_crash(plc):
    pass
"""


def test_each_test_starts_afresh_and_the_board_ends_safe_with_its_own_values(pytester, run):
    path = pytester.makefile(".st", main=COUNTER)
    pytester.makepyfile(COUNTER_TESTS)
    with VirtualBoard(path) as board:
        with plcc.connect(board.port, path) as plc:
            plc.update({"Total": 999, "Log[200]": 42})
        result = run(f"--plc-port={board.port}", "--plc-engine", "fast")
        result.assert_outcomes(passed=4, failed=1, skipped=1)
        with plcc.connect(board.port, path) as plc:
            assert not plc.running and board.level("%QX0.0") == 0
        board.power_cycle()
        with plcc.connect(board.port, path) as plc:
            assert (plc["Total"], plc["Log[200]"]) == (999, 42)


def test_a_board_with_an_axis_runs_freely_and_skips_what_needs_the_carriage(pytester, run, source):
    path = source(VARIABLES, BODY, axes=["X"], machine=axis_table())
    pytester.makepyfile(AXIS_TESTS)
    with VirtualBoard(path) as board:
        result = run(f"--plc-port={board.port}", "--plc-program", path, "-rs")
        result.assert_outcomes(passed=1, skipped=2)
        result.stdout.fnmatch_lines_random(["*simulated carriage of axis X*", "*into its stop*"])
        assert not board.axis("X").enabled


def test_a_board_with_another_program_is_left_running(pytester, run, source):
    pytester.makefile(".st", main=COUNTER)
    pytester.makepyfile(COUNTER_TESTS)
    with VirtualBoard(source("", "%QX0.0 := TRUE;")) as board:
        result = run(f"--plc-port={board.port}")
        result.assert_outcomes(errors=3)
        result.stdout.fnmatch_lines(["*OTHER_BUILD*"])
        assert board.level("%QX0.0") == 1


@pytest.mark.parametrize(
    ("options", "words"),
    [("--plc-engine=board", "--plc-port"), ("--plc-port=absent --plc-cov", "no coverage")],
)
def test_options_that_cannot_work_on_a_board_are_refused(run, options, words):
    assert words in run(*options.split()).stderr.str()
