"""What the live ladder shows, with probes and without."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import plcc
from plcc.frontend.ladder.diagram import Shape
from plcc.frontend.ladder.maze import Port
from plcc.view.ladder.book import Book
from plcc.view.ladder.marks import Held
from plcc.view.variables import Variables, shown, typed_value
from tests.support import Ladder, program
from tests.view.serving import simulated


class Screen:
    def __init__(self, path, has_probes):
        self.plc, probed = simulated(path)
        self.plc = self.plc if has_probes else plcc.load(path)
        self.book = Book(self.plc, probed, Variables(self.plc.program))

    def shows(self, instance=0):
        """Whether each rung runs, and the state of each signal."""
        rungs = self.book.rungs(instance, range(100))
        values = self.plc.read(name for rung in rungs.values() for name in rung.names)
        states = self.book.states(rungs, values, self.plc.running)
        signals = {
            signal: state
            for number, rung in rungs.items()
            for signal, state in zip(rung.signals, states[number][1], strict=True)
        }
        return [runs for runs, _ in states.values()], signals

    def coil_power(self, instance=0):
        ports = {k: v for k, v in self.shows(instance)[1].items() if isinstance(k, Port)}
        return {k.element.text: v for k, v in ports.items() if k.element.shape is Shape.COIL}


both_ways = pytest.mark.parametrize("has_probes", [True, False], ids=["probes", "variables"])

contacts = st.tuples(
    st.sampled_from("ABCD"), st.booleans(), st.sets(st.integers(0, 7), min_size=1, max_size=3)
)


@both_ways
@settings(max_examples=15)
@given(st.lists(contacts, min_size=1, max_size=8))
def test_the_power_that_reaches_a_coil_is_what_the_plc_stored(has_probes, network):
    ladder = Ladder("A, B, C, D, Out : BOOL")
    ends = [ladder.rail]
    for name, negated, sources in network:
        ends.append(ladder.contact(name, *{ends[n % len(ends)] for n in sources}, negated=negated))
    ladder.coil("Out", ends[-1])
    screen = Screen(ladder.save(), has_probes)
    for levels in range(16):
        screen.plc.update({name: bool(levels >> n & 1) for n, name in enumerate("ABCD")})
        screen.plc.scan()
        assert screen.coil_power() == {"Out": screen.plc["Out"]}


def test_with_probes_a_contact_is_as_its_rung_saw_it_though_a_later_rung_changes_it():
    ladder = Ladder("Seen : BOOL; Flag : BOOL := TRUE")
    ladder.coil("Seen", ladder.contact("Flag", ladder.rail))
    ladder.coil("Flag", ladder.rail, storage="reset")
    screen = Screen(ladder.save(), has_probes=True)
    screen.plc.scan()
    assert screen.coil_power()["Seen"] is True and not screen.plc["Flag"]


def test_a_rung_that_a_jump_skips_is_shown_not_to_run():
    ladder = Ladder("Skip, Out : BOOL")
    ladder.wired("jump", ladder.contact("Skip", ladder.rail), label="End")
    ladder.coil("Out", ladder.rail)
    ladder.add("label", label="End")
    screen = Screen(ladder.save(), has_probes=True)
    for skip in (False, True):
        screen.plc["Skip"] = skip
        screen.plc.scan()
        assert screen.shows()[0][:2] == [True, not skip]
        assert screen.coil_power() == {"Out": not skip}


def test_without_probes_a_comparison_is_unknown_unless_an_open_contact_decides():
    ladder = Ladder("Gate, Out : BOOL; Level : INT")
    greater = ladder.block("GT", {"IN1": "Level", "IN2": "5"})
    ladder.coil("Out", ladder.contact("Gate", greater))
    screen = Screen(ladder.save(), has_probes=False)
    for gate, power in ((False, False), (True, None)):
        screen.plc["Gate"] = gate
        screen.plc.scan()
        assert screen.coil_power() == {"Out": power}


@both_ways
def test_power_passes_through_a_connector(has_probes):
    ladder = Ladder("In, Out : BOOL")
    ladder.coil("Out", ladder.add("continuation", name="Far"))
    ladder.wired("connector", ladder.contact("In", ladder.rail), name="Far")
    screen = Screen(ladder.save(), has_probes)
    for level in (True, False):
        screen.plc["In"] = level
        screen.plc.scan()
        assert screen.coil_power() == {"Out": level}


@both_ways
def test_each_instance_of_a_block_has_its_own_power_and_timer(has_probes):
    pump = Ladder(
        "Wait : TON", "Pump", "functionBlock", inputVars="Run : BOOL", outputVars="On : BOOL"
    )
    pump.coil("On", (pump.block("TON", {"IN": "Run", "PT": "T#20ms"}, "Q", "Wait"), "Q"))
    main = Ladder("First, Second : Pump")
    main.block("Pump", {"Run": "FALSE"}, "On", "First")
    main.block("Pump", {"Run": "TRUE"}, "On", "Second")
    screen = Screen(main.save(pump), has_probes)
    screen.plc.scan(5)
    titles = [each["title"] for each in screen.book.describe()["instances"]]
    assert titles == ["Main", "Main.First : Pump", "Main.Second : Pump"]
    for instance, power, elapsed in ((1, False, "0ms"), (2, True, "20ms")):
        held = {
            k.pin.name: v
            for k, v in screen.shows(instance)[1].items()
            if isinstance(k, Held) and k.pin
        }
        assert (screen.coil_power(instance), held["ET"]) == ({"On": power}, elapsed)


@pytest.mark.parametrize(
    ("type", "typed", "text"),
    [
        ("TIME", "T#1m30s", "90.00s"),
        ("TIME", "250", "250ms"),
        ("WORD", "16#ff", "16#00FF"),
        ("REAL", " 1,5 ", "1.500"),
        ("LREAL", "1e-7", "1e-07"),
        ("LINT", "-123456789012", "-1.23e+11"),
        ("STRING", "a long sentence", "'a long …"),
        ("BOOL", "true", True),
    ],
)
def test_a_typed_value_is_shown_in_the_room_that_a_rung_has(type, typed, text):
    plc = plcc.load(program(f"V : {type};", ""))
    cell = plc.program.cell("V")
    plc["V"] = typed_value(cell, typed)
    assert shown(cell, plc["V"], room=9) == text


def test_a_programs_located_variable_is_not_taken_for_a_global_of_the_same_name():
    before = "VAR_GLOBAL Lamp : BOOL; END_VAR"
    source = program(
        "Lamp AT %QX0.0 : BOOL := TRUE; Out : BOOL;", "|--| Lamp |--( Out )", before, ".lad"
    )
    screen = Screen(source, has_probes=False)
    screen.plc.scan()
    assert screen.coil_power() == {"Out": True}
