"""The examples in the docs are run as they stand."""

import re

import pytest

import plcc
from plcc.cli import main
from plcc.controllers import drive, rig_program
from plcc.diagnostics import Code
from tests.cli.test_commands import ROOT
from tests.support import history, program, save

HOMING = ROOT / "examples/homing/ladder.xml"
BLOCK = re.compile(r"```(\w+)\n(.*?)```", re.DOTALL)
_, *SECTIONS = (ROOT / "docs/diagnostics.md").read_text().split("\n### ")
EXAMPLES = {section.split()[0]: dict(BLOCK.findall(section)) for section in SECTIONS}


def blocks(page, kind):
    return [text for each, text in BLOCK.findall((ROOT / page).read_text()) if each == kind]


LIFT, PINS, STEP = blocks("docs/machine.md", "toml")
REFERENCE = '[axis.X]\npreset = "reference"\n'


def test_every_code_is_listed():
    assert list(EXAMPLES) == [code.name for code in Code]


@pytest.mark.parametrize("code", [code for code, files in EXAMPLES.items() if files])
def test_a_codes_example_gives_it(code, tmp_path, monkeypatch, capsys):
    for kind, text in EXAMPLES[code].items():
        (tmp_path / f"{'machine' if kind == 'toml' else 'example'}.{kind}").write_text(text)
    source = tmp_path / f"example.{next(iter(EXAMPLES[code]))}"
    inputs = ["--inputs", tmp_path / "example.csv"] * ("csv" in EXAMPLES[code])
    command = "check" if code.startswith("TOO_") else "run"
    monkeypatch.setattr("sys.argv", list(map(str, ["plcc", command, source, *inputs])))
    with pytest.raises(SystemExit):
        main()
    said = capsys.readouterr().err
    assert set(re.findall(r"(?:error|warning)\[(\w+)\]", said)) == {code}


def test_the_chart_in_the_language_page_mixes_for_five_seconds():
    (text,) = blocks("docs/language.md", "st")
    plc = plcc.load(save(text, ".st"))
    plc["Start"] = True
    plc.run_until(lambda: plc["Motor"])
    plc.run_until(lambda: not plc["Motor"])
    assert (plc.time, plc["Batches"]) == (5.02, 1)


def test_the_readmes_python_homes_the_axis(monkeypatch):
    monkeypatch.chdir(ROOT)
    (code,) = blocks("README.md", "python")
    exec(code, names := {})
    assert names["plc"]["Homed"]


def with_machine(text, variables="", body="", before=""):
    path = program(variables, body, before)
    path.with_name("machine.toml").write_text(text)
    return plcc.load(path)


def on_axes(names):
    return f"VAR_GLOBAL {names} : AXIS_REF; END_VAR"


def moved(tables):
    """The reference axis, after the calls in motion.md."""
    (body,) = blocks("docs/motion.md", "st")
    variables = "power : MC_Power; home : MC_Home; move : MC_MoveAbsolute;"
    plc = with_machine(REFERENCE + tables, variables, body, on_axes("X"))
    plc.run_until(lambda: plc["move.Done"])
    return plc.axis("X")


def test_the_motion_pages_three_calls_home_and_then_move():
    assert moved(PINS).position == pytest.approx(110, abs=0.03)


def test_the_cam_table_lifts_by_twenty_and_returns():
    (table,) = blocks("docs/coupled-motion.md", "st")
    plc = plcc.load(program(table, ""))
    assert [plc[f"Lift.Points[{n}].Slave"] for n in range(1, plc["Lift.Count"] + 1)] == [
        0,
        20,
        20,
        0,
    ]


def test_the_lift_in_the_machine_page_sinks_if_its_brake_fails():
    pins = PINS.replace("axis.X", "axis.Lift") + 'brake = "PB14"'
    plc = with_machine(LIFT + pins, before=on_axes("Lift"))
    plc.axis("Lift").inject("brake_failure")
    plc.run(2)
    assert plc.axis("Lift").position < 149


def test_the_step_drive_in_the_machine_page_gets_a_thousand_pulses_a_mm():
    axis = moved(PINS.replace("pwm", "step") + STEP)
    assert axis.pulses == pytest.approx(1000 * (110 - 150), abs=50)


def test_the_machine_pages_faults_strike_now_and_later():
    (code,) = blocks("docs/machine.md", "python")
    exec(code, {"plc": (plc := plcc.load(HOMING))})
    assert set(plc.axis("X").faults) == {"limit1_positive_bridged"}
    plc.run(0.6)
    assert set(plc.axis("X").faults) == {"limit1_positive_bridged", "supply_sag"}


@pytest.mark.parametrize("page", ["docs/boards.md", "CONTRIBUTING.md"])
def test_a_pages_board_file_wires_its_pins(page):
    (text,) = blocks(page, "toml")
    path = program("Go AT %IX0.0 : BOOL; Lamp AT %QX0.0 : BOOL;", "Lamp := Go;")
    plc = plcc.load(path, board=str(save(text, ".toml")))
    assert plc.machine.wired(plc.program) == {"%IX0.0": "PC13", "%QX0.0": "PC6"}


def test_the_contributors_block_toggles():
    (block,) = blocks("CONTRIBUTING.md", "st")
    plc = plcc.load(program("Go : BOOL := FALSE; Flip : TOGGLE;", "Flip(CLK := Go);", block))
    assert history(plc, "Flip.Q", Go="011010") == "011100"


def test_the_contributors_controller_looks_up():
    (code,) = blocks("CONTRIBUTING.md", "python")
    exec(code, names := {})
    plc = plcc.load(rig_program())
    list(drive(plc, names["Nod"](), patience=600))
    assert plc["Tilt.Position"] == pytest.approx(10, abs=0.1)


def test_the_bare_core_prints_what_its_comment_says(capsys):
    _, code = blocks("docs/simulator.md", "python")  # tests/chip runs the first
    exec(code, {})
    assert code.endswith(f"# {capsys.readouterr().out}")
