"""Whatever a program asks, and whichever engine runs it."""

import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from plcc.diagnostics import PlccError
from simulator.plant import FAULTS
from tests.motion.rig import HERE, NO_SOFT_LIMITS, PINS, REFERENCE, Gantry, Rig, load
from tests.motion.test_cams import LIFT, select

SURVIVABLE = sorted(set(FAULTS) - {"lost_steps", "program_hung", "firmware_hung"})


def up_to(most):
    return st.one_of(st.just(most), st.floats(most / 100, most), st.sampled_from([0, math.nan]))


BRAKING = {"Deceleration": up_to(2000), "Jerk": up_to(40000)}
DYNAMICS = {"Velocity": up_to(200), "Acceleration": up_to(2000), **BRAKING}
DISTANCES = st.floats(-330, 330)
BUFFERING = {"BufferMode": st.sampled_from(["mcAborting", "mcBuffered"])}
MODES = BUFFERING | {"ContinuousUpdate": st.booleans()}


def commands(blocks, triggers, inputs):
    return st.tuples(
        st.sampled_from(blocks),
        st.sampled_from(triggers),
        st.fixed_dictionaries({}, optional=inputs),
    )


COMMANDS = st.one_of(
    commands(["move", "other"], ["Execute"], DYNAMICS | MODES | {"Position": st.floats(-30, 330)}),
    commands(["jog"], ["JogForward", "JogBackward"], DYNAMICS),
    commands(["relative", "additive"], ["Execute"], DYNAMICS | MODES | {"Distance": DISTANCES}),
    commands(["run"], ["Execute"], DYNAMICS | MODES | {"Velocity": st.floats(-200, 200)}),
    commands(["stop", "halt"], ["Execute"], BRAKING),
    commands(["factors"], ["Enable"], {"VelFactor": up_to(1), "AccFactor": up_to(1)}),
    commands(["home", "reset"], ["Execute"], {}),
    commands(["power"], ["Enable", "EnablePositive", "EnableNegative"], {}),
)


@settings(max_examples=60)
@given(
    soft_limits=st.booleans(),
    start=st.sampled_from([2.0, 20.0, 280.0, 298.0]),
    steps=st.lists(st.tuples(COMMANDS, st.integers(0, 60), st.booleans()), min_size=4, max_size=12),
    fault=st.none() | st.sampled_from(SURVIVABLE),
    faulty_step=st.integers(0, 11),
)
def test_random_commands_and_one_fault_keep_the_rules_and_never_reach_a_stop(
    soft_limits, start, steps, fault, faulty_step
):
    rig = Rig("" if soft_limits else NO_SOFT_LIMITS, period_ms=5).homed(at=start)
    for step, ((block, trigger, inputs), scans, held) in enumerate(steps):
        if fault and step == faulty_step:
            rig.x.inject(fault)
        if block == "power":
            rig[f"power.{trigger}"] = not rig[f"power.{trigger}"]
        else:
            rig.start(block, trigger, **inputs)
        rig.run(scans * rig.period)
        if not held and block != "power":
            rig.release(block, trigger)
        if soft_limits and not fault and rig["X.Homed"]:
            assert -0.01 <= rig.set_point.position <= 300.01
    rig.run(0.3)
    assert fault or not rig["X.Servo.CutOff"]


POINTS = st.tuples(*[st.floats(-40, 40)] * 3)
PATHS = DYNAMICS | BUFFERING
COUPLED = st.one_of(
    commands(["move", "move_y", "move_z"], ["Execute"], PATHS | {"Position": st.floats(-30, 330)}),
    commands(["gear", "gear_y"], ["Execute"], MODES | {"RatioNumerator": st.integers(-3, 3)}),
    commands(["cam"], ["Execute"], MODES | {"SlaveScaling": st.floats(-5, 5)}),
    st.tuples(
        st.just("line_by"),
        st.just("Execute"),
        st.fixed_dictionaries({"Distance": POINTS}, optional=PATHS),
    ),
    st.tuples(
        st.just("arc_by"),
        st.just("Execute"),
        st.fixed_dictionaries({"AuxPoint": POINTS, "EndPoint": POINTS}, optional=PATHS),
    ),
    commands(["stop", "stop_z", "group_stop"], ["Execute"], BRAKING),
    commands(["ungear", "uncam", "group_reset", "disable", "enable"], ["Execute"], {}),
)


@settings(max_examples=60)
@given(
    soft_limits=st.booleans(),
    steps=st.lists(st.tuples(COUPLED, st.integers(0, 40), st.booleans()), min_size=4, max_size=12),
    fault=st.none() | st.tuples(st.sampled_from("XYZ"), st.sampled_from(SURVIVABLE)),
    faulty_step=st.integers(0, 11),
)
def test_random_gears_cams_and_group_moves_keep_the_rules_and_never_reach_a_stop(
    soft_limits, steps, fault, faulty_step
):
    axis = "" if soft_limits else NO_SOFT_LIMITS
    rig = Gantry(axis, axis, axis, at=(30, 15, 285), period_ms=5).grouped(3)
    select(rig, LIFT)
    rig.slack = 0.25 * bool(fault)  # a master that loses power leaps to its encoder
    for step, ((block, _, inputs), scans, held) in enumerate(steps):
        if fault and step == faulty_step:
            rig.axes[fault[0]].inject(fault[1])
        rig.start(block, **inputs)
        rig.run(scans * rig.period)
        if not held:
            rig.release(block)
        if soft_limits and not fault:
            assert all(-0.01 <= position <= 300.01 for position in rig.positions)
    rig.run(0.3)
    assert fault or not any(rig[f"{name}.Servo.CutOff"] for name in rig.axes)


@settings(max_examples=60)
@given(
    st.lists(
        st.tuples(
            st.floats(-20, 20),
            st.floats(5, 200),
            st.floats(200, 2000),
            st.floats(200, 2000),
            st.integers(1, 40),
        ),
        min_size=2,
        max_size=4,
    ),
    st.floats(5000, 40000),
)
def test_moves_that_abort_each_other_stay_smooth_and_end_on_target(moves, jerk):
    rig = Rig(period_ms=5).homed(at=150)
    for offset, velocity, acceleration, deceleration, scans in moves:
        rates = {"Velocity": velocity, "Acceleration": acceleration, "Deceleration": deceleration}
        rig.start("move", Position=150 + offset, Jerk=jerk, **rates)
        rig.run(scans * rig.period)
    rig.until(lambda: rig["move.Done"], timeout=30)
    assert rig.set_point.position == pytest.approx(150 + offset, abs=1e-7)
    for before, after in zip(rig.samples, rig.samples[1:], strict=False):
        assert abs(after.acceleration - before.acceleration) <= jerk * rig.period * 1.001
        # The trapezoid rule, with its end correction, misses by at most jerk * period² / 31.
        mean = (before.velocity + after.velocity) / 2
        bend = (before.acceleration - after.acceleration) * rig.period / 12
        assert (after.position - before.position) / rig.period == pytest.approx(
            mean + bend, abs=jerk * rig.period**2 / 30
        )


def test_both_engines_give_the_same_set_points_and_motion_bit_for_bit():
    def story(engine):
        rig = Rig(NO_SOFT_LIMITS, engine=engine, period_ms=10).homed()
        rig.start("move", Position=120)
        rig.run(0.13)
        rig.start("other", Position=51.2345, Acceleration=700, Jerk=9000)
        rig.until(lambda: rig["other.Done"])
        rig.start("jog", "JogForward", Jerk=0)
        rig.run(0.07)
        rig.start("stop")
        rig.run(0.3)
        rig.release("stop")
        rig.start("move", Position=-20)
        rig.run(1)
        assert rig.fault == "LIMIT1_NEGATIVE"
        return rig.samples, rig.x.position

    assert story("arm") == story("fast")


@pytest.mark.parametrize("engine", ["fast", "arm"])
def test_program_fault_switches_the_drive_off(engine):
    source = (HERE / "rig.st").read_text().replace("T#1ms", "T#10ms")
    source = source.replace("FALSE;", "FALSE; n : INT := 1;").replace(
        "END_PROGRAM", "n := 1 / n; END_PROGRAM"
    )
    plc = load(source, REFERENCE + PINS, engine)
    plc["power.Enable"] = True
    plc.run(0.1)
    assert plc.axis("X").enabled
    plc["n"] = 0
    with pytest.raises(PlccError, match="division by zero"):
        plc.scan(1)
    assert not plc.axis("X").enabled


DITHER = """
PROGRAM Dither
  VAR loop : POSITION_LOOP; io : AXIS_IO; total : LINT; END_VAR
  LOOP_WRITE_DUTY(loop, io, 1800 * ONE_DUTY_COUNT + ONE_DUTY_COUNT / 4);
  total := total + io.Duty;
END_PROGRAM
"""


def test_mean_duty_keeps_the_fraction_of_a_count():
    plc = load(DITHER, "")
    plc.scan(1000)
    assert plc["total"] / 1000 == pytest.approx(1800.25, abs=0.002)
