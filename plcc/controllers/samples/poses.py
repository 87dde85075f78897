"""A synthetic recording of a camera that is held in five poses, and carried between them."""

from __future__ import annotations

import numpy as np

from plcc.controllers.interface import Pose
from plcc.controllers.samples.wrist import eased
from plcc.models.checks import Floats

RATE = 50.0
KEY_POSES = (
    Pose(60, 80, 70, 25, 15),
    Pose(240, 70, 110, -30, 10),
    Pose(220, 230, 250, -20, -30),
    Pose(140, 160, 170, 0, 0),
    Pose(50, 220, 230, 40, -20),
)


def recording() -> Floats:
    """Three rounds."""
    dice = np.random.default_rng(1)
    stops = np.array(KEY_POSES * 3, float)
    pieces = []
    for here, there in zip(stops, [*stops[1:], stops[-1]], strict=True):
        pieces.append(np.tile(here, (int(dice.integers(70, 130)), 1)))
        pieces.append(here + np.outer(eased(40), there - here))
    rows = np.concatenate(pieces)
    return np.asarray(rows + dice.normal(0, (2, 2, 2, 0.7, 0.7), rows.shape))
