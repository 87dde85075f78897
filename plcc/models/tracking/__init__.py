"""Following one target through a video."""

from plcc.models.tracking.picture import Box
from plcc.models.tracking.tracker import BoostingTracker

__all__ = ["BoostingTracker", "Box"]
