"""Carrying derived arrays over a load.

A derived array is computed anew after each load, unless it says otherwise in one of two ways. A
costly one computes some rows and has the others `renewed`; one that the default method never
reads waits, `on_demand`. Without `corpus.earlier`, both come down to computing everything.
"""

from collections.abc import Callable
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from graphrec.scoring.arithmetic import pieces
from graphrec.scoring.corpus import Array, Axis, Corpus, Mask, Matrix, Rows, derived, touched
from graphrec.system.heap import unmap_pages

ON_DEMAND: set[Callable[[Corpus], Array]] = set()


def on_demand[A: Array](compute: Callable[[Corpus], A]) -> Callable[[Corpus], A]:
    """As `derived`, but after a small load it is computed, and saved, when it is first read."""
    ON_DEMAND.add(get := derived(compute))
    return get


def changed(corpus: Corpus) -> Mask:
    """The papers that are new, or whose details, references, byline or keywords changed."""
    return corpus.earlier.changed if corpus.earlier else np.ones(len(corpus), bool)


def reached(corpus: Corpus, papers: Mask, link: Callable[[Corpus], Matrix], axis: Axis) -> Mask:
    """The columns of `link` that `papers` have or had, and those that removed papers had.

    `papers` include all that `changed`.
    """
    mask = np.full(link(corpus).shape[1], not corpus.earlier)
    if earlier := corpus.earlier:
        before = np.ones(len(earlier.corpus), bool)
        before[earlier.rows["papers"][~papers]] = False
        had = np.zeros(link(earlier.corpus).shape[1], bool)
        had[touched(link(earlier.corpus), np.flatnonzero(before))] = True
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
        fresh = placed(Matrix(values), np.flatnonzero(stale), len(stale))
        return cast(A, overlaid(held, sources, earlier.rows[columns], fresh))
    result = taken(held, sources, 0)
    result[stale] = values
    return cast(A, result)


def taken(values: NDArray[Any], sources: Rows, fill: object) -> NDArray[Any]:
    """`values[sources]`, with `fill` for -1."""
    if not len(values):
        return np.full((len(sources), *values.shape[1:]), fill, values.dtype)
    result: NDArray[Any] = values.take(sources, axis=0)
    result[sources < 0] = fill
    return result


def inverse(sources: Rows, size: int) -> Rows:
    """Where each number below `size` is in `sources`, or -1."""
    places, found = np.full(size, -1, np.int32), np.flatnonzero(sources >= 0)
    places[sources[found]] = found
    return places


def placed(matrix: Matrix, rows: Rows, height: int) -> Matrix:
    """A matrix that is empty but for `matrix` in these ascending `rows`."""
    lengths = np.zeros(height + 1, np.int32)
    lengths[rows + 1] = np.diff(matrix.indptr)
    cells = matrix.data, matrix.indices, lengths.cumsum(dtype=np.int32)
    return Matrix(cells, (height, matrix.shape[1]))


def overlaid(old: Matrix, rows: Rows, columns: Rows, added: Matrix) -> Matrix:
    """`added` plus these rows and columns of `old`, where -1 stands for an empty one.

    It goes piece by piece, so that only the result takes memory.
    """
    targets, lengths = inverse(columns, old.shape[1]), taken(np.diff(old.indptr), rows, 0)
    lost, room = bool((targets < 0).any()), int(lengths.sum()) + added.nnz
    data, indices = np.empty(room, old.dtype), np.empty(room, np.int32)
    starts = np.zeros(len(rows) + 1, np.int32)
    for piece in pieces(lengths + 1):
        part = old[rows[piece][rows[piece] >= 0]]
        unmap_pages(old.data, old.indices)
        moved = targets.take(part.indices)
        cells = part.data, moved, np.r_[0, lengths[piece].cumsum()].astype(np.int32)
        part = Matrix(cells, (piece.stop - piece.start, len(columns)))
        if lost:
            part.data[moved < 0] = 0
            part.eliminate_zeros()
        part.sort_indices()
        part = part + added[piece]
        start = starts[piece.start]
        starts[piece.start : piece.stop + 1] = start + part.indptr
        data[start : start + part.nnz], indices[start : start + part.nnz] = part.data, part.indices
    result = Matrix((data[: starts[-1]], indices[: starts[-1]], starts), added.shape)
    result.has_canonical_format = True
    return result
