"""The authors around one person."""

import numpy as np

from graphrec.scoring.arithmetic import reciprocal
from graphrec.scoring.base import Neighbourhood, Outside, Query
from graphrec.scoring.blend import arrays
from graphrec.scoring.blend.seeds import Seeds
from graphrec.scoring.corpus import Corpus, Mask, cited_by, cites, distinct, touched
from graphrec.scoring.sparse import Vector, combine, push, spread, total


def followed_papers(corpus: Corpus, query: Query) -> Vector:
    """Above 0 for each paper by an author whom the subject follows."""
    return Vector.summed(touched(arrays.papers_by_author(corpus), query.followed))


class People:
    """Weights over authors, by how they stand to one person.

    For liked papers, their authors take the place of co-authors.
    """

    def __init__(self, corpus: Corpus, query: Query, seeds: Seeds, cited: Vector) -> None:
        self._corpus = corpus
        bylines, works = arrays.authorship(corpus), arrays.papers_by_author(corpus)
        rarity, fresh = arrays.author_rarity(corpus), arrays.freshness(corpus)
        close, latest = combine(bylines, seeds.rows, seeds.weightings[:2])
        if (theirs := seeds.outside.bylines).nnz:
            given = total(theirs, reciprocal(np.sqrt(theirs.sum(axis=1))))
            close, latest = close + given, latest + given
        self.close, self.latest = close.without(query.authors), latest.without(query.authors)
        self.cited = push(bylines, cited.rows, cited.values).without(query.authors)

        written = spread(works, self.close * rarity, 50).without(seeds.rows)
        self.wider = (spread(bylines, written * fresh, 150) * rarity).without(query.authors)
        wider_written = spread(works, self.wider, 50).without(seeds.rows)
        self.circle = written.relative() + wider_written.relative() * 0.5
        self.partners = (spread(works, self.close**2, 30) * fresh).without(seeds.rows)

    def authors_of(self, papers: Vector) -> Vector:
        """Who wrote the strongest of the weighted `papers`, mostly lately. Stubs are ignored."""
        corpus = self._corpus
        recent = papers.before(len(corpus)) * arrays.freshness(corpus)
        return spread(arrays.authorship(corpus), recent, 120) * arrays.author_rarity(corpus)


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
    authors = touched(corpus.bylines, papers[papers < len(corpus)])
    authors = distinct(authors, query.followed, outside.bylines.indices)
    by_author, by_citation = np.zeros((2, len(corpus)), bool)
    by_author[touched(arrays.papers_by_author(corpus), authors)] = True
    by_citation[np.append(graph.citing, touched(cited_by(corpus), query.liked))] = True
    return by_author, by_citation
