import random

import pytest

from graphrec.scoring.base import Query
from graphrec.scoring.hybrid import Hybrid
from graphrec.scoring.options import Options
from tests.scoring.by_the_book import cross_validation, hybrid_scores
from tests.scoring.worlds import Paper, all_scores, corpus_from, random_papers, rows


@pytest.mark.parametrize("weighting", ["fixed", "variance", "variance-max"])
@pytest.mark.parametrize("seed", range(4))
def test_scores_follow_the_equations(weighting, seed):
    papers = random_papers(seed)
    marked = random.Random(seed).sample(range(len(papers)), 1 + 3 * seed)
    liked, disliked = marked[seed:], marked[:seed]
    given = (3, 1, 0.5) if weighting == "fixed" else None
    scorer = Hybrid(corpus_from(papers), Options("hybrid", weighting=weighting, weights=given))
    scores = all_scores(scorer, Query(liked=rows(*liked), disliked=rows(*disliked)), len(papers))
    expected = hybrid_scores(papers, liked, disliked, weighting, given or ())
    assert scores == pytest.approx(expected, abs=1e-5)


def fan_of(facet):
    """Papers 0 to 11 share feature 0 of one facet, and a reader likes the first eight."""
    rng = random.Random(0)
    papers = [
        Paper(
            title=rng.sample(range(1, 60), 3),
            authors=rng.sample(range(1, 40), 2),
            keywords=rng.sample(range(1, 12), 1),
            references=rng.sample(range(20, 80), 3),
        )
        for _ in range(80)
    ]
    for paper in papers[:12]:
        getattr(paper, facet).append(80 if facet == "references" else 0)
    return corpus_from(papers), Query(liked=rows(*range(8)))


@pytest.mark.parametrize("facet", ["authors", "keywords", "references"])
@pytest.mark.parametrize("weighting", ["variance", "variance-max", "tuned"])
def test_a_planted_favourite_is_learned(facet, weighting):
    corpus, reader = fan_of(facet)
    scorer = Hybrid(corpus, Options("hybrid", weighting=weighting))
    learned = scorer.learned(reader, top=3)
    assert max(learned.weights, key=learned.weights.get) == facet
    assert sum(learned.weights.values()) == pytest.approx(1)
    assert getattr(learned, facet).columns[0] == (80 if facet == "references" else 0)
    assert set(next(scorer.rank([reader], 4)).rows) == {8, 9, 10, 11}


@pytest.mark.parametrize("seed", range(3))
def test_tuned_weights_are_the_best_in_cross_validation(seed):
    papers = random_papers(seed)
    liked = sorted(random.Random(seed).sample(range(len(papers)), 12))
    corpus, reader = corpus_from(papers), Query(liked=rows(*liked))
    usual, tuned = (
        list(Hybrid(corpus, Options("hybrid", weighting=name)).learned(reader).weights.values())
        for name in ("variance", "tuned")
    )
    grid = [(a / 5, k / 5, (5 - a - k) / 5) for a in range(6) for k in range(6 - a)]
    *others, ours = cross_validation(papers, liked, [usual, *grid, tuned])
    assert ours == pytest.approx(max(others))
    assert ours > min(others)


def test_irrelevant_marks_count_against():
    papers = [Paper([0], authors=[0]), Paper([0], authors=[1]), Paper([5], authors=[1])]
    papers += [Paper([0], authors=[1]), Paper([0], authors=[2])]
    scorer = Hybrid(corpus_from(papers))
    (before,) = scorer.rank([Query(liked=rows(0), hidden=rows(2))], 5)
    (after,) = scorer.rank([Query(liked=rows(0), disliked=rows(2))], 5)
    assert (before.rows.tolist(), after.rows.tolist()) == ([1, 3, 4], [4, 1, 3])


def test_a_followed_author_is_a_favourite():
    scorer = Hybrid(corpus_from([Paper([0], authors=[0]), Paper([1], authors=[1])]))
    assert next(scorer.rank([Query(followed=rows(1))], 1)).rows.tolist() == [1]


def test_nobody_is_their_own_favourite():
    scorer = Hybrid(corpus_from([Paper([0], authors=[0, 1]), Paper([1], authors=[1])]))
    assert scorer.learned(Query(authors=rows(0), own=rows(0))).authors.columns.tolist() == [1]


def test_a_reader_without_marks_has_no_favourites():
    learned = Hybrid(corpus_from(random_papers(0))).learned(Query())
    assert len(learned.authors.columns) == len(learned.title_terms.columns) == 0
    assert set(learned.weights.values()) == {0}
