"""Saved models, and what a user sees without the extra."""

import io
import json
import subprocess
import sys
import zipfile
from operator import methodcaller
from pathlib import Path

import numpy as np
import pytest

from plcc import PlccError, models

VERSION_1 = Path(__file__).with_name("mixture") / "version-1.model"
POINTS = [[0.0, 0.0], [10.0, 10.0]]


def rewritten(path, name, change, source=VERSION_1):
    with zipfile.ZipFile(source) as old, zipfile.ZipFile(path, "w") as new:
        for entry in old.namelist():
            new.writestr(entry, change(old.read(entry)) if entry == name else old.read(entry))
    return path


def npy(array):
    np.save(data := io.BytesIO(), array)
    return data.getvalue()


def test_a_model_saved_in_version_1_opens_and_saves_again(tmp_path):
    model = models.load(VERSION_1)
    model.save(tmp_path / "again")
    again = models.load(tmp_path / "again", models.GreedyGaussianMixture)
    assert again.predict(POINTS).tolist() == [0, 1]
    assert again.get_params() == model.get_params()
    assert np.array_equal(again.covariances_, model.covariances_)


@pytest.mark.parametrize("kind", ["moves", "silhouettes"])
def test_a_recogniser_that_is_cut_or_lacks_a_part_is_refused_on_loading(tmp_path, kind):
    source, path = Path(__file__).with_name(kind) / "version1.model", tmp_path / "damaged"
    with zipfile.ZipFile(source) as archive:
        fields = json.loads(archive.read("model.json"))["model"]["fields"]
    for name in fields.keys() - {"snr_db_", "mse_", "columns_", "interval_"}:
        change = methodcaller("replace", f'"{name}":'.encode(), b'"lost":')
        with pytest.raises(PlccError, match="damaged"):
            models.load(rewritten(path, "model.json", change, source))
            pytest.fail(f"{name} was not missed")
    path.write_bytes(source.read_bytes()[:-100])
    with pytest.raises(PlccError, match="damaged"):
        models.load(path)


def test_a_cut_or_changed_file_is_refused_or_gives_the_same_model(tmp_path):
    data, path = VERSION_1.read_bytes(), tmp_path / "damaged"
    expected, refused = models.load(VERSION_1).score_samples(POINTS), 0
    for at in range(0, len(data), 3):
        for damaged in (data[:at], data[:at] + bytes([data[at] ^ 0x11]) + data[at + 1 :]):
            path.write_bytes(damaged)
            try:
                assert np.array_equal(models.load(path).score_samples(POINTS), expected)
            except PlccError:
                refused += 1
    assert refused > len(data) / 3


@pytest.mark.parametrize(
    ("name", "change", "cause"),
    [
        ("model.json", lambda text: text.replace(b'"format": 1', b'"format": 2'), "does not read"),
        ("model.json", lambda text: text.replace(b'"version": 1', b'"version": 2'), "not read"),
        ("model.json", lambda text: text.replace(b"mixture.Greedy", b"pathlib.Path"), "damaged"),
        ("0.npy", lambda _: npy(np.array([{}, {}], object)), "damaged"),
        ("0.npy", lambda _: npy(np.ones(5)), "damaged"),
        ("2.npy", lambda _: npy(-np.ones((2, 2, 2))), "damaged"),
    ],
)
def test_another_version_a_pickle_or_wrong_parts_are_refused(tmp_path, name, change, cause):
    with pytest.raises(ValueError, match=cause):
        models.load(rewritten(tmp_path / "model", name, change))


def test_a_model_of_another_kind_is_named():
    with pytest.raises(ValueError, match="holds a GreedyGaussianMixture"):
        models.load(VERSION_1, models.MoveRecognizer)


def test_an_unfitted_model_is_not_saved(tmp_path):
    with pytest.raises(ValueError, match="not fitted"):
        models.GreedyGaussianMixture().save(tmp_path / "model")
    assert not list(tmp_path.iterdir())


def test_without_the_extra_a_command_says_how_to_install_it():
    script = "import sys; sys.modules['sklearn'] = None; from plcc.cli import main; main()"
    command = [sys.executable, "-c", script, "cluster", "points.csv"]
    done = subprocess.run(command, capture_output=True, text=True, cwd=Path(__file__).parents[2])
    assert done.returncode == 1
    assert done.stderr.startswith("error[EXTRA]") and "[models]" in done.stderr
