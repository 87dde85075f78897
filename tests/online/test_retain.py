"""RETAIN variables through restarts, power cuts and new builds."""

import random
from pathlib import Path

import pytest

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
    assert values_after_a_cut(board, "a", "b") == [last, last]


@pytest.mark.parametrize("axes", ["", "X"])
def test_no_engine_retains_half_a_scan(anywhere, axes):
    plc = anywhere(
        f"Go : BOOL; {RETAIN} a, b : DINT;",
        "IF Go THEN a := a + 1; b := b + 1 + 0 / (7 - a); END_IF;",
        machine=axis_table() if axes else "",
        axes=axes,
    )
    plc["Go"] = True
    assert refusal(plc.scan, 20).code is Code.DIVISION_BY_ZERO
    plc.restart()
    assert plc.read("ab") == {"a": 6, "b": 6}


def test_a_setting_that_faults_the_very_next_scan_is_not_retained(anywhere):
    plc = anywhere(f"n : INT; {RETAIN} Divisor : INT := 1;", "n := 6 / Divisor;")
    plc["Divisor"] = 2
    plc.scan()
    plc["Divisor"] = 0
    assert refusal(plc.scan).code is Code.DIVISION_BY_ZERO
    plc.restart()
    plc.scan()
    assert plc["n"] == 3


def test_a_retained_button_cannot_be_pressed(anywhere):
    plc = anywhere(f"{RETAIN} Jog : BOOL;", "%QX0.0 := Jog;")
    assert refusal(plc.press, "Jog").code is Code.UNSUPPORTED


TOTALS = f"{RETAIN} a, b : DINT; Setting : INT;", "a := a + 1; b := a;"


def values_after_a_cut(board, *names):
    board.power_cycle()
    assert board.chip.run(1, until=board.firmware.symbols["startup_memory_ready"])
    return [board.peek(name) for name in names]


@pytest.mark.parametrize("where", ["scan_once", "retain_after_scan", "flash_write"])
def test_a_crystal_that_stops_at_any_moment_loses_and_mixes_nothing(bench, where):
    board, rng = bench(*ROW), random.Random(where)
    board.connect()["Step"] = True
    for _ in range(8):
        board.run(0.2)  # past the burst
        if where == "flash_write":
            give_credit(board)
        assert board.chip.run(1, until=board.firmware.symbols[where])
        count = board.peek("Count")
        board.chip.run(rng.uniform(0, 15e-6))
        board.stop_crystal()
        board.run(0.5)
        board.chip.state["crystal_hz"] = board.chip.model.crystal_hz
        (kept,) = set(values_after_a_cut(board, "Count", "Row[1]", "Row[30]", "Row[60]"))
        assert kept - count in (0, 1)
        board.connect()["Step"] = True


def test_a_processor_fault_saves_nothing_and_says_so(bench):
    board = bench(*TOTALS)
    board.run(1)
    board.chip.cpu.write(board.firmware.symbols["plc_scan"], b"\x00\xde")
    board.run(0.02)
    assert [notice.code for notice in board.connect().notices] == [Code.RETAIN]


def test_a_stop_has_time_to_save_a_lot_on_a_slow_chip_with_large_pages(bench):
    variables = f"{RETAIN} Row : ARRAY[1..3000] OF DINT;"
    machine = 'board = "stm32f103vc"\nclock_mhz = 8'
    board = bench(variables, "Row[9] := Row[9] + 1;", period="2ms", machine=machine)
    board.run(1)
    plc = board.connect()
    plc.stop()
    last = plc["Row[9]"]
    assert (plc.fault, values_after_a_cut(board, "Row[9]")) == (None, [last])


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


# One element changes in each step, and Sum with it, so a lost or half-taken patch shows.
PATCHED = (
    f"Step : BOOL; i : DINT; {RETAIN} Odd : BYTE; Count, Sum : DINT; Row : ARRAY[0..255] OF DINT;",
    """IF Step THEN Count := Count + 1; Step := FALSE; Odd := DINT_TO_BYTE(Count);
    i := Count * 37 MOD 256; Row[i] := Row[i] + 16#10101; Sum := Sum + 16#10101; END_IF;""",
)


def count_if_consistent(board):
    count = board.peek("Count")
    total = sum(board.peek(f"Row[{n}]") for n in range(256))
    assert (total, board.peek("Sum"), board.peek("Odd")) == (count * 0x10101, total, count % 256)
    return count


def step_once(board):
    step = board.built.configured.cell("Step").offset
    board.chip.cpu.write(board.firmware.symbols["plc_memory"] + step, b"\1")


def test_power_cuts_among_patches_lose_and_mix_nothing(bench):
    board, rng = bench(*PATCHED, machine="clock_mhz = 24"), random.Random(6)
    chip, symbols, outcomes = board.chip, board.firmware.symbols, []
    for _ in range(40):
        for _ in range(rng.choice([1, 2, 5, 70])):  # the most fill a bank
            give_credit(board)
            step_once(board)
            board.run(0.012)
        board.run(0.4)
        saved = board.peek("Count")
        give_credit(board)
        step_once(board)
        assert chip.run(1, until=symbols["flash_write"])
        chip.run(rng.uniform(0, 0.003))
        chip.power_cycle(rng.randrange(999))
        assert chip.run(1, until=symbols["scan_once"])
        outcomes.append(count_if_consistent(board) - saved)
    assert set(outcomes) == {0, 1}


def test_a_new_build_takes_over_patched_values(bench, source):
    board = bench(*PATCHED)
    for _ in range(5):
        board.run(0.1)
        step_once(board)
    board.run(0.1)
    board.reflash(source(PATCHED[0].replace("Odd", "New : INT; Odd"), PATCHED[1]))
    assert count_if_consistent(board) == 5


def test_a_save_that_the_flash_does_not_take_goes_to_the_other_bank(bench):
    board = bench(*PATCHED)
    board.run(0.2)
    for _ in range(2):
        step_once(board)
        assert board.chip.run(1, until=board.firmware.symbols["flash_write"])
        if board.peek("Count") == 1:  # a cell that is stuck at 0
            board.chip.cpu.write(board.chip.cpu.regs["r0"] + 8, bytes(2))
        board.run(0.4)
    values_after_a_cut(board)
    assert count_if_consistent(board) == 2


def give_credit(board):
    """As if it had been long since the last save."""
    board.chip.cpu.write(board.firmware.symbols["credit"], (1000).to_bytes(4, "little"))


def test_too_much_to_retain_is_refused(bench):
    too_much = f"{RETAIN} Log : ARRAY[1..5000] OF BYTE;", "Log[1] := 1;"
    assert refusal(bench, *too_much).code is Code.TOO_BIG
