"""RETAIN variables through restarts, power cuts and new builds."""

import itertools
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


def test_a_total_that_always_changes_does_not_keep_a_new_setting_waiting(bench):
    board = bench(*TOTALS, period="200ms", machine="clock_mhz = 8")
    board.run(600)
    for setting in (40, 45, 50):
        board.connect()["Setting"] = setting
        board.run(0.5)
    assert values_after_a_cut(board, "Setting") == [50]


def test_a_total_is_still_saved_while_the_reserve_fills_again(bench):
    variables = f"{RETAIN} a : DINT; x, y, z : BYTE;"
    board = bench(variables, "a := a + 1;", period="200ms", machine="clock_mhz = 8")
    store, plc = Store(board.built.configured, board.built.machine.board), board.connect()
    board.run(60)
    for name, value in itertools.product("xyz", range(1, 5)):
        plc[name] = value
        board.run(0.5)
    board.run(5 * store.interval_ms / 1000)
    before = board.peek("a")
    a, z = values_after_a_cut(board, "a", "z")
    assert (before - a <= 2 * store.interval_ms / 200 + 2, z) == (True, 4)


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


def test_a_scan_runs_between_any_two_erases(bench):
    board = bench(*ROW, machine=axis_table(), axes="X")
    board.connect()["Step"] = True
    counts = []
    while len(counts) < 4:
        give_credit(board)
        if board.chip.run(0.05, until=board.firmware.symbols["flash_erase"]):
            counts.append(board.peek("Count"))
            board.run(0.001)
    assert len(set(counts)) == 4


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
    board.chip.cpu.write(board.firmware.symbols["credit"], (100).to_bytes(4, "little"))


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
