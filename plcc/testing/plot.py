"""The plot of a failed test: its axes, and the variables that it wrote and read."""

from __future__ import annotations

from contextlib import suppress
from pathlib import Path
from typing import Any

from matplotlib.figure import Figure

from plcc.binary.symbols import Cell
from plcc.files import replacing
from plcc.il.types import BOOL, TIME, Enumeration, Scalar
from plcc.runtime.plc import Plc

MOST_LANES, MOST_NUMBERS = 12, 3
BLUE, AMBER, RED, GREY = "#1f5fa8", "#e8a33d", "#c0392b", "#444444"


class History:
    """Values after each scan. Names that come first are kept when there are too many."""

    def __init__(self, plc: Plc, read: list[str], written: list[str]) -> None:
        self.plc = plc
        named = {plc.program.cell(name).offset: name for name in reversed([*read, *written])}
        cells = [plc.program.cell(name) for name in reversed(named.values())]
        self.lanes = [cell.name for cell in cells if cell.type is BOOL][:MOST_LANES]
        others = (cell for cell in cells if cell.type is not BOOL and isinstance(cell.type, Scalar))
        self.numbers = [cell.name for cell in others][:MOST_NUMBERS]
        for axis in plc.program.axes:
            self.lanes.append(f"{axis}.Io.Home")
            self.numbers.append(f"{axis}.State")
        self.lanes, self.numbers = [list(dict.fromkeys(n)) for n in (self.lanes, self.numbers)]
        self.times: list[float] = []
        self.values: dict[str, list[float]] = {name: [] for name in (*self.lanes, *self.numbers)}
        self.positions: dict[str, list[float]] = {axis: [] for axis in plc.program.axes}
        self._cells: list[Cell] = []

    def sample(self, twin: Plc) -> None:
        self._cells = self._cells or [twin.program.cell(name) for name in self.values]
        self.times.append((twin.scans - 1) * twin.program.period_us / 1e6)
        for cell, values in zip(self._cells, self.values.values(), strict=True):
            values.append(cell.unpack(twin.engine.memory))
        for axis, positions in self.positions.items():
            positions.append(twin.axis(axis).position)

    def save(self, path: Path, title: str) -> None:
        heights = [2.6] * len(self.positions) + [1.3] * len(self.numbers)
        heights += [0.3 * len(self.lanes) + 0.3] if self.lanes or not heights else []
        figure = Figure(figsize=(11, sum(heights) + 1), layout="constrained")
        figure.suptitle(title, fontsize=10, fontweight="bold", parse_math=False)
        grid = figure.subplots(len(heights), sharex=True, height_ratios=heights, squeeze=False)
        panels = iter(grid[:, 0])
        for axis in self.positions:
            self._draw_axis(next(panels), axis)
        for name in self.numbers:
            self._draw_number(next(panels), name)
        for panel in panels:
            self._draw_lanes(panel)
        for panel in grid[:, 0]:
            panel.spines[["top", "right"]].set_visible(False)
            panel.grid(axis="x", alpha=0.2)
        grid[-1, 0].set(xlabel="time (s)", xlim=(self.times[0], self.times[-1] + self._period))
        with suppress(OSError):  # writing the file says why
            path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path) as scratch:
            figure.savefig(scratch, format="png", dpi=110)

    def _held(self, values: list[float]) -> tuple[list[float], list[float]]:
        """Each value holds until the next scan, the last one too."""
        return [*self.times, self.times[-1] + self._period], [*values, values[-1]]

    @property
    def _period(self) -> float:
        return self.plc.program.period_us / 1e6

    def _draw_axis(self, panel: Any, name: str) -> None:
        """Switches and stops are drawn where the carriage came near them."""
        settings, positions = self.plc.machine.axis_settings(name), self.positions[name]
        times = [time + self._period for time in self.times]
        panel.plot(times, positions, color=BLUE, linewidth=2, label="carriage")
        margin = max(0.08 * (max(positions) - min(positions)), 1)
        low, high = min(positions) - margin, max(positions) + margin
        cam, limits = settings.simulation.home_cam, settings.limits
        if cam[0] < high and low < cam[1]:
            panel.axhspan(*cam, color=AMBER, alpha=0.3, linewidth=0, label="home cam")
        for label, ends, color, style in (
            ("limit 1", limits.limit1, AMBER, "--"),
            ("limit 2", limits.limit2, RED, "--"),
            ("stop", limits.stops, GREY, "-"),
        ):
            for count, end in enumerate(end for end in ends if low < end < high):
                panel.axhline(end, color=color, linestyle=style, label=None if count else label)
        panel.set(ylabel=f"{name}, true (mm)", ylim=(low, high))
        panel.legend(loc="center left", bbox_to_anchor=(1, 0.5), frameon=False)

    def _draw_number(self, panel: Any, name: str) -> None:
        type, values = self.plc.program.cell(name).type, self.values[name]
        if isinstance(type, Enumeration):
            rows = {value: row for row, value in enumerate(sorted(set(values)))}
            panel.set_yticks(list(rows.values()), [type.name_of(value) for value in rows])
            values = [rows[value] for value in values]
        elif type is TIME:
            name, values = f"{name} (ms)", [value / 1000 for value in values]
        panel.step(*self._held(values), where="post", color=BLUE)
        panel.set_title(name, loc="left", fontsize=9, pad=3)
        panel.margins(y=0.15)

    def _draw_lanes(self, panel: Any) -> None:
        for row, name in enumerate(self.lanes):
            times, levels = self._held([0.7 * value - row for value in self.values[name]])
            panel.axhspan(-row, 0.7 - row, color=GREY, alpha=0.06, linewidth=0)
            panel.step(times, levels, where="post", color=BLUE, linewidth=1.2)
            panel.fill_between(
                times, -row, levels, step="post", color=BLUE, alpha=0.35, linewidth=0
            )
        panel.set_yticks([0.3 - row for row in range(len(self.lanes))], self.lanes)
        panel.set_ylim(0.7 - max(len(self.lanes), 1), 1)
        panel.tick_params(axis="y", length=0)
