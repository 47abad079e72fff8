"""Bounded sparse steps. Their cost follows the rows they touch, not the size of the corpus."""

from typing import Any

import numpy as np

from graphrec.scoring.corpus import Floats, Matrix, Rows

TINY = np.float32(1e-12)
PUSH_BUDGET = 400_000  # stored values that one step may read
FEW_VALUES = 10_000  # below this, setting up a SciPy matrix costs more than the sum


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
    return rows[keep]


def push(matrix: Matrix, rows: Rows, weights: Floats) -> Floats:
    """The weighted sum of `rows`. Past the budget, long and light rows are left out."""
    ends = matrix.indptr[rows + 1]
    lengths = ends - matrix.indptr[rows]
    reach = lengths.cumsum()
    total = reach[-1] if len(rows) else 0
    if total < FEW_VALUES:
        cells = np.arange(total) + (ends - reach).repeat(lengths)
        result = np.zeros(matrix.shape[1], np.float32)
        np.add.at(result, matrix.indices[cells], matrix.data[cells] * weights.repeat(lengths))
        return result
    if total > PUSH_BUDGET:
        order = np.argsort(-weights / np.sqrt(lengths + 1), kind="stable")
        keep = order[: max(1, np.searchsorted(lengths[order].cumsum(), PUSH_BUDGET))]
        rows, weights = rows[keep], weights[keep]
    return weights @ matrix[rows]


def spread(matrix: Matrix, vector: Floats, count: int) -> Floats:
    """`vector @ matrix`, from the vector's `count` strongest entries."""
    rows = strongest(vector, count)
    return push(matrix, rows, vector[rows])


def scatter(size: int, rows: Rows, values: Any) -> Floats:
    """A vector that holds `values` at `rows` and zeros elsewhere."""
    vector = np.zeros(size, np.float32)
    vector[rows] = values
    return vector


def peaked(vector: Floats) -> Floats:
    """`vector` scaled so that its largest value is 1."""
    return vector / vector.max(initial=TINY)


def unit(vector: Floats) -> Floats:
    return vector / (np.sqrt(vector @ vector) + TINY)


def row_maxima(matrix: Matrix, vector: Floats) -> Floats:
    """For each row, the largest entry of `vector` among its columns; 0 for an empty row."""
    result = np.zeros(len(matrix.indptr) - 1, np.float32)
    filled = np.flatnonzero(np.diff(matrix.indptr))
    result[filled] = np.maximum.reduceat(vector[matrix.indices], matrix.indptr[filled])
    return result


def revalued(matrix: Matrix, values: Floats) -> Matrix:
    """The pattern of `matrix` with other values; the indices are shared."""
    return Matrix((values, matrix.indices, matrix.indptr), shape=matrix.shape)
