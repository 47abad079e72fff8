import json

import pytest

from graphrec.errors import InputError
from graphrec.model.records import Person, Record
from graphrec.readers import private
from tests.core.conftest import ids
from tests.support import paper, write_jsonl

BIB = """\
@article{sato:hands, title={Hands and grammar in sign languages}, author={Sato, Ed}, year=2023}
@article{LiOkoye, title={Ocean heat waves}, author={Li, Bo}, year=2017}
"""


@pytest.fixture
def ada(reefs, cli, tmp_path):
    (tmp_path / "mine.bib").write_text(BIB)
    reefs.readers.add("ada")
    cli("reader", "private", "ada", "--add", tmp_path / "mine.bib")
    return reefs


@pytest.mark.parametrize(
    ("record", "reason"),
    [
        (Record("Sign languages"), "close to “Sign languages” from your library"),
        (Record("Zzz", authors=(Person("Sato, Ed"),)), "by Ed Sato, an author of “Zzz”"),
        (Record("Zzz", references=("p6",)), "cited by “Zzz” from your library"),
    ],
)
def test_text_authors_and_references_each_steer(reefs, record, reason):
    for name in ("ada", "bob"):
        reefs.readers.add(name)
    reefs.private.add("ada", [record])
    first = reefs.recommend(reader="ada", method="hybrid").entries[0]
    assert first.paper.id == "p6" and reason in first.reason
    assert not reefs.recommend(reader="bob").entries and reefs.stats().papers == 7
    reefs.private.remove("ada")
    assert not reefs.recommend(reader="ada").entries


def test_a_paper_that_arrives_becomes_a_mark(ada, tmp_path):
    new = paper("p8", "Hands and Grammar in Sign Languages", ["Ed Sato"], year=2023)
    ada.load(write_jsonl(tmp_path / "new.jsonl", [new]), train=False)
    assert {mark.paper: mark.mark for mark in ada.marks("ada")} == dict.fromkeys(
        ["p3", "p8"], "relevant"
    )
    assert ada.private.papers("ada") == {}
    assert ada.private.keys("ada") == {"p3": "LiOkoye", "p8": "sato:hands"}
    assert "p8" not in ids(ada.recommend(reader="ada", all=True))


def test_they_are_backed_up_and_deleted_with_the_reader(ada, cli, tmp_path):
    cli("reader", "private", "ada", "--add", tmp_path / "mine.bib")
    (listed,) = json.loads(cli("reader", "private", "ada", "--format", "json").stdout)
    assert listed["record"]["id"] == "local:sato:hands"
    kept = ada.private.papers("ada")
    cli("export", tmp_path / "backup.zip")
    assert "1 private paper" in cli("reader", "remove", "ada", input="y").stderr
    for table in ("private_papers", "citation_keys"):
        assert ada._home.state.read(f"SELECT * FROM {table}") == []
    cli("import", tmp_path / "backup.zip")
    assert (ada.private.papers("ada"), ada.private.keys("ada")) == (kept, {"p3": "LiOkoye"})


def test_past_the_limit_nothing_is_added(ada, monkeypatch):
    monkeypatch.setattr(private, "MAX_PAPERS", 2)
    with pytest.raises(InputError, match="2 private papers"):
        ada.private.add("ada", [Record("One"), Record("Two")])
    assert ada.private.count("ada") == 1
