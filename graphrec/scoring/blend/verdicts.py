"""One reader's own model of what they accept and reject: ridge regression on their marks."""

import numpy as np

from graphrec.scoring.blend.signals import prior_values
from graphrec.scoring.blend.surroundings import Surroundings
from graphrec.scoring.blend.topics import graph_topics, points_at
from graphrec.scoring.corpus import Corpus, Floats, Matrix, Rows, derived
from graphrec.scoring.tfidf import term_rarity, tfidf, weighted_units

MOST_MARKS = 400  # of each kind; those closest to the reader's interests
P = {"g": 0.1, "p": 0.1, "lam": 3, "n0": 30, "gain": 4, "neg": 0.15, "idf": -1}


@derived
def prior_scales(corpus: Corpus) -> Floats:
    """2 × priors: their means and standard deviations."""
    values = prior_values(corpus)
    return (
        np.array([values.mean(0), values.std(0)]) if len(values) else np.ones((2, values.shape[1]))
    )


class Verdicts:
    """It reads words, topics and the kind of paper, and counts for more as the marks grow."""

    def __init__(self, around: Surroundings, scale: Rows) -> None:
        self._corpus, query, near = around.corpus, around.query, around.near
        liked, disliked = (
            rows[np.argsort(-near[rows], kind="stable")[:MOST_MARKS]]
            for rows in (query.seeds, query.disliked)
        )
        words, rest = self._features(np.concatenate([liked, disliked]))
        usual_words, usual_rest = self._features(scale)
        usual = np.full(len(scale), 1 / max(len(scale), 1), np.float32)
        mean, rest = usual @ usual_words, rest - usual @ usual_rest
        offsets = words @ mean
        gram = (
            (words @ words.T).toarray() - offsets - offsets[:, None] + mean @ mean + rest @ rest.T
        )
        # Each kind of mark weighs the same in all, however rare it is.
        counts = len(liked), len(disliked)
        slack = np.repeat([1, max(counts[1] / max(counts[0], 1), 1)], counts)
        shares = np.linalg.solve(
            gram + 0.1 + P["lam"] * np.diag(slack), np.repeat([1, -P["neg"]], counts)
        )
        shares = shares.astype(np.float32)
        self._words, self._rest = shares @ words - shares.sum() * mean, shares @ rest
        typical = usual_words @ self._words + usual_rest @ self._rest
        self._centre = float(usual @ typical)
        spread = np.sqrt(usual @ (typical - self._centre) ** 2)
        self._gain = P["gain"] * sum(counts) / (sum(counts) + P["n0"]) / (spread + 1e-4)

    def scores(self, rows: Rows) -> Floats:
        """What to add to these papers' scores."""
        words, rest = self._features(rows)
        return np.asarray(self._gain * (words @ self._words + rest @ self._rest - self._centre))

    def _features(self, rows: Rows) -> tuple[Matrix, Floats]:
        corpus = self._corpus
        words = weighted_units(tfidf(corpus)[rows], term_rarity(corpus) ** P["idf"])
        mean, spread = prior_scales(corpus)
        kind = ((prior_values(corpus)[rows] - mean) / (spread + 0.05)).clip(-3, 3)
        topics = points_at(graph_topics(corpus), rows)
        return words, np.hstack([P["g"] ** 0.5 * topics, (P["p"] / len(mean)) ** 0.5 * kind])
