"""Low-rank models, in which papers can be close without sharing a word or a reference."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from graphrec.scoring.arithmetic import for_pieces, one_thread
from graphrec.scoring.blend import arrays
from graphrec.scoring.blend.guesses import lookalikes
from graphrec.scoring.corpus import (
    Corpus,
    Floats,
    Matrix,
    Rows,
    cited_by,
    compact,
    derived,
    ones,
    revalued,
    uses,
)
from graphrec.scoring.sparse import TINY
from graphrec.scoring.tfidf import rarity, tfidf, weighted_units

TEXT_RANK, GRAPH_RANK, LEAST_RANK = 160, 80, 48
MOST_VALUES = 48_000_000  # in one model; a larger corpus gets a lower rank
SAMPLE = 40_000  # papers that the axes are fitted on
POWER_STEPS = 2
STEPS = 127  # in which a coordinate from 0 to 1 is stored

Points = NDArray[Any]


@derived
def text_topics(corpus: Corpus) -> Points:
    """Papers × topics: latent semantic analysis, each paper mixed with those it is linked to."""
    topics = _embed([tfidf(corpus)], TEXT_RANK)
    shares = np.sqrt(arrays.link_shares(corpus))[:, None]
    links, shared = arrays.links(corpus), topics * shares
    mixed = np.empty(topics.shape, np.int8)

    def mix(rows: slice) -> None:
        mixed[rows] = _stored(
            _unit_rows(links[rows] @ shared * (1.5 * shares[rows]) + topics[rows])
        )

    for_pieces(mix, np.diff(links.indptr) + 1)
    return _amid_lookalikes(corpus, mixed)


@derived
def graph_topics(corpus: Corpus) -> Points:
    """Papers × topics, from text, references, citing papers, keywords and authors together."""
    itself = sparse.eye_array(*corpus.references.shape, dtype=np.float32, format="csr")
    ends = [corpus.references + itself, cited_by(corpus)[: len(corpus)]]
    graph = ones(compact(sparse.hstack(ends, format="csr")))
    linked = uses(graph)
    blocks = [
        tfidf(corpus),
        weighted_units(graph, rarity(linked, len(corpus)) * (linked > 1)),
        0.5 * arrays.keyword_vectors(corpus),
        0.4 * weighted_units(ones(corpus.bylines)),
    ]
    return _amid_lookalikes(corpus, _stored(_embed(blocks, GRAPH_RANK)))


@derived
def author_topics(corpus: Corpus) -> Points:
    """Authors × topics: the direction of their papers' `graph_topics`, mostly the recent ones."""
    papers, topics = arrays.papers_by_author(corpus), graph_topics(corpus)
    weights = revalued(papers, papers.data * arrays.freshness(corpus)[papers.indices])
    points = np.empty((papers.shape[0], topics.shape[1]), np.int8)

    def average(rows: slice) -> None:
        points[rows] = _stored(mixes(weights[rows], topics))

    for_pieces(average, 8 * np.diff(papers.indptr) + 1)
    return points


def points_at(space: Points, rows: Rows) -> Floats:
    """Some papers' vectors. Topics are stored as a byte each, and embeddings as they are."""
    points = space.take(rows, axis=0)
    return points * np.float32(1 / STEPS) if points.dtype == np.int8 else points


def _stored(points: Floats) -> Points:
    return np.rint(points * STEPS).astype(np.int8)


def _amid_lookalikes(corpus: Corpus, points: Points) -> Points:
    """Move papers without references towards where their links would have put them."""
    rows = np.flatnonzero(np.diff(lookalikes(corpus).indptr))
    moved = points_at(points, rows) + mixes(lookalikes(corpus)[rows], points)
    points[rows] = _stored(_unit_rows(moved))
    return points


def mixes(weights: Matrix, points: Points) -> Floats:
    """`weights @ points`, in rows of unit length; only the points in use are read."""
    cells = weights.data, np.arange(weights.nnz), weights.indptr
    return _unit_rows(
        Matrix(cells, (weights.shape[0], weights.nnz)) @ points_at(points, weights.indices)
    )


def _embed(blocks: list[Matrix], rank: int) -> Floats:
    """Project the rows of matrices that stand side by side on their main axes."""
    papers = blocks[0].shape[0]
    rank = min(rank, max(MOST_VALUES // max(papers, 1), LEAST_RANK), papers // 4)
    step = papers // SAMPLE + 1
    sample = Matrix(sparse.hstack([block[::step] for block in blocks], format="csr"))
    shared = np.flatnonzero(uses(sample) > 1)
    with one_thread():
        axes = _axes(sample[:, shared], rank)
    topics = np.zeros((papers, axes.shape[1]), np.float32)
    # Columns outside the sample all lead to one more axis row, of zeros.
    axes, places = np.pad(axes, ((0, 1), (0, 0))), np.full(sample.shape[1], len(shared), np.int32)
    places[shared] = np.arange(len(shared))
    ends = np.cumsum([block.shape[1] for block in blocks])

    def project(rows: slice) -> None:
        for block, own in zip(blocks, np.split(places, ends[:-1]), strict=True):
            starts = block.indptr[rows.start : rows.stop + 1]
            cells = slice(starts[0], starts[-1])
            part = block.data[cells], own[block.indices[cells]], starts - starts[0]
            topics[rows] += Matrix(part, (len(starts) - 1, len(axes))) @ axes

    for_pieces(project, np.sum([np.diff(block.indptr) for block in blocks], axis=0) / 4)
    return _unit_rows(topics)


def _unit_rows(points: Floats) -> Floats:
    points /= np.sqrt(np.einsum("ij,ij->i", points, points))[:, None] + TINY
    return points


def _axes(matrix: Matrix, rank: int) -> Floats:
    """Columns × topics, by randomised SVD (Halko, Martinsson & Tropp 2011), half whitened."""
    if rank < 2 or not matrix.nnz:
        return np.zeros((matrix.shape[1], 0), np.float32)
    basis: Floats = np.random.default_rng(0).standard_normal((matrix.shape[0], rank + 8), "f4")
    for _ in range(POWER_STEPS):
        basis, _ = _left_singular(matrix @ (matrix.T @ basis))
    axes, values = _left_singular(matrix.T @ basis)
    return np.ascontiguousarray((axes / np.sqrt(values))[:, 1:rank])  # all papers share the first


def _left_singular(tall: Floats) -> tuple[Floats, Floats]:
    """The left singular vectors and singular values, largest first, without the negligible."""
    squares, vectors = np.linalg.eigh((tall.T @ tall).astype(np.float64))
    keep = np.flatnonzero(squares > squares[-1] * 1e-7)[::-1]
    values = np.sqrt(squares[keep])
    return tall @ (vectors[:, keep] / values).astype(np.float32), values.astype(np.float32)
