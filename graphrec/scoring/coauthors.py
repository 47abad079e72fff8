"""The co-author network (Sugiyama & Kan): add the profiles of co-authors, and of theirs."""

import numpy as np

from graphrec.errors import GraphrecError
from graphrec.scoring.base import Query
from graphrec.scoring.corpus import Corpus, Floats
from graphrec.scoring.options import WEIGHTINGS, Options
from graphrec.scoring.profiles import Group
from graphrec.scoring.similarities import Similarities


class CoauthorNetwork:
    """The researchers of `can`: each once, at its minimal co-authorship distance."""

    def __init__(self, corpus: Corpus, options: Options):
        self._corpus, self._max_path = corpus, options.max_path
        self._k = options.k
        self._weighting = options.weighting or WEIGHTINGS["can"][0]

    def groups(self, query: Query, similarities: Similarities) -> list[Group]:
        if not len(query.authors):
            raise GraphrecError(
                "`can` starts from a person's co-authors, so it needs an author, or a reader "
                "who is tied to one; for liked papers alone, use another method"
            )
        groups, graph = [], query.neighbourhood(self._corpus, self._max_path)
        for distance in range(1, self._max_path + 1):
            authors = graph.coauthors[graph.distances == distance]
            if not len(authors):
                continue
            weights: Floats = np.ones(len(authors), np.float32)
            if self._weighting in ("rcp-pl", "rcp-plsim"):
                weights /= distance + self._k
            if self._weighting in ("rcp-sim", "rcp-plsim"):
                weights /= similarities.of(authors) + self._k
            name = "co-authors" if distance == 1 else f"authors {distance} steps away"
            groups.append(Group(name, authors, weights))
        return groups
