"""plcc cluster."""

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

from plcc import models
from plcc.cli import main
from tests.models.mixture.support import grid, write_csv

POINTS, LABELS = grid(3, 100, d=3, apart=10)


@pytest.fixture
def cluster(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    write_csv("data.csv", np.column_stack([POINTS, np.arange(300)]), "x,y,$z^$,ID")

    def run(*arguments):
        monkeypatch.setattr("sys.argv", ["plcc", "cluster", *arguments])
        with pytest.raises(SystemExit) as stopped:
            main()
        return stopped.value.code, "".join(capsys.readouterr())

    return run


def test_it_writes_labels_and_a_model_and_says_what_it_left_out(cluster):
    status, said = cluster("data.csv")
    assert status == 0 and "3 clusters in 300 rows" in said and "not used: ID" in said
    labels = np.loadtxt("data.labels.csv", skiprows=1)
    assert adjusted_rand_score(LABELS, labels) == 1
    assert np.array_equal(models.load("data.model").predict(POINTS), labels)


def test_a_saved_model_finds_its_columns_by_name(cluster):
    cluster("data.csv")
    write_csv("new.csv", POINTS[:, ::-1], "$z^$,Y,X")
    assert cluster("new.csv", "--model", "data.model")[0] == 0
    assert np.array_equal(*(np.loadtxt(f"{n}.labels.csv", skiprows=1) for n in ("new", "data")))


@pytest.mark.parametrize(
    ("columns", "shown"), [("x", "points"), ("x,$z^$", "$z^$"), ("x,y,$z^$", "discriminant 1")]
)
def test_the_plot_suits_the_number_of_columns(cluster, tmp_path, columns, shown):
    assert cluster("data.csv", "--columns", columns, "--plot", "plot.svg")[0] == 0
    assert shown in (tmp_path / "plot.svg").read_text()


def test_a_local_worker_gives_the_count_asked_for(cluster):
    status, said = cluster("data.csv", "--workers", "1", "-k", "2")
    assert status == 0 and said.startswith("2 clusters")


def test_a_search_cut_short_warns(cluster):
    assert "warning[MODEL]" in cluster("data.csv", "--max-components", "2")[1]


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        (["missing.csv"], 1, "cannot read"),
        (["data.csv", "--columns", "x,w"], 1, "no column w"),
        (["data.csv", "-o", "data.csv"], 1, "would replace"),
        (["data.csv", "--save-model", "no/where"], 1, "does not exist"),
        (["data.csv", "-k", "400"], 1, "too short"),
        (["data.csv", "--model", "data.csv"], 1, "not a saved model"),
        (["data.csv", "--plot", "plot.doc"], 2, ".png"),
    ],
)
def test_a_mistake_is_named_and_writes_nothing(cluster, tmp_path, arguments, status, cause):
    code, said = cluster(*arguments)
    assert code == status and cause in said
    assert [path.name for path in tmp_path.iterdir()] == ["data.csv"]
