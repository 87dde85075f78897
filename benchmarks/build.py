"""From XML to an image for the chip, beside Beremiz, matiec and gcc -O2.

    python -m benchmarks.build [CORPUS]

It builds synthetic ladders, and every fourth folder of CORPUS that has an inputs.csv. peers.py says
how the peers are found. Times are CPU time of whole processes, with warm caches.
"""

import statistics
import sys
import tempfile
from pathlib import Path

from benchmarks import peers
from benchmarks.ladders import ladder_of
from benchmarks.processes import children_seconds, plcc_seconds
from plcc.toolchain import open_project

TARGET, BOARD = 2, "stm32f103vc"


def compare(name: str, source: Path) -> float | None:
    unit = open_project([source], BOARD).unit

    def theirs() -> None:
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch)
            peers.matiec(peers.structured_text(source, folder), unit, [], folder).for_chip()

    with tempfile.TemporaryDirectory() as scratch:
        output = Path(scratch, "out.plcb")
        ours = plcc_seconds("build", source, "--board", BOARD, "-o", output, times=3)
    try:
        peer = children_seconds(theirs, times=3)
    except peers.Unavailable as reason:
        print(f"{name:45} {ours:7.3f}   skipped: {reason}")
        return None
    print(f"{name:45} {ours:7.3f} {peer:7.3f} {peer / ours:6.2f}")
    return peer / ours


def laid_out(source: Path) -> Path:
    """As a whole editor's file, which Beremiz needs."""
    text, whole = source.with_suffix(".lad"), source.with_stem("whole")
    for given, made in ((source, text), (text, whole)):
        plcc_seconds("convert", given, "-o", made, times=1)
    whole.write_text(whole.read_text().replace('<pouInstance name="Main"', '<pouInstance name="A"'))
    return whole


def main(corpus: Path | None) -> bool:
    print(f"{'':45} plcc, s peer, s  ratio")
    for rungs in (10, 100, 1000):
        compare(f"{rungs} rungs", laid_out(ladder_of(rungs).save()))
    cases = [path.parent for path in sorted(corpus.glob("*/inputs.csv"))[::4]] if corpus else []
    ratios = list(filter(None, (compare(case.name, case / "project.xml") for case in cases)))
    if not ratios:
        return True
    mean = statistics.geometric_mean(ratios)
    print(f"{len(ratios)} projects: geometric mean {mean:.2f}, least {min(ratios):.2f}")
    return mean >= TARGET


if __name__ == "__main__":
    sys.exit(not main(Path(sys.argv[1]) if sys.argv[1:] else None))
