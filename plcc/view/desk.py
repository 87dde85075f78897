"""Carries out what the pages ask of the PLC."""

from __future__ import annotations

from contextlib import suppress
from typing import Any, assert_never

from plcc.diagnostics import Code, Place, PlccError, error
from plcc.il.types import BOOL
from plcc.runtime.pace import Pace
from plcc.runtime.plc import Plc
from plcc.view import messages as m
from plcc.view.axes import Axes
from plcc.view.buttons import Buttons
from plcc.view.server import Visitor
from plcc.view.variables import Variables, typed_value

LONGEST_WAIT = 2.0  # s; of an order that could set a board's machine going


class Desk:
    def __init__(self, plc: Plc, variables: Variables, axes: Axes) -> None:
        self.plc, self._variables, self._axes = plc, variables, axes
        self.pace, self.buttons = Pace(plc), Buttons(plc)
        self.paused = False
        self.steps_asked = 0
        self._forced: set[str] = set()  # from here, and not by another tool

    def obey(self, visitor: Visitor, order: m.Order, waited: float) -> None:
        plc, cell = self.plc, self._variables.cell
        if plc.live and waited > LONGEST_WAIT and not _keeps(order):
            cause = f"an order was dropped, since it had waited {waited:.0f} s for the board"
            raise error(Code.PORT, Place(), cause, "give it again once the board answers")
        match order:
            case m.Watch(instance, rungs, names):
                visitor.watching = m.Watch(instance, rungs, tuple(cell(n).name for n in names))
            case m.Find(name):
                locked = {"locked": plc.program.belongs_to_library(cell(name).name)}
                visitor.replies.append({"found": self._variables.describe(cell(name)) | locked})
            case m.Press(name, down):
                self._press(visitor, cell(name).name, down)
            case m.Write(name, text, force):
                self._write(cell(name).name, typed_value(cell(name), text), force)
            case m.Release(name):
                self.buttons.release_all()
                plc.release(name)
            case m.Control():
                self._control(order)
            case m.Speed(factor):
                self.pace.speed = factor
                self.pace.start_afresh()
            case m.Inject(axis, fault, present):
                (plc.axis(axis).inject if present else plc.axis(axis).repair)(fault)
            case m.Bridge(axis, held):
                plc.axis(axis).hold_release(held)
                (self._axes.bridged.add if held else self._axes.bridged.discard)(axis)
            case _:
                assert_never(order)

    def forces(self) -> dict[str, Any]:
        """A button that is held is not counted."""
        forces = {self._variables.cell(name).name: v for name, v in self.plc.forces.items()}
        for name, press in self.buttons.pressed.items():
            if name in forces and press.forced is None:
                del forces[name]
        return forces

    def leave(self) -> None:
        """Undoes what was forced from here. A board that is cut off lets go of buttons itself."""
        with suppress(PlccError):
            self.buttons.release_all()
            for name in self._forced:
                self.plc.release(name)

    def _press(self, visitor: Visitor, name: str, down: bool) -> None:
        if self._variables.cell(name).type is not BOOL:
            raise error(Code.TYPE, Place(), f"{name} is no BOOL to press", "set or force it")
        if not down:
            self.buttons.let_go(name)
        elif not visitor.gone:
            self.buttons.press(visitor, name, self.forces().get(name))

    def _write(self, name: str, value: object, force: bool) -> None:
        self.buttons.release_all()
        if force:
            self._forced.add(name)  # first: a board may take the force though its answer is lost
            self.plc.force(name, value)
        elif name in self.forces():
            raise error(Code.READ_ONLY, Place(), f"{name} is forced", "release it first")
        elif name.partition(".")[0] in self.plc.program.axes:
            cause = f"{name} is part of an axis, which only motion blocks may change"
            raise error(Code.READ_ONLY, Place(), cause, "set a variable that decides it")
        else:
            self.plc[name] = value

    def _control(self, order: m.Control) -> None:
        plc = self.plc
        match order.action:
            case "run":
                plc.resume()
                self.paused = False
            case "pause" | "scan":
                if not self.paused:
                    plc.pause()
                self.paused = True
                self.steps_asked += order.action == "scan"
            case "stop":
                plc.stop()
            case "restart":
                self.buttons.release_all()
                plc.restart()
        self._axes.sample()  # a stop moves them
        self.pace.start_afresh()


def _keeps(order: m.Order) -> bool:
    """Whether it is still wanted when a lost line comes back, and someone may be in the machine."""
    match order:
        case m.Watch() | m.Find() | m.Press(down=False) | m.Control("stop"):
            return True
    return False
