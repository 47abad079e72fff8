"""Bounded sparse steps. Their cost follows the rows they touch, not the size of the corpus."""

from contextlib import AbstractContextManager
from functools import cache
from typing import Any

import numpy as np

from graphrec.scoring.corpus import Floats, Matrix, Rows, cells_of

TINY = np.float32(1e-12)
PUSH_BUDGET = 400_000  # stored values that one step may read
FEW_VALUES = 10_000  # below this, setting up a SciPy matrix costs more than the sum


def one_thread() -> AbstractContextManager[Any]:
    """Keep BLAS to one thread: on small products, more are much slower on a busy machine."""
    limits: AbstractContextManager[Any] = _thread_pools().limit(limits=1, user_api="blas")
    return limits


@cache
def _thread_pools() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()


def strongest(values: Floats, count: int) -> Rows:
    """The positions, ascending, of the `count` largest positive values. Ties go to the first."""
    # A sample gives a bar that about three times as many pass; sorting only those is far quicker.
    sample = np.sort(values[:: count // 4 + 1])
    bar = sample[-12] if len(sample) > 12 else 0
    rows = (values > bar).nonzero()[0]
    if bar > 0 and len(rows) < count:
        rows = (values > 0).nonzero()[0]
    if len(rows) <= count:
        return rows
    values = values[rows]
    least = np.sort(values)[-count]
    keep = values >= least
    if extra := np.count_nonzero(keep) - count:
        keep[(values == least).nonzero()[0][-extra:]] = False
    return np.asarray(rows[keep])


def push(matrix: Matrix, rows: Rows, weights: Floats) -> Floats:
    """The weighted sum of `rows`. Past the budget, long and light rows are left out."""
    lengths = matrix.indptr[rows + 1] - matrix.indptr[rows]
    total = lengths.sum()
    if total < FEW_VALUES:
        return np.asarray(combine(matrix, rows, weights[None])[0])
    if total > PUSH_BUDGET:
        order = np.argsort(-weights / np.sqrt(lengths + 1), kind="stable")
        keep = order[: max(1, np.searchsorted(lengths[order].cumsum(), PUSH_BUDGET))]
        rows, weights = rows[keep], weights[keep]
    return np.asarray(weights @ matrix[rows])


def combine(matrix: Matrix, rows: Rows, weightings: Floats) -> Floats:
    """`weightings @ matrix[rows]`: several weighted sums of the same few rows."""
    cells, lengths = cells_of(matrix, rows)
    columns, values = matrix.indices[cells], matrix.data[cells]
    sums = np.zeros((len(weightings), matrix.shape[1]), np.float32)
    for total, weights in zip(sums, weightings, strict=True):
        np.add.at(total, columns, values * weights.repeat(lengths))
    return sums


def spread(matrix: Matrix, vector: Floats, count: int) -> Floats:
    """`vector @ matrix`, from the vector's `count` strongest entries."""
    rows = strongest(vector, count)
    return push(matrix, rows, vector[rows])


def relative(vector: Floats) -> Floats:
    """`vector` scaled so that its largest value is 1."""
    return np.asarray(vector / vector.max(initial=TINY))


def unit(vector: Floats) -> Floats:
    return np.asarray(vector / (np.sqrt(vector @ vector) + TINY))


def row_maxima(matrix: Matrix, values: Floats) -> Floats:
    """The largest in each row of `values`, which stand in for its stored ones; 0 without any."""
    result = np.zeros(len(matrix.indptr) - 1, np.float32)
    filled = np.flatnonzero(np.diff(matrix.indptr))
    result[filled] = np.maximum.reduceat(values, matrix.indptr[filled])
    return result
