"""One run of a controller: engage the rig, home it, follow the decisions, and let go."""

from __future__ import annotations

import math
from collections.abc import Callable, Generator, Iterator
from contextlib import closing, suppress
from dataclasses import replace
from typing import TYPE_CHECKING

from plcc.controllers.host import Host
from plcc.controllers.interface import Controller, Display, Rig
from plcc.controllers.worker import Worker
from plcc.diagnostics import Code, Place, PlccError, error

if TYPE_CHECKING:
    from plcc.runtime.plc import Plc

PATIENCE, LONGEST_WAIT = 2.0, 1e6
# The most that each stage may take, in the PLC's seconds.
HEARING, HOMING, TRAVEL, BRAKING = 1, 300, 60, 5


def drive(
    plc: Plc,
    controller: Controller,
    seconds: float = math.inf,
    patience: float | None = None,
    *,
    watch: Callable[[Rig], object] = lambda rig: None,
    last_resort: bool = False,
) -> Generator[Display, None, None]:
    """Each item takes one scan, and is what to show after it. Nothing here waits for a clock.

    It ends when the controller is done, or has run for `seconds`. If the controller raises, or
    takes over `patience` seconds for a step, or the PLC lets go of the host, this brings the rig
    to rest and then raises PlccError. `watch` is told of every scan, from before homing.
    """
    patience = min(patience or float(getattr(controller, "patience", PATIENCE)), LONGEST_WAIT)
    with closing(Worker(controller, patience, last_resort)) as worker:
        run = _Run(Host(plc, watch), worker)
        try:
            yield from run.engage()
            yield from run.follow(seconds)
        except PlccError:
            with suppress(PlccError):  # without a link, the lost heartbeat stops the rig
                yield from run.let_go("stopping")
            raise
        except BaseException:  # Ctrl-C, or a caller that has seen enough
            with suppress(PlccError):
                plc.update({"Engage": False})
            raise
        yield from run.let_go("done")


class _Run:
    def __init__(self, host: Host, worker: Worker) -> None:
        self.host, self.worker = host, worker
        self.display = Display()

    def engage(self) -> Iterator[Display]:
        host = self.host
        for level in (False, True):  # the PLC wants an edge, and an earlier host may have died
            host.send(Engage=level)
            yield from self._until(lambda: host.was_heard, HEARING, "answer", host.scan)
        self.display = Display("homing")
        yield from self._until(lambda: host.status["Following"], HOMING, "home", self._exchange)
        self.display = Display("going to the centre")
        yield from self._arrive()

    def follow(self, seconds: float) -> Iterator[Display]:
        host, start, done = self.host, self.host.time, False
        self.display = Display("following")
        while not done:
            rig = host.rig(start)
            self.worker.ask(rig)
            while not (decision := self.worker.answer()):
                if host.plc.live:  # a simulator's time stands still while the controller thinks
                    self._exchange()
                    yield self.display  # so that the page's Stop button works meanwhile
            host.target, done = decision.target or host.target, decision.done or rig.time >= seconds
            self.display = decision.display or self.display
            self._exchange()
            yield self.display
        yield from self._arrive()

    def let_go(self, status: str) -> Iterator[Display]:
        host = self.host
        self.display = replace(self.display, status=status)
        host.plc.update({"Engage": False})
        yield from self._until(
            lambda: not (host.status["Engaged"] or host.status["Moving"]),
            BRAKING,
            "come to rest",
            host.scan,
        )

    def _arrive(self) -> Iterator[Display]:
        host = self.host
        yield from self._until(
            lambda: host.rig().is_at(host.target) and not host.status["Moving"],
            TRAVEL,
            "reach its target",
            self._exchange,
        )

    def _exchange(self) -> None:
        self.host.send()
        self.host.scan()
        if not self.host.status["Engaged"]:
            raise self.host.why_let_go()

    def _until(
        self, reached: Callable[[], bool], seconds: float, what: str, scan: Callable[[], None]
    ) -> Iterator[Display]:
        deadline = self.host.time + seconds
        while self.host.time < deadline:
            scan()
            yield self.display
            if reached():
                return
        cause = f"the rig did not {what} within {seconds:g} s"
        raise error(Code.RIG, Place(), cause, "watch its rungs with plcc view")
