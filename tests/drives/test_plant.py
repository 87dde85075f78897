"""The simulated axis alone, against the motor's data sheet and stopping distances."""

import math

import pytest

from plcc.diagnostics import PlccError
from plcc.runtime.axis import Axis
from plcc.runtime.plant import build_plant
from simulator.plant import advance
from tests.chip.machines import reference

NO_BRAKE = "mechanics.brake_torque = 0"
BARE_MOTOR = """
endless = true
drive = {current_limit = 1000, dead_time = 0}
mechanics = {screw_inertia = 0, mass = 1e-9, friction = 0, breakaway = 0, brake_torque = 0}
"""


def driven(settings, duty, start=150.0):
    plant = build_plant([reference(settings)])
    record, axis = plant[0], Axis(plant, 0)
    axis.place(start)
    record["enable"] = record["brake_open"] = True
    record["duty"], record["reverse"] = abs(duty), duty < 0
    return record, axis


def at_full_speed(settings, position):
    record, axis = driven(settings, 0.0, position)
    record["velocity"] = record["screw_velocity"] = 200.0
    record["brake_released"] = True
    return record, axis


def run_until(record, condition):
    for milliseconds in range(20_000):
        if condition():
            return milliseconds
        advance(record, 0.001)
    raise AssertionError("it never happened")


def test_bare_motor_has_the_data_sheets_no_load_speed_and_current():
    record, axis = driven(BARE_MOTOR, 1.0)
    advance(record, 0.3)
    assert axis.velocity / 4 * 60 == pytest.approx(11_300, rel=0.02)
    assert axis.current == pytest.approx(0.189, rel=0.02)


def test_bare_motor_has_the_data_sheets_time_constant():
    record, axis = driven(BARE_MOTOR, 1.0)
    advance(record, 0.001 + 0.011)
    time_constant = -0.011 / math.log(1 - axis.velocity / (11_300 / 60 * 4))
    assert time_constant == pytest.approx(0.011, rel=0.1)


def test_stalled_motor_has_the_data_sheets_torque():
    record, axis = driven(BARE_MOTOR, 1.0)
    axis.inject("jam")
    advance(record, 0.05)
    assert axis.current * 20.12 - 1.10 == pytest.approx(371, rel=0.1)


def test_duty_acts_one_tick_late_and_current_is_limited():
    record, axis = driven("", 1.0)
    advance(record, 0.001)
    assert axis.current == 0
    advance(record, 0.001)
    assert axis.current == 6


@pytest.mark.parametrize(("newtons", "moves"), [(21, False), (23, True)])
def test_carriage_sticks_until_breakaway(newtons, moves):
    amperes = newtons / (20.12e-3 * 2 * math.pi / 0.004)
    record, axis = driven(NO_BRAKE, amperes * 1.2 / 24 + 0.005)
    record["screw_position"] += 0.01  # backlash taken up, so there is no blow to free it
    advance(record, 0.5)
    assert (axis.position != 150) == moves


@pytest.mark.parametrize("direction", [1, -1])
def test_carriage_trails_the_screw_by_half_the_backlash(direction):
    record, axis = driven("", 0.1 * direction)
    advance(record, 0.3)
    assert axis.screw_position - axis.position == pytest.approx(0.01 * direction)
    assert record["count"] == round((axis.screw_position - 150) * 1000)


def test_switched_off_axis_coasts_24_mm():
    record, axis = at_full_speed("", 100)
    record["enable"] = False
    advance(record, 1.0)
    assert axis.position - 100 == pytest.approx(24, abs=0.5)


def test_limit_2_shorts_the_winding_whatever_the_controller_asks():
    record, axis = at_full_speed(NO_BRAKE, 312)
    record["duty"] = 1.0
    advance(record, 1.0)
    assert axis.position - 312 == pytest.approx(4, abs=0.3)
    assert not axis.touched_stop


def test_limit_2_removes_the_drive_within_1_ms():
    record, axis = at_full_speed("simulation.bounce = 0", 311)
    record["duty"] = record["modulation"] = 0.5
    run_until(record, lambda: axis.position >= 312)
    assert axis.current > 0
    assert run_until(record, lambda: axis.current < 0) == 1


def test_home_cam_of_a_modulo_axis_comes_round_again():
    record, axis = driven("endless = true\nmodulo = 360", 0.0)
    for position, on_cam in ((50, True), (410, True), (-310, True), (390, False)):
        axis.place(position)
        assert record["home"] == on_cam


def test_coasting_past_limit_2_records_the_impact():
    settings = f"{NO_BRAKE}\nlimits.limit2_stop = 'coast'"
    record, axis = at_full_speed(settings, 312)
    advance(record, 1.0)
    assert axis.touched_stop
    assert axis.impact_speed == pytest.approx(200 * math.sqrt(12 / 24), rel=0.03)
    assert axis.position == pytest.approx(324, abs=0.02)


@pytest.mark.parametrize(("duty", "index"), [(0.3, 154), (-0.3, 150)])
def test_index_is_captured_at_its_count_from_either_side(duty, index):
    record, _ = driven("", duty, start=151.0)
    run_until(record, lambda: record["index_pulses"])
    assert record["index_count"] == (index - 151) * 1000


def test_home_switch_releases_a_hysteresis_past_its_edge():
    record, axis = driven("", -0.045, start=41.0)
    run_until(record, lambda: not record["home"])
    assert axis.position == pytest.approx(39.95, abs=0.015)


def test_bounce_ends_in_time_and_repeats_with_its_seed():
    def levels(seed):
        settings = f"simulation = {{bounce = 0.02, seed = {seed}}}"
        record, _ = driven(settings, 0.1, start=303.0)
        run_until(record, lambda: not record["limit1_positive"])
        return [(advance(record, 0.001), bool(record["limit1_positive"]))[1] for _ in range(30)]

    assert levels(1) == levels(1) != levels(2)
    assert any(levels(1)[:20]) and not any(levels(1)[20:])


def test_cut_wire_reads_as_a_trip_and_a_bridge_hides_one():
    record, axis = driven("", 0.0, start=305.0)
    axis.inject("limit1_negative_cut")
    axis.inject("limit1_positive_bridged")
    assert (record["limit1_negative"], record["limit1_positive"]) == (False, True)


def test_unknown_fault_and_impossible_place_are_refused():
    _, axis = driven("", 0.0)
    with pytest.raises(PlccError, match="did you mean encoder_frozen"):
        axis.inject("encoder_frozn")
    for position in (325, math.nan):
        with pytest.raises(PlccError, match="between the mechanical stops, -24 and 324"):
            axis.place(position)
