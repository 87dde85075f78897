"""Real-time pacing, against a clock that the test moves."""

from types import SimpleNamespace

import pytest

from plcc.runtime import pace
from tests.support import program, scanned


@pytest.fixture
def clock(monkeypatch):
    clock = SimpleNamespace(now=0.0, monotonic=lambda: clock.now)
    monkeypatch.setattr(pace, "time", clock)
    return clock


def test_at_twice_the_speed_a_simulated_second_is_due_after_half_of_one(clock):
    plc = scanned(program("A : BOOL;", ""))
    pacing = pace.Pace(plc, speed=2)
    plc.run(1)
    clock.now = 0.2
    assert pacing.lead() == pytest.approx(0.3)


def test_after_a_long_stall_only_a_little_is_made_up(clock):
    plc = scanned(program("A : BOOL;", ""))
    pacing = pace.Pace(plc)
    clock.now = 60
    assert pacing.lead() == 0
    plc.run(1)
    assert pacing.lead() == pytest.approx(1 - pace.MOST_CATCH_UP)
