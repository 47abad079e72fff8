"""Low-rank models, in which papers can be close without sharing a word or a reference."""

import numpy as np
from scipy import sparse

from graphrec.scoring.blend.arrays import inverse_frequency, tfidf, weighted_units
from graphrec.scoring.blend.vectors import TINY
from graphrec.scoring.corpus import Corpus, Floats, Matrix, compact, derived, ones

RANK = 64
SAMPLE = 40_000  # papers that the axes are fitted on
POWER_STEPS = 2
CHUNK = 100_000  # papers projected at a time


@derived
def text_topics(corpus: Corpus) -> Floats:
    """Papers × topics, from the text (latent semantic analysis), in rows of unit length."""
    return _embed([tfidf(corpus)])


@derived
def graph_topics(corpus: Corpus) -> Floats:
    """Papers × topics, from the text and from what each paper cites and is cited by."""
    if not corpus.references.nnz:
        return text_topics(corpus)
    itself = sparse.eye_array(*corpus.references.shape, dtype=np.float32, format="csr")
    citers = compact(corpus.references[:, : len(corpus)].T)
    graph = ones(compact(sparse.hstack([corpus.references + itself, citers], format="csr")))
    shared = np.bincount(graph.indices, minlength=graph.shape[1]) > 1
    return _embed([tfidf(corpus), weighted_units(graph, inverse_frequency(graph) * shared)])


def _embed(blocks: list[Matrix]) -> Floats:
    """Project the rows of matrices that stand side by side on their main axes."""
    papers = blocks[0].shape[0]
    step = papers // SAMPLE + 1
    sample = Matrix(sparse.hstack([block[::step] for block in blocks], format="csr"))
    uses = np.bincount(sample.indices, minlength=sample.shape[1])
    shared = np.flatnonzero(uses > 1)
    axes = _axes(sample[:, shared])
    topics = np.zeros((papers, axes.shape[1]), np.float32)
    for start in range(0, papers, CHUNK):
        rows = slice(start, start + CHUNK)
        part = Matrix(sparse.hstack([block[rows] for block in blocks], format="csr"))
        projected = part[:, shared] @ axes
        topics[rows] = projected / (np.linalg.norm(projected, axis=1, keepdims=True) + TINY)
    return topics


def _axes(matrix: Matrix) -> Floats:
    """Columns × topics, by randomised SVD (Halko, Martinsson & Tropp 2011), half whitened."""
    rank = min(RANK, matrix.shape[0] // 4)
    if rank < 2 or not matrix.nnz:
        return np.zeros((matrix.shape[1], 0), np.float32)
    basis: Floats = np.random.default_rng(0).standard_normal((matrix.shape[0], rank + 8), "f4")
    for _ in range(POWER_STEPS):
        basis, _ = _left_singular(matrix @ (matrix.T @ basis))
    axes, values = _left_singular(matrix.T @ basis)
    return (axes / np.sqrt(values))[:, 1:rank]  # the first is what all papers share


def _left_singular(tall: Floats) -> tuple[Floats, Floats]:
    """The left singular vectors and singular values, largest first, without the negligible."""
    squares, vectors = np.linalg.eigh((tall.T @ tall).astype(np.float64))
    keep = np.flatnonzero(squares > squares[-1] * 1e-7)[::-1]
    values = np.sqrt(squares[keep])
    return tall @ (vectors[:, keep] / values).astype(np.float32), values.astype(np.float32)
