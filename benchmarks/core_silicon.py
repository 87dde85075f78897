"""The core's cycle counts beside those measured on an STM32F100, from CMEmu's test data.

Give it a folder of `.tzst` archives from cmemu-tests/tests/stm32f100rbt6, each unpacked into a
folder of its own. Every `.dump` in it holds what the chip left in memory after the `.flash` ran.
"""

from __future__ import annotations

import argparse
import collections
import statistics
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from simulator.cortexm import FLASH, CortexM3

SHORTEST_PROGRAM = 1000  # cycles


def replay(file: Path, dump: dict[str, Any], symbol: str) -> Iterator[tuple[int, int]]:
    """Our count and the chip's, for each word of the symbols whose names contain `symbol`."""
    arrays = [array for array in dump["mem_dump"] if symbol in array["symbol_name"]]
    if not arrays:
        return
    cpu = CortexM3()
    cpu.write(FLASH, file.with_suffix(".flash").read_bytes())
    cpu.reset()
    cpu.regs["pc"] = dump["emulator_main_addr"]
    cpu.run(until=dump["emulator_exit_addr"], max_cycles=1 << 32)
    for array in arrays:
        real = bytes(array["content"])
        ours = cpu.read(array["addr"], len(real))
        yield from zip(*(np.frombuffer(data, "<u4").tolist() for data in (ours, real)), strict=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    errors: dict[str, list[float]] = collections.defaultdict(list)
    for file in sorted(parser.parse_args().folder.rglob("*.dump")):
        dump = msgspec.msgpack.decode(file.read_bytes())
        settings = dump["configuration_name"]
        if "BENCHMARK_OPT_LEVEL" not in settings:
            in_sram = "'code': 'sram'" in settings or "memory_types" in str(file)
            group = f"short sequences, code in {'SRAM' if in_sram else 'flash'}"
            # Some arrays also hold the DWT's other counters, which read 0 here.
            counts = [pair for pair in replay(file, dump, "time") if all(pair)]
        elif "'wbEn': True" in settings:  # the other setting gives the same counts on this chip
            group = f"programs, {'-Os' if '-Os' in settings else 'other optimisation levels'}"
            counts = [x for x in replay(file, dump, "cyccnt") if x[1] >= SHORTEST_PROGRAM]
        else:
            continue
        errors[group] += [abs(ours / real - 1) for ours, real in counts]
    if not errors:
        raise SystemExit("there is no .dump file in that folder")
    for group, found in sorted(errors.items()):
        exact, close = found.count(0), sum(error <= 0.01 for error in found)
        print(f"{group}: {len(found)}, of which {exact} exact and {close} within 1%;", end=" ")
        print(f"median error {statistics.median(found):.4%}, worst {max(found):.4%}")


if __name__ == "__main__":
    main()
