"""plcc convert."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, BadParameter, Option

from plcc.diagnostics import Code, Place, error
from plcc.files import replacing


def convert(
    source: Annotated[Path, Argument(help="A .lad or PLCopen .xml file.", metavar="IN")],
    target: Annotated[Path | None, Argument(help="A .xml or .lad file.", metavar="OUT")] = None,
    output: Annotated[Path | None, Option("-o", "--output", help="The same as OUT.")] = None,
    force: Annotated[bool, Option("--force", help="Replace OUT if it exists.")] = False,
) -> None:
    """Turn ladder text into laid-out PLCopen XML, or XML into ladder text."""
    from plcc.frontend.drawing import convert as formats

    path = target or output
    if path is None or (target and output):
        raise BadParameter("name one file to write, as OUT or with -o")
    for each in (source, path):
        if each.suffix.lower() not in formats.SUFFIXES:
            raise BadParameter(f"{each} must end in .lad or .xml")
    if path.exists() and not force:
        remedy = "name another file, or add --force to replace it"
        raise error(Code.FILE, Place(str(path)), "the file exists already", remedy)
    data, warnings = formats.convert(source, path)
    with replacing(path) as scratch:
        scratch.write_bytes(data)
    for warning in warnings:
        print(warning, file=sys.stderr)
    print(f"wrote {path}")
