"""Estimators that run on the host and know no PLC. They need the `models` extra."""

from __future__ import annotations

import importlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from plcc.diagnostics import Code, Diagnostic, Place, PlccError

# Each public name and its module, which is imported on first use.
_HOMES = {
    "BoostingTracker": "tracking",
    "GreedyGaussianMixture": "mixture",
    "MoveRecognizer": "moves",
    "SilhouetteRecognizer": "silhouettes",
    "load": "storage",
    "silhouettes_of": "silhouettes",
}
_EXTRA = {"cv2", "dask", "distributed", "pywt", "scipy", "sklearn", "threadpoolctl"}


class MissingExtra(PlccError, ImportError):
    """The `models` extra is not installed."""


@contextmanager
def needing_extra() -> Iterator[None]:
    """Around imports: turns a missing package of the extra into advice."""
    try:
        yield
    except ModuleNotFoundError as problem:
        if (package := str(problem.name).partition(".")[0]) not in _EXTRA:
            raise
        cause = f"the models need {package}, which is not installed"
        remedy = "install plcc with its extra: pip install '.[models]' in plcc's source folder"
        raise MissingExtra(Diagnostic(Code.EXTRA, Place(), cause, remedy)) from None


def __dir__() -> list[str]:
    return sorted(_HOMES)


if TYPE_CHECKING:
    from plcc.models.mixture import GreedyGaussianMixture as GreedyGaussianMixture
    from plcc.models.moves import MoveRecognizer as MoveRecognizer
    from plcc.models.silhouettes import SilhouetteRecognizer as SilhouetteRecognizer
    from plcc.models.silhouettes import silhouettes_of as silhouettes_of
    from plcc.models.storage import load as load
    from plcc.models.tracking import BoostingTracker as BoostingTracker
else:

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        with needing_extra():
            return getattr(importlib.import_module(f"{__name__}.{_HOMES[name]}"), name)
