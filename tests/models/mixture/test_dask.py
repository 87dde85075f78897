"""The mixture on a real Dask cluster, which these tests start on loopback."""

import os
import socket
import tempfile
import tracemalloc
from pathlib import Path

import numpy as np
import psutil
import pytest

from plcc import PlccError
from plcc.cli import commands
from plcc.models.mixture import GreedyGaussianMixture, cluster, open_dataset
from plcc.models.tables import Table
from tests.models.mixture.support import grid, write_csv


@pytest.fixture(scope="module")
def client():
    with cluster.local_cluster(2) as started:
        yield started


@pytest.fixture(scope="module")
def large(tmp_path_factory):
    """A file of ten pieces, and its model as fitted in this process."""
    path = tmp_path_factory.mktemp("large") / "points.csv"
    path.write_bytes(write_csv(path, grid(4, 5000, apart=4)[0], header="").read_bytes() * 100)
    return path, GreedyGaussianMixture(sample_size=2000).fit(path)


def same(first, second):
    names = ("weights_", "means_", "covariances_")
    return all(np.array_equal(getattr(first, name), getattr(second, name)) for name in names)


def test_a_file_gives_the_same_model_as_in_process_to_the_last_bit(client, large):
    path, alone = large
    assert alone.n_components_ == 4
    assert same(GreedyGaussianMixture(sample_size=2000).fit(path, client=client), alone)


def test_an_array_does_too(client):
    points, model = grid(3, 200_000)[0], GreedyGaussianMixture(sample_size=2000)
    assert same(
        GreedyGaussianMixture(sample_size=2000).fit(points, client=client), model.fit(points)
    )


def test_a_worker_killed_in_mid_fit_changes_nothing(client, large):
    path, alone = large
    victims = list(client.run(os.getpid).values())[:1]

    def kill_one(stage):
        if stage.startswith("refining"):
            psutil.Process(victims.pop()).kill()

    model = GreedyGaussianMixture(sample_size=2000).fit(path, client=client, progress=kill_one)
    assert not victims and same(model, alone)
    client.wait_for_workers(2)


def test_a_workers_complaint_arrives_with_its_line(client, tmp_path):
    (path := tmp_path / "bad.csv").write_text("x,y\n" + "1,2\n" * 2000 + "1,oops\n")
    with pytest.raises(ValueError, match=r"(?s)'oops'.*bad\.csv:2002"):
        GreedyGaussianMixture().fit(path, client=client)


def test_a_local_cluster_listens_on_loopback_and_serves_no_dashboard(client):
    workers = client.scheduler_info()["workers"]
    assert not client.scheduler_info()["services"]
    for address, pid in client.run(os.getpid).items():
        listening = [c for c in psutil.Process(pid).net_connections() if c.status == "LISTEN"]
        assert [f"tcp://{c.laddr.ip}:{c.laddr.port}" for c in listening] == [address]
    addresses = [client.scheduler.address, *workers, *(w["nanny"] for w in workers.values())]
    assert all(address.startswith("tcp://127.0.0.1:") for address in addresses)


def test_the_command_labels_alike_with_a_scheduler(client, tmp_path):
    path = str(write_csv(tmp_path / "points.csv", grid(3, 100)[0]))
    for name, more in (("here", []), ("there", ["--scheduler", client.scheduler.address])):
        commands(["cluster", path, "-o", str(tmp_path / name), *more], standalone_mode=False)
    assert (tmp_path / "here").read_text() == (tmp_path / "there").read_text()


def test_memory_does_not_grow_with_the_file_and_no_scratch_file_is_left(
    large, tmp_path, monkeypatch
):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    with open_dataset(large[0]) as data:
        held = len(data) * 2 * 8
        assert sum(path.stat().st_size for path in Path(tmp_path).glob("*/*")) == held
        tracemalloc.start()
        GreedyGaussianMixture(4, sample_size=2000).fit(data)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
    assert peak < held / 4 and not list(tmp_path.iterdir())


def test_no_process_of_a_cluster_keeps_its_share_of_the_data(client, large, monkeypatch, tmp_path):
    small = write_csv(tmp_path / "small.csv", grid(1, 20)[0])
    client.run(lambda: GreedyGaussianMixture().fit(small).n_components_)  # loads the code
    spans = Table.spans
    monkeypatch.setattr(Table, "spans", lambda table: spans(table, 400_000))  # to scale with it
    with open_dataset(large[0], client=client) as data:
        client.run(tracemalloc.start)
        tracemalloc.start()
        model = GreedyGaussianMixture(4, sample_size=2000).fit(data)
        peaks = [
            tracemalloc.get_traced_memory(),
            *client.run(tracemalloc.get_traced_memory).values(),
        ]
        tracemalloc.stop()
        client.run(tracemalloc.stop)
        share = len(data) * 2 * 8 / 2
    assert max(peak for _, peak in peaks) < 0.75 * share
    assert np.allclose(np.sort(model.means_, 0), np.sort(large[1].means_, 0), atol=0.05)


def test_a_cluster_without_workers_is_reported(monkeypatch):
    monkeypatch.setattr(cluster, "NO_WORKER_SECONDS", 0)
    with cluster.local_cluster(0) as empty, pytest.raises(PlccError, match="no worker"):
        GreedyGaussianMixture().fit(np.eye(3), client=empty)


def test_a_port_with_no_scheduler_is_reported(monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.2)
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        with pytest.raises(PlccError, match="cannot reach"):
            cluster.connect(f"tcp://127.0.0.1:{reserved.getsockname()[1]}")
