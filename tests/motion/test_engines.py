"""Several axes and coupled motion on the chip: the host's set points, within the chip's means."""

from dataclasses import replace

import pytest

from plcc.backend.firmware import link
from plcc.diagnostics import PlccError
from plcc.timing.budget import Budget
from tests.motion.budget import STAGES, Stopwatch, homed_three, replan_together
from tests.motion.rig import FULL, PINS, REFERENCE, Bench, Gantry, three_axes
from tests.motion.test_cams import LIFT, select
from tests.motion.test_groups import ABOUT


def set_points(plc):
    members = ("Position", "Velocity", "Acceleration")
    return [plc[f"{axis}.Servo.Generator.Now.{name}"] for axis in "XYZ" for name in members]


def test_three_axes_that_replan_together_match_the_host_and_stop_when_the_program_hangs():
    def story(engine):
        plc, trace = homed_three(engine), []
        replan_together(plc, lambda: (plc.scan(), trace.append(set_points(plc))), rounds=40)
        for stage in STAGES:
            for name, value in (FULL | {"Position": 290, "Execute": True}).items():
                plc[f"{stage}.move.{name}"] = value
        plc.run(0.4)
        before = [plc.axis(axis).position for axis in "XYZ"]
        plc.axis("X").inject("program_hung")
        with pytest.raises(PlccError, match="OVERRUN"):
            plc.run(0.1)
        for axis, start in zip("XYZ", before, strict=True):  # 50 ms, and a quick stop of 5 mm
            assert 5 <= plc.axis(axis).position - start <= 15
        return trace

    assert story("arm") == story("arm") == story("fast")


def test_three_axes_fit_the_blue_pill_and_its_tick():
    plc = homed_three("arm")
    watch = Stopwatch(plc)
    replan_together(plc, watch.scan, rounds=20)
    assert max(watch.ticks) <= 18_000
    assert plc.engine.firmware.flash_bytes <= 64 * 1024
    assert plc.engine.firmware.ram_bytes <= 20 * 1024


def test_gears_cams_and_arcs_match_the_host():
    def story(engine):
        rig = Gantry(engine=engine, period_ms=10).grouped(3)
        rig.start("arc_by", AuxPoint=(7, 1, 0), EndPoint=(0, 0, 3), **ABOUT)
        rig.run(0.2)
        rig.start("line", Position=(50, 50, 50))
        rig.until(lambda: rig["line.Done"])
        grouped = [list(trace) for trace in rig.traces.values()]
        select(rig, LIFT)
        rig.start("cam")
        rig.start("move", Position=200)
        rig.run(0.2)
        rig.start("gear_y", RatioNumerator=-2, RatioDenominator=3)
        rig.until(lambda: rig["move.Done"])
        assert rig["cam.InSync"] and rig["gear_y.InGear"]
        return grouped, rig.traces

    assert story("arm") == story("fast")


def test_only_the_blocks_in_use_are_compiled_even_for_the_tick():
    def families(plc):
        return {section.name.split("_")[0] for section in plc.program.sections}

    optional = {"GEAR", "CAM", "SLAVES", "GROUP", "SHAPE", "ARC"}
    assert optional <= families(Gantry(period_ms=10).plc)
    assert not (optional | {"PROBE"}) & families(homed_three("fast"))


@pytest.mark.parametrize(
    ("period_ms", "doubts"), [(10, ["servo tick"]), (4, ["servo tick", "plans"])]
)
def test_three_coupled_axes_build_with_a_warning_for_what_no_bound_can_tell(period_ms, doubts):
    plc = Bench("gantry.st", three_axes("", "", ""), "arm", period_ms).plc
    budget = Budget(plc.program, plc.machine, plc.arm.firmware)
    assert not list(budget.refusals())
    assert all(said in each.cause for said, each in zip(doubts, budget.warnings(), strict=True))


def test_a_period_too_short_to_plan_one_move_is_refused_and_the_fast_engine_says_so():
    plc = Bench("rig.st", REFERENCE + PINS, "fast", period_ms=1).plc
    budget = Budget(plc.program, plc.machine, link(plc.program, plc.machine))
    (refusal,), (warning,) = budget.refusals(), plc.warnings
    assert refusal.code.name == "TOO_SLOW" and "multiple of T#3ms" in refusal.remedy
    assert warning == replace(refusal, severity="warning")
