"""The estimator."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from plcc.models.assessment import Assessment, Floats
from plcc.models.checks import bad_data, in_range, one_of
from plcc.models.labels import classes, index_of, or_unknown
from plcc.models.silhouettes.coaching import Demonstrations
from plcc.models.silhouettes.coding import LANDMARKS, KernelPca, dictionary, evenly, sparse_codes
from plcc.models.silhouettes.figure import Masks, checked
from plcc.models.silhouettes.methods import METHODS, Ordered, Plain
from plcc.models.silhouettes.neighbours import Classes, Discriminant, Euclidean, vote
from plcc.models.storage import Model

MAX_TAKES = 2000


class SilhouetteRecognizer(Model):
    """Names the move in a take of masks (frames x rows x columns), and scores a learner.

    `method` is "ordered" or "plain". Kernel PCA keeps `components`; each class has `atoms`, and a
    frame is coded with `sparsity` of them all. `neighbours` takes vote. The rejection `radius`
    is learned unless given.
    """

    def __init__(
        self,
        method: str = "ordered",
        *,
        components: int = 64,
        atoms: int = 24,
        sparsity: int = 8,
        neighbours: int = 5,
        radius: float | None = None,
    ) -> None:
        self.method = method
        self.components = components
        self.atoms = atoms
        self.sparsity = sparsity
        self.neighbours = neighbours
        self.radius = radius

    def fit(self, takes: Sequence[ArrayLike], labels: Iterable[Any]) -> Self:
        self._check_settings()
        if not 2 <= len(takes) <= MAX_TAKES:
            raise bad_data(f"there are {len(takes)} takes", f"give 2 to {MAX_TAKES}")
        named = classes(labels, len(takes))
        masks = _checked(takes)
        described = [METHODS[self.method](take) for take in masks]
        self.classes_, self.take_classes_ = named
        members = [np.flatnonzero(self.take_classes_ == n) for n in range(len(self.classes_))]

        sample = [evenly(take.frames, 7 + LANDMARKS // len(takes)) for take in described]
        self.pca_ = KernelPca.fit(np.concatenate(sample), self.components)
        series = [self.pca_(take.frames) for take in described]
        by_class = (np.concatenate([series[n] for n in own]) for own in members)
        self.dictionary_ = dictionary(by_class, self.atoms)
        views = self._views(described, series)
        space, left_out = METHODS[self.method].space(views, self.take_classes_)
        self.space_: Discriminant | Euclidean = space
        learned = max(_radius(left_out, self.take_classes_), self.space_.least_radius)
        self.radius_ = learned if self.radius is None else self.radius
        motion = _motion(described)
        self.least_motion_ = np.array([motion[own].min() / 2 for own in members])
        self.demonstrations_ = [Demonstrations.of([masks[n] for n in own]) for own in members]
        return self

    def predict(self, takes: Sequence[ArrayLike], reject: bool = False) -> NDArray[Any]:
        """With `reject`, a take that lies outside the radius is "unknown"."""
        names, distances = self.nearest(takes)
        return or_unknown(names, distances <= self.radius_) if reject else names

    def nearest(self, takes: Sequence[ArrayLike]) -> tuple[NDArray[Any], Floats]:
        """Each take's likeliest move, and its distance from that move's nearest training take.

        A take with under half the motion of any of those is infinitely far.
        """
        self.require_fitted()
        if not len(takes):
            return self.classes_[:0], np.empty(0)
        described = [METHODS[self.method](take) for take in _checked(takes)]
        views = self._views(described, [self.pca_(take.frames) for take in described])
        winners, distances = vote(self.space_.distances(views), self.take_classes_, self.neighbours)
        is_still = _motion(described) < self.least_motion_[winners]
        return self.classes_[winners], np.where(is_still, np.inf, distances)

    def assess(self, take: ArrayLike, label: object = None) -> Assessment:
        """Scores the take as the move `label`, or as the move that it is most like."""
        masks, start = checked(take, "the take")
        label = self.predict([masks])[0] if label is None else label
        return self._shown(label).assess(str(label), masks, start)

    def demonstration(self, label: object) -> Masks:
        """The masks of the demonstrators' most typical take."""
        return self._shown(label).masks()

    def check_loaded(self) -> None:
        self._check_settings()
        self.predict([self.demonstration(self.classes_[-1])], reject=True)

    def _shown(self, label: object) -> Demonstrations:
        self.require_fitted()
        return self.demonstrations_[index_of(label, self.classes_)]

    def _views(self, takes: Iterable[Plain | Ordered], series: Iterable[Floats]) -> list[Floats]:
        each = (
            take.views(rows, sparse_codes(rows, self.dictionary_, self.sparsity))
            for take, rows in zip(takes, series, strict=True)
        )
        return [np.array(view, np.float32) for view in zip(*each, strict=True)]

    def _check_settings(self) -> None:
        one_of("method", self.method, METHODS)
        for name in ("components", "atoms", "sparsity", "neighbours"):
            in_range(name, getattr(self, name), 1, 256, whole=True)
        if self.radius is not None:
            in_range("radius", self.radius, 0)


def _checked(takes: Iterable[ArrayLike]) -> list[Masks]:
    return [checked(take, f"take {n}")[0] for n, take in enumerate(takes)]


def _motion(takes: Iterable[Plain | Ordered]) -> Floats:
    return np.array([take.frames.var(0).sum() ** 0.5 for take in takes])


def _radius(left_out: Floats, of_takes: Classes) -> float:
    """The distance within which 19 of 20 training takes have another of their class."""
    own = (of_takes[:, None] == of_takes) & ~np.eye(len(of_takes), dtype=bool)
    nearest = np.where(own, left_out, np.inf).min(1)[own.any(1)]
    return float(np.percentile(nearest, 95)) if nearest.size else 0.0
