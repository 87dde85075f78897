"""Bad files get a coded error that names the place."""

import pytest

from tests.support import Ladder, error, errors, save, scanned


def second_rung(draw):
    ladder = Ladder("A, Y : BOOL; N : INT; Timer : TON")
    ladder.coil("A", ladder.rail)
    draw(ladder)
    return ladder.save()


@pytest.mark.parametrize(
    ("draw", "code", "said"),
    [
        (lambda d: d.coil("Y", d.contact("A")), "UNFED_CONTACT", "contact A"),
        (lambda d: d.block("ADDD", {"IN1": "N"}), "UNKNOWN_BLOCK", "did you mean ADD"),
        (lambda d: d.block("TON", {"INN": d.rail}, "Q", "Timer"), "UNKNOWN_PIN", "mean IN?"),
        (lambda d: d.block("TOF", {"IN": d.rail}, "Q", "Timer"), "TYPE", "drawn as TOF"),
        (lambda d: d.block("TON", {"IN": d.rail}, "Q"), "TYPE", "needs an instance"),
        (lambda d: d.coil("Y", d.contact("Nope", d.rail)), "UNKNOWN_NAME", "Nope"),
        (lambda d: d.coil("Y", d.contact("N", d.rail)), "TYPE", "expected BOOL"),
        (lambda d: d.coil("N", d.rail), "TYPE", "expected INT"),
        (lambda d: d.coil("", d.rail), "UNKNOWN_NAME", "names no variable"),
        (lambda d: d.coil("TRUE", d.rail), "READ_ONLY", "constant"),
        (lambda d: d.coil("Timer.Q", d.rail), "READ_ONLY", "Timer.Q"),
        (lambda d: d.coil("Y", d.coil("Y"), negated=True), "WIRE", "nothing feeds the coil"),
        (lambda d: d.coil("Y", 99), "WIRE", "99"),
        (lambda d: d.coil("Y", d.contact("A", d.rail, 4), d.contact("A", 3)), "WIRE", "circle"),
        (lambda d: d.wired("jump", d.rail, label="Away"), "UNKNOWN_NAME", "Away"),
        (lambda d: d.write("N", d.read("40000")), "RANGE", "-32768 to 32767"),
        (lambda d: d.write("N", d.read("N +")), "SYNTAX", "N +"),
    ],
)
def test_a_bad_rung_is_named(draw, code, said):
    found = error(second_rung(draw))
    assert (found.code.name, found.place.pou, found.place.rung) == (code, "Main", 2)
    assert said in str(found)


def test_one_run_lists_the_errors_of_every_rung():
    ladder = Ladder("Y : BOOL")
    for name in ("A", "B", "C"):
        ladder.coil("Y", ladder.contact(name, ladder.rail), storage="set")
    assert [each.place.rung for each in errors(ladder.save())] == [1, 2, 3]


def lamp():
    ladder = Ladder("Y : BOOL")
    ladder.coil("Y", ladder.rail)
    return ladder.xml()


@pytest.mark.parametrize(
    "damage",
    [
        lambda xml: "",
        lambda xml: xml[:-40],
        lambda xml: xml.replace("</coil>", "</contact>"),
        lambda xml: xml.replace("project", "html"),
        lambda xml: xml.replace('localId="2"', 'localId="2" negated="maybe"'),
        lambda xml: xml.replace('y="20"', 'y="high"'),
        lambda xml: xml.replace("\n", '<!DOCTYPE p [<!ENTITY y "Y">]>', 1).replace(">Y<", ">&y;<"),
    ],
)
def test_malformed_xml_is_refused_with_its_line(damage):
    found = error(save(damage(lamp()), ".xml"))
    assert found.code.name == "XML"
    assert found.place.line


@pytest.mark.parametrize("namespace", ["tc6_0200", "tc6_0201", "tc6.xsd"])
def test_faults_in_metadata_are_tolerated(namespace):
    junk = '<fileHeader creationDateTime="yesterday"/><xhtml:p>undeclared prefix</xhtml:p><types>'
    xml = lamp().replace("tc6_0201", namespace).replace("<types>", junk)
    assert scanned(save("\ufeff" + xml.replace("\n", "\r\n"), ".xml"))["Y"]


def test_a_cfc_body_behind_an_empty_st_body_is_refused():
    cfc = '<ST/><addData><data name="http://www.3s-software.com/plcopenxml/cfc"/></addData>'
    xml = lamp()
    found = error(save(xml[: xml.index("<LD>")] + cfc + xml[xml.index("</body>") :], ".xml"))
    assert "CFC is not supported" in found.cause


def test_a_line_break_in_xhtml_ends_a_comment():
    text = "<ST><xhtml>Y := FALSE; // for now<br/>Y := TRUE;</xhtml></ST>"
    xml = lamp()
    assert scanned(save(xml[: xml.index("<LD>")] + text + xml[xml.index("</body>") :], ".xml"))["Y"]
