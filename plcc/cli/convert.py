"""plcc convert."""

from __future__ import annotations

from pathlib import Path

import click

from plcc.cli.options import FILE, show_warnings
from plcc.diagnostics import Code, Place, error
from plcc.files import replacing


@click.command()
@click.argument("source", type=FILE, metavar="IN")
@click.argument("target", type=FILE, metavar="[OUT]", required=False)
@click.option("-o", "--output", type=FILE, help="The same as OUT.")
@click.option("--force", is_flag=True, help="Replace OUT if it exists.")
def convert(source: Path, target: Path | None, output: Path | None, force: bool) -> None:
    """Turn ladder text into laid-out PLCopen XML, or XML into ladder text."""
    from plcc.frontend.drawing import convert as formats

    path = target or output
    if path is None or (target and output):
        raise click.UsageError("name one file to write, as OUT or with -o")
    for each in (source, path):
        if each.suffix.lower() not in formats.SUFFIXES:
            raise click.UsageError(f"{each} must end in .lad or .xml")
    if path.exists() and not force:
        remedy = "name another file, or add --force to replace it"
        raise error(Code.FILE, Place(str(path)), "the file exists already", remedy)
    data, warnings = formats.convert(source, path)
    with replacing(path) as scratch:
        scratch.write_bytes(data)
    show_warnings(warnings)
    print(f"wrote {path}")
