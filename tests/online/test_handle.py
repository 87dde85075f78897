"""Forces, stopping and restarting: the same on both simulators and on a board."""

import pytest

import plcc
from plcc.diagnostics import Code, PlccError
from tests.chip.machines import axis_table
from tests.chip.test_stopping import BODY, VARIABLES

LAMP = (
    "Button AT %IX0.0 : BOOL; Remote AT %IX9.0 : BOOL; Lamp AT %QX0.0 : BOOL; n : DINT;"
    "Divisor : DINT := 1; Text : STRING; Row : ARRAY[1..40] OF LINT;",
    "Lamp := Button OR Remote; n := (n + 1) / Divisor;",
)


def refusal(action, *arguments):
    with pytest.raises(PlccError) as refused:
        action(*arguments)
    return refused.value.diagnostics[0]


def test_inputs_hold_and_scans_are_counted(anywhere):
    plc = anywhere(*LAMP)
    plc["Button"] = True
    plc.scan(3)
    assert (plc.read(["Lamp", "n"]), plc.scans) == ({"Lamp": True, "n": 3}, 3)


def test_strings_and_many_values_go_both_ways(anywhere):
    plc, row = anywhere(*LAMP), {f"Row[{n}]": -(n**9) for n in range(1, 41)}
    plc["Text"] = "a long first text"
    plc["Text"] = "Größe"
    for first in (0, 20):
        plc.update(dict(list(row.items())[first : first + 20]))
    assert plc.read([*row, "Text"]) == row | {"Text": "Größe"}


def test_an_update_with_one_bad_value_writes_none(anywhere):
    plc = anywhere(*LAMP)
    assert refusal(plc.update, {"n": 7, "Divisor": 2**40}).code is Code.RANGE
    assert plc["n"] == 0


@pytest.mark.parametrize("name", ["Button", "Remote"])
def test_a_forced_input_drives_the_logic_until_it_is_released(anywhere, name):
    plc = anywhere(*LAMP)
    plc.force(name, True)
    plc[name] = False
    plc.scan()
    assert (plc["Lamp"], plc.forces) == (True, {f"Main.{name}": True})
    plc.release()
    plc.scan()
    assert (plc["Lamp"], plc.forces) == (False, {})


def test_a_force_overrules_the_program_and_is_shown_by_name(anywhere):
    plc = anywhere(*LAMP)
    plc.force("n", 50)
    plc.force("Row[3]", -1)
    plc.scan(4)
    assert plc.forces == {"Main.n": 50, "Main.Row[3]": -1}
    plc.release("n")
    plc.scan()
    assert (plc["n"], plc.forces) == (51, {"Main.Row[3]": -1})


def test_a_force_under_two_names_is_one_force(anywhere):
    plc = anywhere(*LAMP)
    plc.force("Lamp", True)
    plc.force("%QX0.0", True)
    plc.release()
    plc.scan()
    assert not plc["Lamp"]


def test_a_pressed_variable_goes_back_when_it_is_released(anywhere):
    plc = anywhere("Jog : BOOL; n : INT;", "%QX0.0 := Jog;")
    for _ in range(2):
        plc.press("Jog")
        plc.scan()
    assert plc["%QX0.0"]
    plc.release("Jog")
    plc.scan()
    assert not plc["%QX0.0"]
    assert refusal(plc.press, "n").code is Code.TYPE


def test_an_input_keeps_its_level_through_a_force_and_a_restart(anywhere):
    plc = anywhere(*LAMP)
    plc.update({"Button": True, "Remote": True})
    plc.force("Remote", False)
    plc.release("Remote")
    plc.restart()
    plc.scan()
    assert plc.read(["Button", "Remote"]) == {"Button": True, "Remote": True}


def test_a_stopped_plc_takes_no_write_that_a_restart_would_undo(anywhere):
    plc = anywhere(*LAMP)
    plc.stop()
    assert refusal(plc.update, {"Lamp": True}).code is Code.STOPPED


@pytest.mark.parametrize("engine", ["fast", "arm"])
@pytest.mark.parametrize("fault", ["program_hung", "firmware_hung"])
def test_a_simulator_restarts_once_a_hang_is_repaired(source, engine, fault):
    plc = plcc.load(source(VARIABLES, BODY, machine=axis_table(), axes="X"), engine=engine)
    for _ in range(2):
        plc.scan(5)
        assert plc["n"] == 5
        plc.axis("X").inject(fault)
        assert refusal(plc.scan, 5) == plc.fault
        plc.axis("X").repair(fault)
        plc.restart()


def test_the_thirty_third_force_and_a_forced_string_are_refused(anywhere):
    plc = anywhere(*LAMP)
    for n in range(1, 33):
        plc.force(f"Row[{n}]", n)
    assert refusal(plc.force, "n", 1).code is Code.LIMIT
    assert refusal(plc.force, "Text", "a").code is Code.UNSUPPORTED
    assert len(plc.forces) == 32


def test_a_stop_turns_even_forced_outputs_off_and_a_restart_forgets_the_force(anywhere):
    plc = anywhere(*LAMP)
    plc.force("Lamp", True)
    plc.scan(2)
    plc.stop()
    assert (plc.running, plc.fault, plc.forces, plc["Lamp"]) == (False, None, {}, False)
    assert refusal(plc.scan).code is refusal(plc.force, "Lamp", True).code is Code.STOPPED
    assert plc["n"] == 2
    plc.restart()
    plc.scan()
    assert (plc.running, plc.forces, plc["Lamp"], plc["n"]) == (True, {}, False, 1)


def test_a_fault_names_its_place_and_a_restart_clears_it(anywhere):
    plc = anywhere(*LAMP)
    plc.update({"Remote": True, "Divisor": 0})
    assert refusal(plc.scan) == plc.fault
    assert (plc.fault.code, plc.fault.place.pou) == (Code.DIVISION_BY_ZERO, "Logic")
    assert not plc["Lamp"]
    plc.restart()
    plc.scan()
    assert plc.fault is None


def test_an_analogue_input_reads_its_twelve_bits(anywhere):
    wiring = '[pins]\n"%IW0" = "PA4"'
    plc = anywhere("Level AT %IW0 : INT; Twice : INT;", "Twice := 2 * Level;", machine=wiring)
    plc["Level"] = 4095
    plc.scan()
    assert plc["Twice"] == 8190
    assert refusal(plc.update, {"Level": 4096}).code is Code.RANGE


def test_after_a_restart_an_axis_counts_from_0_and_has_to_be_homed(anywhere):
    plc = anywhere(VARIABLES, BODY, machine=axis_table(), axes="X")
    plc.run(1.5)
    plc.restart()
    plc.scan()
    assert (-20 < plc["X.Position"] <= 0, plc["X.Homed"]) == (True, False)  # a board runs on
    plc.run(0.5)
    assert (plc["X.Position"] < -10, plc["X.Fault"]) == (True, False)


def test_a_timers_output_cannot_be_forced(anywhere):
    plc = anywhere("Wait : ARRAY[1..2] OF TON;", "Wait[2](IN := FALSE, PT := T#1s);")
    assert refusal(plc.force, "wait[2].q", True).code is Code.UNSUPPORTED
