"""The simulated axes of a machine, made from its settings."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

import numpy as np
from msgspec.structs import asdict

from plcc.machine.axis.model import PWM_HZ
from simulator import plant as physics

if TYPE_CHECKING:
    from plcc.binary.program import Program
    from plcc.machine import Machine
    from plcc.machine.axis import AxisSettings

Plant = np.ndarray[Any, np.dtype[np.void]]

LONGEST_RUN_OUT = 30  # s


def make_plant(program: Program, machine: Machine) -> Plant:
    """One record for each of the program's axes, in their order."""
    return build_plant([machine.axis_settings(name) for name in program.axes])


def build_plant(axes: list[AxisSettings]) -> Plant:
    plant = np.zeros(len(axes), physics.AXIS)
    for record, axis in zip(plant, axes, strict=True):
        for name, value in _design(axis).items():
            record[name] = value
        physics.place(record, axis.start)
    return plant


def come_to_rest(plant: Plant) -> None:
    """Once the PLC has stopped for good, so that a test sees where each axis ends up."""
    for record in plant:
        physics.advance(record, record["brake_delay"] + 0.01)
        for _ in range(LONGEST_RUN_OUT):
            if record["velocity"] or record["screw_velocity"]:
                physics.advance(record, 1.0)


def _design(axis: AxisSettings) -> dict[str, Any]:
    limits, simulation = axis.limits, axis.simulation
    cams = {
        "home": simulation.home_cam,
        "limit1_negative": (-math.inf, limits.limit1[0]),
        "limit1_positive": (limits.limit1[1], math.inf),
        "limit2_negative": (-math.inf, limits.limit2[0]),
        "limit2_positive": (limits.limit2[1], math.inf),
    }
    return {
        **asdict(axis.motor),
        **asdict(axis.mechanics),
        **(asdict(axis.step) if axis.step else {}),
        "alarm_distance": axis.mechanics.lead / 4 + axis.max_velocity * axis.lag,
        "supply": axis.drive.supply,
        "current_limit": axis.drive.current_limit,
        "dead_duty": axis.drive.dead_time * PWM_HZ,
        "limit2_shorts": limits.limit2_stop == "short",
        "stop_negative": limits.stops[0],
        "stop_positive": limits.stops[1],
        "cam_from": [cams[switch][0] for switch in physics.SWITCHES],
        "cam_to": [cams[switch][1] for switch in physics.SWITCHES],
        "cam_period": axis.modulo or 0.0,
        "index": simulation.index,
        "hysteresis": simulation.hysteresis,
        "bounce": simulation.bounce,
        "scatter": simulation.scatter,
        "random": simulation.seed,
    }
