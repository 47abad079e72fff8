"""Corpus-wide arrays that the signals read. The index saves them, so a list computes none."""

import numpy as np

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
    uses,
    wrote,
    years,
)
from graphrec.scoring.sparse import PUSH_BUDGET, Vector, spread
from graphrec.scoring.tfidf import POSTING_STEP, postings, tfidf, weighted_units

SIDE_SEARCH = 30_000  # postings that a search for a few more candidates may read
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


@derived
def mean_text(corpus: Corpus) -> Floats:
    """The mean row of `tfidf`."""
    return np.asarray(np.full(len(corpus), 1 / max(len(corpus), 1), np.float32) @ tfidf(corpus))


def searched(corpus: Corpus, query: Vector, terms: int, budget: int = PUSH_BUDGET) -> Vector:
    """Each paper's rough likeness in text to the strongest `terms` of the query."""
    return spread(postings(corpus), query * POSTING_STEP, terms, budget)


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
def papers_by_author(corpus: Corpus) -> Matrix:
    """Authors × papers: `authorship` transposed."""
    return compact(authorship(corpus).T)


@derived
def author_rarity(corpus: Corpus) -> Floats:
    """How much it says to share each author: less for a prolific one."""
    return np.asarray(1 / np.sqrt(np.diff(wrote(corpus).indptr) + 2, dtype=np.float32))


@derived
def author_activity(corpus: Corpus) -> Floats:
    """How much each author has written lately."""
    return np.asarray(ones(wrote(corpus)) @ freshness(corpus))
