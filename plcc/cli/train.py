"""plcc train."""

from __future__ import annotations

import re
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from plcc import models
from plcc.cli.options import FILE
from plcc.cli.outputs import check_outputs, picture, print_table
from plcc.cli.takes import Sources, take_options, working
from plcc.diagnostics import Code, Place, error

if TYPE_CHECKING:
    from collections.abc import Iterable

    from plcc.models.takes.confusion import Confusion
    from plcc.models.takes.readers import Take


@click.command()
@click.option("-o", "--output", type=FILE, help="Default: the first of TAKES, as .model.")
@click.option("--plot", type=FILE, callback=picture, help="The confusion matrix: .png, .svg, .pdf.")
@click.option(
    "--method",
    type=click.Choice(["combined", "gaussian", "ordered", "plain"]),
    help="Default: combined for CSV files, ordered for videos.",
)
@click.option("--by-person", is_flag=True, help="Validate on other people: ann_1.csv is ann's.")
@take_options
def train(
    output: Path | None, plot: Path | None, method: str | None, by_person: bool, **given: Any
) -> None:
    """Learn moves from a worn sensor's CSV files, or from a fixed camera's videos.

    TAKES is a folder with a folder of takes for each move, or one recording with --events.
    """
    if by_person and given["events"]:
        raise click.UsageError("--by-person needs a file for each take")
    with working() as bars:
        from plcc.models.takes.confusion import folds
        from plcc.models.takes.readers import Sensor, blaming

        sources = Sources(**given)
        first = sources.paths[0]
        output = output or (first if first.stem.strip(".") else first.resolve()).with_suffix(
            ".model"
        )
        check_outputs([output, plot], sources.inputs)
        if not sources.events and (loose := [path for path, move in sources.files if not move]):
            remedy = "give the folder that holds a folder for each move, or add --events"
            raise error(Code.DATA, Place(str(loose[0])), "nothing names this file's move", remedy)
        reader = sources.reader()
        takes = list(sources.takes(reader, bars))
        labels = [str(take.label) for take in takes]
        people = [re.split(r"[-_ ]", path.stem)[0].casefold() for path, _ in sources.files]
        held_out = folds(labels, people if by_person else None)
        if not held_out and (plot or by_person):
            remedy = "give each move 3 takes or more" + ", from several people" * by_person
            raise error(Code.DATA, Place(str(first)), "there are too few takes to validate", remedy)

        kind: Any = models.SilhouetteRecognizer if sources.are_videos else models.MoveRecognizer
        model = kind(method) if method else kind()
        with blaming(sources.events or first):
            confusion = _validate(model, takes, bars.track(held_out, description="validating"))
            bars.add_task("training", total=None)
            if sources.marked and isinstance(reader, Sensor):
                samples, times = reader.recording(first)
                model.fit_recording(samples, sources.marked.stretches(len(samples), times))
            else:
                model.fit([take.data for take in takes], labels)
        if isinstance(reader, Sensor):
            for take in takes:
                with blaming(take.name):
                    model.units.check(take.data)
            model.columns_, model.interval_ = reader.columns, reader.interval
        title = f"{len(held_out)}-fold cross-validation" + " by person" * by_person
        if plot and confusion:
            confusion.plot(plot, title)
        model.save(output)
    _report(model, labels, confusion, title)
    print("wrote", ", ".join(str(path) for path in (output, plot) if path))


def _validate(model: Any, takes: list[Take], held_out: Iterable[Any]) -> Confusion | None:
    from plcc.models.takes.confusion import Confusion

    true, answers = [], []
    for out in held_out:
        known, new = ([t for t, o in zip(takes, out, strict=True) if o == side] for side in (0, 1))
        model.fit([take.data for take in known], [take.label for take in known])
        answers += model.predict([take.data for take in new], reject=True).tolist()
        true += [str(take.label) for take in new]
    return Confusion(true, answers) if true else None


def _report(model: Any, labels: list[str], confusion: Confusion | None, title: str) -> None:
    if confusion:
        rows = [
            [m, labels.count(m), confusion.pairs[m, m], confusion.mistakes(m) or "-"]
            for m in confusion.rows
        ]
        print_table([["move", "takes", "right", "taken for"], *rows])
        print(f"{title}: {confusion}")
    else:
        print_table([["move", "takes"], *([move, labels.count(move)] for move in model.classes_)])
        print("not validated: that needs 3 takes of each move")
    if hasattr(model, "snr_db_"):
        print(f"channels: {', '.join(model.columns_ or ()) or model.n_channels_}")
        print(f"wavelet denoising: SNR {model.snr_db_:.1f} dB, MSE {model.mse_:.3g}")
