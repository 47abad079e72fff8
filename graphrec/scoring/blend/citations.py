"""Signals from references and citations."""

import numpy as np

from graphrec.scoring.blend import arrays
from graphrec.scoring.blend.seeds import Seeds
from graphrec.scoring.blend.vectors import TINY, push, spread
from graphrec.scoring.corpus import Corpus, Floats, Rows, cited_by, cites


class Citations:
    """What one person's seeds cite, and where links lead from there."""

    def __init__(self, corpus: Corpus, seeds: Seeds) -> None:
        self._corpus = corpus
        rarity, shares = arrays.reference_rarity(corpus), arrays.reference_shares(corpus)
        lists, share = corpus.references[seeds.rows], shares[seeds.rows]
        references = (seeds.weights * share) @ lists
        self._weighted = references * rarity
        self._latest = (seeds.latest * share) @ lists * np.sqrt(rarity)
        self._ever = (references > 0) * rarity * rarity
        self.cited = references[: len(corpus)]
        self.coupled = spread(cited_by(corpus), self._weighted, 200) * shares
        self.citing = push(cited_by(corpus), seeds.rows, seeds.weights * rarity[seeds.rows])

        start = self.cited / (self.cited.sum() + TINY)
        start[seeds.rows] += seeds.weights / (seeds.weights.sum() + TINY)
        self.one_step = self._step(start, 150)
        self.two_steps = self._step(self.one_step, 200)

    def _step(self, walk: Floats, count: int) -> Floats:
        return spread(arrays.links(self._corpus), walk * arrays.link_shares(self._corpus), count)

    def cited_by(self, papers: Floats) -> Floats:
        """What the strongest of the weighted `papers` cite, the recent ones counting most."""
        corpus = self._corpus
        weights = papers * arrays.freshness(corpus) * arrays.reference_shares(corpus)
        return spread(cites(corpus), weights, 120)

    def signals(
        self, rows: Rows, neighbours: Floats, peer_cited: Floats, circle: Floats
    ) -> dict[str, Floats]:
        """`neighbours` weighs the papers like the seeds, and `circle` those by people close by."""
        corpus = self._corpus
        lists, loaded = corpus.references[rows], cites(corpus)[rows]
        citers = cited_by(corpus)[rows]
        shares, steps = arrays.reference_shares(corpus), arrays.link_shares(corpus)
        share, rarity = shares[rows], arrays.reference_rarity(corpus)[: len(corpus)]
        onward, latest = self.two_steps * steps, arrays.novelty(corpus) * shares
        citations = np.diff(citers.indptr).astype(np.float32)
        return {
            "coupling": lists @ self._weighted * share,
            "coupling_latest": lists @ self._latest * share,
            "coupling_rare": lists @ self._ever,
            "cites_seeds": self.citing[rows],
            "cited_by_seeds": self.cited[rows],
            "one_step": self.one_step[rows],
            "two_steps": self.two_steps[rows],
            "two_steps_specific": onward[rows],
            "three_steps": loaded @ onward + citers @ onward,
            "cited_by_neighbours": peer_cited[rows],
            "cited_by_neighbours_latest": citers @ (neighbours * latest),
            "cited_by_neighbours_share": citers @ neighbours / (citations + 2),
            "cites_like_neighbours": loaded @ (peer_cited * rarity) * share,
            "cited_by_circle_latest": citers @ (circle * latest),
            "cited_by_circle_share": citers @ circle / (citations + 2),
            "cites_circle": loaded @ circle * share * share,
        }
