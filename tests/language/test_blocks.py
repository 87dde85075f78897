"""Timers, counters, edges and the other standard blocks. A scan is 10 ms."""

import pytest

import plcc
from plcc.binary.symbols import CLOCK
from tests.support import Ladder, history, program, scanned


def block(type, call, dialect="standard", engine="fast", variables=""):
    path = program(f"A, B, C, D : BOOL; It : {type}; {variables}", f"It({call});")
    return plcc.load(path, dialect=dialect, engine=engine)


@pytest.mark.parametrize(
    ("type", "given", "expected"),
    [
        ("TON", "1111101111", "0001100001"),
        ("TON", "1101101100", "0000000000"),
        ("TOF", "0001100000", "0001111100"),
        ("TOF", "1001000010", "1111111011"),
        ("TP", "1111111011", "1110000011"),
        ("TP", "1010000100", "1110000111"),
    ],
)
def test_timers_of_25_ms(type, given, expected, engine):
    assert history(block(type, "IN := A, PT := T#25ms", engine=engine), "It.Q", A=given) == expected


@pytest.mark.parametrize("type", ["TON", "TP"])
def test_elapsed_time_starts_at_the_call_and_stops_at_exactly_the_preset(type):
    plc = block(type, "IN := A, PT := T#25ms")
    plc.scan(1_000_000)
    plc["A"], seen = True, []
    for _ in range(5):
        plc.scan()
        seen.append(plc["It.ET"])
    assert seen == [0, 10, 20, 25, 25]


@pytest.mark.parametrize(("dialect", "expected"), [("standard", "111"), ("openplc", "011")])
def test_a_preset_of_zero_expires_as_the_dialect_says(dialect, expected):
    assert history(block("TON", "IN := A, PT := T#0s", dialect), "It.Q", A="111") == expected


def test_a_timer_runs_true_where_a_32_bit_clock_would_wrap_and_stays_expired():
    plc = block("TON", "IN := A, PT := T#1s")
    plc.scan((2**32 - 200) // 10)
    assert history(plc, "It.Q", A="1" * 102) == "0" * 100 + "11"
    plc.run(50 * 86400)
    assert plc["It.Q"]


def test_a_preset_comes_from_an_initial_value_in_xml():
    ladder = Ladder("Delay : TIME := T#4s; Timer : TON; Y : BOOL")
    ladder.coil("Y", (ladder.block("TON", {"IN": ladder.rail, "PT": "Delay"}, "Q", "Timer"), "Q"))
    assert [scanned(ladder.save(), scans)["Y"] for scans in (400, 401)] == [False, True]


@pytest.mark.parametrize(("dialect", "ends"), [("standard", 5), ("openplc", 2)])
def test_an_up_counter_stops_where_the_dialect_says(dialect, ends):
    plc = block("CTU", "CU := A, PV := 2", dialect)
    assert history(plc, "It.Q", A="10" * 5) == "0011111111"
    assert plc["It.CV"] == ends


def test_a_down_counter_loads_and_counts_on_the_rising_edge():
    plc = block("CTD", "CD := A, LD := B, PV := 3")
    assert history(plc, "It.CV", A="0110101", B="1000000") == "3222110"
    assert plc["It.Q"]


def test_an_up_down_counter_ignores_edges_that_come_together():
    plc = block("CTUD", "CU := A, CD := B, R := C, LD := D, PV := 7")
    inputs = {"A": "10101000", "B": "00001010", "C": "00000001", "D": "00000101"}
    assert history(plc, "It.CV", **inputs) == "11222760"


@pytest.mark.parametrize(
    ("type", "low", "high"),
    [
        ("SINT", -128, 127),
        ("UINT", 0, 65535),
        ("DINT", -(2**31), 2**31 - 1),
        ("LINT", -(2**63), 2**63 - 1),
        ("UDINT", 0, 2**32 - 1),
        ("ULINT", 0, 2**64 - 1),
    ],
)
def test_counters_of_every_width_never_wrap(type, low, high):
    plc = block(f"CTUD_{type}", "CU := A, CD := B, LD := C, PV := N", variables=f"N : {type};")
    for start, button, ends in [(high - 1, "A", high), (low + 1, "B", low)]:
        plc["N"] = start
        history(plc, "A", **{"C": "100000", button: "010101"})
        assert plc["It.CV"] == ends


@pytest.mark.parametrize(
    ("type", "call", "output", "expected"),
    [
        ("R_TRIG", "CLK := A", "Q", "0100010"),
        ("F_TRIG", "CLK := A", "Q", "0001001"),
        ("SR", "S1 := A, R := B", "Q1", "0111011"),
        ("RS", "S := A, R1 := B", "Q1", "0100011"),
    ],
)
def test_edges_and_bistables(type, call, output, expected):
    assert history(block(type, call), f"It.{output}", A="0110010", B="0010100") == expected


@pytest.mark.parametrize("dialect", ["standard", "openplc"])
def test_integral_adds_its_input_each_second_and_resets(dialect):
    plc = block("INTEGRAL", "RUN := TRUE, R1 := A, XIN := 2, X0 := 9, CYCLE := T#10ms", dialect)
    plc.run(1.5)
    assert plc["It.XOUT"] == pytest.approx(3, rel=1e-5)
    assert history(plc, "It.XOUT", A="1") == "9"


def test_ramp_goes_in_a_straight_line_and_then_holds():
    plc = block("RAMP", "RUN := A, X0 := 1, X1 := 9, TR := T#4s, CYCLE := T#1s")
    assert history(plc, "It.XOUT", A="01111110") == "11357991"


def test_a_timer_drawn_twice_runs_twice_and_gets_a_warning():
    ladder = Ladder("Timer : TON; Off : BOOL := FALSE")
    for power in (ladder.rail, ladder.contact("Off", ladder.rail)):
        ladder.block("TON", {"IN": power, "PT": "T#20ms"}, "Q", "Timer")
    plc = scanned(ladder.save(), 10)
    assert not plc["Timer.Q"]
    assert [each.code.name for each in plc.warnings] == ["CALLED_TWICE"]


def test_the_period_holds_where_a_32_bit_microsecond_clock_would_wrap(engine):
    plc = block("TON", "IN := A, PT := T#50ms", engine=engine)
    plc[CLOCK] = (2**32 - 30_000) / 1000
    assert history(plc, "It.Q", A="1111111") == "0000011"


def test_a_restart_forgets_the_count(engine):
    path = program("A : BOOL; It : CTU;", "It(CU := A);")
    for _ in range(2):
        assert history(plcc.load(path, engine=engine), "It.CV", A="0101") == "0112"


def test_a_pid_brings_a_lagging_process_to_its_set_point():
    call = "AUTO := TRUE, PV := Level, SP := 5, KP := -2, TR := 0.5, TD := 0.01, CYCLE := T#10ms"
    path = program(
        "Level : REAL; It : PID;", f"It({call}); Level := Level + 0.01 * (It.XOUT - Level);"
    )
    assert scanned(path, 1500)["Level"] == pytest.approx(5, abs=1e-3)


def test_a_pid_with_no_reset_time_is_proportional():
    plc = block("PID", "AUTO := TRUE, PV := 1, SP := 3, KP := -2, CYCLE := T#10ms")
    assert history(plc, "It.XOUT", A="00") == "44"
