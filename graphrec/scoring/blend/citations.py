"""Signals from references and citations."""

import numpy as np

from graphrec.scoring.blend import arrays
from graphrec.scoring.blend.seeds import Seeds
from graphrec.scoring.blend.vectors import TINY, combine, push, spread
from graphrec.scoring.corpus import Corpus, Floats, Rows, cited_by


class Citations:
    """What one person's seeds cite, and where links lead from there."""

    def __init__(self, corpus: Corpus, seeds: Seeds) -> None:
        self._corpus = corpus
        rarity, shares = arrays.reference_rarity(corpus), arrays.reference_shares(corpus)
        weightings = seeds.weightings[:2] * shares[seeds.rows]
        references, latest = combine(corpus.references, seeds.rows, weightings)
        self._weighted = references * rarity
        self._latest = latest * np.sqrt(rarity)
        self._ever = (references > 0) * rarity * rarity
        self.cited = references[: len(corpus)]
        self.coupled = spread(cited_by(corpus), self._weighted, 200) * shares
        self.coupled[seeds.rows] = 0
        self.citing = push(cited_by(corpus), seeds.rows, seeds.weights * rarity[seeds.rows])

        start = self.cited / (self.cited.sum() + TINY)
        start[seeds.rows] += seeds.weights / (seeds.weights.sum() + TINY)
        self.one_step = self._step(start, 150)
        self.two_steps = self._step(self.one_step, 200)

    def _step(self, walk: Floats, count: int) -> Floats:
        return spread(arrays.links(self._corpus), walk * arrays.link_shares(self._corpus), count)

    def cited_by(self, papers: Floats) -> Floats:
        """What the strongest of the weighted `papers` cite (papers, then stubs), mostly lately."""
        corpus = self._corpus
        weights = papers * arrays.freshness(corpus) * arrays.reference_shares(corpus)
        return spread(corpus.references, weights, 120)

    def signals(
        self, rows: Rows, neighbours: Floats, their_references: Floats, circle: Floats
    ) -> dict[str, Floats]:
        """`neighbours` weighs the papers like the seeds, and `circle` those by people close by."""
        corpus = self._corpus
        lists, citers = corpus.references[rows], cited_by(corpus)[rows]
        shares, stubs = arrays.reference_shares(corpus), lists.shape[1] - len(corpus)
        share, rarity = shares[rows], arrays.reference_rarity(corpus)
        onward = self.two_steps * arrays.link_shares(corpus)
        latest = arrays.novelty(corpus) * shares
        no_stubs = np.zeros(stubs, np.float32)
        return {
            "coupling": lists @ self._weighted * share,
            "coupling_latest": lists @ self._latest * share,
            "coupling_rare": lists @ self._ever,
            "coupling_neighbours": lists @ (their_references * rarity) * share,
            "cites_seeds": self.citing[rows],
            "cited_by_seeds": self.cited[rows],
            "cited_with_seeds": citers @ (self.citing * arrays.freshness(corpus)),
            "one_step": self.one_step[rows],
            "two_steps": self.two_steps[rows],
            "two_steps_specific": onward[rows],
            "three_steps": lists @ np.concatenate([onward, no_stubs]) + citers @ onward,
            "cited_by_neighbours": their_references[rows],
            "cited_by_neighbours_latest": citers @ (neighbours * latest),
            "cited_by_circle_latest": citers @ (circle * latest),
            "cited_by_circle_share": citers @ circle / (np.diff(citers.indptr) + 2),
            "cites_circle": lists @ np.concatenate([circle, no_stubs]) * share * share,
        }
