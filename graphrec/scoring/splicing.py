"""Copying an array with a few values taken out and a few put in, at the speed of memory.

A list of `sources` gives, for each of today's rows or columns, its earlier number, or -1 if it
starts empty.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from graphrec.scoring import arithmetic
from graphrec.scoring.corpus import Join, Matrix, Rows, all_ones, cells_of, distinct
from graphrec.system.heap import unmap_pages


def taken(values: NDArray[Any], sources: Rows, fill: object) -> NDArray[Any]:
    """`values[sources]`, with `fill` for -1."""
    if not len(values):
        return np.full((len(sources), *values.shape[1:]), fill, values.dtype)
    result: NDArray[Any] = values.take(sources, axis=0)
    result[(sources < 0).nonzero()[0]] = fill
    return result


def inverse(sources: Rows, size: int) -> Rows:
    """Where each number below `size` is in `sources`, or -1."""
    places = np.full(size + 1, -1, np.int32)
    places[sources.astype(np.intp)] = np.arange(len(sources), dtype=np.int32)
    return places[:size]


def lost(sources: Rows, size: int) -> Rows:
    """The numbers below `size` that are not among the distinct `sources`."""
    if np.count_nonzero(sources >= 0) == size:
        return np.empty(0, np.intp)
    return np.flatnonzero(inverse(sources, size) < 0)


def placed(matrix: Matrix, rows: Rows, height: int) -> Matrix:
    """A matrix that is empty but for `matrix` in these ascending `rows`."""
    starts = matrix.indptr.repeat(np.diff(rows + 1, prepend=0, append=height + 1))
    return Matrix((matrix.data, matrix.indices, starts), (height, matrix.shape[1]))


def spliced(
    old: NDArray[Any],
    gone: Rows,
    come: Rows,
    values: NDArray[Any],
    join: Join,
    numbers: Rows | None = None,
) -> NDArray[Any]:
    """`old` without the positions that are `gone`, and with `values` at those that have `come`.

    Both are ascending. A value that stays is replaced by its entry in `numbers`, if they are given.
    """
    places = come - np.arange(len(come))  # among those that stay
    dtype = np.result_type(old, values)

    def pieces() -> Iterator[NDArray[Any]]:
        passed = first = 0
        for start, piece in _pieces(old):
            if len(out := gone[slice(*gone.searchsorted([start, start + len(piece)]))]):
                piece = np.delete(piece, out - start)
            last = int(places.searchsorted(passed + len(piece)))
            piece = piece if numbers is None else numbers.take(piece, mode="wrap")
            at, piece = places[first:last] - passed, piece.astype(dtype, copy=False)
            yield np.insert(piece, at, values[first:last]) if len(at) else piece
            passed, first = passed + len(piece), last
        yield values[first:].astype(dtype)

    return join(pieces(), dtype, len(old) - len(gone) + len(come))


def overlaid(old: Matrix, rows: Rows, columns: Rows, added: Matrix, join: Join) -> Matrix:
    """These rows and columns of `old`, with the cells of `added` where that leaves none.

    The sources must be ascending, so that cells keep their order. `added` has sorted indices.
    """
    gone = cells_of(old, lost(rows, old.shape[0]))[0]
    targets, lengths = inverse(columns, old.shape[1]), np.diff(old.indptr)
    if (dropped := targets < 0).any():
        hits = (start + dropped.take(piece).nonzero()[0] for start, piece in _pieces(old.indices))
        gone = distinct(gone, *hits)
        np.subtract.at(lengths, old.indptr.searchsorted(gone.astype(np.int32), "right") - 1, 1)
    starts = np.zeros(len(rows) + 1, np.int32)
    taken(lengths, rows, 0).cumsum(out=starts[1:])
    starts += added.indptr

    places = _places(old, rows, columns, added)
    come = places - gone.searchsorted(places) + np.arange(added.nnz)
    columns_added = added.indices.astype(np.int32, copy=False)
    numbers = targets if len(columns) > len(targets) or dropped.any() else None
    indices = spliced(old.indices, gone, come, columns_added, join, numbers)
    if all_ones(added.data) and all_ones(old.data):
        data = np.broadcast_to(np.float32(1), len(indices))
    else:
        data = spliced(old.data, gone, come, added.data, join)
    result = Matrix((data, indices, starts), added.shape)
    result.has_canonical_format = True
    return result


def _places(old: Matrix, rows: Rows, columns: Rows, added: Matrix) -> Rows:
    """How many cells of `old` come before each of `added`, by bisecting all their rows at once."""
    at = added.tocoo().coords[0]
    high = old.indptr[np.maximum.accumulate(rows)[at] + 1].astype(np.intp)
    low = np.where(rows[at] < 0, high, old.indptr[rows[at]])
    last = np.maximum.accumulate(columns)[added.indices]
    while len(open_ := (low < high).nonzero()[0]):
        middle = (low[open_] + high[open_]) // 2
        before = old.indices[middle] <= last[open_]
        low[open_[before]], high[open_[~before]] = middle[before] + 1, middle[~before]
    return low


def _pieces(values: NDArray[Any]) -> Iterator[tuple[int, NDArray[Any]]]:
    """Runs that fit the processor's cache, and where each starts. None is held once it is read."""
    size = arithmetic.PIECE // 2 + 1
    for number, start in enumerate(range(0, len(values), size)):
        yield start, values[start : start + size]
        if number % 32 == 0:
            unmap_pages(values)
