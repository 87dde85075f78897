"""One test's PLCs: finds their program, builds it once for all tests, and watches for impacts."""

from __future__ import annotations

import os
import warnings
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

from plcc.diagnostics import Code, Place, error
from plcc.files import read_bytes
from plcc.frontend.project import SOURCE_SUFFIXES
from plcc.testing.watched import Build, WatchedPlc

if TYPE_CHECKING:
    from plcc.runtime.plc import Plc
    from plcc.testing.on_board import BoardUnderTest

_HOW_TO_NAME = 'name it with @pytest.mark.plc("FILE"), --plc-program or the plc_program setting'


class PlcWarning(UserWarning):
    """One of the compiler's warnings, for pytest's summary and filters."""


class Bench:
    def __init__(
        self, test_file: Path, engine: str, settings: dict[str, Any], port: str | None
    ) -> None:
        """With a `port`, the test runs on the board there."""
        self.test_file, self.engine, self.settings = test_file, engine, settings
        self._port = port
        self._board: BoardUnderTest | None = None
        self.plcs: list[WatchedPlc] = []
        self._told: set[tuple[WatchedPlc, str]] = set()

    def load(
        self,
        *sources: str | os.PathLike[str],
        board: str | None = None,
        machine: str | os.PathLike[str] | None = None,
        dialect: str = "",
    ) -> Plc:
        """Paths start from the test file's folder."""
        folder, settings = self.test_file.parent, self.settings
        paths = [folder / source for source in sources or settings["sources"]]
        machine = machine or settings.get("machine")
        build = Build.of(
            paths or [_program_beside(self.test_file)],
            board or settings.get("board"),
            folder / machine if machine else None,
            dialect or settings.get("dialect", ""),
        )
        if self._port:
            return self._connect(build, self._port)
        self.plcs.append(WatchedPlc(build, self.engine))
        for each in self.plcs[-1].warnings:  # pytest lists each once, however many tests load it
            warnings.warn_explicit(str(each), PlcWarning, each.place.file, each.place.line)
        return self.plcs[-1]

    def _connect(self, build: Build, port: str) -> Plc:
        from plcc.testing.on_board import BoardUnderTest

        if self._board:
            pytest.skip("it loads several PLCs, and the board is one")
        self._board = BoardUnderTest(build.plain, port)
        self._board.begin()
        return self._board

    def finish(self) -> None:
        if self._board:
            self._board.finish()

    def new_impacts(self) -> str:
        """In words, those that were neither expected nor told of before."""
        impacts = [each for each in self._impacts() if each not in self._told]
        self._told.update(impacts)
        if not impacts or self.settings.get("impact"):
            return ""
        lines = [
            f"axis {name} hit a mechanical stop at {plc.axis(name).impact_speed:.3g} mm/s"
            for plc, name in impacts
        ]
        return "\n".join([*lines, "If it is meant to, add @pytest.mark.plc(impact=True)."])

    def missing_impact(self) -> str:
        if self.settings.get("impact") and not self._impacts():
            return "the test is marked impact=True, but no axis touched a mechanical stop"
        return ""

    def _impacts(self) -> list[tuple[WatchedPlc, str]]:
        axes = ((plc, name) for plc in self.plcs for name in plc.program.axes)
        return [(plc, name) for plc, name in axes if plc.axis(name).touched_stop]


def _program_beside(test_file: Path) -> Path:
    """The only source in the folder, or the one that the test file is named after."""
    found = sorted(path for path in test_file.parent.iterdir() if _is_source(path))
    stem = test_file.stem.removeprefix("test_").removesuffix("_test")
    match [path for path in found if path.stem == stem] or found:
        case [only]:
            return only
        case []:
            cause = "there is no PLC program beside the test file"
        case several:
            cause = f"the program could be any of {', '.join(path.name for path in several)}"
    raise error(Code.NO_PROGRAM, Place(str(test_file)), cause, _HOW_TO_NAME)


def _is_source(path: Path) -> bool:
    """Test runs leave XML files of their own, such as junit.xml."""
    suffix = path.suffix.lower()
    if suffix not in SOURCE_SUFFIXES or path.name.startswith(".") or not path.is_file():
        return False
    return suffix != ".xml" or b"<project" in read_bytes(path)[:2000].replace(b"\0", b"")
