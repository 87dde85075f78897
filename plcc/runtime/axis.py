"""The handle that tests hold on a simulated axis."""

from __future__ import annotations

import math

import numpy as np

from plcc.diagnostics import Code, Place, error, suggest
from plcc.runtime.plant import Plant
from simulator import plant as physics
from simulator.plant.faults import USUAL_SHARES
from simulator.plant.sensors import read_switches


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
    def pulses(self) -> int:
        """That a step drive has taken, forward less reverse."""
        return int(self._record["pulses_obeyed"])

    @property
    def bad_pulses(self) -> int:
        """That a step drive has dropped, for their width or the direction's set-up time."""
        return int(self._record["bad_pulses"])

    @property
    def faults(self) -> list[str]:
        """Those that have struck and are not repaired."""
        return [physics.FAULTS[fault] for fault in np.flatnonzero(self._record["faults"])]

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
        if not (low <= position <= high and math.isfinite(position)):
            cause = f"the carriage cannot be placed at {position}"
            remedy = f"choose a position between the mechanical stops, {low:g} and {high:g}"
            raise error(Code.AXIS, Place(), cause, remedy)
        physics.place(self._record, float(position))

    def hold_release(self, held: bool = True) -> None:
        """Hold, or let go of, the button that bridges limit 2."""
        self._record["release"] = held

    def trigger_probe(self, at: float | None = None) -> None:
        """Once: now, or when the carriage next passes `at`."""
        record, waiting = self._record, self._record["probe_marks_left"]
        if at is None:
            record["probe_count"] = record["count"]
            record["probe_pulses"] += 1
            return
        _require(math.isfinite(at), f"the probe cannot be triggered at {at}", "give a position")
        most = len(record["probe_marks"])
        _require(waiting < most, f"{most} probe triggers are waiting", "let the axis pass some")
        record["probe_marks"][waiting] = at
        record["probe_marks_left"] += 1

    def inject(
        self,
        fault: str,
        *,
        after: float | None = None,
        at: float | None = None,
        share: float | None = None,
    ) -> None:
        """Make something go wrong until it is repaired: now, `after` seconds or `at` a position.

        `share` is how much a noisy, dropping, lost or sagging thing loses, up to 1.
        """
        record, which = self._record, _fault_named(fault)
        self._check_injection(which, after, at, share)
        share = share or USUAL_SHARES.get(which, 1.0)
        if at is None and not after:
            self._set_fault(which, share)
            return
        record["waiting"][which], record["any_waiting"] = share, True
        record["due_ticks"][which] = round(after / physics.TICK, 6) if after else math.inf
        record["due_position"][which] = math.nan if at is None else at

    def repair(self, fault: str) -> None:
        """End a fault, or call off one that is still to come."""
        self._set_fault(_fault_named(fault), 0.0)

    def _check_injection(
        self, fault: physics.Fault, after: float | None, at: float | None, share: float | None
    ) -> None:
        cause = f"{fault.name.lower()} cannot be injected like this"
        _require(after is None or at is None, cause, "give either after or at")
        _require(after is None or 0 <= after < math.inf, cause, "give after in seconds, from 0 up")
        _require(at is None or math.isfinite(at), cause, "give at as a position")
        _require(share is None or fault in USUAL_SHARES, cause, "it has no share: leave that out")
        _require(share is None or 0 < share <= 1, cause, "give a share above 0, up to 1")
        stepping = self._record["steps_per_turn"] > 0
        _require(stepping or fault != physics.Fault.LOST_STEPS, cause, "it needs a step drive")

    def _set_fault(self, fault: physics.Fault, share: float) -> None:
        self._record["faults"][fault], self._record["waiting"][fault] = share, 0.0
        read_switches(self._record)


def _fault_named(name: str) -> physics.Fault:
    if name not in physics.FAULTS:
        remedy = suggest(name, physics.FAULTS, f"use one of {', '.join(physics.FAULTS)}")
        raise error(Code.AXIS, Place(), f"there is no fault named {name!r}", remedy)
    return physics.Fault[name.upper()]


def _require(holds: bool, cause: str, remedy: str) -> None:
    if not holds:
        raise error(Code.AXIS, Place(), cause, remedy)
