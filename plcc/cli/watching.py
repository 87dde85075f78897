"""What plcc monitor shows: a board's state, forces, scan time and variables."""

from __future__ import annotations

import math
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from typing import Any

from rich.console import Console
from rich.live import Live
from rich.text import Text

from plcc.binary.symbols import Cell
from plcc.diagnostics import Diagnostic, PlccError
from plcc.il.types import Area
from plcc.link.online import Silent
from plcc.link.status import Status
from plcc.runtime.board import BoardPlc
from plcc.runtime.motion_errors import error_in_words
from plcc.runtime.plc import Plc
from plcc.toolchain import Project

REFRESH_SECONDS = 0.2
PREDICTED_SCANS = 100
FORCED, BAD, GOOD = "bold black on yellow", "bold red", "bold green"


class Watch:
    def __init__(self, plc: BoardPlc, project: Project, cells: list[Cell]) -> None:
        self._plc, self._project, self._cells = plc, project, cells
        self._program = plc.program

    def print_once(self) -> None:
        Console(soft_wrap=True).print(self._page(), highlight=False)

    def live(self) -> None:
        """Until Ctrl-C. No value stays on the screen once the board is silent."""
        with suppress(KeyboardInterrupt):
            _ = self._prediction  # first, as it may have to compile the simulator and say so
            with Live(console=Console(), auto_refresh=False) as screen:
                while True:
                    try:
                        page = self._page(screen.console.height)
                    except Silent as silence:
                        page = Text(f"NO ANSWER; still trying\n{silence}", BAD)
                    screen.update(page, refresh=True)
                    time.sleep(REFRESH_SECONDS)

    def as_data(self) -> dict[str, Any]:
        plc = self._plc
        return {
            "running": plc.running,
            "scans": plc.board.status().scans,
            "fault": _as_data(fault) if (fault := plc.fault) else None,
            "notices": list(map(_as_data, plc.notices)),
            "scan_cycles": plc.stats().get("scan_cycles"),
            "forces": _finite(plc.forces),
            "values": _finite(plc.read(cell.name for cell in self._cells)),
        }

    def warn_of_forces(self) -> None:
        with suppress(PlccError):
            if forces := self._plc.forces:
                print(
                    f"still forced: {', '.join(forces)}; --release-all ends that", file=sys.stderr
                )

    def _page(self, height: float = math.inf) -> Text:
        """The forces come before the variables, so that they are never scrolled out of sight."""
        forced = [self._program.cell(name) for name in self._plc.forces]
        head = Text("\n").join([*self._state(), *self._scan_time(), *self._forces(forced)])
        room = max(height - len(head.split()) - 3, 1)
        shown = self._cells[: int(min(room, len(self._cells)))]
        hidden = len(self._cells) - len(shown)
        rest = [Text(f"and {hidden} more; name those to watch")] * bool(hidden)
        return Text("\n").join([head, Text(), *self._variables(shown, forced), *rest])

    def _state(self) -> Iterator[Text]:
        plc = self._plc
        status, fault = plc.board.status(), plc.fault
        state = (
            "FAULT" if fault else "PAUSED" if status.paused else "RUN" if status.running else "STOP"
        )
        line = Text.assemble("state    ", (state, GOOD if state == "RUN" else BAD))
        yield line.append(f" at scan {status.scans:,}{', RETAIN not yet saved' * status.unsaved}")
        yield from (Text(str(each), BAD) for each in [fault, *plc.notices] if each)
        for name, number in plc.read(f"{axis}.ErrorID" for axis in self._program.axes).items():
            if number:
                yield Text(f"axis     {name} is {error_in_words(number)}", BAD)

    def _scan_time(self) -> Iterator[Text]:
        yield Text(f"scan     measured   {self._cycles(self._plc.board.status())}")
        yield Text(f"         predicted  {self._cycles(self._prediction)}")

    @cached_property
    def _prediction(self) -> Status:
        """The same firmware's own count on the simulated chip, with the board's inputs."""
        program, twin = self._program, Plc(self._project, "arm")
        inputs = [c.name for c in program.located.values() if c.offset < program.bases[Area.OUTPUT]]
        levels = self._plc.read(inputs)
        with suppress(PlccError):  # the figures up to a fault still hold
            twin.update(levels)
            twin.scan(PREDICTED_SCANS)
        return twin.arm.status

    def _cycles(self, status: Status) -> str:
        if not (most := status.most_cycles):
            return "no whole scan"
        mean, most_us = (
            status.total_cycles / max(status.scans, 1),
            most / self._plc.machine.clock_hz * 1e6,
        )
        return f"{mean:,.0f} cycles mean, {most:,} worst ({most_us:,.1f} us)"

    def _forces(self, forced: list[Cell]) -> Iterator[Text]:
        for cell in forced:
            yield Text(f"FORCED   {cell.name} = {cell.show(bytes(self._plc.board.copy))}", FORCED)

    def _variables(self, cells: list[Cell], forced: list[Cell]) -> Iterator[Text]:
        self._plc.read(cell.name for cell in cells)
        memory, offsets = bytes(self._plc.board.copy), {cell.offset for cell in forced}
        width = max((len(cell.name) for cell in cells), default=0)
        for cell in cells:
            line = f"{cell.name:<{width}} = {cell.show(memory)}"
            yield Text(f"{line}  FORCED", FORCED) if cell.offset in offsets else Text(line)


def _as_data(diagnostic: Diagnostic) -> dict[str, Any]:
    return {"code": diagnostic.code.name, "cause": diagnostic.cause, **diagnostic.place._asdict()}


def _finite(values: dict[str, Any]) -> dict[str, Any]:
    """JSON has no NaN or infinity, so they become text."""
    return {
        name: str(value) if isinstance(value, float) and not math.isfinite(value) else value
        for name, value in values.items()
    }
