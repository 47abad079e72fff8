"""kill -9 at seeded points, and a disk that fills up."""

import os
import random
import shutil

import pytest

from graphrec.system.files import checksum
from tests.faults import victims
from tests.faults.conftest import open_home, snapshot

POINTS = int(os.environ.get("GRAPHREC_TEST_KILLS", "12"))  # moments at which each job is killed


def killed_homes(scene, folder, work, argument, prepare=lambda home: None, points=POINTS):
    """A copy of the scene's home after each kill."""

    def attempt(name, **fault):
        home = scene.copy(folder / name)
        prepare(home)
        return home, victims.run(work, home, argument, **fault)

    _, operations = attempt("undisturbed")
    rng, kills = random.Random(8), 0
    for point in range(points):
        kill_at = 1 + int((point + rng.random()) / points * operations)
        delay = rng.choice([0, rng.random() / 200])
        home, outcome = attempt(f"killed-{point}", kill_at=kill_at, delay=delay)
        kills += outcome is None
        yield home
        shutil.rmtree(home, ignore_errors=True)
    assert kills > points * 0.7


def marked(library):
    return {mark.paper for mark in library.marks("ada")}


@pytest.mark.parametrize(
    ("name", "load", "points"),
    [
        ("scene", victims.load, POINTS),
        ("small_scene", victims.load, POINTS),
        ("small_scene", victims.load_folding, POINTS // 2),
    ],
)
def test_a_killed_load(request, tmp_path, name, load, points):
    scene = request.getfixturevalue(name)
    for home in killed_homes(scene, tmp_path, load, scene.file, points=points):
        with open_home(home) as library:
            assert snapshot(library) in (scene.before, scene.after)
            victims.load(library, scene.file)
            assert snapshot(library) == scene.after
            assert marked(library) == {"syn50"}


def test_a_killed_index_build(scene, tmp_path):
    def drop_index(home):
        shutil.rmtree(home / "index")

    for home in killed_homes(scene, tmp_path, victims.build_index, None, drop_index):
        with open_home(home) as library:
            assert snapshot(library) == scene.before


def test_a_killed_import(scene, tmp_path):
    backup = tmp_path / "backup.zip"
    with open_home(scene.copy(tmp_path / "source")) as library:
        library.backup.export(backup)
    for home in killed_homes(scene, tmp_path, victims.import_, backup, shutil.rmtree):
        with open_home(home) as library:
            library.backup.import_(backup)
            assert (snapshot(library), marked(library)) == (scene.before, {"syn50"})


def test_a_killed_stream_of_marks(scene, tmp_path):
    receipts = tmp_path / "receipts.txt"
    homes = killed_homes(
        scene, tmp_path, victims.mark_stream, receipts, lambda _: receipts.write_text("")
    )
    for home in homes:
        with open_home(home) as library:
            assert marked(library) >= {"syn50", *receipts.read_text().split()}
            victims.mark_stream(library, receipts)
            assert marked(library) == {"syn50", *victims.MARKED}


@pytest.mark.parametrize("limit", [100, 5_000, 100_000, 600_000])
def test_a_load_on_a_full_disk(either_scene, home, limit):
    scene = either_scene
    scene.copy(home)
    failure = victims.run(victims.load_folding, home, scene.file, file_limit=limit)
    assert str(home) in failure
    with open_home(home) as library:
        victims.load(library, scene.file)
        assert snapshot(library) == scene.after
        assert marked(library) == {"syn50"}


def test_a_log_on_a_full_disk_leaves_the_graph_as_it_was(small_scene, home):
    (file,) = small_scene.copy(home).glob("graph/*.lbug")
    before = checksum(file)
    assert str(home) in victims.run(victims.load_until_logging, home, small_scene.file)
    assert checksum(file) == before
    with open_home(home) as library:
        assert snapshot(library) == small_scene.after


def test_a_mark_on_a_full_disk_is_not_acknowledged(scene, home, tmp_path):
    scene.copy(home)
    failure = victims.run(victims.mark_stream, home, tmp_path / "receipts", file_limit=100)
    assert "state.db" in failure
    assert (tmp_path / "receipts").read_text() == ""
    with open_home(home) as library:
        assert marked(library) == {"syn50"}
