"""Sequential function charts. A scan is 10 ms."""

import pytest

import plcc
from tests.support import Ladder, error, history, program, save

TWO_STEPS = """
    INITIAL_STEP Idle: {idle} END_STEP
    TRANSITION FROM Idle TO Busy := Go; END_TRANSITION
    STEP Busy: {busy} END_STEP
    TRANSITION FROM Busy TO Idle := NOT Go; END_TRANSITION
    ACTION Count: N := N + 1; END_ACTION
"""


def two_steps(busy, idle="", **options):
    chart = TWO_STEPS.format(busy=busy, idle=idle)
    return plcc.load(program("Go, Lamp : BOOL; N : INT;", chart), **options)


@pytest.mark.parametrize("dialect", ["standard", "openplc"])
@pytest.mark.parametrize(
    ("qualifier", "long", "short"),
    [
        ("", "0111110000", "0110000000"),
        ("N", "0111110000", "0110000000"),
        ("S", "0111111111", "0111111111"),
        ("P", "0100000000", "0100000000"),
        ("P1", "0100000000", "0100000000"),
        ("P0", "0000001000", "0001000000"),
        ("L, T#30ms", "0111000000", "0110000000"),
        ("D, T#30ms", "0000110000", "0000000000"),
        ("SD, T#30ms", "0000111111", "0000111111"),
        ("DS, T#30ms", "0000111111", "0000000000"),
        ("SL, T#30ms", "0111000000", "0111000000"),
    ],
)
def test_each_qualifier_on_a_long_and_a_short_step(qualifier, long, short, dialect):
    for go, expected in [("0111110000", long), ("0110000000", short)]:
        plc = two_steps(f"Lamp({qualifier}); Count({qualifier});", dialect=dialect)
        assert history(plc, "Lamp", Go=go) == expected
        assert plc["N"] == expected.count("1")


@pytest.mark.parametrize("stored", ["S", "SD, T#10ms", "DS, T#10ms", "SL, T#1s"])
def test_r_ends_a_stored_action(stored, engine):
    plc = two_steps(f"Lamp({stored});", "Lamp(R);", engine=engine)
    assert history(plc, "Lamp", Go="011100")[2:] == "1100"


def test_an_action_in_two_steps_stays_on_between_them():
    assert history(two_steps("Lamp(N);", "Lamp(N);"), "Lamp", Go="01010") == "11111"


def test_a_steps_time_counts_while_it_is_active_and_then_holds():
    plc = two_steps("")
    history(plc, "Busy.X", Go="0111100")
    assert (plc["Busy.X"], plc["Busy.T"]) == (False, 40)


def test_codesys_acts_before_it_tests_and_runs_an_action_once_more():
    plc = two_steps("Lamp(N); Count(N);", dialect="codesys")
    assert history(plc, "Lamp", Go="0110000") == "0011000"
    assert plc["N"] == 3


BRANCHES = """
    INITIAL_STEP Start: END_STEP STEP Left: END_STEP STEP Right: END_STEP
    TRANSITION {first} FROM Start TO Left := TRUE; END_TRANSITION
    TRANSITION {second} FROM Start TO Right := TRUE; END_TRANSITION
"""


@pytest.mark.parametrize(
    ("dialect", "first", "second", "taken"),
    [
        ("standard", "", "", (True, False)),
        ("openplc", "", "", (True, True)),
        ("openplc", "(PRIORITY := 2)", "(PRIORITY := 1)", (False, True)),
    ],
)
def test_which_of_two_true_branches_is_taken(dialect, first, second, taken):
    plc = plcc.load(program("", BRANCHES.format(first=first, second=second)), dialect=dialect)
    plc.scan(2)
    assert (plc["Left.X"], plc["Right.X"]) == taken


def test_simultaneous_branches_start_together_and_wait_for_each_other(engine):
    chart = """
        INITIAL_STEP Start: END_STEP STEP Fill: END_STEP STEP Heat: END_STEP
        STEP Full: END_STEP STEP Done: Lamp(N); END_STEP
        TRANSITION FROM Start TO (Fill, Heat) := TRUE; END_TRANSITION
        TRANSITION FROM Fill TO Full := Level; END_TRANSITION
        TRANSITION FROM (Full, Heat) TO Done := Heat.T >= T#20ms; END_TRANSITION
    """
    plc = plcc.load(program("Level, Lamp : BOOL;", chart), engine=engine)
    assert history(plc, "Lamp", Level="0000100") == "0000011"


@pytest.mark.parametrize(
    ("chart", "code"),
    [
        ("STEP A: END_STEP", "CHART"),
        ("INITIAL_STEP Lamp: END_STEP", "DUPLICATE"),
        ("INITIAL_STEP A: Lamp(X); END_STEP", "CHART"),
        ("INITIAL_STEP A: Lamp(D); END_STEP", "CHART"),
        ("INITIAL_STEP A: Lmap(N); END_STEP", "UNKNOWN_NAME"),
        ("INITIAL_STEP A: END_STEP TRANSITION FROM A TO B := TRUE; END_TRANSITION", "CHART"),
        ("INITIAL_STEP A: END_STEP TRANSITION FROM A TO A := 5; END_TRANSITION", "RANGE"),
    ],
)
def test_a_bad_chart_gets_one_error(chart, code):
    assert error(program("Lamp : BOOL;", chart)).code.name == code


def after(id, tag, above, content="", attributes=""):
    wire = f'<connectionPointIn><connection refLocalId="{above}"/></connectionPointIn>' * bool(
        above
    )
    return f'<{tag} localId="{id}" {attributes}>{wire}{content}</{tag}>'


def test_a_rung_calls_a_chart_with_a_drawn_condition_an_inline_action_and_a_jump():
    chart = Ladder(
        "Wait : TON", "Blink", "functionBlock", inputVars="Go : BOOL", outputVars="N : INT"
    )
    waited = chart.block("TON", {"IN": "Go", "PT": "T#20ms"}, "Q", "Wait")
    drawn = f'<connection refLocalId="{waited}" formalParameter="Q"/>'
    action = '<action qualifier="P"><inline><ST>N := N + 1;</ST></inline></action>'
    chart.elements += [
        after(50, "step", 0, "", 'name="Idle" initialStep="true"'),
        after(
            51,
            "transition",
            50,
            f"<condition><connectionPointIn>{drawn}</connectionPointIn></condition>",
        ),
        after(52, "step", 51, "", 'name="Busy"'),
        after(53, "actionBlock", 52, action),
        after(
            54, "transition", 52, '<condition><inline name=""><ST>NOT Go</ST></inline></condition>'
        ),
        after(55, "jumpStep", 54, "", 'targetName="Idle"'),
    ]
    ladder = Ladder("Go : BOOL; Times : INT; Lamp : Blink")
    ladder.write(
        "Times",
        (ladder.block("Blink", {"Go": ladder.contact("Go", ladder.rail)}, "N", "Lamp"), "N"),
    )
    xml = ladder.xml(chart).replace(chart.pou(), chart.pou().replace("LD>", "SFC>"))
    plc = plcc.load(save(xml, ".xml"))
    assert history(plc, "Times", Go="11111001111") == "00011111112"


def test_an_initial_step_acts_although_its_transition_is_true_at_once():
    chart = """INITIAL_STEP A: Lamp(S); END_STEP STEP B: END_STEP
        TRANSITION FROM A TO B := TRUE; END_TRANSITION"""
    assert history(plcc.load(program("Lamp, Go : BOOL;", chart)), "Lamp", Go="000") == "111"


def test_a_time_limit_does_not_end_an_action_that_is_also_stored():
    assert history(two_steps("Lamp(SL, T#20ms);", "Lamp(S);"), "Lamp", Go="011111") == "111111"


@pytest.mark.parametrize(
    "part",
    [
        after(51, "actionBlock", 0),
        after(51, "step", 50, "", 'name="Next"'),
        after(51, "jumpStep", 50, "", 'targetName="Idle"'),
        after(50, "step", 0, "", 'name="Twin"'),
    ],
)
def test_a_part_that_is_loose_or_out_of_place_is_refused(part):
    chart = Ladder()
    chart.elements = [after(50, "step", 0, "", 'name="Idle" initialStep="true"'), part]
    assert error(save(chart.xml().replace("LD>", "SFC>"), ".xml")).code.name == "XML"


@pytest.mark.parametrize(
    ("source", "code"),
    [
        (lambda chart: 99, "WIRE"),
        (lambda chart: chart.contact("Go"), "UNFED_CONTACT"),
        (lambda chart: chart.block("ADD", {"IN1": "N", "IN2": "1"}), "TYPE"),
    ],
)
def test_a_badly_drawn_condition_is_reported_with_no_generated_name(source, code):
    chart = Ladder("Go : BOOL; N : INT")
    wire = f'<connectionPointIn><connection refLocalId="{source(chart)}"/></connectionPointIn>'
    chart.elements += [
        after(50, "step", 0, "", 'name="Idle" initialStep="true"'),
        after(51, "transition", 50, f"<condition>{wire}</condition>"),
        after(52, "step", 51, "", 'name="Busy"'),
    ]
    found = error(save(chart.xml().replace("LD>", "SFC>"), ".xml"))
    assert found.code.name == code
    assert "transition's condition" in str(found) and "_Chart" not in str(found)
