"""Time and memory to load ladders of growing size on the fast engine: python -m benchmarks.scale"""

import os
import subprocess
import sys

from benchmarks.ladders import ladder_of


def measure(rungs: int) -> tuple[float, float]:
    """CPU seconds and peak MB of a whole `plcc run` of one scan."""
    command = [sys.executable, "-m", "plcc", "run", ladder_of(rungs).save(), "--scans", "1"]
    child = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    assert status == 0
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


if __name__ == "__main__":
    measure(5)  # fills the caches
    print(" rungs  seconds  ms a rung  peak MB")
    for rungs in (200, 2000, 20_000):
        seconds, megabytes = measure(rungs)
        print(f"{rungs:6} {seconds:8.2f} {1000 * seconds / rungs:10.2f} {megabytes:8.0f}")
