"""The text of a build's summary."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

if TYPE_CHECKING:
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
        in_a_row, seconds = store.pace
        lines.append(
            f"retain   {store.value_bytes:,} bytes; a changed DINT is saved {in_a_row} times in a "
            f"row, and then every {seconds:,.0f} s"
        )
    if wired := machine.wired(program) | machine.analog(program):
        lines.append(f"pins     {', '.join(f'{address}={pin}' for address, pin in wired.items())}")
    if unwired := machine.unwired(program):
        lines.append(f"no pin   {', '.join(unwired)} (in the process image only)")
    return "\n".join(lines)


def _why_unbounded(budget: Budget) -> str:
    if budget.interpreted:
        return "it is interpreted; plcc timing --interpreted measures it"
    first, *others = unbounded_loops(budget)
    return f"no constant limit on {first}{f' (and {len(others)} more)' * bool(others)}"


def unbounded_loops(budget: Budget) -> list[str]:
    """A loop in the library is told by the user's code that leads to it."""
    own = [at for at in budget.unbounded if at.file]
    loops = [f"the loop at {at}" for at in own]
    if library := ", ".join(at.pou for at in budget.unbounded if not at.file):
        callers = [] if own else [at for at, most in budget.places.items() if most == math.inf]
        loops += [f"the library's loops that run for {at}" for at in callers]
        loops += [f"the library's loops in {library}"] * (not callers)
    return loops or ["a call through a pointer"]
