"""Contact, coil and rung coverage."""

import pytest

from tests.support import Ladder

STARTS = """
def test_starts(plc):
    plc.scan()
    plc["Start"] = True
    plc.scan(2)
"""
STOPS = """
def test_stops(plc):
    plc["Stop"] = True
    plc.scan()
"""


def test_what_was_missed_is_named_and_fails_the_run(pytester, run, motor):
    pytester.makepyfile(STOPS)
    result = run("--plc-cov-fail-under=50.1")
    result.assert_outcomes(passed=1)
    assert result.ret == pytest.ExitCode.TESTS_FAILED
    result.stdout.fnmatch_lines(
        [
            "motor.xml, POU Main: 50% (contacts 4/8, coils 2/4, rungs 2/4)",
            "  rung 1: never powered",
            "  rung 1: contact Start never closed (line 4)",
            "  rung 1: contact Motor never closed (line 5)",
            "  rung 1: negated contact Stop never closed (line 6)",
            "  rung 1: coil Motor never on (line 7)",
            "  rung 2: never powered",
            "  rung 2: contact Motor never closed (line 8)",
            "  rung 2: coil Lamp never on (line 9)",
            "Total: 50% (contacts 4/8, coils 2/4, rungs 2/4)",
            "FAILED: ladder coverage is under 50.1%",
        ],
        consecutive=True,
    )


@pytest.mark.parametrize("options", [["--plc-engine=arm"], ["-p", "xdist.plugin", "-n2"]])
def test_tests_add_up_on_the_chip_and_across_workers(pytester, run, motor, options):
    pytester.makepyfile(STARTS + STOPS)
    result = run("--plc-cov-fail-under=100", *options)
    assert result.ret == pytest.ExitCode.OK
    result.stdout.fnmatch_lines(["Total: 100% (contacts 8/8, coils 4/4, rungs 4/4)"])


def test_instances_add_up_and_skipped_rungs_and_unused_blocks_never_run(pytester, run):
    gate = Ladder("", "Gate", "functionBlock", inputVars="In : BOOL", outputVars="Out : BOOL")
    gate.coil("Out", gate.contact("In", gate.rail))
    spare = Ladder("A : BOOL", "Spare", "functionBlock")
    spare.coil("A", spare.rail)
    main = Ladder("High, Low : Gate; A : BOOL")
    main.block("Gate", {"In": main.rail}, "Out", "High")
    main.block("Gate", {"In": "FALSE"}, "Out", "Low")
    main.wired("return", main.rail)
    main.coil("A", main.contact("A", main.rail))
    pytester.makefile(".xml", gates=main.xml(gate, spare))
    pytester.makepyfile("def test_runs(plc): plc.scan()")
    run("--plc-cov").stdout.fnmatch_lines(
        [
            "gates.xml, POU Gate: 100% (contacts 2/2, coils 2/2, rungs 2/2)",
            "gates.xml, POU Main: *",
            "  rung 4: never run (line *)",
            "gates.xml, POU Spare: 0% (contacts 0/0, coils 0/1, rungs 0/2)",
            "  rung 1: never run (line *)",
        ],
        consecutive=True,
    )


def test_a_test_that_cannot_be_replayed_counts_for_nothing(pytester, run, motor):
    pytester.makepyfile(
        """
        def test_behind_its_back(plc):
            plc.engine.write(plc.program.cell("Start"), b"\\1")
            plc.scan()
        """
    )
    run("--plc-cov").stdout.fnmatch_lines(["Left out*test_behind_its_back*", "Total: 0% *"])


def test_a_run_that_measures_nothing_does_not_meet_a_threshold(pytester, run):
    pytester.makepyfile("def test_nothing(): pass")
    result = run("--plc-cov-fail-under=1")
    assert result.ret == pytest.ExitCode.TESTS_FAILED
    result.stdout.fnmatch_lines(["No test loaded the source of a ladder diagram."])
