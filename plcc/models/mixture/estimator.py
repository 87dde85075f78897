"""The estimator: it searches on a sample, then runs EM on all the data."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Self

import numpy as np

from plcc.models.checks import Floats, bad_data, in_range, one_of
from plcc.models.mixture import passes
from plcc.models.mixture.components import free_parameters, pick, weighted
from plcc.models.mixture.dataset import Dataset, Source, open_dataset
from plcc.models.mixture.kernels import Components
from plcc.models.mixture.profile import as_gaussians
from plcc.models.mixture.search import Fit, FullSearch, PlainSearch, run_em
from plcc.models.storage import Model

if TYPE_CHECKING:
    from distributed import Client

METHODS = {"full": FullSearch, "plain": PlainSearch}
MOST_COLUMNS = 100
MOST_COMPONENTS = 1000

_ROWS_A_COLUMN = 4  # with fewer, noise passes for clusters


class GreedyGaussianMixture(Model):
    """A mixture of Gaussians with full covariances, grown by greedy EM.

    `n_components` fixes the count, which is otherwise found, up to `max_components`. The search
    sees `sample_size` points; then EM runs on all, for at most `max_iter` steps, until a step
    gains less than `tol` for each point. `method="plain"` is insertion and the BIC alone.
    Data is an array, the path of a CSV file, or a `Dataset`.
    """

    def __init__(
        self,
        n_components: int | None = None,
        *,
        method: str = "full",
        max_components: int = 200,
        sample_size: int = 20_000,
        tol: float = 1e-5,
        max_iter: int = 200,
        random_state: int | None = 0,
    ) -> None:
        self.n_components = n_components
        self.method = method
        self.max_components = max_components
        self.sample_size = sample_size
        self.tol = tol
        self.max_iter = max_iter
        self.random_state = random_state

    def fit(
        self,
        points: Source | Dataset,
        y: object = None,
        *,
        client: Client | None = None,
        progress: Callable[[str], object] = lambda stage: None,
    ) -> Self:
        """With a Dask `client`, its workers make the passes over the data."""
        self._check_settings()
        with open_dataset(points, client=client) as data:
            progress("reading")
            search = self._search(data, progress)
            found = self._found(search, data)
            progress(f"refining {found.size} components")
            e_step = partial(passes.e_step, data)
            fit = run_em(
                e_step, found.components, found.prior, self.tol, self.max_iter, search.learning
            )
        components = fit.components if self.n_components else search.clusters(fit)
        largest_first = np.argsort(-components.weights, kind="stable").tolist()
        components = as_gaussians(weighted(pick(components, largest_first), 1), fit.prior.profile)
        self.weights_, self.means_, self.covariances_ = components
        self.n_components_, self.n_features_in_ = self.means_.shape
        self.columns_, self.n_iter_, self.converged_ = data.columns, fit.steps, fit.converged
        self.at_limit_ = not self.n_components and fit.size >= self.max_components
        return self

    def predict(self, points: Source | Dataset) -> np.ndarray:
        """The likeliest component of each point. Component 0 is the largest."""
        return np.concatenate(list(self.predict_pieces(points))).astype(np.intp)

    def predict_pieces(self, points: Source | Dataset) -> Iterator[np.ndarray]:
        """The same, a piece at a time, for data larger than memory."""
        return self._map(passes.labels, points)

    def fit_predict(self, points: Source | Dataset, y: object = None) -> np.ndarray:
        with open_dataset(points) as data:
            return self.fit(data).predict(data)

    def predict_proba(self, points: Source | Dataset) -> Floats:
        return np.concatenate(list(self._map(passes.responsibilities, points)))

    def score_samples(self, points: Source | Dataset) -> Floats:
        """The log of the density at each point."""
        return np.concatenate(list(self._map(passes.log_densities, points)))

    def score(self, points: Source | Dataset, y: object = None) -> float:
        return float(self.score_samples(points).mean())

    def bic(self, points: Source | Dataset) -> float:
        logs = self.score_samples(points)
        return float(free_parameters(*self.means_.shape) * math.log(len(logs)) - 2 * logs.sum())

    def check_loaded(self) -> None:
        count, d = self.means_.shape
        fits = self.weights_.shape == (count,) and self.covariances_.shape == (count, d, d)
        finite = all(np.isfinite(field).all() for field in self._components())
        if not (fits and finite and self.weights_.min() > 0):
            raise ValueError("the parameters do not fit together")
        np.linalg.cholesky(self.covariances_)

    def _check_settings(self) -> None:
        one_of("method", self.method, METHODS)
        if self.n_components is not None:
            in_range("n_components", self.n_components, 1, MOST_COMPONENTS, whole=True)
        if self.random_state is not None:
            in_range("random_state", self.random_state, 0, whole=True)
        in_range("max_components", self.max_components, 1, MOST_COMPONENTS, whole=True)
        in_range("sample_size", self.sample_size, max(self.n_components or 0, 2), whole=True)
        in_range("max_iter", self.max_iter, 1, whole=True)
        in_range("tol", self.tol, 0)

    def _search(self, data: Dataset, progress: Callable[[str], object]) -> PlainSearch:
        if len(data) < (needed := max(self.n_components or 0, 2)):
            cause = f"the data is too short: it has {len(data)} of the {needed} rows needed"
            raise bad_data(cause, "give more samples")
        random = np.random.default_rng(self.random_state)
        sample = data.sample(self.sample_size, random)
        if sample.shape[1] > MOST_COLUMNS:
            cause = f"the data has {sample.shape[1]} columns, and the limit is {MOST_COLUMNS}"
            raise bad_data(cause, "choose fewer, or reduce them by PCA")
        return METHODS[self.method](
            sample, _floor(sample), random, lambda count: progress(f"trying {count} components")
        )

    def _found(self, search: PlainSearch, data: Dataset) -> Fit:
        if self.n_components:
            return search.exactly(self.n_components)
        n, d = search.points.shape
        if n < _ROWS_A_COLUMN * d:
            cause = f"{n} rows are too few to find the number of clusters in {d} columns"
            raise bad_data(
                cause, f"give {_ROWS_A_COLUMN * d} rows or fewer columns, or fix the count"
            )
        most = min(self.max_components, n // 2)
        fit = search.find(search.first(), most)
        # A cluster may be too rare for the sample. Its points then join it, and the search goes on.
        if len(data) > len(search.points):
            strays = passes.strays(data, fit.components, fit.prior.profile)
            if len(strays):
                wider = replace(search, points=np.concatenate([search.points, strays]))
                fit = wider.find(wider.settle(fit.components, fit.prior.profile), most)
        return fit

    def _components(self) -> Components:
        fields = self.weights_, self.means_, self.covariances_
        return Components(*(np.ascontiguousarray(field, np.float64) for field in fields))

    def _map(
        self, function: Callable[[Components, Floats], np.ndarray], points: Source | Dataset
    ) -> Iterator[np.ndarray]:
        self.require_fitted()
        with open_dataset(points, getattr(self, "columns_", None)) as data:
            yield from data.map(partial(function, self._components()))


def _floor(points: Floats) -> Floats:
    """The least variance of each column. Values that were rounded to a step get no denser than
    one over that step, so a component gains nothing by shrinking onto one of them."""
    floors = []
    for column in points.T:
        values = np.unique(column)
        if len(values) == 1:
            floors.append(1e-6 * max(values[0] ** 2 * 1e-12, 1))
            continue
        step = np.quantile(np.diff(values), 0.25, method="lower")
        spread = np.ptp(np.quantile(values, [0.25, 0.75]))
        floors.append(max(step**2 / (2 * math.pi), (1e-5 * spread) ** 2, 1e-200))
    return np.array(floors)
