"""Merges, splits and removals, which must outlast reloads."""

import pytest

from graphrec.catalogue import corrections
from graphrec.errors import AmbiguousError, NotFoundError, UsageError
from tests.catalogue.support import bib, cites, own, papers, record, resolve, written

CORPUS = own(
    record("Tides", "Ada Quill=a1", id="p1", references=("lost",)),
    record("Waves", "Ada Marsh=a2", id="p2"),
    record("Kelp", "Ada Quill=a1", id="p3", references=("p2",)),
)
VERSIONS = [
    bib(record(id="arxiv:2101.00001"), name="/arxiv.xml", format="arxiv"),
    bib(record(ids=("10.1000/a",), venue="Tides"), name="/journal.bib"),
    bib(record(ids=("10.1000/a",), abstract="Text"), name="/journal.ris", format="ris"),
]


def reload(catalogue, *sources):
    """The same records, as if the files had moved."""
    catalogue.add([type(s)(f"/moved{s.name}", s.format, s.items) for s in sources])


def test_merged_papers_stay_merged_until_split(catalogue):
    catalogue.add([CORPUS])
    before = catalogue.revision()
    assert corrections.merge_papers(catalogue.contents(), ["p2", "p1"]) == "p1"
    reload(catalogue, CORPUS)
    assert papers(catalogue)["p1"]["aliases"] == ["p2"]
    assert cites(catalogue) == {("p1", "lost"), ("p3", "p1")}
    assert corrections.split_paper(catalogue.contents(), "p2") == ["p1", "p2"]
    assert catalogue.revision() == before


def test_a_stub_can_be_merged_into_a_paper_and_back(catalogue):
    catalogue.add([CORPUS])
    before = catalogue.revision()
    assert corrections.merge_papers(catalogue.contents(), ["lost", "p2"]) == "p2"
    assert cites(catalogue) == {("p1", "p2"), ("p3", "p2")}
    corrections.split_paper(catalogue.contents(), "p2")
    assert catalogue.revision() == before


def test_two_stubs_can_be_merged(catalogue):
    catalogue.add([own(record(id="p1", references=("x",)), record(id="p2", references=("y",)))])
    assert corrections.merge_papers(catalogue.contents(), ["x", "y"]) == "x"
    assert cites(catalogue) == {("p1", "x"), ("p2", "x")}


@pytest.mark.parametrize("part", ["arXiv:2101.00001v1", "arxiv.xml"])
def test_a_split_paper_stays_split_until_merged(catalogue, part):
    catalogue.add(VERSIONS)
    assert corrections.split_paper(catalogue.contents(), "10.1000/a", [part]) == [
        "10.1000/a",
        "arxiv:2101.00001",
    ]
    reload(catalogue, *VERSIONS)
    assert len(papers(catalogue)) == 2
    corrections.merge_papers(catalogue.contents(), list(papers(catalogue)))
    assert len(papers(catalogue)) == 1


def test_a_split_without_parts_makes_each_record_a_paper(catalogue):
    catalogue.add(VERSIONS)
    parts = corrections.split_paper(catalogue.contents(), "10.1000/a")
    assert len(parts) == 3
    assert {"10.1000/a", "arxiv:2101.00001"} < set(parts)


def test_merged_authors_stay_merged_until_split(catalogue):
    catalogue.add([CORPUS])
    assert corrections.merge_authors(catalogue.contents(), ["a2", "a1"]) == "a1"
    reload(catalogue, CORPUS)
    assert written(catalogue) == {"a1": {"p1", "p2", "p3"}}
    assert sorted(corrections.split_author(catalogue.contents(), "a2")) == ["a1", "a2"]


@pytest.mark.parametrize("by", ["Ada Quill=a1", "Ada Quill"])
def test_a_split_author_keeps_their_id_and_the_namesake_gets_one(catalogue, by):
    source = own(*(record(f"Paper {n}", f"{by}; Bo Reed=b", id=f"p{n}") for n in range(3)))
    catalogue.add([source])
    [id_] = written(catalogue).keys() - {"b"}
    kept, new = corrections.split_author(catalogue.contents(), id_, ["p0"])
    reload(catalogue, source)
    assert kept == id_
    assert written(catalogue) == {id_: {"p1", "p2"}, new: {"p0"}, "b": {"p0", "p1", "p2"}}
    merged = corrections.merge_authors(catalogue.contents(), [id_, new])
    assert written(catalogue)[merged] == {"p0", "p1", "p2"}


@pytest.mark.parametrize("leaving", [{"p2"}, {"p1", "p3"}])
def test_merged_authors_can_be_split_by_papers(catalogue, leaving):
    catalogue.add([CORPUS])
    kept, new = corrections.split_author(
        catalogue.contents(),
        corrections.merge_authors(catalogue.contents(), ["a1", "a2"]),
        list(leaving),
    )
    assert written(catalogue) == {kept: {"p1", "p2", "p3"} - leaving, new: leaving}


def test_different_orcids_cannot_be_merged(catalogue):
    orcids = ["orcid:0000-0001-0000-0001", "orcid:0000-0001-0000-0002"]
    catalogue.add([bib(*(record(id_, f"Ada Quill={id_}") for id_ in orcids))])
    with pytest.raises(UsageError, match="ORCID"):
        corrections.merge_authors(catalogue.contents(), orcids)


def test_a_removed_paper_is_a_stub_while_it_is_cited(catalogue):
    catalogue.add([CORPUS])
    assert corrections.remove_papers(catalogue.contents(), ["p1", "p2"]) == 2
    assert (list(papers(catalogue)), list(papers(catalogue, stubs=True))) == (["p3"], ["p2"])
    assert written(catalogue) == {"a1": {"p3"}}


def test_removing_a_source_keeps_the_ids_that_it_gave(catalogue):
    catalogue.add(VERSIONS[:2])
    assert corrections.remove_source(catalogue.contents(), "journal.bib") == 1
    assert [source.name for source in catalogue.sources()] == ["/arxiv.xml"]
    assert resolve(catalogue.tables().papers, "10.1000/a") == "arxiv:2101.00001"
    corrections.remove_source(catalogue.contents(), "/arxiv.xml")
    assert (papers(catalogue), catalogue.revision()) == ({}, catalogue.tables().revision)


def test_a_file_name_must_fit_one_source_and_a_folder_takes_all(catalogue):
    catalogue.add([bib(record(name), name=f"/files/{name}/x.bib") for name in "ab"])
    with pytest.raises(AmbiguousError):
        corrections.remove_source(catalogue.contents(), "x.bib")
    assert corrections.remove_source(catalogue.contents(), "/files") == 2


@pytest.mark.parametrize(
    ("method", "arguments", "error"),
    [
        ("merge_papers", [["p1", "nothing"]], NotFoundError),
        ("split_paper", ["p1"], UsageError),
        ("split_paper", ["p1", ["p1"]], UsageError),
        ("split_paper", ["p1", ["p2"]], NotFoundError),
        ("split_author", ["a1"], UsageError),
        ("split_author", ["a1", ["p2"]], UsageError),
        ("split_author", ["a1", ["p1", "p3"]], UsageError),
        ("remove_papers", [["p1", "lost"]], UsageError),
        ("remove_source", ["nothing"], NotFoundError),
        ("remove_source", [""], NotFoundError),
    ],
)
def test_a_correction_that_makes_no_sense_changes_nothing(catalogue, method, arguments, error):
    catalogue.add([CORPUS])
    before = (catalogue.folder / "manifest.json").read_bytes()
    with pytest.raises(error):
        getattr(corrections, method)(catalogue.contents(), *arguments)
    assert (catalogue.folder / "manifest.json").read_bytes() == before
