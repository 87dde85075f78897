"""The state machine, power, reset, and what the blocks refuse."""

import math
from pathlib import Path

import pytest

from plcc.diagnostics import PlccError
from tests.motion.rig import ERRORS, Gantry, Rig, load
from tests.motion.test_cams import LIFT, select

STATES = ("Disabled", "Standstill", "Homing", "DiscreteMotion", "ContinuousMotion")
STATES += ("SynchronizedMotion", "Stopping", "ErrorStop")


def rig_in(state):
    rig = Rig().homed()
    rig["status.Enable"] = True
    match state:
        case "Disabled":
            rig.release("power", "Enable")
        case "Homing":
            rig.start("home")
        case "DiscreteMotion":
            rig.start("other", Position=200)
        case "ContinuousMotion":
            rig.start("jog", "JogBackward")
        case "Stopping":
            rig.start("other_stop")
        case "ErrorStop":
            rig.x.inject("limit1_positive_cut")
    rig.run(0.05)
    assert rig.state == state
    assert [each for each in STATES if rig[f"status.{each}"]] == [state]
    return rig


@pytest.mark.parametrize(
    ("state", "home", "move", "jog", "stop"),
    [
        ("Disabled", *["AXIS_DISABLED"] * 4),
        ("Standstill", "Homing", "DiscreteMotion", "ContinuousMotion", "Stopping"),
        ("Homing", *["AXIS_HOMING"] * 3, "Stopping"),
        ("DiscreteMotion", "AXIS_MOVING", "DiscreteMotion", "ContinuousMotion", "Stopping"),
        ("ContinuousMotion", "AXIS_MOVING", "DiscreteMotion", "ContinuousMotion", "Stopping"),
        ("Stopping", *["AXIS_STOPPING"] * 3, "Stopping"),
        ("ErrorStop", *["AXIS_IN_ERROR_STOP"] * 4),
    ],
)
def test_each_block_in_each_state(state, home, move, jog, stop):
    moves = dict.fromkeys(("move", "relative", "additive", "halt"), move)
    for block, expected in (moves | {"home": home, "jog": jog, "run": jog, "stop": stop}).items():
        rig = rig_in(state)
        rig["jog.JogBackward"] &= block != "jog"
        rig.start(block, "JogForward" if block == "jog" else "Execute")
        refused = expected.isupper()
        assert (rig.outcome(block), rig.state) == (
            (expected, state) if refused else ("Busy", expected)
        )


@pytest.mark.parametrize(
    ("block", "outcome", "state"),
    [
        ("home_z", "AXIS_MOVING", "SynchronizedMotion"),
        ("move_z", "Busy", "DiscreteMotion"),
        ("stop_z", "Busy", "Stopping"),
        ("ungear", "Done", "ContinuousMotion"),
        ("reset_z", "Busy", "SynchronizedMotion"),
    ],
)
def test_each_block_on_a_slave(block, outcome, state):
    rig = Gantry(period_ms=10)
    rig.start("gear")
    rig.start(block)
    assert (rig.outcome(block), rig["Z.State"]) == (outcome, state)


@pytest.mark.parametrize(
    ("block", "outcome", "in_group"),
    [
        ("power_z", "AXIS_DISABLED", "AXIS_DISABLED"),
        ("home_z", "AXIS_HOMING", "AXIS_HOMING"),
        ("stop_z", "AXIS_STOPPING", "AXIS_STOPPING"),
        ("fault", "AXIS_IN_ERROR_STOP", "AXIS_IN_ERROR_STOP"),
        ("move_z", "Busy", "AXIS_MOVING"),
        ("gear", "Busy", "AXIS_MOVING"),
    ],
)
def test_coupling_and_group_move_in_each_state(block, outcome, in_group):
    rig = Gantry(period_ms=10).grouped(3)
    select(rig, LIFT)
    rig["move_z.Position"] = 60
    if block == "power_z":
        rig["power_z.Enable"] = False
    elif block == "fault":
        rig.axes["Z"].inject("limit1_positive_cut")
    else:
        rig.start(block, **{"Velocity": 1} if block == "move_z" else {})
    rig.run(0.05)
    assert rig.finish("line_by", Distance=(1, 0, 0)) == in_group
    for coupling in ("cam", "gear"):
        rig.start(coupling)
        assert rig.outcome(coupling) == outcome


BAD_NUMBERS = (math.nan, math.inf, -math.inf, -1.0, 1e-30, 1e9)
RATES = ("Velocity", "Acceleration", "Deceleration")
REFUSALS = [
    *(
        (block, {pin: value}, f"BAD_{pin.upper()}")
        for block, pins in (
            ("move", (*RATES, "Jerk")),
            ("jog", (*RATES, "Jerk")),
            ("relative", (*RATES, "Jerk")),
            ("additive", (*RATES, "Jerk")),
            ("run", (*RATES[1:], "Jerk")),
            ("halt", ("Deceleration", "Jerk")),
            ("stop", ("Deceleration", "Jerk")),
        )
        for pin in pins
        for value in BAD_NUMBERS
    ),
    *((block, {pin: 0.0}, f"BAD_{pin.upper()}") for block in ("move", "jog") for pin in RATES),
    *(("move", {"Position": value}, "BAD_POSITION") for value in (math.nan, math.inf, -1e300)),
    *(("run", {"Velocity": value}, "BAD_VELOCITY") for value in (math.nan, -math.inf, -201)),
    *((block, {"Distance": math.nan}, "BAD_DISTANCE") for block in ("relative", "additive")),
    ("additive", {"Distance": 100.001}, "SOFT_LIMIT_POSITIVE"),
    ("run", {"Direction": "mcShortestWay"}, "UNSUPPORTED_DIRECTION"),
    ("halt", {"Deceleration": 0.0}, "BAD_DECELERATION"),
    ("shift", {"Position": math.nan}, "BAD_POSITION"),
    ("shift", {"ExecutionMode": "mcDelayed"}, "UNSUPPORTED_EXECUTION_MODE"),
    ("move", {"Position": 300.001}, "SOFT_LIMIT_POSITIVE"),
    ("move", {"Position": -0.001}, "SOFT_LIMIT_NEGATIVE"),
    ("move", {"BufferMode": "mcBlendingLow"}, "UNSUPPORTED_BUFFER_MODE"),
]


def test_each_bad_input_has_its_error_and_leaves_the_running_move_alone():
    rig = rig_in("DiscreteMotion")
    rig.until(lambda: rig["other.Done"])
    undisturbed, rig = rig.samples, rig_in("DiscreteMotion")
    for block, inputs, expected in REFUSALS:
        trigger = "JogForward" if block == "jog" else "Execute"
        rig.start(block, trigger, **inputs)
        assert rig.outcome(block) == expected, inputs
        rig.release(block, trigger)
    rig.until(lambda: rig["other.Done"])
    assert rig.samples == undisturbed


@pytest.mark.parametrize(
    ("inputs", "expected"),
    [
        ({"Position": math.nan}, "BAD_POSITION"),
        ({"BufferMode": "mcBlendingLow"}, "UNSUPPORTED_BUFFER_MODE"),
    ],
)
def test_refused_homing_leaves_the_axis_homed(inputs, expected):
    rig = Rig().homed()
    assert rig.finish("home", **inputs) == expected
    assert rig["X.Homed"]


def test_dropping_power_aborts_the_move_and_keeps_home():
    rig = rig_in("DiscreteMotion")
    rig.run(0.2)
    rig.release("power", "Enable")
    assert rig.state == "Disabled"
    rig.run(0.2)
    assert rig.outcome("other") == "CommandAborted"
    assert not (rig.x.enabled or rig["power.Status"] or rig["power.Valid"])
    stopped_at = rig.x.position
    rig["power.Enable"] = True
    rig.run(0.5)
    assert (rig.state, rig["X.Homed"]) == ("Standstill", True)
    assert rig.x.position == pytest.approx(stopped_at, abs=0.002)


def test_forbidding_a_direction_stops_a_move_that_way():
    rig = rig_in("DiscreteMotion")
    rig["power.EnablePositive"] = False
    rig.run(0.2)
    assert (rig.outcome("other"), rig.state) == ("POSITIVE_DISABLED", "Standstill")
    assert rig.finish("move", Position=100) == "POSITIVE_DISABLED"
    assert rig.finish("move", Position=10) == "Done"


def test_fault_outlasts_a_power_cycle_and_a_reset_resumes_nothing():
    rig = rig_in("DiscreteMotion")
    rig.x.inject("limit1_negative_cut")
    assert rig.until(lambda: rig.state == "ErrorStop") <= 0.002
    rig.x.repair("limit1_negative_cut")
    for enable in (False, True):
        rig["power.Enable"] = enable
        rig.run(0.2)
        assert rig.state == "ErrorStop"
    assert rig.finish("reset") == "Done"
    stopped_at = rig.x.position
    rig.run(1)
    assert (rig.outcome("other"), rig.state) == ("LIMIT1_NEGATIVE", "Standstill")
    assert rig.x.position == pytest.approx(stopped_at, abs=0.002)


def test_reset_without_power_leads_to_disabled():
    rig = rig_in("ErrorStop")
    rig["power.Enable"] = False
    assert (rig.finish("reset"), rig.state) == ("Done", "Disabled")


def test_vertical_axis_never_drops_as_the_brake_and_the_motor_hand_over():
    rig = Rig("mechanics.load = 49")
    assert rig.x.position == pytest.approx(35, abs=0.05)
    rig.homed(at=100)
    rig["power.Enable"] = False
    rig.until(lambda: not rig.x.enabled)
    assert rig.x.braked
    rig.run(0.3)
    assert rig.x.position == pytest.approx(100, abs=0.05)
    rig["power.Enable"] = True
    rig.run(0.3)
    rig.x.inject("supply_loss")
    rig.run(0.5)
    assert rig.x.position == pytest.approx(100, abs=1)


def test_every_error_is_in_the_manual():
    manual = (Path(__file__).parents[2] / "docs/motion.md").read_text()
    assert len(ERRORS) > 30
    for number, name in ERRORS.items():
        assert not number or f"| 16#{number:04X} | `MC_{name}` |" in manual


@pytest.mark.parametrize("declaration", ["AXIS_REF := (Homed := TRUE)", "ARRAY[1..2] OF AXIS_REF"])
def test_axis_that_is_no_plain_global_is_refused(declaration):
    with pytest.raises(PlccError, match="no servo loop would drive"):
        load(f"VAR_GLOBAL X : {declaration}; END_VAR PROGRAM P ; END_PROGRAM", "")
