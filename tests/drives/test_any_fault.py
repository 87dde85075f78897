"""No single fault, wherever it strikes, lets the carriage reach a mechanical stop."""

from contextlib import suppress

import pytest

from plcc.diagnostics import PlccError
from simulator.plant import FAULTS
from tests.drives.benches import bench, step_bench
from tests.motion.rig import NO_SOFT_LIMITS

KINDS = {
    "PWM": lambda: bench(NO_SOFT_LIMITS),
    "PWM, vertical": lambda: bench(f"{NO_SOFT_LIMITS}\nmechanics.load = 49"),
    "step": lambda: step_bench(NO_SOFT_LIMITS),
    "step, no encoder": lambda: step_bench(NO_SOFT_LIMITS, encoder=False),
}
# Nothing holds a vertical axis whose brake has failed.
LEFT_OUT = {"PWM": {"lost_steps"}, "PWM, vertical": {"lost_steps", "brake_failure"}}


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("before_limit_1", [20, 1, -3])
@pytest.mark.parametrize(
    ("button", "limit", "way"), [("JogForward", 304, 1), ("JogBackward", -4, -1)]
)
def test_one_fault_at_full_speed_never_ends_at_a_stop(kind, before_limit_1, button, limit, way):
    crashes = []
    for fault in sorted(set(FAULTS) - LEFT_OUT.get(kind, set())):
        rig = KINDS[kind]().homed(at=150)
        rig.x.inject(fault, at=limit - way * before_limit_1)
        rig.start("jog", button)
        with suppress(PlccError):
            rig.plc.run(2)
        assert abs(rig.x.velocity) < 1 and abs(rig.x.position - 150) > 130
        crashes += [fault] * rig.x.touched_stop
    assert not crashes
