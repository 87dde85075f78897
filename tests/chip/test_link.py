"""The linked image: its file formats, its size, and what is refused."""

import io
import re
import subprocess
import sys

import pytest
from elftools.elf.elffile import ELFFile
from hypothesis import example, given
from hypothesis import strategies as st
from intelhex import IntelHex

from plcc.backend.firmware import StopReason
from plcc.backend.firmware.image import intel_hex
from plcc.backend.firmware.zig import STUBS
from plcc.diagnostics import Code, PlccError

FLASH, SRAM = 0x0800_0000, 0x2000_0000
COPY = ("a AT %IX0.0 : BOOL; q AT %QX0.0 : BOOL;", "q := a;")


def read_hex(text):
    return IntelHex(io.StringIO(text.decode()))


def filled(kib):
    return f"a : ARRAY[1..{kib * 1024}] OF BYTE; i : DINT := 1;", "a[i] := 1;"


def test_the_hex_file_holds_what_the_elf_file_loads(build):
    firmware = build(*COPY)
    loaded = IntelHex()
    for segment in ELFFile(io.BytesIO(firmware.elf)).iter_segments("PT_LOAD"):
        loaded.puts(segment["p_paddr"], segment.data())
    assert read_hex(firmware.hex).todict() == loaded.todict()
    assert loaded.segments() == [(FLASH, FLASH + firmware.flash_bytes)]


@given(st.binary(min_size=1, max_size=100))
@example(bytes(range(251)) * 600)
def test_any_flash_contents_come_back_from_the_hex_file(flash):
    image = read_hex(intel_hex(flash))
    assert (image.minaddr(), image.tobinstr()) == (FLASH, flash)


def test_the_same_program_always_gives_the_same_image(build):
    assert build(*COPY).hex == build(*COPY).hex


def test_only_the_routines_in_use_are_linked(build):
    plain, dividing = build(*COPY), build("a, b : LREAL;", "a := a / b;")
    assert "__aeabi_ddiv" in dividing.symbols
    assert not [name for name in plain.symbols if name.startswith("__aeabi_d")]
    assert plain.flash_bytes < 7680


def test_the_stack_lies_below_the_variables(build):
    firmware = build(*COPY)
    first_sp = int.from_bytes(read_hex(firmware.hex).gets(FLASH, 4), "little")
    assert SRAM + firmware.stack_bytes < first_sp <= firmware.symbols["plc_memory"]
    assert firmware.symbols["bss_end"] == SRAM + 20 * 1024


def refusal(build, *parts, **options):
    with pytest.raises(PlccError) as refused:
        build(*parts, **options)
    assert refused.value.diagnostics[0].code is Code.TOO_BIG
    return str(refused.value)


def test_too_many_variables_are_refused_with_sizes_and_a_board_that_fits(build):
    words = refusal(build, *filled(21))
    assert re.search(r"needs 21,5\d\d bytes of RAM for variables.* has 20,480", words)
    assert "--board stm32f103vc" in words
    assert build(*filled(21), machine='board = "stm32f103vc"').ram_bytes > 21 * 1024


def test_no_board_is_offered_when_none_is_big_enough(build):
    assert "--board" not in refusal(build, *filled(100))


def picking(size):
    return f"""FUNCTION Pick : BYTE
        VAR_INPUT n, m : DINT; END_VAR VAR a : ARRAY[1..{size}] OF BYTE; END_VAR
        a[m] := 1; Pick := a[n];
    END_FUNCTION"""


@pytest.mark.parametrize("size", [200, 1000, 3001, 4096, 5000, 12_345])
def test_a_functions_local_array_counts_as_stack(build, size):
    firmware = build("b : BYTE; n, m : DINT;", "b := Pick(n, m);", functions=picking(size))
    assert size < firmware.stack_bytes < size + 500


def test_variables_that_leave_no_room_for_the_stack_are_refused(build):
    variables, body = filled(10)
    words = refusal(build, variables, f"{body} a[i] := Pick(i, i + 1);", functions=picking(12_000))
    assert re.search(r"11,\d\d\d bytes of RAM for variables and 12,\d\d\d for the stack", words)


def test_too_much_code_is_refused_with_sizes(build):
    body = "".join(f"a := a * {n}.5 + b; b := b * {n}.25 - a;\n" for n in range(1200))
    words = refusal(build, "a, b : LREAL;", body)
    assert re.search(r"needs [\d,]+ bytes of flash, and bluepill has 65,536", words)


def test_python_and_c_number_the_reasons_for_a_stop_alike():
    in_c = re.findall(r"STOP_(\w+),", (STUBS / "firmware.h").read_text())
    assert [StopReason[name] for name in in_c] == list(range(len(StopReason)))


def test_two_first_builds_at_once_compile_the_stubs_once(source, tmp_path, monkeypatch):
    monkeypatch.setenv("PLCC_CACHE", str(tmp_path / "cache"))
    command = [sys.executable, "-c", "from plcc.cli import main; main()", "build", source(*COPY)]
    builds = [
        subprocess.Popen([*command, "-o", tmp_path / f"{n}.plcb"], stderr=subprocess.PIPE)
        for n in range(2)
    ]
    said = b"".join(build.communicate()[1] for build in builds)
    assert said.count(b"Compiling the firmware") == 1
    assert (tmp_path / "0.hex").read_bytes() == (tmp_path / "1.hex").read_bytes()
