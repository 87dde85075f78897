"""When retained values are saved: the ration, and what a write or an erase may hold up."""

import itertools

import pytest

from plcc.backend.firmware.store import ERASES, LIFE_MS, Store
from tests.chip.machines import axis_table
from tests.drives.benches import NO_ENCODER, NO_ENCODER_PINS, STEP, STEP_PINS
from tests.online.test_retain import RETAIN, ROW, TOTALS, give_credit, values_after_a_cut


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
    board.run(5 * (seconds := store.pace[1]))
    before = board.peek("a")
    a, z = values_after_a_cut(board, "a", "z")
    assert (before - a <= 2 * seconds / 0.2 + 2, z) == (True, 4)


@pytest.mark.parametrize("count", [1, 25, 256, 900])
def test_as_many_changes_in_a_row_are_saved_as_the_build_says(bench, count):
    board = bench(f"{RETAIN} Row : ARRAY[1..{count}] OF DINT;", "Row[1] := Row[1];")
    board.run(0.3)
    in_a_row, _ = Store(board.built.configured, board.built.machine.board).pace
    plc = board.connect()
    for value in range(1, in_a_row + 1):
        plc["Row[1]"] = value
        plc.scan(2)
    board.run(0.02)
    assert values_after_a_cut(board, "Row[1]") == [in_a_row]


def test_a_value_that_always_changes_wears_the_flash_no_faster_than_promised(bench):
    board = bench(*ROW, period="200ms", machine="clock_mhz = 8")
    board.connect()["Step"] = True
    store, hours = Store(board.built.configured, board.built.machine.board), 12
    board.run(hours * 3600)
    assert 0 < max(board.chip.erase_counts) <= ERASES * hours * 3_600_000 / LIFE_MS
    before = board.peek("Count")
    board.power_cycle()
    board.run(1)
    assert 0 <= before - board.peek("Count") <= 2 * store.record_bytes / 4 * store.word_ms / 200 + 1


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


def test_a_stepper_gains_and_loses_no_pulse_while_values_are_saved(bench):
    move = """On(Axis := X, Enable := TRUE);
    Move(Axis := X, Execute := On.Status, Distance := -20.0, Velocity := 40.0,
        Acceleration := 1000.0, Deceleration := 1000.0);"""
    variables = f"On : MC_Power; Move : MC_MoveRelative; {RETAIN} n : DINT;"
    machine, pulses = axis_table("X", STEP + NO_ENCODER, **STEP_PINS, **NO_ENCODER_PINS), []
    for counting in ("n := n;", "n := n + 1;"):
        board = bench(variables, move + counting, machine=machine, axes="X")
        give_credit(board)
        board.run(1)
        assert (board.peek("Move.Done"), board.axis("X").bad_pulses) == (True, 0)
        pulses.append(board.axis("X").pulses)
    assert pulses[0] == pulses[1] != 0
    assert values_after_a_cut(board, "n")[0] > 80
