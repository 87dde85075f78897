"""Push buttons. One is held only for as long as its page keeps saying that it is there."""

from __future__ import annotations

import time
from dataclasses import dataclass

from plcc.runtime.plc import Plc
from plcc.view.server import Visitor
from plcc.view.variables import scans_per_round

MOST_SILENCE = 0.5  # s


@dataclass
class _Press:
    visitor: Visitor
    forced: bool | None  # what the input was forced to before
    down: bool = False
    seen_at: int = 0  # the scan by which every task has seen it


class Buttons:
    """A press turns an input to its other level, so a normally closed one opens."""

    def __init__(self, plc: Plc) -> None:
        self._plc = plc
        self.pressed: dict[str, _Press] = {}

    def press(self, visitor: Visitor, name: str, forced: bool | None) -> None:
        plc, earlier = self._plc, self.pressed.get(name)
        # Noted first, and as over: a board may take the press though its answer is lost.
        press = self.pressed[name] = _Press(visitor, earlier.forced if earlier else forced)
        if not earlier:
            plc.press(name, not plc[name])
        plc.scan(0)  # a board has gone on since it was last asked
        press.down, press.seen_at = True, plc.scans + scans_per_round(plc.program) + plc.live

    def let_go(self, name: str) -> None:
        """The release waits until the program has seen even the shortest click."""
        if name in self.pressed:
            self.pressed[name].down = False

    def attend(self) -> None:
        for name, press in list(self.pressed.items()):
            is_silent = time.monotonic() - press.visitor.heard_at > MOST_SILENCE
            is_over = not press.down and self._plc.scans >= press.seen_at
            if is_over or is_silent or press.visitor.gone:
                self._release(name)

    def release_all(self) -> None:
        for name in list(self.pressed):
            self._release(name)

    def _release(self, name: str) -> None:
        """It is forgotten only once that has worked, so a lost frame is tried again."""
        forced = self.pressed[name].forced
        if forced is None or not self._plc.running:
            self._plc.release(name)
        else:
            self._plc.force(name, forced)
        del self.pressed[name]
