"""The examples in the docs are run as they stand."""

import re

import pytest

import plcc
from plcc.cli import main
from plcc.diagnostics import Code
from tests.cli.test_commands import ROOT
from tests.support import save

BLOCK = re.compile(r"```(\w+)\n(.*?)```", re.DOTALL)
_, *SECTIONS = (ROOT / "docs/diagnostics.md").read_text().split("\n### ")
EXAMPLES = {section.split()[0]: dict(BLOCK.findall(section)) for section in SECTIONS}


def test_every_code_is_listed():
    assert list(EXAMPLES) == [code.name for code in Code]


@pytest.mark.parametrize("code", [code for code, files in EXAMPLES.items() if files])
def test_a_codes_example_gives_it(code, tmp_path, monkeypatch, capsys):
    for kind, text in EXAMPLES[code].items():
        (tmp_path / f"{'machine' if kind == 'toml' else 'example'}.{kind}").write_text(text)
    source = tmp_path / f"example.{next(iter(EXAMPLES[code]))}"
    inputs = ["--inputs", tmp_path / "example.csv"] * ("csv" in EXAMPLES[code])
    command = "check" if code.startswith("TOO_") else "run"
    monkeypatch.setattr("sys.argv", list(map(str, ["plcc", command, source, *inputs])))
    with pytest.raises(SystemExit):
        main()
    said = capsys.readouterr().err
    assert set(re.findall(r"(?:error|warning)\[(\w+)\]", said)) == {code}


def test_the_chart_in_the_language_page_mixes_for_five_seconds():
    (text,) = dict(BLOCK.findall((ROOT / "docs/language.md").read_text())).values()
    plc = plcc.load(save(text, ".st"))
    plc["Start"] = True
    plc.run_until(lambda: plc["Motor"])
    plc.run_until(lambda: not plc["Motor"])
    assert (plc.time, plc["Batches"]) == (5.02, 1)


def test_the_readmes_python_homes_the_axis(monkeypatch):
    monkeypatch.chdir(ROOT)
    names = {}
    exec(dict(BLOCK.findall((ROOT / "README.md").read_text()))["python"], names)
    assert names["plc"]["Homed"]
