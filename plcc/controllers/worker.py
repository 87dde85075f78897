"""Runs a controller's steps in a thread of their own, so that one that hangs can be left behind."""

from __future__ import annotations

import faulthandler
import sys
import threading
import time
import traceback
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from queue import Empty, SimpleQueue
from types import FrameType

from plcc.controllers.interface import Controller, Decision, Display, Pose, Rig
from plcc.diagnostics import Code, Place, PlccError, error

WAITING_BEAT = 0.1  # s between heartbeats while a step runs
LAST_RESORT = 5  # s beyond the patience


class Worker:
    """With `last_resort`, a step that holds up the whole interpreter ends the process."""

    def __init__(self, controller: Controller, patience: float, last_resort: bool) -> None:
        self._controller, self._patience, self._last_resort = controller, patience, last_resort
        self._asked = SimpleQueue[Rig | None]()
        self._answers = SimpleQueue[object]()
        self._busy, self._deadline = False, 0.0
        self._thread = threading.Thread(target=self._serve, name="controller", daemon=True)
        self._thread.start()

    def ask(self, rig: Rig) -> None:
        if self._last_resort:
            faulthandler.dump_traceback_later(self._patience + LAST_RESORT, file=2, exit=True)
        self._deadline = time.monotonic() + self._patience
        self._asked.put(rig)

    def answer(self) -> Decision | None:
        """None if the step is still under way when a heartbeat is due."""
        try:
            answer = self._answers.get(timeout=min(WAITING_BEAT, self._patience))
        except Empty:
            if time.monotonic() > self._deadline:
                raise self._hang() from None
            return None
        with blaming(type(self._controller)):
            if isinstance(answer, BaseException):
                raise answer
            return _checked(answer, type(self._controller))

    def close(self) -> None:
        """The thread closes the controller, if its step ever returns."""
        self._asked.put(None)
        self._stand_down()
        self._thread.join(WAITING_BEAT if self._busy else self._patience)

    def _stand_down(self) -> None:
        if self._last_resort:
            faulthandler.cancel_dump_traceback_later()

    def _hang(self) -> PlccError:
        kind = type(self._controller)
        frame = sys._current_frames().get(self._thread.ident or 0)
        place = _innermost(kind, reversed(list(traceback.walk_stack(frame))) if frame else ())
        cause = f"{kind.__name__} did not answer within {self._patience:g} s"
        remedy = "do slow work in its constructor, or allow more with --patience"
        return error(Code.CONTROLLER, place, cause, remedy)

    def _serve(self) -> None:
        while rig := self._asked.get():
            self._busy = True
            try:
                answer: object = self._controller.step(rig)
            except BaseException as raised:  # sys.exit too
                answer = raised
            self._busy = False
            self._stand_down()
            self._answers.put(answer)
        if close := getattr(self._controller, "close", None):
            close()


@contextmanager
def blaming(kind: type | None) -> Iterator[None]:
    """Turns what a controller's own code raises into a diagnostic at its line."""
    try:
        yield
    except (PlccError, KeyboardInterrupt):
        raise
    except BaseException as raised:
        place = _innermost(kind, traceback.walk_tb(raised.__traceback__))
        if isinstance(raised, SyntaxError):
            place = Place(raised.filename or "", raised.lineno or 0)
        said = ": ".join(filter(None, (type(raised).__name__, str(raised))))
        cause = f"{kind.__name__ if kind else 'loading the controller'} raised {said}"
        remedy = "correct the controller, or what it was given"
        raise error(Code.CONTROLLER, place, cause, remedy) from raised


def _innermost(kind: type | None, stack: Iterable[tuple[FrameType, int]]) -> Place:
    """The deepest line in the controller's module, which says more than one in a library."""
    frames = [each for each in stack if not each[0].f_code.co_filename.startswith("<frozen")]
    own = [each for each in frames if kind and each[0].f_globals.get("__name__") == kind.__module__]
    places = [Place(frame.f_code.co_filename, line) for frame, line in own or frames]
    return places[-1] if places else Place()


def _checked(answer: object, kind: type) -> Decision:
    match answer:
        case Decision(target=Pose() | None, display=Display(status=str()) | None):
            return replace(answer, done=bool(answer.done))
    cause = f"{kind.__name__}.step returned {answer!r:.200}"
    remedy = "return a Decision, with a Pose as its target and a Display of text as its display"
    raise error(Code.CONTROLLER, Place(), cause, remedy)
