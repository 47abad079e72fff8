from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from graphrec import synthetic
from graphrec.errors import AmbiguousError, NotFoundError
from graphrec.index.build import corpus_of
from graphrec.lookup import people
from graphrec.lookup.matches import Matches
from graphrec.lookup.people import get_author
from graphrec.lookup.words import using
from graphrec.model import names
from graphrec.model.ids import canonical
from graphrec.model.records import Person, Record
from graphrec.scoring.tfidf import postings
from tests.support import paper, write_jsonl

NAMES = ["Juan Martín Maldacena", "Juan Pérez", "John Smith", "Jane Smith", "J. Smith"]
NAMES += ['Hans M\\"uller', "Ludwig van der Berg", "E. Witten", "王伟", "Ольга Иванова"]


@pytest.fixture(scope="module")
def index():
    return corpus_of(Record("T", f"p{n}", authors=(Person(n, f"id:{n}"),)) for n in NAMES)


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("juan martin maldacena", NAMES[0]),
        ("MALDACENA, Juan", NAMES[0]),
        ("J. M. Maldacena", NAMES[0]),
        ("Maldacena JM", NAMES[0]),
        ("maldacena", NAMES[0]),
        ("Smith John", "John Smith"),
        ("Hans Müller", NAMES[5]),
        ("van der Berg, L.", NAMES[6]),
        ("L. van der Berg", NAMES[6]),
        ("Edward Witten", "E. Witten"),
        ("王伟", "王伟"),
        ("иванова ольга", NAMES[9]),
    ],
)
def test_a_name_matches_as_people_type_it(index, typed, name):
    assert index.author_names[get_author(index, typed)] == name


def test_an_ambiguous_name_lists_the_candidates(index):
    with pytest.raises(AmbiguousError, match="3 authors") as error:
        get_author(index, "J Smith")
    assert "id:Jane Smith" in str(error.value)


def test_a_misspelt_name_suggests(index):
    with pytest.raises(NotFoundError, match=r"did you mean:\s+id:Juan Martín Maldacena"):
        get_author(index, "Juann Maldecena")


@pytest.mark.parametrize("typed", ["Pedro Maldacena", "Juan Smyth-Jones", "", "..."])
def test_another_person_is_not_taken(index, typed):
    with pytest.raises(NotFoundError):
        get_author(index, typed)


@pytest.mark.parametrize(
    ("spelling", "id_"),
    [
        ("https://doi.org/10.1000/A%3Cb", "10.1000/a<b"),
        ("DOI: 10.1000/X", "10.1000/x"),
        ("10.48550/arXiv.2101.00001", "arxiv:2101.00001"),
        ("https://arxiv.org/pdf/math.GT/0309136v2.pdf", "arxiv:math/0309136"),
        ("https://openalex.org/w12", "openalex:W12"),
        ("0000-0002-1825-009x", "orcid:0000-0002-1825-009X"),
        ("https://www.ncbi.nlm.nih.gov/pubmed/123", "pmid:123"),
        ("P1", "P1"),
    ],
)
def test_ids_have_one_spelling(spelling, id_):
    assert canonical(spelling) == id_ == canonical(id_)


@given(st.text())
def test_any_text_is_an_author_or_a_clear_error(index, text):
    try:
        assert get_author(index, text) in range(len(NAMES))
    except (NotFoundError, AmbiguousError) as error:
        assert repr(text) in str(error)


def test_search_and_show(small):
    assert [p.id for p in small.search("coral bleaching").papers][:2] == ["p2", "p4"]
    assert small.search("okoye heat").papers[0].id == "p3"
    assert [p.id for p in small.search("gestures").papers] == ["p6"]
    assert [(a.name, a.papers) for a in small.search("nunez").authors] == [("Ada Núñez", 2)]
    assert small.search("the zzz").papers == ()
    assert small.show("https://doi.org/10.5555/k").link == "https://doi.org/10.5555/k"
    assert small.show("ocean HEAT waves.").id == "p3"
    assert [author.name for author in small.show("p4").authors] == ["Cy Okoye", "Di Roy"]
    with pytest.raises(NotFoundError, match=r"did you mean:\s+p3"):
        small.show("Ocean waves")


def test_records_are_recognized_by_id_or_title(small):
    records = [
        Record("?", ids=("doi:10.5555/K",)),
        Record("OCEAN heat-waves"),
        Record("Heat, ocean"),
    ]
    assert small.lookup.recognize([*records, Record("Waves of ocean heat")]) == [
        "p5",
        "p3",
        None,
        None,
    ]


WORDS = st.lists(
    st.sampled_from(["j", "m", "jm", "li", "juan", "john", "smith"]), min_size=1, max_size=3
)


@given(st.lists(WORDS, min_size=8, max_size=8), WORDS)
def test_narrowing_by_name_words_loses_no_author(authors, typed):
    bylines = tuple(Person(" ".join(words), f"a{n}") for n, words in enumerate(authors))
    index = corpus_of([Record("T", "p", authors=bylines)])
    named = [names.words(name) for name in index.author_names]
    whole = {word for word in typed if len(word) > 1 or len(typed) == 1}
    fitting = [
        r for r, n in enumerate(named) if whole & set(n) and people._fit(typed, n) is not None
    ]
    assert set(fitting) <= set(people.find_authors(index, " ".join(typed)))


def test_stems_too_common_for_the_postings_are_found_all_the_same(monkeypatch):
    records = list(synthetic.papers(60))
    query = "study coral reefs with random walks"
    expected = Matches(corpus_of(records), query).best(60)
    monkeypatch.setattr("graphrec.scoring.tfidf.LONGEST_POSTING", 5)
    index = corpus_of(records)
    assert not np.diff(postings(index.corpus).indptr).all()
    for _ in range(2):  # the second time from memory
        found = np.array([using(index, stem) for stem in range(len(index.stems))])
        assert np.array_equal(found.T, index.corpus.terms.toarray() > 0)
    for limit in (1, 7, 60):
        assert Matches(index, query).best(limit).tolist() == expected[:limit].tolist()


def test_a_title_is_found_however_short_or_outranked(library, tmp_path):
    papers = [paper("one", "Attention", ["Al Atention"]), paper("plain", "Deep nets")]
    papers += [paper(f"r{n}", f"Part {n}", ["Ann Deep", "Bo Nets"]) for n in range(12)]
    library.load(write_jsonl(tmp_path / "papers.jsonl", papers), train=False)
    assert library.show("attention").id == "one"
    assert library.get_paper("Deep nets").id == "plain"


def test_an_overview_agrees_with_the_graph(generated):
    overview = generated.author_overview("invented-3", slice(2, 5), depth=3)
    papers = generated.lookup.author_profile("invented-3").papers
    assert (overview.papers, overview.author.papers) == (papers[2:5], len(papers))
    assert overview.years == tuple(sorted({paper.year for paper in papers}))
    coauthors = generated.lookup.author_neighbors("invented-3", 3).coauthors
    assert sum(ring.size for ring in overview.rings) == len(coauthors) > 0
    together = Counter(author.id for paper in papers for author in paper.authors)
    for ring in overview.rings:
        ids = [other.id for other in coauthors if other.distance == ring.distance]
        closest = sorted(ids, key=lambda id_: -together[id_])[:60]
        assert [(a.id, a.papers) for a in ring.closest] == [(a, together[a]) for a in closest]


def test_a_paper_that_a_load_is_removing_is_a_clear_error(small, monkeypatch):
    read = small._home.store.read
    monkeypatch.setattr(
        small._home.store,
        "read",
        lambda name, **given: [] if name == "papers" else read(name, **given),
    )
    with pytest.raises(NotFoundError, match="try again"):
        small.neighbors("p1")
    with pytest.raises(NotFoundError, match="try again"):
        small.explain("p4", "Ada Núñez")
