"""The mixture on a Dask cluster on loopback: python -m benchmarks.mixture_cluster [--memory]

It times a whole fit of a synthetic CSV file on one worker and on two, which needs two idle cores.
With --memory, it fits points of ten times the size that two workers together may hold.
"""

import io
import resource
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from benchmarks.mixture import blobs
from plcc.models.mixture import GreedyGaussianMixture, open_dataset
from plcc.models.mixture.cluster import local_cluster

ROWS, COLUMNS, COMPONENTS = 100_000, 4, 8
WORKER_BYTES = 400_000_000


def write_points(path, copies, style):
    text = io.BytesIO()
    np.savetxt(text, 10 * blobs(ROWS, COLUMNS, COMPONENTS)[0], style, ",")
    with path.open("wb") as file:
        for _ in range(copies):
            file.write(text.getbuffer())
    rows, size = copies * ROWS, path.stat().st_size / 1e9
    print(f"{rows:,} points: {size:.2f} GB of CSV, {rows * 8 * COLUMNS / 1e9:.2f} GB as numbers")


def peak_bytes():
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024


def timed_fit(path, workers):
    """The model and the wall time, after a small fit that loads the code in every worker."""
    with local_cluster(workers) as client:
        client.run(warm_up)
        warm_up()
        before = client.run(time.process_time)
        wall, own = time.perf_counter(), time.process_time()
        model = GreedyGaussianMixture().fit(path, client=client)
        wall, own = time.perf_counter() - wall, time.process_time() - own
        busy = [now - before[worker] for worker, now in client.run(time.process_time).items()]
    each = " and ".join(f"{seconds:.1f}" for seconds in busy)
    print(f"{workers}: {wall:.1f} s; CPU: workers {each} s, client and scheduler {own:.1f} s")
    return model, wall, own + max(busy)


def warm_up():
    GreedyGaussianMixture().fit(blobs(500, COLUMNS, 2)[0])


def speed(path):
    write_points(path, 300, "%.4f")
    (one, *slow), (two, *fast) = (timed_fit(path, workers) for workers in (1, 2))
    assert np.array_equal(one.covariances_, two.covariances_)
    print(f"the same {two.n_components_} components, {slow[0] / fast[0]:.2f} times as fast on two")
    print(f"by CPU time, that of the busiest worker plus the client's: {slow[1] / fast[1]:.2f}")


def memory(path):
    write_points(path, 20 * WORKER_BYTES // (8 * COLUMNS * ROWS), "%.0f")
    with local_cluster(2, WORKER_BYTES) as client, open_dataset(path, client=client) as data:
        workers = set(client.nthreads())
        model = GreedyGaussianMixture().fit(data)
        peaks = client.run(peak_bytes)
    assert set(peaks) == workers, "a worker was restarted"
    print(f"{model.n_components_} components; limit {WORKER_BYTES / 1e6:.0f} MB a worker")
    print(
        "peak MB: workers", *(n // 10**6 for n in peaks.values()), "client", peak_bytes() // 10**6
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        (memory if "--memory" in sys.argv else speed)(Path(folder, "points.csv"))
