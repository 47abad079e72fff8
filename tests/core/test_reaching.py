"""Searches find what was meant, and all of it."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from graphrec.errors import NotFoundError, UsageError
from graphrec.model.ids import as_pasted
from tests.support import paper

PAPERS = [
    paper("10.5555/tvcg.1", "Polaris: tables", ["Dee Collaris"], ["10.5555/tvcg.cited"]),
    paper("10.5555/odd.", "Notes on TVCG and DOI", ["Jo Paris"], ["10.5555/tvcg.1"]),
    paper("water", "深海水温的变化", ["王伟"]),
    paper("salt", "盐度", ["Li Shui"], abstract="海水"),
    paper("sill", "Sills", ["Al Tide"]),
    *(paper(f"t{n}", f"Tides, part {n}", [f"Ann{chr(97 + n)} Lee"]) for n in range(15)),
]


@pytest.fixture
def papers(library_of):
    return library_of(PAPERS)


def ids(found):
    return [each.id for each in found.papers]


def test_an_id_finds_its_paper_and_no_other(papers, cli):
    for text in ("10.5555/TVCG.1.", "(doi:10.5555/tvcg.1).", "<https://doi.org/10.5555/tvcg.1>"):
        assert ids(papers.search(text)) == [papers.show(text).id] == ["10.5555/tvcg.1"]
    assert ids(papers.search("Notes, 2020. doi: 10.5555/tvcg.1,")) == ["10.5555/tvcg.1"]
    assert ids(papers.search("10.5555/odd.")) == ids(papers.search("10.5555/odd.)")) != []

    unknown, cited = papers.search("doi: 10.5555/tvcg.9."), papers.search("10.5555/tvcg.cited")
    assert (unknown.papers, unknown.authors) == ((), ())
    assert unknown.remarks == ("Nothing here has the id 10.5555/tvcg.9.",)
    assert [each.stub for each in cited] == [True] and "not loaded" in cited.remarks[0]
    assert "Nothing here has" in cli("search", "10.5555/tvcg.9").stderr
    with pytest.raises(NotFoundError) as error:
        papers.get_paper("doi: 10.5555/tvcg.9")
    assert "did you mean" not in str(error.value)


@given(st.text("([<", max_size=2), st.text(".,;)]>", max_size=6))
def test_punctuation_never_hides_an_id(before, after):
    assert as_pasted(f"{before}10.5555/a(1)b{after}")[-1] == "10.5555/a(1)b"


def test_a_topic_is_no_misspelt_name(papers, cli):
    assert papers.search("polaris").authors == ()
    assert [author.name for author in papers.search("colaris").authors] == ["Dee Collaris"]
    assert papers.search("tide").is_topic and not papers.search("lee").is_topic
    assert ids(papers.search("tide", 99))[-1] == "sill"
    printed = cli("search", "tide").stdout
    assert printed.index("Papers") < printed.index("Authors")


def test_one_chinese_character_is_a_word(papers):
    assert ids(papers.search("水")) == ["water", "salt"]
    assert ids(papers.search("化")) == ["water"] and ids(papers.search("火")) == []
    filtered = papers.recommend(like="t1", words="水", without="盐", all=True)
    assert [entry.paper.id for entry in filtered] == ["water"]
    described = papers.recommend(about="水")
    assert described.remarks == () and described[0].paper.id in ("water", "salt")


def test_a_search_can_be_continued(papers, cli):
    whole, parts = papers.search("lee", 99), [papers.search("lee", 4, n) for n in range(0, 16, 4)]
    assert [each for part in parts for each in part.papers] == list(whole.papers)
    assert [each for part in parts for each in part.authors] == list(whole.authors)
    assert {(part.paper_count, part.author_count) for part in parts} == {(15, 15)}
    assert "--skip 10" in cli("search", "lee").stderr
    assert cli("search", "lee", "--skip", 10).stderr == ""
    with pytest.raises(UsageError):
        papers.search("lee", skip=-1)
