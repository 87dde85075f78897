"""plcc recognize."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from plcc import models
from plcc.cli.options import FILE
from plcc.cli.outputs import check_outputs, picture, print_table
from plcc.cli.takes import Sources, take_options, working
from plcc.diagnostics import Code, Diagnostic, Place, error

if TYPE_CHECKING:
    from rich.progress import Progress

    from plcc.models.checks import Floats
    from plcc.models.takes.readers import Sensor, Take

_CHUNK = 5000  # samples between updates of the bar
_MOST_LENGTHS = 3  # of the longest taught move, in one take
_KINDS = {False: ("MoveRecognizer", "CSV files"), True: ("SilhouetteRecognizer", "videos")}


@click.command()
@click.argument("saved", type=FILE, metavar="MODEL")
@click.option("--find", is_flag=True, help="Search long CSV recordings for moves.")
@click.option("--as", "meant", metavar="MOVE", help="Score each take as this move.")
@click.option("--phases", is_flag=True, help="Also score each phase.")
@click.option("--closest", is_flag=True, help='Name the closest move in place of "unknown".')
@click.option("--plot", type=FILE, callback=picture, help="The confusion matrix of labelled takes.")
@take_options
def recognize(
    saved: Path,
    find: bool,
    meant: str | None,
    phases: bool,
    closest: bool,
    plot: Path | None,
    **given: Any,
) -> None:
    """Name the move in each take, score it, and say which phase differs most.

    MODEL comes from plcc train. TAKES are CSV files, videos or folders of them. Takes in a folder
    for each move, or marked by --events, are also counted as right or wrong.
    """
    if find and (given["events"] or plot or closest):
        raise click.UsageError("--find takes no --events, --plot or --closest")
    with working() as bars:
        from plcc.models.takes.confusion import Confusion
        from plcc.models.takes.readers import Sensor

        sources = Sources(**given)
        check_outputs([plot], [saved, *sources.inputs])
        is_labelled = not find and bool(sources.events or all(move for _, move in sources.files))
        if plot and not is_labelled:
            raise click.UsageError("--plot needs a folder for each move, or --events")
        model = _load(saved, sources.are_videos)
        if meant:
            model.demonstration(meant)  # refuses a move that the model does not know
        reader = sources.reader(model)
        if not find:
            takes = sources.takes(reader, bars)
        elif isinstance(reader, Sensor):
            takes = (t for path, _ in sources.files for t in _found(model, reader, path, bars))
        else:
            raise click.UsageError("--find is for CSV files; mark a video's moves with --events")
        rows, true = [], []
        for take in takes:
            answer = take.label if find else _named(model, take, closest)
            rows.append(_row(model, take, str(answer), meant, phases))
            true.append(str(take.label))
        confusion = Confusion(true, [row["move"] for row in rows])
        if plot:
            confusion.plot(plot, saved.name.replace("$", r"\$"))
    if not rows:
        print("no move was found: check that the sensor is worn, and set, as in training")
        return
    heads = max(map(list, rows), key=len)
    print_table([heads, *([row.get(head, "-") for head in heads] for row in rows)])
    if is_labelled:
        print(confusion)
    if plot:
        print(f"wrote {plot}")


def _load(saved: Path, for_videos: bool) -> Any:
    model, (kind, files) = models.load(saved), _KINDS[for_videos]
    if type(model).__name__ != kind:
        cause = f"the file holds a {type(model).__name__}, and {files} need a {kind}"
        raise error(Code.MODEL, Place(str(saved)), cause, f"make one with plcc train, from {files}")
    return model


def _named(model: Any, take: Take, closest: bool) -> Any:
    if isinstance(model, models.MoveRecognizer):
        _check_units(model, take.data, take.name)
        longest = max(len(each) for shown in model.demonstrations_ for each in shown)
        if len(take.data) > _MOST_LENGTHS * longest:
            cause = f"this has {len(take.data)} samples, and a taught move up to {longest}"
            _warn(take.name, cause, "add --find if it holds several moves, or long pauses")
    return model.predict([take.data], reject=not closest)[0]


def _check_units(model: Any, samples: Floats, name: str) -> None:
    from plcc.models.moves.units import REMEDY
    from plcc.models.takes.readers import blaming

    with blaming(name):
        model.units.check(samples)
    if doubt := model.units.gyro_doubt(samples):
        _warn(name, doubt, f"check the gyro's columns, or {REMEDY}")


def _warn(name: str, cause: str, remedy: str) -> None:
    print(Diagnostic(Code.DATA, Place(name), cause, remedy, "warning"), file=sys.stderr)


def _found(model: Any, sensor: Sensor, path: Path, bars: Progress) -> Iterator[Take]:
    from plcc.models.takes.readers import Take, blaming

    samples, times = recording = sensor.recording(path)
    _check_units(model, samples, str(path))
    with blaming(path):
        sensor.check_rate(recording)
        model.checked(samples)
    stream, events = model.stream(), []
    for at in bars.track(range(0, len(samples), _CHUNK), description="searching"):
        events += stream.push(samples[at : at + _CHUNK])
    for start, end, label in events + stream.finish():
        clock = "" if times is None else f" (at {times[start]:.13g})"
        yield Take(f"{path} {start}-{end}{clock}", samples[start:end], label)


def _row(model: Any, take: Take, answer: str, meant: str | None, phases: bool) -> dict[str, str]:
    from plcc.models.labels import UNKNOWN
    from plcc.models.moves import MoveRecognizer, denoise

    row = {"take": take.name, "move": answer}
    if meant or answer != UNKNOWN:
        found = model.assess(take.data, meant or answer)
        row[f"score as {meant}" if meant else "score"] = f"{found.score:.0f}"
        row["differs most"] = f"{found.phase}, {found.worst.part}"
        row |= {phase.name: f"{phase.score:.0f}" for phase in found.phases if phases}
    if isinstance(model, MoveRecognizer):
        row["confidence"] = f"{model.confidence([take.data])[0]:.2f}"
        cleaned = denoise(take.data)
        row |= {"SNR dB": f"{cleaned.snr_db:.1f}", "MSE": f"{cleaned.mse:.3g}"}
    return row
