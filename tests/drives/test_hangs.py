"""What becomes of a moving axis when the program or the firmware stops."""

import pytest

from plcc.diagnostics import Code, PlccError
from tests.chip.machines import axis_table
from tests.drives.benches import ENGINES, bench, cruising, step_bench
from tests.motion.rig import NO_SOFT_LIMITS, load

NO_BRAKE = "mechanics.brake_torque = 0\n"
QUICK_STOP = 5  # mm from 200 mm/s, where a drive that is switched off coasts 24
FAILING = """
PROGRAM Logic
  VAR_EXTERNAL X : AXIS_REF; END_VAR
  VAR power : MC_Power; jog : MC_Jog; n : DINT; divisor : DINT := 1; hang : BOOL; END_VAR
  %QX0.0 := TRUE;
  power(Axis := X, Enable := TRUE);
  jog(Axis := X, JogForward := power.Status, Velocity := 200.0, Acceleration := 2000.0,
      Deceleration := 2000.0);
  n := (n + 1) / divisor;
  WHILE hang DO n := n * 3 + 1; END_WHILE;
END_PROGRAM
CONFIGURATION Cell
  VAR_GLOBAL X : AXIS_REF; END_VAR
  RESOURCE Cpu ON PLC
    TASK Cyclic(INTERVAL := T#{}ms, PRIORITY := 1);
    PROGRAM Main WITH Cyclic : Logic;
  END_RESOURCE
END_CONFIGURATION
"""


def run_to_the_stop(plc, code):
    with pytest.raises(PlccError) as stop:
        plc.run(3)
    assert stop.value.diagnostics[0].code is code
    assert (plc.axis("X").enabled, plc.axis("X").velocity) == (False, 0)
    return str(stop.value)


@ENGINES
@pytest.mark.parametrize(
    ("variable", "value", "code", "period_ms", "unnoticed_ms"),
    [
        ("divisor", 0, Code.DIVISION_BY_ZERO, 10, 0),
        ("hang", True, Code.OVERRUN, 10, 9),
        ("hang", True, Code.OVERRUN, 200, 49),
    ],
)
def test_failed_program_gets_a_quick_stop_within_50_ms_and_then_outputs_off(
    engine, variable, value, code, period_ms, unnoticed_ms
):
    settings = f"{NO_BRAKE}homing.search_velocity = 200\nsimulation.start = 0"
    plc = load(FAILING.format(period_ms), axis_table(settings=settings), engine)
    plc.run(1)
    before = plc.axis("X").position
    plc[variable] = value
    run_to_the_stop(plc, code)
    travel = plc.axis("X").position - before
    assert travel == pytest.approx(0.2 * unnoticed_ms + QUICK_STOP, abs=0.05)
    assert not plc["%QX0.0"]


@ENGINES
def test_vertical_axis_does_not_drop_when_the_program_hangs(engine):
    rig = bench("mechanics.load = 49", engine).homed(at=100)
    rig.x.inject("program_hung")
    run_to_the_stop(rig.plc, Code.OVERRUN)
    assert rig.x.braked and rig.x.position == pytest.approx(100, abs=0.05)


@ENGINES
def test_dead_encoder_during_the_stop_of_a_hung_program_still_cuts_the_drive(engine):
    rig = cruising(bench(NO_BRAKE, engine))
    before = rig.x.position
    rig.x.inject("program_hung")
    rig.x.inject("encoder_frozen", after=0.012)
    run_to_the_stop(rig.plc, Code.OVERRUN)
    assert rig.x.position - before < 9


@ENGINES
def test_limit_2_stops_the_axis_before_317_with_limit_1_bridged_and_the_firmware_hung(engine):
    rig = cruising(bench(NO_SOFT_LIMITS, engine))
    rig.x.inject("limit1_positive_bridged")
    rig.x.inject("firmware_hung", at=311.5)  # so that the watchdog is too late to help
    assert "the watchdog reset it" in run_to_the_stop(rig.plc, Code.CPU_FAULT)
    assert 312 < rig.x.position < 317 and not rig.x.touched_stop


@ENGINES
def test_coasting_past_limit_2_is_refused_by_the_build_and_hits_the_stop_if_forced(engine):
    with pytest.raises(PlccError, match="limit2 is 12 mm from stops, but coasting"):
        bench("limits.limit2_stop = 'coast'", engine)
    rig = cruising(bench(NO_BRAKE + NO_SOFT_LIMITS, engine))
    for fault in ("limit1_positive_bridged", "limit2_coasting"):
        rig.x.inject(fault)
    rig.x.inject("firmware_hung", at=311.5)
    run_to_the_stop(rig.plc, Code.CPU_FAULT)
    assert rig.x.impact_speed == pytest.approx(141, abs=5)


def test_watchdog_switches_off_the_drive_of_hung_firmware_and_the_plc_stays_stopped():
    rig = cruising(bench(NO_BRAKE, "arm"))
    before, engine = rig.x.position, rig.plc.engine
    engine.chip.cpu.write(engine.firmware.symbols["plc_servo"], b"\xfe\xe7")
    run_to_the_stop(rig.plc, Code.CPU_FAULT)
    assert rig.x.position - before == pytest.approx(0.2 * 10 + 24, abs=0.7)
    engine.chip.run(0.05)
    assert not rig.x.enabled and rig.state == "Disabled"


@pytest.mark.parametrize("make", [bench, step_bench])
@pytest.mark.parametrize("fault", ["program_hung", "firmware_hung"])
def test_both_engines_leave_the_carriage_at_the_same_place(make, fault):
    def rests_at(engine):
        rig = cruising(make(engine=engine))
        rig.x.inject(fault, at=120)
        run_to_the_stop(rig.plc, Code.OVERRUN if fault == "program_hung" else Code.CPU_FAULT)
        return rig.x.position

    assert rests_at("fast") == rests_at("arm") > 120


@pytest.mark.parametrize("make", [bench, step_bench])
def test_late_tick_delays_a_move_but_loses_nothing(make):
    def trace(engine):
        rig = make(engine=engine).homed()
        rig.x.inject("late_tick", at=100)
        rig.start("move", Position=200)
        positions = []
        while rig["move.Busy"]:
            rig.scan()
            positions.append(rig.x.screw_position)
        assert (rig.outcome("move"), rig.x.faults) == ("Done", [])
        return positions

    on_fast = trace("fast")
    assert on_fast == trace("arm")
    assert on_fast[-1] == pytest.approx(200, abs=0.01)
