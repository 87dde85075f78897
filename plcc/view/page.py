"""The loop that owns the PLC: it takes orders, runs scans, and sends each page its frames."""

from __future__ import annotations

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from queue import Empty
from threading import Event
from typing import TYPE_CHECKING, Any

from msgspec.json import encode

from plcc.diagnostics import Diagnostic, PlccError
from plcc.runtime.plc import Plc
from plcc.toolchain import Project
from plcc.view.axes import Axes
from plcc.view.desk import Desk
from plcc.view.ladder.book import Book
from plcc.view.ladder.live import LiveRung, Values
from plcc.view.ladder.marks import legible
from plcc.view.messages import MOST_SPEED, Control
from plcc.view.server import Server, Visitor
from plcc.view.stepper import Stepper
from plcc.view.variables import Variables, shown

if TYPE_CHECKING:
    from plcc.controllers.interface import Display

FRAME_SECONDS, BOARD_FRAME_SECONDS, DRIVEN_BOARD_FRAME_SECONDS = 1 / 50, 1 / 10, 1 / 4
SAMPLE_SECONDS = 0.01  # between the scope's points, at speeds up to 1
RETRY_SECONDS = 0.3  # while a board does not answer
FRAMES_UNDER_WAY = 3  # a page that draws slowly gets fewer frames, not older ones


class Page:
    def __init__(self, plc: Plc, probed: Project, listen: tuple[str, int]) -> None:
        self._plc, self._variables, self._axes = plc, Variables(plc.program), Axes(plc)
        self._book = Book(plc, probed, self._variables)
        self.desk = Desk(plc, self._variables, self._axes)
        self.server = Server(*listen, encode(self._describe()))
        self.url = self.server.url
        self.closing = Event()  # ends `run`, from any thread
        self.controller = Stepper()
        self._frame_due = 0.0

    @contextmanager
    def open(self) -> Iterator[Page]:
        with self.server.running():
            try:
                yield self
            finally:
                self.desk.leave()

    def run(self, steps: Iterator[Display] | None = None, speed: float = 1) -> None:
        """Until Ctrl-C. Each of a controller's `steps` scans the PLC, which runs on after them."""
        self.controller, self.desk.pace.speed = Stepper(steps), min(speed, MOST_SPEED)
        self.desk.pace.start_afresh()
        with suppress(KeyboardInterrupt):
            while not self.closing.is_set():
                self._take_orders()
                try:
                    self.desk.buttons.attend()
                    self._advance()
                    self._send_frames()
                except PlccError as silence:
                    self._send_all({"lost": _told(*silence.diagnostics)})
                    self.closing.wait(RETRY_SECONDS)
                self._lend_line()

    def _describe(self) -> dict[str, Any]:
        plc = self._plc
        file = next((place.file for _, place in plc.program.marks if place.file), "")
        return {
            "title": legible("/".join(Path(file).parts[-2:])),
            "board": plc.machine.board.name,
            "live": plc.live,
            "period_ms": plc.program.period_us / 1000,
            "variables": self._variables.describe_all(),
            "axes": self._axes.describe(),
            **self._book.describe(),
        }

    def _take_orders(self) -> None:
        """Waits for the first until a scan or a frame is due. A board is polled at its own pace."""
        desk, plc = self.desk, self._plc
        is_idle = desk.paused and not desk.steps_asked
        if plc.live:
            wait = 0 if self.controller.steps else SAMPLE_SECONDS
        else:
            wait = FRAME_SECONDS if is_idle or not plc.running else desk.pace.lead()
        wait = max(min(wait, self._frame_due - time.monotonic()), 0)
        with suppress(Empty):
            for turn in range(1 + self.server.orders.qsize()):
                visitor, order, given_at = self.server.orders.get(timeout=0 if turn else wait)
                try:
                    desk.obey(visitor, order, time.monotonic() - given_at)
                except PlccError as refusal:
                    _refuse(visitor, refusal)
                else:
                    if order == Control("restart"):
                        self.controller.unheeded = ()

    def _advance(self) -> None:
        desk, plc, steps = self.desk, self._plc, self.controller.steps
        if desk.steps_asked:
            desk.steps_asked -= 1
            count = 1
        elif plc.live:
            count = 0  # it scans by itself, and this only asks how far it is
        elif not desk.paused and not desk.pace.lead() and (plc.running or steps):
            count = plc.scans_in(SAMPLE_SECONDS * desk.pace.speed)
        else:
            return
        if steps and not plc.live:
            self.controller.step()
        else:
            self._scan(count)
        self._axes.sample()

    def _scan(self, count: int) -> None:
        try:
            self._plc.scan(count)
        except PlccError as failure:
            if self._plc.running:  # else each frame says why it has stopped
                for visitor in self.server.visitors:
                    _refuse(visitor, failure)

    def _lend_line(self) -> None:
        """Called after every few requests, so that a board's targets and heartbeat stay even."""
        if self._plc.live:
            self.controller.take_turn()

    def _send_frames(self) -> None:
        now, plc = time.monotonic(), self._plc
        if now < self._frame_due:
            return
        on_a_board = DRIVEN_BOARD_FRAME_SECONDS if self.controller.steps else BOARD_FRAME_SECONDS
        period = on_a_board if plc.live else FRAME_SECONDS
        self._frame_due = max(self._frame_due + period, now + period / 2)
        if not (visitors := self._ready()):
            return
        self._lend_line()
        common = self._common()
        self._lend_line()
        rungs = {v: self._book.rungs(v.watching.instance, v.watching.rungs) for v in visitors}
        names = {name for v in visitors for rung in rungs[v].values() for name in rung.names}
        values = plc.read(names.union(*(v.watching.names for v in visitors)))  # once for all
        for visitor in visitors:
            own = self._own(visitor, rungs[visitor], values, common["running"])
            self._send(visitor, common | own)

    def _common(self) -> dict[str, Any]:
        plc, desk, cell = self._plc, self.desk, self._variables.cell
        running = plc.running
        fault = None if running else plc.fault
        failures = [
            replace(each, cause=f"the controller's run ended: {each.cause}")
            for each in self.controller.unheeded
            if each != fault
        ]
        return {
            "time": plc.time,
            "scans": plc.scans,
            "running": running,
            "paused": desk.paused,
            "speed": desk.pace.speed,
            "problems": _told(*filter(None, (fault, *failures, *plc.notices))),
            "forces": {name: shown(cell(name), value) for name, value in desk.forces().items()},
            "pressed": list(desk.buttons.pressed),
            "axes": self._axes.states(),
        }

    def _own(
        self, visitor: Visitor, rungs: dict[int, LiveRung], values: Values, running: bool
    ) -> dict[str, Any]:
        watching, cell, display = visitor.watching, self._variables.cell, self.controller.display
        frame = {
            "instance": watching.instance,
            "rungs": self._book.states(rungs, values, running),
            "values": {name: shown(cell(name), values[name]) for name in watching.names},
            "samples": self._axes.samples_since(visitor.samples_sent),
        }
        visitor.samples_sent = self._axes.sample_count
        if display and display is not visitor.display_sent:
            visitor.display_sent, frame["display"] = display, self.controller.encode(display)
        return frame

    def _ready(self) -> list[Visitor]:
        visitors = self.server.visitors
        return [
            each for each in visitors if each.frames_sent - each.frames_drawn < FRAMES_UNDER_WAY
        ]

    def _send_all(self, frame: dict[str, Any]) -> None:
        for visitor in self._ready():
            self._send(visitor, frame)

    def _send(self, visitor: Visitor, frame: dict[str, Any]) -> None:
        visitor.frames_sent += 1
        visitor.send(encode(frame | {"replies": list(visitor.replies)}))
        visitor.replies.clear()


def _refuse(visitor: Visitor, refusal: PlccError) -> None:
    visitor.replies.append({"refused": _told(*refusal.diagnostics)})


def _told(*diagnostics: Diagnostic) -> list[dict[str, str]]:
    return [
        {"cause": legible(each.cause), "place": legible(str(each.place)), "remedy": each.remedy}
        for each in diagnostics
    ]
