"""One person's profiles of words and keywords, and a search with them."""

import numpy as np

from graphrec.scoring.base import Query
from graphrec.scoring.blend import arrays
from graphrec.scoring.blend.likeness import Exemplars
from graphrec.scoring.blend.seeds import LEADING, Seeds
from graphrec.scoring.blend.vectors import TINY, combine, push, relative, spread, unit
from graphrec.scoring.corpus import Corpus, Floats, touched
from graphrec.scoring.tfidf import tfidf

QUERY_TERMS = 80
TAG_WEIGHT = 0.5  # that of each of four keywords on a paper
MOST_EMBEDDINGS_SEARCHED = 100_000  # in a larger corpus they score candidates but find none


class Text:
    """One person's text profiles. `cited` weighs the papers that the seeds cite."""

    def __init__(self, corpus: Corpus, query: Query, seeds: Seeds, cited: Floats) -> None:
        self._corpus, self._seeds = corpus, seeds
        self.vectors = tfidf(corpus)
        sums = combine(self.vectors, seeds.rows, seeds.weightings)
        if seeds.texts.nnz:
            sums += seeds.texts.sum(axis=0)
        weighted, latest, flat = sums
        self._mean = weighted / (seeds.weights.sum() + len(seeds.outside) + TINY)
        self.profile, self.latest, self.flat = unit(weighted), unit(latest), unit(flat)
        self.cited = unit(spread(self.vectors, cited, 80))
        self.leading = Exemplars(corpus, seeds.rows[:LEADING], self.vectors[seeds.rows[:LEADING]])
        keywords = push(arrays.keyword_vectors(corpus), seeds.rows, seeds.weights)
        np.add.at(keywords, query.tags, TAG_WEIGHT)
        self.keywords = unit(keywords)

    def search(self) -> Floats:
        """Each paper's likeness to the profile, from its strongest terms. 0 for the seeds."""
        corpus, seeds = self._corpus, self._seeds
        query = self.profile + 0.5 * self.flat + 0.5 * self.cited
        found = arrays.searched(corpus, query, QUERY_TERMS)
        if self.keywords.any():
            found += 0.3 * spread(arrays.keyword_postings(corpus), self.keywords, 40)
        found[seeds.rows] = 0
        if corpus.embeddings.size and len(corpus) <= MOST_EMBEDDINGS_SEARCHED:
            points, (weights, _) = seeds.points(corpus.embeddings)
            close = sharpened(corpus.embeddings @ (weights @ points))
            close[seeds.rows] = 0
            found = relative(found) + 0.7 * relative(close)
        return relative(found)

    def telling_terms(self, usual: Floats) -> Floats:
        """The seeds' terms, weighted by how far they exceed their `usual` weight."""
        return np.asarray(self._mean * self._mean / (self._mean + 4 * usual + TINY))

    def rare_terms(self) -> Floats:
        """The seeds' terms, weighted by how much likelier a seed is to use them than any paper."""
        used = np.append(touched(self.vectors, self._seeds.rows), self._seeds.texts.indices)
        terms, uses = np.unique(used, return_counts=True)
        usual, rare = arrays.mean_text(self._corpus)[terms], np.zeros_like(self._mean)
        rare[terms] = np.log1p(self._mean[terms] / (3 * usual + 1e-5)) * np.sqrt(uses)
        return np.asarray(rare)

    def ridge(self) -> Floats:
        """Weights for the leading seeds under which near copies count as one."""
        between, weights = self.leading.between, self._seeds.weights[:LEADING]
        return np.linalg.solve(between + np.eye(len(weights), dtype="f4"), weights)


def sharpened(cosines: Floats) -> Floats:
    """So that one close paper outweighs many that are fairly close."""
    return np.square(np.square(np.maximum(cosines, 0)))
