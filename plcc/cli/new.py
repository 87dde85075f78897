"""plcc new."""

from __future__ import annotations

import json
import shlex
from pathlib import Path
from string import Template
from urllib.parse import urlsplit

import click

from plcc.cli.options import FILE
from plcc.diagnostics import Code, Place, error

_TEMPLATES = Path(__file__).parent / "template"
_WORKFLOW = ".github/workflows/ci.yml"
_FILES = {
    "main.lad": "main.lad",
    "machine.toml": "machine.toml",
    "test_main.py": "test_main.py.in",
    ".gitignore": "gitignore",
    _WORKFLOW: "ci.yml",
}


@click.command()
@click.argument("name", type=FILE)
def new(name: Path) -> None:
    """Start a project: a rung, a machine.toml, a test and a CI workflow."""
    requirement = _requirement()
    try:
        if taken := [
            file for file in _FILES if (name / file).exists() or (name / file).is_symlink()
        ]:
            cause = f"the folder already has {', '.join(taken)}, so nothing was written"
            raise error(Code.FILE, Place(str(name)), cause, "name a new folder")
        (name / _WORKFLOW).parent.mkdir(parents=True, exist_ok=True)
        for file, template in _FILES.items():
            text = Template((_TEMPLATES / template).read_text("utf-8"))
            with (name / file).open("x", encoding="utf-8") as stream:
                stream.write(text.safe_substitute(requirement=json.dumps(requirement)))
    except OSError as problem:
        cause = f"cannot write the project: {problem.strerror}"
        raise error(Code.FILE, Place(str(name)), cause, "check its path and rights") from None
    print(f"wrote {', '.join(_FILES)} in {name}")
    print(f"next  cd {shlex.quote(str(name))} && plcc build main.lad && pytest")
    if not requirement:
        print(f"note  fill in PLCC_REQUIREMENT in {_WORKFLOW}, to say where CI gets plcc")


def _requirement() -> str:
    """Where pip got this plcc, if CI could get it there too. The name on PyPI is not ours."""
    from importlib.metadata import distributions

    records = (found.read_text("direct_url.json") for found in distributions(name="plcc"))
    origin = json.loads(next(records, None) or "{}")
    url = urlsplit(origin.get("url", ""))
    if url.scheme != "https" or url.query:
        return ""
    address = url._replace(netloc=url.netloc.rpartition("@")[2]).geturl()
    if control := origin.get("vcs_info"):
        address = f"{control['vcs']}+{address}@{control['commit_id']}"
    folder = origin.get("subdirectory")
    return f"plcc @ {address}" + (f"#subdirectory={folder}" if folder else "")
