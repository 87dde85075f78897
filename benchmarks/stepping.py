"""Write an input, scan and read an output from Python, beside pyrung's compiled runner.

    python -m benchmarks.stepping        (pip install pyrung)

Both run the same synthetic ladder, and have to agree. Exits 1 if 100 rungs miss the target.
"""

import random
import sys
import time
from collections.abc import Callable
from unittest.mock import MagicMock

import plcc
from tests.support import Ladder

TARGET, INPUTS = 50, 16
Contact = tuple[str, bool]  # a name, and whether it is negated
Step = Callable[[bool], bool]


def rungs_of(count: int) -> list[list[Contact]]:
    """Rung n drives Mn through two contacts in parallel, and then two in series."""
    draw = random.Random(count)
    names = [f"In{n}" for n in range(INPUTS)] + [f"M{n}" for n in range(count)]
    rungs = [[(draw.choice(names), draw.random() < 0.5) for _ in range(4)] for _ in range(count)]
    return [[("In0", False)] * 4, *rungs[1:]]


def ours(rungs: list[list[Contact]], engine: str) -> tuple[Step, Callable[[], list[bool]]]:
    inputs = [f"In{n} AT %IX{n // 8}.{n % 8} : BOOL" for n in range(INPUTS)]
    ladder = Ladder("; ".join([*inputs, *(f"M{n} : BOOL" for n in range(len(rungs)))]))
    for n, contacts in enumerate(rungs):
        power = [ladder.contact(name, ladder.rail, negated=off) for name, off in contacts[:2]]
        for name, off in contacts[2:]:
            power = [ladder.contact(name, *power, negated=off)]
        ladder.coil(f"M{n}", *power)
    plc = plcc.load(ladder.save(), engine=engine, board="stm32f103vc")

    def step(level: bool) -> bool:
        plc["In0"] = level
        plc.scan()
        return plc["M0"]

    return step, lambda: [plc[f"M{n}"] for n in range(len(rungs))]


def theirs(rungs: list[list[Contact]]) -> tuple[Step, Callable[[], list[bool]]]:
    # Its Modbus server, which is not used here, does not import with the pymodbus that plcc needs.
    sys.modules["pyclickplc.server"] = MagicMock()
    import pyrung
    from pyrung.core import CompiledPLC

    names = {name for rung in rungs for name, _ in rung} | {f"M{n}" for n in range(len(rungs))}
    tags = {name: pyrung.Bool(name) for name in names}
    with pyrung.Program(strict=False) as logic:
        for n, contacts in enumerate(rungs):
            a, b, *series = (~tags[name] if off else tags[name] for name, off in contacts)
            with pyrung.rung(pyrung.Or(a, b), *series):
                pyrung.out(tags[f"M{n}"])
    plc = CompiledPLC(logic)

    def step(level: bool) -> bool:
        plc.patch({"In0": level})
        return plc.step().tags["M0"]

    return step, lambda: [plc.current_state.tags[f"M{n}"] for n in range(len(rungs))]


def per_second(step: Step, count: int) -> float:
    def once() -> float:
        start = time.process_time()
        for number in range(count):
            step(number % 2 == 0)
        return count / (time.process_time() - start)

    return max(once() for _ in range(3))


def main() -> int:
    ratios = {}
    print("rungs     pyrung       fast  ratio      arm  ratio   (steps a second)")
    for count in (10, 100, 1000):
        rungs = rungs_of(count)
        runners = [theirs(rungs), ours(rungs, "fast"), ours(rungs, "arm")]
        for level in (True, False, True, True):
            seen = [(step(level), coils()) for step, coils in runners]
            assert seen[0] == seen[1] == seen[2]
        peer, fast, arm = map(per_second, (s for s, _ in runners), (500, 100_000, 3000))
        ratios[count] = fast / peer
        line = f"{count:5} {peer:10,.0f} {fast:10,.0f} {fast / peer:6.1f}"
        print(f"{line} {arm:8,.0f} {arm / peer:6.1f}")
    return ratios[100] < TARGET


if __name__ == "__main__":
    sys.exit(main())
