"""What users wait for, with warm caches: python -m benchmarks.interfaces"""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable

import plcc
from benchmarks.ladders import ladder_of


def command_ms(*arguments: object) -> float:
    """The median CPU time of a whole process, with its children."""

    def once() -> float:
        command = [sys.executable, "-m", "plcc", *map(str, arguments)]
        _, status, usage = os.wait4(subprocess.Popen(command, stdout=subprocess.DEVNULL).pid, 0)
        assert status == 0
        return 1000 * (usage.ru_utime + usage.ru_stime)

    return statistics.median(once() for _ in range(7))


def per_second(count: int, work: Callable[[int], object]) -> float:
    work(10)
    start = time.process_time()
    work(count)
    return count / (time.process_time() - start)


def main() -> None:
    print(f"plcc --help: {command_ms('--help'):.0f} ms")
    for rungs in (10, 100, 1000):
        path = ladder_of(rungs).save()
        line = (
            f"{rungs:5} rungs: build {command_ms('build', path, '--board', 'stm32f103vc'):.0f} ms"
        )
        for engine, scans in (("fast", 200_000), ("arm", 2000)):
            plc = plcc.load(path, engine=engine, board="stm32f103vc")

            def step(count: int, plc=plc) -> None:
                for number in range(count):
                    plc["In0"] = number & 1
                    plc.scan()
                    plc["M1"]

            line += f"; {engine} {per_second(scans, plc.scan):,.0f} scans/s"
            line += f", {per_second(scans // 4, step):,.0f} with a write and a read"
        print(line)


if __name__ == "__main__":
    main()
