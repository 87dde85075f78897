"""Where the simulated chip's cycles go: by task, by rung and in the tick."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from plcc.diagnostics import Place
from plcc.runtime.arm import ArmEngine
from plcc.timing.origins import AddressMap, Owner


@dataclass
class Tally:
    """Cycles each time that something ran."""

    runs: int = 0
    total: int = 0
    most: int = 0

    @property
    def mean(self) -> float:
        return self.total / max(self.runs, 1)

    def add(self, cycles: int) -> None:
        self.runs, self.total, self.most = (
            self.runs + 1,
            self.total + cycles,
            max(self.most, cycles),
        )


class _Splitter:
    """Shares a scan's cycles among the owners of its addresses."""

    def __init__(self, owners: AddressMap[Owner]) -> None:
        self._starts = np.array(owners.starts)
        self._owners: list[Any] = list(dict.fromkeys([None, *owners.owners]))
        numbers = {owner: number for number, owner in enumerate(self._owners)}
        self._numbers = np.array([numbers[owner] for owner in owners.owners])

    def split(self, rows: Any) -> Iterator[tuple[Any, int]]:
        numbers = self._numbers[np.searchsorted(self._starts, rows["address"], "right") - 1]
        latest_owned = np.maximum.accumulate(np.where(numbers, np.arange(len(numbers)), 0))
        sums = np.bincount(numbers[latest_owned], rows["cycles"])
        return ((self._owners[number], int(sums[number])) for number in np.flatnonzero(sums))


class Profile:
    """Call `end_scan` after each scan of the engine."""

    def __init__(self, engine: ArmEngine) -> None:
        self.scan, self.tick, self.busy = Tally(), Tally(), Tally()
        self.tasks: dict[str, Tally] = defaultdict(Tally)
        self.places: dict[Place, Tally] = defaultdict(Tally)
        self._symbols, origins = engine.firmware.symbols, engine.origins
        self._by_place = _Splitter(origins.places)
        self._by_task = _Splitter(origins.tasks(self._symbols["plc_scan"]))
        self._chunks: list[Any] = []
        engine.watch(self._chunks.append)

    def end_scan(self) -> None:
        rows = np.concatenate(self._chunks)
        self._chunks.clear()
        self.busy.add(int(rows["cycles"].sum()))

        handler = rows[rows["in_handler"]]
        starts = np.flatnonzero(handler["address"] == self._symbols["scan_tick"])
        for cycles in np.add.reduceat(handler["cycles"], starts).tolist():
            self.tick.add(cycles)

        thread = rows[~rows["in_handler"]]
        addresses = thread["address"]
        first = np.argmax(addresses == self._symbols["plc_scan"])
        scan = thread[first : np.argmax(addresses == addresses[first - 1] + 4)]  # from BL to after
        self.scan.add(int(scan["cycles"].sum()))
        for task, cycles in self._by_task.split(scan):
            self.tasks[task].add(cycles)
        for place, cycles in self._by_place.split(scan):
            self.places[place].add(cycles)
