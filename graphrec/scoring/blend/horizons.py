"""Other researchers' profiles, which widen a person's own (after Sugiyama & Kan).

These are the bounded forms of `can` and `du`: a few dozen people and their recent papers.
"""

import numpy as np

from graphrec.scoring.base import Neighbourhood, Query
from graphrec.scoring.blend import arrays
from graphrec.scoring.blend.seeds import Seeds
from graphrec.scoring.blend.topics import author_topics, graph_topics, points_at
from graphrec.scoring.corpus import Corpus, Floats, Rows, distinct, touched
from graphrec.scoring.sparse import Vector, push, strongest, unit
from graphrec.scoring.tfidf import tfidf

HOPS = 2
NETWORK_PEOPLE, DISSIMILAR_PEOPLE = 40, 10
PROFILE_PAPERS = 80
KINDRED_PAPERS = 150  # whose authors share words with the person


class Horizons:
    """Text profiles, and each author's minimal co-authorship distance (0 if beyond `HOPS`)."""

    def __init__(
        self, corpus: Corpus, query: Query, graph: Neighbourhood, seeds: Seeds, searched: Vector
    ) -> None:
        self._corpus = corpus
        points, weightings = seeds.points(graph_topics(corpus))
        self.centre = unit(weightings[0] @ points)
        self.distances = Vector(graph.coauthors, graph.distances.astype(np.float32))

        people = graph.coauthors
        weights = 1 / ((graph.distances + 1) * (self.likeness(people).clip(0) + 1))  # rcp-plsim
        active = strongest(weights * arrays.author_activity(corpus)[people] ** 0.25, NETWORK_PEOPLE)
        self.network_topic = unit(weights @ points_at(author_topics(corpus), people))
        self.network = self._profile(people[active], weights[active], seeds)

        kindred = distinct(touched(corpus.bylines, searched.top(KINDRED_PAPERS).rows))
        kindred = kindred[~np.isin(kindred, query.authors)]
        likeness = self.likeness(kindred).clip(0)
        least = np.argsort(likeness, kind="stable")[:DISSIMILAR_PEOPLE]
        self.dissimilar = self._profile(kindred[least], 1 / (likeness[least] + 1), seeds)

    def likeness(self, authors: Rows) -> Floats:
        """The cosine of each author's topics with the person's."""
        return np.asarray(points_at(author_topics(self._corpus), authors) @ self.centre)

    def _profile(self, authors: Rows, weights: Floats, seeds: Seeds) -> Vector:
        corpus = self._corpus
        weights = (weights * arrays.author_rarity(corpus)[authors]).astype(np.float32)
        papers = push(arrays.papers_by_author(corpus), authors, weights) * arrays.freshness(corpus)
        return tfidf(corpus).spread(papers.without(seeds.rows), PROFILE_PAPERS).unit()
