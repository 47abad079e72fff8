"""A home that is read-only, full or open to others, and a system that limits graphrec."""

import os
import shutil
import sqlite3
import stat
import subprocess
import sys
from contextlib import closing

import pytest

from graphrec.errors import StoreError
from graphrec.graph import embedded
from graphrec.graph.embedded import memory, writer
from graphrec.model.progress import silent
from graphrec.model.records import Record
from tests.faults import victims
from tests.faults.conftest import open_home, snapshot
from tests.graphs import expected, held_embedded, tables_of

LIST = "recommend", "--reader", "ada", "--format", "csv"


@pytest.mark.parametrize("lost", [None, "index", "graph"])
def test_a_read_only_home_lists_and_exports(scene, home, cli, tmp_path, lost):
    scene.copy(home)
    listed = cli(*LIST).stdout
    if lost:
        shutil.rmtree(home / lost)
    with victims.read_only(home) as run:
        assert run(*LIST).stdout == listed
        run("export", tmp_path / "backup.zip")
        if not lost:
            run("status")
            for command in ["mark", "ada", "syn3", "--as", "known"], ["load", scene.file]:
                assert "is read-only" in run(*command, status=1).stderr
    with open_home(tmp_path / "new") as library:
        library.backup.import_(tmp_path / "backup.zip")
        assert snapshot(library) == scene.before
        assert [mark.paper for mark in library.marks("ada")] == ["syn50"]


def test_a_snapshot_of_a_running_home_keeps_the_marks_in_its_log(scene, home, tmp_path):
    live = scene.copy(tmp_path / "live")
    with open_home(live) as library, closing(sqlite3.connect(live / "state.db")) as other:
        other.execute("SELECT * FROM marks").fetchall()  # while it is open, the log stays
        library.mark("ada", "syn3")
        subprocess.run(["cp", "-a", live, home], check=True)
    assert (home / "state.db-wal").stat().st_size
    with victims.read_only(home) as run:
        run("export", tmp_path / "backup")
    assert '"syn3"' in (tmp_path / "backup/readers/marks.jsonl").read_text()


# Runs where it may mount a disk. Each load has more room than the last, and so fails later.
FULL_DISK = """
import shutil, subprocess, sys
from pathlib import Path
from graphrec import GraphrecError
from graphrec import Library

source, file, disk = map(Path, sys.argv[1:])
subprocess.run(["mount", "-t", "tmpfs", "-o", "size=64m", "none", disk], check=True)
for room in (0, 100_000, 400_000, 800_000, 1_200_000, 1_600_000, 2_000_000, 12_000_000):
    home = shutil.copytree(source, disk / "home")
    (disk / "filler").write_bytes(bytes(shutil.disk_usage(disk).free - room))
    try:
        Library(home).load(file, train=False)
        print("loaded")
    except GraphrecError as error:
        print(error)
    with Library(home) as library:
        assert library.recommend(reader="ada").entries and library.search("syn7").papers
        assert not room or library.mark("ada", "syn3") == 1
        if library.stats().revision != library._home.catalogue.revision():
            assert "space ran out" in library.jobs.status().problems[0]
        (disk / "filler").unlink()
        library.load(file, train=False)
        assert (library.stats().papers, library.jobs.status().problems) == (100, ())
    shutil.rmtree(home)
"""


def test_lists_searches_and_marks_go_on_after_a_load_fills_the_disk(scene, tmp_path):
    apart = ["unshare", "--map-root-user", "--mount"]
    if not shutil.which("unshare") or subprocess.run([*apart, "true"]).returncode:
        pytest.skip("mounting a small disk needs Linux's user namespaces")
    (disk := tmp_path / "disk").mkdir()
    call = [*apart, sys.executable, "-c", FULL_DISK, scene.home, scene.file, disk]
    result = subprocess.run(call, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    outcomes = result.stdout.splitlines()
    assert all(line == "loaded" or line.startswith("space ran out") for line in outcomes), outcomes
    assert {"try again" in line for line in outcomes if line != "loaded"} == {True, False}


def open_to_others(home):
    """The files that another user could read."""

    def passable(path):
        return path.stat().st_mode & (stat.S_IRGRP | stat.S_IROTH | stat.S_IXGRP | stat.S_IXOTH)

    files = [path.relative_to(home) for path in home.rglob("*") if path.is_file()]
    return {str(f) for f in files if all(passable(home / step) for step in (f, *f.parents))}


@pytest.fixture
def lax_umask():
    before = os.umask(0o022)
    yield
    os.umask(before)


@pytest.mark.parametrize("others", [set(), {"notes.txt"}])
def test_a_home_made_with_mkdir_is_private(scene, home, lax_umask, others):
    home.mkdir()
    for name in others:
        (home / name).write_text("not graphrec's, so left as it is")
    with open_home(home) as library:
        library.load(scene.file, reader="ada")
        with library._home.state.writing() as db:
            db.execute("DELETE FROM marks")
            assert (home / "state.db-shm").exists()
            assert open_to_others(home) == others


@pytest.mark.parametrize("others", [set(), {"notes.txt"}])
def test_an_open_home_is_closed_by_any_command(scene, home, cli, others):
    scene.copy(home)
    for name in others:
        (home / name).touch()
    subprocess.run(["chmod", "-R", "go+rX", home], check=True)
    assert "state.db" in open_to_others(home)
    cli("search", "kelp")
    assert open_to_others(home) == others


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the limit")
def test_loading_and_listing_under_an_address_space_limit(scene):
    limited = ["sh", "-c", f'ulimit -v {8 << 20} && exec "$@"', "sh"]
    for command in ["load", scene.file], ["recommend", "--like", "syn70"]:
        result = victims.command(*command, prefix=limited)
    assert "Journal of Invented" in result.stdout


def test_a_read_only_home_shows_what_is_in_the_graphs_log(small_scene, home, cli):
    small_scene.copy(home)
    cli("load", small_scene.file, "--no-train")
    assert list(home.glob("graph/*.wal"))
    with victims.read_only(home) as run:
        assert "Journal of Invented" in run("show", "syn60").stdout


def test_a_graph_that_outgrows_its_reservation_gets_more(tmp_path, monkeypatch):
    assert memory.reservations(300 << 30)["max_db_size"] == 512 << 30
    monkeypatch.setattr(memory, "_LEAST_FILE", 8 << 20)
    monkeypatch.setattr(writer, "_likely_bytes", lambda _: 8 << 20)
    tables = tables_of(Record(f"Paper {n}", f"p{n}", abstract=f"{n} " * 5000) for n in range(1200))
    store = embedded.open_store(tmp_path)
    store.mirror(tables, silent)
    assert next(tmp_path.glob("*.lbug")).stat().st_size > 16 << 20
    assert held_embedded(store) == expected(tables)


def test_without_openssl_a_load_ends_in_one_line(scene, home):
    """The real package, whose native module fails as the system's loader makes it fail."""
    script = (
        "import sys\n"
        "class Loader:\n"
        "    def find_spec(self, name, *_):\n"
        "        if name == 'ladybug._lbug':\n"
        "            raise ImportError('libssl.so.3: cannot open shared object file')\n"
        "sys.meta_path.insert(0, Loader())\n"
        "from graphrec.cli import main; main()"
    )
    call = [sys.executable, "-c", script, "load", scene.file]
    result = subprocess.run(call, capture_output=True, text=True)
    (line,) = result.stderr.splitlines()
    assert result.returncode == 1
    assert "(libssl.so.3: cannot open shared object file)" in line
    assert "NEO4J_URI" in line
    assert not (home / "catalogue").exists()


@pytest.mark.parametrize(
    ("system", "remedy"),
    [("win32", "libssl-3-x64.dll"), ("darwin", "brew install openssl@3"), ("linux", "libssl3")],
)
def test_each_system_gets_its_remedy(tmp_path, monkeypatch, system, remedy):
    def failing(_):
        raise ImportError("the library is missing")

    with monkeypatch.context() as patch, pytest.raises(StoreError, match=remedy):
        patch.setattr(embedded, "import_module", failing)
        patch.setattr(sys, "platform", system)
        embedded.open_store(tmp_path)
