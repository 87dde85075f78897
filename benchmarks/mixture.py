"""GreedyGaussianMixture beside scikit-learn, on one thread: python -m benchmarks.mixture [FOLDER]

FOLDER may hold CSV files with a column `label`, to be scored as well.
"""

import sys
import time
import warnings
from functools import partial
from pathlib import Path

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics import adjusted_rand_score
from sklearn.mixture import GaussianMixture
from threadpoolctl import threadpool_limits

from plcc.models.mixture import GreedyGaussianMixture, open_dataset, passes
from plcc.models.mixture.components import floor_only
from plcc.models.mixture.kernels import Components
from plcc.models.mixture.search import run_em
from plcc.models.tables import open_table


def blobs(n, d, k, seed=0):
    """Synthetic Gaussians of random shapes, and their labels."""
    random = np.random.default_rng(seed)
    means = random.normal(size=(k, d)) * 8 / d**0.5
    shapes = np.eye(d) + random.normal(size=(k, d, d)) * 0.4 / d**0.5
    labels, points = random.integers(k, size=n), random.normal(size=(n, d))
    for label in range(k):
        points[labels == label] = points[labels == label] @ shapes[label] + means[label]
    return points, labels


def timed(action):
    started = time.process_time()
    return action(), time.process_time() - started


def iteration(d, k):
    """Seconds for one EM step on a million points: the difference between five steps and one."""
    points, _ = blobs(1_000_000, d, k)
    start = Components(np.full(k, 1 / k), points[:k].copy(), np.tile(np.eye(d), (k, 1, 1)))

    def ours(steps):
        with open_dataset(points) as data:
            run_em(
                partial(passes.e_step, data), start, floor_only(np.full(d, 1e-6)), 0, steps, True
            )

    def theirs(steps):
        given = dict(zip(("weights_init", "means_init", "precisions_init"), start, strict=True))
        GaussianMixture(k, tol=0, max_iter=steps, init_params="random", **given).fit(points)

    return [(timed(partial(f, 5))[1] - timed(partial(f, 1))[1]) / 4 for f in (ours, theirs)]


def bic_sweep(points, most):
    fits = (GaussianMixture(k, random_state=0).fit(points) for k in range(1, most + 1))
    return min(fits, key=lambda fit: fit.bic(points))


def compare(name, points, labels):
    """The sweep goes to twice the true count, which ours is not told."""
    fits = [
        partial(GreedyGaussianMixture().fit, points),
        partial(GreedyGaussianMixture(method="plain").fit, points),
        partial(bic_sweep, points, 2 * len(set(labels))),
    ]
    results = [timed(fit) for fit in fits]
    cells = (
        f"{len(fit.weights_):4} {adjusted_rand_score(labels, fit.predict(points)):.3f} {took:6.2f}"
        for fit, took in results
    )
    print(f"{name:20}", *cells, f"{results[2][1] / results[0][1]:6.1f}", flush=True)


def main(folders):
    GreedyGaussianMixture().fit(blobs(500, 2, 2)[0])  # loads the compiled code
    print("EM step, 1,000,000 points   plcc ms  scikit-learn ms  ratio")
    for d, k in ((2, 15), (4, 8), (16, 8)):
        ours, theirs = iteration(d, k)
        print(f"d={d:<2} k={k:<20} {1e3 * ours:7.0f} {1e3 * theirs:16.0f} {theirs / ours:6.1f}")
    print(f"\n{'count, ARI, seconds':20} {'default':>17} {'plain':>17} {'BIC sweep':>17}  ratio")
    for d in (4, 16):
        compare(f"100,000 x {d}, k=8", *blobs(100_000, d, 8))
    for path in (path for folder in folders for path in sorted(Path(folder).glob("*.csv"))):
        table = open_table(path)
        columns = [name for name in table.numeric if name != "label"]
        compare(path.stem, table.numbers(columns), table.text("label"))


if __name__ == "__main__":
    warnings.simplefilter("ignore", ConvergenceWarning)
    with threadpool_limits(1):
        main(sys.argv[1:])
