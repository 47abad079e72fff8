"""Signals from words, keywords, topics and embeddings."""

import numpy as np

from graphrec.scoring.blend import arrays
from graphrec.scoring.blend.likeness import Few
from graphrec.scoring.blend.seeds import LEADING, Seeds
from graphrec.scoring.blend.topics import centre, graph_topics, points_at, text_topics
from graphrec.scoring.blend.vectors import TINY, combine, peaked, push, spread, unit
from graphrec.scoring.corpus import Corpus, Floats, Matrix, Rows, ones, touched

QUERY_TERMS = 80
TAG_WEIGHT = 0.5  # that of each of four keywords on a paper
MOST_EMBEDDINGS_SEARCHED = 100_000  # in a larger corpus they score candidates but find none


class Text:
    """One person's text profiles. `cited` weighs the papers that the seeds cite."""

    def __init__(self, corpus: Corpus, seeds: Seeds, cited: Floats, tags: Rows) -> None:
        self._corpus, self._seeds = corpus, seeds
        self.vectors = arrays.tfidf(corpus)
        weighted, latest, flat = combine(self.vectors, seeds.rows, seeds.weightings)
        self._mean = weighted / (seeds.weights.sum() + TINY)
        self._profile, self._latest, self._flat = unit(weighted), unit(latest), unit(flat)
        self._cited = unit(spread(self.vectors, cited, 80))
        self.leading = Few(corpus, seeds.rows[:LEADING], self.vectors[seeds.rows[:LEADING]])
        self._keywords = None
        if corpus.keywords.nnz:
            keywords = push(arrays.keyword_vectors(corpus), seeds.rows, seeds.weights)
            np.add.at(keywords, tags, TAG_WEIGHT)
            self._keywords = unit(keywords)

    def search(self) -> Floats:
        """Each paper's likeness to the profile, from its strongest terms. 0 for the seeds."""
        corpus, seeds = self._corpus, self._seeds
        query = self._profile + 0.5 * self._flat + 0.5 * self._cited
        found = arrays.searched(corpus, query, QUERY_TERMS)
        if self._keywords is not None:
            found += 0.3 * spread(arrays.keyword_postings(corpus), self._keywords, 40)
        found[seeds.rows] = 0
        if corpus.embeddings.size and len(corpus) <= MOST_EMBEDDINGS_SEARCHED:
            close = _sharpened(corpus.embeddings @ (seeds.weights @ corpus.embeddings[seeds.rows]))
            close[seeds.rows] = 0
            found = peaked(found) + 0.7 * peaked(close)
        return peaked(found)

    def signals(self, text: Matrix, to_seeds: Floats, pool: int) -> dict[str, Floats]:
        """For the papers whose vectors are `text`; the first `pool` are the candidates.

        `to_seeds` holds their cosines with the leading seeds.
        """
        mean, weights = self._mean, self._seeds.weights[:LEADING]
        local = (np.arange(text.shape[0]) < pool).astype(np.float32) @ text / max(pool, 1)
        terms, uses = np.unique(touched(self.vectors, self._seeds.rows), return_counts=True)
        own, usual = mean[terms], arrays.mean_text(self._corpus)[terms]
        distinctive, rare = np.zeros((2, len(mean)), np.float32)
        distinctive[terms] = own * own / (own + 4 * local[terms] + TINY)
        rare[terms] = np.log1p(own / (3 * usual + 1e-5)) * np.sqrt(uses)
        ridge = np.linalg.solve(self.leading.between + np.eye(len(weights), dtype="f4"), weights)
        return {
            "text": text @ self._profile,
            "text_flat": text @ self._flat,
            "text_latest": text @ self._latest,
            "text_cited": text @ self._cited,
            "text_distinctive": text @ distinctive,
            "text_rare": ones(text) @ rare / np.sqrt(np.diff(text.indptr) + 20, dtype=np.float32),
            "text_nearest": (to_seeds * np.sqrt(weights)[:, None]).max(0, initial=0),
            "text_ridge": np.maximum(ridge @ to_seeds, 0),
        }

    def topic_signals(
        self, rows: Rows, text: Matrix, neighbours: Floats, partners: Floats
    ) -> dict[str, Floats]:
        """`neighbours` weighs the papers like the seeds, and `partners` the co-authors' papers."""
        corpus, weights, graph = self._corpus, self._seeds.weights, graph_topics(self._corpus)
        signals = {
            "text_feedback": text @ spread(self.vectors, neighbours, 30),
            "partners_text": text @ spread(self.vectors, partners, 40),
        }
        if self._keywords is not None:
            signals["keywords"] = arrays.keyword_vectors(corpus)[rows] @ self._keywords
        spaces = {"topic": text_topics(corpus), "meaning": corpus.embeddings, "graph_topic": graph}
        for name, space in spaces.items():
            own, points = points_at(space, self._seeds.rows), points_at(space, rows)
            signals[name] = np.maximum(points @ unit(weights @ own), 0) ** 2
            signals[f"{name}_nearest"] = _sharpened(points @ own[:LEADING].T) @ weights[:LEADING]
        recent = neighbours * arrays.freshness(corpus)
        signals["neighbours_topic"] = _sharpened(points @ centre(graph, recent, 40))
        signals["partners_topic"] = np.maximum(points @ centre(graph, partners, 60), 0) ** 2
        return signals


def _sharpened(cosines: Floats) -> Floats:
    """So that one close paper outweighs many that are fairly close."""
    return np.square(np.square(np.maximum(cosines, 0)))
