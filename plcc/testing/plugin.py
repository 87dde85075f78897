"""The options, marker, fixtures and hooks that pytest sees."""

from __future__ import annotations

from collections.abc import Callable, Generator, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

from plcc.diagnostics import PlccError, suggest

if TYPE_CHECKING:
    from plcc.runtime.plc import Plc
    from plcc.testing.bench import Bench

_BENCH: pytest.StashKey[Bench] = pytest.StashKey()
_KEYWORDS = ("machine", "board", "dialect", "engines", "impact")
_BOARD = "board"  # the name of the engine that --plc-port adds


def pytest_addoption(parser: pytest.Parser) -> None:
    option = parser.getgroup("plcc", "PLC programs").addoption
    option("--plc-program", action="append", metavar="FILE", help="A source file. Repeatable.")
    option("--plc-engine", action="append", metavar="NAMES", help="Such as arm, or fast,arm.")
    option("--plc-port", metavar="PORT", help="Run the tests on the board at this serial port.")
    option("--plc-plots", metavar="FOLDER", help="For plots of failures. Default: plc-failures.")
    option("--plc-cov", action="store_true", help="Report contact, coil and rung coverage.")
    option("--plc-cov-fail-under", type=float, metavar="PERCENT", help="Fail on less coverage.")
    parser.addini("plc_program", "The source files of the plc fixture.", "paths")
    parser.addini("plc_engines", "The engines that PLC tests run on.", "args", ["fast"])


def pytest_configure(config: pytest.Config) -> None:
    signature = f"plc(*sources, {', '.join(f'{name}=' for name in _KEYWORDS)})"
    config.addinivalue_line("markers", f"{signature}: what the plc fixture loads, and where")
    if chosen := _chosen_engines(config):
        from plcc.runtime import ENGINES

        for name in set(chosen) - {*ENGINES, _BOARD}:
            remedy = suggest(name, ENGINES, f"use one of {', '.join(ENGINES)}")
            raise pytest.UsageError(f"--plc-engine: there is no engine {name!r}; {remedy}")
    least = config.option.plc_cov_fail_under
    if _BOARD in chosen:
        _check_board_options(config, chosen)
    if least is not None and not 0 <= least <= 100:
        raise pytest.UsageError("--plc-cov-fail-under: give a percentage from 0 to 100")
    if config.option.plc_cov or least is not None:
        from plcc.testing.coverage import Coverage

        config.pluginmanager.register(Coverage(least), "plc-coverage")


def _check_board_options(config: pytest.Config, engines: list[str]) -> None:
    option = config.option
    if not option.plc_port:
        raise pytest.UsageError("--plc-engine board: give its serial port with --plc-port")
    if config.rootpath == Path(option.plc_port).parent:
        told = "pytest took the port for a test path, and read no settings; write --plc-port=PORT"
        config.issue_config_time_warning(pytest.PytestConfigWarning(told), stacklevel=2)
    if getattr(option, "numprocesses", None):
        raise pytest.UsageError("--plc-port: a board runs one test at a time; add -n 0")
    if engines == [_BOARD] and (option.plc_cov or option.plc_cov_fail_under is not None):
        raise pytest.UsageError("--plc-port: a board gives no coverage; add --plc-engine fast")


def pytest_generate_tests(metafunc: pytest.Metafunc) -> None:
    if "plc_engine" in metafunc.fixturenames:
        config, marked = metafunc.config, _marked(metafunc.definition)
        own = marked.get("engines") or []
        own = _names([own] if isinstance(own, str) else own)
        engines = [
            pytest.param(name, marks=[pytest.mark.skip(reason=why)] if why else [])
            for name in _chosen_engines(config) or own or _names(config.getini("plc_engines"))
            for why in [_why_not_on(name, own, marked, config)]
        ]
        metafunc.parametrize("plc_engine", engines)


def _why_not_on(engine: str, own: list[str], marked: dict[str, Any], config: pytest.Config) -> str:
    if own and engine not in own:
        return f"it runs only on {' and '.join(own)}"
    if engine == _BOARD and not config.option.plc_port:
        return "it needs a board: give --plc-port"
    if engine == _BOARD and marked.get("impact"):
        return "it would drive a real carriage into its stop"
    return ""


@pytest.fixture
def load_plc(request: pytest.FixtureRequest, plc_engine: str) -> Iterator[Callable[..., Plc]]:
    """Like plcc.load, with the defaults, checks, reports and coverage of the `plc` fixture."""
    from plcc.testing.bench import Bench

    config, marked = request.config, _marked(request.node)
    for name in marked.keys() - {"sources", *_KEYWORDS}:
        remedy = suggest(name, _KEYWORDS, f"use {', '.join(_KEYWORDS)}")
        pytest.fail(f"the plc marker has no keyword {name}; {remedy}", pytrace=False)
    named = [config.invocation_params.dir / name for name in config.option.plc_program or ()]
    marked.setdefault("sources", named or config.getini("plc_program"))
    port = config.option.plc_port if plc_engine == _BOARD else None
    bench = request.node.stash[_BENCH] = Bench(request.path, plc_engine, marked, port)
    yield bench.load
    try:
        bench.finish()
    except PlccError as failure:
        pytest.exit(f"the board could not be stopped, and may still be running\n{failure}", 1)
    if problem := bench.new_impacts():
        pytest.fail(problem, pytrace=False)


@pytest.fixture
def plc(load_plc: Callable[..., Plc]) -> Plc:
    """The PLC program under test, at power-up."""
    try:
        return load_plc()
    except PlccError as failure:
        raise pytest.fail.Exception(str(failure), pytrace=False) from None


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item: pytest.Item) -> Generator[None, None, None]:
    try:
        yield
    finally:  # if the test has failed already, its report tells of the impact
        bench = item.stash.get(_BENCH, None)
        impacts = bench and bench.new_impacts()
    if bench and (problem := impacts or bench.missing_impact()):
        pytest.fail(problem, pytrace=False)


@pytest.hookimpl(wrapper=True, tryfirst=True)  # outermost, to see what xfail made of it
def pytest_runtest_makereport(
    item: pytest.Item,
) -> Generator[None, pytest.TestReport, pytest.TestReport]:
    report = yield
    if bench := item.stash.get(_BENCH, None):
        config = item.config
        if report.failed:
            from plcc.testing.report import sections

            for title, text in sections(bench, item.nodeid, _plot_folder(config)):
                _add_section(report, title, text)
        if report.when == "teardown":
            if coverage := config.pluginmanager.get_plugin("plc-coverage"):
                coverage.measure(bench, report)
            del item.stash[_BENCH]
    return report


def _plot_folder(config: pytest.Config) -> Path:
    chosen: str | None = config.option.plc_plots
    return config.invocation_params.dir / chosen if chosen else config.rootpath / "plc-failures"


def _add_section(report: pytest.TestReport, title: str, text: str) -> None:
    """In the traceback if there is one, which also takes it into JUnit XML."""
    if add := getattr(report.longrepr, "addsection", None):
        add(title, text)
    else:
        report.sections.append((title, text))


def _marked(node: pytest.Item) -> dict[str, Any]:
    """The keywords of all `plc` markers, the nearest winning."""
    settings: dict[str, Any] = {}
    for mark in reversed(list(node.iter_markers("plc"))):
        settings.update(mark.kwargs, **({"sources": mark.args} if mark.args else {}))
    return settings


def _chosen_engines(config: pytest.Config) -> list[str]:
    return _names([*(config.option.plc_engine or []), _BOARD if config.option.plc_port else ""])


def _names(lists: list[str]) -> list[str]:
    return list(dict.fromkeys(",".join(lists).replace(",", " ").split()))
