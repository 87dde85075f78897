"""The examples in docs/models.md are run as they stand, on synthetic data."""

import re
import shlex
from pathlib import Path

import numpy as np
import pytest

from plcc.models.video import writing
from tests.models.mixture.support import grid, write_csv
from tests.models.moves.performers import MOVES, recording, session
from tests.models.silhouettes.actors import film, perform
from tests.models.test_train_and_recognize import plcc, save
from tests.models.tracking.scenes import texture

PAGE = (Path(__file__).parents[2] / "docs/models.md").read_text()


def blocks(language):
    return "".join(re.findall(rf"```{language}\n(.*?)```", PAGE, re.DOTALL))


@pytest.fixture
def data():
    takes, labels = session(3, seed=0, channels=3)
    signal, events = recording(MOVES * 2, seed=1, channels=3)
    moves = ["squat", "walk"]
    return {
        "takes": takes,
        "labels": labels,
        "signal": signal,
        "events": events,
        "moves": moves,
        "clips": [film(perform(move, frames=24)) for move in moves],
        "points": grid(2, 50)[0],
        "frames": [texture(np.random.default_rng(0), 320, 240, 4).astype(np.uint8)] * 3,
    }


def test_the_python_examples_run(data):
    exec(blocks("python"), data)
    assert data["found"] and data["model"].n_components_ == 2


def test_the_commands_run_and_write_the_files_that_their_comments_name(data, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for n, (take, label) in enumerate(zip(data["takes"], data["labels"], strict=True)):
        save(Path(f"punches/{label}/{n}.csv"), take)
    save(Path("new.csv"), data["takes"][1])
    save(Path("bout.csv"), data["signal"])
    save(Path("sparring.csv"), recording(["uppercut"], seed=2, channels=3)[0])
    rows = [("start", "end", "label"), *data["events"]]
    Path("events.csv").write_text("".join("{},{},{}\n".format(*row) for row in rows))
    for name in ("data.csv", "more.csv"):
        write_csv(name, data["points"])
    with writing("bout.mp4") as add:
        for frame in data["frames"]:
            add(frame)

    said = [plcc(*shlex.split(line, comments=True)[1:]) for line in blocks("sh").splitlines()]
    assert "uppercut" in said[3] and "2 clusters" in said[5] and "in 3 of 3 frames" in said[6]
    written = re.findall(r"\w+\.[\w.]+", " ".join(re.findall(r"writes (.*)", blocks("sh"))))
    assert written and all(Path(name).exists() for name in written)
