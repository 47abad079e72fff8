"""A few wrong or forthcoming dates move nothing else."""

from dataclasses import replace

import numpy as np
import pytest

from graphrec import synthetic
from graphrec.index.build import corpus_of
from graphrec.scoring.base import Query
from graphrec.scoring.blend.arrays import ages
from graphrec.scoring.corpus import row_of, wrote, years
from graphrec.scoring.methods import scorer_for
from graphrec.scoring.options import Options
from graphrec.scoring.splits import future_citations, last_citing_year


@pytest.fixture(scope="module")
def corpus():
    return corpus_of(synthetic.papers(1000)).corpus


def redated(corpus, rows, year):
    dates = corpus.dates.copy()
    dates[rows] = year * 10_000
    return replace(corpus, dates=dates, derived={})


def with_counts(corpus, counts):
    dates = np.repeat(list(counts), list(counts.values())) * 10_000
    return replace(corpus, dates=dates, derived={})


@pytest.mark.parametrize("method", ["blend", "basic", "du"])
@pytest.mark.parametrize("offset", [4, 74, -1000])
def test_stray_dates_give_the_lists_that_no_dates_give(corpus, method, offset):
    authors = np.argsort(-np.diff(wrote(corpus).indptr))[:4]
    queries = [Query(np.array([a]), row_of(wrote(corpus), a)) for a in authors]
    queries.append(Query(liked=queries[0].own))
    rows = [*(query.own[0] for query in queries[:4]), *range(100, 112)]

    def lists(year):
        scorer = scorer_for(redated(corpus, rows, year), Options(method))
        return [ranking.rows.tolist() for ranking in scorer.rank(queries, 10)]

    assert lists(int(years(corpus).max()) + offset) == lists(0)


@pytest.mark.parametrize(
    ("counts", "stray"),
    [
        ({2002: 500, 2003: 500, 2013: 3, 2029: 3, 2099: 200}, {2013, 2029, 2099}),
        ({1025: 1, 1905: 1, 2024: 20, 2025: 20, 2029: 1}, {1025, 2029}),
        ({2002: 500, 2003: 500, 2026: 100}, set()),
        ({2001: 1, 2005: 1, 2012: 1, 2020: 1}, set()),
        ({1905: 1, 2020: 1}, set()),
        ({1905: 1, 2019: 2, 2020: 2, 2099: 1}, {2099}),
        ({2021: 100, 2023: 100, 2025: 100}, set()),
        ({0: 5}, set()),
    ],
)
def test_which_years_are_stray(corpus, counts, stray):
    assert set(counts) - set(years(with_counts(corpus, counts)).tolist()) == stray


@pytest.mark.parametrize(("yearly", "forthcoming"), [(30, 3), (200, 4), (2000, 25)])
def test_a_few_forthcoming_papers_do_not_age_the_others(corpus, yearly, forthcoming):
    counts = dict.fromkeys(range(2021, 2026), yearly)
    before = ages(with_counts(corpus, counts))
    after = ages(with_counts(corpus, counts | {2026: forthcoming}))
    assert after.tolist() == before.tolist() + [0] * forthcoming


def test_stray_dates_move_no_cut_and_are_on_neither_side(corpus):
    last, rows = last_citing_year(corpus), np.flatnonzero(np.diff(corpus.references.indptr))[::10]
    spoiled = redated(corpus, rows, 2099)
    assert last_citing_year(spoiled) == last
    assert not np.isin(rows, future_citations(spoiled, last - 2).rows).any()
