"""Runs a dataset's map on Dask."""

from __future__ import annotations

import logging
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from itertools import cycle, pairwise
from typing import Any, TypeVar

from distributed import Client, Future, KilledWorker, Nanny, Scheduler, SpecCluster, Worker
from distributed.system import MEMORY_LIMIT

from plcc.diagnostics import Code, Place, PlccError, error
from plcc.models.checks import Floats
from plcc.models.mixture.dataset import Dataset, Piece, apply

T = TypeVar("T")

CONNECT_SECONDS = 10
NO_WORKER_SECONDS = 60

_TASKS_A_THREAD = 3  # few, since a task costs the scheduler as much as a piece costs a worker
_MOST_PIECES_A_TASK = 64
_MOST_ARRAYS_A_TASK = 2  # they travel in the task, which Dask wants below 10 MB


class _WithoutHttp:
    """Dask opens an HTTP port even when its dashboard is off."""

    def start_http_server(self, *arguments: object, **options: object) -> None:
        pass


class _Scheduler(_WithoutHttp, Scheduler):  # type: ignore[misc]
    pass


class _Worker(_WithoutHttp, Worker):  # type: ignore[misc]
    pass


@contextmanager
def local_cluster(workers: int, memory_limit: int | None = None) -> Iterator[Client]:
    """Processes of one thread each, on loopback only, with no dashboard.

    A worker is restarted when it dies, or passes `memory_limit` bytes: by default, its share.
    """
    common = {"host": "127.0.0.1", "port": 0, "dashboard": False}
    limit = memory_limit or MEMORY_LIMIT // max(workers, 1)
    options = {"worker_class": _Worker, "nthreads": 1, "memory_limit": limit}
    worker = {"cls": Nanny, "options": {**common, **options, "silence_logs": logging.CRITICAL}}
    with (
        SpecCluster(
            dict.fromkeys(range(workers), worker),
            {"cls": _Scheduler, "options": common},
            silence_logs=logging.CRITICAL,
        ) as cluster,
        Client(cluster, set_as_default=False) as client,
    ):
        yield client


def connect(address: str) -> Client:
    try:
        return Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as problem:
        cause = f"cannot reach a Dask scheduler: {problem}"
        remedy = "give the address that `dask scheduler` prints, like tcp://HOST:8786"
        raise error(Code.CLUSTER, Place(address), cause, remedy) from None


class SpreadDataset(Dataset):
    """Pieces stay with a worker. The scheduler can make them again when that worker is lost."""

    def __init__(self, dataset: Dataset, client: Client) -> None:
        super().__init__(dataset.pieces, dataset.columns)
        self._client, self._address = client, client.scheduler.address
        with self._reporting():
            threads = self._threads()
            count = len(self.pieces)
            most = _MOST_PIECES_A_TASK if self.columns else _MOST_ARRAYS_A_TASK
            tasks = min(count, max(_TASKS_A_THREAD * len(threads), -(-count // most)))
            self._groups = [
                slice(*ends) for ends in pairwise(count * n // tasks for n in range(tasks + 1))
            ]
            self._held = [
                client.submit(
                    _Group(self.pieces[group]),
                    workers=[worker],
                    allow_other_workers=True,
                    pure=False,
                )
                for group, worker in zip(self._groups, cycle(threads))
            ]

    def on_each_host(self, action: Callable[[], object]) -> None:
        with suppress(OSError, RuntimeError, CancelledError):  # a lost cluster shows in the map
            self._client.run(action, on_error="ignore")

    def _results(self, function: Callable[..., T], arguments: Sequence[Any]) -> Iterator[T]:
        with self._reporting():
            calls = [_Call(function, arguments[group]) for group in self._groups]
            futures = self._client.map(_Call.on, calls, self._held, pure=False)
            while futures:
                yield from self._awaited(futures.pop(0))

    def _awaited(self, future: Future) -> Any:
        while True:
            with suppress(TimeoutError):
                return future.result(timeout=5)
            self._threads()

    def _threads(self) -> list[str]:
        """A worker's address for each thread. It waits a while for the first."""
        deadline = time.monotonic() + NO_WORKER_SECONDS
        while not (workers := self._client.nthreads()):
            if time.monotonic() > deadline:
                cause = f"the cluster has had no worker for {NO_WORKER_SECONDS} s"
                raise self._failure(cause, f"start one: dask worker {self._address}")
            time.sleep(0.2)
        return [worker for worker, threads in sorted(workers.items()) for _ in range(threads)]

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except KilledWorker:
            cause = "workers keep dying on the same task"
            raise self._failure(cause, "see their logs, and give them more memory") from None
        except (OSError, RuntimeError, ImportError, CancelledError) as problem:
            remedy = "see that the scheduler runs, and that it and its workers have this plcc"
            raise self._failure(f"the cluster failed: {problem}", remedy) from problem

    def _failure(self, cause: str, remedy: str) -> PlccError:
        return error(Code.CLUSTER, Place(self._address), cause, remedy)


# Dask searches lists and tuples for futures, and rebuilds them. These two it passes on whole.
class _Group:
    def __init__(self, pieces: Sequence[Floats | Piece]) -> None:
        self.pieces = pieces

    def __call__(self) -> Sequence[Floats | Piece]:
        return self.pieces


class _Call:
    def __init__(self, function: Callable[..., object], arguments: Sequence[Any]) -> None:
        self.function, self.arguments = function, arguments

    def on(self, pieces: Sequence[Floats | Piece]) -> list[object]:
        return list(apply(self.function, pieces, self.arguments))
