"""`export` and `import`."""

import csv
import json
import shutil
import stat

import pytest

import graphrec
from graphrec.errors import InputError, UsageError
from graphrec.model.settings import Settings
from tests.support import paper, write_jsonl

PAPERS = [
    paper("p1", '=HYPERLINK("x")', ["Ada Quill", "Bo Reed"], year=2020),
    paper("p2", "Northern tides", ["Ada Marsh"], ["p1"]),
    paper("p3", "Tides of the north", ["Ada Quill"], ["p1", "10.1000/x"]),
    paper("p4", "Kelp and tides", ["Bo Reed"], ["p1"]),
]


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    """A home with papers, a correction, a reader's marks, weights and a credential."""
    tmp_path = tmp_path_factory.mktemp("backup")
    with graphrec.Library(settings=Settings(tmp_path / "source")) as opened:
        opened.load(write_jsonl(tmp_path / "papers.jsonl", PAPERS[:3]), reader="ada", train=False)
        opened.load(write_jsonl(tmp_path / "papers.jsonl", PAPERS), train=False)
        opened.curate.merge("p2", "p3")
        opened.train()
        with opened._home.state.writing() as db:
            db.execute("INSERT INTO link_keys SELECT id, x'00ff' FROM readers")
        yield opened


def test_a_zip_restores_everything_but_credentials(store, source, library, cli, tmp_path):
    path = tmp_path / "backup.zip"
    source.backup.export(path)
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
    assert "Imported 3 papers and 1 reader." in cli("import", path).stderr
    assert library.stats().revision == source.stats().revision
    assert library.marks("ada") == source.marks("ada") != []
    assert library.recommend(reader="ada").entries == source.recommend(reader="ada").entries
    weights = [(each._home.path / "weights.json").read_bytes() for each in (library, source)]
    assert weights[0] == weights[1]
    with library._home.state.reading() as db:
        assert db.execute("SELECT * FROM link_keys").fetchall() == []
    assert library.curate.split("p2") == ["p2", "p3"]


def test_the_graph_is_plain_csv_with_ids(source, cli, tmp_path, monkeypatch):
    monkeypatch.setenv("GRAPHREC_HOME", str(source._home.path))
    assert "3 papers" in cli("export", tmp_path / "backup").stderr

    def rows(name):
        with (tmp_path / "backup" / "graph" / f"{name}.csv").open(newline="") as file:
            return list(csv.DictReader(file))

    papers = {row["id"]: row for row in rows("papers")}
    assert (papers["p1"]["title"], papers["p2"]["aliases"]) == ('\'=HYPERLINK("x")', "p3")
    cites = {(row["source"], row["target"]) for row in rows("cites")}
    assert cites == {("p2", "p1"), ("p2", "10.1000/x"), ("p4", "p1")}
    assert rows("coauthored") == [
        {"source": "ada-quill", "target": "bo-reed", "papers": "1", "last_year": "2020"}
    ]


def test_a_folder_that_was_zipped_by_hand_restores(source, library, tmp_path):
    source.backup.export(tmp_path / "backup")
    library.backup.import_(shutil.make_archive(tmp_path / "sent", "zip", tmp_path, "backup"))
    assert library.marks("ada") == source.marks("ada")


def test_nothing_is_overwritten(source, library, cli, tmp_path):
    path = tmp_path / "backup"
    source.backup.export(path)
    with pytest.raises(UsageError, match="exists already"):
        source.backup.export(path)
    cli("reader", "add", "bo")
    with pytest.raises(UsageError, match="holds data already"):
        library.backup.import_(path)
    assert (library.stats().papers, library.stats().readers) == (0, 1)


def test_an_import_that_was_cut_short_can_be_run_again(source, library, tmp_path):
    source.backup.export(tmp_path / "backup")
    with library._home.changing(sync=False) as catalogue:
        catalogue.restore(source._home.catalogue)
    library.backup.import_(tmp_path / "backup")
    assert library.marks("ada") == source.marks("ada")


def test_newer_damaged_and_foreign_backups_are_refused(source, library, tmp_path):
    path = tmp_path / "backup"
    source.backup.export(path)
    summary = json.loads((path / "backup.json").read_text())

    def refused(cause, target=path):
        with pytest.raises(InputError, match=cause):
            library.backup.import_(target)

    refused("no such file", tmp_path / "absent.zip")
    refused("not a whole graphrec backup", path / "graph" / "papers.csv")
    refused("not a graphrec backup", path / "graph")
    (path / "readers" / "marks.jsonl").write_text("")
    refused(r"marks\.jsonl is missing or has changed")
    for version in ["format", "state_format"]:
        (path / "backup.json").write_text(json.dumps(summary | {version: 99}))
        refused("newer graphrec.*99")
    assert (library.stats().papers, library.stats().readers) == (0, 0)


def test_an_empty_home_can_be_backed_up(library, tmp_path):
    assert library.backup.export(tmp_path / "backup.zip").papers == 0
    assert library.backup.import_(tmp_path / "backup.zip").readers == 0
