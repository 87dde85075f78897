"""Work that is done on first use and kept in the user's cache folder."""

from __future__ import annotations

import hashlib
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from plcc.diagnostics import Code, Place, error
from plcc.files import replacing


def cache_folder() -> Path:
    import platformdirs

    return Path(os.environ.get("PLCC_CACHE") or platformdirs.user_cache_dir("plcc"))


def cached(name: str, inputs: Iterable[bytes], make: Callable[[Path], object]) -> Path:
    """The file that `make` writes. It is made once for these inputs, even under parallel runs."""
    digest = hashlib.sha256(b"\0".join(inputs)).hexdigest()[:16]
    path = cache_folder() / f"{digest}-{name}"
    if not path.exists():
        from filelock import FileLock

        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            with FileLock(f"{path}.lock"):
                if not path.exists():
                    with replacing(path) as scratch:
                        make(scratch)
        except OSError as problem:
            cause = f"cannot use the cache folder: {problem.strerror}"
            remedy = "set PLCC_CACHE to a folder that you can write to"
            raise error(Code.FILE, Place(str(path.parent)), cause, remedy) from None
    return path


@contextmanager
def first_use(activity: str) -> Iterator[None]:
    """Show that slow, one-time work is under way."""
    from rich.console import Console

    message = f"{activity} (first use only)..."
    if sys.stderr.isatty():
        with Console(stderr=True).status(message):
            yield
    else:
        print(message, file=sys.stderr, flush=True)
        yield
