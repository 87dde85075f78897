"""The examples of docs/testing.md."""

import re
import shlex

import pytest

from tests.testing.conftest import ROOT

MANUAL = (ROOT / "docs/testing.md").read_text()


def blocks(language):
    return re.findall(rf"^```{language}\n(.*?)^```", MANUAL, re.DOTALL | re.MULTILINE)


def patterns(text):
    """The example's line numbers may move."""
    return re.sub(r"(?<=:)\d+|(?<=line )\d+|\.\.\.", "*", text).splitlines()


def test_the_tests_pass_but_for_the_one_whose_report_is_shown(pytester, run, stage):
    pytester.makepyfile(test_stage="\n".join(blocks("python")))
    result = run()
    result.assert_outcomes(passed=3, failed=1)
    result.stdout.fnmatch_lines(patterns(blocks("text")[0]), consecutive=True)
    assert "ForwardButton" in (pytester.path / "jog.vcd").read_text()


def test_the_command_for_ci_passes_and_shows_the_coverage(pytester, run, stage):
    pytester.makepyfile(test_stage=blocks("python")[0])
    result = run(*shlex.split(blocks("sh")[0])[1:])
    result.assert_outcomes(passed=2)
    assert result.ret == pytest.ExitCode.OK
    result.stdout.fnmatch_lines(patterns(blocks("text")[1]))


def test_the_inputs_file_jogs_forward_and_then_back(pytester, command, stage):
    pytester.makefile(".csv", inputs=blocks("csv")[0])
    assert command(*shlex.split(blocks("sh")[1])[1:]) == 0
    header, *rows = (line.split(",") for line in (pytester.path / "trace.csv").read_text().split())
    positions = [float(row[header.index("Stage.Position")]) for row in rows]
    assert max(positions) > 15 and positions[-1] < 5
