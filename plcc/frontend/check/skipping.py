"""Motion blocks that act on an input's falling, which they cannot see while EN is FALSE."""

from __future__ import annotations

from plcc.diagnostics import Code
from plcc.frontend.check.scope import Scope
from plcc.frontend.report import problem
from plcc.il.code import Routine

# What happens if each is skipped, and the input to use.
_NEVER_SKIPPED = {
    "MC_JOG": ("the jog ends, and the next press may be missed", "JogForward or JogBackward"),
    "MC_POWER": ("the drive stays on", "Enable"),
    "MC_STOP": ("it misses Execute's fall, and so the next stop", "Execute"),
}
_FAILS_SAFE = "MC_JOG"


def check_skipping(scope: Scope, routine: Routine) -> None:
    """For a call whose EN can be FALSE."""
    name = routine.name.upper()
    if routine.in_library and name in _NEVER_SKIPPED:
        result, pin = _NEVER_SKIPPED[name]
        cause = f"{routine.name} does not run while its EN is FALSE: {result}"
        remedy = f"wire EN to the rail or leave it out, and put the condition on {pin}"
        if name != _FAILS_SAFE:
            raise problem(Code.SKIPPED_BLOCK, cause, remedy)
        scope.report.warn(Code.SKIPPED_BLOCK, cause, remedy)
