"""A picture of the clusters."""

from __future__ import annotations

from pathlib import Path

import matplotlib
import numpy as np
from matplotlib.figure import Figure

from plcc.files import replacing
from plcc.models.checks import Floats
from plcc.models.mixture.dataset import Dataset
from plcc.models.mixture.estimator import GreedyGaussianMixture

MOST_POINTS = 5000

_TURN = np.linspace(0, 2 * np.pi, 80)
_CIRCLE = np.stack([np.cos(_TURN), np.sin(_TURN)], axis=1)


def plot_clusters(model: GreedyGaussianMixture, data: Dataset, path: Path) -> None:
    """Points by cluster, and each component's outline at two standard deviations."""
    points = data.sample(MOST_POINTS, np.random.default_rng(0))
    columns = data.columns or [f"column {n + 1}" for n in range(points.shape[1])]
    figure = Figure(figsize=(8, 6.5), layout="constrained")
    axes, labels = figure.subplots(), model.predict(points)
    palette = matplotlib.colormaps["tab10" if model.n_components_ <= 10 else "tab20"]
    colours = palette(np.arange(model.n_components_) % palette.N)
    if len(columns) == 1:
        numbers = [str(k) for k in range(model.n_components_)]
        groups = [points[labels == k, 0] for k in range(model.n_components_)]
        axes.hist(groups, 80, stacked=True, color=list(colours), label=numbers)
        axes.legend(title="cluster")
        names = [columns[0], "points"]
    else:
        plane = np.eye(2) if len(columns) == 2 else _parting_plane(model)
        names = list(columns) if len(columns) == 2 else ["discriminant 1", "discriminant 2"]
        across, up = (points @ plane).T
        axes.scatter(across, up, c=colours[labels], s=9, linewidths=0, alpha=0.7)
        for k, centre in enumerate(model.means_ @ plane):
            variances, turn = np.linalg.eigh(plane.T @ model.covariances_[k] @ plane)
            outline = centre + 2 * (_CIRCLE * np.sqrt(np.abs(variances))) @ turn.T
            axes.plot(*outline.T, color="#333333", linewidth=0.8)
            axes.annotate(str(k), centre, ha="center", va="center", weight="bold")
    axes.set_xlabel(names[0], parse_math=False)
    axes.set_ylabel(names[1], parse_math=False)
    with replacing(path) as scratch:
        figure.savefig(scratch, format=path.suffix[1:].lower(), dpi=120)


def _parting_plane(model: GreedyGaussianMixture) -> Floats:
    """The two directions in which the means lie furthest apart, for the clusters' own width."""
    within = np.tensordot(model.weights_, model.covariances_, 1)
    whiten = np.linalg.inv(np.linalg.cholesky(within)).T
    offsets = (model.means_ - model.weights_ @ model.means_) @ whiten
    plane: Floats = whiten @ np.linalg.svd(offsets * np.sqrt(model.weights_)[:, None])[2][:2].T
    return plane
