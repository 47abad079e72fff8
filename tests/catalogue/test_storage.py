"""The files on disk: crashes, a full disk, damage and newer formats."""

import json
import shutil
import signal
import subprocess
import sys

import pytest

from graphrec import synthetic
from graphrec.catalogue import Catalogue, storage
from graphrec.errors import StoreError
from tests.catalogue.support import own, papers, record

# Adds 40 papers, but is killed at the given flush to disk, or may write only so many bytes.
LOAD = """
import itertools, os, resource, signal, sys
from pathlib import Path
from graphrec import synthetic
from graphrec.catalogue import Catalogue
from graphrec.model.records import Source

folder, fault, limit = sys.argv[1:]
flushes, fsync = itertools.count(1), os.fsync
if fault == "kill":
    os.fsync = lambda d: os.kill(os.getpid(), 9) if next(flushes) == int(limit) else fsync(d)
else:
    resource.setrlimit(resource.RLIMIT_FSIZE, (int(limit), int(limit)))
Catalogue(Path(folder)).add([Source("/more", "graphrec", synthetic.papers(40))])
"""


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def load_with_fault(catalogue, *fault):
    command = [sys.executable, "-B", "-c", LOAD, catalogue.folder, *map(str, fault)]
    return subprocess.run(command, capture_output=True, text=True)


@pytest.mark.parametrize(("flush", "count"), [(1, 1), (4, 1), (5, 41)])
def test_a_killed_load_is_all_or_nothing_and_a_second_one_completes_it(
    catalogue, tmp_path, flush, count
):
    catalogue.add([own(record(id="p1"))])
    undisturbed = Catalogue(shutil.copytree(catalogue.folder, tmp_path / "copy"))
    assert load_with_fault(catalogue, "kill", flush).returncode == -signal.SIGKILL
    assert len(papers(catalogue)) == count
    for each in (catalogue, undisturbed):
        each.add([own(*synthetic.papers(40), name="/more")])
    assert catalogue.revision() == undisturbed.revision()
    assert len(contents(catalogue.folder)) == len(contents(undisturbed.folder))


def test_a_write_that_fails_leaves_the_catalogue_as_it_was(catalogue):
    catalogue.add([own(record(id="p1"))])
    before = contents(catalogue.folder)
    assert "NoSpaceError: space ran out" in load_with_fault(catalogue, "limit", 20_000).stderr
    assert contents(catalogue.folder) == before


def test_a_small_load_leaves_large_parts_alone_and_small_ones_do_not_pile_up(
    catalogue, monkeypatch
):
    monkeypatch.setattr(storage, "PART_ROWS", 20)
    monkeypatch.setattr(storage, "SMALL_PART", 10)
    catalogue.add([own(*synthetic.papers(40))])
    large = set(catalogue.folder.glob("records-*"))
    for day in range(3):
        catalogue.add([own(record(id=f"day{day}"))])
    assert len(set(catalogue.folder.glob("records-*")) - large) == 1
    catalogue.add([own(record("Retitled", id="syn0"))], overwrite=True)
    assert sum(path.exists() for path in large) == 1
    reopened = papers(Catalogue(catalogue.folder))
    assert (len(reopened), reopened["syn0"]["title"]) == (43, "Retitled")


def test_a_newer_format_is_refused_untouched(catalogue):
    catalogue.add([own(record(id="p1"))])
    (catalogue.folder / "manifest.json").write_text(json.dumps({"format": 99, "parts": 7}))
    before = contents(catalogue.folder)
    for action in [catalogue.revision, lambda: catalogue.add([own(record(id="p2"))])]:
        with pytest.raises(StoreError, match=r"newer graphrec.*99"):
            action()
    assert contents(catalogue.folder) == before


@pytest.mark.parametrize("pattern", ["records-*", "issued-*", "manifest.json"])
def test_a_truncated_file_is_named(catalogue, pattern):
    catalogue.add([own(record(id="p1"))])
    [path] = catalogue.folder.glob(pattern)
    path.write_bytes(path.read_bytes()[:100])
    with pytest.raises(StoreError, match=path.name):
        Catalogue(catalogue.folder).tables()


def test_the_revision_needs_no_polars(catalogue):
    catalogue.add([own(record(id="p1"))])
    script = (
        "import sys, pathlib; from graphrec.catalogue import Catalogue;"
        "print(Catalogue(pathlib.Path(sys.argv[1])).revision(), 'polars' in sys.modules)"
    )
    output = subprocess.check_output([sys.executable, "-c", script, catalogue.folder], text=True)
    assert output.split() == [catalogue.tables().revision, "False"]


def test_a_field_that_a_catalogue_predates_reads_as_null(catalogue, monkeypatch):
    write = storage._write
    with monkeypatch.context() as older:
        lacking = ["venue", "retracted"]
        older.setattr(storage, "_write", lambda to, f: write(to, f.drop(lacking, strict=False)))
        catalogue.add([own(record(id="p1", venue="Tides", year=2020))])
    upgraded = Catalogue(catalogue.folder)
    upgraded.add([own(record("Kelp", id="p2", venue="Algae"), name="/new.jsonl")])
    found = papers(Catalogue(catalogue.folder)).values()
    assert [(paper["venue"], paper["retracted"], paper["year"]) for paper in found] == [
        (None, False, 2020),
        ("Algae", False, None),
    ]


def test_a_field_of_a_newer_graphrec_is_not_dropped(catalogue, monkeypatch):
    write = storage._write
    monkeypatch.setattr(storage, "_write", lambda to, f: write(to, f.with_columns(novelty=1)))
    catalogue.add([own(record(id="p1"))])
    with pytest.raises(StoreError, match=r"newer graphrec \(it has the field novelty\)"):
        Catalogue(catalogue.folder).tables()
