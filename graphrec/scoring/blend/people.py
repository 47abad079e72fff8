"""Signals from who wrote a paper."""

import numpy as np

from graphrec.scoring.base import Subject
from graphrec.scoring.blend import arrays
from graphrec.scoring.blend.seeds import Seeds
from graphrec.scoring.blend.vectors import peaked, row_maxima, scatter, spread
from graphrec.scoring.corpus import Corpus, Floats, Mask, Rows


def followed_papers(corpus: Corpus, subject: Subject) -> Floats:
    """1 for each paper by an author whom the subject follows."""
    return scatter(len(corpus), arrays.oeuvres(corpus)[subject.followed].indices, 1)


class People:
    """Weights over authors, by how they stand to one person.

    For liked papers, their authors take the place of co-authors.
    """

    def __init__(self, corpus: Corpus, subject: Subject, seeds: Seeds, cited: Floats) -> None:
        self._corpus = corpus
        bylines, oeuvres = arrays.authorship(corpus), arrays.oeuvres(corpus)
        rarity, own = arrays.author_rarity(corpus), bylines[seeds.rows]
        self._close, self._latest = seeds.weights @ own, seeds.latest @ own * rarity
        self._cited = spread(bylines, cited, len(cited))
        self._familiar = self._close + self._cited
        self._familiar[subject.followed] = 1
        for weights in (self._close, self._latest, self._cited):
            weights[subject.authors] = 0

        written = spread(oeuvres, self._close * rarity, 50)
        written[seeds.rows] = 0
        self._wider = spread(bylines, written * arrays.freshness(corpus), 150) * rarity
        self._wider[subject.authors] = 0
        wider_written = spread(oeuvres, self._wider, 50)
        wider_written[seeds.rows] = 0
        self.circle = peaked(written) + 0.5 * peaked(wider_written)

    def strangers(self) -> Mask:
        """Papers with no author whom the person has written with, liked, cited or follows."""
        mask = np.ones(len(self._corpus), bool)
        mask[arrays.oeuvres(self._corpus)[np.flatnonzero(self._familiar > 0)].indices] = False
        return mask

    def signals(
        self, rows: Rows, neighbours: Floats, peer_cited: Floats, citing: Floats
    ) -> dict[str, Floats]:
        corpus = self._corpus
        everyone, rarity = arrays.authorship(corpus), arrays.author_rarity(corpus)
        bylines, fresh = everyone[rows], arrays.freshness(corpus)
        active = spread(everyone, neighbours * fresh, 120)
        return {
            "coauthors": bylines @ self._close,
            "coauthors_latest": bylines @ self._latest,
            "wider_network": bylines @ self._wider,
            "cited_authors": bylines @ (self._cited * rarity),
            "citing_authors": bylines @ (spread(everyone, citing * fresh, 120) * rarity),
            "field_authors": bylines @ (active * rarity * rarity),
            "field_leader": row_maxima(bylines, active),
            "field_cited_authors": bylines @ spread(everyone, peer_cited, 150),
        }
