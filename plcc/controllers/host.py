"""The host's side of examples/rig/main.lad: the variables that it writes and reads."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from plcc.controllers.interface import Pose, Rig
from plcc.diagnostics import Code, Place, PlccError, error
from plcc.runtime.motion_errors import error_in_words

if TYPE_CHECKING:
    from plcc.runtime.plc import Plc

AXES = ("X", "Y", "Z", "Pan", "Tilt")
POLLS = 5  # of a board, before asking whether it still runs

_PACKED = Path(__file__).with_name("rig")  # only a wheel has examples/rig here
CHECKOUT = None if _PACKED.exists() else Path(__file__).parents[2]

_TARGET, _ACTUAL, _LOW, _HIGH = (
    [f"{pose}.{axis}" for axis in AXES] for pose in ("Target", "Actual", "Low", "High")
)
_STATUS = ["Uptime", *_ACTUAL, "Taken", "Engaged", "Following", "Moving"]
_ERROR_IDS = [f"{axis}.ErrorID" for axis in AXES]
_CAUSES = {
    "Stopped": ("its Stop button was pressed", "release it, and run the controller again"),
    "BadTarget": (
        "it refused a target",
        "send finite numbers, and keep Low and High within the soft limits of machine.toml",
    ),
    "HostLost": ("the host's heartbeat did not reach it", "check the cable and the host's load"),
}


def rig_program() -> Path:
    return (CHECKOUT / "examples" / "rig" if CHECKOUT else _PACKED) / "main.lad"


class Host:
    def __init__(self, plc: Plc, watch: Callable[[Rig], object]) -> None:
        self.plc, self._watch = plc, watch
        try:
            first = plc.read([*_LOW, *_HIGH, *_TARGET, *_STATUS, *_CAUSES, "Beat", "Engage"])
        except PlccError as failure:
            if failure.diagnostics[0].code is not Code.UNKNOWN_NAME:
                raise
            cause = f"the program is not a rig: {failure.diagnostics[0].cause}"
            raise error(Code.RIG, Place(), cause, f"start from {rig_program()}") from None
        self.status = first
        self._low, self._high = (Pose(*(first[name] for name in end)) for end in (_LOW, _HIGH))
        self._beat = first["Beat"]
        self.target = self.rig().centre

    def rig(self, since: float = 0) -> Rig:
        pose = Pose(*(self.status[name] for name in _ACTUAL))
        return Rig(round(self.time - since, 6), pose, self._low, self._high)

    @property
    def time(self) -> float:
        return float(self.status["Uptime"] / 1000)

    @property
    def was_heard(self) -> bool:
        return bool(self.status["Taken"] == self._beat)

    def send(self, **more: bool) -> None:
        """The target and a new beat, between the same two scans."""
        self._beat = (self._beat + 1) % 2**16
        self.plc.update({**dict(zip(_TARGET, self.target, strict=True)), "Beat": self._beat} | more)

    def scan(self) -> None:
        """Read a later status. A board scans by itself, and waiting on it would cost frames."""
        before = self.time
        for _ in range(POLLS if self.plc.live else 0):
            self.status = self.plc.read(_STATUS)
            if self.time != before:
                break
        else:
            self.plc.scan()
            self.status = self.plc.read(_STATUS)
        if self.time < before:
            remedy = "check its supply, and run the controller again"
            raise error(Code.RIG, Place(), "the PLC has restarted, and is not homed", remedy)
        self._watch(self.rig())

    def why_let_go(self) -> PlccError:
        flags = self.plc.read([*_CAUSES, *_ERROR_IDS])
        faults = [
            f"axis {axis} has error {error_in_words(flags[name])}"
            for axis, name in zip(AXES, _ERROR_IDS, strict=True)
            if flags[name]
        ]
        reasons = [(" and ".join(faults), "remove the cause, and press Reset")] if faults else []
        reasons += [reason for flag, reason in _CAUSES.items() if flags[flag]]
        reasons += [("something else cleared Engage", "run the controller again")]
        cause, remedy = reasons[0]
        return error(Code.RIG, Place(), f"the PLC stopped the rig: {cause}", remedy)
