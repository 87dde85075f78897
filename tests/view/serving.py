"""A page that is served from a thread of the test's own process."""

import time
from contextlib import contextmanager
from pathlib import Path
from threading import Thread

import plcc
from plcc.runtime.plc import Plc
from plcc.runtime.virtual_board import VirtualBoard
from plcc.toolchain import open_project
from plcc.view import serving
from plcc.view.messages import Watch
from plcc.view.server import Visitor
from tests.support import save

EXAMPLES = Path(__file__).parents[2] / "examples"
HOMING, RIG = EXAMPLES / "homing" / "ladder.xml", EXAMPLES / "rig" / "main.lad"
PATIENCE = 120  # s; only a test that fails waits so long

MOTOR = save(
    """
PROGRAM Main
VAR
    Start AT %IX0.0 : BOOL;
    Stop  AT %IX0.1 : BOOL;
    Motor AT %QX0.0 : BOOL;
    Warm  AT %QX0.1 : BOOL;
    Delay   : TON;
    Divisor : INT := 1;
    Share   : INT;
    Large   : BOOL;
END_VAR

|--| Start |--+--|/| Stop |--( Motor )
|             |
|--| Motor |--+

|              Delay
|             +-----+
|             | TON |
|--| Motor |--|IN  Q|--( Warm )
|       T#1h--|PT   |
|             +-----+

|   100 / Divisor--Share

|--| Share > 50 |--( Large )
END_PROGRAM
""",
    ".lad",
)


def eventually(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def simulated(path):
    """A PLC with probes, and its project."""
    project = open_project([path], probed=True)
    return Plc(project), project


def open_page(page, rungs, names=()):
    """Stands in for a browser that draws each frame at once."""

    def draw(frame):
        visitor.frames_drawn += 1

    visitor = Visitor(draw, watching=Watch(0, tuple(rungs), tuple(names)))
    page.server.visitors += (visitor,)
    return visitor


@contextmanager
def served(plc, probed, steps=None, speed=1):
    with serving(plc, probed) as page:
        thread = Thread(target=page.run, args=[steps, speed])
        thread.start()
        try:
            yield page
        finally:
            page.closing.set()
            thread.join()


@contextmanager
def on_a_board(path, steps=None):
    """A virtual board, and the page that reaches it over its serial port."""
    with (
        VirtualBoard(path) as board,
        plcc.connect(board.port, path) as plc,
        served(plc, open_project([path], probed=True), steps) as page,
    ):
        yield board, page
