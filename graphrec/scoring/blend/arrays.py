"""Corpus-wide arrays that the signals read. The index saves them, so a list computes none."""

import numpy as np
from scipy import sparse

from graphrec.scoring.arithmetic import for_pieces, squared_norms
from graphrec.scoring.blend.vectors import TINY, spread
from graphrec.scoring.corpus import (
    Corpus,
    Floats,
    Matrix,
    Rows,
    cites,
    compact,
    derived,
    ones,
    revalued,
    term_uses,
    uses,
    wrote,
    years,
)

LONGEST_POSTING = 50_000  # a term in more papers than this finds no candidates; it still scores
POSTING_STEP = np.float32(1 / 255)
OLDEST = 60  # years
FORTHCOMING = 5  # so many papers may be dated after the present, or 0.5% if that is more


@derived
def ages(corpus: Corpus) -> Floats:
    """Years before the newest papers, to the month. An undated paper is of middle age."""
    year, month = years(corpus), corpus.dates // 100 % 100
    dated = year > 0
    if not dated.any():
        return np.zeros(len(corpus), np.float32)
    time = year + np.where(month > 0, (month - 0.5) / 12, 0.5)
    count = int(dated.sum())
    ahead = max(count // 200, min(FORTHCOMING, count // 20))
    now = np.sort(time[dated])[-1 - ahead]
    age = np.clip(now - time, 0, OLDEST)
    return np.asarray(np.where(dated, age, np.median(age[dated])), np.float32)


@derived
def freshness(corpus: Corpus) -> Floats:
    """1 for a new paper, halving every 17 months."""
    return np.maximum(np.exp(-ages(corpus) / 2), 1e-3)


@derived
def novelty(corpus: Corpus) -> Floats:
    """1 for a new paper, halving every 6 months."""
    return np.asarray(np.maximum(np.exp(-1.5 * ages(corpus)), 1e-6))


def rarity(column_uses: Rows, rows: int) -> Floats:
    """The weight of each column: high if few rows use it."""
    return (np.log((rows + 1) / (column_uses + 1)) + 0.3).astype(np.float32)


def weighted_units(matrix: Matrix, weights: Floats | None = None) -> Matrix:
    """Weight the columns, by default by rarity, and make each row of unit length, in place."""
    weights = rarity(uses(matrix), matrix.shape[0]) if weights is None else weights
    matrix.data *= weights[matrix.indices]
    matrix.data /= np.repeat(np.sqrt(squared_norms(matrix)) + TINY, np.diff(matrix.indptr))
    return matrix


@derived
def term_weights(corpus: Corpus) -> Floats:
    """The stored values of `tfidf`."""
    starts, weights = corpus.terms.indptr, rarity(term_uses(corpus), len(corpus))
    values = np.empty(corpus.terms.nnz, np.float32)

    def weigh(rows: slice) -> None:
        counts = corpus.terms[rows] + corpus.title_terms[rows]  # a title's terms count twice
        counts.data = 1 + np.log(counts.data)
        values[starts[rows.start] : starts[rows.stop]] = weighted_units(counts, weights).data

    for_pieces(weigh, np.diff(starts))
    return values


def tfidf(corpus: Corpus) -> Matrix:
    """Papers × stems: sublinear TF-IDF, in rows of unit length."""
    return revalued(corpus.terms, term_weights(corpus))


@derived
def mean_text(corpus: Corpus) -> Floats:
    """The mean row of `tfidf`."""
    return np.asarray(np.full(len(corpus), 1 / max(len(corpus), 1), np.float32) @ tfidf(corpus))


@derived
def postings(corpus: Corpus) -> Matrix:
    """Stems × papers: `tfidf` transposed, without the stems that are nearly everywhere.

    It only guides a search, so a value is one byte: a count of `POSTING_STEP`.
    """
    text, useful = tfidf(corpus), term_uses(corpus) <= LONGEST_POSTING

    def kept(rows: slice) -> Matrix:
        part = text[rows]
        steps = np.maximum(np.rint(part.data / POSTING_STEP), 1) * useful[part.indices]
        part.data = steps.astype(np.uint8)
        part.eliminate_zeros()
        return part

    parts = for_pieces(kept, np.diff(text.indptr)) or [text]
    return Matrix(sparse.vstack(parts, "csr").T)


def searched(corpus: Corpus, query: Floats, terms: int) -> Floats:
    """Each paper's likeness in text to the strongest `terms` of the query."""
    return spread(postings(corpus), query * POSTING_STEP, terms)


@derived
def keyword_vectors(corpus: Corpus) -> Matrix:
    """Papers × keywords, weighted by rarity, in rows of unit length."""
    return weighted_units(ones(corpus.keywords))


@derived
def keyword_postings(corpus: Corpus) -> Matrix:
    return compact(keyword_vectors(corpus).T)


@derived
def reference_rarity(corpus: Corpus) -> Floats:
    """How much it says to share each reference (papers, then stubs)."""
    return np.asarray(1 / np.sqrt(uses(corpus.references) + 2, dtype=np.float32))


@derived
def reference_shares(corpus: Corpus) -> Floats:
    """How much one of each paper's references counts: less in a long list."""
    return np.asarray(1 / np.sqrt(np.diff(corpus.references.indptr) + 5, dtype=np.float32))


@derived
def links(corpus: Corpus) -> Matrix:
    """Papers × papers: 1 where either cites the other."""
    return ones(compact(cites(corpus) + cites(corpus).T))


@derived
def link_shares(corpus: Corpus) -> Floats:
    """The share of a random walk that leaves each paper along one of its links."""
    return 1 / (np.diff(links(corpus).indptr) + 1).astype(np.float32)


@derived
def authorship(corpus: Corpus) -> Matrix:
    """Papers × authors: an author's part in the paper, smaller on a long byline."""
    count = np.diff(corpus.bylines.indptr)
    return revalued(corpus.bylines, 1 / np.sqrt(np.repeat(count, count), dtype=np.float32))


@derived
def byline_ends(corpus: Corpus) -> Rows:
    """Papers × 2: the first and the last author; -1 without authors."""
    bylines, ends = corpus.bylines, np.full((len(corpus), 2), -1, np.int32)
    counts = np.diff(bylines.indptr)
    in_order = bylines.indices[np.lexsort((bylines.data, np.repeat(np.arange(len(ends)), counts)))]
    filled = np.flatnonzero(counts)
    ends[filled, 0] = in_order[bylines.indptr[filled]]
    ends[filled, 1] = in_order[bylines.indptr[filled + 1] - 1]
    return ends


@derived
def oeuvres(corpus: Corpus) -> Matrix:
    """Authors × papers: `authorship` transposed."""
    return compact(authorship(corpus).T)


@derived
def author_rarity(corpus: Corpus) -> Floats:
    """How much it says to share each author: less for a prolific one."""
    return np.asarray(1 / np.sqrt(np.diff(wrote(corpus).indptr) + 2, dtype=np.float32))
