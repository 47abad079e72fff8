"""Sparse arithmetic on whole corpora, in threads and in bounded memory."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager
from functools import cache
from itertools import pairwise
from typing import Any

import numpy as np

from graphrec.scoring.corpus import Floats, Matrix, Rows, floats

PIECE = 500_000  # values that one thread handles at a time
COMMON_COLUMNS = 16_384  # `product_norms` adds these up in dense rows, which is thrice as fast
THREADS = min(os.cpu_count() or 1, 8)


def one_thread() -> AbstractContextManager[Any]:
    """Keep BLAS to one thread: on small products, more are much slower on a busy machine."""
    limits: AbstractContextManager[Any] = _thread_pools().limit(limits=1, user_api="blas")
    return limits


@cache
def _thread_pools() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()


def pieces(costs: Rows | Floats) -> list[slice]:
    """Runs of items that cost about `PIECE` each."""
    spent = np.cumsum(costs, dtype=np.float64)
    cuts = np.searchsorted(spent, np.arange(PIECE, spent.max(initial=0), PIECE))
    return [slice(a, b) for a, b in pairwise(np.unique([0, *cuts, len(spent)]))]


def for_pieces[T](work: Callable[[slice], T], costs: Rows | Floats) -> list[T]:
    """Work on the items in threads, a bounded run of them at a time."""
    with ThreadPoolExecutor(THREADS) as pool:  # SciPy's sparse kernels release the GIL
        return list(pool.map(work, pieces(costs)))


def in_pieces(compute: Callable[[slice], Floats], costs: Rows | Floats) -> Floats:
    """One value per item, computed by `for_pieces`."""
    return np.concatenate([np.empty(0, np.float32), *for_pieces(compute, costs)])


def row_sums(matrix: Matrix, values: Floats) -> Floats:
    """The sum, in each row of `matrix`, of `values`, which stand in for its stored values."""
    sums = np.zeros(matrix.shape[0], values.dtype)
    filled = np.flatnonzero(np.diff(matrix.indptr))
    sums[filled] = np.add.reduceat(values, matrix.indptr[filled])
    return sums


def row_maxima(matrix: Matrix, values: Floats) -> Floats:
    """The largest in each row of `values`, which stand in for its stored ones; 0 without any."""
    result = np.zeros(len(matrix.indptr) - 1, np.float32)
    filled = np.flatnonzero(np.diff(matrix.indptr))
    result[filled] = np.maximum.reduceat(values, matrix.indptr[filled])
    return result


def squared_norms(matrix: Matrix) -> Floats:
    """The squared length of each row, in the calling thread."""
    return row_sums(matrix, np.square(matrix.data))


def row_norms(matrix: Matrix) -> Floats:
    """The Euclidean length of each row."""
    return np.sqrt(in_pieces(lambda rows: squared_norms(matrix[rows]), np.diff(matrix.indptr)))


def product_norms(*factors: Matrix) -> Floats:
    """The row lengths of a product of two or more matrices, without ever holding the product."""
    first, *middle, last = factors
    common, rare = _split_columns(last)
    sizes = np.diff(last.indptr).astype(np.float32)

    def squares(rows: slice) -> Floats:
        left = first[rows]
        for factor in middle:
            left = left @ factor
        # In double precision, the result does not depend on which columns are common today.
        result = squared_norms((left @ rare).astype(np.float64))
        for piece in pieces(row_sums(left, sizes[left.indices]) + common.shape[1] // 2):
            dense = _dense_product(left[piece], common)[:, :-1]
            result[piece] += np.einsum("ij,ij->i", dense, dense, dtype=np.float64)
        return result.astype(np.float32)

    costs: Floats = sizes
    for factor in reversed(factors[:-1]):
        costs = row_sums(factor, costs[factor.indices])
    return np.sqrt(in_pieces(squares, costs / 32))  # `squares` cuts its run again


def _split_columns(matrix: Matrix) -> tuple[Matrix, Matrix]:
    """The commonest columns, with all others lumped into a last one; and those others."""
    usage = np.bincount(matrix.indices[::16], minlength=matrix.shape[1])  # a sample is enough
    chosen = np.argsort(-usage, kind="stable")[:COMMON_COLUMNS]
    places = np.full(matrix.shape[1], len(chosen), np.int32)
    places[chosen] = np.arange(len(chosen))
    columns = places[matrix.indices]
    cells = np.flatnonzero(columns == len(chosen))
    starts = np.searchsorted(cells, matrix.indptr).astype(np.int32)
    return (
        Matrix((matrix.data, columns, matrix.indptr), (matrix.shape[0], len(chosen) + 1)),
        Matrix((matrix.data[cells], matrix.indices[cells], starts), matrix.shape),
    )


def _dense_product(left: Matrix, right: Matrix) -> Floats:
    """Lay the rows of `right` that a row of `left` needs end to end; `toarray` adds them up."""
    parts = right[left.indices]
    parts.data *= np.repeat(left.data, np.diff(parts.indptr))
    shape = left.shape[0], right.shape[1]
    return Matrix((parts.data, parts.indices, parts.indptr[left.indptr]), shape=shape).toarray()


def reciprocal(values: Floats) -> Floats:
    """1/x, and 0 where x is 0."""
    return np.divide(1, values, out=np.zeros_like(values), where=values != 0)


def pair_cosines(features: Matrix, sources: Rows, targets: Rows) -> Floats:
    """The cosine of each pair of rows."""
    sizes = np.diff(features.indptr)
    scale = np.zeros(len(sizes), np.float32)
    scale[sources] = scale[targets] = 1
    used = np.flatnonzero(scale)
    squares = in_pieces(lambda rows: squared_norms(floats(features[used[rows]])), sizes[used])
    scale[used] = reciprocal(np.sqrt(squares))

    def cosines(pairs: slice) -> Floats:
        a, b = sources[pairs], targets[pairs]
        shared = floats(features[a]).multiply(floats(features[b]))
        return row_sums(shared, shared.data) * scale[a] * scale[b]

    return in_pieces(cosines, sizes[sources] + sizes[targets])


def weighted_sum(matrix: Matrix, weights: Floats) -> Floats:
    """The rows of `matrix`, times `weights`, added up. Reads few rows if few weights are set."""
    weights = weights.astype(np.float32, copy=False)  # or SciPy would convert the whole matrix
    rows = np.flatnonzero(weights)
    if len(rows) > len(weights) // 16:
        return np.asarray(matrix.T @ weights)
    return np.asarray(matrix[rows].T @ weights[rows])
