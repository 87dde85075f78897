"""What the timers can put out at a given clock."""

import math

from plcc.machine.axis.model import TICK
from plcc.machine.axis.scale import POSITION, Values
from plcc.machine.axis.settings import AxisSettings, Step

MAX_STEPS = 500  # in a tick, as in firmware_stubs/tables.h
TRAIN_MARGIN = 1440  # cycles by which a tick's steps end early, for the next tick's latency
LONGEST_PULSE = 0xFFFF  # cycles, high and low together


def tick_cycles(clock_hz: int) -> int:
    """Also the full duty, since the PWM timers count at the same speed."""
    return round(clock_hz * TICK)


def train_cycles(clock_hz: int) -> int:
    return tick_cycles(clock_hz) - TRAIN_MARGIN


def most_steps(least_half: float, clock_hz: int) -> int:
    """In a tick, if each half of a pulse lasts at least so many seconds."""
    cycles = max(math.ceil(round(least_half * clock_hz, 6)), 16)  # DMA needs its time too
    return min(train_cycles(clock_hz) // (2 * cycles), MAX_STEPS)


def step_values(axis: AxisSettings, step: Step, clock_hz: int) -> Values:
    common = math.gcd(step.steps_per_turn, axis.counts_per_turn)
    return {
        "PerCount": step.steps_per_turn // common,
        "PerStep": axis.counts_per_turn // common,
        "Most": most_steps(step.pulse_width, clock_hz),
        "MostAtTurn": most_steps(max(step.pulse_width, step.direction_setup), clock_hz),
        "CatchUp": round(POSITION / (1 + step.lag / TICK)),
    }
