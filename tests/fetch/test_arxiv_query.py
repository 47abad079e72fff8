"""What a user's query finds, once arXiv has read our rewrite of it."""

from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from graphrec.errors import UsageError
from graphrec.loaders.services.arxiv import Arxiv
from graphrec.loaders.services.arxiv_query import search_query
from graphrec.loaders.services.http import Pace
from graphrec.model.records import Person, Record
from tests.fetch.conftest import settings
from tests.servers import arxiv_query

DAY = date(2020, 1, 1)
PAPERS = {
    "a": ("Transformers for language", "", "Ada Example"),
    "b": ("Transformers for vision", "", "Adrian Del Maestro"),
    "c": ("Capsule routing", "A neural network.", "Geo Hinton"),
    "d": ("A neural network on a graph", "Unlike a capsule.", "Ada Example"),
    "e": ("Graph colouring", "No neural network helps.", "Geo Hinton"),
}


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("transformers NOT vision", "a"),
        ("transformers AND NOT vision", "a"),
        ("transformers -vision", "a"),
        ("NOT vision transformers", "a"),
        ("NOT neural", "ab"),
        ("neural ANDNOT capsule graph", "e"),
        ("neural NOT routing NOT colouring", "d"),
        ("title:capsule", "c"),
        ("Title: capsule", "c"),
        ("abstract:capsule", "d"),
        ("ti:graph neural network", "d"),
        ("ti:graph AND neural", "de"),
        ("ti:(capsule OR vision)", "bc"),
        ("author:hinton capsule", "c"),
        ("au:del_maestro", "b"),
        ("au:hinton ti:graph", "e"),
        ("graph colouring OR vision", "be"),
        ("(language OR vision) transformers", "ab"),
        ("“network helps”", "e"),
        ("Capsule: routing - network & neural", "c"),
        ("capsule submittedDate:[201901010000 TO 202101010000]", "cd"),
    ],
)
def test_a_query_finds_what_it_says(arxiv, query, expected):
    arxiv.publish(
        Record(title, name, abstract=abstract, date=str(DAY), authors=(Person(author),))
        for name, (title, abstract, author) in PAPERS.items()
    )
    arxiv.publish([Record("Transformers in another category", "f", year=2020, keywords=("cs.CL",))])
    with Arxiv(settings(), Pace()) as client:
        found = client.page(search_query(["hep-th"], query), DAY, DAY, None, 100).items
    assert sorted(paper.title for paper in found) == sorted(PAPERS[name][0] for name in expected)


@pytest.mark.parametrize(
    ("categories", "query", "expected"),
    [
        (["cs.IR", "math"], None, "(cat:cs.IR OR cat:math OR cat:math.*)"),
        ([], 'graph  "neural network"', '(all:graph AND all:"neural network")'),
        (
            [],
            "(cats OR dogs) food ANDNOT mice",
            "((all:cats OR all:dogs) AND all:food ANDNOT all:mice)",
        ),
        ([], "RADAR SENSOR fusion", "(all:RADAR AND all:SENSOR AND all:fusion)"),
        (["cs.DL"], "au:kan OR ti:x", "(cat:cs.DL) AND (au:kan OR ti:x)"),
    ],
)
def test_the_text_under_which_homes_note_how_far_they_came(categories, query, expected):
    assert search_query(categories, query) == expected


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ("doi:10.5555/1", "no field doi:"),
        ("(graph", "parenthes"),
        ("graph)", "parenthes"),
        ('"graph', "quotation mark"),
        ("graph AND", "word is missing"),
        ("ti:", "word is missing"),
        ("&", "word is missing"),
        ("NOT vision", "NOT needs"),
        ("graph OR NOT vision", "NOT needs"),
        ("(" * 2000, "nested"),
    ],
)
def test_a_query_that_arxiv_cannot_serve_is_not_sent(arxiv, cli, query, cause):
    assert cause in cli("fetch", "arxiv", "--query", query, status=2).stderr
    assert not arxiv.requests


PIECES = ["AND", "OR", "NOT", "ANDNOT", "ti:", "title:", "au:", "a_b", "x", *'()"-:\\  ']


@given(st.lists(st.sampled_from(PIECES), min_size=1, max_size=8).map("".join))
def test_arxiv_accepts_whatever_is_sent(query):
    try:
        sent = search_query(["cs.IR"], query)
    except UsageError as error:
        assert repr(query) in str(error)
    else:
        assert arxiv_query.parse(sent)[1] == ("cat", "cs.IR")
