"""The authors around one person."""

import numpy as np

from graphrec.scoring.arithmetic import reciprocal
from graphrec.scoring.base import Neighbourhood, Outside, Query
from graphrec.scoring.blend import arrays
from graphrec.scoring.blend.seeds import Seeds
from graphrec.scoring.blend.vectors import combine, push, relative, spread
from graphrec.scoring.corpus import Corpus, Floats, Mask, cited_by, cites, touched


def followed_papers(corpus: Corpus, query: Query) -> Floats:
    """1 for each paper by an author whom the subject follows."""
    papers = np.zeros(len(corpus), np.float32)
    papers[touched(arrays.papers_by_author(corpus), query.followed)] = 1
    return papers


class People:
    """Weights over authors, by how they stand to one person.

    For liked papers, their authors take the place of co-authors.
    """

    def __init__(self, corpus: Corpus, query: Query, seeds: Seeds, cited: Floats) -> None:
        self._corpus = corpus
        bylines, works = arrays.authorship(corpus), arrays.papers_by_author(corpus)
        rarity, fresh = arrays.author_rarity(corpus), arrays.freshness(corpus)
        self.close, self.latest = combine(bylines, seeds.rows, seeds.weightings[:2])
        if (theirs := seeds.outside.bylines).nnz:
            given = reciprocal(np.sqrt(theirs.sum(axis=1))) @ theirs
            self.close, self.latest = self.close + given, self.latest + given
        rows = np.flatnonzero(cited > 0)
        self.cited = push(bylines, rows, cited[rows])
        for weights in (self.close, self.latest, self.cited):
            weights[query.authors] = 0

        written = spread(works, self.close * rarity, 50)
        written[seeds.rows] = 0
        self.wider = spread(bylines, written * fresh, 150) * rarity
        self.wider[query.authors] = 0
        wider_written = spread(works, self.wider, 50)
        wider_written[seeds.rows] = 0
        self.circle = relative(written) + 0.5 * relative(wider_written)
        self.partners = spread(works, self.close * self.close, 30) * fresh
        self.partners[seeds.rows] = 0

    def authors_of(self, papers: Floats) -> Floats:
        """Who wrote the strongest of the weighted `papers`, mostly lately."""
        corpus = self._corpus
        written = spread(arrays.authorship(corpus), papers * arrays.freshness(corpus), 120)
        return written * arrays.author_rarity(corpus)


def alerted(
    corpus: Corpus, query: Query, graph: Neighbourhood, outside: Outside
) -> tuple[Mask, Mask]:
    """The papers that an author alert would bring, and those that a citation alert would.

    The authors are all whom the person has written with, liked, cited or follows.
    """
    read = [
        query.seeds,
        graph.cited,
        touched(cites(corpus), query.liked),
        outside.references.indices,
    ]
    papers = np.concatenate(read)
    authors = np.union1d(
        touched(corpus.bylines, papers[papers < len(corpus)]),
        np.append(query.followed, outside.bylines.indices),
    )
    by_author, by_citation = np.zeros((2, len(corpus)), bool)
    by_author[touched(arrays.papers_by_author(corpus), authors)] = True
    by_citation[np.append(graph.citing, touched(cited_by(corpus), query.liked))] = True
    return by_author, by_citation
