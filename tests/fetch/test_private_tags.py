"""Tags in a person's own library stay theirs, by whichever way the library comes."""

import pytest

from graphrec import Library
from graphrec.model.records import Record, Source
from tests.support import paper, write_jsonl

BIB = "@article{k, title={Kelp forests}, author={Quill, Ada}, keywords={to-read, Sea otters}}"


def shared_keywords(library):
    return {row["name"] for row in library.query("MATCH (k:Keyword) RETURN k.name AS name")}


def stored_tags(library):
    with library._home.state.reading() as db:
        return {row["tag"] for row in db.execute("SELECT tag FROM tags")}


@pytest.mark.parametrize("command", [("load",), ("init", "--offline", "--library")])
def test_a_file_loaded_for_a_reader(cli, library, tmp_path, command):
    (tmp_path / "mine.bib").write_text(BIB)
    cli("load", tmp_path / "mine.bib")
    assert shared_keywords(library) == {"to-read", "Sea otters"}
    cli(*command, tmp_path / "mine.bib", "--reader", "ada")
    assert (shared_keywords(library), stored_tags(library)) == (set(), {"to-read", "Sea otters"})
    library.readers.remove("ada")
    assert stored_tags(library) == set()


@pytest.mark.parametrize("between", ["nothing", "removal", "a backup"])
def test_a_personal_file_stays_personal_under_a_plain_load(library, tmp_path, between):
    (file := tmp_path / "mine.bib").write_text(BIB.replace("keywords", "note"))
    library.load(file, train=False)
    library.load(file, reader="ada", train=False)  # which changes no record
    if between == "removal":
        library.curate.remove_source("mine.bib")
    if between == "a backup":
        library.backup.export(tmp_path / "backup")
        library = Library(tmp_path / "restored")
        library.backup.import_(tmp_path / "backup")
    file.write_text(BIB)
    library.load(file, train=False)
    assert (library.stats().papers, shared_keywords(library)) == (1, set())


def test_zotero(cli, library, zotero):
    zotero.add(itemType="journalArticle", title="Kelp forests", tags=[{"tag": "weak-paper"}])
    cli("fetch", "zotero", "--local", "--no-train")
    assert library.stats().papers == 1
    assert (shared_keywords(library), stored_tags(library)) == (set(), {"weak-paper"})


@pytest.mark.parametrize("name", ["zotero", "upload:ada:mine.bib"])
def test_tags_that_the_first_release_stored_leave_the_graph(library, name):
    library.add([Source(name, "zotero", [Record("Kelp", keywords=("to-read",))])], train=False)
    assert shared_keywords(library) == set()


def test_tags_steer_their_readers_list_alone(library, tmp_path):
    corpus = [paper(f"p{n}", f"Notes number{n}", keywords=[f"subject {n}"]) for n in range(20)]
    corpus[13]["keywords"] = ["sea otters"]
    library.load(write_jsonl(tmp_path / "papers.jsonl", corpus), train=False)
    (tmp_path / "mine.bib").write_text(BIB)
    [mine] = library.load(tmp_path / "mine.bib", reader="ada", train=False).papers
    library.readers.add("bo")
    library.mark("bo", mine)
    assert library.recommend(reader="ada", explore=0).entries[0].paper.id == "p13"
    assert "shared keywords" in library.explain("p13", reader="ada").contributions
    assert "shared keywords" not in library.explain("p13", reader="bo").contributions
