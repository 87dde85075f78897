"""The speed of plcc's code beside that of matiec and STruC++, each with gcc -O2.

    python -m benchmarks.generated_code [CORPUS]

It runs the ST kernels, a ladder of bit instructions, and each folder of CORPUS that has a
project.xml and an inputs.csv. peers.py says how the peers are found. Cycles are the simulator's
estimate for 72 MHz. Exits 1 if a target that could be measured is missed.
"""

import json
import statistics
import sys
import tempfile
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

import click

from benchmarks import peers, scanning
from benchmarks.ladders import BITS_IN_A_RUNG, bit_ladder
from benchmarks.scanning import Cost, Workload
from plcc.runtime.inputs import read_inputs
from plcc.toolchain import open_project

BOARD = "stm32f103vc"
KERNELS, KERNEL_SCANS = Path(__file__).with_name("kernels"), 200
CORPUS_SPEEDUP, HOST_SPEEDUP, BIT_NANOSECONDS = 3, 2, 40
MARGIN, MARGIN_INSTRUCTIONS = 1.1, 10


class Row(NamedTuple):
    ours: Cost
    theirs: dict[str, Cost]
    host: tuple[float, float] | None  # our nanoseconds a scan, and matiec's

    @property
    def best(self) -> Cost:
        return min(self.theirs.values())

    @property
    def speedup(self) -> float:
        return self.best.cycles / self.ours.cycles

    @property
    def behind(self) -> bool:
        longer = self.ours.instructions > self.best.instructions + MARGIN_INSTRUCTIONS
        return longer and self.speedup < 1 / MARGIN


class Comparison:
    def __init__(self, scratch: Path) -> None:
        self.scratch = scratch
        self.skipped: dict[str, list[str]] = defaultdict(list)  # by the reason

    def table(self, title: str, sources: dict[str, Path]) -> dict[str, Row]:
        """Prints every row, and returns those that have a peer."""
        print(f"\n{title:42}  cycles: plcc   matiec  STruC++  ratio   host ns: plcc   matiec")
        rows = {}
        for name, source in sources.items():
            row = rows[name] = self.row(name, source)
            cycles = (row.theirs[p].cycles if p in row.theirs else 0 for p in ("matiec", "strucpp"))
            line = f"{name[:46]:46} {row.ours.cycles:9.0f}"
            line += "".join(f"{each:9.0f}" if each else f"{'-':>9}" for each in cycles)
            line += f"{row.speedup:7.2f}" if row.theirs else ""
            print(line + (f"{row.host[0]:16.1f}{row.host[1]:9.1f}" if row.host else ""), flush=True)
        return {name: row for name, row in rows.items() if row.theirs}

    def row(self, name: str, source: Path) -> Row:
        project = open_project([source], BOARD)
        assert project.unit
        if source.parent == KERNELS:
            work = Workload(KERNEL_SCANS, {}, [project.configured.cell("Result")])
        else:
            changes = read_inputs(source.with_name("inputs.csv"), project.configured)
            facts = source.with_name("case.json")
            scans = json.loads(facts.read_bytes())["scans"] if facts.exists() else max(changes) + 1
            cells = {cell: None for row in changes.values() for cell, _ in row}
            work = Workload(scans, changes, list(cells))
        theirs, host = {}, None
        for peer in (peers.matiec, peers.strucpp):
            folder = self.scratch / name / peer.__name__
            folder.mkdir(parents=True, exist_ok=True)
            try:
                text = peers.structured_text(source, folder.parent)
                sources = peer(text, project.unit, [cell.name for cell in work.cells], folder)
                theirs[peer.__name__] = scanning.peer_on_chip(sources.for_chip(), work)
                if peer is peers.matiec:
                    their_time = scanning.peer_on_host(sources.for_host(), work)
                    host = scanning.ours_on_host(project, work), their_time
            except peers.Unavailable as reason:
                self.skipped[f"{peer.__name__}: {reason}"].append(name)
        return Row(scanning.ours_on_chip(project, work), theirs, host)


def kernels_keep_up(rows: dict[str, Row]) -> bool:
    differing = [
        f"{name} by {peer}"
        for name, row in rows.items()
        for peer, cost in row.theirs.items()
        if cost.results != row.ours.results
    ]
    least = min(rows, key=lambda name: rows[name].speedup)
    print(f"least ratio {rows[least].speedup:.2f} ({least})", end="; ")
    print(f"results that differ: {', '.join(differing) or 'none'}")
    return not differing and rows[least].speedup >= 1 / MARGIN


def corpus_is_ahead(rows: dict[str, Row]) -> bool:
    mean = summarise("cycles of the faster peer", {name: row.speedup for name, row in rows.items()})
    behind = [name for name, row in rows.items() if row.behind]
    print(f"over 10% and 10 instructions behind: {', '.join(behind) or 'none'}")
    on_host = {name: row.host[1] / row.host[0] for name, row in rows.items() if row.host}
    host_is_ahead = not on_host or summarise("host time of matiec", on_host) >= HOST_SPEEDUP
    return mean >= CORPUS_SPEEDUP and not behind and host_is_ahead


def summarise(what: str, ratios: dict[str, float]) -> float:
    mean, least = statistics.geometric_mean(ratios.values()), min(ratios, key=ratios.__getitem__)
    print(f"{what} over ours, {len(ratios)} projects: geometric mean {mean:.2f}", end=", ")
    print(f"least {ratios[least]:.2f} ({least})")
    return mean


def bit_nanoseconds(rungs: int) -> float:
    project = open_project([Path(bit_ladder(rungs).save())], BOARD)
    cycles = scanning.ours_on_chip(project, Workload(1, {}, [])).cycles
    return 1000 * cycles / (rungs * BITS_IN_A_RUNG) / scanning.MHZ


@click.command(help=__doc__)
@click.argument("corpus", required=False, type=click.Path(exists=True, path_type=Path))
@click.option("--keep", type=Path, help="Keeps the peers' binaries; empty it if a source changes.")
def main(corpus: Path | None, keep: Path | None) -> None:
    met = []
    for rungs in (20, 200, 2000):
        print(f"a bit instruction in {rungs} rungs: {(ns := bit_nanoseconds(rungs)):.1f} ns")
        met.append(ns <= BIT_NANOSECONDS)
    with tempfile.TemporaryDirectory() as scratch:
        comparison = Comparison((keep or Path(scratch)).absolute())
        if rows := comparison.table("Kernels", {p.stem: p for p in sorted(KERNELS.glob("*.st"))}):
            met.append(kernels_keep_up(rows))
        cases = [path.parent for path in sorted(corpus.glob("*/inputs.csv"))] if corpus else []
        projects = {case.name: case / "project.xml" for case in cases}
        if projects and (rows := comparison.table("Corpus", projects)):
            met.append(corpus_is_ahead(rows))
    for reason, names in comparison.skipped.items():
        print(f"skipped {names[0] if len(names) == 1 else f'{len(names)} programs'} for {reason}")
    sys.exit(not all(met))


if __name__ == "__main__":
    main()
