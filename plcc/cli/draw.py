"""plcc draw."""

from __future__ import annotations

from pathlib import Path

import click

from plcc.cli.options import FILE
from plcc.diagnostics import Code, Place, error
from plcc.files import replacing


@click.command()
@click.argument("sources", type=FILE, nargs=-1, required=True, metavar="PROGRAM...")
@click.option("-o", "--output", type=FILE, help="Default: the first source's name, with .svg.")
@click.option("--pou", default="", help="Draw only this program, block or function.")
def draw(sources: tuple[Path, ...], output: Path | None, pou: str) -> None:
    """Draw the ladder and block diagrams of .xml and .lad files as SVG."""
    from plcc.frontend.drawing.convert import SUFFIXES
    from plcc.view.ladder import svg

    if output and output.suffix.lower() != ".svg":
        raise click.BadParameter("it must end in .svg", param_hint="--output")
    drawn = [path for path in sources if path.suffix.lower() in SUFFIXES]
    if not drawn:
        cause = "only PLCopen .xml and .lad files hold diagrams"
        raise error(Code.FILE, Place(str(sources[0])), cause, "name such a source file")
    data, output = svg.draw(drawn, pou), output or drawn[0].with_suffix(".svg")
    with replacing(output) as scratch:
        scratch.write_bytes(data)
    print(f"wrote {output}")
