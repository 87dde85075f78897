"""Three axes that replan together, and the cycles that this takes on the chip."""

import random

from tests.motion.rig import HERE, load, three_axes

STAGES = ("on_x", "on_y", "on_z")


def homed_three(engine):
    plc = load((HERE / "three_axes.st").read_text(), three_axes(), engine)
    for axis in "XYZ":
        plc.axis(axis).place(41)
    plc.run_until(lambda: all(plc[f"{axis}.Homed"] for axis in "XYZ"), timeout=3)
    return plc


def replan_together(plc, scan, rounds, seed=1):
    """Random moves that abort each other, on all three axes in the same scan."""
    dice = random.Random(seed)

    def between(low, high):
        return low * (high / low) ** dice.random()

    for _ in range(rounds):
        for axis, stage in zip("XYZ", STAGES, strict=True):
            distance = dice.choice((-1, 1)) * between(0.001, 50)
            inputs = {
                "Position": min(max(plc[f"{axis}.Position"] + distance, 50), 250),
                "Velocity": between(5, 200),
                "Acceleration": between(100, 2000),
                "Deceleration": between(100, 2000),
                "Jerk": dice.choice((0, between(100, 40000), 40000)),
                "Execute": True,
            }
            for name, value in inputs.items():
                plc[f"{stage}.move.{name}"] = value
        scan()
        for stage in STAGES:
            assert not plc[f"{stage}.move.Error"]
            plc[f"{stage}.move.Execute"] = False
        for _ in range(dice.randint(1, 8)):
            scan()


class Stopwatch:
    """Scans of 10 ms on `arm`, with each tick interrupt timed to the microsecond."""

    def __init__(self, plc):
        self.chip, self.tick = plc.engine.chip, plc.engine.firmware.symbols["scan_tick"]
        self.ticks, self.scans = [], []

    def _outside(self):
        return int(self.chip.cpu.state[0]["thread_cycles"])

    def scan(self):
        before = self._outside()
        for _ in range(10):
            self.chip.run(0.002, until=self.tick)
            entered, outside = self.chip.cpu.cycles, self._outside()
            while self._outside() == outside:
                self.chip.run(1e-6)
                assert self.chip.cpu.cycles - entered < 72_000, "the PLC has stopped"
            self.ticks.append(self.chip.cpu.cycles - entered)
        self.scans.append(self._outside() - before)
