"""Lists written as BibTeX and RIS load again without loss."""

import dataclasses

import pytest
from hypothesis import given
from hypothesis import strategies as st

import graphrec
from graphrec.lists import citations
from graphrec.loaders import text
from graphrec.model import names
from graphrec.model.settings import Settings
from graphrec.results import Author, Paper
from tests.loaders import samples

WRITERS = [citations.bibtex, citations.ris]
PIECES = [
    *"\\{}$&%#_^~`'\"<>@=,;-. aBé漢😀",
    *(" and ", "--", "''", "others", "\\alpha", "<i>", "&amp;", "ER  - ", "@misc{", "family="),
    *("Abstract: ", "Front Matter", "arXiv", "van ", " Jr.", "[Anonymous]"),
]
TEXT = st.lists(st.sampled_from(PIECES), min_size=1, max_size=8).map("".join).map(text.plain)
TEXT = TEXT.filter(bool)
NAME = TEXT.map(lambda name: names.display(name.replace(",", ""))).filter(bool)
LINK = st.text("ab/%#~_-{}\\&$", min_size=1).map("https://example.org/".__add__)
PAPER = st.builds(
    Paper,
    id=TEXT.map("p".__add__),
    title=TEXT,
    authors=st.lists(st.builds(Author, id=TEXT, name=NAME), max_size=3).map(tuple),
    abstract=st.just("") | TEXT,
    year=st.just(2020),
    date=st.sampled_from([None, "2020-05", "2020-02-29"]),
    venue=st.none() | TEXT,
    volume=st.none() | TEXT,
    pages=st.none() | TEXT | st.sampled_from(["1-9", "e_1-e_2", "3-3"]),
    kind=st.sampled_from([None, "article", "conference", "preprint", "thesis", "odd_kind"]),
    doi=st.sampled_from([None, "10.5555/a_b--c", "10.5555/(sici)1<2:x>3.0.co;2-#", "10.5555/{"]),
    url=st.none() | LINK,
    open_access_url=st.none() | LINK,
    retracted=st.booleans(),
    keywords=st.lists(TEXT, max_size=3, unique=True).map(tuple),
    aliases=st.lists(TEXT.map("q".__add__), max_size=2, unique=True).map(tuple),
)


@pytest.mark.parametrize("write", WRITERS)
@given(papers=st.lists(PAPER, min_size=1, max_size=3), note=st.none() | TEXT)
def test_every_field_comes_back(read, write, papers, note):
    found = read(write((paper, note) for paper in papers))
    assert (found.format, found.skipped) == ("graphrec", [])
    for paper, record in zip(papers, found.records, strict=True):
        same = "id title abstract year date venue volume pages kind url open_access_url retracted"
        for field in [*same.split(), "keywords"]:
            assert getattr(record, field) == getattr(paper, field)
        assert set(record.ids) == {paper.doi, *paper.aliases} - {None}
        assert tuple(Author(a.id, names.display(a.name)) for a in record.authors) == paper.authors


def test_other_programs_get_ordinary_entries():
    ada = (Author("a1", "Ada van Dyke"),)
    paper = Paper("p1", "Kelp & \\input{x}\nER  - ", ada, year=2020, pages="1-9", venue="Tides")
    bibtex = citations.bibtex([(paper, "cites you"), (paper, None)])
    assert "@article{dyke2020kelp," in bibtex
    assert "@article{dyke2020kelp-2," in bibtex
    assert "pages = {1--9}" in bibtex
    assert "\\input" not in bibtex
    ris = citations.ris([(paper, "cites you")]).splitlines()
    assert {"TY  - JOUR", "AU  - van Dyke, Ada", "SP  - 1", "EP  - 9", "N1  - cites you"} < set(ris)
    assert [line for line in ris if line.startswith("ER")] == ["ER  - "]


@pytest.mark.parametrize(
    ("write", "name"),
    [
        (citations.bibtex, "own.jsonl"),
        (citations.bibtex, "openalex.json"),
        (citations.ris, "library.bib"),
    ],
)
def test_a_list_loads_into_its_own_home_and_a_new_one(library, tmp_path, write, name):
    def shown(home):
        return [dataclasses.replace(home.show(id_), citations=0) for id_ in ids]

    (tmp_path / name).write_text(samples.text(name).replace('"doi"', '"other"'), "utf-8")
    ids = library.load([tmp_path / name], train=False).papers
    papers, stats = shown(library), library.stats()
    (tmp_path / "list").write_text(write((paper, "why") for paper in papers), "utf-8")

    assert library.load([tmp_path / "list"], train=False).new == 0
    assert shown(library) == papers
    after = library.stats()
    assert (after.papers, after.authors, after.citations) == (3, stats.authors, stats.citations)
    with graphrec.Library(settings=Settings(tmp_path / "new")) as new:
        new.load([tmp_path / "list"], train=False)
        assert shown(new) == papers
