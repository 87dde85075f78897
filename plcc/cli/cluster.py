"""plcc cluster."""

from __future__ import annotations

import itertools
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import click

from plcc import models
from plcc.cli.options import FILE
from plcc.cli.outputs import check_outputs, picture, print_table, progress_bars
from plcc.diagnostics import Code, Diagnostic, Place
from plcc.files import replacing

if TYPE_CHECKING:
    from plcc.models.mixture import Dataset, GreedyGaussianMixture


@click.command()
@click.argument("data", type=FILE)
@click.option("-o", "--output", "labels", type=FILE, help="The labels. Default: DATA.labels.csv.")
@click.option("--save-model", type=FILE, help="Where to save the model. Default: DATA.model.")
@click.option(
    "--plot", type=FILE, callback=picture, help="Draw the clusters, as .png, .svg or .pdf."
)
@click.option("--columns", help="Names, with commas. Default: numbers, except id, time or label.")
@click.option("-k", "--components", type=click.IntRange(min=1), help="Default: it is found.")
@click.option(
    "--max-components", type=click.IntRange(min=1), default=200, help="To search. Default: 200."
)
@click.option(
    "--method",
    type=click.Choice(["full", "plain"]),
    default="full",
    help="plain only inserts, and stops by the BIC. Default: full.",
)
@click.option("--model", "using", type=FILE, help="Label by this saved model, and fit none.")
@click.option("--workers", type=click.IntRange(1, 64), help="Start a local Dask cluster.")
@click.option("--scheduler", metavar="ADDRESS", help="Use a Dask cluster that can read DATA.")
def cluster(
    data: Path,
    labels: Path | None,
    save_model: Path | None,
    plot: Path | None,
    columns: str | None,
    components: int | None,
    max_components: int,
    method: str,
    using: Path | None,
    workers: int | None,
    scheduler: str | None,
) -> None:
    """Find the clusters among the rows of a CSV file, and label each row."""
    if workers and scheduler:
        raise click.UsageError("give --workers or --scheduler, not both")
    if using and (save_model or components):
        raise click.UsageError("with --model nothing is fitted: drop --save-model and --components")
    labels = labels or data.parent / f"{data.stem}.labels.csv"
    model = None if using else save_model or data.parent / f"{data.stem}.model"
    outputs = [path for path in (labels, model, plot) if path]
    check_outputs(outputs, [data, using])

    with ExitStack() as stack, models.needing_extra():
        from plcc.models.mixture import GreedyGaussianMixture, open_dataset

        if using:
            mixture = models.load(using, GreedyGaussianMixture)
        else:
            mixture = GreedyGaussianMixture(
                components, method=method, max_components=max_components
            )
        names = columns.split(",") if columns else mixture.columns_ if using else None
        client = None
        if workers or scheduler:
            from plcc.models.mixture.cluster import connect, local_cluster

            started = connect(scheduler) if scheduler else local_cluster(workers or 1)
            client = stack.enter_context(started)
        points = stack.enter_context(open_dataset(data, names, client))
        with _progress(points) as stage:
            if not using:
                mixture.fit(points, progress=stage)
            stage("labelling")
            with replacing(labels) as scratch:
                counts = _write_labels(mixture, points, scratch)
                if plot:
                    from plcc.models.mixture.plot import plot_clusters

                    plot_clusters(mixture, points, plot)
                if model:
                    mixture.save(model)
    _report(mixture, points.columns or (), counts, data)
    print("wrote", ", ".join(map(str, outputs)))


@contextmanager
def _progress(points: Dataset) -> Iterator[Callable[[str], None]]:
    """A bar for each pass over the data. Yields the way to name the stage."""
    from plcc.cache import first_use
    from simulator.jit import announcing

    with progress_bars() as bar:
        task, done = bar.add_task("reading", total=len(points.pieces) + 1), itertools.count()
        points.on_piece = lambda: bar.update(task, completed=next(done) % len(points.pieces) + 1)
        with announcing(lambda: first_use("Compiling the mixture")):
            yield lambda stage: bar.update(task, description=stage)


def _write_labels(mixture: GreedyGaussianMixture, points: Dataset, path: Path) -> list[int]:
    """Returns the number of rows in each cluster."""
    import numpy as np

    lines = np.array([f"{k}\n" for k in range(mixture.n_components_)], bytes)
    counts = np.zeros(len(lines), int)
    with path.open("wb") as file:
        file.write(b"cluster\n")
        for labels in mixture.predict_pieces(points):
            file.write(lines[labels].tobytes().replace(b"\0", b""))
            counts += np.bincount(labels, minlength=len(lines))
    return list(counts)


def _report(
    mixture: GreedyGaussianMixture, columns: tuple[str, ...], counts: list[int], data: Path
) -> None:
    from plcc.models.tables import open_table

    print(f"{len(counts)} cluster{'s' * (len(counts) > 1)} in {sum(counts):,} rows")
    table = [["cluster", "rows", *columns]]
    for k, mean in enumerate(mixture.means_):
        table.append([str(k), f"{counts[k]:,}", *(f"{value:.6g}" for value in mean)])
    print_table(table)
    if unused := [name for name in open_table(data).names if name not in columns]:
        print(f"columns not used: {', '.join(unused)}")
    if mixture.at_limit_:
        cause = f"the search stopped at {mixture.max_components} components, and there may be more"
        warning = Diagnostic(Code.MODEL, Place(), cause, "raise --max-components", "warning")
        print(warning, file=sys.stderr)
    if not mixture.converged_:
        cause = f"EM had not settled after {mixture.n_iter_} steps"
        warning = Diagnostic(Code.MODEL, Place(), cause, "try fewer components", "warning")
        print(warning, file=sys.stderr)
