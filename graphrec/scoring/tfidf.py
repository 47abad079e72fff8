"""Weighting by rarity, and the text vectors that ranking, reasons and search share."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from graphrec.scoring.arithmetic import for_pieces, pieces, squared_norms
from graphrec.scoring.carrying import changed, on_demand, refilled, turned
from graphrec.scoring.corpus import (
    Corpus,
    Floats,
    Matrix,
    Rows,
    derived,
    floats,
    revalued,
    term_uses,
    uses,
)
from graphrec.scoring.sparse import Vector, combine, spread
from graphrec.scoring.splicing import taken

LONGEST_POSTING = 50_000  # a term in more papers than this finds no candidates; it still scores
STEP = np.float32(1 / 255)  # a stored weight is one byte, which counts these


def rarity(column_uses: Rows, rows: int, least: float = 0.3) -> Floats:
    """The weight of each column: `least` if all rows use it, and more the fewer do."""
    return (np.log((rows + 1) / (column_uses + 1)) + least).astype(np.float32)


def weighted_units(matrix: Matrix, weights: Floats | None = None) -> Matrix:
    """Weight the columns, by default by rarity, and make each row of unit length, in place."""
    weights = rarity(uses(matrix), matrix.shape[0]) if weights is None else weights
    matrix.data *= weights[matrix.indices]
    return units(matrix)


def units(matrix: Matrix) -> Matrix:
    """Make each row of unit length, in place."""
    matrix.data /= np.repeat(np.sqrt(squared_norms(matrix)) + 1e-12, np.diff(matrix.indptr))
    return matrix


@on_demand
def word_counts(corpus: Corpus) -> Matrix:
    """`terms` as floats, or SciPy would convert them for each product."""
    return floats(corpus.terms)


@derived
def term_rarity(corpus: Corpus) -> Floats:
    return rarity(term_uses(corpus), len(corpus))


def text_vectors(corpus: Corpus, counts: Matrix) -> Matrix:
    """Rows of stem counts as sublinear TF-IDF vectors of unit length."""
    return weighted_units(revalued(counts, 1 + np.log(counts.data)), term_rarity(corpus))


@derived
def term_weights(corpus: Corpus) -> Rows:
    """The stored values of `tfidf`. A paper keeps them until it changes, whatever the rarities."""
    stale = np.flatnonzero(changed(corpus))

    def weigh(piece: slice) -> Rows:
        counts = corpus.terms[stale[piece]] + corpus.title_terms[stale[piece]]
        return np.asarray(np.rint(text_vectors(corpus, counts).data / STEP).clip(1), np.uint8)

    parts = for_pieces(weigh, np.diff(corpus.terms.indptr)[stale])
    values = np.concatenate([np.empty(0, np.uint8), *parts])
    if not (earlier := corpus.earlier):
        return values
    held = term_weights(earlier.corpus)
    return refilled(corpus, earlier, lambda each: each.terms, held, earlier.changed, values)


@dataclass(frozen=True, eq=False)
class Texts:
    """Papers × stems, read a few rows at a time."""

    steps: Matrix  # the values, in `STEP`s

    def __getitem__(self, rows: Rows) -> Matrix:
        part = self.steps[rows]
        part.data = part.data * STEP
        return part

    def row(self, row: int) -> Vector:
        return Vector.row(self.steps, row) * STEP

    def combine(self, rows: Rows, weightings: Floats) -> list[Vector]:
        """`weightings @ self[rows]`, for a few rows."""
        return combine(self.steps, rows, weightings * STEP)

    def spread(self, papers: Vector, count: int) -> Vector:
        """The weighted sum of the `count` strongest `papers`."""
        return spread(self.steps, papers * STEP, count)

    def totals(self, rows: Rows, weightings: Floats) -> Floats:
        """`weightings @ self[rows]`, for any number of rows."""
        sums = np.zeros((len(weightings), self.steps.shape[1]), np.float32)
        for piece in pieces(np.diff(self.steps.indptr)[rows] / 8):
            sums += weightings[:, piece] @ self[rows[piece]]
        return sums


def tfidf(corpus: Corpus) -> Texts:
    """The papers' `text_vectors`, in which a title's terms count twice."""
    return Texts(revalued(corpus.terms, term_weights(corpus)))


def plain_vectors(corpus: Corpus, rows: Rows) -> Matrix:
    """These rows of `tfidf` without the weighting by rarity, again of unit length."""
    text = tfidf(corpus)[rows]
    text.data /= term_rarity(corpus)[text.indices]
    return units(text)


def bm25(corpus: Corpus, rows: Rows, stems: Vector) -> Floats:
    """How well these papers answer a search with these counts of stems (Robertson's BM25)."""
    counts = floats(corpus.terms[rows])
    sizes = np.diff(counts.indptr)
    damping = 1.2 * (0.25 + 0.75 * sizes * len(corpus) / max(corpus.terms.nnz, 1))
    counts.data /= counts.data + np.repeat(damping.astype(np.float32), sizes)
    return counts @ (stems * term_rarity(corpus))


@derived
def postings(corpus: Corpus) -> Matrix:
    """Stems × papers: `tfidf` in `STEP`s, without the stems that are nearly everywhere."""
    text, useful = tfidf(corpus).steps, term_uses(corpus) <= LONGEST_POSTING
    stale = np.flatnonzero(changed(corpus))
    if earlier := corpus.earlier:  # a stem has all of its papers or none
        useful &= taken(np.diff(postings(earlier.corpus).indptr) > 0, earlier.rows["stems"], True)

    def kept(rows: slice) -> Matrix:
        part = text[stale[rows]]
        part.data *= useful[part.indices]
        part.eliminate_zeros()
        return part

    fresh = sparse.vstack(for_pieces(kept, np.diff(text.indptr)[stale]) or [kept(slice(0))], "csr")
    if not earlier:
        return Matrix(fresh.T)
    stems = np.where(useful, earlier.rows["stems"], -1)
    return turned(earlier, postings(earlier.corpus), stems, earlier.changed, fresh)
