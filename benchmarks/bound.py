"""Compares the static bound on a scan with the worst simulated one, over a corpus of projects.

    python benchmarks/bound.py CORPUS [--board NAME]

Each folder of CORPUS that has a project.xml and an inputs.csv is run to the end of its inputs, or
for the "scans" of its case.json. Exits 1 if a bound is below a scan or refuses a project, or if
the median is over twice the worst scan.
"""

import json
import math
import statistics
import sys
from pathlib import Path

import click

from plcc import PlccError
from plcc.runtime.inputs import read_inputs
from plcc.runtime.plc import Plc
from plcc.runtime.trace import play
from plcc.timing.budget import Budget
from plcc.toolchain import Project, open_project


def scan_cycles(case: Path, project: Project, engine: str) -> tuple[Plc, dict[str, float]]:
    changes, facts = read_inputs(case / "inputs.csv", project.configured), case / "case.json"
    scans = json.loads(facts.read_bytes())["scans"] if facts.exists() else max(changes) + 1
    plc = Plc(project, engine)
    play(plc, scans, changes)
    return plc, plc.stats()["scan_cycles"]


@click.command()
@click.argument("corpus", type=click.Path(exists=True, path_type=Path))
@click.option("--board", default="stm32f103vc")
@click.option("--interpreted", is_flag=True)
def main(corpus: Path, board: str, interpreted: bool) -> None:
    ratios: dict[str, float] = {}
    slowdowns, refused = [], []
    for case in sorted(path.parent for path in corpus.glob("*/inputs.csv")):
        try:
            project = open_project([case / "project.xml"], board)
            plc, cycles = scan_cycles(case, project, "arm")
            if interpreted:
                _, slow = scan_cycles(case, project, "arm-interpreted")
                slowdowns.append(slow["mean"] / cycles["mean"])
        except PlccError as failure:
            print(f"{case.name}: does not run: {failure.diagnostics[-1].cause}")
            continue
        budget = Budget(plc.program, plc.machine, plc.arm.firmware)
        ratios[case.name] = budget.scan / cycles["max"]
        refused += [case.name] * any(budget.refusals())

    bounded = {name: ratio for name, ratio in ratios.items() if ratio < math.inf}
    median = statistics.median(bounded.values())
    least, most = (pick(bounded, key=bounded.__getitem__) for pick in (min, max))
    print(f"{len(ratios)} projects on {board}; refused: {', '.join(refused) or 'none'}")
    print(f"no bound: {', '.join(ratios.keys() - bounded.keys()) or 'none'}")
    print(f"bound over the worst scan: median {median:.2f}", end=", ")
    print(f"least {bounded[least]:.2f} ({least}), most {bounded[most]:.2f} ({most})")
    if slowdowns:
        print(
            f"interpreted over native cycles: median {statistics.median(slowdowns):.1f}", end=", "
        )
        print(f"from {min(slowdowns):.1f} to {max(slowdowns):.1f}")
    sys.exit(bool(refused) or bounded[least] < 1 or median > 2)


if __name__ == "__main__":
    main()
