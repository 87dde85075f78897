"""The axes, for the machine's picture and the scope."""

from __future__ import annotations

from collections import deque
from itertools import cycle, islice
from typing import Any

from plcc.machine.axis.model import TICK
from plcc.machine.axis.scale import POSITION, RATE
from plcc.runtime.motion_errors import error_in_words
from plcc.runtime.plc import Plc

MOST_SAMPLES = 1500  # of each axis, for a page that opens later

_MEMBERS = {
    "position": "Position",
    "state": "State",
    "homed": "Homed",
    "error": "ErrorID",
    "shift": "Shift",
    "set": "Report.Generator.Now.Position",
    "set_speed": "Report.Generator.Now.Velocity",
    "measured": "Report.Measured.Position",
    "powered": "Report.Powered",
    "home": "Report.OnHomeSwitch",
    "negative": "Report.NegativeLimit",
    "positive": "Report.PositiveLimit",
}


class Axes:
    def __init__(self, plc: Plc) -> None:
        self._plc, self._names = plc, plc.program.axes
        self._true = [] if plc.live else [plc.axis(name) for name in self._names]
        self._units = [plc[f"{name}.Config.UnitsPerPosition"] for name in self._names]
        self._members = [[f"{name}.{path}" for path in _MEMBERS.values()] for name in self._names]
        self._latest: list[dict[str, Any]] = [{} for _ in self._names]
        self._turns = cycle(range(len(self._names)))
        self._samples: deque[tuple[float, ...]] = deque(maxlen=MOST_SAMPLES * len(self._names))
        self.sample_count = 0
        self.bridged: set[str] = set()

    def describe(self) -> list[dict[str, Any]]:
        return list(map(self._described, self._names))

    def sample(self) -> None:
        """A board gives one axis a call, so that a controller never waits long for the line."""
        for index in islice(self._turns, 1 if self._plc.live else len(self._names)):
            values = self._plc.read(self._members[index]).values()
            now, unit = dict(zip(_MEMBERS, values, strict=True)), self._units[index]
            now["time"], now["behind"] = self._plc.time, (now["set"] - now["measured"]) * unit
            now["set_speed"] *= POSITION / RATE * unit / TICK
            now["speed"] = _speed(self._latest[index] or now, now, unit)
            actual, behind = now["position"], now["behind"]
            carriage = self._true[index].position if self._true else actual - now["shift"] * unit
            numbers = now["time"], actual + behind, actual, now["set_speed"], now["speed"], behind
            self._samples.append((index, *(round(each, 5) for each in (*numbers, carriage))))
            self._latest[index] = now
            self.sample_count += 1

    def samples_since(self, count: int) -> list[tuple[float, ...]]:
        """Each is: axis, time, set and actual position, set and actual speed, error, carriage."""
        return list(islice(reversed(self._samples), self.sample_count - count))[::-1]

    def states(self) -> list[dict[str, Any] | None]:
        return [self._state(index) if now else None for index, now in enumerate(self._latest)]

    def _state(self, index: int) -> dict[str, Any]:
        now, true = self._latest[index], self._true[index] if self._true else None
        return {
            **{key: now[key] for key in ("position", "state", "homed", "home")},
            "limits": [now[end] >> 4 & 3 for end in ("negative", "positive")],  # 16#0312: limit 1
            "error": error_in_words(now["error"]) if now["error"] else "",
            "faults": true.faults if true else [],
            "impact": true.impact_speed if true else 0,
            "bridged": self._names[index] in self.bridged,
        }

    def _described(self, name: str) -> dict[str, Any]:
        settings = self._plc.machine.axis_settings(name)
        described = {
            "name": name,
            "max_velocity": settings.max_velocity,
            "following_error": settings.following_error,
            "modulo": settings.modulo,
            "limits": None if settings.endless else settings.limits,
            "has_encoder": settings.has_encoder,
        }
        if self._plc.live:
            return described | {"cam": None, "faults": []}
        from simulator.plant import FAULTS

        faults = [fault for fault in FAULTS if settings.step or fault != "lost_steps"]
        return described | {"cam": settings.simulation.home_cam, "faults": faults}


def _speed(before: dict[str, Any], now: dict[str, Any], unit: float) -> float:
    """A board's sample is timed only to a scan, which matters least in the error's slope."""
    if (elapsed := now["time"] - before["time"]) <= 0:
        return float(before.get("speed", 0))
    if all(each["powered"] and not each["error"] for each in (before, now)):
        return float(now["set_speed"] - (now["behind"] - before["behind"]) / elapsed)
    return float((now["measured"] - before["measured"]) * unit / elapsed)
