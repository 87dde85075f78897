"""The mixture controller."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import gaussian_filter1d

from plcc import models
from plcc.controllers.interface import Decision, Display, Pose, Rig
from plcc.controllers.samples import SYNTHETIC, poses
from plcc.controllers.shipped.feeds import names_in
from plcc.controllers.shipped.geometry import travel
from plcc.models.checks import Floats, bad_data, in_range, matrix
from plcc.models.mixture.dataset import NOT_FEATURES
from plcc.models.tables import open_table

SHARE = 0.8  # of the travel, for a recording that is scaled to fit
SAME_POSE = 0.05  # of each column's range
SHOWN_ROWS = 600


class Mixture:
    """Find the key poses of a recording by greedy EM, and tour them."""

    def __init__(
        self,
        recording: Annotated[Path | None, "A CSV file. Default: a synthetic one."] = None,
        columns: Annotated[
            str, "Those to use, like a,b,c. The first five move x, y, z, pan and tilt."
        ] = "",
        model: Annotated[Path | None, "Tour the means of this saved mixture instead."] = None,
        pause: Annotated[float, "Seconds at each pose."] = 1.0,
    ) -> None:
        in_range("--pause", pause, 0, 3600)
        self._pause, self._source = pause, str(recording or model or SYNTHETIC)
        if model and recording:
            raise bad_data("there are two sources of poses", "give --recording or --model")
        if model:
            saved = models.load(model, models.GreedyGaussianMixture)
            self._rows = self._keys = saved.means_
            numbered = (f"column {n + 1}" for n in range(self._rows.shape[1]))
            self._names = tuple(saved.columns_ or numbered)
        else:
            self._names, self._rows = _read(recording, columns)
            self._keys = key_poses(self._rows)
        self._tour: list[Pose] = []
        self._scaled = False
        self._visited, self._leaving = 0, np.inf

    def step(self, rig: Rig) -> Decision:
        if not self._tour:
            self._plan(rig)
            return self._set_off()
        if rig.time >= self._leaving:
            self._visited, self._leaving = self._visited + 1, np.inf
            return self._set_off() if self._visited < len(self._tour) else Decision(done=True)
        if rig.is_at(self._tour[self._visited]):
            self._leaving = min(self._leaving, rig.time + self._pause)
        return Decision()

    def _plan(self, rig: Rig) -> None:
        """Columns named as the axes are taken as they are, if they fit. Others are scaled."""
        names = [name.casefold() for name in self._names[: len(Pose._fields)]]
        named = set(names) <= set(Pose._fields)
        axes = [Pose._fields.index(name) for name in names] if named else [*range(len(names))]
        rows, keys = self._rows[:, : len(axes)], self._keys[:, : len(axes)]
        centre, span = np.take(rig.centre, axes), travel(rig)[axes]
        self._scaled = not (named and np.all(np.abs(keys - centre) <= span / 2 + 0.05))
        if self._scaled:
            keys = centre + SHARE * span * (keys - (rows.min(0) + rows.max(0)) / 2) / _ranges(rows)
        tour = np.tile(rig.centre, (len(keys), 1))
        tour[:, axes] = keys
        self._tour = [Pose(*pose) for pose in tour.tolist()]

    def _set_off(self) -> Decision:
        key, name = self._keys[self._visited], f"pose {self._visited + 1} of {len(self._tour)}"
        values = ", ".join(f"{n} {v:.4g}" for n, v in zip(self._names[:5], key, strict=False))
        status = f"{name} in {self._source}: {values}" + " (scaled to fit)" * self._scaled
        shown = self._rows[:: -(-len(self._rows) // SHOWN_ROWS)]
        display = Display(status, self._source, shown, self._names, move=name)
        return Decision(self._tour[self._visited], display)


def key_poses(rows: Floats) -> Floats:
    """The means of a mixture over the rows that are held, in the order of their first visit."""
    held = rows[_held(rows)]
    mixture = models.GreedyGaussianMixture().fit(held)
    labels, keys = mixture.predict(held), list[int]()
    # Easing into a pose can earn a light component of its own, on top of the pose's.
    means = mixture.means_ / _ranges(rows)
    for each in np.argsort(-mixture.weights_):
        if each in labels and all(np.abs(means[each] - means[k]).max() > SAME_POSE for k in keys):
            keys.append(each)
    return np.asarray(mixture.means_[sorted(keys, key=lambda key: np.argmax(labels == key))])


def _held(rows: Floats) -> NDArray[np.bool_]:
    """Which rows are not on the way from one pose to the next."""
    speed = np.linalg.norm(gaussian_filter1d(rows / _ranges(rows), 2, axis=0, order=1), axis=1)
    tremor, travelling = np.percentile(speed, [25, 99])
    return np.asarray(speed <= max(2 * tremor, 0.1 * travelling))


def _ranges(rows: Floats) -> Floats:
    return np.where(np.ptp(rows, axis=0) > 0, np.ptp(rows, axis=0), 1)


def _read(path: Path | None, columns: str) -> tuple[tuple[str, ...], Floats]:
    if not path:
        return Pose._fields, poses.recording()
    table = open_table(path)
    names = tuple(
        names_in(columns)
        or [found for axis in Pose._fields if (found := table.find(axis))]
        or [name for name in table.numeric if name.lower() not in (*NOT_FEATURES, "t")]
    )
    return names, matrix(table.numbers(names), str(path), min_rows=10)
