"""The CPU time of whole processes, with their children."""

import os
import resource
import statistics
import subprocess
import sys
from collections.abc import Callable

os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed package has its bytecode


def children_seconds(work: Callable[[], object], times: int = 5) -> float:
    """The median, of the processes that `work` starts and waits for."""

    def so_far() -> float:
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    def once() -> float:
        start = so_far()
        work()
        return so_far() - start

    return statistics.median(once() for _ in range(times))


def python_seconds(*arguments: object, times: int = 5, **options: object) -> float:
    command = [sys.executable, *map(str, arguments)]
    return children_seconds(
        lambda: subprocess.run(command, capture_output=True, check=True, **options), times
    )


def plcc_seconds(*arguments: object, **options: object) -> float:
    return python_seconds("-m", "plcc", *arguments, **options)
