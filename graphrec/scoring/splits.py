"""Hide part of the data, so that what a method lists can be compared with what happened."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from graphrec.scoring.base import Query
from graphrec.scoring.corpus import (
    Corpus,
    Rows,
    cites,
    columns_of,
    compact,
    stray_dates,
    wrote,
    years,
)

HORIZON_YEARS = 2


@dataclass(frozen=True, eq=False)
class Case:
    """A subject and the papers that a perfect list would hold."""

    query: Query
    truth: Rows
    source: int  # the author's column, or the reader's position among those given


@dataclass(frozen=True, eq=False)
class Split:
    """What a method may see. The cases use the rows of this `corpus`."""

    corpus: Corpus
    rows: Rows  # each paper's row in the whole corpus
    cases: list[Case]


def subset(corpus: Corpus, rows: Rows, citable: Rows | None = None) -> Corpus:
    """The papers in `rows` (ascending), with the same authors, terms, keywords and stubs.

    Citations of other papers are dropped, as are those of papers outside `citable`.
    """
    stubs = np.arange(len(corpus), corpus.references.shape[1])
    references = compact(corpus.references[rows][:, np.concatenate([rows, stubs])])
    if citable is not None:
        keep = np.concatenate([np.isin(rows, citable), np.ones(len(stubs), bool)])
        references.data *= keep[references.indices]
        references.eliminate_zeros()
    arrays = {name: array[rows] for name, array in corpus.arrays().items() if name != "references"}
    return replace(corpus, references=references, derived={}, **arrays)  # type: ignore[arg-type]


def last_citing_year(corpus: Corpus) -> int:
    """The last year whose papers cite a fair number of loaded papers; 0 if there is none.

    Stray dates and final years without reference lists do not count.
    """
    made = np.bincount(years(corpus), np.diff(cites(corpus).indptr), minlength=1)
    made[0] = 0
    return int(np.flatnonzero(made >= made.max() / 10)[-1]) if made.any() else 0


def future_citations(
    corpus: Corpus,
    year: int,
    *,
    feed: bool = False,
    count: int = 300,
    seed: int = 0,
    horizon: int = HORIZON_YEARS,
) -> Split:
    """Cut the corpus after `year`, for up to `count` authors drawn at random.

    An author's truth is what they cite for the first time in the next `horizon` years.
    With `feed`, only that year's papers are allowed, and nothing cites them yet.
    Papers without a year stay visible; those with a stray date are left out.
    """
    published = years(corpus)
    visible = (published <= year) & ~stray_dates(corpus)
    later = (published > year) & (published <= year + horizon)
    pool = published == year if feed else visible
    rows = np.flatnonzero(visible)
    allowed = pool[rows] if feed else None

    active = np.intersect1d(
        columns_of(corpus.bylines, rows), columns_of(corpus.bylines, np.flatnonzero(later))
    )
    cases: list[Case] = []
    for author in np.random.default_rng(seed).permutation(active):
        if len(cases) == count:
            break
        papers = columns_of(wrote(corpus), np.array([author]))
        own = papers[visible[papers]]
        cited = columns_of(cites(corpus), papers[later[papers]])
        known = np.union1d(own, columns_of(cites(corpus), own))
        truth = np.setdiff1d(cited[pool[cited]], known)
        if len(truth):
            query = Query(np.array([author]), np.searchsorted(rows, own), allowed=allowed)
            if feed:  # the cut hides these citations, but the author knows the papers
                query = replace(query, hidden=np.searchsorted(rows, known[pool[known]]))
            cases.append(Case(query, np.searchsorted(rows, truth), int(author)))
    citable = np.flatnonzero(published < year) if feed else None
    return Split(subset(corpus, rows, citable), rows, cases)


def without_references(split: Split, since: int, share: float) -> Split:
    """A copy in which this share of the papers since that year have no reference list."""
    corpus = split.corpus
    bare = (years(corpus) >= since) & (np.random.default_rng(since).random(len(corpus)) < share)
    references = compact(sparse.diags_array(~bare, dtype=np.float32) @ corpus.references)
    references.eliminate_zeros()
    # People still know what they cited.
    cases = [replace(c, query=replace(c.query, hidden=c.query.known(corpus))) for c in split.cases]
    return Split(replace(corpus, references=references, derived={}), split.rows, cases)


def held_out_marks(
    corpus: Corpus,
    readers: Sequence[Query],
    *,
    share: float = 0.25,
    hide: int | None = None,
    count: int = 300,
    seed: int = 0,
) -> Split:
    """Hide `share` of the liked papers (at least one), or exactly `hide` of them.

    Up to `count` readers are drawn from those who would still have a seed.
    """
    rng = np.random.default_rng(seed)
    cases: list[Case] = []
    for position in rng.permutation(len(readers)).tolist():
        if len(cases) == count:
            break
        reader = readers[position]
        # A paper that the reader wrote, cites or filters out could not be listed anyway.
        listable = replace(reader, liked=reader.liked[:0]).eligible(corpus)[reader.liked]
        size = hide or max(1, round(share * len(reader.liked)))
        if listable.sum() < size or len(reader.seeds) <= size:
            continue
        shown = np.ones(len(reader.liked), bool)
        shown[rng.choice(np.flatnonzero(listable), size, replace=False)] = False
        days = None if reader.liked_days is None else reader.liked_days[shown]
        query = replace(reader, liked=reader.liked[shown], liked_days=days)
        cases.append(Case(query, np.sort(reader.liked[~shown]), int(position)))
    return Split(corpus, np.arange(len(corpus)), cases)
