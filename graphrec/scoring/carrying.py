"""Carrying derived arrays over a load.

A derived array is computed anew after each load, unless it says otherwise. A costly one computes
some rows and has the others `renewed`, or has a `shortcut` to the same result; one that the default
method never reads waits, `on_demand`. Without `corpus.earlier`, everything is computed.
"""

from collections.abc import Callable
from functools import partial
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from graphrec.scoring.corpus import (
    SHORTCUTS,
    Array,
    Axis,
    Corpus,
    Earlier,
    Mask,
    Matrix,
    Rows,
    cells_of,
    cited_by,
    cites,
    coauthorship,
    compact,
    derived,
    term_uses,
    touched,
    uses,
    written_with,
    wrote,
)
from graphrec.scoring.splicing import lost, overlaid, placed, spliced, taken

ON_DEMAND: set[Callable[[Corpus], Array]] = set()


def on_demand[A: Array](compute: Callable[[Corpus], A]) -> Callable[[Corpus], A]:
    """As `derived`, but after a small load it is computed, and saved, when it is first read."""
    ON_DEMAND.add(get := derived(compute))
    return get


def shortcut[A: Array](
    array: Callable[[Corpus], A],
) -> Callable[[Callable[[Corpus, Earlier], A]], None]:
    """Declare how a small load arrives at exactly what the derived `array` would compute."""
    return partial(SHORTCUTS.__setitem__, array)


def changed(corpus: Corpus) -> Mask:
    """The papers that are new, or whose details, references, byline or keywords changed."""
    return corpus.earlier.changed if corpus.earlier else np.ones(len(corpus), bool)


def outdated(corpus: Corpus) -> Mask:
    """The papers that `changed`; but all, each time that another hundredth of them has."""
    return changed(corpus) | bool(corpus.earlier and corpus.earlier.due)


def left(earlier: Earlier, papers: Mask) -> Rows:
    """The earlier rows of `papers`, and of the papers that were removed."""
    return lost(np.where(papers, -1, earlier.rows["papers"]), len(earlier.corpus))


def reached(corpus: Corpus, papers: Mask, link: Callable[[Corpus], Matrix], axis: Axis) -> Mask:
    """The columns of `link` that `papers` have or had, and those that removed papers had.

    `papers` include all that `changed`.
    """
    mask = np.full(link(corpus).shape[1], not corpus.earlier)
    if earlier := corpus.earlier:
        had = np.zeros(link(earlier.corpus).shape[1], bool)
        had[touched(link(earlier.corpus), left(earlier, papers))] = True
        mask = taken(had, earlier.rows[axis], True)
        mask[touched(link(corpus), np.flatnonzero(papers))] = True
    return mask


def renewed[A: Array](
    corpus: Corpus,
    array: Callable[[Corpus], A],
    stale: Mask,
    values: A,
    rows: Axis = "papers",
    columns: Axis = "papers",
) -> A:
    """The earlier `array`, with `values` for its `stale` rows. Only a matrix has `columns`."""
    if not (earlier := corpus.earlier):
        return values
    held, sources = array(earlier.corpus), np.where(stale, -1, earlier.rows[rows])
    if isinstance(held, Matrix):
        fresh = placed(Matrix(values).sorted_indices(), np.flatnonzero(stale), len(stale))
        return cast(A, overlaid(held, sources, earlier.rows[columns], fresh, earlier.join))
    result = taken(held, sources, 0)
    result[stale] = values
    return cast(A, result)


def refilled(
    corpus: Corpus,
    earlier: Earlier,
    matrix: Callable[[Corpus], Matrix],
    held: NDArray[Any],
    stale: Mask,
    values: NDArray[Any],
) -> NDArray[Any]:
    """A value for each cell of `matrix`: `values` in the `stale` rows, else as `held` before."""
    gone = cells_of(matrix(earlier.corpus), left(earlier, stale))[0]
    come = cells_of(matrix(corpus), np.flatnonzero(stale))[0]
    return spliced(held, gone, come, values, earlier.join)


def turned(earlier: Earlier, held: Matrix, rows: Rows, stale: Mask, values: Matrix) -> Matrix:
    """These `rows` of a matrix whose columns are papers, with `values` turned into the `stale`."""
    fresh = Matrix(values.T)
    cells = fresh.data, np.flatnonzero(stale).astype(np.int32)[fresh.indices], fresh.indptr
    papers = np.where(stale, -1, earlier.rows["papers"])
    return overlaid(held, rows, papers, Matrix(cells, (len(rows), len(stale))), earlier.join)


@shortcut(term_uses)
def _term_uses(corpus: Corpus, earlier: Earlier) -> Rows:
    before = earlier.corpus
    staying = term_uses(before) - uses(before.terms[left(earlier, earlier.changed)])
    return np.asarray(
        taken(staying, earlier.rows["stems"], 0) + uses(corpus.terms[earlier.changed])
    )


@shortcut(cites)
def _cites(corpus: Corpus, earlier: Earlier) -> Matrix:
    stale = earlier.relinked
    return renewed(corpus, cites, stale, compact(corpus.references[stale][:, : len(corpus)]))


@shortcut(cited_by)
def _cited_by(corpus: Corpus, earlier: Earlier) -> Matrix:
    held, stale = cited_by(earlier.corpus), earlier.relinked
    return turned(earlier, held, earlier.rows["citable"], stale, corpus.references[stale])


@shortcut(wrote)
def _wrote(corpus: Corpus, earlier: Earlier) -> Matrix:
    held, stale = wrote(earlier.corpus), earlier.changed
    return turned(earlier, held, earlier.rows["authors"], stale, corpus.bylines[stale])


@shortcut(coauthorship)
def _coauthorship(corpus: Corpus, earlier: Earlier) -> Matrix:
    stale = reached(corpus, earlier.changed, lambda each: each.bylines, "authors")
    values = written_with(corpus, np.flatnonzero(stale))
    return renewed(corpus, coauthorship, stale, values, "authors", "authors")
