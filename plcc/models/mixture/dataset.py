"""Points in pieces, and a map over the pieces that runs in this process or on Dask."""

from __future__ import annotations

import os
import shutil
import tempfile
import uuid
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from plcc.diagnostics import Place
from plcc.files import replacing
from plcc.models.checks import Floats, bad_data, matrix
from plcc.models.tables import Span, Table, open_table

if TYPE_CHECKING:
    from distributed import Client

T = TypeVar("T")
Source = ArrayLike | os.PathLike[str]

PIECE_VALUES = 500_000
NOT_FEATURES = ("class", "cluster", "id", "index", "label", "target", "time", "timestamp")


@dataclass(frozen=True)
class Piece:
    """Some lines of a file. Each host parses them once, and keeps the numbers on its disk."""

    table: Table
    columns: tuple[str, ...]
    span: Span
    scratch: str

    def __array__(self, dtype: object = None, copy: object = None) -> Floats:
        kept = _folder(self.scratch) / str(self.span[0])
        if kept.exists():
            return np.fromfile(kept).reshape(-1, len(self.columns))
        points = self.table.numbers(self.columns, self.span)
        if kept.parent.exists():
            with replacing(kept) as scratch:
                scratch.write_bytes(points.data)
        return points


class Dataset:
    """The pieces do not depend on who works on them, so neither does any result."""

    def __init__(self, pieces: Sequence[Any], columns: tuple[str, ...] | None = None) -> None:
        self.pieces, self.columns = pieces, columns
        self.on_piece: Callable[[], object] = lambda: None

    def map(self, function: Callable[..., T], each: Sequence[Any] | None = None) -> Iterator[T]:
        """`function(points)` for every piece, in order; with `each`, `function(points, its)`."""
        arguments = [()] * len(self.pieces) if each is None else [(its,) for its in each]
        for result in self._results(function, arguments):
            self.on_piece()
            yield result

    def on_each_host(self, action: Callable[[], object]) -> None:
        action()

    def _results(self, function: Callable[..., T], arguments: Sequence[Any]) -> Iterator[T]:
        return apply(function, self.pieces, arguments)

    @cached_property
    def edges(self) -> np.ndarray:
        """The row at which each piece starts, and the number of rows."""
        return np.cumsum([0, *self.map(len)])

    def __len__(self) -> int:
        return int(self.edges[-1])

    def sample(self, size: int, random: np.random.Generator) -> Floats:
        """All the points if there are no more than `size`."""
        rows = np.sort(random.choice(len(self), min(size, len(self)), replace=False))
        parts = np.split(rows, np.searchsorted(rows, self.edges[1:-1]))
        within = [part - start for part, start in zip(parts, self.edges, strict=False)]
        return np.concatenate(list(self.map(partial(np.take, axis=0), within)))


def apply(
    function: Callable[..., T], pieces: Sequence[Any], arguments: Sequence[Any]
) -> Iterator[T]:
    return (function(np.asarray(piece), *its) for piece, its in zip(pieces, arguments, strict=True))


@contextmanager
def open_dataset(
    source: Source | Dataset, columns: Sequence[str] | None = None, client: Client | None = None
) -> Iterator[Dataset]:
    """An array, or a CSV file of any size. The workers of `client` must see the same path.

    Without `columns`, a file gives its columns of numbers, except those in `NOT_FEATURES`.
    """
    if isinstance(source, Dataset):
        yield source
        return
    scratch = f"plcc-{uuid.uuid4().hex}"
    if isinstance(source, str | os.PathLike):
        dataset = _of_file(Path(source), columns, scratch)
    else:
        points = matrix(source, "the data")
        rows = max(PIECE_VALUES // points.shape[1], 1)
        dataset = Dataset([points[start : start + rows] for start in range(0, len(points), rows)])
    if client is not None:
        from plcc.models.mixture.cluster import SpreadDataset

        dataset = SpreadDataset(dataset, client)
    with ExitStack() as stack:
        if dataset.columns:
            stack.callback(dataset.on_each_host, partial(_remove_scratch, scratch))
            dataset.on_each_host(partial(_make_scratch, scratch))
        yield dataset


def _of_file(path: Path, columns: Sequence[str] | None, scratch: str) -> Dataset:
    table = open_table(path)
    if columns is None:
        columns = [name for name in table.numeric if name.lower() not in NOT_FEATURES]
    if not (names := tuple(table.names[table.index(name)] for name in columns)):
        remedy = f"choose from {', '.join(table.numeric)}"
        raise bad_data("no column of measurements is chosen", remedy, Place(str(path)))
    table = replace(table, path=path.absolute())
    return Dataset([Piece(table, names, span, scratch) for span in table.spans()], names)


def _folder(scratch: str) -> Path:
    return Path(tempfile.gettempdir(), scratch)


def _make_scratch(scratch: str) -> None:
    _folder(scratch).mkdir(0o700, exist_ok=True)


def _remove_scratch(scratch: str) -> None:
    shutil.rmtree(_folder(scratch), ignore_errors=True)
