"""Damage to the catalogue or to state.db is noticed, is never built on, and can be undone."""

import json
import os
import shutil
import sqlite3
from contextlib import closing

import pytest

from graphrec.errors import StoreError
from graphrec.lists import training
from graphrec.scoring.blend.weights import FORMAT
from tests.faults.conftest import open_home, snapshot
from tests.faults.test_damage import delete, overwrite, truncate


def empty(path):
    path.write_bytes(b"")


def rot(path):
    """Ten bytes change, and neither the size nor the time."""
    status, content = path.stat(), bytearray(path.read_bytes())
    middle = len(content) // 2
    content[middle : middle + 10] = bytes(byte ^ 1 for byte in content[middle : middle + 10])
    path.write_bytes(content)
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))


def drop_parts(path):
    path.write_text(json.dumps(json.loads(path.read_text()) | {"parts": []}))


def wipe_marks(path):
    """One page, which opening the file does not read."""
    with closing(sqlite3.connect(path)) as db:
        (page,) = db.execute("SELECT rootpage FROM sqlite_schema WHERE name = 'marks'").fetchone()
    with path.open("r+b") as file:
        file.seek((page - 1) * 4096)
        file.write(b"\xff" * 4096)


PAPERS = [
    *(("catalogue/manifest.json", how) for how in (delete, empty, rot, drop_parts)),
    *(("catalogue/records-*", how) for how in (delete, truncate, rot)),
    *(("catalogue/issued-*", how) for how in (delete, rot)),
    ("catalogue", shutil.rmtree),
]
READERS = [("state.db", how) for how in (delete, empty, truncate, overwrite, wipe_marks)]


@pytest.fixture(scope="module")
def backup(scene, tmp_path_factory):
    folder = tmp_path_factory.mktemp("backup")
    with open_home(scene.copy(folder / "home")) as library:
        library.backup.export(folder / "backup.zip")
    return folder / "backup.zip"


def damaged(home, pattern, damage):
    (path,) = home.glob(pattern)
    damage(path)
    return path


def originals(home):
    files = [*home.glob("catalogue/*"), *home.glob("state.db")]
    return {file.name: file.read_bytes() for file in files}


def marked(library):
    return {mark.paper for mark in library.marks("ada")}


@pytest.mark.parametrize(("pattern", "damage"), PAPERS + READERS)
def test_damage_is_named_and_refused_and_a_backup_undoes_it(
    scene, backup, home, cli, tmp_path, pattern, damage
):
    scene.copy(home)
    cli("status")
    path = damaged(home, pattern, damage)
    before = originals(home)
    with open_home(home) as library:
        (problem,) = library.jobs.status().problems
    assert str(path) in problem
    assert "`graphrec import BACKUP`" in problem
    for command in ["export", tmp_path / "new.zip"], ["load", scene.file], ["sync"]:
        assert str(path) in cli(*command, status=1).stderr
    assert originals(home) == before
    assert not (tmp_path / "new.zip").exists()

    cli("import", backup)
    cli("status")
    with open_home(home) as library:
        assert (snapshot(library), marked(library)) == (scene.before, {"syn50"})


@pytest.mark.parametrize(("pattern", "damage"), PAPERS + READERS)
def test_repair_needs_no_backup_and_keeps_the_sound_part(scene, home, cli, pattern, damage):
    path = damaged(scene.copy(home), pattern, damage)
    remains = path.read_bytes() if path.exists() else None
    with open_home(home) as library:
        if pattern != "state.db":
            assert snapshot(library) == scene.before  # lists go on
    said = cli("repair").stderr
    assert "Lost: " in said
    if remains is not None:
        assert [file.read_bytes() for file in home.glob(f"damaged-*/**/{path.name}")] == [remains]
    cli("status")
    if pattern in ("catalogue", "catalogue/records-*"):
        assert ("all papers" if pattern == "catalogue" else "60 of the records from") in said
        cli("load", scene.file.with_name("first.jsonl"), "--no-train")
    with open_home(home) as library:
        assert snapshot(library) == scene.before
        if pattern != "state.db":
            assert marked(library) == {"syn50"}
        elif damage is wipe_marks:
            assert "some or all marks" in said
            assert marked(library) == set()  # but she is still a reader
    assert "Nothing is damaged" in cli("repair").stderr


def test_restoring_the_papers_keeps_newer_marks(scene, backup, home, cli):
    scene.copy(home)
    cli("mark", "ada", "syn3", "--as", "relevant")
    damaged(home, "catalogue/records-*", delete)
    assert "The readers of this home were sound" in cli("import", backup).stderr
    with open_home(home) as library:
        assert (snapshot(library), marked(library)) == (scene.before, {"syn3", "syn50"})


def test_restoring_the_readers_keeps_newer_papers(scene, backup, home, cli):
    scene.copy(home)
    cli("load", scene.file, "--no-train")
    damaged(home, "state.db", empty)
    assert "Imported 1 reader." in cli("import", backup).stderr
    with open_home(home) as library:
        assert (snapshot(library), marked(library)) == (scene.after, {"syn50"})


def test_a_lost_catalogue_does_not_empty_the_graph(store, library, scene, home):
    library.load(scene.file, train=False)
    shutil.rmtree(home / "catalogue")
    with pytest.raises(StoreError, match="catalogue is missing"):
        library.sync()
    assert library.stats().papers == 40


def test_a_running_server_notices_damage_and_reads_no_file_twice(scene, home, monkeypatch):
    from graphrec.catalogue import manifest

    read, checksum = [], manifest.checksum
    monkeypatch.setattr(manifest, "checksum", lambda path: read.append(path) or checksum(path))
    with open_home(scene.copy(home)) as library:
        assert library.jobs.status().problems == library.jobs.status().problems == ()
        assert len(read) == len(set(read)) == 2
        damaged(home, "catalogue/records-*", rot)
        damaged(home, "state.db", wipe_marks)
        assert len(library.jobs.status().problems) == 2


@pytest.mark.parametrize(
    "spoil",
    [
        lambda text: text[:100],
        lambda _: "[1]",
        lambda _: "null",
        lambda text: json.dumps(json.loads(text) | {"weights": 7}),
        lambda text: json.dumps(json.loads(text) | {"papers": "many"}),
        lambda text: text.replace("0.01", "0.91", 1),
    ],
)
def test_damaged_weights_are_named_and_the_next_load_fits_them_again(scene, home, cli, spoil):
    path = scene.copy(home) / "weights.json"
    cli("train")
    path.write_text(spoil(path.read_text()))
    for command in ["status"], ["recommend", "--reader", "ada"]:
        said = " ".join(cli(*command, status=1).output.split())
        assert "weights.json is damaged" in said
        assert "`graphrec train`" in said
    cli("load", scene.file.with_name("first.jsonl"))
    cli("status")


def test_weights_of_another_format_are_no_damage_but_are_due(scene, home, cli):
    other = json.dumps({"format": FORMAT + 1, "inputs": ["gone"], "networks": {}})
    stored = {"papers": 60, "marks": 1, "weights": other}
    (scene.copy(home) / "weights.json").write_text(json.dumps(stored))
    cli("status")
    cli("recommend", "--reader", "ada")
    with open_home(home) as library:
        assert training.is_due(library._home)


def test_status_names_a_damaged_record_of_fetches(generated, home, cli):
    (home / "fetch.json").write_text('{"a')
    assert "fetch.json cannot be read" in cli("status", status=1).stdout
