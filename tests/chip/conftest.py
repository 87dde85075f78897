import pytest

import plcc
from plcc.backend.firmware import link
from plcc.toolchain import open_project

CONFIGURATION = """
CONFIGURATION Cell
  VAR_GLOBAL {axes} END_VAR
  RESOURCE Cpu ON PLC
    TASK Cyclic(INTERVAL := T#{period}, PRIORITY := 1);
    PROGRAM Main WITH Cyclic : Logic;
  END_RESOURCE
END_CONFIGURATION
"""


@pytest.fixture
def source(tmp_path):
    """Writes an ST program and its machine.toml, and gives the program's path."""

    def write(variables, body, *, machine="", period="10ms", axes=(), functions=""):
        declared = "".join(f"{axis} : AXIS_REF; " for axis in axes)
        program = f"VAR {variables} END_VAR VAR_EXTERNAL {declared} END_VAR\n{body}"
        text = f"{functions}\nPROGRAM Logic {program}\nEND_PROGRAM"
        (tmp_path / "machine.toml").write_text(machine)
        (tmp_path / "main.st").write_text(text + CONFIGURATION.format(axes=declared, period=period))
        return tmp_path / "main.st"

    return write


@pytest.fixture
def on_arm(source):
    return lambda *parts, **options: plcc.load(source(*parts, **options), engine="arm")


@pytest.fixture
def build(source):
    def link_source(*parts, **options):
        project = open_project([source(*parts, **options)])
        return link(project.configured, project.machine)

    return link_source
