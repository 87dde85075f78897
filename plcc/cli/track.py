"""plcc track."""

from __future__ import annotations

import csv
from contextlib import ExitStack
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Literal

import click

from plcc.cli.options import FILE
from plcc.cli.outputs import check_outputs, progress_bars
from plcc.files import replacing

if TYPE_CHECKING:
    from plcc.models.video import Video

COLUMNS = ("frame", "time", "found", "x", "y", "w", "h", "confidence")
MAX_LISTED = 8  # spans of frames in the summary


def _four_numbers(_context: click.Context, _option: click.Parameter, text: str) -> list[float]:
    try:
        x, y, width, height = map(float, text.replace(",", " ").split())
    except ValueError:
        raise click.BadParameter("give four numbers, like 120,60,75,95") from None
    return [x, y, width, height]


@click.command()
@click.argument("source", type=FILE, metavar="VIDEO")
@click.option(
    "--box",
    required=True,
    metavar="X,Y,W,H",
    callback=_four_numbers,
    help="The target in the first frame: its top left corner, width and height, in pixels.",
)
@click.option("-o", "--output", type=FILE, help="The boxes, as CSV. Default: VIDEO.track.csv.")
@click.option("--annotated", type=FILE, help="The video with boxes. Default: as the CSV, .mp4.")
@click.option("--no-annotated", is_flag=True, help="Write only the CSV file.")
@click.option(
    "--method",
    type=click.Choice(["correlation", "plain"]),
    default="correlation",
    help="plain follows with the boosted classifier alone. Default: correlation.",
)
def track(
    source: Path,
    box: list[float],
    output: Path | None,
    annotated: Path | None,
    no_annotated: bool,
    method: Literal["correlation", "plain"],
) -> None:
    """Follow a target through a video, from its box in the first frame."""
    from plcc.models import needing_extra

    if output and output.suffix.lower() != ".csv":
        raise click.BadParameter("it must end in .csv", param_hint="--output")
    if annotated and no_annotated:
        raise click.UsageError("give --annotated or --no-annotated, not both")
    with needing_extra():
        from plcc.models.video import Video

    with Video(source) as video:
        output = output or source.with_suffix(".track.csv")
        annotated = None if no_annotated else annotated or output.with_suffix(".mp4")
        check_outputs([output, annotated], [source])
        found = _follow(video, box, method, output, annotated)
    print(f"found    in {sum(found)} of {len(found)} frames")
    if not all(found):
        print(f"lost     in frames {_gaps(found)}")
    print(f"wrote    {', '.join(str(path) for path in (output, annotated) if path)}")


def _follow(
    video: Video,
    first: list[float],
    method: Literal["correlation", "plain"],
    output: Path,
    annotated: Path | None,
) -> list[bool]:
    """Write both files, or neither. Returns whether the target was found in each frame."""
    from plcc.models import needing_extra

    with needing_extra():
        from plcc.models.tracking import BoostingTracker
        from plcc.models.tracking.drawing import annotate
        from plcc.models.video import writing

    tracker, history = BoostingTracker(method), list[bool]()
    with ExitStack() as stack:
        scratch = stack.enter_context(replacing(output))
        table = csv.writer(stack.enter_context(scratch.open("w", newline="")), lineterminator="\n")
        table.writerow(COLUMNS)
        add = stack.enter_context(writing(annotated, video.fps)) if annotated else None
        bars = stack.enter_context(progress_bars())
        for number, frame in enumerate(bars.track(video, video.length, description="tracking")):
            if number == 0:
                tracker.init(frame, first)
            found, box = tracker.update(frame) if number else (True, tracker.box)
            place = [f"{value:.1f}" if found else "" for value in box]
            time, confidence = f"{video.seconds:.3f}", f"{tracker.confidence:.2f}"
            table.writerow([number, time, int(found), *place, confidence])
            if add:
                add(annotate(frame, box if found else None, tracker.confidence))
            history.append(found)
    return history


def _gaps(found: list[bool]) -> str:
    runs = [list(run) for seen, run in groupby(range(len(found)), found.__getitem__) if not seen]
    spans = [f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs]
    return ", ".join(spans[:MAX_LISTED]) + ", ..." * (len(spans) > MAX_LISTED)
