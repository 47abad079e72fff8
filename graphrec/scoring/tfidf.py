"""Weighting by rarity, and the text vectors that ranking, reasons and search share."""

import numpy as np
from scipy import sparse

from graphrec.scoring.arithmetic import for_pieces, squared_norms
from graphrec.scoring.carrying import changed, overlaid, placed, taken
from graphrec.scoring.corpus import Corpus, Floats, Matrix, Rows, derived, revalued, term_uses, uses
from graphrec.scoring.sparse import Vector

LONGEST_POSTING = 50_000  # a term in more papers than this finds no candidates; it still scores
POSTING_STEP = np.float32(1 / 255)


def rarity(column_uses: Rows, rows: int, least: float = 0.3) -> Floats:
    """The weight of each column: `least` if all rows use it, and more the fewer do."""
    return (np.log((rows + 1) / (column_uses + 1)) + least).astype(np.float32)


def weighted_units(matrix: Matrix, weights: Floats | None = None) -> Matrix:
    """Weight the columns, by default by rarity, and make each row of unit length, in place."""
    weights = rarity(uses(matrix), matrix.shape[0]) if weights is None else weights
    matrix.data *= weights[matrix.indices]
    return _units(matrix)


def _units(matrix: Matrix) -> Matrix:
    matrix.data /= np.repeat(np.sqrt(squared_norms(matrix)) + 1e-12, np.diff(matrix.indptr))
    return matrix


@derived
def term_rarity(corpus: Corpus) -> Floats:
    return rarity(term_uses(corpus), len(corpus))


def text_vectors(corpus: Corpus, counts: Matrix) -> Matrix:
    """Rows of stem counts as sublinear TF-IDF vectors of unit length."""
    return weighted_units(revalued(counts, 1 + np.log(counts.data)), term_rarity(corpus))


@derived
def term_weights(corpus: Corpus) -> Floats:
    """The stored values of `tfidf`."""
    starts, values = corpus.terms.indptr, np.empty(corpus.terms.nnz, np.float32)

    def weigh(rows: slice) -> None:
        counts = corpus.terms[rows] + corpus.title_terms[rows]
        values[starts[rows.start] : starts[rows.stop]] = text_vectors(corpus, counts).data

    for_pieces(weigh, np.diff(starts))
    return values


def tfidf(corpus: Corpus) -> Matrix:
    """Papers × stems: their `text_vectors`, in which a title's terms count twice."""
    return revalued(corpus.terms, term_weights(corpus))


def plain_vectors(corpus: Corpus, rows: Rows) -> Matrix:
    """These rows of `tfidf` without the weighting by rarity, again of unit length."""
    text = tfidf(corpus)[rows]
    text.data /= term_rarity(corpus)[text.indices]
    return _units(text)


def bm25(corpus: Corpus, rows: Rows, stems: Vector) -> Floats:
    """How well these papers answer a search with these counts of stems (Robertson's BM25)."""
    counts = corpus.terms[rows]
    sizes = np.diff(counts.indptr)
    damping = 1.2 * (0.25 + 0.75 * sizes * len(corpus) / max(corpus.terms.nnz, 1))
    counts.data /= counts.data + np.repeat(damping.astype(np.float32), sizes)
    return counts @ (stems * term_rarity(corpus))


@derived
def postings(corpus: Corpus) -> Matrix:
    """Stems × papers: `tfidf` transposed, without the stems that are nearly everywhere.

    It only guides a search, so a value is one byte: a count of `POSTING_STEP`.
    """
    text, useful = tfidf(corpus), term_uses(corpus) <= LONGEST_POSTING
    stale = np.flatnonzero(changed(corpus))
    if earlier := corpus.earlier:  # a stem has all of its papers or none
        useful &= taken(np.diff(postings(earlier.corpus).indptr) > 0, earlier.rows["stems"], True)

    def kept(rows: slice) -> Matrix:
        part = text[stale[rows]]
        steps = np.maximum(np.rint(part.data / POSTING_STEP), 1) * useful[part.indices]
        part.data = steps.astype(np.uint8)
        part.eliminate_zeros()
        return part

    parts = for_pieces(kept, np.diff(text.indptr)[stale]) or [kept(slice(0))]
    fresh = Matrix(placed(sparse.vstack(parts, "csr"), stale, len(corpus)).T)
    if not earlier:
        return fresh
    stems = np.where(useful, earlier.rows["stems"], -1)
    papers = np.where(earlier.changed, -1, earlier.rows["papers"])
    return overlaid(postings(earlier.corpus), stems, papers, fresh)
