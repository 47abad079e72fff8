"""The citation neighbourhood of one person's seeds."""

import numpy as np

from graphrec.scoring.blend import arrays
from graphrec.scoring.blend.guesses import guessed_references, references_like
from graphrec.scoring.blend.seeds import Seeds
from graphrec.scoring.corpus import Corpus, Floats, cited_by
from graphrec.scoring.sparse import TINY, Vector, combine, push, spread, total

GUESS_SHARE = np.float32(0.3)  # in place of `reference_shares`


class Citations:
    """Weights over papers: what one person's seeds cite, and where links lead from there."""

    def __init__(self, corpus: Corpus, seeds: Seeds) -> None:
        self._corpus = corpus
        rarity, shares = arrays.reference_rarity(corpus), arrays.reference_shares(corpus)
        weightings = seeds.weightings[:2] * shares[seeds.rows]
        references, latest = combine(corpus.references, seeds.rows, weightings)
        if (theirs := seeds.outside.references).nnz:
            given = total(theirs, 1 / np.sqrt(np.diff(theirs.indptr) + 5, dtype=np.float32))
            references, latest = references + given, latest + given
        self.weighted, self.latest = references * rarity, _mildly(latest, rarity)
        self.ever = references.revalued(rarity[references.rows] ** 2)
        guessed, latest = combine(
            guessed_references(corpus), seeds.rows, seeds.weightings[:2] * GUESS_SHARE
        )
        if seeds.lookalikes.nnz:
            guesses = total(references_like(corpus, seeds.lookalikes))
            guesses *= GUESS_SHARE * seeds.lookalike_weight
            guessed, latest = guessed + guesses, latest + guesses
        self.guessed, self.guessed_latest = guessed * rarity, _mildly(latest, rarity)
        self.cited = references.before(len(corpus))
        coupled = spread(cited_by(corpus), self.weighted + self.guessed, 200) * shares
        self.coupled = coupled.without(seeds.rows).relative()
        self.citing = push(cited_by(corpus), seeds.rows, seeds.weights * rarity[seeds.rows])

        start = self.cited * (1 / (self.cited.values.sum() + TINY))
        start += Vector.summed(seeds.rows, seeds.weights / (seeds.weights.sum() + TINY))
        start += seeds.alike * (1 / max(seeds.lookalikes.shape[0], 1))
        self.one_step = self._step(start, 150)
        self.two_steps = self._step(self.one_step, 200)
        self.onward = self.two_steps * arrays.link_shares(corpus)

    def _step(self, walk: Vector, count: int) -> Vector:
        return spread(arrays.links(self._corpus), walk * arrays.link_shares(self._corpus), count)

    def cited_by(self, papers: Vector) -> Vector:
        """What the strongest of the weighted `papers` cite (papers, then stubs), mostly lately."""
        corpus = self._corpus
        weights = papers * arrays.freshness(corpus) * arrays.reference_shares(corpus)
        return spread(corpus.references, weights, 120)


def _mildly(references: Vector, rarity: Floats) -> Vector:
    """Weighted by the root of their rarity."""
    return references.revalued(references.values * np.sqrt(rarity[references.rows]))
