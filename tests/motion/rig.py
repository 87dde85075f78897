"""A bench for the motion blocks. It checks output rules and set points at every watched scan."""

import re
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple
from unittest.mock import patch

import plcc
from plcc.backend.host import HostCode
from plcc.binary.assemble import assemble
from plcc.frontend.project import compile_project
from plcc.machine import parse_machine
from plcc.runtime.plc import Plc
from plcc.toolchain import Project

HERE = Path(__file__).parent
LIBRARY = Path(plcc.__file__).parent / "library/motion"
ERRORS = {
    int(number, 16): name
    for name, number in re.findall(
        r"MC_(\w+) : WORD := 16#(\w+)", (LIBRARY / "errors.st").read_text()
    )
}
REFERENCE = "[axis.X]\npreset = 'reference'\n"
PINS = """
[axis.X.pins]
pwm = "PA8"
direction = "PB12"
enable = "PB13"
brake = "PB14"
encoder_a = "PB6"
encoder_b = "PB7"
index = "PB8"
home = "PB9"
limit1_negative = "PB10"
limit1_positive = "PB11"
limit2_negative = "PB3"
limit2_positive = "PB4"
release = "PA15"
"""
FULL = {"Velocity": 200.0, "Acceleration": 2000.0, "Deceleration": 2000.0, "Jerk": 40000.0}
BRAKING = {"Deceleration": 2000.0, "Jerk": 40000.0}
DEFAULTS = {
    "move": FULL,
    "other": FULL,
    "jog": FULL,
    "stop": BRAKING,
    "other_stop": BRAKING,
    "home": {"Position": 38.0},
    "reset": {},
}
NO_SOFT_LIMITS = "limits.soft_enabled = false"
RESULTS = ("Done", "Error", "CommandAborted")


@cache
def _compiled(source):
    with TemporaryDirectory() as folder:
        path = Path(folder, "rig.st")
        path.write_text(source)
        return assemble(compile_project([path], "")[0])


_host_code = cache(lambda source: HostCode(_compiled(source)))


def load(source, settings, engine="fast"):
    """Like plcc.load, but compiles a source once. Its previous PLC on `fast` is no longer valid."""
    program, machine = _compiled(source), parse_machine(settings, "machine.toml")
    configured = machine.configure(program)

    def restarted(_):
        code = _host_code(source)
        code.memory[:] = configured.image
        return code

    with patch("plcc.runtime.fast.HostCode", restarted):
        return Plc(Project(program, configured, machine, [], None), engine)


class Sample(NamedTuple):
    """Set values, in mm and s, and how far the encoder is behind."""

    position: float
    velocity: float
    acceleration: float
    lag: float


class Rig:
    def __init__(self, settings="", start=35.0, engine="fast", period_ms=1, pins=PINS):
        source = (HERE / "rig.st").read_text().replace("T#1ms", f"T#{period_ms}ms")
        self.plc = load(source, f"{REFERENCE}{settings}\n{pins}", engine)
        self.period = period_ms / 1000
        self.x = self.plc.axis("X")
        self.x.place(start)
        self.samples = []
        self._shown, self._targets, self._frame = {}, {}, None
        self.plc["power.Enable"] = True
        self.until(lambda: self.state != "Disabled")

    def __getitem__(self, name):
        return self.plc[name]

    def __setitem__(self, name, value):
        self.plc[name] = value

    @property
    def state(self):
        return self["X.State"]

    @property
    def fault(self):
        return self.error("X")

    def error(self, block):
        return ERRORS[self[f"{block}.ErrorID"]]

    @property
    def set_point(self):
        now = "X.Servo.Generator.Now"
        position = self[f"{now}.Position"]
        per_position = self["X.Config.UnitsPerPosition"]
        return Sample(
            (position + self["X.Servo.Offset"]) * per_position,
            self[f"{now}.Velocity"] / 2**32 * per_position * 1e3,
            self[f"{now}.Acceleration"] / 2**32 * per_position * 1e6,
            (position - self["X.Servo.Encoder.Position"]) * per_position,
        )

    def homed(self, at=None):
        self.finish("home")
        assert self["X.Homed"], self.fault
        if at is not None:
            assert self.finish("move", Position=at) == "Done"
        self.samples.clear()
        return self

    def start(self, block, trigger="Execute", **inputs):
        """A rising edge, and one scan."""
        if self[f"{block}.{trigger}"]:
            self.release(block, trigger)
        for name, value in (DEFAULTS[block] | inputs | {trigger: True}).items():
            self[f"{block}.{name}"] = value
        if block in ("move", "other"):
            self._targets[block] = self[f"{block}.Position"]
        self.scan()

    def release(self, block, trigger="Execute"):
        self[f"{block}.{trigger}"] = False
        self.scan()

    def outcome(self, block):
        """Busy, Done, CommandAborted, the name of an error, or None."""
        shown = self._outputs(block)
        return self.error(block) if shown == ["Error"] else next(iter(shown), None)

    def finish(self, block, **inputs):
        """Run a command to its end, unwatched for speed, and give its outcome."""
        self.start(block, **inputs)
        while self[f"{block}.Busy"]:
            self.plc.run(0.05)
            assert self.plc.time < 10_000
        self._shown.clear()
        self.samples.clear()
        outcome = self.outcome(block)
        self.release(block)
        return outcome

    def run(self, seconds):
        for _ in range(round(seconds / self.period)):
            self.scan()

    def until(self, condition, timeout=10.0):
        """Gives the seconds that it took."""
        for scans in range(round(timeout / self.period)):
            if condition():
                return scans * self.period
            self.scan()
        raise AssertionError(f"timed out in {self.state} at {self.x.position}: {self.fault}")

    def scan(self):
        self.plc.scan(1)
        assert not self.x.touched_stop
        for block in DEFAULTS:
            self._check_outputs(block)
        assert sum(self[f"{block}.Active"] for block in ("home", "jog", "move", "other")) <= 1
        self._check_set_point()

    def _outputs(self, block):
        names = ("Busy", *RESULTS[: 2 if block == "reset" else 3])
        return [name for name in names if self[f"{block}.{name}"]]

    def _check_outputs(self, block):
        if block == "jog":
            execute = self["jog.JogForward"] - self["jog.JogBackward"]
        else:
            execute = self[f"{block}.Execute"]
        shown = self._outputs(block)
        was_execute, was_shown = self._shown.get(block, (None, []))
        self._shown[block] = (execute, shown)
        assert len(shown) == 1 if execute else len(shown) <= 1, (block, shown)
        assert (shown == ["Error"]) == (self.error(block) != "NO_ERROR")
        if block in self._targets and (was_shown, shown) == (["Busy"], ["Done"]):
            assert abs(self["X.Position"] - self._targets[block]) <= 0.03
        if was_shown and was_shown[0] in RESULTS:
            if not execute:
                assert not shown, f"{block} shows a result for too long"
            elif execute == was_execute:
                assert shown == was_shown, f"{block} dropped its result"

    def _check_set_point(self):
        now, per_mm = self.set_point, self["X.Config.PositionPerUnit"]
        controlled = self.x.enabled and not self["X.Servo.CutOff"]
        before = self.samples[-1] if self.samples else None
        self.samples.append(now)
        assert abs(now.velocity) <= self["X.Config.MaxVelocity"] * 1.001
        steepest = self["X.Config.MaxStopDeceleration"] * 1.001
        assert abs(now.acceleration) <= steepest
        # Homing shifts the coordinates, and without control the set point follows the encoder.
        frame, self._frame = self._frame, (controlled, self["X.Servo.Offset"])
        if before and controlled and frame == self._frame:
            assert abs(now.velocity - before.velocity) <= steepest * self.period
            expected = before.position + (before.velocity + now.velocity) / 2 * self.period
            assert abs(now.position - expected) <= steepest * self.period**2 / 4 + 1000 / per_mm
