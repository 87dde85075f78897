"""The order in which things happen in a rung, and what each element does."""

import pytest

import plcc
from tests.support import Ladder, history, program, scanned, warnings


@pytest.mark.parametrize("in_series", [False, True])
def test_a_contact_is_read_once_although_a_coil_resets_it(in_series):
    ladder = Ladder("Req : BOOL := TRUE; A, B : BOOL")
    power = ladder.contact("Req", ladder.rail)
    for variable, storage in [("A", "set"), ("Req", "reset"), ("B", "set")]:
        coil = ladder.coil(variable, power, storage=storage)
        power = coil if in_series else power
    plc = scanned(ladder.save())
    assert (plc["A"], plc["Req"], plc["B"]) == (True, False, True)


@pytest.mark.parametrize("first_store_y", [0, 900])
def test_a_result_is_stored_before_the_block_that_it_enables_reads_it(first_store_y):
    ladder = Ladder("N, M : INT")
    add = ladder.block("ADD", {"EN": ladder.rail, "IN1": "2", "IN2": "3"}, "ENO OUT")
    ladder.write("N", (add, "OUT"), y=first_store_y)
    times = ladder.block("MUL", {"EN": (add, "ENO"), "IN1": "N", "IN2": "10"}, "ENO OUT")
    ladder.write("M", (times, "OUT"))
    assert scanned(ladder.save())["M"] == 50


@pytest.mark.parametrize("order", [1, -1])
def test_several_wires_into_one_point_are_an_or(order):
    ladder = Ladder("P : BOOL := TRUE; Q, Y : BOOL")
    ladder.coil("Y", *[ladder.contact(name, ladder.rail) for name in "PQ"][::order])
    assert scanned(ladder.save())["Y"]


def test_a_negated_coil_passes_on_the_power_that_it_got():
    ladder = Ladder("A : BOOL := TRUE; X, Y : BOOL")
    ladder.coil("Y", ladder.coil("X", ladder.contact("A", ladder.rail), negated=True))
    plc = scanned(ladder.save())
    assert (plc["X"], plc["Y"]) == (False, True)


def test_a_closed_contact_in_a_nested_branch_stays_closed():
    ladder = Ladder("A, B, C, Y : BOOL")
    a = ladder.contact("A", ladder.rail)
    ladder.coil("Y", ladder.contact("B", a, negated=True), ladder.contact("C", a))
    assert history(ladder.load(), "Y", A="00001111", B="00110011", C="01010101") == "00001101"


def test_of_two_coils_the_last_wins_and_a_warning_names_both_rungs():
    ladder = Ladder("Y, Seen : BOOL; Off : BOOL := FALSE")
    ladder.coil("Y", ladder.rail)
    ladder.coil("Seen", ladder.contact("Y", ladder.rail))
    ladder.coil("Y", ladder.contact("Off", ladder.rail))
    plc = scanned(ladder.save())
    assert (plc["Seen"], plc["Y"]) == (True, False)
    (warning,) = plc.warnings
    assert (warning.code.name, warning.place.rung) == ("DOUBLE_COIL", 3)
    assert "rung 1" in warning.cause


def test_a_write_is_seen_by_the_next_rung_in_the_same_scan():
    ladder = Ladder("A, M, Y : BOOL")
    ladder.coil("M", ladder.contact("A", ladder.rail))
    ladder.coil("Y", ladder.contact("M", ladder.rail))
    assert history(ladder.load(), "Y", A="0110") == "0110"


def test_an_edge_contact_keeps_watching_while_it_has_no_power():
    ladder = Ladder("Gate, B, Y : BOOL")
    ladder.coil("Y", ladder.contact("B", ladder.contact("Gate", ladder.rail), edge="rising"))
    assert history(ladder.load(), "Y", B="0111110110", Gate="0000111111") == "0000000100"


@pytest.mark.parametrize("coil", ["X", "Y"])
def test_every_edge_contact_has_its_own_memory(coil):
    ladder = Ladder("B, X, Y : BOOL")
    for name in "XY":
        ladder.coil(name, ladder.contact("B", ladder.rail, edge="rising"))
    assert history(ladder.load(), coil, B="01110") == "01000"


def test_no_falling_edge_fires_at_power_up():
    ladder = Ladder("B, Y : BOOL")
    ladder.coil("Y", ladder.contact("B", ladder.rail, edge="falling"))
    assert history(ladder.load(), "Y", B="001100") == "000010"


def test_an_edge_on_a_pin_passes_one_scan_of_power():
    ladder = Ladder("B : BOOL; N : INT")
    pins = {"EN rising": ladder.contact("B", ladder.rail), "IN1": "N", "IN2": "1"}
    ladder.write("N", (ladder.block("ADD", pins, "ENO OUT"), "OUT"))
    assert history(ladder.load(), "N", B="0111011") == "0111122"


def test_a_disabled_function_leaves_its_variable_and_gives_zero_on_its_wires():
    ladder = Ladder("Off, Ran : BOOL; Speed, Sum : INT")
    for value, power in [("100", ladder.rail), ("900", ladder.contact("Off", ladder.rail))]:
        move = ladder.block("MOVE", {"EN": power, "IN": value}, "ENO OUT")
        ladder.write("Speed", (move, "OUT"))
    ladder.write("Ran", (move, "ENO"))
    ladder.write("Sum", ladder.block("ADD", {"IN1": (move, "OUT"), "IN2": "1"}))
    plc = plcc.load(ladder.save())
    plc["Ran"] = True
    plc.scan()
    assert (plc["Speed"], plc["Ran"], plc["Sum"]) == (100, False, 1)


def test_a_block_between_variables_alone_runs():
    ladder = Ladder("D : INT")
    ladder.write("D", ladder.block("SUB", {"IN1": "9", "IN2": "4"}))
    assert scanned(ladder.save())["D"] == 5


def test_a_division_by_zero_drops_eno_and_stores_nothing(engine):
    ladder = Ladder("Divisor : INT; Result : INT := 7; Ok : BOOL")
    divide = ladder.block("DIV", {"EN": ladder.rail, "IN1": "8", "IN2": "Divisor"}, "ENO OUT")
    ladder.write("Result", (divide, "OUT"))
    ladder.coil("Ok", (divide, "ENO"))
    plc = ladder.load(engine=engine)
    assert history(plc, "Result", Divisor="0204") == "7442"
    assert history(plc, "Ok", Divisor="0204") == "0101"


def test_a_division_by_zero_with_no_eno_stops_the_plc_and_names_the_rung(engine):
    ladder = Ladder("Divisor : INT := 1; Result : INT; Motor AT %QX0.0 : BOOL")
    ladder.coil("Motor", ladder.rail)
    ladder.write("Result", ladder.block("DIV", {"IN1": "8", "IN2": "Divisor"}))
    plc = ladder.load(engine=engine)
    plc.scan()
    assert plc["Motor"]
    plc["Divisor"] = 0
    for _ in range(2):
        with pytest.raises(plcc.PlccError, match=r"DIVISION_BY_ZERO.*\n.*POU Main, rung 2"):
            plc.scan()
        assert not plc["Motor"]


@pytest.mark.parametrize(
    ("set_at", "reset_at", "ends"),
    [
        ({"y": 0}, {"y": 0}, False),
        ({"y": 50}, {"y": 20}, True),
        ({"y": 1, "executionOrderId": 2}, {"y": 9, "executionOrderId": 1}, True),
    ],
)
def test_rungs_run_by_execution_order_then_height_then_file_order(set_at, reset_at, ends):
    ladder = Ladder("Y : BOOL")
    ladder.coil("Y", ladder.rail, storage="set", **set_at)
    ladder.coil("Y", ladder.rail, storage="reset", **reset_at)
    assert scanned(ladder.save())["Y"] == ends


def test_a_users_block_in_ladder_keeps_state_for_each_instance(engine):
    latch = Ladder("", "Latch", "functionBlock", inputVars="On : BOOL", outputVars="Q : BOOL")
    latch.coil("Q", latch.contact("On", latch.rail, edge="falling"), storage="set")
    ladder = Ladder("A, B, X, Y : BOOL; First, Second : Latch")
    for button, lamp, instance in [("A", "X", "First"), ("B", "Y", "Second")]:
        block = ladder.block("Latch", {"On": ladder.contact(button, ladder.rail)}, "Q", instance)
        ladder.coil(lamp, (block, "Q"))
    plc = ladder.load(latch, engine=engine)
    assert history(plc, "X", A="0100", B="0011") == "0011"
    assert not plc["Y"]


def test_a_jump_skips_rungs_and_a_return_ends_the_scan():
    ladder = Ladder("Skip, Leave : BOOL; N : INT")
    ladder.write("N", ladder.read("0"))
    ladder.wired("jump", ladder.contact("Skip", ladder.rail), label="Later")
    ladder.write("N", ladder.read("N + 1"))
    ladder.add("label", label="later")
    ladder.wired("return", ladder.contact("Leave", ladder.rail))
    ladder.write("N", ladder.read("N + 2"))
    assert history(ladder.load(), "N", Skip="0101", Leave="0011") == "3210"


def test_a_connector_carries_power_to_its_continuations():
    ladder = Ladder("A, Y : BOOL")
    ladder.coil("Y", ladder.add("continuation", name="Over"))
    ladder.wired("connector", ladder.contact("A", ladder.rail), name="Over")
    assert history(ladder.load(), "Y", A="0110") == "0110"


def test_a_feedback_wire_carries_the_scan_before():
    ladder = Ladder("Y, Tick : BOOL; Pulse : R_TRIG")
    block = len(ladder.elements) + 2
    ladder.block("R_TRIG", {"CLK": ladder.contact("Tick", ladder.rail)}, "Q", "Pulse")
    toggle = ladder.block("XOR", {"IN1": (block, "Q"), "IN2": (block + 1, "OUT")})
    ladder.coil("Y", toggle)
    assert history(ladder.load(), "Y", Tick="0110101") == "0111001"


def test_an_unwired_function_input_takes_its_default_with_a_warning():
    ladder = Ladder("N : INT := 4; M : INT")
    ladder.write("M", ladder.block("SUB", {"IN1": [], "IN2": "N"}))
    assert scanned(ladder.save())["M"] == -4
    assert [each.code.name for each in warnings(ladder.save())] == ["UNWIRED_INPUT"]


def test_an_isolated_contact_and_an_unfed_coil_do_nothing_and_are_reported():
    ladder = Ladder("A : BOOL; Y : BOOL := TRUE")
    ladder.contact("A")
    ladder.coil("Y")
    plc = scanned(ladder.save())
    assert plc["Y"]
    assert [(w.code.name, w.place.rung) for w in plc.warnings] == [("NO_EFFECT", n) for n in (1, 2)]


def through_a_connector(ladder, source):
    ladder.wired("connector", source, name="Over")
    return ladder.add("continuation", name="Over")


def test_a_connector_is_only_a_wire_to_an_in_out_pin_or_from_a_disabled_block():
    bump = Ladder("", "Bump", "functionBlock", inOutVars="X : INT")
    bump.write("X", bump.read("X + 1"))
    ladder = Ladder("N : INT; It : Bump")
    ladder.block("Bump", {"X": through_a_connector(ladder, ladder.read("N"))}, "", "It")
    assert scanned(ladder.save(bump))["N"] == 1
    ladder = Ladder("N : INT := 7")
    move = ladder.block("MOVE", {"EN": "FALSE", "IN": "5"}, "ENO OUT")
    ladder.write("N", through_a_connector(ladder, (move, "OUT")))
    assert scanned(ladder.save())["N"] == 7


@pytest.mark.parametrize(("reader_y", "seen"), [(0, 30), (900, 60)])
def test_a_variable_in_mid_wire_is_written_in_its_own_turn(reader_y, seen):
    ladder = Ladder("N, M : INT")
    middle = len(ladder.elements) + 3
    add = ladder.block("ADD", {"IN1": middle, "IN2": "3"})
    assert ladder.write("N", add, tag="inOutVariable") == middle
    ladder.write("M", ladder.block("MUL", {"IN1": middle, "IN2": "10"}), y=reader_y)
    assert scanned(ladder.save(), 2)["M"] == seen


def test_a_variable_box_that_feeds_coils_is_read_once():
    ladder = Ladder("Req : BOOL := TRUE; B : BOOL")
    box = ladder.read("Req")
    ladder.coil("Req", box, storage="reset")
    ladder.coil("B", box)
    assert scanned(ladder.save())["B"]


def test_a_label_keeps_its_place_among_elements_that_have_an_execution_order():
    ladder = Ladder("Y, Z : BOOL")
    ladder.wired("jump", ladder.rail, label="On", executionOrderId=1)
    ladder.coil("Y", ladder.rail, executionOrderId=2)
    ladder.add("label", label="On")
    ladder.coil("Z", ladder.rail, executionOrderId=3)
    plc = scanned(ladder.save())
    assert (plc["Y"], plc["Z"]) == (False, True)


def test_a_users_block_can_drop_its_eno_and_does_nothing_without_en():
    count = Ladder("", "Count", "functionBlock", outputVars="N : INT")
    count.write("N", count.read("N + 1"))
    count.coil("ENO", count.contact("N < 3", count.rail))
    ladder = Ladder("Go, Fine : BOOL; It : Count")
    block = ladder.block("Count", {"EN": ladder.contact("Go", ladder.rail)}, "ENO N", "It")
    ladder.coil("Fine", (block, "ENO"))
    plc = ladder.load(count)
    assert (history(plc, "Fine", Go="10111"), plc["It.N"]) == ("10100", 4)


def test_a_set_coil_with_no_power_leaves_its_index_unchecked():
    plc = plcc.load(program("I : INT; A : ARRAY[1..2] OF BOOL;", "A[I] S= I > 0 AND I < 3;"))
    assert history(plc, "A[2]", I="0329") == "0011"


def test_an_inputs_index_out_of_range_drops_eno(engine):
    variables = "I, N : INT; Fine : BOOL; A : ARRAY[1..2] OF INT := [5, 6];"
    plc = plcc.load(program(variables, "N := MOVE(IN := A[I + 1], ENO => Fine);"), engine=engine)
    assert (history(plc, "N", I="0121"), history(plc, "Fine", I="12")) == ("5606", "10")
