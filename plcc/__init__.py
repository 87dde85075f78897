"""An IEC 61131-3 toolchain. `load` gives a simulated PLC to test, and `connect` a real one."""

from __future__ import annotations

import os
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from plcc.diagnostics import PlccError

if TYPE_CHECKING:
    from plcc.runtime.plc import Plc
    from plcc.toolchain import Project

__all__ = ["PlccError", "connect", "load"]


def load(
    program: str | os.PathLike[str],
    *more_sources: str | os.PathLike[str],
    engine: str = "fast",
    board: str | None = None,
    machine: str | os.PathLike[str] | None = None,
    dialect: str = "",
) -> Plc:
    """Load source files or a .plcb on `fast`, `arm` or `arm-interpreted`, ready to scan."""
    from plcc.runtime.plc import Plc

    return Plc(_open((program, *more_sources), board, machine, dialect), engine)


def connect(
    port: str | os.PathLike[str],
    program: str | os.PathLike[str],
    *more_sources: str | os.PathLike[str],
    board: str | None = None,
    machine: str | os.PathLike[str] | None = None,
    dialect: str = "",
    stepped: bool = False,
) -> Plc:
    """The handle on a board that has been flashed with this very program.

    With `stepped`, the program starts afresh and scans only when it is asked to.
    """
    from plcc.link.port import open_port
    from plcc.runtime.board import BoardPlc

    project = _open((program, *more_sources), board, machine, dialect)
    return BoardPlc(project, open_port(os.fspath(port), project.machine.serial.baud), stepped)


def _open(
    sources: Iterable[str | os.PathLike[str]],
    board: str | None,
    machine: str | os.PathLike[str] | None,
    dialect: str,
) -> Project:
    from plcc.toolchain import open_project

    return open_project(
        list(map(Path, sources)), board, Path(machine) if machine else None, dialect
    )
