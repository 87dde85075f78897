"""RETAIN variables through restarts, power cuts and new builds."""

import random
from pathlib import Path

import pytest

from plcc.backend.firmware.store import ERASES, LIFE_MS, Store
from plcc.diagnostics import Code
from tests.chip.machines import axis_table
from tests.online.test_handle import refusal

RETAIN = "END_VAR VAR RETAIN"
STORED = Path(__file__).with_name("stored") / "retained-1.bin"
# Every element equals Count after each scan, so a mixture of two scans shows.
ROW = (
    f"Step : BOOL; i : INT; {RETAIN} Count : DINT; Row : ARRAY[1..60] OF DINT;",
    "IF Step THEN Count := Count + 1; FOR i := 1 TO 60 DO Row[i] := Count; END_FOR; END_IF;",
)


def test_only_retained_variables_outlast_a_restart(anywhere):
    variables = f"{RETAIN} Count : INT; Word AT %MW3 : INT; END_VAR VAR Run : BOOL;"
    plc = anywhere(variables, "%QX0.0 := Run;")
    plc.update({"Count": 5, "Word": 77, "Run": True})
    plc.scan()
    plc.restart()
    plc.scan()
    assert plc.read(["Count", "%MW3", "Run"]) == {"Count": 5, "%MW3": 77, "Run": False}


def test_a_retained_timer_goes_on_from_where_it_was(anywhere):
    plc = anywhere(
        f"Fresh : TON; {RETAIN} Kept : TON; Go : BOOL;",
        "Kept(IN := Go, PT := T#1s); Fresh(IN := 1, PT := T#1s);",
    )
    plc["Go"] = True
    plc.scan(31)
    plc.restart()
    plc.scan(10)
    assert plc.read(["Kept.ET", "Fresh.ET"]) == {"Kept.ET": 400, "Fresh.ET": 90}


def test_a_members_own_qualifier_overrules_its_blocks(anywhere):
    block = """FUNCTION_BLOCK Tally VAR RETAIN a : INT; END_VAR VAR b : INT; END_VAR
    VAR NON_RETAIN c : INT; END_VAR a := a + 1; b := b + 1; c := c + 1; END_FUNCTION_BLOCK"""
    variables = f"Go : BOOL; Plain : ARRAY[1..2] OF Tally; {RETAIN} Kept : Tally;"
    plc = anywhere(variables, "IF Go THEN Plain[2](); Kept(); END_IF;", functions=block)
    plc["Go"] = True
    plc.scan(3)
    plc.restart()
    names = [f"{whole}.{part}" for whole in ("Plain[2]", "Kept") for part in "abc"]
    assert list(plc.read(names).values()) == [3, 0, 0, 3, 3, 0]


def test_a_new_build_keeps_values_whose_name_and_type_match(bench, source):
    board = bench(f"{RETAIN} Same, Retyped, Renamed : DINT;", "Same := Same;")
    board.connect().update({"Same": 1, "Retyped": 2, "Renamed": 3})
    board.run(0.1)
    changed = f"Pad : LINT; {RETAIN} Other : DINT := 8; Retyped : REAL := 9.0; SAME : DINT;"
    for _ in range(2):  # and again from the record that the new build has written
        board.reflash(source(changed, "Same := Same;"))
        assert [board.peek(name) for name in ("Same", "Retyped", "Other")] == [1, 9.0, 8]


def test_values_saved_in_format_1_are_restored(bench):
    board = bench(f"{RETAIN} Parts : DINT; Recipe : STRING[12];", "Parts := Parts;")
    board.put_in_flash(board.firmware.retain_start, STORED.read_bytes().ljust(8192, b"\xff"))
    assert (board.peek("Parts"), board.peek("Recipe")) == (123456, "rye")


def test_a_fault_in_mid_scan_saves_the_scan_before(bench):
    variables = f"Divisor : DINT := 1; {RETAIN} a, b : DINT;"
    board = bench(variables, "a := a + 1; b := (b + 1) / Divisor;")
    plc = board.connect()
    plc.scan(100)  # past the burst, so the latest values are unsaved
    plc["Divisor"] = 0
    assert refusal(plc.scan).code is Code.DIVISION_BY_ZERO
    last = plc["b"]
    board.power_cycle()
    board.chip.run(1, until=board.firmware.symbols["startup_memory_ready"])
    assert board.peek("a") == board.peek("b") == last


def test_two_hundred_power_cuts_while_writing_or_erasing_lose_and_mix_nothing(bench):
    board, rng = bench(*ROW, machine="clock_mhz = 24"), random.Random(6)
    chip, symbols = board.chip, board.firmware.symbols
    step = symbols["plc_memory"] + board.built.configured.cell("Step").offset
    saved, outcomes = 0, []
    for cut in range(200):
        chip.cpu.write(step, b"\1")
        assert chip.run(1, until=symbols["flash_write"])
        chip.cpu.write(step, b"\0")
        newest = board.peek("Count")
        chip.run(rng.uniform(0, 0.014))  # a record takes about 10 ms, and one with a header more
        chip.power_cycle(cut)
        if chip.run(0.2, until=symbols["flash_erase"]):  # cut that too
            chip.run(rng.uniform(0, 0.04))
            outcomes.append("erase")
        chip.power_cycle(cut)
        assert chip.run(1, until=symbols["scan_once"])
        values = {board.peek("Count"), *(board.peek(f"Row[{n}]") for n in range(1, 61))}
        assert values in ({saved}, {newest})
        outcomes.append("new" if values == {newest} else "old")
        (saved,) = values
    assert min(map(outcomes.count, ("old", "new", "erase"))) >= 5


def test_a_value_that_always_changes_wears_the_flash_no_faster_than_promised(bench):
    board = bench(*ROW, period="200ms", machine="clock_mhz = 8")
    board.connect()["Step"] = True
    store, hours = Store(board.built.configured, board.built.machine.board), 12
    board.run(hours * 3600)
    assert 0 < max(board.chip.erase_counts) <= ERASES * hours * 3_600_000 / LIFE_MS
    before = board.peek("Count")
    board.power_cycle()
    board.run(1)
    assert 0 <= before - board.peek("Count") <= store.interval_ms / 200 + 1


def give_credit(board):
    """As if it had been long since the last save."""
    board.chip.cpu.write(board.firmware.symbols["credit_us"], (2**50).to_bytes(8, "little"))


def test_timers_keep_time_through_erases(bench):
    variables, body = ROW
    board = bench("Age : TON;" + variables, "Age(IN := TRUE, PT := T#1h);" + body)
    board.connect()["Step"] = True
    start, age = board.chip.seconds, board.peek("Age.ET")
    for _ in range(150):
        give_credit(board)
        board.run(0.03)
    board.run(0.3)
    assert sum(board.chip.erase_counts) >= 16
    assert (board.peek("Age.ET") - age) / 1e6 == pytest.approx(
        board.chip.seconds - start, abs=0.011
    )


def test_no_page_is_erased_while_an_axis_moves_and_one_at_rest_holds_through_it(bench):
    variables, body = ROW
    jog = """On(Axis := X, Enable := TRUE);
    Jog(Axis := X, JogBackward := On.Status AND Go, Velocity := 10.0, Acceleration := 1000.0,
        Deceleration := 1000.0);"""
    variables = "On : MC_Power; Jog : MC_Jog; Go : BOOL := TRUE;" + variables
    board = bench(variables, jog + body, machine=axis_table(), axes="X")
    plc, carriage = board.connect(), board.axis("X")
    plc.run(0.4)
    plc["Step"] = True
    for _ in range(80):
        give_credit(board)
        board.run(0.03)
    assert (sum(board.chip.erase_counts), plc.board.status().unsaved) == (0, True)
    plc.update({"Go": False, "Step": False})
    assert board.chip.run(1, until=board.firmware.symbols["flash_erase"])
    rest = carriage.position
    for _ in range(300):
        board.run(0.002)
        assert carriage.position == pytest.approx(rest, abs=0.02)
    assert (plc["X.Fault"], plc.board.status().unsaved) == (False, False)


def test_too_much_to_retain_is_refused(bench):
    too_much = f"{RETAIN} Log : ARRAY[1..5000] OF BYTE;", "Log[1] := 1;"
    assert refusal(bench, *too_much).code is Code.TOO_BIG
