"""Hidden data stays hidden."""

from dataclasses import replace

import numpy as np
import pytest

from graphrec.scoring.base import Query
from graphrec.scoring.corpus import cites, row_of, wrote, years
from graphrec.scoring.splits import future_citations, held_out_marks, last_citing_year


@pytest.mark.parametrize("feed", [False, True])
def test_the_truth_is_what_an_author_first_cites_after_the_cut(corpus, records, feed):
    split = future_citations(corpus, 2018, feed=feed, count=15)
    assert years(split.corpus).max() == 2018
    assert years(split.corpus)[cites(split.corpus).indices].max() == 2018 - feed
    assert len(split.cases) == 15
    pool = {p.id for p in records if p.year == 2018 or (p.year < 2018 and not feed)}
    for case in split.cases:
        papers = [records[row] for row in row_of(wrote(corpus), case.source)]
        known = {id_ for p in papers if p.year <= 2018 for id_ in (p.id, *p.references)}
        later = {id_ for p in papers if 2018 < p.year <= 2020 for id_ in p.references}
        assert {records[row].id for row in split.rows[case.truth]} == (later & pool) - known
        eligible = split.rows[case.query.eligible(split.corpus)]
        assert {records[row].id for row in eligible} == pool - known


def test_held_out_marks_leave_the_rest_in_place(corpus):
    liked = np.arange(10, 90, 10)
    readers = [Query(liked=liked, liked_days=liked * 2.0), Query(liked=liked[:1])]
    (case,) = held_out_marks(corpus, readers).cases
    assert len(case.truth) == 2
    assert sorted([*case.truth, *case.query.liked]) == liked.tolist()
    assert case.query.liked_days.tolist() == (case.query.liked * 2).tolist()
    assert len(held_out_marks(corpus, readers, hide=5).cases[0].truth) == 5


def test_a_stray_date_is_not_the_last_year(corpus):
    dates = corpus.dates.copy()
    dates[100] = 2099_00_00
    assert last_citing_year(replace(corpus, dates=dates, derived={})) == 2024
    assert last_citing_year(replace(corpus, dates=dates * 0, derived={})) == 0
