"""A program reads an axis, and changes it only through the motion blocks."""

import pytest

from plcc.diagnostics import PlccError
from tests.motion.rig import PINS, REFERENCE, load

PROGRAM = """
VAR_GLOBAL X : AXIS_REF; END_VAR
FUNCTION Raise VAR_IN_OUT Flag : BOOL; END_VAR Flag := TRUE; END_FUNCTION
FUNCTION_BLOCK Stage
  VAR_IN_OUT Axis : AXIS_REF; END_VAR
  VAR power : MC_Power; END_VAR
  {}
END_FUNCTION_BLOCK
PROGRAM Main VAR stage : Stage; END_VAR stage(Axis := X); END_PROGRAM
"""


@pytest.mark.parametrize(
    "statement",
    [
        "X.Homed := TRUE;",
        "Axis.Config.SoftLimits := FALSE;",
        "Axis.ErrorID.0 := FALSE;",
        "Axis := X;",
        "Raise(X.Homed);",
        "power(Axis := Axis, Status => Axis.Homed);",
    ],
)
def test_write_to_an_axis_is_refused(statement):
    with pytest.raises(PlccError, match=r"READ_ONLY.*only the motion blocks change an axis"):
        load(PROGRAM.format(statement), REFERENCE + PINS)


def test_axis_may_be_read_and_passed_on():
    body = "power(Axis := Axis, Enable := NOT Axis.Fault); Axis := Axis;"
    plc = load(PROGRAM.format(body), REFERENCE + PINS)
    plc.run(0.1)
    assert plc["X.State"] == "Standstill"
