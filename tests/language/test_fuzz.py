"""Damaged sources get a diagnostic, or else compile to machine code. Nothing else may happen."""

import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from plcc import PlccError
from plcc.backend.host import HostCode
from plcc.binary.assemble import assemble
from plcc.frontend.project import compile_project
from plcc.il.printer import print_unit
from tests.support import save

SAMPLES = Path(__file__).with_name("samples")
TEXTS = {path.name: path.read_text() for path in sorted(SAMPLES.iterdir())}
TEXTS["printed.il"] = print_unit(compile_project([SAMPLES / "everything.st"])[0])
ODD = ["0", "-1", "99999999999999999999", "1.5", "TRUE", "T#1s", "'a'", "%IX0.0", "", "(", "[0]"]


def test_the_printed_sample_builds():
    assert compile_project([save(TEXTS["printed.il"], ".il")])[0].period_us == 10_000


def compiles_or_is_refused(text, suffix):
    try:
        unit, _ = compile_project([save(text, suffix)])
    except PlccError as refusal:
        assert any(each.severity == "error" and each.remedy for each in refusal.diagnostics)
    else:
        HostCode(assemble(unit))


@pytest.mark.parametrize("name", TEXTS)
def test_a_source_with_words_swapped_dropped_or_replaced(name):
    suffix = Path(name).suffix
    in_xml = r'(?<=")[^"=<>]*(?=")|(?<=>)[^<>\n]+(?=<)'
    words = list(re.finditer(in_xml if suffix == ".xml" else r"[\w#%.']+|:=|=>|\S", TEXTS[name]))
    replacements = st.sampled_from(sorted({word[0] for word in words}) + ODD)

    @settings(max_examples=250)
    @given(st.dictionaries(st.integers(0, len(words) - 1), replacements, max_size=2))
    def survives(changes):
        text = TEXTS[name]
        for index in sorted(changes, reverse=True):
            text = text[: words[index].start()] + changes[index] + text[words[index].end() :]
        compiles_or_is_refused(text, suffix)

    survives()


@given(st.text(max_size=200), st.sampled_from([".st", ".il", ".xml"]))
def test_any_text(text, suffix):
    compiles_or_is_refused(text, suffix)


@pytest.mark.parametrize(
    "text",
    [
        "PROGRAM P VAR X : INT; END_VAR X := "
        + "(" * 50_000
        + "1"
        + ")" * 50_000
        + "; END_PROGRAM",
        "PROGRAM P " + "IF TRUE THEN " * 5000 + "END_IF " * 5000 + "END_PROGRAM",
        "PROGRAM P VAR X : " + "ARRAY[0..1] OF " * 5000 + "INT; END_VAR END_PROGRAM",
        "PROGRAM P VAR X : INT := " + "[" * 5000 + "1" + "]" * 5000 + "; END_VAR END_PROGRAM",
        "".join(f"TYPE T{n} : STRUCT M : T{n + 1}; END_STRUCT END_TYPE " for n in range(3000)),
        "(* " * 20_000,
    ],
    ids=["parentheses", "statements", "arrays", "initial values", "types", "comments"],
)
def test_very_deep_nesting(text):
    compiles_or_is_refused(text, ".st")


def test_an_external_entity_is_never_read(tmp_path):
    (tmp_path / "secret").write_text("hidden words")
    doctype = f'<!DOCTYPE project [<!ENTITY e SYSTEM "{(tmp_path / "secret").as_uri()}">]>'
    with pytest.raises(PlccError, match="DOCTYPE") as refusal:
        compile_project([save(f"{doctype}<project>&e;</project>", ".xml")])
    assert "hidden words" not in str(refusal.value)
