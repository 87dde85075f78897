"""Motion blocks that act on an input's falling, which they cannot see while they are skipped."""

from __future__ import annotations

from typing import NamedTuple

from plcc.diagnostics import Code
from plcc.frontend.check.scope import Scope
from plcc.frontend.report import problem
from plcc.il.code import Routine


class Harm(NamedTuple):
    result: str
    pin: str  # where the condition belongs


_HARMS = {
    "MC_POWER": Harm("the drive stays on", "Enable"),
    "MC_STOP": Harm("it misses Execute's fall, and so the next stop", "Execute"),
}


def harm_of_skipping(block: Routine) -> Harm | None:
    return _HARMS.get(block.name.upper()) if block.in_library else None


def check_skipping(scope: Scope, block: Routine) -> None:
    """For a call whose EN can be FALSE. A jog that is skipped ends, which is safe."""
    cause = f"{block.name} does not run while its EN is FALSE"
    remedy = "wire EN to the rail or leave it out, and put the condition on"
    if harm := harm_of_skipping(block):
        raise problem(Code.SKIPPED_BLOCK, f"{cause}: {harm.result}", f"{remedy} {harm.pin}")
    if block.in_library and block.name.upper() == "MC_JOG":
        cause += ": the jog ends, and the next press may be missed"
        scope.report.warn(Code.SKIPPED_BLOCK, cause, f"{remedy} JogForward or JogBackward")
