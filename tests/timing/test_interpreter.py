from pathlib import Path

import pytest
from hypothesis import given, settings

import plcc
from plcc.binary.opcodes import Opcode
from plcc.binary.words import to_bytes
from simulator.cortexm import SRAM
from tests.timing.programs import NAMES, input_sets, programs
from tests.timing.support import source

HOMING = Path(__file__).parents[2] / "examples/homing/ladder.xml"


def interpreted(path, **options):
    return plcc.load(path, engine="arm-interpreted", **options)


def flash_address(plc, opcode):
    """Of the last word with this opcode in Main."""
    number = [section.name for section in plc.program.sections].index("Main")
    position = max(at for at, step in plc.program.steps[number].items() if step.opcode is opcode)
    offset = 4 * (position - plc.program.sections[number].start)
    return plc.arm.firmware.symbols[f"plc_words.{number}"] + offset


@settings(max_examples=30)
@given(programs, input_sets)
def test_a_generated_program_gives_the_same_values_interpreted_and_compiled(path, inputs):
    results = []
    for plc in (interpreted(path, board="stm32f103vc"), plcc.load(path)):
        for name, value in inputs.items():
            plc[name] = value
        plc.scan(3)
        names = [*inputs, "bits", "y", "count.CV", "left.bytes[3]", "row[0]", *NAMES["DINT"]]
        results.append([repr(plc[name]) for name in names])
    assert results[0] == results[1]


def test_the_image_holds_the_words_and_the_chip_obeys_a_change_to_them():
    plc = interpreted(source("n : DINT;", "n := n + 5;"))
    main = plc.program.sections[-1]
    assert to_bytes(plc.program.words[main.start : main.end]) in plc.arm.origins.flash
    plc.scan()
    plc.arm.chip.cpu.write(flash_address(plc, Opcode.ADD) + 4, to_bytes([100]))
    plc.scan()
    assert plc["n"] == 105


def test_a_word_that_is_no_instruction_stops_the_chip_and_names_its_line():
    plc = interpreted(source("n : DINT; y AT %QX0.0 : BOOL;", "y := TRUE;\nn := n + 5;"))
    plc.scan()
    plc.arm.chip.cpu.write(flash_address(plc, Opcode.ADD), to_bytes([0xFFFF_FFFF]))
    with pytest.raises(plcc.PlccError, match=r"(?s)CPU_FAULT.*:3, POU Main"):
        plc.scan()
    assert not plc["y"]


@pytest.mark.parametrize("body", ["x := 1.0 / x;", "a[n + 5] := 1;", "x := Half(x) + Over(x);"])
def test_a_fault_is_reported_as_compiled_code_reports_it(body):
    functions = "FUNCTION Half : REAL VAR_INPUT v : REAL; END_VAR Half := v / 2.0; END_FUNCTION\n"
    functions += "FUNCTION Over : REAL VAR_INPUT v : REAL; END_VAR Over := 2.0 / v; END_FUNCTION\n"
    path = source("x : REAL; n : INT; a : ARRAY[0..3] OF INT;", f"n := n;\n{body}", functions)
    messages = set()
    for engine in ("fast", "arm-interpreted"):
        with pytest.raises(plcc.PlccError) as failure:
            plcc.load(path, engine=engine).scan()
        messages.add(str(failure.value))
    assert len(messages) == 1


def test_nested_calls_within_parentheses_stay_within_the_stack_bound():
    functions = "FUNCTION F0 : DINT VAR_INPUT v : DINT; END_VAR F0 := v + 1; END_FUNCTION "
    for n in range(1, 6):
        functions += f"""FUNCTION F{n} : DINT VAR_INPUT v : DINT; END_VAR
            VAR pad : ARRAY[0..99] OF DINT := [100(1)]; END_VAR
            F{n} := v * (v - (pad[v] + F{n - 1}(v))); END_FUNCTION """
    path = source("x : DINT;", "x := F5(2);", functions)
    plc, native = interpreted(path), plcc.load(path)
    firmware, sram = plc.arm.firmware, plc.arm.chip.cpu.sram
    unused = firmware.symbols["stack_top"] - firmware.stack_bytes - SRAM
    sram[:unused] = b"\xa5" * unused
    plc.scan(3)
    native.scan()
    assert firmware.stack_bytes > 2000 and bytes(sram[:unused]) == b"\xa5" * unused
    assert plc["x"] == native["x"]


def test_motion_stays_native_and_homes_as_it_does_compiled():
    ends = []
    for plc in (interpreted(HOMING), plcc.load(HOMING, engine="arm")):
        plc.axis("X").place(45.0)
        plc["%IX0.0"] = True
        plc.run_until(lambda plc=plc: plc["Homed"], timeout=10)
        ends.append((plc.scans, plc.axis("X").position))
        symbols = plc.arm.firmware.symbols
        held = [s.name for n, s in enumerate(plc.program.sections) if f"plc_words.{n}" in symbols]
        assert not [name for name in held if name.startswith(("MC_", "AXIS_"))]
    assert ends[0] == ends[1]
