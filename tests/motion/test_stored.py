"""The homing example as each format version saved it. These files are never rebuilt."""

from pathlib import Path

import pytest

import plcc

FOLDERS = sorted(Path(__file__).with_name("stored").iterdir())


@pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: folder.name)
def test_a_saved_program_and_its_machine_still_home(folder, engine):
    plc = plcc.load(folder / "homing.plcb", machine=folder / "machine.toml", engine=engine)
    plc.run(0.1)
    plc["%IX0.0"] = True
    plc.run_until(lambda: plc["Homed"], timeout=20)
    assert plc["X.Position"] == pytest.approx(plc.axis("X").screw_position, abs=0.001)
