"""Shortest chains of co-authors, from some authors whose neighbourhood is known."""

import numpy as np

from graphrec.scoring.base import Neighbourhood, no_rows
from graphrec.scoring.corpus import Corpus, Mask, Rows, coauthorship, columns_of, row_of

BEYOND = 3  # co-authorships that are searched outside the neighbourhood


class Chains:
    def __init__(self, corpus: Corpus, authors: Rows, around: Neighbourhood) -> None:
        self._graph = coauthorship(corpus)
        self._distances = np.full(self._graph.shape[0], -1, np.int8)
        self._distances[around.coauthors] = around.distances
        self._distances[authors] = 0
        self._beyond = BEYOND if len(authors) else 0

    def to(self, person: int) -> Rows:
        """The people on a shortest chain, both ends included; none if it is too long.

        Among chains of one length, links with more joint papers are preferred.
        """
        rings = [np.array([person])]
        while not len(met := rings[-1][self._distances[rings[-1]] >= 0]):
            if len(rings) > self._beyond:
                return no_rows()
            reached = columns_of(self._graph, rings[-1])
            rings.append(np.setdiff1d(reached, np.concatenate(rings), assume_unique=True))
        chain = [int(met[0])]
        for ring in reversed(rings[:-1]):
            chain.append(self._closest(chain[-1], np.isin(row_of(self._graph, chain[-1]), ring)))
        for distance in reversed(range(self._distances[chain[0]])):
            nearer = self._distances[row_of(self._graph, chain[0])] == distance
            if not nearer.any():  # a load has changed the graph since the index was read
                return no_rows()
            chain.insert(0, self._closest(chain[0], nearer))
        return np.array(chain)

    def _closest(self, author: int, among: Mask) -> int:
        """Of the chosen co-authors, the one with the most joint papers."""
        start, end = self._graph.indptr[author : author + 2]
        return int(self._graph.indices[start + (self._graph.data[start:end] * among).argmax()])
