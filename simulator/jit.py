"""numba compilation for the simulator, cached on disk."""

from __future__ import annotations

import hashlib
import inspect
import os
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from pathlib import Path
from types import ModuleType
from typing import Any, TypeVar, cast

import numba
import platformdirs
from llvmlite import ir
from numba.core import cgutils, event
from numba.extending import intrinsic, register_jitable

F = TypeVar("F", bound=Callable[..., Any])


def _cache_folder() -> Path:
    """Keyed on every source, since numba's own key misses edits to callees in other files."""
    digest = hashlib.sha256(numba.__version__.encode())
    for source in sorted(Path(__file__).parent.rglob("*.py")):
        digest.update(source.read_bytes())
    root = os.environ.get("PLCC_CACHE") or platformdirs.user_cache_dir("plcc")
    return Path(root, f"{digest.hexdigest()[:16]}-simulator")


CACHE_FOLDER = _cache_folder()


@contextmanager
def _our_cache() -> Iterator[None]:
    """Leaves the cache settings of the user's own numba code alone."""
    previous, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(CACHE_FOLDER)
    try:
        yield
    finally:
        numba.config.CACHE_DIR = previous


def jit(**options: Any) -> Callable[[F], F]:
    """`numba.njit`, cached."""

    def decorate(function: F) -> F:
        with _our_cache():
            return cast(F, numba.njit(**{"cache": True, **options})(function))

    return decorate


# No reference counts, no exceptions from arithmetic: such code cannot allocate or raise.
_BARE = {"_nrt": False, "error_model": "numpy"}


def inner(function: F) -> F:
    """A helper for jitted code, compiled and cached as a part of its callers."""
    return cast(F, register_jitable(no_cfunc_wrapper=True, **_BARE)(function))


def inline(function: F) -> F:
    """An `inner` function that is always inlined."""
    return cast(F, register_jitable(forceinline=True, no_cfunc_wrapper=True, **_BARE)(function))


def inline_all(module: ModuleType) -> None:
    """Make `inline` the functions of a module that has to import without numba."""
    for _, function in inspect.getmembers(module, inspect.isfunction):
        if function.__module__ == module.__name__:
            inline(function)


def c_function(function: Callable[..., int], *arguments: Any) -> Any:
    """Compile `function` now, for `call`. Keep the result for as long as its `.address` is used."""
    with _our_cache():
        return numba.cfunc(numba.int32(*arguments), cache=True, **_BARE)(function)


def _call(_typing: Any, address: Any, *arguments: Any) -> Any:
    def generate(_context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        passed = cgutils.unpack_tuple(builder, values[1])
        prototype = ir.FunctionType(ir.IntType(32), [value.type for value in passed])
        return builder.call(builder.inttoptr(values[0], prototype.as_pointer()), passed)

    return numba.int32(address, numba.types.StarArgTuple.from_types(arguments)), generate


# call(address, *arguments), in jitted code: calls a C function that returns a 32-bit integer.
call: Callable[..., int] = intrinsic(_call)


def _as_integers(_typing: Any, record: Any) -> Any:
    pointer = numba.types.CPointer(numba.int64)

    def generate(context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        return builder.bitcast(values[0], context.get_value_type(pointer))

    return pointer(record), generate


# as_integers(record), in jitted code: its memory as 64-bit integers, with no check of the index.
as_integers: Callable[[object], list[int]] = intrinsic(_as_integers)


class _FirstCompilation(event.Listener):  # type: ignore[misc]
    def __init__(self, action: Callable[[], object]) -> None:
        self._waiting = [action]

    def on_start(self, _event: object) -> None:
        if self._waiting:
            self._waiting.pop()()

    def on_end(self, _event: object) -> None:
        pass


@contextmanager
def announcing(progress: Callable[[], AbstractContextManager[object]]) -> Iterator[None]:
    """Enter `progress()` for the rest of the block, if and when numba misses its cache in it."""
    with ExitStack() as stack:
        listener = _FirstCompilation(lambda: stack.enter_context(progress()))
        with event.install_listener("numba:compile", listener):
            yield
