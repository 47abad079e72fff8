"""Reordering the head of any method's list so that its entries differ from each other."""

from collections.abc import Iterator, Sequence

import numpy as np

from graphrec.scoring.base import Query, Ranking, Scorer
from graphrec.scoring.corpus import Corpus, Floats, Rows
from graphrec.scoring.options import Options
from graphrec.scoring.profiles import unit_contexts

POOL = 100  # entries that are reordered; a longer list goes on in the method's order


class Diversified:
    """Takes, one at a time, the paper with the highest (1 − δ)·relevance − δ·redundancy.

    `mmr` (Carbonell & Goldstein 1998): redundancy is the largest cosine with a paper taken.
    `portfolio` (after Rafiei et al. 2010): it is the summed covariance with the papers taken.
    Entries keep their scores, and discoveries keep their places.
    """

    def __init__(self, scorer: Scorer, corpus: Corpus, options: Options):
        self._scorer, self._corpus, self._options = scorer, corpus, options

    def rank(self, queries: Sequence[Query], top: int) -> Iterator[Ranking]:
        rankings = self._scorer.rank(queries, max(top, POOL))
        for query, ranking in zip(queries, rankings, strict=True):
            order = np.arange(min(top, len(ranking.rows)))
            if query.among is None and len(order):
                order[:POOL] = self._order(ranking, min(len(order), POOL))
            yield ranking.reordered(order)

    def explain(self, query: Query, row: int) -> dict[str, float]:
        return self._scorer.explain(query, row)

    def _order(self, ranking: Ranking, count: int) -> Rows:
        delta, mmr = self._options.diversity, self._options.diversify == "mmr"
        vectors = unit_contexts(self._corpus, ranking.rows[:POOL])
        kinds = ranking.discoveries[:POOL]
        gain = (1 - delta) * self._relevance(ranking.scores[:POOL])
        to_mean = vectors @ vectors.mean(axis=0)
        redundancy, free = np.zeros(len(gain)), np.ones(len(gain), bool)
        order = np.empty(count, np.intp)
        for place in range(count):
            allowed = free & (kinds == kinds[place])
            taken = int(np.argmax(np.where(allowed, gain - delta * redundancy, -np.inf)))
            order[place], free[taken] = taken, False
            cosines = vectors @ vectors[taken : taken + 1].toarray()[0]
            if mmr:
                redundancy = np.maximum(redundancy, cosines)
            else:  # the dot product of the two vectors, each less the pool's mean
                redundancy += cosines - to_mean - to_mean[taken] + to_mean.mean()
        return order

    def _relevance(self, scores: Floats) -> Floats:
        """Cosines stay as they are; other scores are stretched over 0 to 1."""
        scores = scores.astype(np.float64)
        if self._options.method not in ("blend", "hybrid"):
            return scores
        return np.asarray((scores - scores.min()) / (np.ptp(scores) or 1))
