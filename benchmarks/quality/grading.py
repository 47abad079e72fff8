"""Grading lists of ten, and comparing two rankers."""

from typing import NamedTuple

import numpy as np

from benchmarks.quality.baselines import text_search
from benchmarks.quality.matrices import Matrices
from benchmarks.quality.trials import Person

LIST_LENGTH = 10
SEARCH_HITS = 100  # that a person is taken to read; at most a tenth of the listable papers


class Grade(NamedTuple):
    ndcg: float
    surprises: int


class Grader:
    """Grades rankings, which are arrays of rows, for one person."""

    def __init__(self, corpus: Matrices, person: Person, only_year: int | None) -> None:
        self.seeds = corpus.flags(person.seeds)
        self.answers = corpus.flags(person.answers)
        self.listable = ~corpus.flags(person.known)
        if only_year:
            self.listable &= corpus.years == only_year
        self.alerted = self._alerted(corpus)

    def _alerted(self, corpus: Matrices) -> np.ndarray:
        """The papers that an alert by author, by citation or by words would bring."""
        followed = corpus.authors.T @ corpus.with_references(self.seeds)
        alerted = corpus.authors @ followed + corpus.cites @ self.seeds > 0
        found = self.ranking(text_search(corpus, self.seeds))
        alerted[found[: min(SEARCH_HITS, len(found) // 10)]] = True
        return alerted

    def ranking(self, scores: np.ndarray) -> np.ndarray:
        """The listable rows, best first."""
        rows = np.flatnonzero(self.listable)
        return rows[np.argsort(-scores[rows], kind="stable")]

    def grade(self, ranking: np.ndarray) -> Grade:
        """A surprise is a right answer that no alert would bring."""
        shown = ranking[self.listable[ranking]][:LIST_LENGTH]
        right = self.answers[shown]
        surprises = np.count_nonzero(right & ~self.alerted[shown])
        return Grade(ndcg(right, self.answers.sum()), surprises)

    def grade_baseline(self, scores: np.ndarray) -> Grade:
        """A baseline does not seek surprises, so they are counted in a list without alerts."""
        ranking = self.ranking(scores)
        unalerted = ranking[~self.alerted[ranking]]
        return Grade(self.grade(ranking).ndcg, self.grade(unalerted).surprises)


def ndcg(right: np.ndarray, answers: int) -> float:
    """From which of a list's entries are right, and how many right answers there are."""
    return _gain(right) / _gain(np.ones(min(LIST_LENGTH, answers)))


def _gain(right: np.ndarray) -> float:
    return float(np.sum(right / np.log2(np.arange(len(right)) + 2)))


def ratio(ours: np.ndarray, theirs: np.ndarray) -> str:
    """Our mean over theirs, with a 95% interval from resampling the people."""
    if not theirs.any():
        return "undefined"
    draws = np.random.default_rng(0).choice(len(ours), (2000, len(ours)))
    with np.errstate(divide="ignore", invalid="ignore"):  # a few people may have no hits at all
        resampled = ours[draws].sum(axis=1) / theirs[draws].sum(axis=1)
    low, high = np.nanquantile(resampled, [0.025, 0.975], method="nearest")
    return f"{ours.sum() / theirs.sum():.2f} ({low:.2f}–{high:.2f})"
