"""The text of a build's summary, and of plcc timing's tables."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from plcc.runtime.profile import Profile, Tally
    from plcc.timing.budget import Budget


def summary(budget: Budget) -> str:
    from plcc.backend.firmware.store import Store

    program, machine, firmware = budget.program, budget.machine, budget.firmware
    board, estimated = machine.board, ", estimated" * budget.estimated
    how = " (interpreted)" * budget.interpreted
    lines = [
        f"program  {len(program.words):,} words{how}, {program.dialect} dialect, "
        f"a scan every {program.period_us / 1000:g} ms",
        f"board    {board.name} at {budget.mhz} MHz",
        f"flash    {firmware.flash_bytes:,} of {board.flash_kib * 1024:,} bytes",
        f"RAM      {firmware.ram_bytes:,} of {board.ram_kib * 1024:,} bytes, "
        f"with at most {firmware.stack_bytes:,} of stack",
    ]
    if budget.scan < math.inf:
        lines.append(f"scan     at most {budget.show(budget.scan)}{estimated}")
    else:
        lines.append(f"scan     has no bound: {_why_unbounded(budget)}")
    if program.axes:
        known = f"at most {budget.show(budget.tick)} each ms{estimated}"
        lines.append(f"servo    {known if budget.tick < math.inf else 'has no bound'}")
    if budget.busy < math.inf:
        lines.append(f"load     at most {budget.busy / budget.period:.1%}{estimated}")
    if program.axes:
        lines.append(f"axes     {', '.join(program.axes)}")
    if program.retained:
        store = Store(program, board)
        lines.append(
            f"retain   {store.value_bytes:,} bytes; {store.burst - store.reserve} changes in a row "
            f"are saved at once, and then one every {store.interval_ms / 1000:,.0f} s"
        )
    if wired := machine.wired(program) | machine.analog(program):
        lines.append(f"pins     {', '.join(f'{address}={pin}' for address, pin in wired.items())}")
    if unwired := machine.unwired(program):
        lines.append(f"no pin   {', '.join(unwired)} (in the process image only)")
    return "\n".join(lines)


def _why_unbounded(budget: Budget) -> str:
    if budget.interpreted:
        return "it is interpreted; plcc timing --interpreted measures it"
    first, *others = _unbounded_loops(budget)
    return f"no constant limits {first}{f' (and {len(others)} more)' * bool(others)}"


def _unbounded_loops(budget: Budget) -> list[str]:
    """A loop in the library is told by the user's code that leads to it."""
    own = [at for at in budget.unbounded if at.file]
    loops = [f"the loop at {at}" for at in own]
    if library := ", ".join(at.pou for at in budget.unbounded if not at.file):
        callers = [] if own else [at for at, most in budget.places.items() if most == math.inf]
        loops += [f"the library's loops that run for {at}" for at in callers]
        loops += [f"the library's loops in {library}"] * (not callers)
    return loops or ["a call through a pointer"]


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
        notes += (f"No constant limits {loop}." for loop in _unbounded_loops(budget))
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
