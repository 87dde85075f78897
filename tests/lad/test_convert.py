"""Conversion keeps behaviour, declarations and comments, or says what it cannot keep."""

from itertools import combinations, pairwise
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree

import plcc
from plcc.frontend.drawing.convert import convert
from plcc.frontend.project import compile_project
from tests.lad.tools import SCHEMA, assert_logic, converted, lad, schema
from tests.ladder.test_power_flow import assert_flows_alike, draw_ladder, networks
from tests.support import Ladder, history, save, scanned

HOMING = Path(__file__).parents[2] / "examples/homing"
NAMES = "ABCDEF"

PROJECT = """\
{attribute 'dialect' := 'standard'}

TYPE
    Mode   : (Off, Slow := 5, Fast);  // how to run
    Level  : INT(-5..100);
    Recipe : STRUCT
        Mask  : WORD := 16#00FF;  // which valves
        Times : ARRAY[1..3] OF TIME := [T#1m30s, 2(T#250ms)];
        Title : STRING[12] := 'it$'s (* so';
    END_STRUCT;
END_TYPE

// Doubles.
FUNCTION Twice : INT
VAR_INPUT
    N : INT;
END_VAR
Twice := N * 2; (* exactly *)
END_FUNCTION

PROGRAM Mixer
VAR
    Go AT %IX0.0 : BOOL;  // green button
    Now          : Recipe := (Mask := 2#101);
    Count        : INT := -(1 + 2) * 3;
END_VAR

// Two lines
// of comment.
|             +----------+
|             |  Twice   |
|--| Go |-----|EN     ENO|
|             |          |
|     Count---|N    Twice|---Count
|             +----------+

END_PROGRAM

CONFIGURATION Plant
    VAR_GLOBAL CONSTANT
        Top : REAL := 1.5E-3;
    END_VAR
    RESOURCE Cpu ON PLC
        TASK Quick(INTERVAL := T#20ms, PRIORITY := 3);  // the only one
        PROGRAM One WITH Quick : Mixer;
    END_RESOURCE
END_CONFIGURATION
"""


def without_spacing(text):
    return text.replace(" ", "").replace("-", "")


def test_a_whole_project_comes_back_with_its_comments_and_spellings():
    back = converted(converted(save(PROJECT, ".lad"))).read_text()
    assert without_spacing(back) == without_spacing(PROJECT)
    assert converted(converted(save(back, ".lad"))).read_text() == back


@pytest.mark.skipif(not SCHEMA, reason="PLCC_TC6_SCHEMA does not name tc6_xml_v201.xsd")
def test_the_xml_is_valid_against_the_tc6_schema():
    assert schema().validate(etree.parse(converted(save(PROJECT, ".lad"))))


@settings(max_examples=60)
@given(networks(), st.randoms(use_true_random=False))
def test_any_network_matches_direct_power_flow_after_a_round_trip(parts, random):
    text = converted(draw_ladder(parts, random).save())
    assert_flows_alike(plcc.load(converted(text)), parts, random)


@st.composite
def tangles(draw):
    """Elements that read what others write, placed anywhere, so that their order matters."""
    ladder = Ladder(f"{', '.join(NAMES)} : BOOL; {', '.join(f'L{n}' for n in range(12))} : SR")
    names, outputs = st.sampled_from(NAMES), [ladder.rail]
    for number in range(draw(st.integers(1, 12))):
        sources = st.lists(st.sampled_from(outputs[-4:]), min_size=1, max_size=3, unique=True)
        at = {"x": draw(st.integers(0, 3)), "y": draw(st.integers(0, 6))}
        other = draw(st.one_of(names, sources))
        match draw(st.sampled_from(["contact"] * 4 + ["coil"] * 3 + ["write", "SR", "XOR"])):
            case "contact":
                style = draw(st.sampled_from([{}, {"negated": True}, {"edge": "rising"}]))
                outputs.append(ladder.contact(draw(names), *draw(sources), **at, **style))
            case "coil":
                style = draw(st.sampled_from([{}, {"negated": True}, {"storage": "set"}]))
                outputs.append(ladder.coil(draw(names), *draw(sources), **at, **style))
            case "write":
                ladder.write(draw(names), *draw(sources), **at)
            case "SR":
                pins = {"S1": draw(sources), "R": other}
                outputs.append((ladder.block("SR", pins, "Q1", f"L{number}", **at), "Q1"))
            case "XOR":
                pins = {"EN": draw(sources), "IN1": draw(names), "IN2": other}
                block = ladder.block("XOR", pins, "ENO OUT", **at)
                outputs += (block, "ENO"), (block, "OUT")
    ladder.coil(draw(names), *outputs[-2:], y=draw(st.integers(0, 6)))
    return ladder


@settings(max_examples=100)
@given(tangles(), st.randoms(use_true_random=False))
def test_any_tangle_keeps_its_order_of_evaluation(ladder, random):
    original = ladder.save()
    text = converted(original)
    plcs = [plcc.load(path) for path in (original, text, converted(text))]
    for _ in range(40):
        values = {name: random.random() < 0.5 for name in NAMES}
        results = []
        for plc in plcs:
            for name, value in values.items():
                plc[name] = value
            plc.scan()
            results.append([plc[name] for name in NAMES])
        assert results[0] == results[1] == results[2]


def assert_tidy(path):
    """No frames overlap, and each wire runs in straight stretches from its input to an output."""

    def point(node, tag):
        return tuple(int(node.find("{*}" + tag).get(axis)) for axis in "xy")

    def terminal(element, node):
        offsets = zip(point(element, "position"), point(node, "relPosition"), strict=True)
        return tuple(map(sum, offsets))

    elements = {each.get("localId"): each for each in etree.parse(path).find(".//{*}LD")}
    frames = [
        (*point(each, "position"), int(each.get("width")), int(each.get("height")))
        for each in elements.values()
    ]
    for (x, y, width, height), (u, v, across, down) in combinations(frames, 2):
        assert x + width <= u or u + across <= x or y + height <= v or v + down <= y
    for element in elements.values():
        for wire in element.iter("{*}connection"):
            points = [(int(each.get("x")), int(each.get("y"))) for each in wire]
            source = elements[wire.get("refLocalId")]
            assert points[0] == terminal(element, wire.getparent())
            assert points[-1] in [terminal(source, p) for p in source.iter("{*}connectionPointOut")]
            assert all(a[0] == b[0] or (a[1] == b[1] and a[0] > b[0]) for a, b in pairwise(points))


@settings(max_examples=60)
@given(tangles())
def test_any_tangle_is_laid_out_with_no_overlap_and_no_loose_wire(ladder):
    assert_tidy(converted(converted(ladder.save())))


def test_the_homing_example_homes_the_same_after_a_round_trip():
    text = converted(HOMING / "ladder.xml")
    assert "// The axis is powered from the start." in text.read_text()
    ends = set()
    for path in (HOMING / "ladder.xml", text, converted(text)):
        plc = plcc.load(path, machine=HOMING / "machine.toml")
        plc.axis("X").place(120.0)
        plc["%IX0.0"] = True
        plc.run_until(lambda plc=plc: plc["Homed"], timeout=20)
        ends.add((plc.time, plc["Position"]))
    assert len(ends) == 1


def test_each_format_keeps_the_dialect_of_the_other():
    text, drawn = lad("|--( Y )"), Ladder("Y : BOOL")
    drawn.coil("Y", drawn.rail)
    for path, dialect in ((text, "standard"), (drawn.save(), "openplc")):
        for each in (converted(path), converted(converted(path))):
            assert compile_project([each])[0].dialect == dialect


def test_tasks_keep_their_order_although_xml_ignores_priorities():
    text = """VAR_GLOBAL N : INT; END_VAR
    PROGRAM Twice VAR_EXTERNAL N : INT; END_VAR N := N * 2; END_PROGRAM
    PROGRAM More VAR_EXTERNAL N : INT; END_VAR N := N + 1; END_PROGRAM
    CONFIGURATION C
    TASK Late(INTERVAL := T#10ms, PRIORITY := 2); TASK Early(INTERVAL := T#10ms, PRIORITY := 1);
    PROGRAM A WITH Late : Twice; PROGRAM B WITH Early : More;
    END_CONFIGURATION"""
    xml = converted(save(text, ".lad"))
    swapped = save(xml.read_text().replace('priority="1"', 'priority="9"'), ".xml")
    assert [scanned(path)["N"] for path in (xml, swapped, converted(swapped))] == [2, 2, 2]


def test_a_wire_that_runs_back_through_a_variable_still_counts():
    ladder = Ladder("N : INT")
    total = ladder.block("ADD", {"IN1": 4, "IN2": "1"})
    assert ladder.write("N", total, tag="inOutVariable") == 4
    assert scanned(converted(converted(converted(ladder.save()))), 3)["N"] == 3


def test_a_wire_that_runs_back_from_a_block_becomes_a_connector():
    ladder = Ladder("A, Y : BOOL; Latch : RS")
    latch = ladder.block("RS", {"S": "A", "R1": (3, "Q1")}, "Q1", "Latch")
    ladder.coil("Y", (latch, "Q1"))
    text = converted(ladder.save())
    assert ">Back1>" in text.read_text()
    for path in (ladder.save(), text, converted(text)):
        assert history(plcc.load(path), "Y", A="11110") == "10100"


def test_an_element_that_does_nothing_is_named_in_a_warning_and_a_comment():
    ladder = Ladder("A, Y : BOOL")
    ladder.contact("A")
    ladder.coil("Y", ladder.rail)
    data, (warning,) = convert(ladder.save(), Path("out.lad"))
    assert "contact A" in warning.cause and b"// Left out, as it did nothing: contact A" in data


def refusal(path):
    with pytest.raises(plcc.PlccError) as failure:
        converted(path)
    return failure.value.diagnostics[-1].cause


def test_what_text_cannot_say_is_refused_by_name():
    ladder = Ladder("A, Y : BOOL")
    ladder.coil("Y", ladder.contact("A", ladder.rail, negated=True, edge="rising"))
    assert "contact A cannot be converted" in refusal(ladder.save())


def test_a_contact_with_no_feed_is_refused_rather_than_wired_to_the_rail():
    ladder = Ladder("A, Y : BOOL")
    ladder.coil("Y", ladder.contact("A"))
    assert "contact A cannot be laid out" in refusal(ladder.save())


def test_wiring_that_would_not_build_is_refused_at_its_place_in_the_original():
    ladder = Ladder("A : BOOL")
    ladder.block("XOR", {"IN1": "A", "IN2": (3, "OUT")})
    original = ladder.save()
    with pytest.raises(plcc.PlccError, match="XOR is read before it runs") as failure:
        converted(original)
    assert failure.value.diagnostics[-1].place.file == str(original)


def test_an_il_body_is_refused_by_name():
    xml = Ladder("Y : BOOL").xml()
    body = xml[xml.index("<LD>") : xml.index("</body>")]
    assert "IL body of Main" in refusal(save(xml.replace(body, "<IL>LD 1\nST Y</IL>"), ".xml"))


def test_an_empty_file_is_refused():
    assert "nothing" in refusal(save("", ".lad"))


def test_a_coils_wire_to_the_right_rail_crosses_a_link_in_its_way():
    drawing = """
|--| A |--+--| B |--| C |--+--X
|         |                |
|         +--( Y )         |
|         |                |
|         +--( D )         +--Z"""
    path = converted(converted(lad(drawing)))
    assert_logic(path, Y=lambda a: a, Z=lambda a, b, c: a and b and c)
