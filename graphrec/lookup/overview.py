"""An author's papers and circle, counted in the index. Only what is shown gets named."""

from collections.abc import Iterator

import numpy as np

from graphrec.home.home import Home
from graphrec.index import Index
from graphrec.lookup.papers import describe, newest_first
from graphrec.lookup.people import match_at
from graphrec.results import AuthorMatch, AuthorOverview, Ring
from graphrec.scoring.base import best
from graphrec.scoring.corpus import Corpus, Rows, coauthorship, row_of, wrote, years

IN_A_RING = 60


def author_overview(home: Home, index: Index, row: int, shown: slice, depth: int) -> AuthorOverview:
    corpus = index.corpus
    papers = newest_first(index, row_of(wrote(corpus), row))
    together = np.bincount(corpus.bylines[papers].indices, minlength=len(index.authors))

    def ring(distance: int, rows: Rows) -> Ring:
        closest = rows[best(together[rows].astype(float), np.ones(len(rows), bool), IN_A_RING)]
        people = (
            AuthorMatch(index.authors[other], index.author_names[other], int(together[other]))
            for other in closest.tolist()
        )
        return Ring(distance, len(rows), tuple(people))

    rings = enumerate(coauthor_rings(corpus, np.array([row]), depth), 1)
    return AuthorOverview(
        match_at(index, row),
        tuple(np.setdiff1d(years(corpus)[papers], [0]).tolist()),
        tuple(describe(home, index, papers[shown])),
        tuple(ring(distance, rows) for distance, rows in rings if len(rows)),
    )


def coauthor_rings(corpus: Corpus, authors: Rows, depth: int) -> Iterator[Rows]:
    """The people at each minimal distance from these authors, from 1 to `depth`."""
    seen, ring = np.zeros(corpus.bylines.shape[1], bool), authors
    for _ in range(depth):
        seen[ring] = True
        reached = np.zeros_like(seen)
        reached[coauthorship(corpus)[ring].indices] = True
        yield (ring := np.flatnonzero(reached & ~seen))
