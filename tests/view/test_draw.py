"""plcc draw."""

import random

import pytest
from click.testing import CliRunner
from lxml import etree

import plcc
from plcc.cli import commands
from plcc.view.ladder.svg import draw
from tests.support import Ladder, needs, program, save
from tests.view.browser import overlaps
from tests.view.serving import EXAMPLES, HOMING, RIG


def texts(path, kind, **options):
    root = etree.fromstring(draw([path], **options))
    return [node.text for node in root.iter("{*}text") if node.get("class") == kind]


def tangle(seed):
    """Contacts, coils and blocks, wired at random, and all at the same position."""
    choose, ladder = random.Random(seed), Ladder()
    for _ in range(12):
        ends = [ladder.rail]
        for _ in range(choose.randint(1, 10)):
            name = "N" + "ame" * choose.randint(0, 7)
            sources = choose.sample(ends, min(len(ends), choose.randint(1, 2)))
            if choose.random() < 0.25:
                end = ladder.block("TON", {"IN": sources, "PT": name}, "Q ET", name, y=0), "Q"
            else:
                add = choose.choice([ladder.contact, ladder.contact, ladder.coil])
                end = add(name, *sources, negated=choose.random() < 0.3, y=0)
            ends.append(end)
        ladder.coil("Out", ends[-1], y=0)
    return ladder.save()


@needs("chromium")
def test_nothing_overlaps_in_the_examples_or_in_tangles_with_no_coordinates(tab, tmp_path):
    sources = [HOMING, RIG, EXAMPLES / "pick_and_place" / "main.lad", *map(tangle, range(6))]
    for number, source in enumerate(sources):
        (svg := tmp_path / f"{number}.svg").write_bytes(draw([source]))
        assert overlaps(tab, svg) == []


@needs("chromium")
def test_the_check_for_overlaps_notices_names_that_are_too_large(tab, tmp_path):
    (svg := tmp_path / "large.svg").write_bytes(draw([HOMING]).replace(b"11.5px", b"16px"))
    assert any("overlaps" in each for each in overlaps(tab, svg))


def test_the_command_draws_every_rung_with_its_number_and_comment(tmp_path):
    result = CliRunner().invoke(commands, ["draw", str(HOMING), "-o", str(tmp_path / "a.svg")])
    assert result.exit_code == 0
    assert (tmp_path / "a.svg").read_bytes() == draw([HOMING])
    assert texts(HOMING, "number") == list("123456789")
    assert texts(HOMING, "note")[0] == "The axis is powered from the start."


def test_the_output_cannot_replace_a_source():
    source = tangle(0)
    before = source.read_bytes()
    assert CliRunner().invoke(commands, ["draw", str(source), "-o", str(source)]).exit_code == 2
    assert source.read_bytes() == before


def test_one_pou_can_be_chosen():
    assert texts(RIG, "title", pou="follower") == ["Follower"]


def test_markup_and_control_characters_in_a_comment_stay_text():
    source = save("(* </text><script>alert(1)</script>\x01& *)\n|--| A |--( B )\n", ".lad")
    assert texts(source, "note") == ["</text><script>alert(1)</script> &"]


def test_codesys_comments_stay_with_their_networks():
    ladder = Ladder("A, B : BOOL")
    for name in "AB":
        ladder.add("comment", f"<content><xhtml>About {name}</xhtml></content>", y=0)
        ladder.add("vendorElement", "<alternativeText>networktitle</alternativeText>", y=0)
        ladder.coil(name, ladder.rail, y=0)
    header = '<fileHeader productName="CODESYS"/><types>'
    root = etree.fromstring(draw([save(ladder.xml().replace("<types>", header), ".xml")]))
    rungs = [[node.text for node in rung.iter("{*}text")] for rung in root.iter("{*}g")]
    assert rungs == [["About A", "1", "A"], ["About B", "2", "B"]]


def test_a_wire_that_runs_back_through_a_contact_is_drawn_by_a_connector():
    ladder = Ladder("A : BOOL; T : TON")
    timer = ladder.block("TON", {"IN": len(ladder.elements) + 3, "PT": "T#1s"}, "Q", "T")
    ladder.contact("A", (timer, "Q"))
    assert texts(ladder.save(), "name").count("Back1") == 2


def test_an_element_that_does_nothing_is_named_in_a_note():
    ladder = Ladder("A, B : BOOL")
    ladder.coil("A", ladder.rail)
    ladder.contact("B")
    assert texts(ladder.save(), "note") == ["Not drawn, as it does nothing: contact B"]


def test_a_project_with_no_diagram_is_refused():
    with pytest.raises(plcc.PlccError, match="no ladder or block diagram"):
        draw([program("A : BOOL;", "A := TRUE;", suffix=".lad")])
