import shutil
import sys
from pathlib import Path

import pytest

from tests.support import Ladder

ROOT = Path(__file__).parents[2]
HOME = str(Path.home())


@pytest.fixture
def run(pytester, monkeypatch):
    """Runs pytest in a process of its own, in pytester's folder, with the usual caches."""
    monkeypatch.setenv("HOME", HOME)
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    return lambda *options: pytester.runpytest_subprocess("-p", "plcc.testing.plugin", *options)


@pytest.fixture
def command(pytester, run):
    """Likewise plcc. pytester would unload what it imported here, and numpy loads only once."""
    return lambda *arguments: pytester.run(sys.executable, "-m", "plcc", *arguments).ret


@pytest.fixture
def motor(pytester):
    """A seal-in rung and a lamp, in motor.xml."""
    ladder = Ladder("Start AT %IX0.0 : BOOL; Stop AT %IX0.1 : BOOL; Motor, Lamp : BOOL")
    either = ladder.contact("Start", ladder.rail), ladder.contact("Motor", ladder.rail)
    ladder.coil("Motor", ladder.contact("Stop", *either, negated=True))
    ladder.coil("Lamp", ladder.contact("Motor", ladder.rail))
    return pytester.makefile(".xml", motor=ladder.xml())


@pytest.fixture
def stage(pytester):
    """The homing example, without its tests."""
    ignore = shutil.ignore_patterns("*.py", "__pycache__", "*.lad")
    shutil.copytree(ROOT / "examples/homing", pytester.path, ignore=ignore, dirs_exist_ok=True)
