"""Homing, judged by where the screw truly is."""

import pytest

from tests.motion.rig import PINS, REFERENCE, Gantry, Rig, load
from tests.motion.twins import on_both_engines

INDEXES = {1: -2, 2: 302, 3: 38, 4: 42, 5: 62, 6: 58}
INDEXES |= {7: 38, 8: 42, 9: 58, 10: 62, 11: 62, 12: 58, 13: 42, 14: 38}
# A switch releases 0.05 past its edge, and sees the carriage, which trails the screw by 0.01.
EDGES = {17: -3.94, 18: 303.94, 19: 39.94, 20: 40.01, 21: 60.06, 22: 59.99}
EDGES |= {23: 39.94, 24: 40.01, 25: 59.99, 26: 60.06, 27: 60.06, 28: 59.99, 29: 40.01, 30: 39.94}
ONE_SIDED = dict.fromkeys((3, 4, 19, 20), (40, 330)) | dict.fromkeys((5, 6, 21, 22), (-30, 60))
STARTS = range(-10, 311, 5)


def by_method(method, start):
    cam = list(ONE_SIDED.get(method, (40, 60)))
    return Rig(f"homing.method = {method}\nsimulation.home_cam = {cam}", start, period_ms=50)


def home_error(rig, position=38):
    assert rig.finish("home", Position=position) == "Done"
    return rig["X.Position"] - rig.x.screw_position


@on_both_engines
def test_method_7_takes_the_same_index_from_the_very_edges():
    for start in (-4.0, 39.96, 40.0, 60.0, 60.04, 304.0):
        assert abs(home_error(Rig(start=start, period_ms=10))) <= 0.001, start


@pytest.mark.parametrize(("method", "home"), (INDEXES | EDGES).items())
def test_each_method_finds_its_own_index_or_edge_from_every_start(method, home):
    for start in STARTS:
        error = home_error(by_method(method, start), home)
        assert abs(error) <= (0.001 if method in INDEXES else 0.006), start


@pytest.mark.parametrize(("method", "home"), (INDEXES | EDGES).items())
@on_both_engines
def test_each_method_homes_from_the_cam(method, home):
    assert abs(home_error(by_method(method, 50), home)) <= (0.001 if method in INDEXES else 0.006)


@pytest.mark.parametrize(
    ("settings", "start", "fault", "outcome"),
    [
        ("", 290, "", "Done"),
        ("", -6, "", "Done"),
        ("homing.method = 1", 10, "", "Done"),
        ("homing.method = 18", 306, "", "Done"),
        ("homing.method = 4\nsimulation.home_cam = [40, 330]", 70, "", "Done"),
        ("homing.method = 24\nsimulation.bounce = 0.005", 50, "", "Done"),
        ("homing.method = 24\nsimulation.hysteresis = 6", 50, "", "Done"),
        *((f"homing.method = {method}", 20, "", "Done") for method in (33, 34, 35, 37)),
        ("", 290, "home_cut", "HOME_SWITCH_NOT_FOUND"),
        ("", 100, "home_bridged", "HOME_SWITCH_STUCK"),
        ("", 45, "index_missing", "HOME_INDEX_NOT_FOUND"),
    ],
)
@on_both_engines
def test_set_points_are_sound_at_every_scan_of_homing(settings, start, fault, outcome):
    rig = Rig(settings, start, period_ms=10)
    if fault:
        rig.x.inject(fault)
    rig.run(0.02)
    rig.start("home")
    rig.until(lambda: not rig["home.Busy"])
    assert rig.outcome("home") == outcome
    assert -12 < rig.x.position < 312  # clear of limit 2


@pytest.mark.parametrize(("method", "way"), [(33, -1), (34, 1)])
def test_index_alone_is_the_next_one_that_way(method, way):
    for start in range(0, 301, 5):
        index = min((n for n in range(-2, 303, 4) if (n - start) * way > 0), key=lambda n: n * way)
        assert abs(home_error(by_method(method, start), index)) <= 0.001, start


@pytest.mark.parametrize("method", [35, 37])
def test_present_position_is_home_without_motion(method):
    for start in STARTS:
        rig = by_method(method, start)
        assert abs(home_error(rig, start)) <= 0.001
        assert rig.x.position == start


@pytest.mark.parametrize(
    ("method", "start", "fault", "expected"),
    [
        (3, 280, "home_cut", "HOME_SWITCH_NOT_FOUND"),
        (3, 20, "home_bridged", "HOME_SWITCH_STUCK"),
        (1, 20, "limit1_negative_bridged", "LIMIT2_NEGATIVE"),
        (33, -3, "index_missing", "HOME_INDEX_NOT_FOUND"),
    ],
)
@on_both_engines
def test_limit_that_a_method_does_not_expect_is_an_error(method, start, fault, expected):
    rig = by_method(method, start)
    rig.x.inject(fault)
    rig.run(0.05)
    assert rig.finish("home") == expected
    assert not rig["X.Homed"]


@pytest.mark.parametrize("start", [50, -6, 306])
@on_both_engines
def test_homing_twice_from_a_switch_never_goes_further_into_a_limit(start):
    rig = Rig(start=start, period_ms=10)
    for _ in range(2):
        rig.start("home")
        while not rig["home.Done"]:
            assert min(start, -4) - 0.001 <= rig.x.position <= max(start, 305) + 0.001
            assert rig["home.Busy"]
            rig.scan()
        assert rig["X.Position"] == pytest.approx(rig.x.screw_position, abs=0.001)


@on_both_engines
def test_second_axis_may_start_homing_in_any_phase_of_the_first():
    for scans in range(0, 130, 10):
        rig = Gantry(at=(45, 30, 50), period_ms=10)
        rig.start("home")
        rig.run(scans / 100)
        assert rig.finish("home_y") == "Done"
        rig.until(lambda rig=rig: rig["home.Done"])
        for name in "XY":
            assert rig[f"{name}.Position"] == pytest.approx(
                rig.axes[name].screw_position, abs=0.001
            )


@on_both_engines
def test_search_turns_at_limit_1_without_a_fault():
    rig = Rig(start=200, period_ms=2)
    rig.start("home")
    rig.until(lambda: rig.x.velocity < -10)
    assert 304 < rig.x.position < 305
    rig.until(lambda: not rig["home.Busy"])
    assert rig.outcome("home") == "Done"
    assert rig["X.IndexDistance"] == pytest.approx(1.94, abs=0.01)


@pytest.mark.parametrize(("start", "away"), [(-6, 1), (306, -1)])
@on_both_engines
def test_first_motion_is_away_from_a_limit(start, away):
    rig = Rig(start=start)
    rig.start("home")
    rig.run(0.3)
    assert all(sample.velocity * away >= 0 for sample in rig.samples)
    assert (rig.x.position - start) * away > 10


@on_both_engines
def test_index_next_to_the_edge_is_always_refused():
    rig = Rig("simulation = {index = 39.92, scatter = 0.03}", period_ms=10)
    for _ in range(100):
        assert rig.finish("home") == "HOME_INDEX_TOO_CLOSE"
        assert not rig["X.Homed"]
        assert rig.finish("reset") == "Done"


@pytest.mark.parametrize("switch", ["bounce = 0.005", "hysteresis = 6"])
@on_both_engines
def test_poor_switch_does_not_shift_home(switch):
    rig = Rig(f"homing.method = 24\nsimulation.{switch}", period_ms=10)
    errors = [home_error(rig, 40) for _ in range(100)]
    assert max(errors) - min(errors) <= 0.01


@pytest.mark.parametrize(
    ("fault", "expected", "rests_between"),
    [
        ("home_cut", "HOME_SWITCH_NOT_FOUND", (-5, -4)),
        ("home_bridged", "HOME_SWITCH_STUCK", (100 - 32, 100 - 30)),
        ("index_missing", "HOME_INDEX_NOT_FOUND", (39.95 - 1.25 * 4, 39.95 - 4)),
    ],
)
@on_both_engines
def test_broken_sensor_has_its_own_error_within_its_bound(fault, expected, rests_between):
    rig = Rig(start=100)
    rig.x.inject(fault)
    rig.run(0.02)
    assert rig.finish("home") == rig.fault == expected
    rig.run(0.1)
    assert (rig.state, rig["X.Homed"]) == ("ErrorStop", False)
    assert rests_between[0] < rig.x.position < rests_between[1]


@pytest.mark.parametrize(
    ("start", "when", "fault", "expected"),
    [
        (50, lambda x: x.position < 39, "home_cut", "HOME_SWITCH_LOST"),
        (35, lambda x: x.position > 41, "home_bridged", "HOME_EDGE_NOT_FOUND"),
    ],
)
@on_both_engines
def test_switch_that_fails_midway_is_reported(start, when, fault, expected):
    rig = Rig(start=start)
    rig.start("home")
    rig.until(lambda: when(rig.x))
    rig.x.inject(fault)
    rig.plc.run(8)
    assert rig.outcome("home") == expected


@on_both_engines
def test_slow_phase_times_out():
    assert Rig("homing.timeout = 1", start=100).finish("home") == "HOME_TIMEOUT"


@on_both_engines
def test_stop_at_any_moment_aborts_homing_for_good():
    for scans in range(1, 110, 3):
        rig = Rig(start=42, period_ms=10).homed(at=42)
        rig.start("home")
        rig.run(scans / 100)
        if rig.state != "Homing":
            break
        rig.start("stop")
        rig.until(lambda rig=rig: rig["stop.Done"])
        rig.release("stop")
        stopped_at = rig.x.position
        for enable in (False, True):
            rig["power.Enable"] = enable
            rig.run(0.1)
        assert (rig.outcome("home"), rig["X.Homed"]) == ("CommandAborted", False)
        assert rig.x.position == pytest.approx(stopped_at, abs=0.02)
    assert scans > 80


TWO_AXES = """
PROGRAM Both
  VAR_EXTERNAL X, Y : AXIS_REF; END_VAR
  VAR power_x, power_y : MC_Power; home_x, home_y : MC_Home; END_VAR
  power_x(Axis := X, Enable := TRUE);
  power_y(Axis := Y, Enable := TRUE);
  home_x(Axis := X, Execute := power_x.Status, Position := 38.0);
  home_y(Axis := Y, Execute := power_y.Status, Position := 62.0);
END_PROGRAM
CONFIGURATION Bench
  VAR_GLOBAL X, Y : AXIS_REF; END_VAR
  RESOURCE Cpu ON PLC
    TASK Scan(INTERVAL := T#10ms, PRIORITY := 0);
    PROGRAM Main WITH Scan : Both;
  END_RESOURCE
END_CONFIGURATION
"""
SECOND_AXIS = """
[axis.Y]
preset = "reference"
homing.method = 11
[axis.Y.pins]
pwm = "PA0"
direction = "PE0"
enable = "PE1"
encoder_a = "PA6"
encoder_b = "PA7"
index = "PB0"
home = "PE2"
limit1_negative = "PE3"
limit1_positive = "PE4"
limit2_negative = "PE5"
limit2_positive = "PE6"
"""


@pytest.mark.parametrize("engine", ["fast", "arm"])
def test_two_axes_home_at_once_by_their_own_methods(engine):
    plc = load(TWO_AXES, f'board = "stm32f103vc"\n{REFERENCE}{PINS}{SECOND_AXIS}', engine)
    plc.axis("X").place(30)
    plc.axis("Y").place(45)
    plc.run_until(lambda: plc["X.Homed"] and plc["Y.Homed"], timeout=3)
    for name in "XY":
        assert plc[f"{name}.Position"] == pytest.approx(plc.axis(name).screw_position, abs=0.001)


@pytest.mark.parametrize("fault", ["home_cut", "home_bridged", "index_missing"])
def test_axis_that_waits_for_a_failed_homing_never_moves(fault):
    source = TWO_AXES.replace("Execute := power_y.Status", "Execute := home_x.Done")
    plc = load(source, f'board = "stm32f103vc"\n{REFERENCE}{PINS}{SECOND_AXIS}')
    plc.axis("X").inject(fault)
    plc.run(15)
    assert plc["home_x.Error"] and not plc["X.Homed"]
    assert plc.axis("Y").position == 150


@pytest.mark.parametrize("method", [7, 8, 23, 24])
@pytest.mark.parametrize("share", [0.05, 0.5])
def test_a_noisy_switch_fails_homing_until_it_is_repaired(method, share):
    rig, home = by_method(method, 35), (INDEXES | EDGES)[method]
    rig.x.inject("home_noisy", share=share)
    for _ in range(20):
        assert (rig.finish("home"), rig["X.Homed"]) == ("HOME_SWITCH_NOISY", False)
        assert rig.finish("reset") == "Done"
    rig.x.repair("home_noisy")
    assert abs(home_error(rig, home)) <= 0.006


def test_a_switch_that_bounces_for_all_of_its_debounce_time_is_not_noisy():
    rig = Rig("homing.method = 24\nsimulation.bounce = 0.008", period_ms=50)
    assert all(abs(home_error(rig, EDGES[24])) <= 0.006 for _ in range(30))
