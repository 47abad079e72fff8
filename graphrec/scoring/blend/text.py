"""Signals from words, keywords, topics and embeddings."""

import numpy as np

from graphrec.scoring.blend import arrays
from graphrec.scoring.blend.likeness import Few
from graphrec.scoring.blend.seeds import LEADING, Seeds
from graphrec.scoring.blend.topics import graph_topics, text_topics
from graphrec.scoring.blend.vectors import TINY, spread, unit
from graphrec.scoring.corpus import Corpus, Floats, Matrix, Rows, ones

QUERY_TERMS = 100


class Text:
    """One person's text profiles. `cited` weighs the papers that the seeds cite."""

    def __init__(self, corpus: Corpus, seeds: Seeds, cited: Floats) -> None:
        self._corpus, self._seeds = corpus, seeds
        self.vectors = arrays.tfidf(corpus)
        own = self.vectors[seeds.rows]
        self._mean = seeds.weights @ own / (seeds.weights.sum() + TINY)
        self._profile = unit(self._mean)
        self._latest = unit(seeds.latest @ own)
        self._flat = unit(np.ones_like(seeds.weights) @ own)
        self._uses = seeds.weights @ ones(own)
        self._cited = unit(spread(self.vectors, cited, 80))
        self.leading = Few(
            corpus, seeds.rows[:LEADING], own if len(seeds.rows) <= LEADING else own[:LEADING]
        )
        self._keywords = None
        if corpus.keywords.nnz:
            self._keywords = unit(seeds.weights @ arrays.keyword_vectors(corpus)[seeds.rows])

    def search(self) -> Floats:
        """Each paper's likeness to the profile, from its strongest terms; at most 1."""
        query = self._profile + 0.5 * self._flat + 0.5 * self._cited
        found = spread(arrays.postings(self._corpus), query, QUERY_TERMS)
        if self._keywords is not None:
            found += 0.3 * spread(arrays.keyword_postings(self._corpus), self._keywords, 40)
        return found

    def signals(
        self, rows: Rows, text: Matrix, to_seeds: Floats, pool: int, neighbours: Floats
    ) -> dict[str, Floats]:
        """For `rows`, of which the first `pool` are the candidates.

        `text` holds their vectors, and `to_seeds` the cosines of those with the leading seeds'.
        """
        corpus, mean = self._corpus, self._mean
        local = (np.arange(len(rows)) < pool).astype(np.float32) @ text / max(pool, 1)
        rare = np.log1p(mean / (3 * arrays.mean_text(corpus) + 1e-5)) * np.sqrt(self._uses)
        signals = {
            "text": text @ self._profile,
            "text_flat": text @ self._flat,
            "text_latest": text @ self._latest,
            "text_cited": text @ self._cited,
            "text_feedback": text @ unit(spread(self.vectors, neighbours, 30)),
            "text_distinctive": text @ unit(mean * mean / (mean + 4 * local + TINY)),
            "text_rare": ones(text) @ rare / np.sqrt(np.diff(text.indptr) + 20, dtype=np.float32),
        }
        if self._keywords is not None:
            signals["keywords"] = arrays.keyword_vectors(corpus)[rows] @ self._keywords

        weights = self._seeds.weights[:LEADING]
        ridge = np.linalg.solve(self.leading.between + np.eye(len(weights), dtype="f4"), weights)
        signals["text_nearest"] = (to_seeds * np.sqrt(weights)[:, None]).max(0, initial=0)
        signals["text_ridge"] = np.maximum(ridge @ to_seeds, 0)

        spaces = {
            "topic": text_topics(corpus),
            "graph_topic": graph_topics(corpus),
            "meaning": corpus.embeddings,
        }
        for name, space in spaces.items():
            if space.shape[1]:
                signals[name], signals[f"{name}_nearest"] = self._in_space(space, rows)
        return signals

    def _in_space(self, space: Floats, rows: Rows) -> tuple[Floats, Floats]:
        """Closeness to the seeds' centre, and to single seeds."""
        weights = self._seeds.weights
        own, points = space[self._seeds.rows], space[rows]
        centre = np.maximum(points @ unit(weights @ own), 0)
        single = np.square(np.maximum(points @ own[:LEADING].T, 0))
        return centre * centre, (single * single) @ weights[:LEADING]
