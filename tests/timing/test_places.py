import pytest

import plcc
from tests.support import Ladder
from tests.timing.support import source

UNDEFINED = bytes.fromhex("00de")


def failure_of(plc):
    with pytest.raises(plcc.PlccError) as failure:
        plc.scan(3)
    return failure.value.diagnostics[0]


def three_rungs():
    ladder = Ladder("a, b : BOOL; x, y : REAL := 2.0;")
    ladder.coil("b", ladder.contact("a", ladder.rail))
    ladder.write("x", (ladder.block("MUL", {"IN1": "x", "IN2": "x"}), "OUT"))
    ladder.write("y", (ladder.block("SUB", {"IN1": "y", "IN2": "x"}), "OUT"))
    return ladder.load(engine="arm")


@pytest.mark.parametrize("engine", ["arm", "arm-interpreted"])
@pytest.mark.parametrize("work", ["n := n + 1;", "x := SQRT(x) / 3.0 + SIN(x);"])
def test_an_overrun_names_the_line_that_was_running(work, engine):
    body = f"n := 1;\nx := x + 1.0;\nWHILE go DO {work} END_WHILE;\nn := n * 2;"
    path = source("go : BOOL := TRUE; n : DINT; x : LREAL;", body, period="5ms")
    overrun = failure_of(plcc.load(path, engine=engine))
    assert (overrun.code.name, overrun.place.pou, overrun.place.line) == ("OVERRUN", "Main", 4)


def test_a_cpu_fault_in_a_rung_names_it():
    plc = three_rungs()
    places = plc.arm.origins.places
    start = next(
        a for a, at in zip(places.starts, places.owners, strict=True) if at and at.rung == 3
    )
    plc.arm.chip.cpu.write(start, UNDEFINED)
    fault = failure_of(plc)
    assert (fault.code.name, fault.place.pou, fault.place.rung) == ("CPU_FAULT", "Main", 3)


@pytest.mark.parametrize(("routine", "rung"), [("__aeabi_fmul", 2), ("__aeabi_fsub", 3)])
def test_a_cpu_fault_in_a_routine_names_the_rung_that_called_it(routine, rung):
    plc = three_rungs()
    plc.arm.chip.cpu.write(plc.arm.firmware.symbols[routine], UNDEFINED)
    assert failure_of(plc).place.rung == rung
