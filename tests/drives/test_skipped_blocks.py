"""A condition on a motion block's EN leaves the axis as it was last told."""

import pytest

import plcc
from tests.motion.rig import PINS, REFERENCE

PROGRAM = """
VAR_GLOBAL X : AXIS_REF; END_VAR
PROGRAM Main
VAR Button AT %IX0.0 : BOOL; Block : {block}; END_VAR
|                  Block
|               +----------+
|               | {block:8} |
|--| {power:6} |---|EN        |
|            X--|Axis      |
|               +----------+
END_PROGRAM
"""


@pytest.mark.parametrize(
    ("block", "power", "warns"),
    [
        ("MC_Jog", "Button", True),
        ("MC_Power", "Button", True),
        ("MC_Stop", "Button", True),
        ("MC_Jog", "TRUE", False),
        ("MC_Reset", "Button", False),
    ],
)
def test_contact_on_en_gets_a_warning_where_the_block_must_run(tmp_path, block, power, warns):
    (tmp_path / "main.lad").write_text(PROGRAM.format(block=block, power=power))
    (tmp_path / "machine.toml").write_text(REFERENCE + PINS)
    warnings = plcc.load(tmp_path / "main.lad").warnings
    assert [(each.code.name, each.place.rung) for each in warnings] == [
        ("SKIPPED_BLOCK", 1)
    ] * warns
