"""The Python handle, and the CSV files that drive it."""

from datetime import timedelta

import pytest

import plcc
from plcc.runtime.inputs import read_inputs
from plcc.runtime.trace import play
from tests.support import program, save

VARIABLES = "Go AT %IX0.0 : BOOL; Count : INT; Delay : TIME; Gain : REAL;"


@pytest.fixture
def plc():
    return plcc.load(program(VARIABLES, "IF Go THEN Count := Count + 1; END_IF Go := FALSE;"))


def test_an_input_holds_although_the_program_clears_it_and_other_writes_do_not(plc):
    plc["%ix0.0"], plc["main.count"] = True, 10
    plc.run(0.05)
    assert (plc["COUNT"], plc.time) == (15, 0.05)


def test_time_is_written_in_ms_or_as_a_timedelta(plc):
    for value in (1500.1, timedelta(seconds=1.5001)):
        plc["Delay"] = value
        assert plc["Delay"] == 1500.1


@pytest.mark.parametrize(
    ("name", "value"), [("Count", 40000), ("Count", 1.5), ("Go", 2), ("Go", "no"), ("Gain", 1e39)]
)
def test_a_value_that_does_not_fit_is_refused(plc, name, value):
    with pytest.raises(plcc.PlccError, match="RANGE"):
        plc[name] = value


def test_a_misspelt_name_gets_a_suggestion(plc):
    with pytest.raises(plcc.PlccError, match="did you mean Count"):
        plc["Cuont"]


def test_run_until_stops_at_the_condition_or_times_out(plc):
    plc["Go"] = True
    plc.run_until(lambda: plc["Count"] == 7, timeout=1)
    assert plc.scans == 7
    with pytest.raises(TimeoutError):
        plc.run_until(lambda: plc["Count"] == 0, timeout=1)


@pytest.mark.parametrize(
    "text",
    [
        "scan,Go,Gain\n0,0,0\n2,1,1.5\n",
        "\ufeffSCAN;go;GAIN\r\n0;FALSE;0\r\n\r\n;;\r\n2;true;1,5\r\n",
        'Scan test of the lamp\n\n"scan"\t"Go"\t"Gain"\n2\t 1 \t1.5\t\n0\t0\t\n',
    ],
)
def test_inputs_as_people_save_them_give_the_same_run(plc, text):
    play(plc, 5, read_inputs(save(text, ".csv"), plc.program))
    assert (plc["Count"], plc["Gain"]) == (3, 1.5)


@pytest.mark.parametrize(
    ("text", "line", "said"),
    [
        ("Go\n1\n", 1, "header"),
        ("scan,Gian\n0,1\n", 1, "did you mean"),
        ("scan,Go\n0,1\nx,1\n", 3, "scan number"),
        ("scan,Go\n0,1\n0,0\n", 3, "two rows"),
        ("scan,Go\n0,1,1\n", 2, "no name"),
        ("title\nscan,Count\n0,99999\n", 3, "32767"),
        ("scan;Gain\n0;1,234\n", 2, "thousands"),
    ],
)
def test_bad_inputs_name_their_line(plc, text, line, said):
    with pytest.raises(plcc.PlccError, match=said) as failure:
        read_inputs(save(text, ".csv"), plc.program)
    assert failure.value.diagnostics[0].place.line == line


@pytest.mark.parametrize("engine", ["fast", "arm"])
def test_a_timer_keeps_time_across_two_to_the_32_milliseconds(tmp_path, engine):
    path = tmp_path / "late.st"
    path.write_text("PROGRAM P VAR t : TON; END_VAR t(IN := TRUE, PT := T#1s); END_PROGRAM")
    plc = plcc.load(path, engine=engine)
    plc.preset(uptime=2**32 / 1000 - 0.5)
    plc.run_until(lambda: plc["t.Q"])
    assert plc.time == pytest.approx(1, abs=0.02) and plc["__CLOCK"] > 2**32
