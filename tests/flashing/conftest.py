import pytest
from click.testing import CliRunner

from plcc.cli import commands
from tests.chip.conftest import source

__all__ = ["source"]


@pytest.fixture
def command():
    """Runs plcc in this process, and gives what it printed. A PlccError comes through."""

    def run(*arguments):
        done = CliRunner().invoke(commands, list(map(str, arguments)), catch_exceptions=False)
        assert done.exit_code == 0, done.output
        return done.output

    return run
