"""Other cores and a Dask cluster give the lists that one process gives."""

import subprocess
import sys
from contextlib import ExitStack
from dataclasses import replace

import pytest

from graphrec import Library, Who
from graphrec.errors import ServiceError
from graphrec.lists import parallel
from tools.neo4j_server import free_port

WHOS = [Who(f"invented-{number % 40}") for number in range(48)]


@pytest.fixture(autouse=True)
def small_batches(monkeypatch):
    monkeypatch.setattr("graphrec.lists.recommender.BATCH", 4)


def free_address():
    return f"tcp://127.0.0.1:{free_port()}"


@pytest.fixture
def cluster(tmp_path):
    """A scheduler and two workers, each in a process of its own."""
    distributed = pytest.importorskip("distributed")
    address = free_address()

    with ExitStack() as stack:

        def start(*arguments):
            call = [sys.executable, "-m", "dask", *arguments, "--no-dashboard"]
            call += ["--dashboard-address", "127.0.0.1:0"]
            process = subprocess.Popen(call, cwd=tmp_path, stderr=subprocess.DEVNULL)
            stack.enter_context(process)
            stack.callback(process.kill)
            return process

        start("scheduler", "--host", address)
        worker = "worker", address, "--host", "127.0.0.1", "--no-nanny", "--nthreads", "1"
        workers = [start(*worker), start(*worker)]
        with distributed.Client(address, timeout=60) as client:
            client.wait_for_workers(2, 60)
        yield address, workers


def test_local_cores(generated, monkeypatch):
    expected = list(generated.recommend_many(WHOS))
    pools, on_cores = [], parallel._on_cores
    monkeypatch.setattr(parallel, "WORTH_WORKERS", 0)
    monkeypatch.setattr(parallel, "_cores", lambda: 2)
    monkeypatch.setattr(parallel, "_on_cores", lambda task: pools.append(task) or on_cores(task))
    assert list(generated.recommend_many(WHOS)) == expected
    assert len(pools) == 1


def test_a_cluster_that_loses_a_worker(generated, cluster, monkeypatch, tmp_path):
    address, workers = cluster
    expected = list(generated.recommend_many(WHOS))
    with Library(settings=replace(generated.settings, cluster=address)) as library:
        assert list(library.recommend_many(WHOS)) == expected

        # Now the workers cannot see the index, and one of them dies.
        monkeypatch.setattr(library._home, "index_folder", lambda _: tmp_path / "elsewhere")
        lists = library.recommend_many(WHOS)
        first = next(lists)
        workers[0].kill()
        assert [first, *lists] == expected


def test_an_absent_cluster_is_one_clear_line(generated, monkeypatch):
    monkeypatch.setattr(parallel, "CONNECT_SECONDS", 0.2)
    with (
        Library(settings=replace(generated.settings, cluster=free_address())) as library,
        pytest.raises(ServiceError, match=r"the Dask cluster at tcp://127\.0\.0\.1:\d+ failed"),
    ):
        list(library.recommend_many(WHOS))
