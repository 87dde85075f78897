"""The takes that plcc train and plcc recognize are given."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from plcc import models
from plcc.cli.options import FILE, Command
from plcc.cli.outputs import progress_bars
from plcc.diagnostics import Code, Diagnostic, Place, error

if TYPE_CHECKING:
    from rich.progress import Progress

    from plcc.models.takes.events import Events
    from plcc.models.takes.readers import Camera, Sensor, Take


def take_options(command: Command) -> Command:
    """The command takes these as `**given`, and hands them to `Sources`."""
    for add in (
        click.option("--background", type=FILE, help="A picture or video of the empty scene."),
        click.option("--columns", help="The channels, with commas: acceleration, then gyro."),
        click.option(
            "--events-in",
            type=click.Choice(["samples", "time"]),
            help="What start and end count. Default: the one that fits the recording.",
        ),
        click.option("--events", type=FILE, help="Start, end and label of each move in TAKES."),
        click.argument("paths", type=FILE, nargs=-1, required=True, metavar="TAKES..."),
    ):
        command = add(command)
    return command


@contextmanager
def working() -> Iterator[Progress]:
    """Progress bars, advice if the extra is missing, and a notice while numba compiles."""
    from plcc.cache import first_use
    from simulator.jit import announcing

    compiling = announcing(lambda: first_use("Compiling the recogniser"))
    with models.needing_extra(), progress_bars() as bars, compiling:
        yield bars


@dataclass
class Sources:
    paths: tuple[Path, ...]
    events: Path | None
    events_in: str | None
    columns: str | None
    background: Path | None

    def __post_init__(self) -> None:
        from plcc.models.takes.folders import is_video, listed

        if self.events and (len(self.paths) > 1 or self.paths[0].is_dir()):
            raise click.UsageError("--events goes with one recording")
        if self.events_in and not self.events:
            raise click.UsageError("--events-in goes with --events")
        if missing := [path for path in self.paths if not path.exists()]:
            raise error(
                Code.FILE,
                Place(str(missing[0])),
                "there is no such file or folder",
                "check its path",
            )
        self.files, others = listed(self.paths)
        first = self.files[0][0]
        self.are_videos = is_video(first)
        if odd := [path for path, _ in self.files if is_video(path) != self.are_videos]:
            cause = f"videos and tables are mixed: this file and {first}"
            raise error(Code.DATA, Place(str(odd[0])), cause, "give one kind at a time")
        if self.columns if self.are_videos else self.background:
            raise click.UsageError("--columns is for CSV files, and --background for videos")
        if others := [path for path in others if path != self.background]:
            more = f", nor are {len(others) - 1} more" if others[1:] else ""
            cause = f"this is not read as a take{more}"
            remedy = "a take is a CSV file or a video, directly in its move's folder"
            print(
                Diagnostic(Code.DATA, Place(str(others[0])), cause, remedy, "warning"),
                file=sys.stderr,
            )

    @property
    def inputs(self) -> list[Path | None]:
        return [self.events, self.background, *(path for path, _ in self.files)]

    @cached_property
    def marked(self) -> Events | None:
        from plcc.models.takes.events import Events

        return Events.read(self.events, self.events_in) if self.events else None

    def reader(self, trained: Any = None) -> Sensor | Camera:
        """With a `trained` model, the files must have the channels that it learned from."""
        from plcc.models.takes.readers import Camera, Sensor
        from plcc.models.video import Video

        if self.background:
            with Video(self.background) as video:
                return Camera(next(iter(video)))
        if self.are_videos:
            return Camera()
        columns, channels, interval = (
            getattr(trained, name, None) for name in ("columns_", "n_channels_", "interval_")
        )
        named = [name.strip() for name in self.columns.split(",")] if self.columns else None
        return Sensor(named or columns, channels, interval, by_name=bool(named))

    def takes(self, reader: Sensor | Camera, bars: Progress) -> Iterator[Take]:
        from plcc.models.takes.readers import Take

        if self.marked:
            takes, count = reader.cut(self.paths[0], self.marked), len(self.marked.labels)
        else:
            takes = (Take(str(path), reader.take(path), label) for path, label in self.files)
            count = len(self.files)
        yield from bars.track(takes, count, description="reading")
