"""How alike the papers of a map are, as a graph that ties each to its nearest."""

import numpy as np

from graphrec.scoring.arithmetic import reciprocal
from graphrec.scoring.corpus import Corpus, Floats, Matrix, Rows, cited_by, cites, ones
from graphrec.scoring.tfidf import rarity, tfidf

NEAREST = 8
TEXT, REFERENCES, CITERS, CITATION, AUTHORS = 1.0, 0.6, 0.5, 0.06, 0.1  # their weights


def likeness(corpus: Corpus, rows: Rows) -> Floats:
    """Papers × papers, from what each pair has: words, references, citers and authors."""
    direct = cites(corpus)[rows][:, rows].toarray()
    alike = (
        TEXT * _cosines(tfidf(corpus)[rows])
        + REFERENCES * _cosines(corpus.references[rows])
        + CITERS * _cosines(cited_by(corpus)[rows])
        + AUTHORS * _cosines(ones(corpus.bylines[rows]))
        + CITATION * np.maximum(direct, direct.T)
    )
    np.fill_diagonal(alike, 0)
    return np.asarray(alike.round(5))


def nearest(alike: Floats) -> Floats:
    """Symmetric ties, which fade with a neighbour's rank, so that no paper becomes a hub."""
    count = min(NEAREST, len(alike) // 4 + 1)
    ranks = np.argsort(np.argsort(-alike, axis=1, kind="stable"), axis=1)
    shares = alike * (ranks < count) * reciprocal(alike.max(axis=1, keepdims=True))
    return np.asarray((shares + shares.T) / 2)


def _cosines(features: Matrix) -> Floats:
    """What nearly all of these papers share tells none apart, so it counts for little."""
    _, columns, counts = np.unique(features.indices, return_inverse=True, return_counts=True)
    values = features.data * np.sqrt(rarity(counts, features.shape[0], least=0.05))[columns]
    local = Matrix((values, columns, features.indptr), (features.shape[0], len(counts)))
    products = (local @ local.T).toarray().astype(np.float64)
    scale = reciprocal(np.sqrt(products.diagonal()))
    return np.asarray(products * np.outer(scale, scale))
