"""Step and direction drives, and the resolution of PWM."""

import random

import pytest

from simulator.cortexm import SRAM
from tests.chip.machines import AXIS_PINS, axis_table
from tests.drives.benches import ENGINES, NO_ENCODER, STEP_PINS, bench, cruising, step_bench
from tests.drives.benches import STEP as STEP_TABLE
from tests.motion.rig import FULL, load

WITH_AND_WITHOUT = pytest.mark.parametrize("encoder", [True, False], ids=["encoder", "none"])
DO_NOTHING = bytes.fromhex("0020 7047")  # returns 0


def set_counts(rig):
    return rig["X.Servo.Generator.Now.Position"] / 65536


@pytest.mark.parametrize(("engine", "moves"), [("fast", 10_000), ("arm", 300)])
def test_net_pulses_equal_net_distance_over_random_reversing_moves(engine, moves):
    rig, rng = step_bench(engine=engine).homed(at=150), random.Random(29)
    start, pulses = set_counts(rig), rig.x.pulses
    for name, value in FULL.items():
        rig[f"move.{name}"] = value
    for move in range(moves):  # most are cut short by the next, and one in 50 reaches full speed
        reach, scans = (100, 30) if move % 50 == 0 else (2, rng.randrange(1, 10))
        rig["move.Position"] = rig["X.Position"] + (-1) ** (move + move // 50) * rng.uniform(
            0, reach
        )
        rig["move.Position"] = min(max(rig["move.Position"], 40), 260)
        rig["move.Jerk"], rig["move.Execute"] = rng.choice([0, 40000]), True
        rig.plc.scan(scans)
        assert not rig["move.Error"]
        rig["move.Execute"] = False
        rig.plc.scan()
    assert rig.finish("move", Position=173.456) == "Done"
    assert rig.x.pulses - pulses == set_counts(rig) - start == 23_456
    assert rig.x.bad_pulses == 0
    assert rig.x.screw_position == pytest.approx(173.456, abs=0.005)


@WITH_AND_WITHOUT
def test_step_axis_homes_and_moves_alike_on_both_engines(encoder):
    def trace(engine):
        rig = step_bench(engine=engine, encoder=encoder).homed()
        rig.start("move", Position=138)
        seen = []
        while rig["move.Busy"]:
            rig.scan()
            seen.append((rig.x.pulses, rig.x.screw_position, rig["X.Position"]))
        assert rig.outcome("move") == "Done"
        assert max(abs(true - shown - (0 if encoder else 1.94)) for _, true, shown in seen) < 0.25
        return seen

    on_fast = trace("fast")
    assert on_fast == trace("arm")
    assert on_fast[-1][2] == pytest.approx(138, abs=0.01)


@pytest.mark.parametrize("steps_per_turn", [1600, 3001])
def test_steps_that_are_no_whole_number_of_counts_never_drift(steps_per_turn):
    table = STEP_TABLE.replace("4000", str(steps_per_turn))
    rig = bench(table + "position_window = 0.02", **STEP_PINS).homed(at=100)
    pulses = rig.x.pulses
    for position in range(1, 61):
        assert rig.finish("move", Position=100 + position / 3) == "Done"
    assert rig.x.pulses - pulses == 5 * steps_per_turn


@ENGINES
def test_long_direction_set_up_holds_back_steps_at_a_turn_without_losing_any(engine):
    rig = bench(STEP_TABLE.replace("5e-6", "400e-6"), engine, **STEP_PINS).homed(at=100)
    pulses = rig.x.pulses
    for position in (150, 50, 150):
        rig.start("move", Position=position, Jerk=0)
        rig.run(0.15)
    assert rig.finish("move", Position=100) == "Done"
    assert (rig.x.pulses, rig.x.bad_pulses) == (pulses, 0)


@ENGINES
@pytest.mark.parametrize("need", ["pulse_width", "direction_setup"])
def test_drive_that_is_slower_than_its_settings_say_drops_pulses(engine, need):
    rig = step_bench(engine=engine).homed(at=100)
    rig.plc._plant[0][need] = {"pulse_width": 3e-6, "direction_setup": 1e-3}[need]
    rig.finish("move", Position=50)
    assert rig.x.bad_pulses == 1 if need == "direction_setup" else rig.fault == "FOLLOWING_ERROR"


def test_train_that_is_still_running_is_left_alone_and_its_successor_is_not_lost():
    rig = cruising(step_bench(engine="arm", encoder=False))
    ahead = set_counts(rig) - rig.x.pulses
    timer = next(unit for unit in rig.plc.engine.chip.state["units"][0] if unit["makes_steps"])
    timer["period_start"] += 200_000  # as if its tick had come late
    rig.scan()
    assert set_counts(rig) - rig.x.pulses > ahead + 50
    rig.release("jog", "JogForward")
    rig.run(0.3)
    assert set_counts(rig) == pytest.approx(rig.x.pulses, abs=0.5)


def test_encoder_has_a_few_lost_steps_made_up_and_many_are_a_fault():
    rig = step_bench().homed(at=100)
    rig.x.inject("lost_steps", share=0.01)
    assert rig.finish("move", Position=120) == "Done"
    assert rig.x.screw_position == pytest.approx(120, abs=0.01)
    assert rig.finish("move", Position=200) == "FOLLOWING_ERROR"
    assert not rig["X.Homed"]


def test_without_an_encoder_lost_steps_go_unseen():
    rig = step_bench(encoder=False).homed(at=100)
    before = rig.x.position
    rig.x.inject("lost_steps", share=0.1)
    assert rig.finish("move", Position=200) == "Done"
    assert rig.x.position - before == pytest.approx(90, abs=0.01)


@ENGINES
def test_without_an_encoder_a_jam_is_found_by_the_drives_alarm(engine):
    rig = cruising(step_bench(engine=engine, encoder=False))
    rig.x.inject("jam")
    rig.run(0.2)
    assert (rig.fault, rig["X.Homed"], rig.x.enabled) == ("DRIVE_ALARM", False, False)
    rig.x.repair("jam")
    assert rig.finish("reset") == "Done"


@ENGINES
def test_without_an_encoder_a_lost_supply_is_found_by_the_drives_alarm(engine):
    rig = cruising(step_bench(engine=engine, encoder=False))
    rig.x.inject("supply_loss")
    rig.run(0.2)
    assert (rig.fault, rig["X.Homed"]) == ("DRIVE_ALARM", False)


@WITH_AND_WITHOUT
def test_only_an_axis_with_an_encoder_stays_homed_without_power(encoder):
    rig = step_bench(encoder=encoder).homed()
    rig["power.Enable"] = False
    rig.run(0.2)
    assert rig["X.Homed"] == encoder


@WITH_AND_WITHOUT
def test_step_axis_stops_between_limit_1_and_limit_2(encoder):
    rig = cruising(step_bench("limits.soft_enabled = false", encoder=encoder))
    rig.run(1.5)
    assert (rig.fault, rig["X.Homed"]) == ("LIMIT1_POSITIVE", True)
    assert 304 < rig.x.position < 310.5


def jogging(axes):
    names = ", ".join(axes)
    calls = "".join(
        f"{axis}On(Axis := {axis}, Enable := TRUE);"
        f"{axis}Jog(Axis := {axis}, Velocity := {speed}.0,"
        f" JogForward := {axis}On.Status, Acceleration := 1000.0, Deceleration := 1000.0);\n"
        for speed, axis in zip((20, 30, 40), axes, strict=False)
    )
    blocks = "".join(f"{axis}On : MC_Power; {axis}Jog : MC_Jog; " for axis in axes)
    return f"""
    PROGRAM Logic VAR_EXTERNAL {names} : AXIS_REF; END_VAR VAR {blocks} END_VAR {calls} END_PROGRAM
    CONFIGURATION Cell VAR_GLOBAL {names} : AXIS_REF; END_VAR RESOURCE Cpu ON PLC
      TASK Cyclic(INTERVAL := T#20ms, PRIORITY := 1); PROGRAM Main WITH Cyclic : Logic;
    END_RESOURCE END_CONFIGURATION"""


def large_board(settings, outputs, encoders):
    """X, Y and Z, with their plain pins on ports D and E."""
    timed = ("pwm", "encoder_a", "encoder_b", "index")
    free = (f"P{port}{number}" for port in "DE" for number in range(16))
    text = 'board = "stm32f103vc"\n'
    for axis, output, encoder in zip("XYZ", outputs, encoders, strict=True):
        pins = {key: next(free) for key in AXIS_PINS if key not in timed} | dict.fromkeys(timed)
        pins |= dict(zip(timed[1:], encoder.split(), strict=False))
        text += axis_table(axis, settings, **pins | {"step" if settings else "pwm": output})
    return text


@pytest.mark.parametrize(
    ("settings", "outputs", "encoders"),
    [
        ("", ("PC6", "PC7", "PC9"), ("PB6 PB7 PB8", "PA6 PA7 PB0", "PA0 PA1 PA2")),
        (STEP_TABLE, ("PA8", "PA3", "PB0"), ("PB6 PB7 PB8", "PC6 PC7 PC8", "PA0 PA1 PA2")),
        (STEP_TABLE + NO_ENCODER, ("PB9", "PC7", "PA1"), ("", "", "")),
    ],
    ids=["PWM from one timer", "steps with encoders", "steps alone"],
)
def test_three_axes_of_each_kind_run_on_the_stm32f103vc(settings, outputs, encoders):
    plc = load(jogging("XYZ"), large_board(settings, outputs, encoders), "arm")
    plc.run(0.5)
    assert [plc.axis(axis).velocity for axis in "XYZ"] == pytest.approx([20, 30, 40], abs=1.5)
    assert not any(plc.axis(axis).bad_pulses for axis in "XYZ")


def test_duty_of_1800_and_a_quarter_is_exact_over_any_four_pwm_periods():
    plc = load(jogging("X"), axis_table(), "arm")
    chip, symbols = plc.engine.chip, plc.engine.firmware.symbols
    chip.cpu.write(symbols["plc_servo"], DO_NOTHING)
    plc["X.Io.Duty"] = 20 * 1800.25
    plc.scan()
    highs = list(chip.cpu.sram[symbols["patterns"] - SRAM :][:160].cast("H")[::4]) * 50
    assert set(highs) == {1800, 1801}
    assert {sum(highs[first : first + 4]) / 4 for first in range(997)} == {1800.25}
    assert chip.level("PA8") * 3600 == pytest.approx(1800.25, abs=1e-9)


DITHER = """
PROGRAM Dither
  VAR loop : POSITION_LOOP; io : AXIS_IO; effort, total : LINT; END_VAR
  LOOP_WRITE_DUTY(loop, io, effort);
  total := total + io.Duty;
END_PROGRAM
"""


@pytest.mark.parametrize("duty", [1800.25, 1800.013, 0.049, 3599.999])
def test_mean_duty_over_1000_pwm_periods_is_within_two_thousandths_of_a_count(duty):
    plc = load(DITHER, "")
    plc["effort"] = round(20 * duty * 2**32)
    plc.scan(50)
    assert plc["total"] / 1000 == pytest.approx(duty, abs=0.002)
