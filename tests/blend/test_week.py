"""A reader's real week: papers without references, filters, foreign papers and marks against."""

from dataclasses import replace

import numpy as np
import pytest

from graphrec import synthetic
from graphrec.index.build import corpus_of
from graphrec.model.records import Record
from graphrec.scoring.base import Query
from graphrec.scoring.blend import Blend, guesses
from graphrec.scoring.blend.signals import GUESSED
from graphrec.scoring.corpus import columns_of, row_of, wrote, years
from graphrec.scoring.splits import future_citations, last_citing_year, without_references
from tests.blend.test_lists import listed, share_on

FOREIGN = [
    "Vitamin E in cystic fibrosis: where do we stand?",
    "Black hole entropy from wrapped branes",
    "Medieval trade routes across the Baltic",
    "A grammar of Old Frisian charters",
]


@pytest.fixture(scope="module")
def feed(corpus):
    """A year's papers, and the same with half of them bare."""
    year = last_citing_year(corpus) - 2
    whole = future_citations(corpus, year, feed=True, count=40)
    return whole, without_references(whole, year, 0.5)


def test_guessed_references_are_far_better_than_chance(feed):
    whole, bare = (split.corpus for split in feed)
    rows = np.flatnonzero(guesses.is_bare(bare) & ~guesses.is_bare(whole))
    guessed, real = guesses.guessed_references(bare)[rows], whole.references[rows]
    others = real[np.roll(np.arange(len(rows)), len(rows) // 2)]
    assert guessed.multiply(real).sum() > 4 * guessed.multiply(others).sum()
    assert not guesses.guessed_references(bare)[np.flatnonzero(~guesses.is_bare(bare))].nnz


def test_bare_papers_keep_their_part_of_a_feed(feed):
    _, split = feed
    rankings = Blend(split.corpus).rank([case.query for case in split.cases], 10)
    rows = np.concatenate([ranking.rows for ranking in rankings])
    assert 0.3 < guesses.is_bare(split.corpus)[rows].mean() < 0.7


def test_a_guess_is_never_counted_as_a_citation(feed):
    _, split = feed
    for ranking in Blend(split.corpus).rank([case.query for case in split.cases[:10]], 10):
        for place in np.flatnonzero(guesses.is_bare(split.corpus)[ranking.rows]):
            parts = ranking.contributions[place]
            assert GUESSED in parts
            assert not parts.keys() & {"cites your papers", "shared references"}


@pytest.mark.parametrize("seed", range(4))
def test_no_filter_changes_a_score(corpus, authors, seed):
    rng = np.random.default_rng(seed)
    query = replace(authors[seed], disliked=np.array([5, 900][: seed % 3], int))
    newest = years(corpus) >= years(corpus).max() - seed
    for change in (
        {"allowed": newest},
        {"allowed": rng.random(len(corpus)) < 0.5},
        {"hidden": np.sort(listed(corpus, query, 30).rows)},
    ):
        ranking = listed(corpus, replace(query, **change))
        assert len(ranking.rows) == 10
        plain = listed(corpus, replace(query, among=ranking.rows))
        assert np.sort(ranking.scores) == pytest.approx(np.sort(plain.scores), abs=1e-4)


def test_foreign_papers_lie_below_the_floor():
    foreign = [Record(title, f"z{number}") for number, title in enumerate(FOREIGN)]
    index = corpus_of([*synthetic.papers(300), *foreign])
    rows = index.papers.rows([record.id for record in foreign])
    query = Query(liked=np.arange(5), allowed=np.isin(np.arange(len(index.papers)), rows))
    assert not len(listed(index.corpus, query).rows)
    for lifted in (
        listed(index.corpus, query, floor=False),
        listed(index.corpus, replace(query, among=rows)),
    ):
        assert lifted.strengths.tolist() == [0] * len(FOREIGN)


def test_a_library_on_one_topic_gives_full_lists(records, topics):
    alike = [records[row] for row in np.flatnonzero(topics == 3)[:25]]
    corpus = corpus_of(Record(r.title, r.id, abstract=r.abstract) for r in alike).corpus
    for row in range(0, 25, 5):
        assert len(listed(corpus, Query(liked=np.array([row]))).rows) == 10


def test_marks_against_count_for_more_as_they_grow(corpus, topics):
    wanted, unwanted = np.flatnonzero(topics == 1), np.flatnonzero(topics == 8)
    liked, losses = np.sort([*wanted[:6], *unwanted[:2]]), []
    for count in (1, 5, 25):
        query = Query(liked=liked, disliked=unwanted[2 : 2 + count])
        marks = [
            np.mean([p["your marks for and against"] for p in ranking.contributions])
            for ranking in Blend(corpus).rank(
                [replace(query, among=rows[-10:]) for rows in (wanted, unwanted)], 10
            )
        ]
        losses.append(marks[0] - marks[1])
    assert 0 < losses[0] < losses[1] < losses[2]
    assert share_on(8, topics, listed(corpus, query).rows) <= 0.1


def test_a_list_has_fewer_papers_by_coauthors_than_the_best_scores_do(corpus):
    arranged = plain = 0
    for author in np.argsort(-np.diff(wrote(corpus).indptr))[:30]:
        query = Query(np.array([author]), row_of(wrote(corpus), author))
        theirs = columns_of(wrote(corpus), columns_of(corpus.bylines, query.own))
        best = listed(corpus, replace(query, among=np.flatnonzero(query.eligible(corpus))))
        plain += np.isin(best.rows, theirs).sum()
        arranged += np.isin(listed(corpus, query).rows, theirs).sum()
    assert arranged < 0.9 * plain


def test_the_neighbourhood_that_is_given_is_the_one_that_counts(corpus, authors):
    query = authors[2]
    graph = query.neighbourhood(corpus, 2)
    found = listed(corpus, query, explore=1).rows
    given = replace(graph, citing=np.union1d(graph.citing, found))
    assert not np.isin(listed(corpus, replace(query, graph=given), explore=1).rows, found).any()
    label = "on the subjects of your co-author network"
    alone = replace(graph, coauthors=graph.coauthors[:0], distances=graph.distances[:0])
    assert label in Blend(corpus).explain(query, found[0])
    assert label not in Blend(corpus).explain(replace(query, graph=alone), found[0])


def test_titles_that_all_name_one_subject_give_a_full_list():
    titles = [f"Coral {a} {b}" for a in ("heat", "growth", "disease", "larvae") for b in "abcde"]
    records = [Record(f"{title}{n}x", f"p{n:02}") for n, title in enumerate(titles)]
    assert len(listed(corpus_of(records).corpus, Query(liked=np.array([0]))).rows) == 10


def test_a_title_alone_passes_by_its_venue():
    venues = ["Kelp Letters", "Kelp Letters", "Old Charters", None]
    records = [Record(t, f"p{n}", venue=venues[n]) for n, t in enumerate(FOREIGN)]
    assert listed(corpus_of(records).corpus, Query(liked=np.array([0]))).rows.tolist() == [1]
