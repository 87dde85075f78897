"""The plc fixture, as a user's pytest run meets it."""

import pytest

NUMBERED = "PROGRAM Main VAR N : INT := {}; END_VAR N := N; END_PROGRAM"


def expects(number, marker=""):
    return f"import pytest\n{marker}\ndef test_number(plc): assert plc['N'] == {number}"


def test_a_run_with_no_plc_loads_nothing_of_the_toolchain(pytester, run):
    pytester.makepyfile(
        """
        import sys

        def test_light():
            heavy = ("plcc", "simulator", "numba", "numpy", "llvmlite", "matplotlib")
            loaded = {name for name in sys.modules if name.startswith(heavy)}
            assert loaded == {"plcc", "plcc.diagnostics", "plcc.testing", "plcc.testing.plugin"}
        """
    )
    run().assert_outcomes(passed=1)


def test_each_test_starts_from_power_up_of_one_build_and_needs_no_numba(pytester, run, motor):
    pytester.makefile(".xml", junit="<testsuites/>")
    pytester.makepyfile(
        """
        import sys
        import pytest

        programs = []

        @pytest.mark.parametrize("turn", range(3))
        def test_starts(plc, turn):
            assert plc.time == 0 and not plc["Start"] and not plc["Motor"]
            plc["Start"] = True
            plc.run_until(lambda: plc["Lamp"])
            programs.append(plc.program)
            assert plc.program is programs[0] and "numba" not in sys.modules
        """
    )
    run().assert_outcomes(passed=3)


def test_among_several_programs_a_test_takes_its_namesake_or_is_told_to_choose(pytester, run):
    pytester.makefile(".st", one=NUMBERED.format(1), two=NUMBERED.format(2))
    pytester.makepyfile(test_two=expects(2), test_other=expects(1))
    pytester.mkdir("empty").joinpath("test_none.py").write_text(expects(1))
    result = run()
    result.assert_outcomes(passed=1, errors=2)
    result.stdout.fnmatch_lines(
        ["*no PLC program beside*", "*any of one.st, two.st", "*fix: name*"]
    )


def test_a_marker_beats_the_option_which_beats_the_setting(pytester, run):
    pytester.makefile(".st", **{f"p{n}": NUMBERED.format(n) for n in (1, 2, 3)})
    pytester.makeini("[pytest]\nplc_program = p1.st")
    marked = expects(3, "@pytest.mark.plc('p3.st')")
    pytester.makepyfile(test_set=expects(1), test_option=expects(2), test_marked=marked)
    run("test_set.py", "test_marked.py").assert_outcomes(passed=2)
    run("test_option.py", "test_marked.py", "--plc-program=p2.st").assert_outcomes(passed=2)


def test_mistakes_in_a_program_or_a_marker_are_told_without_a_traceback(pytester, run):
    pytester.makefile(".st", bad="PROGRAM Main N := 1; END_PROGRAM")
    pytester.makepyfile(
        test_a=expects(1),
        test_b=expects(1, "@pytest.mark.plc('gone.st')"),
        test_c=expects(1, "@pytest.mark.plc(engine='arm')"),
    )
    result = run()
    result.assert_outcomes(errors=3)
    result.stdout.fnmatch_lines(["*N is not declared", "*cannot read*", "*did you mean engines?"])
    result.stdout.no_fnmatch_line("*plugin.py*")


def test_load_plc_sees_a_file_that_has_changed(pytester, run):
    pytester.makepyfile(
        f"""
        def test_rewritten(load_plc, tmp_path):
            for number in (1, 2):
                (tmp_path / "p.st").write_text({NUMBERED!r}.format(number))
                assert load_plc(tmp_path / "p.st")["N"] == number
        """
    )
    run().assert_outcomes(passed=1)


ENGINE_TESTS = """
    import pytest

    def test_any(plc, plc_engine):
        plc.scan()
        assert bool(plc.stats()) == (plc_engine == "arm")

    @pytest.mark.plc(engines=["arm"])
    def test_cycles(plc):
        plc.scan()
        assert plc.stats()["scan_cycles"]["max"] > 0
"""


@pytest.mark.parametrize(
    ("options", "outcomes"),
    [
        ([], ["any?fast? PASSED", "cycles?arm? PASSED"]),
        (
            ["--plc-engine=arm,fast"],
            ["any?arm? PASSED", "any?fast? PASSED", "cycles?arm? PASSED", "cycles?fast? SKIPPED"],
        ),
    ],
)
def test_tests_run_on_the_chosen_engines_that_they_allow(pytester, run, motor, options, outcomes):
    pytester.makepyfile(ENGINE_TESTS)
    result = run("-v", *options)
    result.stdout.fnmatch_lines([f"*::test_{outcome}*" for outcome in outcomes])
    assert sum(result.parseoutcomes().values()) == len(outcomes)


def test_an_unknown_engine_is_a_usage_error(run):
    result = run("--plc-engine=amr")
    assert result.ret == pytest.ExitCode.USAGE_ERROR
    result.stderr.fnmatch_lines(["*no engine 'amr'*arm*"])


def test_touching_a_stop_fails_a_test_unless_it_is_expected(pytester, run, stage):
    pytester.makepyfile(
        """
        import pytest

        def crash(plc):
            x = plc.axis("X")
            x.place(5.0)
            x.inject("limit1_negative_bridged")
            x.inject("limit2_negative_bridged")
            plc["%IX0.2"] = True
            plc.run(2)

        @pytest.fixture
        def crash_afterwards(plc):
            yield
            crash(plc)

        def test_unexpected(plc): crash(plc)

        def test_in_teardown(crash_afterwards): pass

        @pytest.mark.plc(impact=True)
        def test_expected(plc): crash(plc)

        @pytest.mark.plc(impact=True)
        def test_expected_in_vain(plc): plc.run(1)
        """
    )
    result = run("-v")
    result.assert_outcomes(passed=2, failed=2, errors=1)
    outcomes = ["unexpected?fast? FAILED", "teardown?fast? ERROR", "test_expected?fast? PASSED"]
    result.stdout.fnmatch_lines([f"*{each}*" for each in outcomes])
    result.stdout.fnmatch_lines(["axis X hit a mechanical stop at * mm/s", "*no axis touched*"])


def test_a_timeout_on_the_chip_shows_the_rung_the_axis_and_a_plot(pytester, run, stage):
    pytester.makepyfile(
        test_stage="""
        def test_homes(plc):
            plc.axis("X").place(290.0)
            plc["%IX0.0"] = True
            plc.run(0.1)
            plc.axis("X").inject("home_cut")
            plc.run_until(lambda: plc["Homed"], timeout=8)
        """
    )
    result = run("--plc-engine=arm", "--junit-xml=junit.xml")
    result.stdout.fnmatch_lines(
        [
            "*- ladder.xml on arm, at 8.1 s -*",
            "Homed is FALSE",
            "  Main rung 7 (ladder.xml:*): coil Homed never had power",
            "    blocked by contact X.Homed, which read FALSE (never closed)",
            "      Main rung 5 (ladder.xml:*): block HomeX (MC_Home) ran*",
            "Axis X is in ErrorStop, not homed, drive on",
            "  error 16#0501, home switch not found*",
            "  the controller sees limit 1 negative tripped",
            "  injected faults: home_cut",
            "Plot: */plc-failures/test_stage.test_homes.arm.png",
        ]
    )
    plot = pytester.path / "plc-failures/test_stage.test_homes.arm.png"
    assert plot.read_bytes().startswith(b"\x89PNG")
    assert "blocked by contact X.Homed" in (pytester.path / "junit.xml").read_text()


def test_reports_say_what_they_cannot_show(pytester, run, command, motor):
    assert command("build", motor, "-o", "built.plcb") == 0
    pytester.makefile(".st", zero="PROGRAM Main VAR N : INT; END_VAR N := 1 / N; END_PROGRAM")
    pytester.makefile("", taken="a file, where the plots' folder should be")
    pytester.makepyfile(
        test_motor="""
        import pytest

        def test_behind_its_back(plc):
            plc.engine.write(plc.program.cell("Start"), b"\\1")
            plc.scan()
            assert not plc["Motor"]

        @pytest.mark.plc("built.plcb")
        def test_built(plc):
            plc.run_until(lambda: plc["Motor"], timeout=1)

        @pytest.mark.plc("zero.st")
        def test_fault(plc):
            plc.run(1)

        @pytest.mark.xfail
        def test_known(plc):
            assert plc["Motor"]
        """
    )
    result = run("--plc-plots=taken")
    result.assert_outcomes(failed=3, xfailed=1)
    result.stdout.fnmatch_lines(
        [
            "There are no rungs and no plot, as a replay*",
            "A .plcb holds no diagrams*",
            "There is no plot: error?FILE?: cannot write*",
            "*- zero.st on fast, stopped by a fault -*",
        ]
    )
    result.stdout.no_fnmatch_line("*Main rung*")


def test_failures_in_a_fixture_or_of_awkward_names_each_keep_a_plot(pytester, run, motor):
    pytester.makepyfile(
        """
        import pytest

        @pytest.fixture
        def running(plc):
            plc.run_until(lambda: plc["Motor"], timeout=400)

        @pytest.mark.parametrize("name", ["$a^$ <", "$a^$ >"])
        def test_stops(running, name): pass
        """
    )
    result = run()
    result.assert_outcomes(errors=2)
    result.stdout.fnmatch_lines(["    blocked by contact Start, which read FALSE (never closed)"])
    assert len(list(pytester.path.glob("plc-failures/*.png"))) == 2


def test_the_compilers_warnings_are_in_the_summary_and_can_fail_the_run(pytester, run):
    pytester.makefile(".st", main="PROGRAM Main VAR A, Y : BOOL; END_VAR Y := A; END_PROGRAM")
    pytester.makepyfile("def test_one(plc): plc.scan()\ndef test_two(plc): plc.scan()")
    result = run()
    result.assert_outcomes(passed=2)
    assert result.stdout.str().count("A is read but never written") == 1
    run("-W", "error::plcc.testing.bench.PlcWarning").assert_outcomes(errors=2)
