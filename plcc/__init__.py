"""An IEC 61131-3 toolchain. `load` gives a running PLC to test."""

from __future__ import annotations

import os
from pathlib import Path
from typing import TYPE_CHECKING

from plcc.diagnostics import PlccError

if TYPE_CHECKING:
    from plcc.runtime.plc import Plc

__all__ = ["PlccError", "load"]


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
    from plcc.toolchain import open_project

    paths = [Path(path) for path in (program, *more_sources)]
    return Plc(open_project(paths, board, Path(machine) if machine else None, dialect), engine)
