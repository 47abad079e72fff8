"""What `Scorer` promises, for every method."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest
from scipy import sparse

from graphrec.scoring.base import Query
from graphrec.scoring.corpus import DERIVATIONS
from graphrec.scoring.methods import scorer_for
from graphrec.scoring.options import METHODS, Options
from tests.scoring.worlds import (
    Paper,
    author_query,
    authors_of,
    corpus_from,
    random_papers,
    rows,
)

PAPERS = random_papers(11, count=140, authors=70)
SETTINGS = {
    **{method: Options(method) for method in METHODS},
    "blend-explore-0": Options("blend", explore=0),
    "blend-mmr": Options("blend", diversify="mmr"),
    "hybrid-tuned": Options("hybrid", weighting="tuned"),
    "hybrid-portfolio": Options("hybrid", diversify="portfolio"),
    "can-share": Options("can", neighbor_share=0.3),
    "du-sim-mmr": Options("du-sim", diversify="mmr"),
}


def frozen(corpus):
    """With every derived array, and all of them read-only, as the index serves them."""
    for derive in DERIVATIONS.values():
        derive(corpus)
    for array in [*corpus.arrays().values(), *corpus.derived.values()]:
        for part in (
            (array.data, array.indices, array.indptr) if sparse.issparse(array) else [array]
        ):
            part.flags.writeable = False
    return corpus


@pytest.fixture(scope="module")
def corpus():
    return frozen(corpus_from(PAPERS))


@pytest.fixture(scope="module", params=SETTINGS)
def options(request):
    return SETTINGS[request.param]


@pytest.fixture(scope="module")
def scorer(corpus, options):
    return scorer_for(corpus, options)


@pytest.fixture(scope="module")
def queries(scorer, options):
    """Authors, a reader tied to an author, a reader with marks alone, and one liked paper."""
    people = [author_query(PAPERS, a) for a in authors_of(PAPERS)[::-14]]
    marks = {"liked": rows(5, 17, 30, 44, 61), "disliked": rows(8, 9), "hidden": rows(20, 21)}
    people.append(replace(people[1], **marks))
    if options.method != "can":
        people += [Query(**marks, liked_days=np.arange(5.0) * 90), Query(liked=rows(12))]
    return people


def listed(rankings):
    return [(r.rows.tolist(), r.scores.tolist(), r.discoveries.tolist()) for r in rankings]


def test_lists_are_full_and_hold_nothing_known(scorer, queries, corpus):
    for query, ranking in zip(queries, scorer.rank(queries, 10), strict=True):
        assert len(set(ranking.rows)) == len(ranking.scores) == len(ranking.discoveries) == 10
        assert np.isfinite(ranking.scores).all()
        assert not set(ranking.rows) & set(query.known(corpus))


def test_lists_are_in_order_of_score_then_row(scorer, queries, options):
    for ranking in scorer.rank(queries, 30):
        if not options.diversify and options.method != "blend":
            keys = list(zip(-ranking.scores, ranking.rows, strict=True))
            assert keys == sorted(keys)
        assert options.method == "blend" or not ranking.discoveries.any()


def test_among_is_in_order_of_score_then_row(scorer, queries, corpus):
    everything = np.arange(len(corpus))
    for ranking in scorer.rank([replace(query, among=everything) for query in queries], 30):
        keys = list(zip(-ranking.scores, ranking.rows, strict=True))
        assert keys == sorted(keys)


def test_a_short_list_is_the_head_of_a_longer_one(scorer, queries):
    for short, long in zip(scorer.rank(queries, 5), scorer.rank(queries, 20), strict=True):
        assert short.rows.tolist() == long.rows[:5].tolist()


def test_filters_hold(scorer, queries, corpus):
    allowed = np.arange(len(corpus)) % 9 == 0
    for query in queries:
        (ranking,) = scorer.rank([replace(query, allowed=allowed)], 1000)
        assert len(ranking.rows) > 5
        assert allowed[ranking.rows].all()
    (ranking,) = scorer.rank([replace(queries[0], allowed=np.zeros(len(corpus), bool))], 10)
    assert len(ranking.rows) == 0
    assert allowed.sum() == 16


def test_among_ranks_exactly_those_papers_by_score(scorer, queries):
    for query in queries:
        among = np.union1d(query.seeds, rows(2, 8, 20, 50, 99))
        (ranking,) = scorer.rank([replace(query, among=among)], 1000)
        assert sorted(ranking.rows) == among.tolist()
        assert (np.diff(ranking.scores) <= 0).all()
        assert not ranking.discoveries.any()


def test_lists_are_the_same_in_any_batch_thread_or_instance(scorer, queries, options):
    together = listed(scorer.rank(queries * 5, 10))
    fresh = scorer_for(corpus_from(PAPERS), options)
    with ThreadPoolExecutor(4) as pool:
        alone = listed(pool.map(lambda query: next(fresh.rank([query], 10)), queries))
    assert together == alone * 5
    assert list(scorer.rank([], 10)) == []


def test_contributions_add_up_to_the_score(scorer, queries):
    for query, ranking in zip(queries, scorer.rank(queries, 5), strict=True):
        for row, score in zip(ranking.rows[::2], ranking.scores[::2], strict=True):
            assert sum(scorer.explain(query, row).values()) == pytest.approx(score, abs=1e-4)


def test_any_paper_can_be_explained(scorer, queries):
    for query in queries[-2:]:
        for row in (2, int(query.seeds[0])):  # one without text, and one that is never listed
            parts = scorer.explain(query, row)
            assert parts
            assert np.isfinite(list(parts.values())).all()


def test_a_planted_twin_comes_first(options):
    mine = [Paper([50, 51], [52, 53, 54], [0], [11], [4], 2019) for _ in range(2)]
    twin = Paper([50, 51], [52, 53, 54], [1], [11], [0, 1, 4], 2020)
    rest = [Paper([i % 20], [20 + i % 7], [2 + i % 9], [i % 5], [], 2018) for i in range(40)]
    papers = [*mine, twin, *rest]
    scorer = scorer_for(
        corpus_from(papers), replace(options, users=1 if "du" in options.method else None)
    )
    assert next(scorer.rank([author_query(papers, 0)], 5)).rows[0] == 2


@pytest.mark.parametrize("missing", ["abstract", "references", "year", "keywords"])
def test_missing_parts_do_no_harm(options, missing):
    papers = [replace(p, **{missing: getattr(Paper(), missing)}) for p in PAPERS[:50]]
    papers = [replace(p, references=[r for r in p.references if r < 50]) for p in papers]
    query = author_query(papers, authors_of(papers)[0])
    (ranking,) = scorer_for(frozen(corpus_from(papers)), options).rank([query], 5)
    assert len(ranking.rows) == 5
    assert np.isfinite(ranking.scores).all()


def test_a_subject_without_seeds_gets_an_empty_list(options):
    papers = [Paper([1], authors=[0])]
    scorer = scorer_for(frozen(corpus_from(papers)), options)
    for query in (Query(authors=rows(0)), author_query(papers, 0)):
        assert len(next(scorer.rank([query], 5)).rows) == 0


def test_an_empty_corpus_can_be_indexed():
    assert frozen(corpus_from([])).derived.keys() == DERIVATIONS.keys()
