"""Signals from who wrote a paper."""

import numpy as np

from graphrec.scoring.base import Subject
from graphrec.scoring.blend import arrays
from graphrec.scoring.blend.seeds import Seeds
from graphrec.scoring.blend.vectors import combine, peaked, push, spread
from graphrec.scoring.corpus import Corpus, Floats, Mask, Rows, touched


def followed_papers(corpus: Corpus, subject: Subject) -> Floats:
    """1 for each paper by an author whom the subject follows."""
    papers = np.zeros(len(corpus), np.float32)
    papers[touched(arrays.oeuvres(corpus), subject.followed)] = 1
    return papers


class People:
    """Weights over authors, by how they stand to one person.

    For liked papers, their authors take the place of co-authors.
    """

    def __init__(self, corpus: Corpus, subject: Subject, seeds: Seeds, cited: Floats) -> None:
        self._corpus = corpus
        bylines, oeuvres = arrays.authorship(corpus), arrays.oeuvres(corpus)
        rarity, fresh = arrays.author_rarity(corpus), arrays.freshness(corpus)
        self._close, self._latest = combine(bylines, seeds.rows, seeds.weightings[:2])
        rows = np.flatnonzero(cited > 0)
        self._cited = push(bylines, rows, cited[rows])
        self._familiar = self._close + self._cited
        self._familiar[subject.followed] = 1
        for weights in (self._close, self._latest, self._cited):
            weights[subject.authors] = 0

        written = spread(oeuvres, self._close * rarity, 50)
        written[seeds.rows] = 0
        self._wider = spread(bylines, written * fresh, 150) * rarity
        self._wider[subject.authors] = 0
        wider_written = spread(oeuvres, self._wider, 50)
        wider_written[seeds.rows] = 0
        self.circle = peaked(written) + 0.5 * peaked(wider_written)
        self.partners = spread(oeuvres, self._close * self._close, 30) * fresh
        self.partners[seeds.rows] = 0

    def strangers(self) -> Mask:
        """Papers with no author whom the person has written with, liked, cited or follows."""
        mask = np.ones(len(self._corpus), bool)
        mask[touched(arrays.oeuvres(self._corpus), np.flatnonzero(self._familiar > 0))] = False
        return mask

    def signals(self, rows: Rows, neighbours: Floats, citing: Floats) -> dict[str, Floats]:
        """`neighbours` weighs the papers like the seeds, and `citing` those that cite them."""
        corpus = self._corpus
        everyone, rarity = arrays.authorship(corpus), arrays.author_rarity(corpus)
        bylines, fresh = everyone[rows], arrays.freshness(corpus)
        first, last = np.append(self._close, 0)[arrays.byline_ends(corpus)[rows]].T
        return {
            "coauthors": bylines @ self._close,
            "coauthors_latest": bylines @ (self._latest * rarity),
            "coauthors_leading": first + last,
            "wider_network": bylines @ self._wider,
            "cited_authors": bylines @ (self._cited * rarity),
            "citing_authors": bylines @ (spread(everyone, citing * fresh, 120) * rarity),
            "field_authors": bylines @ (spread(everyone, neighbours * fresh, 120) * rarity**2),
        }
