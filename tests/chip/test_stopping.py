"""Whatever goes wrong, the firmware turns its output pins off and stays stopped."""

import numpy as np
import pytest

from plcc.diagnostics import Code, PlccError
from plcc.runtime import arm
from simulator.stm32 import rcc
from simulator.stm32.state import put
from tests.chip.machines import AXIS_PINS, axis_table

OUTPUT_PINS = ["PB0", *(AXIS_PINS[key] for key in ("pwm", "direction", "enable", "brake"))]
SLOW_RETURN = bytes.fromhex("0120 0004 0138 fdd1 7047")  # counts r0 down from 65,536
VARIABLES = "On : MC_Power; Jog : MC_Jog; n : DINT; divisor : DINT := 1; hang : BOOL;"
BODY = """
%QX0.0 := TRUE;
On(Axis := X, Enable := TRUE);
Jog(Axis := X, JogBackward := On.Status, Velocity := 40.0, Acceleration := 1000.0,
    Deceleration := 1000.0);
n := (n + 1) / divisor;
WHILE hang DO n := n * 3 + 1; END_WHILE;
"""


@pytest.fixture
def plc(on_arm):
    """Running, with every output pin on."""
    plc = on_arm(VARIABLES, BODY, machine=axis_table(), axes="X")
    plc.run(0.4)
    assert all(map(plc.engine.chip.level, OUTPUT_PINS))
    return plc


def assert_stops(plc, code, words):
    for _ in range(2):
        with pytest.raises(PlccError, match=words) as stop:
            plc.scan()
        assert stop.value.diagnostics[0].code is code
        assert not any(map(plc.engine.chip.level, OUTPUT_PINS))
        assert not plc["%QX0.0"]
        plc.engine.chip.run(0.1)


def test_a_division_by_zero_stops_the_axis_and_names_its_place(plc):
    plc["divisor"] = 0
    assert_stops(plc, Code.DIVISION_BY_ZERO, "POU Logic")
    assert plc.axis("X").velocity == pytest.approx(0, abs=0.1)


def test_a_scan_that_hangs_is_stopped_when_the_next_is_due(plc):
    plc["hang"] = True
    assert_stops(plc, Code.OVERRUN, "a scan overran its period of 10 ms on bluepill at 72 MHz")


def test_a_servo_loop_that_outlasts_its_tick_is_stopped(plc):
    plc.engine.chip.cpu.write(plc.engine.firmware.symbols["timers_read_encoders"], SLOW_RETURN)
    assert_stops(plc, Code.OVERRUN, "the servo loop overran")


def test_an_undefined_instruction_is_a_cpu_fault(plc):
    plc.engine.chip.cpu.write(plc.engine.firmware.symbols["plc_scan"], b"\x00\xde")
    assert_stops(plc, Code.CPU_FAULT, "undefined")


def test_a_stack_overflow_is_a_cpu_fault_and_changes_no_variable(plc):
    scans = plc["n"]
    push_forever = bytes.fromhex("ffb4 fde7")
    plc.engine.chip.cpu.write(plc.engine.firmware.symbols["plc_scan"], push_forever)
    assert_stops(plc, Code.CPU_FAULT, "0x1fff.*no RAM")
    assert (plc["n"], plc["divisor"]) == (scans, 1)


def test_losing_the_crystal_stops_the_plc(plc):
    plc.engine.chip.stop_crystal()
    assert_stops(plc, Code.CLOCK, "crystal")


def test_with_a_dead_crystal_a_program_with_axes_never_runs(on_arm, monkeypatch):
    healthy = arm.model_of
    monkeypatch.setattr(arm, "model_of", lambda board: healthy(board)._replace(crystal_hz=0))
    plc = on_arm(VARIABLES, BODY, machine=axis_table(), axes="X")
    assert_stops(plc, Code.CLOCK, "crystal")
    assert plc["n"] == 0


def test_a_pll_left_running_at_another_speed_is_never_used(on_arm):
    plc = on_arm(VARIABLES, BODY, machine=axis_table(), axes="X")
    put(plc.engine.chip.state.view(np.recarray)[0].units[rcc.UNIT], rcc.PLLON, 1)
    plc.scan()
    assert plc.engine.chip.clock_hz == 72_000_000


def test_a_scan_that_fits_at_full_speed_overruns_on_a_slow_clock(on_arm):
    busy = ("i : INT; x : UDINT := 1;", "FOR i := 1 TO 4000 DO x := x * 3 XOR SHR(x, 1); END_FOR;")
    on_arm(*busy, period="1ms").scan(5)
    with pytest.raises(PlccError, match="overran its period of 1 ms on bluepill at 8 MHz"):
        on_arm(*busy, period="1ms", machine="clock_mhz = 8").scan()
