"""One person's profiles of words and keywords, and a search with them."""

import numpy as np

from graphrec.scoring.base import Query
from graphrec.scoring.blend import arrays
from graphrec.scoring.blend.likeness import Exemplars
from graphrec.scoring.blend.priors import mean_text
from graphrec.scoring.blend.seeds import LEADING, Seeds
from graphrec.scoring.corpus import Corpus, Floats, Rows, touched
from graphrec.scoring.sparse import TINY, Vector, push, spread, total
from graphrec.scoring.tfidf import tfidf

QUERY_TERMS = 80
SEARCH = 150_000  # postings that are read for them
TAG_WEIGHT = 0.5  # that of each of four keywords on a paper
MOST_EMBEDDINGS_SEARCHED = 100_000  # in a larger corpus they score candidates but find none


class Text:
    """One person's text profiles. `cited` weighs the papers that the seeds cite."""

    def __init__(self, corpus: Corpus, query: Query, seeds: Seeds, cited: Vector) -> None:
        self._corpus, self._seeds = corpus, seeds
        self.vectors = tfidf(corpus)
        sums = self.vectors.combine(seeds.rows, seeds.weightings)
        weighted, latest, flat = (
            (each + total(seeds.texts) for each in sums) if seeds.texts.nnz else sums
        )
        self._mean: Vector = weighted * (1 / (seeds.weights.sum() + len(seeds.outside) + TINY))
        self.profile, self.latest, self.flat = weighted.unit(), latest.unit(), flat.unit()
        self.cited = self.vectors.spread(cited, 80).unit()
        self.leading = Exemplars(corpus, seeds.rows[:LEADING], self.vectors[seeds.rows[:LEADING]])
        keywords = push(arrays.keyword_vectors(corpus), seeds.rows, seeds.weights)
        self.keywords = (keywords + Vector.summed(query.tags, TAG_WEIGHT)).unit()
        self._sought = (self.profile + self.flat * 0.5 + self.cited * 0.5).top(QUERY_TERMS)
        points, (weights, _) = seeds.points(corpus.embeddings)
        self._meaning = weights @ points

    def searches(self) -> list[Vector]:
        """Papers by their rough likeness to the profile: in words, keywords and meaning."""
        corpus = self._corpus
        found = [
            arrays.searched(corpus, self._sought, QUERY_TERMS, SEARCH),
            spread(arrays.keyword_postings(corpus), self.keywords, 40, arrays.SIDE_SEARCH),
        ]
        if corpus.embeddings.size and len(corpus) <= MOST_EMBEDDINGS_SEARCHED:
            found.append(Vector.of(corpus.embeddings @ self._meaning))
        return found

    def likeness(self, rows: Rows) -> tuple[Vector, Vector]:
        """These papers' exact likeness to the profile, up to 1; and to the seeds' words alone."""
        corpus, seeds, text = self._corpus, self._seeds.rows, self.vectors[rows]
        found = text @ self._sought
        if len(self.keywords.rows):
            found += 0.3 * (arrays.keyword_vectors(corpus)[rows] @ self.keywords)
        likeness = Vector(rows, found).without(seeds).relative()
        if corpus.embeddings.size:
            close = Vector(rows, sharpened(corpus.embeddings[rows] @ self._meaning))
            likeness = (likeness + close.without(seeds).relative() * 0.7).relative()
        return likeness, Vector(rows, text @ self.flat)

    def telling_terms(self, usual: Vector) -> Vector:
        """The seeds' terms, weighted by how far they exceed their `usual` weight."""
        mean = self._mean.values
        return self._mean.revalued(mean * mean / (mean + 4 * usual.at(self._mean.rows) + TINY))

    def rare_terms(self) -> Vector:
        """The seeds' terms, weighted by how much likelier a seed is to use them than any paper."""
        used = np.append(touched(self._corpus.terms, self._seeds.rows), self._seeds.texts.indices)
        mean, uses = self._mean, Vector.summed(used).values
        usual = mean_text(self._corpus)[mean.rows]
        return mean.revalued(np.log1p(mean.values / (3 * usual + 1e-5)) * np.sqrt(uses))

    def ridge(self) -> Floats:
        """Weights for the leading seeds under which near copies count as one."""
        between, weights = self.leading.between, self._seeds.weights[:LEADING]
        return np.linalg.solve(between + np.eye(len(weights), dtype="f4"), weights)


def sharpened(cosines: Floats) -> Floats:
    """So that one close paper outweighs many that are fairly close."""
    return np.square(np.square(np.maximum(cosines, 0)))
