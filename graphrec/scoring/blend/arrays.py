"""Corpus-wide arrays that the signals read. The index saves them, so a list computes none."""

import numpy as np

from graphrec.scoring.carrying import shortcut
from graphrec.scoring.corpus import (
    Corpus,
    Earlier,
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
    wrote,
    years,
)
from graphrec.scoring.sparse import PUSH_BUDGET, Vector, spread
from graphrec.scoring.splicing import overlaid, placed
from graphrec.scoring.tfidf import STEP, postings, weighted_units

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


def newest(age: Floats, mask: Mask, count: int) -> Rows:
    """The rows, in order, of the `count` youngest papers in `mask`."""
    rows = np.flatnonzero(mask)
    if len(rows) > count:  # spares most of the sorting
        rows = rows[age[rows] <= np.partition(age[rows], count)[count]]
    return np.sort(rows[np.argsort(age[rows], kind="stable")[:count]])


@derived
def freshness(corpus: Corpus) -> Floats:
    """1 for a new paper, halving every 17 months."""
    return np.maximum(np.exp(-ages(corpus) / 2), 1e-3)


@derived
def novelty(corpus: Corpus) -> Floats:
    """1 for a new paper, halving every 6 months."""
    return np.asarray(np.maximum(np.exp(-1.5 * ages(corpus)), 1e-6))


def searched(corpus: Corpus, query: Vector, terms: int, budget: int = PUSH_BUDGET) -> Vector:
    """Each paper's rough likeness in text to the strongest `terms` of the query."""
    return spread(postings(corpus), query * STEP, terms, budget)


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
    return np.asarray(1 / np.sqrt(np.diff(cited_by(corpus).indptr) + 2, dtype=np.float32))


@derived
def reference_shares(corpus: Corpus) -> Floats:
    """How much one of each paper's references counts: less in a long list."""
    return np.asarray(1 / np.sqrt(np.diff(corpus.references.indptr) + 5, dtype=np.float32))


@derived
def links(corpus: Corpus) -> Matrix:
    """Papers × papers: 1 where either cites the other."""
    return ones(compact(cites(corpus) + cited_by(corpus)[: len(corpus)]))


@shortcut(links)
def _links(corpus: Corpus, earlier: Earlier) -> Matrix:
    stale = np.flatnonzero(earlier.changed)
    theirs = placed(cites(corpus)[stale] + cited_by(corpus)[stale], stale, len(corpus))
    others = np.where(earlier.changed, -1, earlier.rows["papers"])
    added = ones(compact(theirs + theirs.T))
    return overlaid(links(earlier.corpus), others, others, added, earlier.join)


@derived
def link_shares(corpus: Corpus) -> Floats:
    """The share of a random walk that leaves each paper along one of its links."""
    return 1 / (np.diff(links(corpus).indptr) + 1).astype(np.float32)


@derived
def authorship(corpus: Corpus) -> Matrix:
    """Papers × authors: an author's part in the paper, smaller on a long byline."""
    parts = _author_parts(corpus).repeat(np.diff(corpus.bylines.indptr))
    return revalued(corpus.bylines, parts)


def _author_parts(corpus: Corpus) -> Floats:
    return np.asarray(1 / np.sqrt(np.diff(corpus.bylines.indptr).clip(1), dtype=np.float32))


@derived
def byline_ends(corpus: Corpus) -> Rows:
    """Papers × 2: the first and the last author; -1 without authors."""
    bylines, ends = corpus.bylines, np.full((len(corpus), 2), -1, np.int32)
    filled = np.flatnonzero(np.diff(bylines.indptr))
    ranked = bylines.data.astype(np.int64) << 32 | bylines.indices
    for end, extreme in zip(ends.T, (np.minimum, np.maximum), strict=True):
        end[filled] = extreme.reduceat(ranked, bylines.indptr[filled]) & 0xFFFF_FFFF
    return ends


@derived
def papers_by_author(corpus: Corpus) -> Matrix:
    """Authors × papers: `authorship` transposed."""
    return revalued(wrote(corpus), _author_parts(corpus).take(wrote(corpus).indices))


@derived
def author_rarity(corpus: Corpus) -> Floats:
    """How much it says to share each author: less for a prolific one."""
    return np.asarray(1 / np.sqrt(np.diff(wrote(corpus).indptr) + 2, dtype=np.float32))


@derived
def author_activity(corpus: Corpus) -> Floats:
    """How much each author has written lately."""
    return np.asarray(ones(wrote(corpus)) @ freshness(corpus))
