"""The figures in docs/motion.md: simulation speed, cycles on the chip, and accuracy."""

import random
import time
from pathlib import Path
from statistics import median

import plcc
from tests.motion.rig import Rig

EXAMPLE = Path(__file__).parents[1] / "examples/homing/ladder.xml"


def homing(engine):
    plc = plcc.load(EXAMPLE, engine=engine)
    plc.axis("X").place(65)
    plc["%IX0.0"] = True
    plc.scan()
    start = time.process_time()
    plc.run(11)
    print(f"{engine}: homing runs at {11 / (time.process_time() - start):.0f} times real time")


def homing_accuracy():
    errors = []
    for start in range(-10, 311):
        rig = Rig(start=start, period_ms=10).homed()
        errors.append(abs(rig["X.Position"] - rig.x.position))
    print(f"reported less true position, homed from {len(errors)} starts: {max(errors):.4f} mm")


def following_error():
    for jerk in (40000, 0):
        rig = Rig().homed(at=10)
        rig.start("move", Position=110, Jerk=jerk)
        rig.until(lambda rig=rig: rig["move.Done"])
        worst = max(abs(sample.lag) for sample in rig.samples)
        print(f"following error at Jerk {jerk}: {worst:.3f} mm")


def travel_with_a_dead_encoder():
    for speed in (0.01, 5, 200):
        rig = Rig().homed()
        rig.start("jog", "JogForward", Velocity=speed)
        rig.run(0.3)
        before = rig.x.position
        rig.x.inject("encoder_frozen")
        rig.plc.run(10)
        print(f"encoder frozen at {speed} mm/s: {rig.fault}, {rig.x.position - before:.1f} mm on")


def cycles():
    """Random moves that abort each other. A tick is timed to the microsecond."""
    rig = Rig(engine="arm", period_ms=10).homed(at=150)
    chip, symbols = rig.plc.engine.chip, rig.plc.engine.firmware.symbols
    dice = random.Random(1)
    plans, ticks = [], []

    def between(low, high):
        return low * (high / low) ** dice.random()

    def scan():
        """Returns the cycles outside interrupts."""
        before = int(chip.cpu.state[0]["thread_cycles"])
        for _ in range(10):
            chip.run(0.002, until=symbols["scan_tick"])
            entered, outside = chip.cpu.cycles, chip.cpu.state[0]["thread_cycles"]
            while chip.cpu.state[0]["thread_cycles"] == outside:
                chip.run(1e-6)
            ticks.append(chip.cpu.cycles - entered)
        return int(chip.cpu.state[0]["thread_cycles"]) - before

    for _ in range(500):
        distance = dice.choice((-1, 1)) * between(0.001, 50)
        rig["move.Position"] = min(max(rig["X.Position"] + distance, 50), 250)
        rig["move.Velocity"] = between(5, 200)
        rig["move.Acceleration"], rig["move.Deceleration"] = between(100, 2000), between(100, 2000)
        rig["move.Jerk"] = dice.choice((0, between(100, 40000), 40000))
        rig["move.Execute"] = True
        plans.append(scan())
        rig["move.Execute"] = False
        for _ in range(dice.randint(1, 8)):
            scan()
    assert rig["move.Busy"] or rig["move.Done"]
    print(f"servo tick: median {median(ticks):.0f}, most {max(ticks)} cycles")
    print(f"scan that plans a move: median {median(plans):.0f}, most {max(plans)} cycles")
    firmware = rig.plc.engine.firmware
    print(f"all six blocks: {firmware.flash_bytes} bytes of flash, {firmware.ram_bytes} of RAM")


if __name__ == "__main__":
    homing("fast")
    homing("arm")
    homing_accuracy()
    following_error()
    travel_with_a_dead_encoder()
    cycles()
