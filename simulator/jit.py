"""numba compilation for the simulator, cached on disk."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import platformdirs

F = TypeVar("F", bound=Callable[..., Any])


def _cache_folder() -> Path:
    """Keyed on every source, since numba's own key misses edits to callees in other files."""
    digest = hashlib.sha256(numba.__version__.encode())
    for source in sorted(Path(__file__).parent.rglob("*.py")):
        digest.update(source.read_bytes())
    root = os.environ.get("PLCC_CACHE") or platformdirs.user_cache_dir("plcc")
    return Path(root, f"{digest.hexdigest()[:16]}-simulator")


CACHE_FOLDER = _cache_folder()


def jit(**options: Any) -> Callable[[F], F]:
    """`numba.njit`, leaving the cache settings of the user's own numba code alone."""

    def decorate(function: F) -> F:
        previous, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(CACHE_FOLDER)
        try:
            return cast(F, numba.njit(**{"cache": True, **options})(function))
        finally:
            numba.config.CACHE_DIR = previous

    return decorate
