"""The figures in docs/figures.md: simulation speed, cycles on the chip, and accuracy."""

import time
from pathlib import Path
from statistics import median

import plcc
from plcc.timing.budget import Budget
from tests.motion.budget import Stopwatch, homed_three, replan_together
from tests.motion.rig import Gantry, Rig
from tests.motion.test_cams import LIFT, select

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


def three_axes_replanning():
    plc = homed_three("arm")
    watch, firmware = Stopwatch(plc), plc.engine.firmware
    replan_together(plc, watch.scan, rounds=500)
    plans = sorted(watch.scans)[-500:]
    print(f"three axes: {firmware.flash_bytes} bytes of flash, {firmware.ram_bytes} of RAM")
    print(f"  tick: median {median(watch.ticks):.0f}, most {max(watch.ticks)} cycles")
    print(f"  scan that plans three moves: median {median(plans):.0f}, most {max(plans)} cycles")


def coupled_cycles():
    rig = Gantry(engine="arm", period_ms=10).grouped(3)
    select(rig, LIFT)
    firmware = rig.plc.engine.firmware
    print(f"gears, cams, groups: {firmware.flash_bytes} of flash, {firmware.ram_bytes} of RAM")
    print(f"  the tick's bound: {Budget(rig.plc.program, rig.plc.machine, firmware).tick} cycles")

    def timed(what, *commands):
        watch = Stopwatch(rig.plc)
        for block, inputs in commands:
            rig.arm(block, **inputs)
            for _ in range(20):
                watch.scan()
            assert rig.outcome(block) == "Busy"
        print(f"  {what}: tick at most {max(watch.ticks)}, scan at most {max(watch.scans)} cycles")

    helix = {"AuxPoint": (30, 30, 0), "EndPoint": (30, -30, 9)}
    timed("helix", ("line", {"Position": (150, 150, 50)}), ("arc_by", helix))
    while rig["arc_by.Busy"]:
        Stopwatch(rig.plc).scan()
    slow = {"Position": 290, "Velocity": 100}
    timed("cam and gear", ("cam", {}), ("move", slow), ("gear_y", {}))


if __name__ == "__main__":
    homing("fast")
    homing("arm")
    homing_accuracy()
    following_error()
    travel_with_a_dead_encoder()
    three_axes_replanning()
    coupled_cycles()
