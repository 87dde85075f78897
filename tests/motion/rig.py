"""A bench for the motion blocks. It checks output rules and set points at every watched scan."""

import re
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import plcc
from plcc.binary.assemble import assemble
from plcc.frontend.project import compile_project
from plcc.machine import parse_machine
from plcc.runtime.plc import Plc
from plcc.toolchain import Project
from tests.chip.machines import axis_table, further_axis_table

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
BRAKING = {"Deceleration": 2000.0, "Jerk": 40000.0}
RAMPS = {"Acceleration": 2000.0, **BRAKING}
FULL = {"Velocity": 200.0, **RAMPS}
DEFAULTS = {
    **dict.fromkeys(("move", "other", "relative", "additive", "run", "jog", "line", "arc"), FULL),
    **dict.fromkeys(("stop", "other_stop", "group_stop", "halt"), BRAKING),
    "gear": RAMPS,
    "home": {"Position": 38.0},
}
NO_SOFT_LIMITS = "limits.soft_enabled = false"
ENDLESS = "endless = true\nhoming.method = 37"
RESULTS = ("Done", "Error", "CommandAborted")


def pins_of(*terminals, **more):
    """PINS without these terminals, and with others added or moved."""
    kept = (line for line in PINS.splitlines() if not line.startswith((*terminals, *more)))
    return "\n".join([*kept, *(f'{key} = "{pin}"' for key, pin in more.items()), ""])


ENDLESS_PINS = pins_of("limit", "release")


@cache
def _compiled(source):
    with TemporaryDirectory() as folder:
        path = Path(folder, "rig.st")
        path.write_text(source)
        return assemble(compile_project([path], "")[0])


def load(source, settings, engine="fast"):
    """Like plcc.load, from text."""
    program, machine = _compiled(source), parse_machine(settings, "machine.toml")
    return Plc(Project(program, machine.configure(program), machine, [], None), engine)


@cache
def _pins(source, block):
    """The names of a block's outputs that tell how its command stands."""
    symbols = _compiled(source).symbols
    (type,) = (each.type for each in symbols if each.name.lower() == f"main.{block}")
    return [name for name in ("Busy", *RESULTS, "Active") if name.upper() in type.members]


class Sample(NamedTuple):
    """Set values, in mm and s, and how far the encoder is behind."""

    position: float
    velocity: float
    acceleration: float
    lag: float


class Bench:
    """A block's name ends in its axis, unless that is X, or Z for a slave."""

    def __init__(self, file, machine, engine, period_ms):
        self.source = (HERE / file).read_text().replace("T#1ms", f"T#{period_ms}ms")
        self.plc = load(self.source, machine, engine)
        self.period = period_ms / 1000
        self.axes = {name: self.plc.axis(name) for name in self.plc.program.axes}
        self.traces = {name: [] for name in self.axes}
        self.x, self.samples = self.axes["X"], self.traces["X"]
        self.slack = 0.0  # mm; a slave of an encoder's counts moves less evenly
        self._shown, self._targets, self._frames = {}, {}, {}

    def __getitem__(self, name):
        return self.plc[name]

    def __setitem__(self, name, value):
        if isinstance(value, tuple):
            for index, part in enumerate(value, 1):
                self.plc[f"{name}[{index}]"] = part
        else:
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
        return self.sample("X")

    def sample(self, axis):
        """In the machine's coordinates, which MC_SetPosition and a modulo do not change."""
        now = f"{axis}.Servo.Generator.Now"
        position = self[f"{now}.Position"]
        per_position = self[f"{axis}.Config.UnitsPerPosition"]
        return Sample(
            (position + self[f"{axis}.Servo.Offset"]) * per_position,
            self[f"{now}.Velocity"] / 2**32 * per_position * 1e3,
            self[f"{now}.Acceleration"] / 2**32 * per_position * 1e6,
            (position - self[f"{axis}.Servo.Encoder.Position"]) * per_position,
        )

    def arm(self, block, trigger="Execute", **inputs):
        """A rising edge at the next scan."""
        if self[f"{block}.{trigger}"]:
            self.release(block, trigger)
        defaults = DEFAULTS.get(block) or DEFAULTS.get(block.partition("_")[0], {})
        for name, value in (defaults | inputs | {trigger: True}).items():
            self[f"{block}.{name}"] = value
        if trigger != "Enable":
            self._shown.setdefault(block, (None, []))
        self._targets.pop(block, None)
        if block in ("move", "other") and not inputs.get("ContinuousUpdate"):
            self._targets[block] = (self[f"{block}.Position"], self["X.Shift"])

    def start(self, block, trigger="Execute", **inputs):
        """A rising edge, and one scan."""
        self.arm(block, trigger, **inputs)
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
            self.skip(0.05)
            assert self.plc.time < 10_000
        outcome = self.outcome(block)
        self.release(block)
        return outcome

    def skip(self, seconds):
        """Run unwatched."""
        self.plc.run(seconds)
        self._shown = dict.fromkeys(self._shown, (None, []))
        for trace in self.traces.values():
            trace.clear()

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
        for name, axis in self.axes.items():
            assert not axis.touched_stop
            self._check_set_point(name)
        for block in self._shown:
            self._check_outputs(block)
        active = [self._driven_by(block) for block in self._shown if self._is_active(block)]
        assert len(active) == len(set(active))

    def _is_active(self, block):
        return "Active" in _pins(self.source, block) and self[f"{block}.Active"]

    def _driven_by(self, block):
        if block.startswith(("line", "arc")):
            return "group"
        return "z" if block in ("gear", "cam") else block.partition("_")[2] or "x"

    def _outputs(self, block):
        names = (name for name in _pins(self.source, block) if name != "Active")
        return [name for name in names if self[f"{block}.{name}"]]

    def _check_outputs(self, block):
        if block == "jog":
            execute = self["jog.JogForward"] - self["jog.JogBackward"]
        else:
            execute = self[f"{block}.Execute"]
        shown = self._outputs(block)
        was_execute, was_shown = self._shown[block]
        self._shown[block] = (execute, shown)
        assert len(shown) == 1 if execute else len(shown) <= 1, (block, shown)
        assert (shown == ["Error"]) == (self.error(block) != "NO_ERROR")
        assert shown == ["Busy"] or not self._is_active(block)
        if block in self._targets and (was_shown, shown) == (["Busy"], ["Done"]):
            target, shift = self._targets[block]
            if shift == self["X.Shift"] and not self["X.Config.Modulo"]:
                assert abs(self["X.Position"] - target) <= 0.03
        if was_shown and was_shown[0] in RESULTS:
            if not execute:
                assert not shown, f"{block} shows a result for too long"
            elif execute == was_execute:
                assert shown == was_shown, f"{block} dropped its result"

    def _check_set_point(self, axis):
        now, trace = self.sample(axis), self.traces[axis]
        before = trace[-1] if trace else None
        trace.append(now)
        assert abs(now.velocity) <= self[f"{axis}.Config.MaxVelocity"] * 1.001
        steepest = self[f"{axis}.Config.MaxStopDeceleration"] * 1.001
        assert abs(now.acceleration) <= steepest
        # Homing shifts the coordinates, and without control the set point follows the encoder.
        controlled = self.axes[axis].enabled and not self[f"{axis}.Servo.CutOff"]
        frame = self._frames.get(axis)
        self._frames[axis] = (controlled, self[f"{axis}.Servo.Offset"])
        if before and controlled and frame == self._frames[axis]:
            assert abs(now.velocity - before.velocity) <= steepest * self.period
            expected = before.position + (before.velocity + now.velocity) / 2 * self.period
            slack = 1000 * self[f"{axis}.Config.UnitsPerPosition"] + self.slack
            assert abs(now.position - expected) <= steepest * self.period**2 / 4 + slack


class Rig(Bench):
    """One axis, powered."""

    def __init__(self, settings="", start=35.0, engine="fast", period_ms=1, pins=PINS, counts=0):
        super().__init__("rig.st", f"{REFERENCE}{settings}\n{pins}", engine, period_ms)
        self.x.place(start)
        self.plc.preset(counts={"X": counts})
        self["power.Enable"] = True
        self.until(lambda: self.state != "Disabled")

    def homed(self, at=None):
        self.finish("home")
        assert self["X.Homed"], self.fault
        if at is not None:
            assert self.finish("move", Position=at) == "Done"
        self.samples.clear()
        return self


def three_axes(x="", y="", z=""):
    """machine.toml for three reference axes, each with these settings."""
    tables = (
        axis_table("X"),
        further_axis_table("Y", "PA11", ("PA6", "PA7", "PB1"), "PD0"),
        further_axis_table("Z", "PC7", ("PA0", "PA1", "PA2"), "PE0"),
    )
    lines = ['board = "stm32f103vc"']
    for table, settings in zip(tables, (x, y, z), strict=True):
        heading, *rest = table.splitlines()
        barred = ("limit", "release") if "endless" in settings else ()
        lines += (heading, settings, *(line for line in rest if not line.startswith(barred)))
    return "\n".join(lines)


class Gantry(Bench):
    """Three axes, homed, and then at rest `at` these positions."""

    def __init__(self, x="", y="", z="", at=(50, 50, 50), engine="fast", period_ms=1):
        super().__init__("gantry.st", three_axes(x, y, z), engine, period_ms)
        ends = ("", "_y", "_z")
        for (name, axis), end in zip(self.axes.items(), ends, strict=True):
            axis.place(38.0 if self[f"{name}.Config.Endless"] else 41.0)
            self[f"power{end}.Enable"] = True
        self.skip(0.1)
        for end, position in zip(ends, at, strict=True):
            assert self.finish(f"home{end}") == "Done"
            assert self.finish(f"move{end}", Position=position) == "Done"

    def grouped(self, count=2):
        for ident, block in enumerate(("add", "add_y", "add_z")[:count], 1):
            assert self.finish(block, IdentInGroup=ident) == "Done"
        assert self.finish("enable") == "Done"
        return self

    @property
    def states(self):
        return tuple(self[f"{axis}.State"] for axis in self.axes)

    @property
    def positions(self):
        return tuple(self.sample(axis).position for axis in self.axes)
