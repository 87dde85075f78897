"""What the controller does when the machine fails, judged by the true carriage."""

import pytest

from plcc.diagnostics import PlccError
from tests.drives.benches import ENGINES, bench, cruising

VERTICAL = "mechanics.load = 49"
ENDLESS_PINS = dict.fromkeys(
    ("limit1_negative", "limit1_positive", "limit2_negative", "limit2_positive", "release")
)


@ENGINES
def test_index_next_to_a_scattering_cam_edge_fails_every_one_of_100_homings(engine):
    rig = bench("simulation = {index = 39.93, scatter = 0.03}", engine, start=39.0)
    distances = []
    for _ in range(100):  # method 7 takes the edge at which the switch releases, 39.95
        assert rig.finish("home") == "HOME_INDEX_TOO_CLOSE"
        assert not rig["X.Homed"]
        distances.append(rig["X.IndexDistance"])
        assert rig.finish("reset") == "Done"
    assert max(distances) - min(distances) > 0.04 and min(distances) > 3.9


@ENGINES
def test_cut_wire_starts_an_unhomed_jogs_quick_stop_within_5_ms_and_is_named(engine):
    rig = bench(engine=engine)
    assert rig.finish("move", Position=100) == "AXIS_NOT_HOMED"
    rig.start("jog", "JogForward")
    rig.run(0.3)
    assert max(sample.velocity for sample in rig.samples) == pytest.approx(50)
    rig.x.inject("limit1_positive_cut", after=0.005)
    rig.scan()
    assert rig.set_point.velocity <= 50 - 4000 * 0.004
    assert rig.fault == "LIMIT1_POSITIVE"


@ENGINES
@pytest.mark.parametrize(("speed", "travel"), [(5, 3), (200, 6)])
def test_frozen_encoder_cuts_the_drive_within_a_short_travel(engine, speed, travel):
    rig = cruising(bench(engine=engine), speed)
    frozen_at = rig.x.position + 1
    rig.x.inject("encoder_frozen", at=frozen_at)
    rig.run(0.6)
    assert (rig.state, rig.x.enabled, rig["X.Homed"]) == ("ErrorStop", False, False)
    assert rig.x.velocity == 0 and 0 < rig.x.position - frozen_at <= travel


@ENGINES
def test_move_with_a_reversed_encoder_is_cut_off_within_5_mm(engine):
    rig = bench(engine=engine).homed(at=100)
    rig.x.inject("encoder_reversed")
    assert rig.finish("move", Position=200) == "FOLLOWING_ERROR"
    rig.run(0.2)
    assert (rig.state, rig.x.enabled, rig["X.Homed"]) == ("ErrorStop", False, False)
    assert rig.x.velocity == 0 and abs(rig.x.position - 100) <= 5


@pytest.mark.parametrize("fault", ["encoder_dropping", "index_doubled"])
def test_index_pulses_that_are_not_whole_turns_apart_unhome_the_axis(fault):
    rig = cruising(bench())
    before = rig.x.position
    rig.x.inject(fault)
    rig.run(0.3)
    assert (rig.fault, rig["X.Homed"], rig.x.enabled) == ("COUNTS_LOST", False, False)
    assert rig.x.position - before < 15


def test_one_count_lost_in_each_turn_adds_up_to_a_fault():
    rig = cruising(bench())
    rig.x.inject("encoder_dropping", share=1 / 4000)
    rig.until(lambda: rig["X.Fault"], timeout=0.5)
    assert rig.fault == "COUNTS_LOST"
    assert rig.x.screw_position - rig["X.Position"] == pytest.approx(0.012, abs=0.003)


@ENGINES
def test_drive_alarm_faults_the_axis_within_2_ms_and_no_reset_clears_it_early(engine):
    rig = cruising(bench(engine=engine))
    rig.x.inject("drive_alarm", after=0.008)
    rig.scan()
    assert (rig.state, rig.fault) == ("ErrorStop", "DRIVE_ALARM")
    assert rig.finish("reset") == "DRIVE_ALARM"
    assert not rig.x.enabled
    rig.x.repair("drive_alarm")
    assert rig.finish("reset") == "Done"
    assert rig["X.Homed"] and rig["X.Position"] == pytest.approx(rig.x.screw_position, abs=0.002)


@ENGINES
def test_vertical_axis_closes_its_brake_before_torque_ends(engine):
    rig = bench(VERTICAL, engine).homed(at=100)
    before = rig.x.position
    rig["power.Enable"] = False
    rig.until(lambda: rig.x.braked or not rig.x.enabled)
    rig.run(0.5)
    assert (rig.x.enabled, rig.x.braked) == (False, True)
    assert abs(rig.x.position - before) <= 0.05
    rig["power.Enable"] = True
    rig.run(0.5)
    assert not rig.x.braked and abs(rig.x.position - before) <= 0.05


def test_torque_lasts_until_the_brake_has_closed():
    rig = bench(VERTICAL, period_ms=1).homed()
    rig["power.Enable"] = False
    rig.until(lambda: rig.x.braked)
    assert rig.x.enabled and rig.x.current > 0.5


@ENGINES
def test_vertical_axis_drops_less_than_1_mm_when_the_supply_is_lost(engine):
    rig = bench(VERTICAL, engine).homed(at=100)
    before = rig.x.position
    rig.x.inject("supply_loss")
    rig.run(1)
    assert rig.x.velocity == 0 and 0.1 < before - rig.x.position <= 1
    assert rig.state == "ErrorStop"


def test_vertical_axis_with_a_failed_brake_falls_until_limit_2_shorts_the_winding():
    rig = bench(VERTICAL).homed()
    rig.x.inject("brake_failure")
    rig["power.Enable"] = False
    rig.plc.run(5)
    assert rig.x.touched_stop and rig.x.impact_speed < 100


@pytest.mark.parametrize(("share", "fault"), [(0.3, "NO_ERROR"), (0.75, "FOLLOWING_ERROR")])
def test_sagging_supply_is_ridden_through_until_the_voltage_runs_out(share, fault):
    rig = bench().homed()
    rig.x.inject("supply_sag", share=share)
    rig.finish("move", Position=200)
    assert rig.fault == fault


@pytest.mark.parametrize(
    ("fault", "error", "rests_before"),
    [
        ("limit1_swapped", "LIMIT1_NEGATIVE", 310.5),
        ("limit1_positive_noisy", "LIMIT1_POSITIVE", 150),
        ("limit2_negative_noisy", "LIMIT2_NEGATIVE", 150),
    ],
)
def test_swapped_or_noisy_limit_switch_still_stops_the_axis(fault, error, rests_before):
    rig = cruising(bench("limits.soft_enabled = false"))
    rig.x.inject(fault)
    rig.run(2)
    assert rig.fault == error and rig.x.position < rests_before


def test_fault_strikes_at_its_time_or_place_unless_it_is_called_off():
    rig = cruising(bench(period_ms=1))
    rig.x.inject("home_cut", after=0.02)
    rig.x.inject("index_missing", at=120)
    rig.x.inject("jam", at=110)
    rig.x.repair("jam")
    assert rig.until(lambda: rig.x.faults) == pytest.approx(0.02)
    rig.until(lambda: rig.x.faults == ["home_cut", "index_missing"])
    assert 120 <= rig.x.position <= 120.21


@pytest.mark.parametrize(
    ("fault", "options", "words"),
    [
        ("jam", {"after": 1, "at": 2}, "either after or at"),
        ("jam", {"after": -1}, "from 0 up"),
        ("jam", {"at": float("nan")}, "as a position"),
        ("jam", {"share": 0.5}, "has no share"),
        ("supply_sag", {"share": 0}, "above 0, up to 1"),
        ("lost_steps", {}, "needs a step drive"),
    ],
)
def test_senseless_injection_is_refused(fault, options, words):
    with pytest.raises(PlccError, match=words):
        bench().x.inject(fault, **options)


@ENGINES
@pytest.mark.parametrize("button", ["JogForward", "JogBackward"])
def test_probe_captures_the_count_at_which_an_endless_axis_passes_a_mark(engine, button):
    pins = ENDLESS_PINS | {"home": "PA4", "probe": "PB9"}
    rig = bench("endless = true", engine, **pins).homed()
    mark = 38 + (400.123 if button == "JogForward" else -400.123)
    rig.x.trigger_probe(at=mark)
    rig.start("jog", button)
    rig.plc.run(2.5)
    captured = rig["X.Servo.Encoder.ProbePosition"] + rig["X.Servo.Offset"]
    behind = 0.01 if button == "JogForward" else -0.01  # the carriage, by half the backlash
    assert captured / 65536e3 == pytest.approx(mark + behind, abs=0.002)
    assert not rig["X.Fault"]
