"""The simulated axes of a machine, and the handle that tests hold on one."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

import numpy as np
from msgspec.structs import asdict

from plcc.diagnostics import Code, Place, error, suggest
from plcc.machine.axis.model import PWM_HZ
from simulator import plant as physics

if TYPE_CHECKING:
    from plcc.binary.program import Program
    from plcc.machine import Machine
    from plcc.machine.axis import AxisSettings

Plant = np.ndarray[Any, np.dtype[np.void]]


def make_plant(program: Program, machine: Machine) -> Plant:
    """One record for each of the program's axes, in their order."""
    return build_plant([machine.axis_settings(name) for name in program.axes])


def build_plant(axes: list[AxisSettings]) -> Plant:
    plant = np.zeros(len(axes), physics.AXIS)
    for record, axis in zip(plant, axes, strict=True):
        for name, value in _design(axis).items():
            record[name] = value
        physics.place(record, axis.simulation.start)
    return plant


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
        "supply": axis.drive.supply,
        "current_limit": axis.drive.current_limit,
        "dead_duty": axis.drive.dead_time * PWM_HZ,
        "limit2_shorts": limits.limit2_stop == "short",
        "stop_negative": limits.stops[0],
        "stop_positive": limits.stops[1],
        "cam_from": [cams[switch][0] for switch in physics.SWITCHES],
        "cam_to": [cams[switch][1] for switch in physics.SWITCHES],
        "index": simulation.index,
        "hysteresis": simulation.hysteresis,
        "bounce": simulation.bounce,
        "scatter": simulation.scatter,
        "random": simulation.seed,
    }


class Axis:
    """The truth about a simulated axis, whatever the controller believes. Units are mm and s."""

    def __init__(self, plant: Plant, index: int) -> None:
        self._record = plant[index]

    @property
    def position(self) -> float:
        """Of the carriage."""
        return float(self._record["position"])

    @property
    def velocity(self) -> float:
        return float(self._record["velocity"])

    @property
    def screw_position(self) -> float:
        """What a perfect encoder would say: within half the backlash of the carriage."""
        return float(self._record["screw_position"])

    @property
    def current(self) -> float:
        """In the winding, in A."""
        return float(self._record["current"])

    @property
    def enabled(self) -> bool:
        """Whether the controller holds the drive's enable input on."""
        return bool(self._record["enable"])

    @property
    def braked(self) -> bool:
        return not self._record["brake_released"]

    @property
    def touched_stop(self) -> bool:
        """Whether the carriage has ever reached a mechanical stop."""
        return bool(self._record["touched_stop"])

    @property
    def impact_speed(self) -> float:
        """Of the hardest contact with a mechanical stop; 0 if there was none."""
        return float(self._record["impact_speed"])

    def place(self, position: float) -> None:
        """Put the carriage there. The encoder sees no motion, so do this before homing."""
        low, high = self._record["stop_negative"], self._record["stop_positive"]
        if not low <= position <= high:
            cause = f"the carriage cannot be placed at {position}"
            remedy = f"choose a position between the mechanical stops, {low:g} and {high:g}"
            raise error(Code.AXIS, Place(), cause, remedy)
        physics.place(self._record, float(position))

    def hold_release(self, held: bool = True) -> None:
        """Hold, or let go of, the button that bridges limit 2."""
        self._record["release"] = held

    def inject(self, fault: str) -> None:
        """Make something go wrong, until it is repaired."""
        self._set_fault(fault, present=True)

    def repair(self, fault: str) -> None:
        self._set_fault(fault, present=False)

    def _set_fault(self, fault: str, present: bool) -> None:
        if fault not in physics.FAULTS:
            remedy = suggest(fault, physics.FAULTS, f"use one of {', '.join(physics.FAULTS)}")
            raise error(Code.AXIS, Place(), f"there is no fault named {fault!r}", remedy)
        physics.set_fault(self._record, fault, present)
