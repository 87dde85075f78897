import math
import struct
from pathlib import Path

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

import plcc
from plcc.timing.blocks import Function
from tests.support import Ladder
from tests.timing.programs import NUMBERS, input_sets, programs
from tests.timing.support import BOARDS, Timed, budget_of, source

HOMING = Path(__file__).parents[2] / "examples/homing/ladder.xml"


@settings(max_examples=60)
@given(programs, st.sampled_from(BOARDS), st.lists(input_sets, min_size=3, max_size=3))
def test_no_scan_of_a_generated_program_takes_longer_than_its_bound(path, board, inputs):
    timed = Timed(path, board)
    assert timed.budget.busy < math.inf
    for values in inputs:
        timed.scan(2, **values)
    timed.assert_within_bounds()


@pytest.mark.parametrize("board", BOARDS)
@pytest.mark.parametrize("type", ["LINT", "ULINT", "REAL", "LREAL"])
def test_no_division_takes_longer_than_its_bound(type, board):
    timed = Timed(source(f"a, b, c : {type};", "c := a / b;"), board)

    @settings(max_examples=150)
    @given(NUMBERS[type], NUMBERS[type].filter(bool))
    def divide(a, b):
        timed.scan(a=a, b=b).assert_within_bounds()

    divide()
    assert timed.budget.scan < 5 * timed.profile.scan.most


@pytest.mark.parametrize(("type", "code", "bits"), [("REAL", "f", 32), ("LREAL", "d", 64)])
def test_a_subnormal_quotient_is_rounded_as_on_the_host(type, code, bits):
    plc = plcc.load(source(f"a, b, c : {type};", "c := a / b;"), engine="arm")
    smallest = struct.unpack(code, (1).to_bytes(bits // 8, "little"))[0]

    @settings(max_examples=300)
    @given(st.integers(1, 2**24), st.floats(0.5, 2**25, width=32))
    @example(1, 2.0)
    @example(3, 2.0)
    @example(2**24 - 1, 2.0)
    def divide(multiple, b):
        plc["a"], plc["b"] = multiple * smallest, b
        plc.scan()
        assert struct.pack(code, plc["c"]) == struct.pack(code, multiple * smallest / b)

    divide()


@pytest.mark.parametrize("size", [17, 33, 79, 80, 81, 1000])
def test_no_copy_or_fill_takes_longer_than_its_bound_at_any_alignment(size):
    types = f"TYPE Bytes : ARRAY[1..{size}] OF USINT; Odd : STRUCT b : Bytes; END_STRUCT; END_TYPE"
    fresh = "FUNCTION Peek : USINT VAR_INPUT n : INT; END_VAR VAR b : Bytes; END_VAR"
    fresh += " b[n + 1] := 7; Peek := b[2 * n + 1]; END_FUNCTION"
    variables = "rows : ARRAY[0..3] OF Odd; i, j : INT; got : USINT;"
    for body in ("rows[i] := rows[j];", "got := Peek(i);"):
        timed = Timed(source(variables, body, types + " " + fresh))
        for i, j in ((i, j) for i in range(4) for j in range(4)):
            timed.scan(i=i, j=j).assert_within_bounds()
        assert timed.budget.scan < 4 * size + 500


def test_reads_of_a_table_in_flash_count_their_wait_states():
    arms = " ".join(f"{n}: x := {n * n * 7919 % 100_003};" for n in range(12))
    body = f"FOR i := 0 TO 11 DO CASE i OF {arms} END_CASE; sum := sum + x; END_FOR;"
    timed = Timed(source("i, x, sum : DINT;", body)).scan()
    timed.assert_within_bounds()
    assert Function(timed.budget.origins, timed.budget.firmware.symbols["plc_scan"]).mentions_flash


def test_the_servo_tick_has_a_bound_that_holds_through_homing():
    timed = Timed(HOMING)
    timed.plc.axis("X").place(45.0)
    timed.scan(**{"%IX0.0": True})
    while not timed.plc["Homed"] and timed.plc.time < 10:
        timed.scan()
    assert timed.plc["Homed"] and timed.profile.tick.runs == 10 * timed.plc.scans
    assert timed.profile.tick.most <= timed.budget.tick < timed.budget.tick_period
    assert not any(timed.budget.refusals())


def test_profiling_counts_the_cycles_of_a_scan_that_is_not_profiled():
    path = source("x : LREAL := 2.0; i : INT;", "FOR i := 1 TO 9 DO x := SQRT(x) + 1.0; END_FOR;")
    timed, plain = Timed(path).scan(3), plcc.load(path, engine="arm")
    plain.scan(3)
    assert timed.profile.scan.most == plain.stats()["scan_cycles"]["max"]
    assert timed.plc.arm.chip.cpu.cycles == plain.arm.chip.cpu.cycles


def test_a_rung_is_charged_for_the_library_code_that_it_calls():
    ladder = Ladder("a, b : BOOL; x : REAL := 2.0;")
    ladder.coil("b", ladder.contact("a", ladder.rail))
    ladder.write("x", (ladder.block("SQRT", {"IN": "x"}), "OUT"))
    timed = Timed(ladder.save()).scan()
    seen = {place.rung: tally.most for place, tally in timed.profile.places.items() if place.rung}
    bounds = {place.rung: cycles for place, cycles in timed.budget.places.items()}
    assert seen[1] < 20 and timed.profile.scan.most - 50 < seen[2] <= bounds[2]


def test_tasks_that_share_a_program_are_timed_apart():
    tasks = """TASK Quick(INTERVAL := T#10ms, PRIORITY := 1);
        TASK Slow(INTERVAL := T#30ms, PRIORITY := 2);
        PROGRAM A WITH Quick : Main; PROGRAM B WITH Slow : Main; PROGRAM C WITH Slow : Main;"""
    timed = Timed(source("x : REAL := 2.0;", "x := SQRT(x) + 2.0;", tasks=tasks)).scan(6)
    quick, slow = timed.profile.tasks["Quick"], timed.profile.tasks["Slow"]
    assert (quick.runs, slow.runs) == (6, 2)
    assert slow.most == pytest.approx(2 * quick.most, rel=0.1)
    assert quick.most <= timed.budget.tasks["Quick"] < timed.budget.tasks["Slow"]


def test_the_interval_that_a_refusal_suggests_is_accepted_and_runs():
    def sweep(period):
        body = "x := 1;\nFOR i := 1 TO 9000 DO\nx := x * 3 + 1;\nEND_FOR;"
        return source("i, x : DINT;", body, period=period)

    (refusal,) = budget_of(sweep("1ms")).refusals()
    assert refusal.code.name == "TOO_SLOW" and refusal.place.line in (3, 4)
    timed = Timed(sweep(refusal.remedy.split("T#")[1].split(",")[0])).scan(2)
    assert not any(timed.budget.refusals())


def test_a_line_that_cannot_fit_is_refused_although_another_has_no_bound():
    loop = "FOR i := 1 TO {} DO x := x * 3 + i; END_FOR;"
    path = source("i, x, n : DINT;", f"{loop.format('n')}\n{loop.format(50_000)}", period="1ms")
    (refusal,) = budget_of(path).refusals()
    assert "50000" in path.read_text().splitlines()[refusal.place.line - 1]
    assert "lengthen the task's interval" in refusal.remedy
