"""After an upgrade, the merge, the graph and the index are those of the new code."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from graphrec.catalogue import contents
from tests.faults import victims
from tests.faults.conftest import open_home

ROOT = Path(__file__).parents[2]
SHOUTED = "MATCH (p:Paper {id: 'syn70'}) RETURN p.title = upper(p.title) AS shouted"
# A merge that gives other tables.
UPGRADE = """
def merge(records, *rest, before=merge):
    return before(records.with_columns(pl.col("title").str.to_uppercase()), *rest)
"""


@pytest.fixture
def code(tmp_path):
    """A copy of graphrec, laid out as it is when installed."""
    package, ignore = tmp_path / "site" / "graphrec", shutil.ignore_patterns("__pycache__")
    shutil.copytree(ROOT / "graphrec", package, ignore=ignore)
    for name in ("loaders", "cypher"):
        shutil.copytree(ROOT / name, package / name, ignore=ignore)
    return package


def append(path, text):
    with path.open("a") as file:
        file.write(text)


def test_the_stamp_covers_every_file_wherever_it_lies(code):
    def stamp(folder=code.parent):
        call = [sys.executable, "-c", "from graphrec.system.files import *; print(code_stamp())"]
        return subprocess.check_output(call, cwd=folder, env=os.environ | {"PYTHONPATH": ""})

    stamps = [stamp()]
    assert stamp() == stamp(ROOT) == stamps[0]
    (code / "new").mkdir()
    old = "model/names.py", "cypher/read/export_texts.cypher", "loaders/text.py"
    for name in (*old, "new/moved.py", "new/twin.py"):
        append(code / name, "\n")
        stamps.append(stamp())
    assert len(set(stamps)) == 6


def test_an_upgrade_merges_again_once(store, library, scene, home, code):
    def run(*arguments, status=0):
        return victims.command(*arguments, status=status, cwd=code.parent).stdout

    library.load(scene.file, reader="ada", train=False)
    old_index = list(home.glob("index/*"))
    append(code / "catalogue" / "merge.py", UPGRADE)
    assert "Journal of Invented" in run("recommend", "--like", "syn70")
    assert list(home.glob("index/*")) != old_index
    merged = (home / "catalogue" / "manifest.json").read_bytes()
    if store == "neo4j":
        assert "run `graphrec sync`" in " ".join(run("status", status=1).split())
        run("sync")
    run("status")
    # This process is now the old version, still running: it follows, and does not merge back.
    assert library.query(SHOUTED) == [{"shouted": True}]
    assert len(library.marks("ada")) == 40
    assert (home / "catalogue" / "manifest.json").read_bytes() == merged


def test_a_read_only_home_keeps_its_merge_after_an_upgrade(scene, home, cli, code):
    scene.copy(home)
    listing = "recommend", "--reader", "ada", "--format", "csv"
    expected = cli(*listing).stdout
    append(code / "catalogue" / "merge.py", UPGRADE)
    with victims.read_only(home) as run:
        assert run(*listing, cwd=code.parent).stdout == expected
        assert "read-only" in run("status", status=1, cwd=code.parent).stdout


def test_an_upgrade_that_merges_alike_keeps_the_graph(scene, home, monkeypatch):
    with monkeypatch.context() as patch, open_home(home) as library:
        for module in (contents, sys.modules["graphrec.catalogue.catalogue"]):
            patch.setattr(module, "code_stamp", lambda: "earlier")
        library.load(scene.file, train=False)
    graph = list(home.glob("graph/*.lbug"))
    with open_home(home) as library:
        assert library._home.catalogue.outdated()
        assert library.stats().papers == 40
        assert not library._home.catalogue.outdated()
    assert list(home.glob("graph/*.lbug")) == graph
