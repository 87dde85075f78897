"""Traces from Python, and PLCs that share compiled code."""

import pytest
from vcd.reader import TokenKind, tokenize

import plcc
from tests.support import program

COUNTER = program("Go AT %IX0.0 : BOOL; Count : INT;", "IF Go THEN Count := Count + 1; END_IF")


def test_a_trace_holds_the_scans_of_its_block_in_which_something_changed(tmp_path, engine):
    plc = plcc.load(COUNTER, engine=engine)
    plc.scan(2)
    with plc.trace(tmp_path / "run.csv"):
        plc.scan(3)
        plc["Go"] = True
        plc.run_until(lambda: plc["Count"] == 2)
    plc.scan(3)
    rows = (tmp_path / "run.csv").read_text().split()
    assert rows == ["scan,Main.Go,Main.Count", "2,0,0", "5,1,1", "6,1,2"]


def test_a_trace_is_kept_when_its_block_times_out(tmp_path):
    plc = plcc.load(COUNTER)
    plc["Go"] = True
    with pytest.raises(TimeoutError), plc.trace(tmp_path / "run.vcd"):
        plc.run_until(lambda: False, timeout=0.03)
    with (tmp_path / "run.vcd").open("rb") as file:
        times = [token.data for token in tokenize(file) if token.kind is TokenKind.CHANGE_TIME]
    assert times == [0, 10_000, 20_000]


def test_two_plcs_of_one_program_have_their_own_memory():
    first = plcc.load(COUNTER)
    first["Go"] = True
    first.scan(4)
    second = plcc.load(COUNTER)
    second.scan(2)
    first.scan(1)
    assert (first["Count"], second["Count"]) == (5, 0)
