"""Grading one list: was it right, and was it anything that the subject would not have found?"""

from dataclasses import dataclass

import numpy as np

from graphrec.scoring.arithmetic import weighted_sum
from graphrec.scoring.base import Ranking, best
from graphrec.scoring.corpus import (
    Corpus,
    Floats,
    Mask,
    Rows,
    cites,
    columns_of,
    revalued,
    term_uses,
)
from graphrec.scoring.profiles import mean_similarities
from graphrec.scoring.splits import Case
from graphrec.scoring.tfidf import rarity, weighted_units, word_counts

OBVIOUS = 100  # the hits of a text search that are no surprise; at most a tenth of the candidates


@dataclass(frozen=True, eq=False)
class AnswerKey:
    """What each paper is worth to one subject."""

    truth: Rows
    novelty: Floats  # from 0 to 1
    unexpected: Mask

    def grade(self, rows: Rows, top: int) -> dict[str, float]:
        rows = rows[:top]
        hits = np.isin(rows, self.truth)
        places = np.flatnonzero(hits) + 1
        ideal = np.arange(min(top, len(self.truth))) + 1
        return {
            "ndcg": float((1 / np.log2(1 + places)).sum() / (1 / np.log2(1 + ideal)).sum()),
            "mrr": 1 / int(places[0]) if len(places) else 0.0,
            "recall": len(places) / len(self.truth),
            "nitn": float(self.novelty[rows].mean()) if len(rows) else 0.0,
            "surprises": float((hits & self.unexpected[rows]).sum()),
        }


class Examiner:
    """Makes answer keys. It sees only the visible corpus, and asks no method."""

    def __init__(self, corpus: Corpus):
        self._corpus, terms = corpus, word_counts(corpus)
        counts = revalued(terms, 1 + np.log(terms.data))
        self._tfidf = weighted_units(counts, rarity(term_uses(corpus), len(corpus), least=1))

    def key(self, case: Case) -> AnswerKey:
        seeds, eligible = case.query.seeds, case.query.eligible(self._corpus)
        distances = np.maximum(1 - mean_similarities(self._corpus, seeds), 0)
        novelty = distances / (distances[eligible].max(initial=0) or 1)
        return AnswerKey(case.truth, novelty, self._unexpected(seeds, eligible))

    def _unexpected(self, seeds: Rows, eligible: Mask) -> Mask:
        """Papers to which neither following people nor a text search leads."""
        corpus = self._corpus
        familiar = np.zeros(corpus.bylines.shape[1], np.float32)
        known = np.union1d(seeds, columns_of(cites(corpus), seeds))
        familiar[columns_of(corpus.bylines, known)] = 1
        unexpected: Mask = corpus.bylines @ familiar == 0
        weights = np.zeros(len(corpus), np.float32)
        weights[seeds] = 1
        search = self._tfidf @ weighted_sum(self._tfidf, weights)
        if count := min(OBVIOUS, int(eligible.sum()) // 10):
            unexpected[best(search, eligible, count)] = False
        return unexpected


def ranks_among_all(ranking: Ranking, papers: Rows) -> tuple[float, ...]:
    """Where `papers` stand in a full ranking; papers with equal scores share their mean rank."""
    scores = ranking.scores
    return tuple(
        float((scores > score).sum() + ((scores == score).sum() + 1) / 2)
        for score in scores[np.isin(ranking.rows, papers)]
    )
