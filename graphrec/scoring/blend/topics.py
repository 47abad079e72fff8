"""Low-rank models, in which papers can be close without sharing a word or a reference.

A small load places its papers on the axes that there are, and moves no other paper.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from graphrec.scoring.arithmetic import for_pieces, one_thread
from graphrec.scoring.blend import arrays
from graphrec.scoring.blend.guesses import lookalikes
from graphrec.scoring.carrying import changed, reached, renewed
from graphrec.scoring.corpus import (
    Axis,
    Corpus,
    Floats,
    Mask,
    Matrix,
    Rows,
    cited_by,
    cites,
    compact,
    derived,
    ones,
    revalued,
    touched,
    uses,
    wrote,
)
from graphrec.scoring.sparse import TINY
from graphrec.scoring.splicing import inverse, taken
from graphrec.scoring.tfidf import rarity, tfidf, weighted_units

TEXT_RANK, GRAPH_RANK, LEAST_RANK = 160, 80, 48
MOST_VALUES = 48_000_000  # in one model; a larger corpus gets a lower rank
SAMPLE = 40_000  # papers that the axes are fitted on
POWER_STEPS = 2
STEPS = 127  # in which a coordinate from 0 to 1 is stored

Points = NDArray[Any]
Features = Callable[[Rows], list[Matrix]]  # these papers' rows of matrices that stand side by side


def _text_features(corpus: Corpus) -> Features:
    return lambda rows: [tfidf(corpus)[rows]]


def _graph_features(corpus: Corpus) -> Features:
    itself = sparse.eye_array(*corpus.references.shape, dtype=np.float32, format="csr")
    citers = np.diff(cited_by(corpus).indptr)
    citers[: len(corpus)] += 1
    linked = np.concatenate([citers, np.diff(cites(corpus).indptr)])
    of_links = rarity(linked, len(corpus)) * (linked > 1)
    of_authors = rarity(np.diff(wrote(corpus).indptr), len(corpus))

    def features(rows: Rows) -> list[Matrix]:
        ends = [corpus.references[rows] + itself[rows], cited_by(corpus)[rows]]
        return [
            tfidf(corpus)[rows],
            weighted_units(ones(compact(sparse.hstack(ends, format="csr"))), of_links),
            0.5 * arrays.keyword_vectors(corpus)[rows],
            0.4 * weighted_units(ones(corpus.bylines[rows]), of_authors),
        ]

    return features


@derived
def text_columns(corpus: Corpus) -> Rows:
    """Each stem's row of `text_axes`, or -1."""
    return _columns(corpus, text_columns, _text_features, "stems")


@derived
def graph_columns(corpus: Corpus) -> Rows:
    """Each feature's row of `graph_axes`, or -1."""
    kinds: list[Axis] = ["stems", "citable", "papers", "keywords", "authors"]
    return _columns(corpus, graph_columns, _graph_features, *kinds)


@derived
def text_axes(corpus: Corpus) -> Floats:
    if corpus.earlier:
        return text_axes(corpus.earlier.corpus)
    return _fitted(corpus, _text_features, text_columns(corpus), TEXT_RANK)


@derived
def graph_axes(corpus: Corpus) -> Floats:
    if corpus.earlier:
        return graph_axes(corpus.earlier.corpus)
    return _fitted(corpus, _graph_features, graph_columns(corpus), GRAPH_RANK)


@derived
def text_topics(corpus: Corpus) -> Points:
    """Papers × topics: latent semantic analysis, each paper mixed with those it is linked to."""
    needed, rows = changed(corpus).copy(), np.flatnonzero(changed(corpus))
    links, shares = arrays.links(corpus), np.sqrt(arrays.link_shares(corpus))[:, None]
    needed[touched(links, rows)] = True
    places = needed.cumsum(dtype=np.int32) - 1
    topics = _projected(corpus, needed, _text_features, text_columns(corpus), text_axes(corpus))
    shared, mixed = topics * shares[needed], np.empty((len(rows), topics.shape[1]), np.int8)

    def mix(piece: slice) -> None:
        own, part = rows[piece], links[rows[piece]]
        part = Matrix((part.data, places[part.indices], part.indptr), (len(own), len(shared)))
        mixed[piece] = _stored(
            _unit_rows(part @ shared * (1.5 * shares[own]) + topics[places[own]])
        )

    for_pieces(mix, np.diff(links.indptr)[rows] + 1)
    return _amid_lookalikes(corpus, renewed(corpus, text_topics, changed(corpus), mixed))


@derived
def graph_topics(corpus: Corpus) -> Points:
    """Papers × topics, from text, references, citing papers, keywords and authors together."""
    stale = changed(corpus)
    topics = _projected(corpus, stale, _graph_features, graph_columns(corpus), graph_axes(corpus))
    return _amid_lookalikes(corpus, renewed(corpus, graph_topics, stale, _stored(topics)))


@derived
def author_topics(corpus: Corpus) -> Points:
    """Authors × topics: the direction of their papers' `graph_topics`, mostly the recent ones."""
    stale = reached(corpus, changed(corpus), lambda each: each.bylines, "authors")
    papers, topics = arrays.papers_by_author(corpus)[stale], graph_topics(corpus)
    weights = revalued(papers, papers.data * arrays.freshness(corpus)[papers.indices])
    points = np.empty((papers.shape[0], topics.shape[1]), np.int8)

    def average(rows: slice) -> None:
        points[rows] = _stored(mixes(weights[rows], topics))

    for_pieces(average, 8 * np.diff(papers.indptr) + 1)
    return renewed(corpus, author_topics, stale, points, "authors")


def points_at(space: Points, rows: Rows) -> Floats:
    """Some papers' vectors. Topics are stored as a byte each, and embeddings as they are."""
    points = space.take(rows, axis=0)
    return points * np.float32(1 / STEPS) if points.dtype == np.int8 else points


def _stored(points: Floats) -> Points:
    return np.rint(points * STEPS).astype(np.int8)


def _amid_lookalikes(corpus: Corpus, points: Points) -> Points:
    """Move papers without references towards where their links would have put them."""
    rows = np.flatnonzero(np.diff(lookalikes(corpus).indptr) * changed(corpus))
    moved = points_at(points, rows) + mixes(lookalikes(corpus)[rows], points)
    points[rows] = _stored(_unit_rows(moved))
    return points


def mixes(weights: Matrix, points: Points) -> Floats:
    """`weights @ points`, in rows of unit length; only the points in use are read."""
    cells = weights.data, np.arange(weights.nnz), weights.indptr
    return _unit_rows(
        Matrix(cells, (weights.shape[0], weights.nnz)) @ points_at(points, weights.indices)
    )


def _sample(corpus: Corpus, features: Callable[[Corpus], Features]) -> Matrix:
    rows = np.arange(0, len(corpus), len(corpus) // SAMPLE + 1)
    return Matrix(sparse.hstack(features(corpus)(rows), format="csr"))


def _columns(
    corpus: Corpus,
    stored: Callable[[Corpus], Rows],
    features: Callable[[Corpus], Features],
    *kinds: Axis,
) -> Rows:
    """Numbers the features, of these `kinds` in turn, that papers of the sample share."""
    if earlier := corpus.earlier:
        parts = np.split(stored(earlier.corpus), np.cumsum([earlier.corpus.size(k) for k in kinds]))
        moved = zip(parts, kinds, strict=False)
        return np.concatenate([taken(part, earlier.rows[kind], -1) for part, kind in moved])
    counts = uses(_sample(corpus, features))
    return inverse(np.flatnonzero(counts > 1), len(counts))


def _fitted(
    corpus: Corpus, features: Callable[[Corpus], Features], columns: Rows, rank: int
) -> Floats:
    """The sample's main axes, with a last row of zeros for the features outside it."""
    rank = min(rank, max(MOST_VALUES // max(len(corpus), 1), LEAST_RANK), len(corpus) // 4)
    with one_thread():
        axes = _axes(_sample(corpus, features)[:, np.flatnonzero(columns >= 0)], rank)
    return np.pad(axes, ((0, 1), (0, 0)))


def _projected(
    corpus: Corpus,
    papers: Mask,
    features: Callable[[Corpus], Features],
    columns: Rows,
    axes: Floats,
) -> Floats:
    rows, blocks_of = np.flatnonzero(papers), features(corpus)
    topics, places = np.zeros((len(rows), axes.shape[1]), np.float32), columns % len(axes)

    def project(piece: slice) -> None:
        first = 0
        for block in blocks_of(rows[piece]):
            cells = block.data, places[first:][block.indices], block.indptr
            topics[piece] += Matrix(cells, (block.shape[0], len(axes))) @ axes
            first += block.shape[1]

    for_pieces(project, np.diff(corpus.terms.indptr)[rows] / 4 + 1)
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
