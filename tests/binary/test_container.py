import contextlib
import zlib
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import plcc
from plcc.backend.thumb import compile_thumb
from plcc.binary.container import dump, load
from plcc.toolchain import open_project

STORED = Path(__file__).with_name("stored")
PROGRAM = open_project([STORED / "sorter.st"]).program
DATA = dump(PROGRAM)


def with_crc(data):
    return data[:-4] + zlib.crc32(data[:-4]).to_bytes(4, "little")


def test_a_program_survives_saving_and_loading():
    assert dump(load(DATA, "a.plcb")) == DATA
    assert load(DATA, "a.plcb").words == PROGRAM.words


@pytest.mark.parametrize("file", sorted(STORED.glob("*.*")), ids=lambda file: file.name)
def test_a_file_of_each_format_version_runs_as_its_source_does(file, engine):
    plc = plcc.load(file, engine=engine)
    plc["%IX0.0"], plc["Weight"] = True, 12.5
    plc.run(0.1)
    assert (plc["Bins[2].Count"], plc["Main.Bins[2].Mass"], plc["Last"]) == (1, 12.5, "Heavy")
    assert plc["%QX0.0"]


def test_a_file_cut_short_anywhere_is_refused():
    for length in range(len(DATA)):
        with pytest.raises(plcc.PlccError, match="DAMAGED_BINARY"):
            load(DATA[:length], "a.plcb")


def test_a_file_with_any_byte_changed_or_added_is_refused():
    changed = (DATA[:n] + bytes([DATA[n] ^ 1 << n % 8]) + DATA[n + 1 :] for n in range(len(DATA)))
    for data in (*changed, DATA + b"\0"):
        with pytest.raises(plcc.PlccError, match="DAMAGED_BINARY"):
            load(data, "a.plcb")


def test_a_newer_version_is_refused_by_number():
    with pytest.raises(plcc.PlccError, match="format version 99"):
        load(with_crc(DATA[:4] + bytes([99]) + DATA[5:]), "a.plcb")


@settings(max_examples=400)
@given(st.dictionaries(st.integers(12, len(DATA) - 5), st.integers(0, 255), min_size=1, max_size=3))
def test_nonsense_under_a_good_crc_compiles_or_gets_a_diagnostic(changes):
    data = bytes(changes.get(position, byte) for position, byte in enumerate(DATA))
    with contextlib.suppress(plcc.PlccError):
        assert compile_thumb(load(with_crc(data), "a.plcb")).startswith(b"\x7fELF")
