"""The text of plcc timing's tables."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

from plcc.cli.summary import unbounded_loops

if TYPE_CHECKING:
    from plcc.runtime.profile import Profile, Tally
    from plcc.timing.budget import Budget


def tables(budget: Budget, profile: Profile, interpreted: Tally | None) -> str:
    program = budget.program
    rows = [("scan", profile.scan, budget.scan)]
    if interpreted:
        rows.append(("scan, interpreted", interpreted, math.inf))
    for name, interval_us, _ in program.tasks:
        label = f"task {name}, every {interval_us / 1000:g} ms"
        rows.append((label, profile.tasks[name], budget.tasks[name]))
    rows.append(("servo tick" if program.axes else "tick", profile.tick, budget.tick))
    for place in sorted(budget.places, key=lambda at: (at.file, at.pou, at.rung, at.line)):
        part = (
            f"rung {place.rung}" if place.rung else f"line {place.line}" if place.line else "entry"
        )
        rows.append((f"{place.pou}, {part}", profile.places[place], budget.places[place]))

    period = program.period_us * budget.mhz
    loads = f"{profile.busy.mean / period:.1%} mean, {profile.busy.most / period:.1%} worst"
    notes = [f"CPU load in {profile.scan.runs:,} simulated scans: {loads}"]
    if budget.estimated:
        notes.append("All figures are estimated: above 24 MHz the flash has wait states.")
    if budget.busy == math.inf:
        notes += (f"No constant limits {loop}." for loop in unbounded_loops(budget))
    return "\n".join([*_table(rows, budget.mhz), "", *notes])


def _table(rows: Sequence[tuple[str, Tally, float]], mhz: int) -> list[str]:
    def cells(tally: Tally, bound: float, unit: int, style: str) -> list[str]:
        seen = [f"{n / unit:{style}}" if tally.runs else "-" for n in (tally.mean, tally.most)]
        return [*seen, f"{bound / unit:{style}}" if bound < math.inf else "none"]

    table = [["", "mean cycles", "worst", "bound", "mean us", "worst", "bound"]]
    for label, tally, bound in rows:
        table.append([label, *cells(tally, bound, 1, ",.0f"), *cells(tally, bound, mhz, ",.2f")])
    first, *widths = (max(map(len, column)) for column in zip(*table, strict=True))
    return ["  ".join([label.ljust(first), *map(str.rjust, row, widths)]) for label, *row in table]
