from dataclasses import replace

import numpy as np
import pytest
from scipy import stats
from sklearn.metrics import ndcg_score

from graphrec.evaluation.metrics import AnswerKey, Examiner, ranks_among_all
from graphrec.evaluation.results import Outcome
from graphrec.evaluation.summary import holm, summarise
from graphrec.scoring.base import Ranking
from graphrec.scoring.corpus import coauthor_distances
from graphrec.scoring.options import Options
from graphrec.scoring.splits import Case
from tests.scoring.by_the_book import SugiyamaKan, sim
from tests.scoring.worlds import (
    Paper,
    author_query,
    authors_of,
    corpus_from,
    distances_from,
    random_papers,
    rows,
)


def test_a_list_worked_by_hand():
    key = AnswerKey(rows(1, 3, 8, 9), np.arange(10) / 10, np.arange(10) > 2)
    assert key.grade(rows(0, 1, 3, 8), top=3) == pytest.approx(
        {"ndcg": 0.530721, "mrr": 1 / 2, "recall": 2 / 4, "nitn": 0.4 / 3, "surprises": 1}, abs=1e-6
    )
    assert set(key.grade(rows(), top=3).values()) == {0}


@pytest.mark.parametrize("seed", range(10))
def test_ndcg_agrees_with_scikit_learn(seed):
    rng = np.random.default_rng(seed)
    truth, scores = rng.choice(40, 1 + 2 * seed, replace=False), rng.random(40)
    ours = AnswerKey(truth, np.zeros(40), np.zeros(40, bool)).grade(np.argsort(-scores), 10)
    assert ours["ndcg"] == pytest.approx(ndcg_score([np.isin(range(40), truth)], [scores], k=10))


def test_novelty_is_the_mean_distance_over_the_largest_among_candidates():
    papers = random_papers(4)
    corpus, F = corpus_from(papers), SugiyamaKan(papers, Options()).F
    subject = replace(author_query(papers, 0), allowed=np.arange(len(papers)) > 10)
    distances = np.array([np.mean([1 - sim(f, F[p]) for p in subject.own]) for f in F])
    expected = distances / distances[subject.eligible(corpus)].max()
    assert Examiner(corpus).key(Case(subject, rows(20), 0)).novelty == pytest.approx(
        expected, abs=1e-5
    )


def test_a_surprise_has_no_familiar_author_and_is_no_text_hit():
    papers = [
        Paper([1, 2], authors=[0, 1], references=[1]),
        Paper([3], authors=[2]),
        Paper([4], authors=[1, 5]),  # by a co-author
        Paper([5], authors=[2]),  # by someone whom the subject cites
        Paper([1, 2], authors=[6]),  # the best hit of a text search
        *(Paper([1, 10 + i], authors=[7]) for i in range(10)),
    ]
    key = Examiner(corpus_from(papers)).key(Case(author_query(papers, 0), rows(5), 0))
    assert key.unexpected.tolist() == [False] * 5 + [True] * 10


def test_equal_scores_share_their_mean_rank():
    ranking = Ranking(rows(7, 2, 3, 4), np.array([0.9, 0, 0, 0]), np.zeros(4, bool))
    assert ranks_among_all(ranking, rows(2, 7)) == (1, 3)


@pytest.mark.parametrize("max_path", [0, 1, 4])
def test_distances_agree_with_networkx(max_path):
    papers = random_papers(5)
    corpus = corpus_from(papers)
    for author in authors_of(papers)[::5]:
        people, distances = coauthor_distances(corpus, rows(author), max_path)
        distances = dict(zip(people, distances, strict=True))
        assert distances == distances_from(papers, author, max_path)


def outcomes(method, values, year=2000):
    return [Outcome(method, f"s{i}", year, i < 5, (), {"ndcg": v}) for i, v in enumerate(values)]


def test_tests_and_intervals_agree_with_scipy():
    rng = np.random.default_rng(0)
    base = rng.random(30)
    better = base + rng.normal(0.05, 0.1, 30)
    results = list(summarise(outcomes("a", base) + outcomes("b", better), "a"))
    assert [(r.group, r.subjects) for r in results[::2]] == [
        ("all", 30),
        ("juniors", 5),
        ("seniors", 25),
    ]
    measure = results[1].metrics["ndcg"]
    assert results[0].metrics["ndcg"].p is None
    assert measure.p == pytest.approx(stats.ttest_rel(better, base).pvalue)
    assert measure.difference == pytest.approx((better - base).mean())
    assert (measure.low, measure.high) == pytest.approx(
        stats.ttest_1samp(better, 0).confidence_interval()
    )


def test_an_author_in_two_cuts_is_no_extra_evidence():
    once = outcomes("a", [0.1, 0.5, 0.2]) + outcomes("b", [0.3, 0.4, 0.6])
    twice = once + [replace(outcome, year=2001) for outcome in once]
    assert list(summarise(twice, "a")) == list(summarise(once, "a"))


def test_equal_methods_and_single_subjects_are_never_significant():
    for a, b in (([0.1, 0.5], [0.1, 0.5]), ([0.1], [0.9])):
        _, result = summarise(outcomes("a", a) + outcomes("b", b), "a")
        assert result.metrics["ndcg"].p == 1


def test_holm():
    assert holm([0.04, 0.01, 0.03, 0.9]) == pytest.approx([0.09, 0.04, 0.09, 0.9])
    assert holm([]) == []
