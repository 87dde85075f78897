"""Probes change nothing, and what is said from their records is what the rungs did."""

import re

from hypothesis import given, settings
from hypothesis import strategies as st

from plcc.runtime.plc import Plc
from plcc.runtime.power_flow import live_diagrams
from plcc.testing.rungs import Explainer
from plcc.toolchain import open_project
from tests.ladder.test_power_flow import INPUTS, RAIL, assert_flows_alike, draw_ladder, networks
from tests.support import Ladder, save


class Probed(Plc):
    def __init__(self, *paths, engine="fast"):
        project = open_project(paths, probed=True)
        super().__init__(project, engine)
        self.diagrams = live_diagrams(project, self.engine.memory)

    def after(self, **values):
        for name, value in values.items():
            self[name] = value
        self.scan()
        return self

    def why(self, name):
        lines = Explainer(self, self.diagrams).explain(name)
        return [re.sub(r" \(\w+\.xml:\d+\)", "", line) for line in lines]


@settings(max_examples=60)
@given(networks(), st.randoms(use_true_random=False))
def test_any_network_behaves_the_same_with_probes(parts, random):
    assert_flows_alike(Probed(draw_ladder(parts, random).save()), parts, random)


def reaches_the_last_coil(parts, closed):
    power = {RAIL: True}
    for index, part in enumerate(parts):
        power[index] = any(map(power.get, part.sources)) and (part.is_coil or index in closed)
    return power[len(parts) - 1]


@settings(max_examples=100)
@given(networks(), st.randoms(use_true_random=False))
def test_the_contacts_that_are_named_decide_the_coil(parts, random):
    plc, before = Probed(draw_ladder(parts, random).save()), dict.fromkeys(INPUTS, False)
    (live,) = plc.diagrams
    (last,) = (element for element in live.diagram.places if element.text == "Last")
    for _ in range(8):
        now = {name: random.random() < 0.5 for name in INPUTS}
        plc.after(**now)
        closed = set()
        for index, part in enumerate(parts):
            level, was = now.get(part.variable), before.get(part.variable)
            styles = {
                "negated": not level,
                "rising": level and not was,
                "falling": was and not level,
            }
            closed |= {index} if styles.get(part.style, level) else set()
        named = {int(port.element.id) - 2 for port in live.deciders(last.inputs[0])}
        if plc["Last"]:
            assert named <= closed and reaches_the_last_coil(parts, named)
        else:
            assert not named & closed and reaches_the_last_coil(parts, named | closed)
        before = now


def test_probes_work_on_the_chip_and_are_absent_unless_asked_for():
    ladder = Ladder("A, Y : BOOL")
    ladder.coil("Y", ladder.contact("A", ladder.rail))
    plc = Probed(path := ladder.save(), engine="arm").after(A=True)
    assert plc.why("Y")[1] == "  through contact A, which read TRUE"
    plain = open_project([path]).program
    assert plain.image == bytes(8) and len(plain.words) < len(plc.program.words)


def test_a_contact_is_reported_as_it_was_read_although_a_later_rung_changed_it():
    ladder = Ladder("Busy, Go : BOOL")
    ladder.coil("Busy", ladder.rail, storage="set")
    ladder.coil("Go", ladder.contact("Busy", ladder.rail, negated=True))
    ladder.coil("Busy", ladder.rail, storage="reset")
    plc = Probed(ladder.save()).after()
    assert not plc["Busy"]
    assert plc.why("Go") == [
        "Main rung 2: coil Go never had power",
        "  blocked by negated contact Busy, which read TRUE (never closed)",
        "    Main rung 1: set coil Busy always had power; the TRUE that it wrote was overwritten",
        "    Main rung 3: reset coil Busy always had power",
    ]


def test_an_open_contact_that_closed_ones_bypass_is_not_blamed():
    ladder = Ladder("A, B, C, D, Y : BOOL")
    a = ladder.contact("A", ladder.rail)
    ladder.coil("Y", ladder.contact("C", ladder.contact("B", a)), ladder.contact("D", a))
    plc = Probed(ladder.save()).after(A=True, D=True).after(A=False)
    assert plc.why("Y") == [
        "Main rung 1: coil Y had no power (last on at 0 s)",
        "  blocked by contact A, which read FALSE (last closed at 0 s)",
    ]


def test_a_rung_that_is_jumped_over_says_when_it_last_ran():
    ladder = Ladder("Skip, A, Y : BOOL")
    ladder.wired("return", ladder.contact("Skip", ladder.rail))
    ladder.coil("Y", ladder.contact("A", ladder.rail))
    plc = Probed(ladder.save()).after(Skip=True)
    assert plc.why("Y") == ["Main rung 2: coil Y never ran"]
    assert plc.after(Skip=False).after(Skip=True, A=True).why("Y") == [
        "Main rung 2: coil Y, which last ran at 0.01 s, never had power",
        "  blocked by contact A, which read FALSE (never closed)",
    ]


def test_a_timer_is_followed_to_its_input():
    ladder = Ladder("A, Y : BOOL; Delay : TON")
    timer = ladder.block(
        "TON", {"IN": ladder.contact("A", ladder.rail), "PT": "T#1s"}, "Q", "Delay"
    )
    ladder.coil("Y", (timer, "Q"))
    assert Probed(ladder.save()).after().after(A=True).after().why("Y") == [
        "Main rung 1: coil Y never had power",
        "  blocked by output Q of block Delay (TON)",
        "    Main rung 1: block Delay (TON) ran; now ET = T#10ms",
        "      its input IN had power (last off at 0 s)",
        "        through contact A, which read TRUE",
    ]


def test_a_number_is_followed_to_the_contact_that_enables_its_block():
    ladder = Ladder("A : BOOL; N : INT")
    move = ladder.block("MOVE", {"EN": ladder.contact("A", ladder.rail), "IN": "7"}, "ENO OUT")
    ladder.write("N", (move, "OUT"))
    assert Probed(ladder.save()).after().why("N") == [
        "Main rung 1: box N is wired to block MOVE",
        "  Main rung 1: block MOVE was not enabled",
        "    its input EN never had power",
        "      blocked by contact A, which read FALSE (never closed)",
    ]


def test_each_instance_of_a_block_has_its_own_records():
    pump = Ladder("", "Pump", "functionBlock", inputVars="A, B : BOOL", outputVars="Run : BOOL")
    pump.coil("Run", pump.contact("B", pump.contact("A", pump.rail)))
    library = re.sub("<instances>.*</instances>", "", pump.xml())
    main = """PROGRAM Main VAR Pumps : ARRAY[1..2] OF Pump; N : INT; END_VAR
        Pumps[1](A := TRUE); Pumps[2](B := TRUE); END_PROGRAM"""
    plc = Probed(save(main, ".st"), save(library, ".xml")).after()
    for number, blocker in ((1, "B"), (2, "A")):
        assert plc.why(f"Pumps[{number}].Run") == [
            f"Pump rung 1 in Main.Pumps[{number}]: coil Run never had power",
            f"  blocked by contact {blocker}, which read FALSE (never closed)",
        ]
    assert plc.why("N") == ["no coil or block in a diagram names it"]


def test_a_function_keeps_its_records_from_call_to_call():
    invert = Ladder("", "Invert", "function", inputVars="A : BOOL", outputVars="Y : BOOL")
    invert.coil("Y", invert.contact("A", invert.rail, negated=True))
    main = Ladder("In, Out : BOOL")
    main.coil("Out", (main.block("Invert", {"A": "In"}, "Y"), "Y"))
    plc = Probed(main.save(invert)).after(In=False).after(In=True).after()
    (live,) = (each for each in plc.diagrams if not each.instance)
    (contact,) = (element for element in live.diagram.places if element.text == "A")
    assert live.closed(contact) == (3, 1, False) and not plc["Out"]


def test_bits_of_one_word_are_told_apart():
    ladder = Ladder("A, B, Y : BOOL; Flags : INT")
    ladder.coil("Flags.0", ladder.contact("A", ladder.rail))
    ladder.coil("Flags.9", ladder.contact("B", ladder.rail))
    ladder.coil("Y", ladder.contact("Flags.9", ladder.rail))
    assert Probed(ladder.save()).after(A=True).why("Y")[2:] == [
        "    Main rung 2: coil Flags.9 never had power",
        "      blocked by contact B, which read FALSE (never closed)",
    ]


def test_a_long_rung_is_cut_short():
    ladder = Ladder("A, Y : BOOL")
    end = ladder.rail
    for _ in range(1200):
        end = ladder.contact("A", end)
    ladder.coil("Y", end)
    assert Probed(ladder.save()).after().why("Y")[-1] == "  and 1194 more"
