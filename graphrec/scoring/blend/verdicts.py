"""One reader's own model of what they accept and reject: ridge regression on their marks."""

import numpy as np
from scipy import sparse

from graphrec.scoring.blend.signals import prior_values
from graphrec.scoring.blend.surroundings import Surroundings
from graphrec.scoring.blend.topics import graph_topics, points_at
from graphrec.scoring.corpus import Corpus, Floats, Matrix, Rows, derived, narrowed, revalued
from graphrec.scoring.sparse import total
from graphrec.scoring.tfidf import plain_vectors

MOST_MARKS = 400  # of each kind; those closest to the reader's interests
REFERENCES, TOPICS, KIND = 0.2, 0.04, 0.2  # their parts in two papers' likeness; words have 1
RIDGE = 1.5
REJECTED = -0.15  # what a rejected paper is fitted to; an unmarked one is 0, and a liked one 1
FIRST_SAY, FULL_SAY = 0.25, 8  # the standard deviation of what it adds: at once, and later on top
LATEST_HALF = 100  # misses that give half of `FULL_SAY`, however large the library


@derived
def prior_scales(corpus: Corpus) -> Floats:
    """2 × priors: their means and standard deviations, in an even sample."""
    values = prior_values(corpus)[:: len(corpus) // 50_000 + 1].astype(np.float32)
    return np.array([values.mean(0), values.std(0)]) if len(values) else values


class Verdicts:
    """Reads words, references, topics and the kind of paper. `scale` are typical candidates."""

    def __init__(self, around: Surroundings, scale: Rows) -> None:
        self._corpus, query, near = around.corpus, around.query, around.nearby.near
        liked, disliked = (
            rows[np.argsort(-near.at(rows), kind="stable")[:MOST_MARKS]]
            for rows in (query.seeds, query.disliked)
        )
        counts = len(liked), len(disliked)
        words, rest = self._features(np.concatenate([liked, disliked]))
        usual_words, usual_rest = self._features(scale)
        usual = np.full(len(scale), 1 / max(len(scale), 1), np.float32)
        mean, rest = total(usual_words, usual), rest - usual @ usual_rest
        offsets = words @ mean
        narrow, _ = narrowed(words)
        gram = (
            (narrow @ narrow.T).toarray() - offsets - offsets[:, None] + mean.values @ mean.values
        )
        # Many rejections together weigh no more than the likes.
        slack = RIDGE * np.repeat([1, max(counts[1] / max(counts[0], 1), 1)], counts)
        gram += rest @ rest.T + 0.1 + np.diag(slack)
        shares = np.linalg.solve(gram, np.repeat(np.array([1, REJECTED], np.float32), counts))
        self._words, self._rest = total(words, shares) + mean * -shares.sum(), shares @ rest

        typical = usual_words @ self._words + usual_rest @ self._rest
        self._centre = float(usual @ typical)
        spread = np.sqrt(usual @ (typical - self._centre) ** 2)
        # Where the network's picks are mostly liked, there is little to correct. And it knows more
        # in a large library than in one search's results, so it takes more misses to outweigh it.
        misses = counts[1] ** 2 / sum(counts)
        half = min(0.4 * len(around.corpus) ** 0.5, LATEST_HALF)
        say = FIRST_SAY + FULL_SAY * misses**2 / (misses**2 + half**2)
        self._gain = say / (spread + 1e-4)

    def scores(self, rows: Rows) -> Floats:
        """What to add to these papers' scores."""
        words, rest = self._features(rows)
        return np.asarray(self._gain * (words @ self._words + rest @ self._rest - self._centre))

    def _features(self, rows: Rows) -> tuple[Matrix, Floats]:
        corpus = self._corpus
        words = plain_vectors(corpus, rows)
        cited = corpus.references[rows]
        sizes = np.diff(cited.indptr)
        cited = revalued(cited, np.sqrt(REFERENCES / np.repeat(sizes, sizes), dtype=np.float32))
        mean, spread = prior_scales(corpus)
        kind = ((prior_values(corpus)[rows] - mean) / (spread + 0.05)).clip(-3, 3)
        topics = points_at(graph_topics(corpus), rows)
        rest = np.hstack([TOPICS**0.5 * topics, (KIND / len(mean)) ** 0.5 * kind])
        return Matrix(sparse.hstack([words, cited], format="csr")), rest
