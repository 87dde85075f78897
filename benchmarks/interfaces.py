"""What users wait for, in CPU time of whole processes: python -m benchmarks.interfaces"""

import os
import tempfile
from pathlib import Path

from benchmarks.ladders import ladder_of
from benchmarks.processes import plcc_seconds, python_seconds

HOMING = Path(__file__).parents[1] / "examples/homing/ladder.xml"
HOMING_TEST = f"""
import plcc, sys
plc = plcc.load({str(HOMING)!r}, engine=sys.argv[1])
plc.axis("X").place(120.0)
plc["%IX0.0"] = True
plc.run_until(lambda: plc["Homed"], timeout=20)
"""
SIZES = (10, 1000)
ON_CHIP = "--board stm32f103vc"
COMMANDS = (
    f"check {{}} {ON_CHIP}",
    "run {} --scans 1000",
    "run {} --scans 1000 --trace trace.csv",
    f"run {{}} --scans 1000 --engine arm {ON_CHIP}",
    f"timing {{}} {ON_CHIP}",
    "draw {} -o ladder.svg",
)
MODEL_COMMANDS = (  # on the synthetic files of plcc drive --samples
    "train coach.csv --events events.csv -o boxing.model",
    "recognize boxing.model learner.csv --find",
    "train takes --background room.png -o exercises.model",
    "track ball.avi --box 140,100,40,40",
    "cluster poses.csv",
)


def main(scratch: Path) -> None:
    cold = os.environ | {"PLCC_CACHE": str(scratch / "cache")}
    first = plcc_seconds("run", HOMING, "--engine", "arm", times=1, env=cold)
    print(f"the very first plcc run --engine arm: {first:.1f} s")
    print(f"plcc --help: {plcc_seconds('--help'):.3f} s")
    for engine in ("fast", "arm"):
        print(f"a homing test on {engine}: {python_seconds('-c', HOMING_TEST, engine):.2f} s")

    ladders = [ladder_of(rungs).save() for rungs in SIZES]
    print(f"{'seconds, for so many rungs':62}", *(f"{rungs:6}" for rungs in SIZES))
    for command in COMMANDS:
        lines = (command.format(path).split() for path in ladders)
        times = (plcc_seconds(*line, times=3, cwd=scratch) for line in lines)
        print(f"plcc {command.format('F'):57}", *(f"{seconds:6.2f}" for seconds in times))

    plcc_seconds("drive", "--samples", samples := scratch / "samples", times=1)
    for command in MODEL_COMMANDS:
        print(f"plcc {command:57} {plcc_seconds(*command.split(), times=3, cwd=samples):6.2f}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
