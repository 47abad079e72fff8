"""From an ORCID or a file to a first list."""

import json
import math
from statistics import mean

import msgspec
import pytest

from benchmarks import first_list
from benchmarks.quality.data import read_corpus
from graphrec.fetching import specs
from graphrec.fetching.finding import searchable
from graphrec.fetching.related import common_author
from graphrec.model.records import Person
from tests.fetch.conftest import ME, ORCID, work
from tests.servers import hang_up, unavailable
from tests.servers import openalex as faults


@pytest.fixture
def mine(papers):
    return [paper for paper in papers if ME in [person.id for person in paper.authors]]


@pytest.fixture
def bib(openalex, papers, tmp_path):
    openalex.publish(papers)
    return first_list.write_bib(tmp_path / "mine.bib", papers[-6:])


def searching(request):
    return any(name.startswith("search") for name in request.query)


def test_from_an_orcid(openalex, papers, mine, cli, library, store):
    openalex.publish(papers)
    openalex.fail(faults.too_fast(1), after=1)
    openalex.fail(hang_up(), after=3)
    result = cli("init", "--orcid", ORCID.replace("-", ""))
    [reader] = library.readers.all()
    own = library.lookup.author_profile(reader.authors[0]).papers
    assert {paper.title for paper in own} == {paper.title for paper in mine}
    found = library.recommend(reader=reader.name)
    assert len(found.entries) == 10 and found.entries[0].paper.title in result.stdout
    assert f"graphrec recommend --reader '{reader.name}'" in result.stderr
    assert 1000 - openalex.credits < 100

    openalex.requests.clear()
    assert cli("init", "--orcid", ORCID, "--offline").stdout == result.stdout
    assert not openalex.requests and library.readers.all() == [reader]


def test_from_the_orcid_of_an_author_with_250_works(openalex, papers, cli, library):
    me = Person("Josiah Carberry", ME, (ORCID,))
    others = [[person for person in paper.authors if person.id != ME] for paper in papers]
    openalex.publish(
        msgspec.structs.replace(paper, authors=(*others[n], me) if n >= 50 else tuple(others[n]))
        for n, paper in enumerate(papers)
    )
    cited = papers[-1].references
    openalex.publish(work(n, references=cited, year=papers[-1].year) for n in range(10))
    result = cli("init", "--orcid", ORCID)
    [reader] = library.readers.all()
    assert len(library.lookup.author_profile(reader.authors[0]).papers) == 250
    entries = library.recommend(reader=reader.name).entries
    assert len(entries) == 10 and entries[0].paper.title in result.stdout
    assert "fewer papers" not in result.stderr


def test_from_a_bib_of_40_long_titles_without_dois(openalex, papers, cli, library, tmp_path):
    tail = "with further remarks on what a rather long subtitle does to a search for the phrase"
    long = [msgspec.structs.replace(p, title=f"{p.title}, {tail}") for p in papers[-40:]]
    openalex.publish(papers[:-40] + long)
    bare = [msgspec.structs.replace(paper, ids=()) for paper in long]
    result = cli("init", "--library", first_list.write_bib(tmp_path / "thesis.bib", bare))
    marked = library.find_papers(mark.paper for mark in library.marks("thesis"))
    assert sorted(paper.doi for paper in marked) == sorted(paper.ids[0] for paper in long)
    entries = library.recommend(reader="thesis").entries
    assert len(entries) == 10 and entries[0].paper.title in result.stdout
    assert "fewer papers" not in result.stderr
    assert sum("search.title" in request.query for request in openalex.requests) == 2


def test_from_a_bib_whose_entries_may_lack_dois(openalex, bib, papers, library):
    with bib.open("a") as file:
        file.write("@book{b, title={A book that no index has heard of}, year=2001}")
    first = library.fetch.init(files=[bib])
    assert not first.taken_for
    assert first.fetched.missing == ["A book that no index has heard of"]
    marked = library.find_papers(mark.paper for mark in library.marks("mine"))
    assert {paper.doi for paper in marked if paper.abstract} == {p.ids[0] for p in papers[-6:]}
    assert len(marked) == 7 and len(first.recommendations.entries) == 10
    assert sum("search.title" in request.query for request in openalex.requests) == 1

    openalex.requests.clear()
    assert not library.fetch.run(specs.Related(reader="mine"), train=False).partial
    assert not any("search.title" in request.query for request in openalex.requests)


def test_a_publication_list_makes_the_reader_its_author(openalex, papers, mine, library, tmp_path):
    openalex.publish(papers)
    bib = first_list.write_bib(tmp_path / "cv.bib", mine[-8:])
    first = library.fetch.init(files=[bib], top=100)
    own = library.lookup.author_profile(first.taken_for.id).papers
    assert {paper.title for paper in own} == {paper.title for paper in mine}
    assert {entry.paper.id for entry in first.recommendations.entries}.isdisjoint(p.id for p in own)
    library.fetch.init(files=[bib], reader="admirer", not_mine=True, offline=True)
    assert not library.readers.get("admirer").authors


@pytest.mark.parametrize(
    ("bylines", "papers", "author"),
    [
        (["ab", "a", "ac", "ab", "a", "d"], 6, "a"),
        (["ab"] * 6, 6, None),  # a student's, or their supervisor's
        (["a"] * 4, 4, None),
        (["a"] * 6 + ["b"] * 3, 9, None),
        (["a"] * 6, 40, None),
        ([], 0, None),
    ],
)
def test_whose_publication_list(bylines, papers, author):
    assert common_author(bylines, papers) == author


def test_a_large_bib_without_dois_leaves_budget_for_the_rest(openalex, papers, library, tmp_path):
    openalex.publish(papers)
    bare = [msgspec.structs.replace(paper, ids=()) for paper in papers[-50:]]
    bib = first_list.write_bib(tmp_path / "large.bib", bare)
    first = library.fetch.init(files=[bib], budget=50).fetched
    assert first.credits <= 50 and first.parts["their references"] and first.partial
    second = library.fetch.init(files=[bib]).fetched
    assert not second.partial and not second.missing


def test_from_a_list_of_dois(openalex, papers, mine, cli, tmp_path):
    openalex.publish(papers)
    (tmp_path / "dois.txt").write_text("\n".join(paper.ids[0] for paper in mine))
    result = cli("init", "--library", tmp_path / "dois.txt", "--top", 3, "--format", "trec")
    assert [line.split()[0] for line in result.stdout.splitlines()] == ["dois"] * 3


def test_a_spent_budget_still_gives_a_list_from_free_lookups(openalex, bib, cli):
    openalex.credits = 0
    result = cli("init", "--library", bib, "--format", "json")
    assert "daily budget is spent" in result.stderr and "fewer papers" in result.stderr
    assert '"rank": 1' in json.dumps(json.loads(result.stdout))


def test_refused_searches_do_not_stop_the_rest(openalex, bib, library):
    openalex.fail(faults.search_overloaded(600), times=math.inf, when=searching)
    first = library.fetch.init(files=[bib])
    assert first.fetched.failed and not first.fetched.missing
    assert first.fetched.parts["their authors' other work"] and first.recommendations.entries


def test_an_outage_keeps_the_reader_and_says_why_there_is_no_list(openalex, bib, cli, library):
    openalex.fail(unavailable(), times=math.inf)
    assert "503" in cli("init", "--library", bib, status=1).stderr
    assert len(library.marks("mine")) == 6
    assert "503" in cli("init", "--orcid", ORCID, status=1).stderr


def test_offline_recommends_from_what_is_loaded(generated, cli, tmp_path, papers):
    path = first_list.write_bib(tmp_path / "mine.bib", papers[:3])
    assert cli("init", "--library", path, "--offline", "--format", "trec").stdout.count("\n") == 10
    first_list.write_bib(path, papers[3:6])
    assert "exists, with other" in cli("init", "--library", path, "--offline", status=1).stderr
    assert len(generated.marks("mine")) == 3


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ([], 2, "give --orcid"),
        (["--orcid", "0000-0002"], 2, "does not look like"),
        (["--author", " "], 2, "blank"),
        (["--orcid", ORCID], 1, "no papers under"),
        (["--orcid", ORCID, "--offline"], 1, "leave out --offline"),
        (["--library", "absent.bib"], 1, "absent.bib"),
    ],
)
def test_calls_that_cannot_be_served_make_no_reader(
    openalex, cli, library, arguments, status, message
):
    assert message in cli("init", *arguments, status=status).stderr
    assert not library.readers.all()


def test_titles_hold_no_search_operators():
    assert (
        searchable('NOT "C*-algebras" OR t-SNE? (v2.0), a|b~2')
        == "not c algebras or t-sne v2.0 a b 2"
    )


def test_init_fetches_what_the_whole_corpus_would_recommend(shared, tmp_path):
    """The benchmark, small. Five lists hold too few right answers for its ratio of nDCGs."""
    corpus = read_corpus(shared / "corpora" / "vis.jsonl.gz")
    outcomes = first_list.measure(corpus, tmp_path, year=2008, authors=5, budget=300)
    assert mean(outcome.reached for outcome in outcomes) >= 0.8
    assert mean(outcome.share for outcome in outcomes) < 0.5
    assert any(outcome.init for outcome in outcomes)
