"""Synthetic ladder projects of any size."""

import random

from tests.support import Ladder

BITS_IN_A_RUNG = 5


def ladder_of(rungs: int, seed: int = 0) -> Ladder:
    """Each rung has four contacts and a coil. Every fifth also has a timer or a counter."""
    draw = random.Random(seed)
    inputs = [f"In{n} AT %IX{n // 8}.{n % 8} : BOOL" for n in range(16)]
    blocks = {n: draw.choice(["TON", "CTU"]) for n in range(0, rungs, 5)}
    coils = [f"M{n} : BOOL" for n in range(rungs)]
    ladder = Ladder("; ".join([*inputs, *coils, *(f"B{n} : {t}" for n, t in blocks.items())]))

    def contact(*sources: int) -> int:
        name = draw.choice([f"In{draw.randrange(16)}", f"M{draw.randrange(rungs)}"])
        return ladder.contact(name, *sources, negated=draw.random() < 0.3)

    for n in range(rungs):
        power = contact(contact(contact(ladder.rail), contact(ladder.rail)))
        if n in blocks:
            pins = {"IN": power, "PT": "T#50ms"} if blocks[n] == "TON" else {"CU": power, "PV": "3"}
            power = ladder.block(blocks[n], pins, "Q", f"B{n}")
        ladder.coil(f"M{n}", power)
    return ladder


def bit_ladder(rungs: int, seed: int = 0) -> Ladder:
    """Four contacts and a coil a rung. No variable is used twice, so no load can be saved."""
    draw = random.Random(seed)
    names = [f"B{n}" for n in range(rungs * BITS_IN_A_RUNG)]
    ladder = Ladder("; ".join(f"{name} : BOOL" for name in names))
    draw.shuffle(names)

    def contact(*sources: int) -> int:
        return ladder.contact(names.pop(), *sources, negated=draw.random() < 0.3)

    for _ in range(rungs):
        power = contact(contact(contact(ladder.rail), contact(ladder.rail)))
        ladder.coil(names.pop(), power)
    return ladder
