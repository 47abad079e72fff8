"""What each release stored opens whole. `make.py` wrote the folders beside this file."""

import json
import shutil
import stat
from pathlib import Path

import pytest

from graphrec import Library
from graphrec.catalogue import manifest
from graphrec.readers import links
from tests.faults import victims


@pytest.fixture(params=["0.1.0"])
def release(request):
    return Path(__file__).with_name(request.param)


@pytest.fixture
def held(release):
    return json.loads((release / "held.json").read_text())


@pytest.fixture
def old_home(release, home):
    shutil.unpack_archive(release / "home.zip", home)
    return home


def assert_whole(library, release, held, tmp_path):
    assert {id_: library.get_paper(id_).title for id_ in held["papers"]} == held["papers"]
    assert {id_: library.get_author(id_).name for id_ in held["authors"]} == held["authors"]
    assert library.stats().papers == len(held["papers"])
    assert library.get_paper("10.5555/north") == library.get_paper("10.5555/again")
    assert library.get_paper("10.5555/urchin").authors[0] == library.get_author("Ada Quill")
    for reader, marks in held["marks"].items():
        expected = {library.get_paper(paper).id: mark for paper, mark in marks.items()}
        assert {mark.paper: mark.mark for mark in library.marks(reader)} == expected
        assert library.recommend(reader=reader).entries
    assert [entry.paper.id for entry in library.jobs.digests("ada")[0].entries] == held["sent"]
    assert {entry.strength for entry in library.jobs.digests("ada")[0].entries} == {None}
    assert [(run.job, run.outcome) for run in library.jobs.history()] == [("weekly", "ok")]
    shutil.unpack_archive(release / "backup.zip", tmp_path / "saved")
    for name in ("weights.json", "fetch.json"):
        assert (library._home.path / name).read_bytes() == (tmp_path / "saved" / name).read_bytes()
    stored = manifest.read(library._home.catalogue.folder)
    assert (stored.format, set(stored.checksums)) == (manifest.FORMAT, set(stored.files))
    assert library._home.originals.damage() == {}


def test_a_home_opens_whole(release, old_home, held, tmp_path):
    with Library(old_home) as library:
        assert_whole(library, release, held, tmp_path)
        assert library.access.find([held["sign_in"]]).get(held["sign_in"]).person == "ada"
        assert (
            links.grant_of(library.access, held["unsubscribe"].rpartition("/")[2]).reader == "ada"
        )
    assert stat.S_IMODE((old_home / "state.db").stat().st_mode) == 0o600


def test_a_backup_opens_whole_and_may_be_imported_twice(release, library, held, tmp_path):
    for _ in range(2):
        library.backup.import_(release / "backup.zip")
    assert_whole(library, release, held, tmp_path)


def test_a_read_only_home_lists_and_exports(release, old_home, held, tmp_path):
    with victims.read_only(old_home) as run:
        assert "Journal of Invented" in run("recommend", "--reader", "bo").stdout
        run("export", tmp_path / "backup.zip")
    with Library(tmp_path / "new") as library:
        library.backup.import_(tmp_path / "backup.zip")
        assert_whole(library, release, held, tmp_path)


@pytest.mark.parametrize("lost", ["state.db", "catalogue/manifest.json", "catalogue/records-*"])
def test_a_loss_from_before_the_upgrade_is_noticed(release, old_home, held, cli, tmp_path, lost):
    next(old_home.glob(lost)).unlink()
    assert "is missing" in " ".join(cli("status", status=1).stdout.split())
    cli("import", release / "backup.zip")
    with Library(old_home) as library:
        assert_whole(library, release, held, tmp_path)
