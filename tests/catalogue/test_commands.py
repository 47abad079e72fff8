"""The load report, `merge`, `split` and `remove`, as a user meets them."""

import json

import pytest

from tests.support import paper, write_jsonl

PAPERS = [
    paper("p1", "Tides of the north", ["Ada Quill", "Bo Reed"]),
    paper("p2", "Northern tides", ["Ada Marsh"]),
    paper("p3", "Kelp forests", ["Ada Quill"], ["p2"]),
]


@pytest.fixture
def loaded(library, tmp_path):
    library.load(write_jsonl(tmp_path / "papers.jsonl", PAPERS), train=False)
    return library


def test_the_report_says_what_was_skipped_and_what_is_missing(cli, tmp_path):
    path = write_jsonl(tmp_path / "papers.jsonl", PAPERS)
    path.write_text(path.read_text() + "{broken\n")
    assert "line 4" in cli("load", path, "--strict", status=1).stderr
    result = cli("load", path, tmp_path / "absent.bib", "--no-train", status=1)
    assert result.stdout == ""
    for expected in [
        f"Not loaded: {tmp_path / 'absent.bib'}",
        f"Skipped {path}, line 4: not valid JSON",
        "Read 4 records: 3 new, 0 merged, 1 skipped.",
        "Of 3 papers, 0% have an abstract and 33% have references.",
        "match by title",
    ]:
        assert expected in result.stderr
    assert json.loads(cli("load", path, "--no-train", "--format", "json").stdout)["unchanged"] == 3


def test_a_mark_follows_its_paper_through_a_merge_a_split_and_a_removal(store, cli, loaded):
    def marked():
        return [mark.paper for mark in loaded.marks("ada")]

    cli("reader", "add", "ada")
    cli("mark", "ada", "p2", "--as", "relevant")
    assert cli("merge", "Northern tides", "p1").stdout == "p1\n"
    assert (marked(), loaded.stats().papers) == (["p1"], 2)
    assert cli("split", "p1").stdout == "p1\np2\n"
    assert marked() == ["p2"]
    assert "Removed 1 paper." in cli("remove", "p2").stderr
    assert loaded.get_paper("p2").stub
    assert marked() == ["p2"]


def test_authors_are_merged_and_split_by_name(cli, loaded):
    merged = cli("merge", "Ada Quill", "Ada Marsh").stdout.strip()
    assert len(loaded.lookup.author_profile("ada-quill").papers) == 3
    kept, new = cli("split", merged, "Kelp forests").stdout.split()
    assert {found.id for found in loaded.lookup.author_profile(kept).papers} == {"p1", "p2"}
    assert [found.id for found in loaded.lookup.author_profile(new).papers] == ["p3"]


def test_removing_the_only_source_empties_the_graph(store, cli, loaded):
    assert "papers.jsonl" in cli("remove", "--list-sources").stdout
    assert "Removed 3 records" in cli("remove", "--source", "papers.jsonl").stderr
    assert (loaded.stats().papers, loaded.stats().authors) == (0, 0)


def test_wrong_calls(cli, loaded):
    cli("merge", "p1", status=2)
    cli("merge", "p1", "Ada Quill", status=2)
    cli("split", "p1", status=2)
    cli("remove", status=2)
    cli("remove", "p1", "--source", "papers.jsonl", status=2)
    cli("remove", "p1", "p9", status=1)
    assert loaded.stats().papers == 3


@pytest.mark.parametrize("folder", [".", "/"])
def test_removing_a_folder_lists_what_would_go_and_asks(cli, loaded, tmp_path, monkeypatch, folder):
    monkeypatch.chdir(tmp_path)
    for answer in ("", "n\n"):
        result = cli("remove", "--source", folder, input=answer, status=1)
        assert "papers.jsonl" in result.stdout
        assert "3 records" in result.stderr
        assert loaded.stats().papers == 3
    cli("remove", "--source", folder, "--yes")
    assert loaded.stats().papers == 0


def test_a_mark_on_a_removed_paper_can_be_cleared(cli, loaded, tmp_path):
    cli("reader", "add", "ada")
    cli("mark", "ada", "p1", "p3", "--as", "relevant")
    cli("remove", "p1", "p3")
    cli("mark", "ada", "p1", "--as", "none")
    (tmp_path / "marks.csv").write_text("reader,paper,mark\nada,p3,none\n")
    cli("mark", "--from", tmp_path / "marks.csv")
    assert loaded.marks("ada") == []
    cli("mark", "ada", "p9", "--as", "none", status=1)


def test_a_mark_finds_its_paper_when_the_entry_returns_with_volume_and_pages(
    cli, library, tmp_path
):
    entry = "@article{k, title={Kelp forests of the north}, author={Quill, Ada}, year=2020, %s}"
    (tmp_path / "old.bib").write_text(entry % "")
    (tmp_path / "new.bib").write_text(entry % "volume=3, pages={1--9}")
    cli("load", tmp_path / "old.bib", "--reader", "ada")
    cli("remove", "--source", "old.bib")
    cli("load", tmp_path / "new.bib")
    [mark] = library.marks("ada")
    assert library.get_paper(mark.paper).volume == "3"
