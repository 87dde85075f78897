"""Ladder drawings, and the page that shows a running PLC."""

from __future__ import annotations

from contextlib import AbstractContextManager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from plcc.runtime.plc import Plc
    from plcc.toolchain import Project
    from plcc.view.page import Page


def serving(
    plc: Plc, probed: Project, listen: tuple[str, int] = ("127.0.0.1", 0)
) -> AbstractContextManager[Page]:
    """Serves the page at `page.url` for as long as `page.run()` runs the PLC.

    `probed` is the project compiled with probes. Power flow is exact if `plc` was made from it.
    """
    from plcc.view.page import Page

    return Page(plc, probed, listen).open()
