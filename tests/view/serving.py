"""A page that is served from a thread of the test's own process."""

from contextlib import contextmanager
from pathlib import Path
from threading import Thread

from plcc.runtime.plc import Plc
from plcc.toolchain import open_project
from plcc.view import serving

EXAMPLES = Path(__file__).parents[2] / "examples"
HOMING, RIG = EXAMPLES / "homing" / "ladder.xml", EXAMPLES / "rig" / "main.lad"


def simulated(path):
    """A PLC with probes, and its project."""
    project = open_project([path], probed=True)
    return Plc(project), project


@contextmanager
def served(plc, probed, steps=None):
    with serving(plc, probed) as page:
        thread = Thread(target=page.run, args=[steps])
        thread.start()
        try:
            yield page
        finally:
            page.closing.set()
            thread.join()
