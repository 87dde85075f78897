"""The samples as files, in the forms that a user's own would have."""

from __future__ import annotations

import shutil
from collections.abc import Iterable, Sequence
from pathlib import Path

import cv2
import numpy as np

from plcc.controllers.interface import Pose
from plcc.controllers.samples import ball, figure, poses, wrist
from plcc.diagnostics import Code, Place, error
from plcc.models.checks import Floats
from plcc.models.video import Frame, writing

NOTE = (
    "Everything here is synthetic: plcc made it from formulas. No person or sensor was recorded.\n"
)


def write_samples(folder: Path) -> None:
    """A new folder, whole or not at all."""
    try:
        folder.mkdir()
        try:
            _write_all(folder)
        except BaseException:
            shutil.rmtree(folder)
            raise
    except OSError as problem:
        cause = f"cannot make the folder: {problem.strerror}"
        raise error(Code.FILE, Place(str(folder)), cause, "name a new one") from None


def _write_all(folder: Path) -> None:
    (folder / "SYNTHETIC.txt").write_text(NOTE)
    signal, events = wrist.demonstrations()
    write_csv(folder / "coach.csv", wrist.CHANNELS, signal, wrist.RATE)
    rows = [("start sample", "end sample", "move"), *events]
    (folder / "events.csv").write_text("".join(",".join(map(str, row)) + "\n" for row in rows))
    write_csv(folder / "learner.csv", wrist.CHANNELS, wrist.lesson(), wrist.RATE)
    write_csv(folder / "poses.csv", Pose._fields, poses.recording(), poses.RATE)
    (folder / "room.png").write_bytes(cv2.imencode(".png", figure.room())[1].tobytes())
    for number, (take, label) in enumerate(figure.demonstrations(), 1):
        (folder / "takes" / label).mkdir(parents=True, exist_ok=True)
        write_video(folder / "takes" / label / f"{number}.avi", take, figure.RATE)
    write_video(folder / "learner.avi", figure.lesson(), figure.RATE)
    write_video(folder / "ball.avi", ball.frames(), ball.RATE)


def write_csv(path: Path, names: Sequence[str], rows: Floats, rate: float) -> Path:
    timed = np.column_stack([np.arange(len(rows)) / rate, rows])
    np.savetxt(path, timed, "%.6g", ",", header=",".join(["time", *names]), comments="")
    return path


def write_video(path: Path, frames: Iterable[Frame], rate: float) -> Path:
    with writing(path, rate) as add:
        for frame in frames:
            add(frame)
    return path
