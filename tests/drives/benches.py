"""The motion rig, wired for each kind of drive."""

import pytest

from tests.chip.machines import pin_table
from tests.motion.rig import Rig

ENGINES = pytest.mark.parametrize("engine", ["fast", "arm"])
STEP = "step = {steps_per_turn = 4000, pulse_width = 2e-6, direction_setup = 5e-6}\n"
NO_ENCODER = "motor.counts_per_turn = 0\nhoming.method = 23\n"
STEP_PINS = {"pwm": None, "step": "PA8"}
NO_ENCODER_PINS = dict.fromkeys(("encoder_a", "encoder_b", "index"))


def bench(settings="", engine="fast", period_ms=10, start=35.0, **pins):
    """With the drive's alarm wired, and a period in which the chip can plan a move."""
    return Rig(settings, start, engine, period_ms, pin_table("X", **{"alarm": "PA5"} | pins))


def step_bench(settings="", engine="fast", encoder=True, **options):
    if encoder:
        return bench(STEP + settings, engine, **STEP_PINS, **options)
    return bench(STEP + NO_ENCODER + settings, engine, **STEP_PINS, **NO_ENCODER_PINS, **options)


def cruising(rig, speed=200):
    """Homed, and jogging forward at this speed from about 50 on."""
    rig.homed().start("jog", "JogForward", Velocity=speed)
    rig.run(0.25)
    return rig
