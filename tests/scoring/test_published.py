"""Sugiyama & Kan's methods against their equations."""

from dataclasses import replace

import numpy as np
import pytest

from graphrec.errors import GraphrecError, UsageError
from graphrec.scoring import arithmetic, diversify
from graphrec.scoring.base import Query
from graphrec.scoring.methods import scorer_for
from graphrec.scoring.options import WEIGHTINGS, Options
from graphrec.scoring.profile_arrays import profile_norms, tf_context_norms
from tests.scoring.by_the_book import SugiyamaKan, norm, sim, total
from tests.scoring.worlds import (
    Paper,
    all_scores,
    author_query,
    authors_of,
    corpus_from,
    random_papers,
    rows,
)

SETTINGS = [
    {"method": "basic"},
    {"method": "basic", "gamma": 0},
    {"method": "basic", "gamma": 1},
    {"method": "du"},
    {"method": "du", "users": 3, "k": 0.1, "gamma": 0.7},
    {"method": "du", "users": 1000},
    {"method": "du-title"},
    {"method": "du-title", "neighbor_share": 0.3},
    {"method": "du-refs"},
    {"method": "du-refs", "users": 2},
    {"method": "du-sim"},
    {"method": "du-sim", "threshold": 0.7, "users": 4},
    {"method": "can"},
    *({"method": "can", "weighting": weighting} for weighting in WEIGHTINGS["can"]),
    {"method": "can", "max_path": 1},
    {"method": "du-sim", "users": 2, "gamma": 0.9},
    {"method": "can", "max_path": 4, "k": 2.5, "gamma": 0.05},
    {"method": "can", "neighbor_share": 0.25},
    {"method": "can", "neighbor_share": 1},
]


@pytest.mark.parametrize("settings", SETTINGS, ids=lambda s: "-".join(map(str, s.values())))
@pytest.mark.parametrize("seed", range(2))
def test_scores_follow_the_equations(settings, seed):
    papers, options = random_papers(seed), Options(**settings)
    book, scorer = SugiyamaKan(papers, options), scorer_for(corpus_from(papers), options)
    authors = authors_of(papers)
    for author in authors[:-2:6] + authors[-2:]:  # the last two: one without text, and a junior
        query = author_query(papers, author)
        assert all_scores(scorer, query, len(papers)) == pytest.approx(
            book.scores(author), abs=1e-5
        )


@pytest.mark.parametrize(("piece", "common"), [(40, 20), (10**6, 20), (300, 1000)])
def test_norms_are_exact_however_the_work_is_cut(monkeypatch, piece, common):
    monkeypatch.setattr(arithmetic, "PIECE", piece)
    monkeypatch.setattr(arithmetic, "COMMON_COLUMNS", common)
    papers = random_papers(7)
    for paper in papers[10:14]:  # a collaboration, whose members have equal profiles
        paper.authors += [50, 51, 52]
    corpus, book = corpus_from(papers), SugiyamaKan(papers, Options())
    assert tf_context_norms(corpus) == pytest.approx(list(map(norm, book.F)), rel=1e-5)
    expected = list(map(norm, book.P.values()))
    assert profile_norms(corpus)[list(book.P)] == pytest.approx(expected, rel=1e-5)


def test_juniors_get_twelve_dissimilar_users_and_seniors_nine():
    papers = random_papers(0)
    scorer = scorer_for(corpus_from(papers), Options("du"))
    for author, count in ((authors_of(papers)[-1], 12), (0, 9)):
        (group,) = scorer.neighbors(author_query(papers, author))
        assert len(group.authors) == count


def test_liked_papers_fade_with_the_age_of_the_mark():
    papers = random_papers(1)
    book = SugiyamaKan(papers, Options())
    query = Query(liked=rows(5, 9), liked_days=np.array([0, 730.5]))
    profile = total([(1, book.F[5]), (np.exp(-0.4), book.F[9])])
    scores = all_scores(scorer_for(corpus_from(papers), Options("basic")), query, len(papers))
    assert scores == pytest.approx([sim(profile, F) for F in book.F], abs=1e-5)


def test_can_needs_an_author_and_du_needs_authors():
    scorer = scorer_for(corpus_from(random_papers(0)), Options("can"))
    with pytest.raises(GraphrecError, match="needs an author"):
        list(scorer.rank([Query(liked=rows(5))], 5))
    with pytest.raises(GraphrecError, match="du-sim needs authors"):
        scorer_for(corpus_from([Paper([1]), Paper([2])]), Options("du-sim"))


@pytest.mark.parametrize("name", ["mmr", "portfolio"])
@pytest.mark.parametrize("diversity", [0, 0.5, 0.9])
def test_diversifiers_follow_the_equations(name, diversity):
    papers = random_papers(3)
    corpus, query = corpus_from(papers), author_query(papers, 0)
    options = Options("du-sim", diversify=name, diversity=diversity)
    (plain,) = scorer_for(corpus, Options("du-sim")).rank([query], len(papers))
    (ranking,) = scorer_for(corpus, options).rank([query], 8)
    relevance = dict(zip(plain.rows.tolist(), plain.scores.tolist(), strict=True))
    assert ranking.rows.tolist() == SugiyamaKan(papers, options).diversified(relevance, 8)
    assert (ranking.rows.tolist() == plain.rows[:8].tolist()) == (diversity == 0)


def test_a_list_longer_than_the_pool_goes_on_by_score(monkeypatch):
    monkeypatch.setattr(diversify, "POOL", 10)
    papers, options = random_papers(3), Options("basic")
    corpus, query = corpus_from(papers), author_query(papers, 0)
    (plain,) = scorer_for(corpus, options).rank([query], 30)
    (ranking,) = scorer_for(corpus, replace(options, diversify="mmr")).rank([query], 30)
    assert set(ranking.rows[:10]) == set(plain.rows[:10])
    assert ranking.rows[10:].tolist() == plain.rows[10:].tolist()


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"method": "svm"}, "method must be one of"),
        ({"method": "basic", "gamma": 1.5}, "gamma must be between 0 and 1"),
        ({"method": "basic", "gamma": float("nan")}, "gamma must be between"),
        ({"method": "can", "weighting": "variance"}, "weighting must be one of rcp-plsim"),
        ({"method": "du", "weighting": "lc"}, "belongs to can, hybrid, not to du"),
        ({"method": "can", "max_path": 0}, "max-path must be between"),
        ({"method": "can", "users": 5}, "users belongs to du, "),
        ({"diversity": 0.9}, "diversity needs diversify"),
        ({"method": "can", "explore": 0.2}, "explore belongs to blend"),
        ({"method": "basic", "neighbor_share": 0.2}, "neighbor-share belongs"),
        ({"method": "hybrid", "weights": (0, 0, 0)}, "three numbers"),
        ({"method": "hybrid", "weights": (1, 2)}, "three numbers"),
    ],
)
def test_wrong_options_are_named(settings, message):
    with pytest.raises(UsageError, match=message):
        Options(**settings)
