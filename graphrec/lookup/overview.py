"""An author's papers and circle, counted in the index. Only what is shown gets named."""

import numpy as np

from graphrec.home.home import Home
from graphrec.index import Index
from graphrec.lookup.papers import describe, newest_first
from graphrec.lookup.people import match_at
from graphrec.results import AuthorMatch, AuthorOverview, Ring
from graphrec.scoring.base import best
from graphrec.scoring.corpus import Rows, coauthor_distances, row_of, wrote, years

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

    others, distances = coauthor_distances(corpus, np.array([row]), depth)
    return AuthorOverview(
        match_at(index, row),
        tuple(np.setdiff1d(years(corpus)[papers], [0]).tolist()),
        tuple(describe(home, index, papers[shown])),
        tuple(ring(d, others[distances == d]) for d in np.unique(distances).tolist()),
    )
