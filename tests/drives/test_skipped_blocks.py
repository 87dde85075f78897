"""A motion block that is not called cannot see its inputs fall."""

import pytest

import plcc
from tests.motion.rig import PINS, REFERENCE, load
from tests.support import errors, program, warnings

PROGRAM = """
VAR_GLOBAL X : AXIS_REF; END_VAR
PROGRAM Main
VAR Button AT %IX0.0 : BOOL; Block : {block}; END_VAR
|                  Block
|               +----------+
|               | {block:8} |
|--| {power:6} |---|EN        |
|            X--|Axis      |
|               +----------+
END_PROGRAM
"""
JOGGING = """
VAR_GLOBAL X : AXIS_REF; Manual : BOOL := TRUE; END_VAR
PROGRAM Main
VAR power : MC_Power; jog : MC_Jog; END_VAR
power(Axis := X, Enable := TRUE);
IF Manual THEN
  jog(Axis := X, JogForward := power.Status, Velocity := 10.0, Acceleration := 2000.0,
      Deceleration := 2000.0);
END_IF;
END_PROGRAM
PROGRAM Other END_PROGRAM
CONFIGURATION C
TASK Own(INTERVAL := T#{own}ms); PROGRAM M WITH Own : Main;
TASK Beside(INTERVAL := T#{other}ms); PROGRAM O WITH Beside : Other;
END_CONFIGURATION
"""


def drawn(folder, block, power):
    (folder / "machine.toml").write_text(REFERENCE + PINS)
    (path := folder / "main.lad").write_text(PROGRAM.format(block=block, power=power))
    return path


@pytest.mark.parametrize("block", ["MC_Power", "MC_Stop"])
def test_contact_on_en_is_refused_where_skipping_is_unsafe(tmp_path, block):
    found = errors(drawn(tmp_path, block, "Button"))
    assert [(each.code.name, each.place.rung) for each in found] == [("SKIPPED_BLOCK", 1)]


@pytest.mark.parametrize(
    ("block", "power", "codes"),
    [("MC_Jog", "Button", ["SKIPPED_BLOCK"]), ("MC_Power", "TRUE", []), ("MC_Reset", "Button", [])],
)
def test_contact_on_en_builds_where_skipping_is_safe(tmp_path, block, power, codes):
    assert [each.code.name for each in plcc.load(drawn(tmp_path, block, power)).warnings] == codes


@pytest.mark.parametrize(("own", "other"), [(10, 10), (100, 10), (10, 1000)])
def test_a_jog_ends_when_its_own_task_misses_the_call(own, other):
    plc = load(JOGGING.format(own=own, other=other), REFERENCE + PINS)
    plc.run(1.5)
    x = plc.axis("X")
    assert x.velocity == pytest.approx(10, abs=1)
    plc["Manual"], start = False, x.position
    plc.run(1)
    assert plc["X.State"] == "Standstill" and x.position - start < 10 * (own / 1000 + 0.02)
    plc["Manual"] = True  # the button was never seen to be let go, so this is no new press
    plc.run(1)
    assert plc["X.State"] == "Standstill"


@pytest.mark.parametrize(
    ("body", "warns"),
    [
        ("IF On THEN {call} END_IF;", True),
        ("IF On THEN {call} ELSE {call} END_IF;", False),
        ("REPEAT On := NOT On; UNTIL On END_REPEAT; {call}", False),
    ],
)
def test_an_if_around_the_only_call_of_mc_power_gets_a_warning(body, warns):
    body = body.format(call="power(Axis := X, Enable := On);")
    path = program("On : BOOL := TRUE; power : MC_Power;", body, "VAR_GLOBAL X : AXIS_REF; END_VAR")
    assert [each.code.name for each in warnings(path)] == ["SKIPPED_BLOCK"] * warns
