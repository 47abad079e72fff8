"""The citation neighbourhood of one person's seeds."""

import numpy as np

from graphrec.scoring.blend import arrays
from graphrec.scoring.blend.guesses import guessed_references, references_like
from graphrec.scoring.blend.seeds import Seeds
from graphrec.scoring.blend.vectors import TINY, combine, push, spread
from graphrec.scoring.corpus import Corpus, Floats, cited_by

GUESS_SHARE = np.float32(0.3)  # in place of `reference_shares`


class Citations:
    """Weights over papers: what one person's seeds cite, and where links lead from there."""

    def __init__(self, corpus: Corpus, seeds: Seeds) -> None:
        self._corpus = corpus
        rarity, shares = arrays.reference_rarity(corpus), arrays.reference_shares(corpus)
        weightings = seeds.weightings[:2] * shares[seeds.rows]
        references, latest = combine(corpus.references, seeds.rows, weightings)
        if (theirs := seeds.outside.references).nnz:
            given = 1 / np.sqrt(np.diff(theirs.indptr) + 5, dtype=np.float32) @ theirs
            references, latest = references + given, latest + given
        self.weighted = references * rarity
        self.latest = latest * np.sqrt(rarity)
        self.ever = (references > 0) * rarity * rarity
        guessed = combine(
            guessed_references(corpus), seeds.rows, seeds.weightings[:2] * GUESS_SHARE
        )
        if seeds.lookalikes.nnz:
            guesses = references_like(corpus, seeds.lookalikes).sum(axis=0)
            guessed += GUESS_SHARE * seeds.lookalike_weight * guesses
        self.guessed, self.guessed_latest = guessed[0] * rarity, guessed[1] * np.sqrt(rarity)
        self.cited = references[: len(corpus)]
        self.coupled = spread(cited_by(corpus), self.weighted + self.guessed, 200) * shares
        self.coupled[seeds.rows] = 0
        self.citing = push(cited_by(corpus), seeds.rows, seeds.weights * rarity[seeds.rows])

        start = self.cited / (self.cited.sum() + TINY)
        np.add.at(
            start,
            seeds.lookalikes.indices,
            seeds.lookalikes.data / max(seeds.lookalikes.shape[0], 1),
        )
        start[seeds.rows] += seeds.weights / (seeds.weights.sum() + TINY)
        self.one_step = self._step(start, 150)
        self.two_steps = self._step(self.one_step, 200)
        self.onward = self.two_steps * arrays.link_shares(corpus)

    def _step(self, walk: Floats, count: int) -> Floats:
        return spread(arrays.links(self._corpus), walk * arrays.link_shares(self._corpus), count)

    def cited_by(self, papers: Floats) -> Floats:
        """What the strongest of the weighted `papers` cite (papers, then stubs), mostly lately."""
        corpus = self._corpus
        weights = papers * arrays.freshness(corpus) * arrays.reference_shares(corpus)
        return spread(corpus.references, weights, 120)
